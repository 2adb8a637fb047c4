package community

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

func graphOf(nodes int, edges [][2]int32) adjacency.Graph {
	return adjacency.FromEdges(parallel.NewTeam(1), nodes, edges)
}

func TestFindsPlantedGroupsByFallingSize(t *testing.T) {
	var want []int32
	for group, size := range []int{70, 60, 50, 40, 1} {
		want = append(want, slices.Repeat([]int32{int32(group)}, size)...)
	}
	rng := rand.New(rand.NewPCG(1, 2))
	var edges [][2]int32
	// The last node has no edges.
	for a := range int32(len(want) - 1) {
		for b := range a {
			chance := 0.01
			if want[a] == want[b] {
				chance = 0.4
			}
			if rng.Float64() < chance {
				edges = append(edges, [2]int32{a, b})
			}
		}
	}
	for seed := range uint64(5) {
		if got := Find(graphOf(len(want), edges), seed); !slices.Equal(got, want) {
			t.Errorf("seed %d: %v", seed, got)
		}
	}
}

func TestGraphsWithoutEdges(t *testing.T) {
	for nodes := range 3 {
		if got := Find(graphOf(nodes, nil), 1); !slices.Equal(got, adjacency.Identity(nodes)) {
			t.Errorf("%d nodes: %v", nodes, got)
		}
	}
}
