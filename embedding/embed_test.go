package embedding

import (
	"bytes"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/embedding/internal/nested"
	"github.com/hyptool/hyptool/internal/testkit/graphtest"
	"github.com/hyptool/hyptool/loaders"
	"github.com/hyptool/hyptool/treefit"
)

func TestNestedLayoutIsPerfectOnForests(t *testing.T) {
	for seed := range uint64(40) {
		rng := rand.New(rand.NewPCG(seed, 2))
		nodes := 2 + rng.IntN(150)
		if s := scoreAll(t, embedRows(t, nodes, randomRows(rng, nodes, 0), Options{Method: "nested", Dim: 2 + rng.IntN(3)})); s.MAP != 1 || s.MeanRank != 1 {
			t.Errorf("seed %d scores %+v", seed, s)
		}
	}
}

// comb is a chain with a few leaves at every level.
func comb(depth int32) (nodes int, rows [][2]int32) {
	for level := range depth {
		rows = append(rows, [2]int32{3*level + 1, 3 * level}, [2]int32{3*level + 2, 3 * level}, [2]int32{3*level + 3, 3 * level})
	}
	return int(3*depth + 1), rows
}

func TestDepthDoesNotBreakTheNestedLayout(t *testing.T) {
	nodes, rows := comb(2000)
	e := must(Read(bytes.NewReader(stored(t, embedRows(t, nodes, rows, Options{Method: "nested"})))))(t)
	if s := must(e.Score(t.Context(), ScoreOptions{Sample: 100}))(t); s.MAP != 1 || e.Describe().Radius < 2000 {
		t.Errorf("it scores %+v at radius %v", s, e.Describe().Radius)
	}
	// A further parent asks for refinement, which only the top can have.
	nodes, rows = comb(300)
	rows = append(rows, [2]int32{10, 1}, [2]int32{700, 601})
	for _, dim := range []int{2, 3} {
		e = embedRows(t, nodes, rows, Options{Method: "nested", Dim: dim, Epochs: 20})
		if s := scoreAll(t, e); s.MAP < 0.999 || !strings.Contains(strings.Join(e.Notices, ""), "too deep to refine") {
			t.Errorf("dimension %d scores %+v, with the notices %q", dim, s, e.Notices)
		}
	}
}

// The plane has room for a second parent beside the first, and 8 dimensions have room for any.
func TestRefinementFindsFurtherParents(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for dim, further := range map[int]func(child int32) int32{
		2: func(child int32) int32 { return (child-1)/6 + 1 },
		8: func(child int32) int32 { return rng.Int32N(child / 6) },
	} {
		var rows [][2]int32
		for child := int32(1); child < 600; child++ {
			if rows = append(rows, [2]int32{child, (child - 1) / 6}); child%8 == 0 {
				rows = append(rows, [2]int32{child, further(child)})
			}
		}
		e := embedRows(t, 600, rows, Options{Method: "nested", Dim: dim})
		refined := scoreAll(t, e)
		e.points = nested.Line(e.hierarchy, dim).Points()
		if line := scoreAll(t, e); refined.MeanRank-1 > (line.MeanRank-1)/2 || refined.MAP <= line.MAP {
			t.Errorf("in %d dimensions it scores %+v, and refined %+v", dim, line, refined)
		}
	}
}

func TestParentsAndClosureEmbedAlike(t *testing.T) {
	direct, closure := embedMammals(t, "direct", Options{Method: "nested", Epochs: 5}), embedMammals(t, "closure", Options{Method: "nested", Epochs: 5})
	for _, edge := range direct.edges() {
		a, b := must(closure.Node(direct.graph.Name(int64(edge[0]))))(t), must(closure.Node(direct.graph.Name(int64(edge[1]))))(t)
		if !closure.graph.HasEdgeBetween(a, b) {
			t.Fatalf("the closure's parents lack %v", edge)
		}
	}
	if pairs, _ := direct.hierarchy.Closure(10_000); closure.graph.EdgeCount() != 1180 || len(pairs.Targets) != 6540 || scoreAll(t, direct).MAP < 0.998 {
		t.Errorf("there are %d parents and %d ancestors", closure.graph.EdgeCount(), len(pairs.Targets))
	}
}

func TestRSGDOnMammals(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes seconds")
	}
	score := func(space string, dim int) float64 {
		return scoreAll(t, embedMammals(t, "closure", Options{Method: "rsgd", Space: space, Dim: dim, Seed: 1})).MAP
	}
	if plane, space := score("htiling", 2), score("htiling", 5); plane < 0.80 || space < 0.93 {
		t.Errorf("the MAP is %v, and in 5 dimensions %v", plane, space)
	}
	if tiled, plain := score("ltiling", 2), score("lorentz", 2); math.Abs(tiled-plain) > 0.05 {
		t.Errorf("the MAP is %v in tiles, and %v on the hyperboloid", tiled, plain)
	}
}

