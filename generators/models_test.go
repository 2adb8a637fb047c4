package generators

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/graph/topo"
	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/gromov"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
)

func TestEachNewNodeAttachesToSoManyEarlierOnes(t *testing.T) {
	for nodes := 2; nodes < 30; nodes++ {
		for attach := 1; attach < nodes; attach++ {
			g := must(BarabasiAlbert(t.Context(), nodes, attach, seed(nodes)))
			for v := 1; v < nodes; v++ {
				earlier, _ := slices.BinarySearch(neighborsOf(g, v), int32(v))
				if isInStar := earlier == 1 && neighborsOf(g, v)[0] == 0; v <= attach && !isInStar || v > attach && earlier != attach {
					t.Fatalf("nodes %d, attach %d: node %d has the neighbours %v", nodes, attach, v, neighborsOf(g, v))
				}
			}
		}
	}
}

// The share of degrees from k up is m(m+1) / k(k+1) (Bollobás et al., 2001).
func TestAttachmentGivesTheDegreeTail(t *testing.T) {
	const nodes, m = 100_000, 3
	degrees := degreesOf(must(BarabasiAlbert(t.Context(), nodes, m, seed(1))))
	for _, k := range []float64{4, 6, 10, 30, 100} {
		count := slices.IndexFunc(degrees, func(degree float64) bool { return degree < k })
		wantBinomial(t, fmt.Sprint("degrees from ", k), count, nodes, m*(m+1)/(k*(k+1)))
	}
}

func TestShortcutsKeepTheRing(t *testing.T) {
	for nodes := 2; nodes < 20; nodes++ {
		for neighbors := 2; neighbors <= nodes; neighbors++ {
			for _, p := range []float64{0, 0.5, 1} {
				g := must(NewmanWattsStrogatz(t.Context(), nodes, neighbors, p, seed(nodes)))
				for u := range nodes {
					for v := range u {
						isOnRing, isJoined := min(u-v, nodes-u+v) <= neighbors/2, g.HasEdgeBetween(int64(u), int64(v))
						if isOnRing && !isJoined || p == 0 && isJoined && !isOnRing {
							t.Fatalf("nodes %d, neighbors %d, p %v: edge %d-%d is %v", nodes, neighbors, p, u, v, isJoined)
						}
					}
				}
			}
		}
	}
}

func TestShortcutsAreAsManyAndAsLongAsChanceHasIt(t *testing.T) {
	const nodes, ring = 20_001, 20_001 * 3
	for _, p := range []float64{0.15, 1} {
		g := must(NewmanWattsStrogatz(t.Context(), nodes, 7, p, seed(1)))
		shortcuts, long := g.EdgeCount()-ring, 0
		for _, e := range edgesOf(g) {
			if min(e[1]-e[0], nodes-e[1]+e[0]) > 5000 {
				long++
			}
		}
		wantBinomial(t, "shortcuts", shortcuts, ring, p)
		wantBinomial(t, "long shortcuts", long, float64(shortcuts), 5000.0/9997)
	}
}

// wantPairChances counts how often each pair is joined, over many seeds.
func wantPairChances(t *testing.T, wantLabels []int32, chances mat.Matrix, model func(Options) (*csr.Graph, []int32, error)) {
	t.Helper()
	const graphs = 3000
	times := map[[2]int]int{}
	for i := range graphs {
		g, labels, err := model(seed(i))
		if err != nil || !slices.Equal(labels, wantLabels) {
			t.Fatalf("labels %v, error %v", labels, err)
		}
		for _, e := range edgesOf(g) {
			times[e]++
		}
	}
	for v, block := range wantLabels {
		for u, other := range wantLabels[:v] {
			wantBinomial(t, fmt.Sprint("pair ", u, v), times[[2]int{u, v}], graphs, chances.At(int(block), int(other)))
		}
	}
}

func TestEachPairHasTheProbabilityOfItsBlocks(t *testing.T) {
	skipIfShort(t)
	for _, p := range [][2]float64{{0.7, 0.1}, {1, 0}, {0, 1}} {
		in, out := p[0], p[1]
		wantPairChances(t, []int32{0, 0, 0, 1, 1, 1, 2, 2}, mat.NewDense(3, 3, []float64{in, out, out, out, in, out, out, out, in}),
			func(o Options) (*csr.Graph, []int32, error) { return PlantedPartition(t.Context(), 8, 3, in, out, o) })
	}
	chances := mat.NewDense(3, 3, []float64{0.9, 0, 0.3, 0, 0.5, 1, 0.3, 1, 0.05})
	wantPairChances(t, []int32{0, 0, 0, 1, 2, 2, 2, 2}, chances,
		func(o Options) (*csr.Graph, []int32, error) {
			return BlockModel(t.Context(), []int{3, 1, 4}, chances, o)
		})
}

