package matrixfree

import (
	"context"
	"slices"

	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/graph/sweep"
)

// encircleOutermost adds a little to a round of many sweeps, for the chance to spare it.
func (s *solver[T]) encircleOutermost(ctx context.Context, target int) {
	// A shorter round is not worth sparing.
	const leastTries = 4
	tries := s.potentialFor(target).deep(target) / s.Tuning.Batch / s.Tuning.SweepsPerCircle
	if s.Tuning.NoGuessing || tries < leastTries {
		return
	}
	for i := 0; i < tries && s.Best.Value < target && ctx.Err() == nil; i++ {
		s.Offer(s.encircle(ctx, s.outward[len(s.outward)-1-i], target))
	}
}

// encircle guesses quadruples like a cycle of twice the target's length, through some
// outer vertices. In a large small world a climb cannot find those: hardly any vertex is
// as near to another as the sides are.
//
// One sweep starts from the outermost vertices that are half the target away from corner
// a. Any two of them that are as near to a far vertex b make a quadruple worth measuring.
func (s *solver[T]) encircle(ctx context.Context, a int32, target int) (best search.Candidate) {
	const mostLanes = 24
	side, fromA := (target+1)/2, make([]uint32, s.Graph.Vertices())
	new(adjacency.BFS).Run(s.Graph, fromA, a)
	var circle []int32
	for _, v := range slices.Backward(s.outward) {
		if int(fromA[v]) == side && len(circle) < s.Tuning.Batch {
			circle = append(circle, v)
		}
	}
	s.pool.All(ctx, circle, func(sw *sweep.Sweeper, _ int, circle []int32) {
		between := s.amongSources(sw, circle)
		defer s.squares.Put(between)
		near := make([]simd.Limits, slices.Max(fromA)+1)
		for ab := target - 1; ab < len(near); ab++ {
			near[ab] = sw.Limits(len(circle), func(int) (int, int) { return 0, ab - side + 1 })
		}
		var (
			lanes   simd.Mask
			corners []simd.Pair
		)
		for b, ab := range fromA {
			if near[ab] == nil || !sw.Within(&lanes, b, near[ab]) {
				continue
			}
			corners = corners[:0]
			for c := range simd.Bits(lanes[:]) {
				bc := int32(sw.At(b, c))
				for _, d := range corners {
					if value := int(ab) + int(between.Row(c)[d.Vertex]) - side - int(max(bc, d.Length)); value > best.Value {
						best = search.Candidate{Value: value, Quad: search.Quad{a, int32(b), circle[c], circle[d.Vertex]}}
					}
				}
				corners = append(corners, simd.Pair{Vertex: int32(c), Length: bc})
				if len(corners) == mostLanes {
					break
				}
			}
		}
	})
	return best
}
