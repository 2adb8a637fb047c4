package realvalued

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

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

// isTreeAtEveryScale reports whether samples of quadruples, near and far, have values that six digits
// explain at their own size. One long edge makes the diameter huge, and every value tiny beside that.
func isTreeAtEveryScale(table *metric.Table) bool {
	const (
		// These find out a space in which one quadruple in a thousand shows a cycle.
		centers, samplesEach, neighbors = 128, 64, 32
		// Twelve errors of half a unit in the sixth digit, as in mayBeRoundedTree.
		explained = 12 * 5e-6
		// Scales that lie further apart than this are judged each by itself.
		widestScale = 100
	)
	rng := rand.New(rand.NewPCG(1, 1))
	var near, anywhere quadrupleSample
	points := make([]int, table.N)
	for range centers {
		row := slices.Clone(table.Row(rng.IntN(table.N)))
		floats.Argsort(row, points)
		for range samplesEach {
			near.draw(rng, table, points[:min(neighbors, table.N)])
			anywhere.draw(rng, table, points)
		}
	}
	// With a fixed number of decimals, small distances err as much as usual ones.
	usual := min(anywhere.medianSize(), widestScale*near.medianSize())
	for _, q := range slices.Concat(near, anywhere) {
		if q.value > explained*max(q.size, usual) {
			return false
		}
	}
	return true
}

// sampled is a quadruple's value, and as its size the largest of its three sums.
type sampled struct{ value, size float64 }

type quadrupleSample []sampled

func (s *quadrupleSample) draw(rng *rand.Rand, table *metric.Table, points []int) {
	pick := func() int { return points[rng.IntN(len(points))] }
	a, b, c, d := pick(), pick(), pick(), pick()
	first := table.Row(a)[b] + table.Row(c)[d]
	second := table.Row(a)[c] + table.Row(b)[d]
	third := table.Row(a)[d] + table.Row(b)[c]
	*s = append(*s, sampled{value: simd.RealGap(first, second, third), size: max(first, second, third)})
}

func (s quadrupleSample) medianSize() float64 {
	sizes := make([]float64, len(s))
	for i, q := range s {
		sizes[i] = q.size
	}
	slices.Sort(sizes)
	return sizes[len(sizes)/2]
}

// patienceWithRounding returns the most triples that an apex may take, once the bounds are
// within the input's rounding. The largest value is then the worst of some n⁴ rounding
// errors: it says nothing of the data, and as a rule nothing can be pruned. Each triple may
// take a pass over n points, so this allows about a second, and any search of 300 points.
func patienceWithRounding(n int) int { return 1 << 32 / n / n }
