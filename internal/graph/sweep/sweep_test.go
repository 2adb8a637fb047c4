package sweep

import (
	"context"
	"slices"
	"testing"

	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/system/parallel"
	"github.com/hyptool/hyptool/internal/testkit/graphtest"
)

func TestSweepsMatchPlainSearches(t *testing.T) {
	defer func(grain int) { Grain = grain }(Grain)
	Grain = 37
	for c := range graphtest.Cases(40, 700) {
		want, n := graphtest.Distances(c.Graph), c.Graph.Vertices()
		var sources []int32
		for _, v := range c.Rand.Perm(n)[:1+c.Rand.IntN(n)] {
			sources = append(sources, int32(v))
		}
		batch := []int{simd.Lanes, 70}[c.Seed%2]
		// The exact diameter leaves no plane to spare.
		pool := NewPool(c.Graph, want.Diameter(), batch, parallel.NewTeam(1+c.Seed%3), 1<<30)
		given := slices.Sorted(slices.Values(sources))
		if pool.Cluster(t.Context(), sources); !slices.Equal(slices.Sorted(slices.Values(sources)), given) {
			t.Fatalf("seed %d: clustering changed the sources", c.Seed)
		}
		rows, columns := NewTable[uint16](len(sources), n), NewTable[uint32](n, len(sources))
		pool.All(t.Context(), sources, func(s *Sweeper, first int, batch []int32) {
			rows.SetRows(first, len(batch), s)
			longest := 0
			for v := range n {
				columns.SetLanes(v, first, len(batch), s, v)
				for _, source := range batch {
					longest = max(longest, want[source][v])
				}
			}
			if s.Longest != longest {
				t.Errorf("seed %d: longest %d, want %d", c.Seed, s.Longest, longest)
			}
		})
		for i, source := range sources {
			for v, distance := range want[source] {
				if int(rows.Row(i)[v]) != distance || int(columns.Row(v)[i]) != distance {
					t.Fatalf("seed %d: d(%d,%d) = %d and %d, want %d", c.Seed, source, v, rows.Row(i)[v], columns.Row(v)[i], distance)
				}
			}
		}
	}
}

func TestAStoppedSweepIsNeverUsed(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	pool := NewPool(graphtest.Cycle(9).Graph(), 4, 2, parallel.NewTeam(2), 0)
	if pool.All(ctx, []int32{0, 1, 2}, func(*Sweeper, int, []int32) { t.Error("work was called") }) {
		t.Error("the sweeps were said to be complete")
	}
}

func TestAPoolRemembersOnlyWholeSweeps(t *testing.T) {
	stopped, cancel := context.WithCancel(t.Context())
	cancel()
	pool := NewPool(graphtest.Cycle(9).Graph(), 4, 1, parallel.NewTeam(1), 1<<20)
	for _, sources := range [][]int32{{0, 1, 2}, {0, 1, 2}, {0, 2}, {3, 2, 1, 0}, {0, 2}} {
		pool.All(stopped, []int32{sources[len(sources)-1]}, func(*Sweeper, int, []int32) {})
		for range 2 {
			pool.All(t.Context(), sources, func(s *Sweeper, _ int, batch []int32) {
				if got := s.At(4, 0); got != 4-int(batch[0]) {
					t.Errorf("%v: d(%d,4) = %d", sources, batch[0], got)
				}
			})
		}
		pool.All(stopped, []int32{3}, func(*Sweeper, int, []int32) {})
	}
}

func TestStaggeredSweepsMatchTheLeastOverSources(t *testing.T) {
	defer func(grain int) { Grain = grain }(Grain)
	Grain = 7
	for c := range graphtest.Cases(60, 80) {
		distances, n, delays := graphtest.Distances(c.Graph), c.Graph.Vertices(), 1+c.Rand.IntN(20)
		starts := map[[2]int]simd.Mask{}
		want := make([][]int, simd.Lanes)
		for range c.Rand.IntN(4 * simd.Lanes) {
			source, delay, lane := c.Rand.IntN(n), c.Rand.IntN(delays), c.Rand.IntN(simd.Lanes)
			lanes := starts[[2]int{source, delay}]
			lanes.Set(lane)
			starts[[2]int{source, delay}] = lanes
			if want[lane] == nil {
				want[lane] = slices.Repeat([]int{n + delays}, n)
			}
			for v, distance := range distances[source] {
				want[lane][v] = min(want[lane][v], distance+delay)
			}
		}
		s := New(c.Graph, distances.Diameter()+delays, parallel.NewTeam(1+c.Seed%3))
		used := s.RunStaggered(t.Context(), delays, func(lanes *simd.Mask, v, delay int) (isStart bool) {
			*lanes, isStart = starts[[2]int{v, delay}]
			return isStart
		})
		for lane, row := range want {
			if used.Has(lane) != (row != nil) {
				t.Fatalf("seed %d: lane %d is wrongly said to be used, or not", c.Seed, lane)
			}
			for v, distance := range row {
				if got := s.At(v, lane); got != distance {
					t.Fatalf("seed %d: vertex %d holds %d in lane %d, want %d", c.Seed, v, got, lane, distance)
				}
			}
		}
	}
}
