package adjacency_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/system/parallel"
	"github.com/hyptool/hyptool/internal/testkit/graphtest"
)

func TestFromEdgesSortsAndDropsLoopsAndRepeats(t *testing.T) {
	g := adjacency.FromEdges(parallel.NewTeam(1), 5, [][2]int32{{3, 0}, {1, 1}, {0, 3}}, [][2]int32{{0, 1}, {3, 1}, {0, 1}})
	if !slices.Equal(g.Offsets, []int32{0, 2, 4, 4, 6, 6}) || !slices.Equal(g.Targets, []int32{1, 3, 0, 3, 0, 1}) {
		t.Errorf("got %v", g)
	}
}

func TestTwoThreadsBuildTheSameGraph(t *testing.T) {
	const n = 20_000
	edges := graphtest.Edges{}.Sprinkle(rand.New(rand.NewPCG(1, 1)), n, 10*n)
	want := edges.On(n)
	for range 10 {
		got := adjacency.FromEdges(parallel.NewTeam(2), n, slices.Collect(slices.Chunk([][2]int32(edges), 999))...)
		if !slices.Equal(got.Offsets, want.Offsets) || !slices.Equal(got.Targets, want.Targets) {
			t.Fatal("the graphs differ")
		}
	}
}

func TestSortByKey(t *testing.T) {
	if got := adjacency.SortByKey([]int32{2, 0, 5, 2, 0}); !slices.Equal(got, []int32{2, 0, 3, 1, 4}) {
		t.Errorf("got %v", got)
	}
}

func TestBFSFindsTheNearestSource(t *testing.T) {
	var bfs adjacency.BFS
	for c := range graphtest.Cases(200, 300) {
		n := c.Graph.Vertices()
		first, last := graphtest.Row(c.Graph, 0), graphtest.Row(c.Graph, int32(n-1))
		got := make([]uint32, n)
		reached := bfs.Run(c.Graph, got, 0, int32(n-1))
		for v := range got {
			if want := min(first[v], last[v]); int(got[v]) != want {
				t.Fatalf("seed %d: vertex %d at %d, want %d", c.Seed, v, got[v], want)
			}
		}
		if len(reached) != n || !slices.IsSortedFunc(reached, func(u, v int32) int { return int(got[u]) - int(got[v]) }) {
			t.Fatalf("seed %d: reached %v", c.Seed, reached)
		}
	}
}
