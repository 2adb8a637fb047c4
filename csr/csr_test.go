package csr

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/simple"
)

func ids(nodes graph.Nodes) (list []int64) {
	for nodes.Next() {
		list = append(list, nodes.Node().ID())
	}
	slices.Sort(list)
	return list
}

func TestBehavesLikeGonumsGraph(t *testing.T) {
	const n = 40
	rng := rand.New(rand.NewPCG(1, 1))
	var b Builder
	want := simple.NewUndirectedGraph()
	for id := range n {
		_, _ = b.AddNode(fmt.Sprint("n", id))
		want.AddNode(simple.Node(id))
	}
	for range 600 {
		u, v := rng.IntN(n-1), rng.IntN(n-1)
		if _ = b.AddEdge(fmt.Sprint("n", u), fmt.Sprint("n", v)); u != v {
			want.SetEdge(simple.Edge{F: simple.Node(u), T: simple.Node(v)})
		}
	}
	got := b.Graph()
	if got.NodeCount() != n || got.EdgeCount() != want.Edges().Len() || !slices.Equal(ids(got.Nodes()), ids(want.Nodes())) {
		t.Fatalf("%d nodes, %d edges", got.NodeCount(), got.EdgeCount())
	}
	for u := int64(-1); u <= n; u++ {
		if got.Node(u) != want.Node(u) || !slices.Equal(ids(got.From(u)), ids(want.From(u))) {
			t.Fatalf("node %d differs", u)
		}
		for v := int64(-1); v <= n; v++ {
			if got.EdgeBetween(u, v) != want.EdgeBetween(u, v) || got.HasEdgeBetween(u, v) != want.HasEdgeBetween(u, v) {
				t.Fatalf("edge %d, %d differs", u, v)
			}
		}
	}
	if empty := b.Graph(); empty.NodeCount() != 0 || empty.Nodes().Next() || empty.Name(0) != "" {
		t.Error("the builder was not emptied")
	}
}

func TestDifferentNamesStayApart(t *testing.T) {
	names := []string{"7", "07", "+7", "7.0", "7 ", "-7", "0", "00", "", "a", "A", "9999999", "10000000", "4294967303", "\xff", "\xfe", "/", ":"}
	for i := range 5000 {
		names = append(names, fmt.Sprint("node", i), fmt.Sprint(100+i*1777))
	}
	var b Builder
	for range 2 {
		for want, name := range names {
			if id, err := b.AddNode(name); id != int64(want) || err != nil {
				t.Fatalf("%q has ID %d, %v; want %d", name, id, err, want)
			}
		}
	}
	g := b.Graph()
	for id, name := range names {
		if got := g.Name(int64(id)); got != name {
			t.Fatalf("node %d is %q, want %q", id, got, name)
		}
	}
}

func TestLimit(t *testing.T) {
	defer func(old int) { limit = old }(limit)
	limit = 3
	var edges, nodes Builder
	for i := range 4 {
		_, nodeErr := nodes.AddNode(fmt.Sprint(i))
		if edgeErr := edges.AddEdge("a", "b"); (edgeErr != nil) != (i == 3) || (nodeErr != nil) != (i == 3) {
			t.Errorf("addition %d: %v, %v", i+1, edgeErr, nodeErr)
		}
	}
}

func TestLengthsBehaveLikeGonums(t *testing.T) {
	const n = 30
	rng := rand.New(rand.NewPCG(2, 2))
	var b Builder
	want := simple.NewWeightedUndirectedGraph(0, math.Inf(1))
	for id := range n {
		_, _ = b.AddNode(fmt.Sprint(id))
	}
	for i := range 700 {
		u, v, length := rng.Int64N(n), rng.Int64N(n), 1.0
		if i < 20 || i > 680 || i%7 == 0 {
			_ = b.AddEdge(fmt.Sprint(u), fmt.Sprint(v))
		} else {
			length = 0.1 + 3*rng.Float64()
			_ = b.AddEdgeWithLength(fmt.Sprint(u), fmt.Sprint(v), length)
		}
		if old, _ := want.Weight(u, v); length < old {
			want.SetWeightedEdge(simple.WeightedEdge{F: simple.Node(u), T: simple.Node(v), W: length})
		}
	}
	got := b.Graph()
	for u := range int64(n) {
		for v := int64(-1); v <= n; v++ {
			length, ok := got.Weight(u, v)
			if wantLength, wantOK := want.Weight(u, v); length != wantLength || ok != wantOK || got.WeightedEdgeBetween(u, v) != want.WeightedEdgeBetween(u, v) {
				t.Fatalf("edge %d, %d has length %v, want %v", u, v, length, wantLength)
			}
		}
	}
	for _, bad := range []float64{-1e-300, -1, math.NaN(), math.Inf(1)} {
		if b.AddEdgeWithLength("a", "b", bad) == nil {
			t.Errorf("length %v was accepted", bad)
		}
	}
	_ = b.AddEdge("a", "b")
	plain := b.Graph()
	if length, ok := plain.Weight(0, 1); length != 1 || !ok || plain.Lengths() != nil {
		t.Errorf("without lengths: %v, %v, %v", length, ok, plain.Lengths())
	}
}

func TestIDsFollowAppearance(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var (
		b     Builder
		edges [][2]int64
	)
	ids := map[string]int64{}
	pick := func() string {
		name := strconv.Itoa(rng.IntN(3000))
		if rng.IntN(1000) == 0 {
			name = "0" + name
		}
		if _, isKnown := ids[name]; !isKnown {
			ids[name] = int64(len(ids))
		}
		return name
	}
	for range 5000 {
		from, to := pick(), pick()
		if err := b.AddEdge(from, to); err != nil {
			t.Fatal(err)
		}
		edges = append(edges, [2]int64{ids[from], ids[to]})
	}
	g := b.Graph()
	for name, id := range ids {
		if g.Name(id) != name {
			t.Fatalf("node %d is %q, want %q", id, g.Name(id), name)
		}
	}
	for _, e := range edges {
		if e[0] != e[1] && !g.HasEdgeBetween(e[0], e[1]) {
			t.Fatalf("no edge %v", e)
		}
	}
}

func TestALengthOfZeroIsTheShortest(t *testing.T) {
	var b Builder
	for _, length := range []float64{2, math.Copysign(0, -1), 3} {
		if err := b.AddEdgeWithLength("a", "b", length); err != nil {
			t.Fatal(err)
		}
	}
	if length, isEdge := b.Graph().Weight(0, 1); !isEdge || length != 0 || math.Signbit(length) {
		t.Errorf("the length is %v", length)
	}
}
