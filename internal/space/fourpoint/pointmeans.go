package fourpoint

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// landmarks is the size of a group: 8 rows of distances give every point 56 sets.
const landmarks = 8

// EstimatePointMeans returns each point's mean value over the sets that hold it, with
// standard errors, in a space of more than 8 points. Each point is joined to all
// triples of a random group of landmarks, for many independent groups. If ctx ends, it
// returns what the groups so far give, or nil.
func EstimatePointMeans(ctx context.Context, team *parallel.Team, space metric.Space, work float64, rng *rand.Rand) (means, standardErrors []float64) {
	const leastGroups, leastCost, costOfPoint, pointsInPiece = 16, 1e7, 150, 2048
	n := space.Len()
	rowCost, _ := space.Cost(1)
	groups := max(leastGroups, int(work/max(landmarks*rowCost+costOfPoint*float64(n), leastCost)))

	var rows [landmarks][]float64
	for i := range rows {
		rows[i] = make([]float64, n)
	}
	// These follow Welford's update of a mean and its sum of squares.
	means, squares, done := make([]float64, n), make([]float64, n), 0.0
	for range groups {
		group := metric.Draw(rng, n, landmarks)
		team.For(landmarks, func(i int) {
			if ctx.Err() == nil {
				space.Row(rows[i], group[i])
			}
		})
		if ctx.Err() != nil {
			break
		}
		done++
		team.Ranges(n, pointsInPiece, func(from, to int) {
			for i, mean := range groupMeans(&rows, group, from, to) {
				step := mean - means[from+i]
				means[from+i] += step / done
				squares[from+i] += step * (mean - means[from+i])
			}
		})
	}
	if done < 2 {
		return nil, nil
	}
	for v, sum := range squares {
		squares[v] = math.Sqrt(sum / (done * (done - 1)))
	}
	return means, squares
}

// groupMeans returns the means of a range of points over the triples of one group.
func groupMeans(rows *[landmarks][]float64, group []int32, from, to int) []float64 {
	means := make([]float64, to-from)
	for a := range landmarks {
		for b := range a {
			for c := range b {
				fromA, fromB, fromC := rows[a][from:to], rows[b][from:to], rows[c][from:to]
				ab, ac, bc := rows[a][group[b]], rows[a][group[c]], rows[b][group[c]]
				for v := range means {
					means[v] += value(ab+fromC[v], ac+fromB[v], bc+fromA[v])
				}
			}
		}
	}
	for i := range means {
		others := landmarks
		if slices.Contains(group, int32(from+i)) {
			// The triples that hold the point itself added 0, and are no sets of four.
			others--
		}
		means[i] /= float64(others * (others - 1) * (others - 2) / 6)
	}
	return means
}
