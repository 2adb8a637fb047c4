package metric

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestPrecisionCoversTheRoundingAndLittleMore(t *testing.T) {
	text := func(format byte, digits, bits int) func(float64) float64 {
		return func(x float64) float64 {
			read, _ := strconv.ParseFloat(strconv.FormatFloat(x, format, digits, bits), 64)
			return read
		}
	}
	for name, round := range map[string]func(float64) float64{
		"float64":         func(x float64) float64 { return x },
		"float32":         func(x float64) float64 { return float64(float32(x)) },
		"float32 as text": text('g', -1, 32),
		"6 digits":        text('g', 6, 64),
		"12 digits":       text('g', 12, 64),
		"5 places":        text('f', 5, 64),
	} {
		rng, rounded, worst := rand.New(rand.NewPCG(1, 1)), make([]float64, 20_000), 0.0
		for i := range rounded {
			x := 15 * rng.Float64()
			rounded[i] = round(x)
			worst = max(worst, math.Abs(rounded[i]-x))
		}
		got := precisionOf(len(rounded), func(i int) float64 { return rounded[i] }).errorAt(15)
		if got < worst || got > 10*worst+1e-14 {
			t.Errorf("%s: %v, where the worst error is %v", name, got, worst)
		}
	}
}
