package treefit

import (
	"context"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/gromov"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/space/graphmetric"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/testkit/graphtest"
	"github.com/hyptool/hyptool/internal/testkit/metrictest"
	"github.com/hyptool/hyptool/loaders"
	"github.com/hyptool/hyptool/treefit/internal/shape"
)

var allObjectives = []Objective{Mean, RMS, Max}

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 0)) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func graphOf(edges graphtest.Edges) *csr.Graph {
	return must(csr.Numbered(edges.Graph().Vertices(), edges))
}

func randomTree(rng *rand.Rand, n int) (edges graphtest.Edges) {
	for v := 1; v < n; v++ {
		edges.Add(v, rng.IntN(v))
	}
	return edges
}

func fitAtMost(t *testing.T, points int) {
	usual := mostFitted
	mostFitted = points
	t.Cleanup(func() { mostFitted = usual })
}

// distancesIn walks the tree's graph from each of the data's nodes, and checks its form on the way.
func distancesIn(t *testing.T, tree *Tree) *mat.Dense {
	t.Helper()
	g := must(tree.Graph())
	offsets, neighbors := g.Adjacency()
	d := mat.NewDense(tree.DataNodes, tree.DataNodes, slices.Repeat([]float64{math.Inf(1)}, tree.DataNodes*tree.DataNodes))
	var walk func(source int, v, from int32, distance float64)
	walk = func(source int, v, from int32, distance float64) {
		if int(v) < tree.DataNodes {
			d.Set(source, int(v), distance)
		} else if offsets[v+1]-offsets[v] < 3 {
			t.Fatalf("inner node %d has %d branches", v, offsets[v+1]-offsets[v])
		}
		for at := offsets[v]; at < offsets[v+1]; at++ {
			if g.Lengths()[at] == 0 && int(v) >= tree.DataNodes {
				t.Fatalf("inner node %d has a branch of length 0", v)
			}
			if neighbors[at] != from {
				walk(source, neighbors[at], v, distance+g.Lengths()[at])
			}
		}
	}
	for source := range tree.DataNodes {
		walk(source, int32(source), -1, 0)
	}
	return d
}

// errorsOf measures a tree against all the distances, which are infinite between components.
func errorsOf(t *testing.T, tree *Tree, data *mat.Dense) (e Errors) {
	t.Helper()
	inTree := distancesIn(t, tree)
	var pairs, apart float64
	for i := range tree.DataNodes {
		for j := range i {
			d := data.At(i, j)
			if math.IsInf(d, 1) != math.IsInf(inTree.At(i, j), 1) {
				t.Fatalf("nodes %d and %d are %v apart, and %v in the tree", i, j, d, inTree.At(i, j))
			}
			if math.IsInf(d, 1) {
				continue
			}
			gap := math.Abs(inTree.At(i, j) - d)
			pairs++
			e.MeanError += gap
			e.RMSError += gap * gap
			e.MaxError = max(e.MaxError, gap)
			if d > 0 {
				apart++
				e.Distortion += gap / d
			}
		}
	}
	e.MeanError /= max(pairs, 1)
	e.RMSError = math.Sqrt(e.RMSError / max(pairs, 1))
	e.Distortion /= max(apart, 1)
	return e
}

func areNear(a, b Errors) bool {
	list := func(e Errors) []float64 { return []float64{e.MeanError, e.RMSError, e.MaxError, e.Distortion} }
	return floats.EqualApprox(list(a), list(b), 1e-9)
}

