package realvalued

import "github.com/hyptool/hyptool/internal/space/metric"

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

// patienceWithRounding returns the most triples that an apex may take, once the bounds are
// within the input's rounding. The largest value is then the worst of some n⁴ rounding
// errors: it says nothing of the data, and as a rule nothing can be pruned. Each triple may
// take a pass over n points, so this allows about a second, and any search of 300 points.
func patienceWithRounding(n int) int { return 1 << 32 / n / n }
