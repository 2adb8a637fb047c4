package rewiring

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hyptool/hyptool/internal/testkit/graphtest"
)

func TestRewiringKeepsDegrees(t *testing.T) {
	for c := range graphtest.Cases(200, 40) {
		before := slices.Clone(c.Graph.Targets)
		got := rewire(t.Context(), c.Graph, c.Rand)
		if !slices.Equal(got.Offsets, c.Graph.Offsets) || !slices.Equal(before, c.Graph.Targets) {
			t.Fatalf("seed %d: the degrees or the original changed", c.Seed)
		}
		for v := range int32(got.Vertices()) {
			for i, w := range got.Neighbors(v) {
				if w == v || i > 0 && w <= got.Neighbors(v)[i-1] || !slices.Contains(got.Neighbors(w), v) {
					t.Fatalf("seed %d: the arc from %d to %d is no simple edge", c.Seed, v, w)
				}
			}
		}
	}
}

// Searching rows of 600 neighbours for each swap would hold up a whole report.
func TestASwapInADenseGraphSearchesNoRow(t *testing.T) {
	g := graphtest.Edges{}.Sprinkle(rand.New(rand.NewPCG(1, 1)), 3000, 900_000).Graph()
	w := newWiring(g)
	w.Targets = nil
	for v := range int32(g.Vertices()) {
		if got, want := w.joins(0, v), slices.Contains(g.Neighbors(0), v); got != want {
			t.Fatalf("0 and %d are joined: %v, want %v", v, got, want)
		}
	}
}

func TestSparseAndDenseGraphsRewireAlike(t *testing.T) {
	// Isolated vertices make a graph sparse, and change none of its arcs.
	edges := graphtest.Attached(rand.New(rand.NewPCG(1, 1)), 60, 4)
	dense, sparse := edges.Graph(), edges.On(2000)
	if !isDense(dense) || isDense(sparse) {
		t.Fatal("the graphs take the same way")
	}
	got := rewire(t.Context(), sparse, rand.New(rand.NewPCG(2, 2))).Targets
	want := rewire(t.Context(), dense, rand.New(rand.NewPCG(2, 2))).Targets
	if !slices.Equal(got, want) || slices.Equal(got, dense.Targets) {
		t.Error("the copies differ from each other, or not from the original")
	}
}

func TestRewiringIsUniform(t *testing.T) {
	// Six labelled vertices of degree 2 make 60 hexagons and 10 pairs of triangles.
	const graphs, draws = 70, 14_000
	rng, seen := rand.New(rand.NewPCG(1, 1)), map[string]float64{}
	g := graphtest.Cycle(6).Graph()
	for range draws {
		seen[fmt.Sprint(rewire(t.Context(), g, rng).Targets)]++
	}
	chiSquare := 0.0
	for _, count := range seen {
		excess := count - draws/graphs
		chiSquare += excess * excess / (draws / graphs)
	}
	// 111 is the 99.9% quantile for 69 degrees of freedom.
	if len(seen) != graphs || chiSquare > 111 {
		t.Errorf("%d graphs, with χ² = %v", len(seen), chiSquare)
	}
}
