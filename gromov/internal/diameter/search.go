package diameter

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/graph/sweep"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// Search bounds the largest span, weight(x) + d(x,y) + weight(y), over pairs of
// different vertices of a connected graph.
//
// It keeps the vertices that may still end a longer span than the best known. A
// search from any u bounds each span by the detour through u, and so closes some
// of them (Takes and Kosters, 2011). Only detours to open vertices count.
type Search struct {
	// Lower is the longest span known, here or elsewhere, and Upper is at least
	// that and every span here.
	Lower, Upper int
	// Center is the source of least eccentricity so far.
	Center int32

	graph      adjacency.Graph
	weight     []int32
	bfs        adjacency.BFS
	distance   []uint32
	open       []int32
	searched   []bool
	atLeast    []int32 // a lower bound on each vertex's eccentricity
	fromCenter []uint32
	radius     int
	next       int32
	nextIsEnd  bool
}

// NewSearch returns a search for spans above lower. Nil weights are zero.
func NewSearch(g adjacency.Graph, weight []int32, lower int) *Search {
	n := g.Vertices()
	if weight == nil {
		weight = make([]int32, n)
	}
	return &Search{
		Lower: lower, Upper: math.MaxInt32, graph: g, weight: weight, radius: math.MaxInt32,
		distance: make([]uint32, n), fromCenter: make([]uint32, n),
		open: adjacency.Identity(n), searched: make([]bool, n), atLeast: make([]int32, n),
	}
}

// Done reports whether the bounds have met.
func (s *Search) Done() bool { return s.Lower >= s.Upper }

// Narrow runs up to the given number of plain searches.
func (s *Search) Narrow(ctx context.Context, steps int) {
	for ; steps > 0 && !s.Done() && ctx.Err() == nil; steps-- {
		s.step()
	}
}

// step searches from a far-out vertex and from a central one in turn.
func (s *Search) step() {
	u := s.next
	s.bfs.Run(s.graph, s.distance, u)
	s.searched[u] = true
	eccentricity := 0
	for v, d := range s.distance {
		s.atLeast[v] = max(s.atLeast[v], int32(d)+s.weight[u])
		if int32(v) != u {
			eccentricity = max(eccentricity, int(d)+int(s.weight[v]))
		}
	}
	s.Lower = max(s.Lower, int(s.weight[u])+eccentricity)
	if eccentricity < s.radius {
		s.Center, s.radius = u, eccentricity
		copy(s.fromCenter, s.distance)
	}

	s.open = slices.DeleteFunc(s.open, func(v int32) bool { return v == u })
	if len(s.open) > 0 {
		s.next = slices.MaxFunc(s.open, func(x, y int32) int { return s.depth(x) - s.depth(y) })
		deepest := s.depth(s.next)
		s.open = slices.DeleteFunc(s.open, func(v int32) bool { return s.depth(v)+deepest <= s.Lower })
		s.Upper = min(s.Upper, max(s.Lower, 2*deepest))
	}
	if len(s.open) < 2 {
		s.Upper = s.Lower
	}
	s.nextIsEnd = !s.nextIsEnd
	if !s.nextIsEnd {
		s.chooseCentral(u)
	}
}

// depth is v's half of a detour through the last source.
func (s *Search) depth(v int32) int { return int(s.distance[v]) + int(s.weight[v]) }

// chooseCentral picks the most central vertex that could still have closed end,
// since it is likely to close those around end too (Dragan, Habib and Viennot,
// "Revisiting radius, diameter, and all eccentricity computation", 2018).
func (s *Search) chooseCentral(end int32) {
	least := int32(math.MaxInt32)
	for v, eccentricity := range s.atLeast {
		detour := int(s.weight[end]) + int(s.distance[v]) + int(eccentricity)
		if !s.searched[v] && detour <= s.Lower && eccentricity < least {
			s.next, least = int32(v), eccentricity
		}
	}
}

