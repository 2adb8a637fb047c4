package matrixfree

import (
	"context"
	"slices"

	"github.com/hyptool/hyptool/gromov/internal/climb"
	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/graph/sweep"
)

const (
	// Cores of diameter 0 … maxCoreDiameter are tried.
	maxCoreDiameter = 5
	climbStarts     = 128
)

// potential is the depth of each vertex below a core: twice its distance to the
// core, plus a bound on the core's diameter. A path through the core shows that it holds on
// every pair.
type potential struct {
	depth   []uint32
	atLeast []int // the number of corners of at least each depth
}

// newPotential turns distances to a core into depths, in place.
func newPotential(distance []uint32, coreDiameter int, corners []int32) potential {
	atLeast := make([]int, 2*int(slices.Max(distance))+coreDiameter+1)
	for v, d := range distance {
		distance[v] = 2*d + uint32(coreDiameter)
	}
	for _, v := range corners {
		atLeast[distance[v]]++
	}
	for d := len(atLeast) - 2; d >= 0; d-- {
		atLeast[d] += atLeast[d+1]
	}
	return potential{distance, atLeast}
}

// deep returns the number of deep vertices.
func (p potential) deep(target int) int {
	if target >= len(p.atLeast) {
		return 0
	}
	return p.atLeast[target]
}

// potentialFor returns the potential with the fewest deep vertices.
func (s *solver[T]) potentialFor(target int) potential {
	return slices.MinFunc(s.potentials, func(p, q potential) int { return p.deep(target) - q.deep(target) })
}

// survey finds the dominators, and sweeps from the hubs to rank the vertices by
// centrality and to build the potentials.
func (s *solver[T]) survey(ctx context.Context) {
	n := s.Graph.Vertices()
	s.ends = s.Ends(ctx)
	corners := s.AllCorners()
	s.hubs = corners[:min(len(corners), s.Tuning.Batch)]
	s.pool.All(ctx, s.hubs, func(sw *sweep.Sweeper, _ int, hubs []int32) {
		var guessed search.Candidate
		s.Team.Do(func() {
			s.outward = s.rankByCentrality(sw, corners)
			s.potentials = s.corePotentials(sw, hubs)
		}, func() {
			guessed = s.guess(ctx, sw, hubs, s.Upper)
			if s.keepsHubs {
				s.fromHubs = &simd.Planes{Masks: slices.Clone(sw.Masks[:sw.Count*n]), Stride: n, Count: sw.Count}
			}
		})
		s.Offer(guessed)
	})
	if ctx.Err() != nil {
		return
	}
	if int(s.Center) >= s.Tuning.Batch {
		// Where degrees are even, the hubs may all lie to one side.
		distance := make([]uint32, n)
		new(adjacency.BFS).Run(s.Graph, distance, s.Center)
		s.potentials = append(s.potentials, newPotential(distance, 0, corners))
	}
	for _, p := range s.potentials {
		s.NarrowDiameter(0, len(p.atLeast)-1)
	}
}

// withHubs calls use with the distances to the hubs, unless ctx ends.
func (s *solver[T]) withHubs(ctx context.Context, use func(*simd.Planes)) {
	if s.fromHubs != nil {
		use(s.fromHubs)
		return
	}
	s.pool.All(ctx, s.hubs, func(sw *sweep.Sweeper, _ int, _ []int32) { use(&sw.Planes) })
}

// rankByCentrality sorts the corners by their total distance to the sources.
func (s *solver[T]) rankByCentrality(sw *sweep.Sweeper, corners []int32) []int32 {
	keys := make([]int32, len(corners))
	// Long totals are coarsened, so that the counting sort stays small.
	shift := max(0, sw.Count-7)
	s.Team.RangesFromBothEnds(len(keys), sweep.Grain, func(from, to int) {
		for i, v := range corners[from:to] {
			total := 0
			for bit := range sw.Count {
				total += sw.Masks[bit*sw.Stride+int(v)].Count() << bit
			}
			keys[from+i] = int32((simd.Lanes*sw.Longest - total) >> shift)
		}
	})
	outward := adjacency.SortByKey(keys)
	for rank, i := range outward {
		outward[rank] = corners[i]
	}
	return outward
}

// corePotentials returns a potential for a core of hubs of each small diameter.
func (s *solver[T]) corePotentials(sw *sweep.Sweeper, hubs []int32) []potential {
	var (
		cores     [maxCoreDiameter + 1]simd.Mask
		distances [len(cores)][]uint32
	)
	central := slices.DeleteFunc(slices.Clone(s.outward), func(v int32) bool { return v > hubs[len(hubs)-1] })
	for limit := range cores {
		cores[limit] = growCore(sw, hubs, central, limit)
		distances[limit] = make([]uint32, sw.Stride)
	}
	s.Team.RangesFromBothEnds(sw.Stride, sweep.Grain, func(from, to int) {
		for v := from; v < to; v++ {
			for i := range cores {
				distances[i][v] = uint32(sw.Nearest(v, &cores[i]))
			}
		}
	})
	potentials := make([]potential, len(cores))
	s.Team.For(len(cores), func(i int) { potentials[i] = newPotential(distances[i], i, s.outward) })
	return potentials
}

// growCore takes each hub, in the order of central, that is within limit of all taken before.
func growCore(sw *sweep.Sweeper, hubs, central []int32, limit int) (core simd.Mask) {
	near := sw.Limits(len(hubs), func(int) (int, int) { return 0, limit })
	for _, hub := range central {
		var lanes simd.Mask
		sw.Within(&lanes, int(hub), near)
		outside := uint64(0)
		for i, word := range core {
			outside |= word &^ lanes[i]
		}
		if outside == 0 {
			lane, _ := slices.BinarySearch(hubs, hub)
			core.Set(lane)
		}
	}
	return core
}

// amongSources returns the distances between the sources of a sweep.
func (s *solver[T]) amongSources(sw *sweep.Sweeper, sources []int32) *sweep.Table[T] {
	table, ok := s.squares.Get().(*sweep.Table[T])
	if !ok {
		table = sweep.NewTable[T](s.Tuning.Batch, s.Tuning.Batch)
	}
	table.Rows, table.Columns = len(sources), len(sources)
	for i, v := range sources {
		table.SetLanes(i, 0, len(sources), sw, int(v))
	}
	return table
}

// guess climbs among the sources of a sweep, up to ceiling.
func (s *solver[T]) guess(ctx context.Context, sw *sweep.Sweeper, sources []int32, ceiling int) (best search.Candidate) {
	if s.Tuning.NoGuessing {
		return best
	}
	between := s.amongSources(sw, sources)
	defer s.squares.Put(between)
	best = climb.Matrix(ctx, between, climbStarts, ceiling)
	for i, corner := range best.Quad {
		best.Quad[i] = sources[corner]
	}
	return best
}
