package gromov

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/multi"
	"gonum.org/v1/gonum/graph/simple"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/gromov/internal/searchtest"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/testkit/graphtest"
)

func half(value int) float64 { return float64(value) / 2 }

// union returns the graphs side by side, with each vertex's number as its ID.
func union(parts ...adjacency.Graph) *csr.Graph {
	var b csr.Builder
	first := 0
	for _, g := range parts {
		for v := range g.Vertices() {
			_, _ = b.AddNode(strconv.Itoa(first + v))
		}
		for v := range g.Vertices() {
			for _, w := range g.Neighbors(int32(v)) {
				_ = b.AddEdge(strconv.Itoa(first+v), strconv.Itoa(first+int(w)))
			}
		}
		first += g.Vertices()
	}
	return b.Graph()
}

// checkWitness recomputes the witness's value by plain searches.
func checkWitness(t *testing.T, label any, g *csr.Graph, r Result) {
	t.Helper()
	if r.Delta == 0 && len(r.Witness) == 0 {
		return
	}
	offsets, targets := g.Adjacency()
	if r.Delta == 0 || len(r.Witness) != 4 {
		t.Fatalf("%v: δ = %v with witness %v", label, r.Delta, r.Witness)
	}
	quad := [4]int32{int32(r.Witness[0]), int32(r.Witness[1]), int32(r.Witness[2]), int32(r.Witness[3])}
	if value := graphtest.Value(adjacency.Graph{Offsets: offsets, Targets: targets}, quad); half(value) != r.Delta {
		t.Fatalf("%v: witness %v has value %v, not %v", label, r.Witness, half(value), r.Delta)
	}
}

// randomUnion returns a graph of a few components, and its result by brute force.
func randomUnion(c graphtest.Case) (*csr.Graph, Result) {
	parts := []adjacency.Graph{c.Graph}
	for range c.Rand.IntN(3) {
		parts = append(parts, graphtest.Random(c.Rand, 4+c.Rand.IntN(20)), graphtest.Edges{}.On(1))
	}
	want := Result{Components: len(parts), Exact: true}
	for _, g := range parts {
		m := graphtest.Distances(g)
		delta, diameter := half(m.Best()), float64(m.Diameter())
		want.Nodes, want.Edges, want.Delta = want.Nodes+g.Vertices(), want.Edges+g.Edges(), max(want.Delta, delta)
		want.SizeWeightedDelta += delta * float64(g.Vertices())
		if slices.Compare([]int{g.Vertices(), g.Edges()}, []int{want.Largest.Nodes, want.Largest.Edges}) > 0 {
			want.Largest = Component{g.Vertices(), g.Edges(), delta, delta, diameter, 2 * delta / diameter}
		}
	}
	want.UpperBound = want.Delta
	want.SizeWeightedDelta /= float64(want.Nodes)
	return union(parts...), want
}

// same compares as text, so that NaN equals NaN.
func same(a, b Result) bool { return fmt.Sprint(a) == fmt.Sprint(b) }

func TestMatchesBruteForceOnAnyThreadCount(t *testing.T) {
	searchtest.SplitSweeps(t)
	for c := range graphtest.Cases(1000, 44) {
		g, want := randomUnion(c)
		for _, tuning := range []search.Tuning{search.DefaultTuning(), searchtest.LowTuning(c.Rand)} {
			for _, threads := range []int{1, 2 + c.Seed%4} {
				got, err := delta(t.Context(), g, Options{Threads: threads}, tuning)
				if threads == 1 {
					checkWitness(t, c.Seed, g, got)
					want.Witness, want.WitnessNames = got.Witness, got.WitnessNames
				}
				if err != nil || !same(got, want) {
					t.Fatalf("seed %d, %d threads, %+v:\n got %+v, %v\nwant %+v", c.Seed, threads, tuning, got, err, want)
				}
			}
		}
	}
}

