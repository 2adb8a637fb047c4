package realvalued

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

func TestAFarPointDoesNotMakeACycleATree(t *testing.T) {
	const n, far = 200, 9999999
	for name, c := range map[string]struct {
		distance func(steps float64) float64
		isTree   bool
	}{
		"a rounded path": {func(steps float64) float64 { return float64(float32(steps / 3)) }, true},
		"a cycle":        {func(steps float64) float64 { return min(steps, n-steps) }, false},
	} {
		d := mat.NewSymDense(n+1, nil)
		for i := range n {
			for j := range i {
				d.SetSym(i, j, c.distance(math.Abs(float64(i-j))))
			}
			d.SetSym(i, n, far+d.At(i, 0))
		}
		space, err := metric.NewDistances(d)
		if err != nil {
			t.Fatal(err)
		}
		table := space.Table(t.Context(), parallel.NewTeam(1), metric.Sample(1, n+1, 0))
		if isTreeAtEveryScale(table) != c.isTree {
			t.Errorf("%s: a tree is %v", name, !c.isTree)
		}
	}
}
