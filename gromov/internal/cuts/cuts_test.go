package cuts

import (
	"math/rand/v2"
	"testing"

	"github.com/hyptool/hyptool/internal/testkit/graphtest"
)

func count(sides []Side) (sizes [3]int) {
	for _, side := range sides {
		sizes[side]++
	}
	return sizes
}

func TestNoEdgeJoinsTheSides(t *testing.T) {
	found := 0
	for c := range graphtest.Cases(1000, 60) {
		// Without some edges, a graph may fall apart.
		edges := graphtest.Edges(c.Graph.EdgeList())
		edges = edges[c.Rand.IntN(2)*c.Rand.IntN(len(edges)):]
		most := c.Rand.IntN(8)
		sides := Find(t.Context(), edges.On(c.Graph.Vertices()), most)
		if sides == nil {
			continue
		}
		found++
		if sizes := count(sides); sizes[Left] == 0 || sizes[Right] == 0 || sizes[Separator] > most {
			t.Fatalf("seed %d: sides of %v vertices, with a separator of up to %d", c.Seed, sizes, most)
		}
		for _, edge := range edges {
			if u, v := sides[edge[0]], sides[edge[1]]; u != v && u != Separator && v != Separator {
				t.Fatalf("seed %d: edge %v crosses the cut", c.Seed, edge)
			}
		}
	}
	if found < 500 {
		t.Errorf("only %d graphs were cut", found)
	}
}

func TestFindsTheEdgesBetweenTwoCommunities(t *testing.T) {
	const size = 500
	for bridges := 1; bridges <= 12; bridges++ {
		rng := rand.New(rand.NewPCG(1, uint64(bridges)))
		edges := graphtest.Cycle(size).Sprinkle(rng, size, 4*size)
		for _, edge := range graphtest.Cycle(size).Sprinkle(rng, size, 4*size) {
			edges.Add(size+int(edge[0]), size+int(edge[1]))
		}
		for range bridges {
			edges.Add(rng.IntN(size), size+rng.IntN(size))
		}
		sizes := count(Find(t.Context(), edges.Graph(), 40))
		if sizes[Separator] > bridges || min(sizes[Left], sizes[Right]) < size-bridges {
			t.Errorf("%d edges between: sides of %v vertices", bridges, sizes)
		}
	}
}

func TestHalvesANarrowGrid(t *testing.T) {
	sizes := count(Find(t.Context(), graphtest.Grid(5, 400).Graph(), 40))
	if sizes[Separator] != 5 || min(sizes[Left], sizes[Right]) < 990 {
		t.Errorf("sides of %v vertices", sizes)
	}
}