// The models are one space, so a few steps from the same seed lead to the same distances.
func TestModelsTrainAlike(t *testing.T) {
	g := must(csr.Numbered(30, randomRows(rand.New(rand.NewPCG(4, 4)), 30, 5)))(t)
	var want *Embedding
	for _, space := range []string{"htiling", "poincare", "lorentz", "halfspace", "ltiling"} {
		e := must(Embed(t.Context(), g, Options{Space: space, Epochs: 3, BurnIn: -1, Rate: 0.3}))(t)
		if want == nil {
			want = e
		}
		for node := range int64(30) {
			if got := e.Distance(0, node); math.Abs(got-want.Distance(0, node)) > 1e-6 {
				t.Fatalf("%s gives %v, not %v", space, got, want.Distance(0, node))
			}
		}
	}
}

func TestSarkarKeepsItsPromise(t *testing.T) {
	for seed := range uint64(30) {
		rng := rand.New(rand.NewPCG(seed, 5))
		nodes, further, epsilon := 2+rng.IntN(40), 3*rng.IntN(2), []float64{0.03, 0.1, 1}[seed%3]
		rows := randomRows(rng, nodes, further)
		g := must(csr.Numbered(nodes, rows))(t)
		if seed%2 == 1 {
			g = withLengths(t, rng, nodes, rows)
		}
		options := Options{Method: "sarkar", Epsilon: epsilon}
		e := must(Embed(t.Context(), g, options))(t)
		if further > 0 {
			e = must(EmbedHierarchy(t.Context(), g, rows, options))(t)
		}
		s, isForest := must(e.Score(t.Context(), ScoreOptions{SpanningTree: true}))(t), len(e.treeEdges()) == e.graph.EdgeCount()
		if !(s.WorstDistortion <= 1+epsilon) || (s.DistortionAgainst == "graph") != isForest || further == 0 && (e.Notices != nil || seed%2 == 0 && s.MAP != 1) {
			t.Errorf("seed %d scores %+v, with the notices %q", seed, s, e.Notices)
		}
	}
}

func TestSarkarEmbedsTheNearestTree(t *testing.T) {
	for seed := range uint64(5) {
		// The distances among some of a tree's nodes need the others back.
		const nodes, kept = 50, 25
		rng := rand.New(rand.NewPCG(seed, 16))
		var rows [][2]int32
		for node := range int32(nodes - 1) {
			rows = append(rows, [2]int32{node, node + 1 + rng.Int32N(nodes-1-node)})
		}
		paths := allPaths(nodes, withLengths(t, rng, nodes, rows).Weight)
		distances := mat.NewDense(kept, kept, nil)
		distances.Apply(func(a, b int, _ float64) float64 { return paths[a][b] * float64(min(max(a-b, b-a), 1)) }, distances)
		e := must(EmbedDistances(t.Context(), distances, Options{Method: "sarkar"}))(t)
		if s := scoreAll(t, must(Read(bytes.NewReader(stored(t, e))))(t)); !(s.WorstDistortion <= 1.1) || e.Notices != nil {
			t.Errorf("seed %d scores %+v, with the notices %q", seed, s, e.Notices)
		}
	}
	g := must(loaders.ReadGraphFile(t.Context(), "../testdata/karate.edgelist", loaders.Options{}))(t).Graph
	fit := must(treefit.OfGraph(t.Context(), g, treefit.Options{}))(t)
	s := scoreAll(t, must(Embed(t.Context(), g, Options{Method: "sarkar"}))(t))
	if s.DistortionAgainst != "graph" || !(math.Abs(s.Distortion/fit.Distortion-1) < 0.2) {
		t.Errorf("it scores %+v, where the tree has %v", s, fit.Distortion)
	}
}

func TestSarkarKeepsTheShortBranchesOfADeepTree(t *testing.T) {
	// Pairs of close relatives, all at distance 1 from the root.
	const points, near = 6, 6e-4
	distances := mat.NewDense(points, points, nil)
	distances.Apply(func(a, b int, _ float64) float64 {
		switch {
		case a == b:
			return 0
		case a/2 == b/2:
			return near
		}
		return 2
	}, distances)
	e := must(EmbedDistances(t.Context(), distances, Options{Method: "sarkar"}))(t)
	if s := scoreAll(t, e); !(s.WorstDistortion <= 1.1) {
		t.Errorf("it scores %+v", s)
	}
	// So long an edge has no room, and the user must hear of it.
	e = must(EmbedDistances(t.Context(), distances, Options{Method: "sarkar", Epsilon: 0.01}))(t)
	if s := scoreAll(t, e); s.WorstDistortion <= 1.01 || len(e.Notices) != 1 {
		t.Errorf("it scores %+v, with the notices %q", s, e.Notices)
	}
}