// A loop over the 2×10¹⁰ pairs of nodes, or the 2×10⁸ of blocks, would not end in time.
func TestBlockDensitiesOfALargeSparseGraph(t *testing.T) {
	skipIfShort(t)
	const nodes, blocks = 200_000, 20_000
	g := must(withoutLabels(PlantedPartition(t.Context(), nodes, blocks, 0.2, 5e-6, seed(1))))
	within := 0
	for _, e := range edgesOf(g) {
		if e[0]/10 == e[1]/10 {
			within++
		}
	}
	wantBinomial(t, "edges within blocks", within, 45*blocks, 0.2)
	wantBinomial(t, "edges between blocks", g.EdgeCount()-within, nodes*(nodes-10)/2, 5e-6)

	g = must(withoutLabels(BlockModel(t.Context(), []int{nodes, nodes}, mat.NewDense(2, 2, []float64{5e-324, 1e-6, 1e-6, 0}), seed(1))))
	wantBinomial(t, "edges between two blocks", g.EdgeCount(), nodes*nodes, 1e-6)
}

func TestAllLabelledTreesAreEquallyLikely(t *testing.T) {
	skipIfShort(t)
	wantUniform(t, 5*5*5, func(o Options) (*csr.Graph, error) { return RandomTree(t.Context(), 5, 0, o) })
}

func TestExtraEdgesLieOverTheSameTree(t *testing.T) {
	for nodes := 1; nodes < 40; nodes++ {
		tree := must(RandomTree(t.Context(), nodes, 0, seed(nodes)))
		if tree.EdgeCount() != nodes-1 || len(topo.ConnectedComponents(tree)) != 1 {
			t.Fatalf("%v is no tree of %d nodes", edgesOf(tree), nodes)
		}
		room := (nodes - 1) * (nodes - 2) / 2
		for _, extra := range []int{room / 10, room / 2, room} {
			g := must(RandomTree(t.Context(), nodes, extra, seed(nodes)))
			isLost := func(e [2]int) bool { return !g.HasEdgeBetween(int64(e[0]), int64(e[1])) }
			if g.EdgeCount() != nodes-1+extra || slices.ContainsFunc(edgesOf(tree), isLost) {
				t.Fatalf("%d extra edges over %v give %v", extra, edgesOf(tree), edgesOf(g))
			}
		}
	}
}

func TestExtraEdgesAreUniform(t *testing.T) {
	// Two of the six pairs that a path of five nodes leaves free.
	wantUniform(t, 15, func(o Options) (*csr.Graph, error) {
		d := &draft{ctx: t.Context(), nodes: 5, mostEdges: 6, edges: [][2]int32{{3, 0}, {0, 4}, {4, 1}, {1, 2}}}
		d.sprinkle(o.random(""), 2)
		return d.graph()
	})
}

func TestAllGraphsOfASizeAreEquallyLikely(t *testing.T) {
	skipIfShort(t)
	// Three of the ten pairs of five nodes.
	wantUniform(t, 120, func(o Options) (*csr.Graph, error) { return Gnm(t.Context(), 5, 3, o) })
	for _, edges := range []int{0, 1, 2000, 4950} {
		if g := must(Gnm(t.Context(), 100, edges, seed(1))); g.NodeCount() != 100 || g.EdgeCount() != edges {
			t.Errorf("%d nodes and %d edges, want 100 and %d", g.NodeCount(), g.EdgeCount(), edges)
		}
	}
}

func TestPairsAreNumberedExactlyInTheLargestGraph(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 10_000 {
		high := 1 + rng.IntN(adjacency.MaxEdges>>rng.IntN(30))
		for _, low := range []int{0, rng.IntN(high), high - 1} {
			if u, v := pairAt(rankOf(high, low)); u != low || v != high {
				t.Fatalf("%d-%d comes back as %d-%d", low, high, u, v)
			}
		}
	}
}

func TestReferenceGraphsHaveTheirKnownMeasures(t *testing.T) {
	want := func(g *csr.Graph, nodes, edges, diameter int, delta float64) {
		t.Helper()
		r, err := gromov.Delta(t.Context(), g, gromov.Options{})
		if err != nil || r.Nodes != nodes || r.Edges != edges || r.Largest.Diameter != float64(diameter) || r.Delta != delta {
			t.Errorf("%+v, %v; want %d nodes, %d edges, diameter %d, δ %v", r, err, nodes, edges, diameter, delta)
		}
	}
	for n := 3; n < 12; n++ {
		want(must(Cycle(t.Context(), n, Options{})), n, n, n/2, float64(n/4)-[]float64{0, 0.5, 0, 0}[n%4])
		want(must(Grid(t.Context(), n-2, 5, Options{})), 5*(n-2), 9*(n-2)-5, n+1, float64(min(n-2, 5)-1))
	}
	for depth := range 5 {
		nodes := (int(math.Pow(3, float64(depth+1))) - 1) / 2
		want(must(BalancedTree(t.Context(), 3, depth, Options{})), nodes, nodes-1, 2*depth, 0)
		want(must(BalancedTree(t.Context(), 1, depth, Options{})), depth+1, depth, depth, 0)
	}
}