// checkFit holds a result to what is promised of each.
func checkFit(t *testing.T, data *mat.Dense, fit func(Options) (*Result, error)) {
	t.Helper()
	plain := must(fit(Options{Plain: true}))
	for _, objective := range allObjectives {
		r := must(fit(Options{Objective: objective}))
		if want := errorsOf(t, r.Tree, data); !areNear(r.Errors, want) || r.Sampled {
			t.Fatalf("%s: %+v, want %+v", objective, r, want)
		}
		if want := errorsOf(t, plain.Tree, data); !areNear(r.Joining, want) || !areNear(plain.Errors, want) {
			t.Fatalf("%s: neighbour joining has %+v and %+v, want %+v", objective, r.Joining, plain.Errors, want)
		}
		if r.Of(objective) > plain.Of(objective)+1e-12 || r.MaxError < r.Floor {
			t.Fatalf("%s: %+v is worse than its start, or below its floor", objective, r)
		}
	}
}

func TestGraphs(t *testing.T) {
	for seed := range 40 {
		rng := seeded(seed)
		// Few edges leave hanging trees and several components.
		n := 2 + rng.IntN(30)
		edges := graphtest.Edges{{0, int32(n - 1)}}.Sprinkle(rng, n, rng.IntN(2*n))
		g := graphOf(edges)
		isWeighted := seed%2 == 0
		if isWeighted {
			g = metrictest.WithLengths(rng, edges.Graph())
		}
		checkFit(t, metrictest.Paths(g), func(options Options) (*Result, error) {
			options.Weighted = isWeighted
			return OfGraph(t.Context(), g, options)
		})
	}
}

func TestDistortionSkipsPairsInOnePlace(t *testing.T) {
	for seed := range 20 {
		rng := seeded(seed)
		// A ring has the errors, and a tree beside it has none.
		const ring, n = 5, 20
		edges := graphtest.Cycle(ring)
		for _, edge := range randomTree(rng, n-ring) {
			edges.Add(ring+int(edge[0]), ring+int(edge[1]))
		}
		lengths := make([]float64, len(edges))
		for i := range lengths {
			lengths[i] = float64(rng.IntN(3))
		}
		g := must(graphmetric.WithLengths(n, func(id int64) string { return strconv.FormatInt(id, 10) }, edges, lengths))
		checkFit(t, metrictest.Paths(g), func(options Options) (*Result, error) {
			options.Weighted = true
			return OfGraph(t.Context(), g, options)
		})
	}
}

func TestPoints(t *testing.T) {
	for seed := range 24 {
		// The first have one, two and three points.
		points := metrictest.InBall(metrictest.Gaussian(seeded(seed), 1+seed, 2, 3, 1))
		if seed%4 == 3 {
			points.SetRow(0, points.RawRowView(2))
		}
		distance := []gromov.Metric{gromov.Euclidean, gromov.Poincare}[seed%2]
		checkFit(t, metrictest.Distances(points, string(distance)), func(options Options) (*Result, error) {
			return OfPoints(t.Context(), points, distance, options)
		})
	}
}

func TestDistancesNeedNotBeAMetric(t *testing.T) {
	for seed := range 40 {
		rng := seeded(seed)
		n := 1 + seed/3
		d := mat.NewSymDense(n, nil)
		for i := range n {
			for j := range i {
				// A third of the matrices are all 0.
				d.SetSym(i, j, float64(seed%3*rng.IntN(3)*rng.IntN(9)))
			}
		}
		data := mat.DenseCopyOf(d)
		checkFit(t, data, func(options Options) (*Result, error) { return OfDistances(t.Context(), d, options) })
		if r := must(OfDistances(t.Context(), d, Options{})); r.Delta > metrictest.Delta(data) {
			t.Fatalf("seed %d: δ is said to be %v or more, and is %v", seed, r.Delta, metrictest.Delta(data))
		}
	}
}

// treeMetric has the distances among half the nodes of a tree, some of them inner ones.
func treeMetric(rng *rand.Rand, n int) *mat.Dense {
	all := metrictest.Paths(metrictest.WithLengths(rng, randomTree(rng, 2*n).Graph()))
	return mat.DenseCopyOf(all.Slice(n, 2*n, n, 2*n))
}