func TestFittingALargeGraphFromSamples(t *testing.T) {
	const side = 40
	g := must(csr.Numbered(side*side, graphtest.Grid(side, side)))(t)
	e := must(Embed(t.Context(), g, Options{Space: "euclidean", Loss: "distortion", Epochs: 4}))(t)
	// A square lattice has a distortion of about 0.1, since its paths cannot cut corners.
	if s := must(e.Score(t.Context(), ScoreOptions{Sample: 100}))(t); s.Distortion > 0.11 {
		t.Errorf("it scores %+v", s)
	}
}

func TestLengthsOfManySizes(t *testing.T) {
	name := func(id int64) string { return strconv.Itoa(int(id)) }
	path := must(newGraph(4, name, [][2]int32{{0, 1}, {1, 2}, {2, 3}}, []float64{0.01, 1, 100}))(t)
	if s := scoreAll(t, must(Embed(t.Context(), path, Options{Space: "euclidean", Loss: "distortion"}))(t)); s.Distortion > 0.001 {
		t.Errorf("a path scores %+v", s)
	}
	// No shortest path takes the long edge, so the tree that leaves it out has all the distances.
	ring := must(newGraph(4, name, [][2]int32{{0, 1}, {1, 2}, {2, 3}, {3, 0}}, []float64{1, 100, 1, 1}))(t)
	e := must(Embed(t.Context(), ring, Options{Method: "sarkar"}))(t)
	if s := must(e.Score(t.Context(), ScoreOptions{}))(t); s.WorstDistortion > 1.1 {
		t.Errorf("a ring scores %+v", s)
	}
}

func TestAStoppedFitKeepsItsBestScale(t *testing.T) {
	g := must(csr.Numbered(36, graphtest.Grid(6, 6)))(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	e, err := Embed(ctx, g, Options{Loss: "distortion", Epochs: 30, Progress: func(p Progress) {
		// A refined start and the first scale take 30 epochs each.
		if p.Done == 61 {
			cancel()
		}
	}})
	// The first scale is all but flat, which suits a grid.
	flat := scoreAll(t, must(Embed(t.Context(), g, Options{Loss: "distortion", Space: "euclidean", Epochs: 30}))(t))
	if s := scoreAll(t, e); err == nil || math.Abs(s.Distortion-flat.Distortion) > 1e-3 {
		t.Errorf("it scores %+v after %v, and a Euclidean fit %+v", s, err, flat)
	}
}

func TestThreadsChangeNoByte(t *testing.T) {
	rows := randomRows(rand.New(rand.NewPCG(6, 6)), 2500, 200)
	for _, options := range []Options{{Epochs: 3}, {Dim: 3, Epochs: 3}, {Method: "nested", Epochs: 3}, {Space: "ltiling", Epochs: 1, BurnIn: 1, Negatives: 5}, {Method: "sarkar", EdgeLength: 2}} {
		options.Threads = 1
		one := stored(t, embedRows(t, 2500, rows, options))
		if options.Threads = 3; !bytes.Equal(one, stored(t, embedRows(t, 2500, rows, options))) {
			t.Errorf("%+v depends on the threads", options)
		}
	}
}

func TestAStopKeepsWhatWasTrained(t *testing.T) {
	rows := randomRows(rand.New(rand.NewPCG(7, 7)), 50, 10)
	for _, options := range []Options{{}, {Method: "nested"}, {Method: "rsgd"}, {Loss: "distortion"}} {
		ctx, cancel := context.WithCancel(t.Context())
		epochs := 0
		options.Progress = func(p Progress) {
			if epochs = p.Done; epochs == 8 {
				cancel()
			}
		}
		e, err := EmbedHierarchy(ctx, must(csr.Numbered(50, rows))(t), rows, options)
		if !errors.Is(err, context.Canceled) || epochs != 8 || !(scoreAll(t, e).MAP > 0) {
			t.Errorf("%+v: %v after %d epochs", options, err, epochs)
		}
		cancel()
	}
}

func TestRefusals(t *testing.T) {
	nodes, deep := comb(3000)
	for _, c := range []struct {
		rows    [][2]int32
		options Options
		want    string
	}{
		{[][2]int32{{0, 1}, {1, 2}, {2, 3}, {3, 1}, {3, 4}}, Options{}, `cycle, "1" → "2" → "3" → "1"`},
		{[][2]int32{{0, 1}, {1, 0}}, Options{Method: "rsgd"}, `"0" → "1" → "0"`},
		{graphtest.Cycle(100), Options{}, `(80 more)`},
		{[][2]int32{{0, 0}}, Options{}, "no edges"},
		{deep, Options{Memory: 4 << 20}, "not enough memory: the layout"},
		{deep, Options{Memory: 4 << 20, Method: "nested"}, "not enough memory: the tiles"},
		{deep, Options{Memory: 4 << 20, Method: "rsgd"}, "not enough memory: there are more pairs"},
		{deep, Options{Memory: 4 << 20, Method: "sarkar"}, "not enough memory: the tiles"},
		{deep, Options{Memory: 4 << 20, Dim: 1000}, "not enough memory: the points"},
		{deep, Options{Method: "sarkar", Epsilon: 0.001}, "the limit is 100,000"},
		{deep, Options{Space: "ltiling", Dim: 5}, "product of planes"},
		{deep, Options{Method: "nested", Space: "poincare"}, "take rsgd"},
		{deep, Options{Method: "sarkar", Space: "lorentz"}, "too far out"},
		{deep, Options{Method: "rsgd", Rate: math.NaN()}, "rate is NaN"},
	} {
		if _, err := EmbedHierarchy(t.Context(), must(csr.Numbered(nodes, c.rows))(t), c.rows, c.options); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v gives %v, not %q", c.options, err, c.want)
		}
	}
	g := must(csr.Numbered(3, [][2]int32{{0, 1}}))(t)
	for _, row := range [][2]int32{{0, 2}, {5, 5}, {-1, 0}} {
		if _, err := EmbedHierarchy(t.Context(), g, [][2]int32{row}, Options{}); err == nil {
			t.Errorf("the row %v was taken", row)
		}
	}
}

