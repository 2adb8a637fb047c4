package coarse

import (
	"context"
	"slices"

	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/graph/simd"
)

// farApart returns the pairs of single vertices that are long enough and pass the tests of
// reduce.Ends, and the cover of their ends. It needs no table, and most vertices are no end.
func (s *solver[T]) farApart(ctx context.Context) (*cover, *pairSet, error) {
	single, overlaps := s.coverer.refine(s.cover, 0)
	vertices := single.centers
	strips, fits := s.newStrips(vertices, s.withSurroundings(vertices), s.memory-pairSetsBytes(len(vertices)))
	if !fits {
		return nil, nil, fault.ErrMemoryLimit
	}
	pairs := s.pairsAmong(len(vertices), overlaps)
	shortest := slices.Repeat([]T{T(s.Target())}, simd.Strip)
	strips.fromCenters(ctx, func(from searches[T], first int) {
		for i, v := range vertices {
			s.keepEnds(pairs.strip(i, first), from, v, shortest)
		}
	})
	if ctx.Err() != nil {
		return nil, nil, nil
	}
	pairs.keepMutual(s.Team)
	single, pairs = occupied(s.Team, single, pairs)
	return single, pairs, nil
}

// withSurroundings adds to some vertices those that keepEnds compares them with.
func (s *solver[T]) withSurroundings(vertices []int32) []int32 {
	all := slices.Clone(vertices)
	for _, v := range vertices {
		all = append(all, s.Graph.Neighbors(v)...)
		all = append(all, s.ends.Dominators(v)...)
	}
	return all
}

// keepEnds keeps the lanes whose source can have a diagonal to v, at least as long as shortest.
func (s *solver[T]) keepEnds(lanes []uint64, from searches[T], v int32, shortest []T) {
	if simd.Count(lanes) == 0 {
		return
	}
	here := from.At(v)
	simd.KeepAbove(lanes, here, shortest, 0)
	for _, w := range s.Graph.Neighbors(v) {
		simd.KeepAbove(lanes, here, from.At(w), 0)
	}
	for _, w := range s.ends.Dominators(v) {
		simd.KeepAbove(lanes, here, from.At(w), 1)
	}
}
