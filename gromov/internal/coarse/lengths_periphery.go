package coarse

import (
	"context"
	"slices"

	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/gromov/internal/shortcuts"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/graph/simd"
)

// Outermost returns an end of the longest shortest path between some vertices, for a problem
// that SolveLengths takes. It holds no table, and means nothing if ctx ends.
//
// The vertices go ball by ball. No member is farther from a vertex than the centre is, plus
// the radius. So their searches need reach only those for which that beats the longest so far.
func Outermost(ctx context.Context, p *search.Problem, among []int32) (int32, error) {
	n := p.Graph.Vertices()
	network := shortcuts.WithLengths(ctx, p.Graph, p.Lengths, p.Tuning.EliminationSteps*int64(n), p.Memory/8)
	whole := network.Around(adjacency.Identity(n), p.Diameter.Upper)
	cells := problemInCells(p)
	// Each ball takes time for the whole graph, so they are few and wide.
	balls, _ := newLengthCoverer(cells).refine(&cover{live: among, ball: make([]int32, len(among))}, cells.Diameter.Upper/16)

	outermost, longest := among[0], uint64(0)
	row, left := make([]uint64, n), balls.live
	for ball, center := range balls.centers {
		size, _ := slices.BinarySearch(balls.ball[len(among)-len(left):], int32(ball+1))
		members, radius := left[:size], uint64(balls.radii[ball])<<cells.Shift
		whole.Row(ctx, row, center)
		if ctx.Err() != nil {
			break
		}
		targets := slices.DeleteFunc(slices.Clone(left), func(v int32) bool { return row[v]+radius <= longest })
		left = left[size:]
		if len(targets) == 0 {
			continue
		}
		region := network.Around(slices.Concat(members, targets), p.Diameter.Upper)
		searches, fits := newLongSearches(p.Team, region, p.Memory-2*network.Bytes()-bytesPerVertex*int64(n))
		if !fits {
			return 0, fault.ErrMemoryLimit
		}
		for i, distance := range farthestOf(ctx, p, searches, members, targets) {
			if distance > longest {
				outermost, longest = members[i], distance
			}
		}
	}
	return outermost, nil
}

// farthestOf returns the distance from each source to the farthest target.
func farthestOf(ctx context.Context, p *search.Problem, searches longSearches, sources, targets []int32) []uint64 {
	distances := make([]uint64, len(sources))
	p.Team.Ranges(len(sources), simd.LongStrip, func(first, last int) {
		searches.from(ctx, sources[first:last], func(from *shortcuts.LongSearches) {
			var farthest simd.LongRow
			for _, v := range targets {
				for lane, distance := range from.At(v) {
					farthest[lane] = max(farthest[lane], distance)
				}
			}
			copy(distances[first:last], farthest[:])
		})
	})
	return distances
}
