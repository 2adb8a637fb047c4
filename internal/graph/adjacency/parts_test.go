package adjacency_test

import (
	"slices"
	"testing"

	"github.com/hyptool/hyptool/internal/testkit/graphtest"
)

func TestComponentsAndInducedGraphs(t *testing.T) {
	g := graphtest.Edges{{0, 4}, {4, 5}, {5, 0}, {1, 3}}.On(7)
	labels, count := g.Components()
	if count != 4 || !slices.Equal(labels, []int32{0, 1, 2, 1, 0, 0, 3}) {
		t.Errorf("%d components: %v", count, labels)
	}
	part := g.Induced([]int32{5, 3, 4, 0})
	if edges := part.EdgeList(); part.Vertices() != 4 || !slices.Equal(edges, [][2]int32{{0, 2}, {0, 3}, {2, 3}}) {
		t.Errorf("%d vertices, with the edges %v", part.Vertices(), edges)
	}
}
