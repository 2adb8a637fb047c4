package csr

import (
	"math/rand/v2"
	"reflect"
	"strconv"
	"testing"
)

func TestNumberedAgreesWithTheBuilder(t *testing.T) {
	const nodes = 3000
	var b Builder
	for v := range nodes {
		_, _ = b.AddNode(strconv.Itoa(v))
	}
	rng, edges := rand.New(rand.NewPCG(1, 1)), make([][2]int32, 40_000)
	for i := range edges {
		edges[i] = [2]int32{rng.Int32N(nodes), rng.Int32N(nodes)}
		_ = b.AddEdge(strconv.Itoa(int(edges[i][0])), strconv.Itoa(int(edges[i][1])))
	}
	want := b.Graph()
	want.isNumbered = true
	if g, err := Numbered(nodes, edges); err != nil || !reflect.DeepEqual(g, want) {
		t.Errorf("the graphs differ; the error is %v", err)
	}
}

func TestNumberedRefusesWhatIsOutOfRange(t *testing.T) {
	for nodes, edges := range map[int][][2]int32{-1: nil, limit + 1: nil, 2: {{0, 2}}, 3: {{-1, 0}}} {
		if _, err := Numbered(nodes, edges); err == nil {
			t.Errorf("%d nodes with %v pass", nodes, edges)
		}
	}
}
