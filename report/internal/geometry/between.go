package geometry

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/hyptool/hyptool/internal/space/metric"
)

// hasPaths reports whether distances run through the data, as in a graph: whether most
// pairs have another point right between them. That holds for nine pairs in ten or more
// in all but dense graphs, and for almost none among points in many dimensions. The
// distances of only some of a graph's nodes lack those points, but still count hops.
func hasPaths(ctx context.Context, space metric.Space, rng *rand.Rand) bool {
	const pairs, needed = 16, 11
	from, to := make([]float64, space.Len()), make([]float64, space.Len())
	space.Row(to, rng.Int32N(int32(space.Len())))
	found, areHops := 0, true
	for pair := 0; pair < pairs && ctx.Err() == nil; pair++ {
		from, to = to, from
		end := rng.Int32N(int32(space.Len()))
		space.Row(to, end)
		if hasPointBetween(from, to, from[end]) {
			found++
		}
		areHops = areHops && countsHops(to)
	}
	return found >= needed || areHops
}

// countsHops reports whether distances are few whole multiples of one step.
func countsHops(distances []float64) bool {
	// Finer steps could come from rounding real numbers.
	const mostHops = 24
	_, longest := metric.Farthest(distances)
	for hops := 2.0; hops <= mostHops; hops++ {
		isOffStep := func(distance float64) bool {
			steps := hops * distance / longest
			return math.Abs(steps-math.Round(steps)) > hops*metric.AxiomTolerance
		}
		if !slices.ContainsFunc(distances, isOffStep) {
			return true
		}
	}
	return false
}

// hasPointBetween takes the distances from the two ends. A point close to one of them
// is nearly on the way to anywhere, and does not count.
func hasPointBetween(from, to []float64, distance float64) bool {
	for i := range from {
		if min(from[i], to[i]) > distance/20 && from[i]+to[i] <= distance*(1+metric.AxiomTolerance) {
			return true
		}
	}
	return false
}