func TestTreeMetricsAreRecovered(t *testing.T) {
	for seed := range 30 {
		d := treeMetric(seeded(seed), 2+2*seed)
		d.Scale([]float64{1, 1e-70, 1e70}[seed/3%3], d)
		r := must(OfDistances(t.Context(), d, Options{Objective: allObjectives[seed%3]}))
		if e := errorsOf(t, r.Tree, d); e.MaxError > 1e-13*mat.Max(d) || r.Floor > r.MaxError {
			t.Errorf("seed %d: %+v, of distances up to %v", seed, r, mat.Max(d))
		}
	}
}

func TestTreeMetricsAreRecoveredFromASample(t *testing.T) {
	d := treeMetric(seeded(1), 150)
	// The memory holds the matrix, and the fit of about 70 points.
	r := must(OfDistances(t.Context(), d, Options{Memory: 350_000}))
	if e := errorsOf(t, r.Tree, d); r.PlacedNodes == 0 || e.MaxError > 1e-13*mat.Max(d) {
		t.Errorf("of distances: %+v", r)
	}

	// Triangles that share only corners have the distances of a tree.
	fitAtMost(t, 64)
	var edges graphtest.Edges
	for v, rng := 1, seeded(2); v < 300; v += 2 {
		corner := rng.IntN(v)
		edges.Add(corner, v)
		edges.Add(corner, v+1)
		edges.Add(v, v+1)
	}
	r = must(OfGraph(t.Context(), graphOf(edges), Options{}))
	if e := errorsOf(t, r.Tree, metrictest.Paths(graphOf(edges))); r.PlacedNodes == 0 || e.MaxError != 0 {
		t.Errorf("of triangles: %+v", r)
	}
}

func TestTheScaleDoesNotMatter(t *testing.T) {
	d := metrictest.Distances(metrictest.Gaussian(seeded(1), 40, 3, 1, 1), "euclidean")
	for _, objective := range allObjectives {
		want := must(OfDistances(t.Context(), d, Options{Objective: objective})).Of(objective)
		for _, scale := range []float64{0x1p-300, 0x1p300} {
			var scaled mat.Dense
			scaled.Scale(scale, d)
			got := must(OfDistances(t.Context(), &scaled, Options{Objective: objective})).Of(objective) / scale
			if math.Abs(got-want) > 1e-9 {
				t.Errorf("%s at %g: %v, want %v", objective, scale, got, want)
			}
		}
	}
}

// For four points the floor can be reached, so its constant is neither too large nor too small.
func TestFourPointsReachTheFloor(t *testing.T) {
	for seed := range 50 {
		points := metrictest.Gaussian(seeded(seed), 4, 6, 1, 1)
		delta := metrictest.Delta(metrictest.Distances(points, "euclidean"))
		r := must(OfPoints(t.Context(), points, "", Options{Objective: Max}))
		if !r.DeltaIsExact || math.Abs(r.Floor-delta/2) > 1e-12 || r.MaxError < r.Floor || r.MaxError > 1.01*r.Floor {
			t.Errorf("seed %d: %+v, where δ is %v", seed, r, delta)
		}
	}
}

func TestATreeComesBackAsItself(t *testing.T) {
	const n = 200_000
	var path graphtest.Edges
	for v := range n - 1 {
		path.Add(v, v+1)
	}
	r := must(OfGraph(t.Context(), graphOf(path), Options{}))
	if r.InnerNodes != 0 || r.Errors != (Errors{}) || r.Pairs != n*(n-1)/2 || r.Sampled || !r.DeltaIsExact {
		t.Errorf("%+v", r)
	}
	_, want := graphOf(path).Adjacency()
	if _, got := must(r.Tree.Graph()).Adjacency(); !slices.Equal(got, want) {
		t.Error("the edges differ")
	}
}

