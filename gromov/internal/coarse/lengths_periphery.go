package coarse

import (
	"context"
	"slices"

	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/gromov/internal/shortcuts"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/graph/simd"
)

// Outermost returns an end of the longest shortest path between some vertices, for a problem
// that SolveLengths takes. It holds no table, and means nothing if ctx ends.
func Outermost(ctx context.Context, p *search.Problem, among []int32) (int32, error) {
	steps := p.Tuning.EliminationSteps * int64(p.Graph.Vertices())
	network := shortcuts.WithLengths(ctx, p.Graph, p.Lengths, steps, p.Memory/4)
	searches, fits := newLongSearches(p.Team, network.Around(among, p.Diameter.Upper), p.Memory-network.Bytes())
	if !fits {
		return 0, fault.ErrMemoryLimit
	}
	reach := make([]uint64, len(among))
	p.Team.Ranges(len(among), simd.LongStrip, func(first, last int) {
		searches.from(ctx, among[first:last], func(from *shortcuts.LongSearches) {
			var farthest simd.LongRow
			for _, v := range among[:last] {
				for lane, distance := range from.At(v) {
					farthest[lane] = max(farthest[lane], distance)
				}
			}
			copy(reach[first:last], farthest[:])
		})
	})
	return among[slices.Index(reach, slices.Max(reach))], nil
}