// checkPartial requires true bounds, and each other figure true or NaN.
func checkPartial(t *testing.T, seed int, g *csr.Graph, got, want Result) {
	t.Helper()
	checkWitness(t, seed, g, got)
	trueOrNaN := func(got, want float64) bool { return got == want || math.IsNaN(got) }
	if got.Delta > want.Delta || got.UpperBound < want.Delta || got.Exact != (got.Delta == got.UpperBound) ||
		got.Largest.Delta > want.Largest.Delta || got.Largest.UpperBound < want.Largest.Delta ||
		!trueOrNaN(got.SizeWeightedDelta, want.SizeWeightedDelta) || !trueOrNaN(got.Largest.Diameter, want.Largest.Diameter) ||
		!trueOrNaN(got.Largest.RelativeDelta, want.Largest.RelativeDelta) {
		t.Fatalf("seed %d:\n got %+v\ntrue %+v", seed, got, want)
	}
}

func TestEveryStopGivesTrueBounds(t *testing.T) {
	stopped := 0
	for c := range graphtest.Cases(1000, 40) {
		g, want := randomUnion(c)
		last := Progress{0, math.Inf(1)}
		options := Options{Threads: 1 + c.Seed%2, Progress: func(p Progress) {
			if p.Delta < last.Delta || p.Delta > want.Delta || p.UpperBound > last.UpperBound || p.UpperBound < want.Delta {
				t.Errorf("seed %d: progress went from %v to %v; δ = %v", c.Seed, last, p, want.Delta)
			}
			last = p
		}}
		got, err := delta(searchtest.EndAfter(c.Rand.IntN(1<<c.Rand.IntN(11))), g, options, searchtest.LowTuning(c.Rand))
		checkPartial(t, c.Seed, g, got, want)
		if want.Witness, want.WitnessNames = got.Witness, got.WitnessNames; errors.Is(err, context.Canceled) {
			stopped++
		} else if err != nil || !same(got, want) {
			t.Fatalf("seed %d: got %+v, %v", c.Seed, got, err)
		}
	}
	if stopped < 200 {
		t.Errorf("only %d searches were stopped", stopped)
	}
}

func TestGapIsMetOnAnyThreadCount(t *testing.T) {
	inexact := 0
	for c := range graphtest.Cases(600, 40) {
		g, want := randomUnion(c)
		gap, tuning := []float64{0.5, 0.7, 1, 3, math.Inf(1)}[c.Seed%5], searchtest.LowTuning(c.Rand)
		got, err := delta(t.Context(), g, Options{Gap: gap, Threads: 1}, tuning)
		checkPartial(t, c.Seed, g, got, want)
		again, _ := delta(t.Context(), g, Options{Gap: gap, Threads: 3}, tuning)
		if err != nil || got.UpperBound-got.Delta > gap || !same(got, again) {
			t.Fatalf("seed %d, gap %v: %v\n%+v\n%+v", c.Seed, gap, err, got, again)
		}
		if !got.Exact {
			inexact++
		}
	}
	if inexact < 100 {
		t.Errorf("only %d searches stopped early", inexact)
	}
}

func TestAnyMemoryGivesTrueBoundsOnAnyThreadCount(t *testing.T) {
	outcomes := map[error]int{}
	for c := range graphtest.Cases(400, 70) {
		g, want := randomUnion(c)
		memory := 1 + c.Rand.Int64N(1500*int64(g.NodeCount()))
		got, err := Delta(t.Context(), g, Options{Memory: memory, Threads: 1})
		checkPartial(t, c.Seed, g, got, want)
		again, _ := Delta(t.Context(), g, Options{Memory: memory, Threads: 4})
		if want.Witness, want.WitnessNames = got.Witness, got.WitnessNames; !same(got, again) || !errors.Is(err, ErrMemoryLimit) && !same(got, want) {
			t.Fatalf("seed %d, %d bytes: %v\n%+v\n%+v", c.Seed, memory, err, got, again)
		}
		outcomes[err]++
	}
	if outcomes[nil] < 50 || outcomes[ErrMemoryLimit] < 20 {
		t.Errorf("outcomes: %v", outcomes)
	}
}

