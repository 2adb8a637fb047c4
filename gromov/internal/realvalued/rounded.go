package realvalued

import (
	"math/rand/v2"
	"slices"

	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/space/metric"
)

// mayBeRoundedTree reports whether a value is no more than the input's rounding could give
// a tree metric, in a space of the given diameter.
//
// If each distance of a tree metric is off by up to e, each product of metric.Rooted is off
// by 3e. Its Ceiling is the difference of two, and the bound on all values is twice that.
func (p *Problem) mayBeRoundedTree(value, diameter float64) bool {
	const errors = 12
	// This is above what six digits can do, and spares most inputs the look at their digits.
	const surelyNot = 1e-3
	return value <= surelyNot*diameter && value <= errors*metric.InputError(p.Space, diameter)+p.noise
}

// isTreeAtEveryScale reports whether a sample of quadruples have values that six digits explain at
// their own size. One far point makes the diameter huge, and every other value tiny beside that.
func isTreeAtEveryScale(table *metric.Table) bool {
	const (
		// A graph in which one quadruple in a thousand shows a cycle is found out.
		samples = 1 << 14
		// Twelve errors of half a unit in the sixth digit, as in mayBeRoundedTree.
		explained = 12 * 5e-6
	)
	rng := rand.New(rand.NewPCG(1, 1))
	values, sizes := make([]float64, samples), make([]float64, samples)
	for i := range samples {
		a, b, c := table.Row(rng.IntN(table.N)), rng.IntN(table.N), rng.IntN(table.N)
		d := rng.IntN(table.N)
		sums := [3]float64{a[b] + table.Row(c)[d], a[c] + table.Row(b)[d], a[d] + table.Row(b)[c]}
		values[i] = simd.RealGap(sums[0], sums[1], sums[2])
		sizes[i] = slices.Max(sums[:])
	}
	// With a fixed number of decimals, small distances err as much as usual ones.
	usual := slices.Sorted(slices.Values(sizes))[samples/2]
	for i, value := range values {
		if value > explained*max(sizes[i], usual) {
			return false
		}
	}
	return true
}

// patienceWithRounding returns the most triples that an apex may take, once the bounds are
// within the input's rounding. The largest value is then the worst of some n⁴ rounding
// errors: it says nothing of the data, and as a rule nothing can be pruned. Each triple may
// take a pass over n points, so this allows about a second, and any search of 300 points.
func patienceWithRounding(n int) int { return 1 << 32 / n / n }
