package chordal

import (
	"slices"
	"testing"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/testkit/graphtest"
)

// peels reports whether g can be taken apart by deleting vertices whose neighbours form a clique.
func peels(g adjacency.Graph) bool {
	left := adjacency.Identity(g.Vertices())
	isSimplicial := func(v int32) bool {
		for _, x := range left {
			for _, y := range left {
				if x < y && g.Adjacent(v, x) && g.Adjacent(v, y) && !g.Adjacent(x, y) {
					return false
				}
			}
		}
		return true
	}
	for i := slices.IndexFunc(left, isSimplicial); i >= 0; i = slices.IndexFunc(left, isSimplicial) {
		left = slices.Delete(left, i, i+1)
	}
	return len(left) == 0
}

// filled makes g chordal: each vertex in turn has its later neighbours joined.
func filled(g adjacency.Graph) graphtest.Edges {
	edges := graphtest.Edges(g.EdgeList())
	for v := range int32(g.Vertices()) {
		soFar := edges.Graph()
		neighbors := soFar.Neighbors(v)
		for _, x := range neighbors {
			for _, y := range neighbors {
				if v < x && x < y {
					edges.Add(int(x), int(y))
				}
			}
		}
	}
	return edges
}

func TestAgainstPeelingAndBruteForce(t *testing.T) {
	outcomes := map[bool]int{}
	for c := range graphtest.Cases(400, 20) {
		g := filled(c.Graph).Sprinkle(c.Rand, c.Graph.Vertices(), c.Rand.IntN(3)).Graph()
		got := Is(t.Context(), g)
		outcomes[got]++
		if got != peels(g) || got && graphtest.Distances(g).Best() > Ceiling {
			t.Fatalf("seed %d: chordal is %v", c.Seed, got)
		}
	}
	if min(outcomes[true], outcomes[false]) < 50 {
		t.Errorf("outcomes: %v", outcomes)
	}
}