// These graphs span several real sweeps, and are beyond brute force.
func TestSolversAgreeOnLargerGraphs(t *testing.T) {
	for c := range graphtest.Cases(12, 1300) {
		g := union(c.Graph)
		var results [2]Result
		for i := range results {
			tuning := search.DefaultTuning()
			tuning.NoGuessing, tuning.DenseVertices = true, i*math.MaxInt32
			tuning.PairsPerVertex, tuning.TriplesPerVertex = 1<<20, 1<<20
			results[i], _ = delta(t.Context(), g, Options{}, tuning)
			checkWitness(t, c.Seed, g, results[i])
			results[i].Witness, results[i].WitnessNames = nil, nil
		}
		if !results[0].Exact || !same(results[0], results[1]) {
			t.Errorf("seed %d:\nmatrix-free %+v\n      dense %+v", c.Seed, results[0], results[1])
		}
	}
}

func TestDivisionAgreesWithTheDenseSolver(t *testing.T) {
	for c := range graphtest.Cases(16, 4) {
		g := union(graphtest.Glued(c.Rand, 500, 10+c.Rand.IntN(150)))
		divided, dense := search.DefaultTuning(), search.DefaultTuning()
		divided.DenseVertices, divided.MostBalls, divided.PartVertices, divided.PairsPerVertex = 0, 20, 30, 0
		divided.NoGuessing, divided.WideSpread = true, 1000*(c.Seed%2)
		got, want := must(delta(t.Context(), g, Options{}, divided)), must(delta(t.Context(), g, Options{}, dense))
		checkWitness(t, c.Seed, g, got)
		if !got.Exact || got.Delta != want.Delta || got.Largest != want.Largest {
			t.Errorf("seed %d:\ndivided %+v\n  dense %+v", c.Seed, got, want)
		}
	}
}

// chain joins copies of a graph, the last vertex of each being the first of the next.
func chain(link graphtest.Edges, copies int) (e graphtest.Edges) {
	step := link.Graph().Vertices() - 1
	for i := range copies {
		for _, edge := range link {
			e.Add(i*step+int(edge[0]), i*step+int(edge[1]))
		}
	}
	return e
}