func TestPlacedNodesFitNearlyAsWell(t *testing.T) {
	rng := seeded(1)
	const n = 400
	edges := randomTree(rng, n).Sprinkle(rng, n, 80)
	weighted := metrictest.WithLengths(rng, edges.Graph())
	points := metrictest.Gaussian(rng, n, 3, 8, 3)
	for name, test := range map[string]struct {
		data *mat.Dense
		fit  func(Options) (*Result, error)
	}{
		"hops": {metrictest.Paths(graphOf(edges)), func(o Options) (*Result, error) {
			return OfGraph(t.Context(), graphOf(edges), o)
		}},
		"lengths": {metrictest.Paths(weighted), func(o Options) (*Result, error) {
			o.Weighted = true
			return OfGraph(t.Context(), weighted, o)
		}},
		"points": {metrictest.Distances(points, "euclidean"), func(o Options) (*Result, error) {
			return OfPoints(t.Context(), points, "", o)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			if testing.Short() && name != "hops" {
				t.Skip("one kind of data is enough for a short run")
			}
			whole := must(test.fit(Options{}))
			fitAtMost(t, 180)
			for _, objective := range allObjectives {
				r := must(test.fit(Options{Objective: objective, Threads: 1}))
				if want := errorsOf(t, r.Tree, test.data); r.PlacedNodes == 0 || !areNear(r.Errors, want) {
					t.Errorf("%s: %+v, want %+v", objective, r, want)
				}
				if !(r.Of(objective) < whole.Joining.Of(objective)) || objective == Mean && r.MeanError > 1.2*whole.MeanError {
					t.Errorf("%s: %+v, where a whole fit has %+v", objective, r.Errors, whole)
				}
				other := must(test.fit(Options{Objective: objective, Threads: 3, OnlyTree: true}))
				if !slices.Equal(other.Tree.Parents, r.Tree.Parents) || !slices.Equal(other.Tree.Lengths, r.Tree.Lengths) {
					t.Errorf("%s: more threads and no scores give another tree", objective)
				}
			}
		})
	}
}

func TestASampleOfPairsEstimatesTheErrors(t *testing.T) {
	points := metrictest.Gaussian(seeded(1), 300, 3, 1, 1)
	r := must(OfPoints(t.Context(), points, "", Options{Plain: true}))
	space := must(metric.NewPoints(points, metric.Euclidean))
	tree := shape.Tree{Points: r.Nodes, Parents: r.Tree.Parents, Lengths: r.Tree.Lengths}
	f := newFitting(Options{})

	// Two halves of the rows together have each pair twice.
	all := adjacency.Identity(300)
	first, second := f.compareRows(t.Context(), space, tree, all[:150]), f.compareRows(t.Context(), space, tree, all[150:])
	if !first.isSampled || first.measured != 150*150+150*149/2 || first.pairs != float64(r.Pairs) {
		t.Errorf("half the rows give %+v", first)
	}
	first.add(second, 1)
	if !areNear(first.means(), r.Errors) {
		t.Errorf("both halves give %+v, want %+v", first.means(), r.Errors)
	}

	// Even a sample without any error must not contradict the floor.
	found := outcome{errors: tally{isSampled: true}}
	f.addDelta(t.Context(), &found, space, tree)
	if found.delta > r.Delta+1e-12 || found.delta < 0.9*r.Delta || found.errors.largest < found.delta/2 {
		t.Errorf("%+v, where δ is %v", found, r.Delta)
	}
}

