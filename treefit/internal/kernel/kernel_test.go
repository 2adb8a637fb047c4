package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func random(rng *rand.Rand, n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = 5 * rng.Float64()
	}
	return values
}

func TestLeastDifferenceEqualsItsTwin(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for n := range 200 {
		a, b := random(rng, n), random(rng, n+3)
		if got, want := LeastDifference(a, b), leastDifferenceGo(a, b); got != want {
			t.Fatalf("of %d: %v, want %v", n, got, want)
		}
	}
}

func TestSumsEqualTheirTwins(t *testing.T) {
	type adder func(*Columns, *Row, int, int, float64) Totals
	for name, test := range map[string]struct {
		kernel, twin         adder
		parameter, tolerance float64
	}{
		"squares":             {kernel: addSquares, twin: addSquaresGo, parameter: 0.7, tolerance: 1e-12},
		"powers":              {kernel: addPowers, twin: addPowersGo, parameter: 9, tolerance: 1e-6},
		"powers past the cut": {kernel: addPowers, twin: addPowersGo, parameter: 900, tolerance: 1e-6},
	} {
		rng := rand.New(rand.NewPCG(2, 2))
		for n := 1; n < 60; n++ {
			mass, reach := random(rng, n), random(rng, n)
			row := Row{Data: random(rng, n), Reach: -0.3, Mass: 3}
			from := rng.IntN(n)
			to := from + rng.IntN(n-from+1)
			run := func(add adder) (all []float64) {
				c := NewColumns(mass)
				copy(c.Reach, reach)
				add(c, &row, 0, n, test.parameter)
				totals := add(c, &row, from, to, test.parameter)
				return slices.Concat(c.A, c.B, c.C, []float64{totals.A, totals.B, totals.C, totals.Error})
			}
			if got, want := run(test.kernel), run(test.twin); !floats.EqualApprox(got, want, test.tolerance) {
				t.Fatalf("%s, %d to %d of %d: %v, want %v", name, from, to, n, got, want)
			}
		}
	}
}
