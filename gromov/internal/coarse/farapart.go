package coarse

import (
	"context"
	"slices"

	"github.com/hyptool/hyptool/gromov/internal/reduce"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/graph/sweep"
)

// farApart returns the pairs of single vertices that are long enough and pass the tests of
// reduce.Ends, and the cover of their ends. It needs no table, and most vertices are no end.
func (s *solver[T]) farApart(ctx context.Context, single *cover, overlaps [][]int32) (*cover, *pairSet, error) {
	vertices, ends := single.centers, reduce.NewEnds(ctx, s.Graph, s.Team)
	var around []int32
	for _, v := range vertices {
		around = append(append(append(around, v), s.Graph.Neighbors(v)...), ends.Dominators(v)...)
	}
	s.distances, s.detours = sweep.Table[T]{}, sweep.Table[T]{}
	strips, fits := s.newStrips(vertices, around, s.memory-pairSetsBytes(len(vertices)))
	if !fits {
		return nil, nil, fault.ErrMemoryLimit
	}
	pairs := s.pairsAmong(len(vertices), overlaps)
	shortest := slices.Repeat([]T{T(s.Target())}, simd.Strip)
	strips.fromCenters(ctx, func(from searches[T], first int) {
		for i, v := range vertices {
			lanes, here := pairs.strip(i, first), from.At(v)
			if simd.Count(lanes) == 0 {
				continue
			}
			simd.KeepAbove(lanes, here, shortest, 0)
			for _, w := range s.Graph.Neighbors(v) {
				simd.KeepAbove(lanes, here, from.At(w), 0)
			}
			for _, w := range ends.Dominators(v) {
				simd.KeepAbove(lanes, here, from.At(w), 1)
			}
		}
	})
	if ctx.Err() != nil {
		return nil, nil, nil
	}
	pairs.keepMutual(s.Team)
	single, pairs = occupied(s.Team, single, pairs)
	return single, pairs, nil
}