func TestNearest(t *testing.T) {
	e := embedMammals(t, "direct", Options{Method: "nested", Epochs: 1})
	var names []string
	for _, near := range e.Nearest(must(e.Node("dog.n.01"))(t), 4) {
		names = append(names, e.graph.Name(near.Node))
	}
	if slices.Sort(names); !slices.Equal(names, []string{"canine.n.02", "carnivore.n.01", "mammal.n.01", "placental.n.01"}) || len(e.Nearest(0, 5000)) != 1179 {
		t.Errorf("nearest to the dog are %q", names)
	}
	if _, err := e.Node("Dog"); err == nil || !strings.Contains(err.Error(), "dog.n.01") {
		t.Error(err)
	}
}

func TestLengthsOfZero(t *testing.T) {
	for seed := range uint64(10) {
		const nodes, epsilon = 40, 0.1
		rng := rand.New(rand.NewPCG(seed, 0))
		edges := randomRows(rng, nodes, 0)
		lengths := make([]float64, len(edges))
		for i := range lengths {
			lengths[i] = float64(rng.IntN(3))
		}
		tree := must(newGraph(nodes, func(id int64) string { return strconv.Itoa(int(id)) }, edges, lengths))(t)
		e := must(Embed(t.Context(), tree, Options{Method: "sarkar", Epsilon: epsilon}))(t)
		if s := scoreAll(t, e); !(s.WorstDistortion <= 1+epsilon) {
			t.Errorf("seed %d scores %+v", seed, s)
		}
		must(Read(bytes.NewReader(stored(t, e))))(t)
	}
	name := func(id int64) string { return strconv.Itoa(int(id)) }
	path := must(newGraph(5, name, [][2]int32{{0, 1}, {1, 2}, {2, 3}, {3, 4}}, []float64{1, 0, 2, 1}))(t)
	if s := scoreAll(t, must(Embed(t.Context(), path, Options{Space: "euclidean", Loss: "distortion"}))(t)); !(s.Distortion < 0.01) {
		t.Errorf("a path scores %+v", s)
	}
}

func TestNodesAreFoundByAnySpelling(t *testing.T) {
	names := []string{"3.0", "4", "4.0"}
	g := must(newGraph(3, func(id int64) string { return names[id] }, [][2]int32{{0, 1}, {1, 2}}, nil))(t)
	e := must(Read(bytes.NewReader(stored(t, must(Embed(t.Context(), g, Options{Method: "sarkar"}))(t)))))(t)
	for name, want := range map[string]int64{"3": 0, "3.0": 0, "4": 1, "4.0": 2} {
		if got, err := e.Node(name); err != nil || got != want {
			t.Errorf("%q is node %d (%v), want %d", name, got, err, want)
		}
	}
}

func TestErrorsHaveOneKind(t *testing.T) {
	g := must(csr.Numbered(3, [][2]int32{{0, 1}, {1, 2}}))(t)
	_, errOption := Embed(t.Context(), g, Options{Dim: 1})
	_, errMemory := Embed(t.Context(), g, Options{Memory: 1})
	_, errFile := Read(strings.NewReader("hyptool embedding 1\ncut"))
	for err, isMemory := range map[error]bool{errOption: false, errMemory: true, errFile: false} {
		if errors.Is(err, ErrMemoryLimit) != isMemory || errors.Is(err, ErrUnusable) == isMemory {
			t.Errorf("%v is of the wrong kind", err)
		}
	}
}
