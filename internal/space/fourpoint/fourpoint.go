// Package fourpoint finds how the four-point values of a metric space are distributed,
// over all sets of four distinct points: by counting them, or from a sample.
//
// Every result follows from the seed alone. Work is split into pieces that do not
// depend on the team, and their sums are added in order.
package fourpoint

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// DefaultSamples is the number of sets that a survey draws unless told otherwise.
const DefaultSamples = 4_000_000

// Effort limits a survey.
type Effort struct {
	// CountUpTo is the most points whose sets are all counted.
	CountUpTo int
	// Samples is the number of sets to draw from a larger space.
	Samples int
	// TableUpTo is the most points for which all distances are computed.
	TableUpTo int
	// Work is for distances, in the units of metric.Space.Cost.
	Work float64
}

// EffortFor returns the usual limits. More samples are worth more distances, too.
func EffortFor(samples int, memory int64) Effort {
	e := Effort{CountUpTo: 400, Samples: samples, TableUpTo: 4096, Work: 8e9 * max(1, float64(samples)/DefaultSamples)}
	for e.TableUpTo > tableSize && metric.TableBytes(e.TableUpTo) > memory {
		e.TableUpTo /= 2
	}
	return e
}

// Survey is the distribution of a space's values.
type Survey struct {
	*Histogram
	// PointMeans has each point's mean value if all sets were counted, and is nil if
	// they were sampled.
	PointMeans []float64
	// batchMeans are independent estimates of the mean, and independent is how many
	// of the sets drawn, at the least, are independent of one another.
	batchMeans  []float64
	independent int
}

// Counted reports whether every set was seen.
func (s *Survey) Counted() bool { return s.PointMeans != nil }

// Take surveys a space of at least four points. If ctx ends, it returns what it has
// sampled so far, or nil.
func Take(ctx context.Context, team *parallel.Team, space metric.Space, effort Effort, rng *rand.Rand) *Survey {
	n := space.Len()
	_, cost := space.Cost(n)
	if n > effort.CountUpTo && (n > effort.TableUpTo || cost > effort.Work) {
		return sampleBatches(ctx, team, space, effort, rng)
	}
	switch table := space.Table(ctx, team, adjacency.Identity(n)); {
	case table == nil:
		return nil
	case n <= effort.CountUpTo:
		return count(ctx, team, table, hasHalves(space))
	default:
		return sampleTable(ctx, team, table, hasHalves(space), effort.Samples, rng)
	}
}

// glanceWork is the Work of a glance.
const glanceWork = 1e9

// GlanceCost returns about how much work Glance takes.
func GlanceCost(space metric.Space) float64 {
	_, cost := space.Cost(Affordable(space, tableSize, glanceWork))
	return cost
}

// Glance is a quick survey without an interval, of a space of any size. It returns
// nil if ctx ends.
func Glance(ctx context.Context, team *parallel.Team, space metric.Space, rng *rand.Rand) *Histogram {
	// 50 points have about as many sets as a glance draws.
	const countUpTo, samples = 50, 250_000
	table := space.Table(ctx, team, metric.Draw(rng, space.Len(), Affordable(space, tableSize, glanceWork)))
	var survey *Survey
	switch {
	case table == nil:
	case table.N <= countUpTo:
		survey = count(ctx, team, table, hasHalves(space))
	default:
		survey = sampleTable(ctx, team, table, hasHalves(space), samples, rng)
	}
	if ctx.Err() != nil {
		return nil
	}
	return survey.Histogram
}

// Affordable halves a number of points until their table takes no more than the
// work given, or few are left.
func Affordable(space metric.Space, points int, work float64) int {
	const few = 64
	_, least := space.Cost(few)
	for points = min(points, space.Len()); points >= 2*few; points /= 2 {
		if _, cost := space.Cost(points); cost <= max(work, least) {
			break
		}
	}
	return points
}

// value returns half the gap between the two largest of three sums, or 0 if rounding
// could account for it. Floats that are not negative are ordered as their bits are,
// and comparing those takes no branch.
func value(first, second, third float64) float64 {
	a, b, c := math.Float64bits(first), math.Float64bits(second), math.Float64bits(third)
	largest := math.Float64frombits(max(a, b, c))
	gap := math.Float64bits(largest - math.Float64frombits(max(min(a, b), min(max(a, b), c))))
	if gap <= math.Float64bits(largest*metric.Rounding) {
		gap = 0
	}
	return math.Float64frombits(gap) / 2
}

// fork returns a source for one piece of parallel work.
func fork(rng *rand.Rand) *rand.Rand { return rand.New(rand.NewPCG(rng.Uint64(), rng.Uint64())) }
