package accuracy

import (
	"math"
	"math/rand/v2"
	"testing"
)

// The last digit of a coordinate is some 1e-16·eʳ long, and that of a tile's offset is not.
func TestErrorsGrowOnlyInPlainFloats(t *testing.T) {
	for _, radius := range []float64{5, 25, 60, 5000} {
		digit := min(1e-16*math.Exp(radius), 1)
		for space, worst := range Errors(radius, 20, rand.New(rand.NewPCG(1, 1))) {
			if space.Tiled() && worst > 5e-15 || !space.Tiled() && (worst < digit/30 || worst > 10*digit) {
				t.Errorf("%s errs by %v at radius %v", space, worst, radius)
			}
		}
	}
}