// Finish makes the bounds meet, unless ctx ends. It runs plain searches for as
// long as they close vertices faster than sweeps would, or sweeps do not fit.
func (s *Search) Finish(ctx context.Context, team *parallel.Team, memory int64, tuning *search.Tuning) {
	const trial = 4
	landmarks := tuning.Landmarks
	for !s.Done() && ctx.Err() == nil {
		before := s.sweepsNeeded()
		s.Narrow(ctx, trial)
		if s.Done() || ctx.Err() != nil {
			return
		}
		// A sweep costs about as many plain searches as it has busy levels.
		sweepCost := min(max(s.radius, 8), 256)
		if before-s.sweepsNeeded() > trial*(tuning.Batch/sweepCost) {
			continue
		}
		// A landmark takes two plain searches, and they may all be in vain.
		if landmarks > 0 && s.radius >= 2*tuning.SmallDiameter && s.sweepsNeeded()*sweepCost >= 4*landmarks*tuning.Batch {
			s.closeByLandmarks(ctx, landmarks, memory)
			landmarks = 0
		} else if sweep.Bytes(s.graph.Vertices(), 2*s.radius) <= memory {
			s.sweepOpen(ctx, team, memory, tuning.Batch)
		}
	}
}

func (s *Search) centerDepth(v int32) int { return int(s.fromCenter[v]) + int(s.weight[v]) }

// sweepsNeeded counts the open vertices that sweepOpen would take as sources.
func (s *Search) sweepsNeeded() int {
	count := 0
	for _, v := range s.open {
		if 2*s.centerDepth(v) > s.Lower {
			count++
		}
	}
	return count
}

// sweepOpen sweeps from the open vertices, deepest first, until the rest are too
// near the centre to matter (iFUB: Crescenzi et al., 2013).
func (s *Search) sweepOpen(ctx context.Context, team *parallel.Team, memory int64, batchSize int) {
	pool := sweep.NewPool(s.graph, 2*s.radius, batchSize, team, memory)
	slices.SortFunc(s.open, func(x, y int32) int {
		return cmp.Or(s.centerDepth(y)-s.centerDepth(x), int(s.weight[y]-s.weight[x]), int(x-y))
	})
	known, count := s.Lower, s.sweepsNeeded()
	sweep.Each(ctx, pool, s.open[:count], func(sw *sweep.Sweeper, first int, batch []int32) int {
		return s.longestSpan(sw, batch, s.open[first:], known)
	}, func(_ *sweep.Sweeper, first int, batch []int32, span int) bool {
		s.Lower = max(s.Lower, span)
		rest := first + len(batch)
		return rest < count && !s.Done() && 2*s.centerDepth(s.open[rest]) > s.Lower
	})
	if ctx.Err() == nil {
		s.Upper = s.Lower
	}
}

// longestSpan returns the longest span from batch to ends, or else longest.
func (s *Search) longestSpan(sw *sweep.Sweeper, batch, ends []int32, longest int) int {
	// The distances that would beat longest, by the weight of the end.
	limitsFor := map[int32]simd.Limits{}
	var (
		limits simd.Limits
		lanes  simd.Mask
	)
	for i, y := range ends {
		if limits == nil || s.weight[y] != s.weight[ends[i-1]] {
			limits = limitsFor[s.weight[y]]
			if limits == nil {
				limits = sw.Limits(len(batch), func(lane int) (int, int) {
					return max(1, longest+1-int(s.weight[y]+s.weight[batch[lane]])), sw.Longest
				})
				limitsFor[s.weight[y]] = limits
			}
		}
		if !sw.Within(&lanes, int(y), limits) {
			continue
		}
		for lane := range simd.Bits(lanes[:]) {
			longest = max(longest, int(s.weight[y]+s.weight[batch[lane]])+sw.At(int(y), lane))
		}
		clear(limitsFor)
		limits = nil
	}
	return longest
}