func TestAStopAtAnyStageLeavesATree(t *testing.T) {
	rng := seeded(1)
	edges := randomTree(rng, 90).Sprinkle(rng, 90, 60)
	edges = append(edges, [2]int32{90, 91}, [2]int32{91, 92}, [2]int32{92, 90})
	g, points := graphOf(edges), metrictest.Gaussian(rng, 90, 2, 1, 1)
	for _, most := range []int{mostFitted, 64} {
		fitAtMost(t, most)
		for stop := range 10 {
			run := func(data *mat.Dense, fit func(context.Context, Options) (*Result, error)) {
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				stages := 0
				r, err := fit(ctx, Options{Objective: allObjectives[stop%3], Stage: func(string) {
					if stages == stop/2 {
						cancel()
					}
					stages++
				}})
				if !errors.Is(err, context.Canceled) || !r.IsPartial || !areNear(r.Errors, errorsOf(t, r.Tree, data)) {
					t.Fatalf("at stage %d of %d points: %+v (%v)", stop/2, most, r, err)
				}
			}
			run(metrictest.Paths(g), func(ctx context.Context, o Options) (*Result, error) { return OfGraph(ctx, g, o) })
			run(metrictest.Distances(points, "euclidean"), func(ctx context.Context, o Options) (*Result, error) {
				return OfPoints(ctx, points, "", o)
			})
		}
	}
}

func TestRefusals(t *testing.T) {
	g := graphOf(graphtest.Cycle(100))
	for _, options := range []Options{{Objective: "median"}, {Objective: Max, Plain: true}, {Threads: -1}, {Memory: -1}} {
		if _, err := OfGraph(t.Context(), g, options); !errors.Is(err, fault.ErrUnusable) {
			t.Errorf("%+v: %v", options, err)
		}
	}
	if r, err := OfGraph(t.Context(), g, Options{Memory: 1000}); r != nil || !errors.Is(err, gromov.ErrMemoryLimit) {
		t.Errorf("with too little memory: %v", err)
	}
	if _, err := OfDistances(t.Context(), mat.NewDense(2, 2, []float64{0, 1, 2, 0}), Options{}); !errors.Is(err, fault.ErrUnusable) {
		t.Errorf("without symmetry: %v", err)
	}
	if r, err := OfGraph(t.Context(), new(csr.Graph), Options{}); err != nil || r.Nodes != 0 || r.WriteSVG(io.Discard) != nil {
		t.Errorf("without nodes: %+v (%v)", r, err)
	}
}

func TestNamesStayApart(t *testing.T) {
	g := simple.NewUndirectedGraph()
	for _, edge := range [][2]simple.Node{{10, 20}, {20, 30}, {30, 10}} {
		g.SetEdge(simple.Edge{F: edge[0], T: edge[1]})
	}
	given := map[int64]string{10: "inner1", 20: "_inner1", 30: "c"}
	tree := must(OfGraph(t.Context(), g, Options{Name: func(id int64) string { return given[id] }})).Tree
	if got, want := tree.names(), []string{"inner1", "_inner1", "c", "__inner1"}; !slices.Equal(got, want) {
		t.Errorf("%q, want %q", got, want)
	}
	given[30] = "inner1"
	if _, err := tree.Graph(); !errors.Is(err, fault.ErrUnusable) {
		t.Errorf("with a name twice: %v", err)
	}
}

// The errors of neighbour joining are those of bench/peers/tree_fit.py.
func TestReferenceGraphs(t *testing.T) {
	data := os.Getenv("HYPTOOL_DATA")
	if data == "" {
		t.Skip("HYPTOOL_DATA is not set")
	}
	for name, joining := range map[string]Errors{
		"bio-diseasome": {MeanError: 1.000, MaxError: 8.1},
		"ca-CSphd":      {MeanError: 1.352, MaxError: 16.8},
	} {
		g := must(loaders.ReadFile(t.Context(), filepath.Join(data, "graphs", name+".edgelist.gz"), loaders.Options{})).Graph
		mean := must(OfGraph(t.Context(), g, Options{}))
		largest := must(OfGraph(t.Context(), g, Options{Objective: Max}))
		if math.Abs(mean.Joining.MeanError/joining.MeanError-1) > 0.01 || mean.MeanError > 0.7*joining.MeanError {
			t.Errorf("%s: %+v", name, mean)
		}
		if largest.MaxError > 0.55*joining.MaxError {
			t.Errorf("%s: %+v", name, largest)
		}
	}
}