// None of these would finish if it took quadratic time.
func TestLargeGraphsOfKnownShape(t *testing.T) {
	diamond := graphtest.Edges{{0, 1}, {0, 2}, {1, 2}, {1, 3}, {2, 3}}
	var windmill, book graphtest.Edges
	for v := 2; v < 100_000; v += 3 {
		windmill = append(windmill, graphtest.Edges{{0, int32(v - 1)}, {int32(v - 1), int32(v)}, {int32(v), int32(v + 1)}, {int32(v + 1), 0}}...)
		book = append(book, graphtest.Edges{{0, 1}, {0, int32(v/3 + 2)}, {1, int32(v/3 + 2)}}...)
	}
	for name, test := range map[string]struct {
		edges           graphtest.Edges
		delta, diameter float64
	}{
		"cycle of 4k":       {graphtest.Cycle(100_000), 25_000, 50_000},
		"cycle of 4k+1":     {graphtest.Cycle(100_001), 24_999.5, 50_000},
		"cycle of 4k+2":     {graphtest.Cycle(100_002), 25_000, 50_001},
		"cycle of 4k+3":     {graphtest.Cycle(100_003), 25_000, 50_001},
		"cycle with tails":  {append(graphtest.Cycle(100_000), [2]int32{0, 100_000}, [2]int32{1, 100_001}), 25_000, 50_001},
		"path":              {graphtest.Grid(200_000, 1), 0, 199_999},
		"square grid":       {graphtest.Grid(300, 300), 299, 598},
		"chain of diamonds": {chain(diamond, 50_000), 0.5, 100_000},
		"windmill":          {windmill, 1, 4},
		"book":              {book, 0.5, 2},
	} {
		g := union(test.edges.Graph())
		got, err := Delta(t.Context(), g, Options{})
		if err != nil || !got.Exact || got.Delta != test.delta || got.Largest.Diameter != test.diameter {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
		checkWitness(t, name, g, got)
	}
}

// A p × q grid has δ = min(p, q) − 1, here with diameters on both sides of the
// widest that a byte holds.
func TestDiametersAroundTheByteLimit(t *testing.T) {
	for length := 122; length < 132; length++ {
		for _, denseVertices := range []int{0, 1000} {
			tuning := search.DefaultTuning()
			tuning.DenseVertices = denseVertices
			got, err := delta(t.Context(), union(graphtest.Grid(length, 4).Graph()), Options{}, tuning)
			if err != nil || !got.Exact || got.Delta != 3 {
				t.Errorf("length %d: %+v, %v", length, got, err)
			}
		}
	}
}

func TestAStopBeforeTheStartStillGivesAWitness(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	g := union(graphtest.Attached(rand.New(rand.NewPCG(1, 1)), 5000, 3).Graph())
	got, err := Delta(ctx, g, Options{})
	if !errors.Is(err, context.Canceled) || got.Delta == 0 || got.Exact {
		t.Errorf("got %+v, %v", got, err)
	}
	checkWitness(t, "stopped", g, got)
}

func TestTakesAnyUndirectedGraph(t *testing.T) {
	ids := []int64{-7, 3, 1 << 40, 12}
	plain, weighted := simple.NewUndirectedGraph(), simple.NewWeightedUndirectedGraph(0, 0)
	directed, parallel := simple.NewDirectedGraph(), multi.NewUndirectedGraph()
	for i, id := range ids {
		u, v := simple.Node(id), simple.Node(ids[(i+1)%4])
		plain.SetEdge(plain.NewEdge(u, v))
		directed.SetEdge(directed.NewEdge(u, v))
		weighted.SetWeightedEdge(weighted.NewWeightedEdge(u, v, float64(i+5)))
		for _, to := range []graph.Node{u, v, v} {
			parallel.SetLine(parallel.NewLine(u, to))
		}
	}
	want := Result{
		Nodes: 4, Edges: 4, Components: 1, Delta: 1, UpperBound: 1, Exact: true, SizeWeightedDelta: 1,
		Witness: []int64{-7, 3, 12, 1 << 40}, WitnessNames: []string{"-7", "3", "12", "1099511627776"},
		Largest: Component{Nodes: 4, Edges: 4, Delta: 1, UpperBound: 1, Diameter: 2, RelativeDelta: 1},
	}
	for _, g := range []graph.Undirected{plain, weighted, parallel, graph.Undirect{G: directed}} {
		if got, err := Delta(t.Context(), g, Options{}); err != nil || !same(got, want) {
			t.Errorf("%T: %+v, %v", g, got, err)
		}
	}
}

func TestGraphsWithoutAQuadruple(t *testing.T) {
	for g, want := range map[graph.Undirected]Result{
		simple.NewUndirectedGraph():    {Exact: true},
		new(csr.Graph):                 {Exact: true},
		union(graphtest.Edges{}.On(3)): {Nodes: 3, Components: 3, Exact: true, Largest: Component{Nodes: 1}},
	} {
		if got, err := Delta(t.Context(), g, Options{}); err != nil || !same(got, want) {
			t.Errorf("got %+v, %v; want %+v", got, err, want)
		}
	}
}

func TestBadArguments(t *testing.T) {
	for _, options := range []Options{{Threads: -1}, {Gap: -1}, {Gap: math.NaN()}, {Memory: -1}} {
		if _, err := Delta(t.Context(), new(csr.Graph), options); err == nil {
			t.Errorf("%+v was accepted", options)
		}
	}
	for _, g := range []graph.Undirected{nil, (*csr.Graph)(nil)} {
		if _, err := Delta(t.Context(), g, Options{}); err == nil {
			t.Errorf("a nil %T was accepted", g)
		}
	}
}
