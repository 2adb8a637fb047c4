package csr

import (
	"math/rand/v2"
	"reflect"
	"strconv"
	"testing"
)

func TestAddNumberedEdgesIsAddEdge(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	firsts := []int32{0, 0, 0, 1000, directBelow - 100, -20}
	var byNumbers, byNames Builder
	for range 300 {
		first := firsts[rng.IntN(len(firsts))]
		edges := make([][2]int32, rng.IntN(400))
		// Now and then both builders get a batch by names, so that the two ways alternate.
		isNamed := rng.IntN(4) == 0
		for i := range edges {
			edges[i] = [2]int32{first + rng.Int32N(200), rng.Int32N(5000)}
			from, to := strconv.Itoa(int(edges[i][0])), strconv.Itoa(int(edges[i][1]))
			if byNames.AddEdge(from, to) != nil || isNamed && byNumbers.AddEdge(from, to) != nil {
				t.Fatal("an edge was refused")
			}
		}
		if !isNamed && byNumbers.AddNumberedEdges(edges) != nil {
			t.Fatal("the edges were refused")
		}
	}
	if !reflect.DeepEqual(byNumbers.Graph(), byNames.Graph()) {
		t.Error("the graphs differ")
	}
}
