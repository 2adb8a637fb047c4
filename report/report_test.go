package report

import (
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/gromov"
	"github.com/hyptool/hyptool/internal/testkit/graphtest"
	"github.com/hyptool/hyptool/internal/testkit/metrictest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 9)) }

// graphOf gives vertex v the ID 10v, so that mixing up the two shows.
func graphOf(edges graphtest.Edges) *simple.UndirectedGraph {
	g := simple.NewUndirectedGraph()
	for _, edge := range edges {
		if edge[0] != edge[1] {
			g.SetEdge(simple.Edge{F: simple.Node(10 * edge[0]), T: simple.Node(10 * edge[1])})
		}
	}
	return g
}

func TestSmallCasesMatchTheirDistributions(t *testing.T) {
	file := must(os.Open("../testdata/small_cases.json.gz"))
	defer file.Close()
	var cases []struct {
		Name         string
		Edges        graphtest.Edges
		Distribution []struct{ Delta, Quadruples float64 }
	}
	if err := json.NewDecoder(must(gzip.NewReader(file))).Decode(&cases); err != nil {
		t.Fatal(err)
	}
	checked := 0
	for _, c := range cases {
		if c.Distribution == nil {
			continue
		}
		var sets, sum float64
		for _, bin := range c.Distribution {
			sets, sum = sets+bin.Quadruples, sum+bin.Quadruples*bin.Delta
		}
		want := Distribution{Sets: int64(sets), Exact: true, Estimate: Estimate{Mean: sum / sets, Low: sum / sets, High: sum / sets}}
		for _, bin := range c.Distribution {
			want.Bins, want.Max = append(want.Bins, Bin{bin.Delta, bin.Quadruples / sets}), bin.Delta
		}
		if got := must(OfGraph(t.Context(), graphOf(c.Edges), Options{NullModels: -1})); !reflect.DeepEqual(*got.Distribution, want) {
			t.Errorf("%s: %+v, want %+v", c.Name, *got.Distribution, want)
		}
		checked++
	}
	if t.Logf("%d distributions", checked); checked == 0 {
		t.Error("the file has no distribution")
	}
}

func TestFiguresMatchBruteForce(t *testing.T) {
	for c := range graphtest.Cases(40, 20) {
		g := metrictest.WithLengths(c.Rand, c.Graph)
		distances, n := metrictest.Paths(g), g.NodeCount()
		var delta, rooted, sum, sumOfLast, sets float64
		for quad, value := range metrictest.Values(distances) {
			delta, sum, sets = max(delta, value), sum+value, sets+1
			if quad[3] == 0 {
				rooted = max(rooted, value)
			}
			if quad[0] == n-1 {
				sumOfLast += value
			}
		}
		options := Options{Search: gromov.Options{Weighted: true}, NullModels: -1, PerNode: true}
		for _, r := range []*Report{must(OfGraph(t.Context(), g, options)), must(OfDistances(t.Context(), distances, options))} {
			got := []float64{r.Distribution.Max, r.BasePoint.Delta, r.Distribution.Mean, r.PerNode[n-1].Mean}
			want := []float64{delta, rooted, sum / sets, sumOfLast / (4 * sets / float64(n))}
			if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= 1e-12*mat.Max(distances) }) || !r.BasePoint.Exact {
				t.Fatalf("seed %d: %v, want %v", c.Seed, got, want)
			}
			if m := r.Measurement; max(r.Distribution.Max, r.BasePoint.Delta) > m.Delta {
				t.Fatalf("seed %d: %v is above δ = %v", c.Seed, got, m.Delta)
			}
		}
	}
}

func TestSuggestedCurvature(t *testing.T) {
	// An 8-cycle has δ = 2 and diameter 4.
	if got := must(OfGraph(t.Context(), graphOf(graphtest.Cycle(8)), Options{NullModels: -1})); math.Abs(got.SuggestedCurvature-0.020736) > 1e-15 {
		t.Errorf("a cycle suggests %v", got.SuggestedCurvature)
	}
	if got := must(OfGraph(t.Context(), graphOf(graphtest.Grid(8, 1)), Options{NullModels: -1})); !math.IsNaN(got.SuggestedCurvature) {
		t.Errorf("a path suggests %v", got.SuggestedCurvature)
	}
}

func TestOnlyTheLargestComponentIsDescribed(t *testing.T) {
	edges := graphtest.Cycle(8)
	for v := 8; v < 20; v++ {
		edges.Add(v, v+1)
	}
	r := must(OfGraph(t.Context(), graphOf(edges), Options{PerNode: true}))
	if r.Measurement.Delta != 2 || r.Distribution.Max != 0 || *r.BasePoint != (BasePoint{ID: 80, Name: "80", Exact: true}) || len(r.PerNode) != 13 || r.PerNode[12].ID != 200 {
		t.Errorf("%+v, %+v, %+v", r, r.Distribution, r.BasePoint)
	}
	if pair := r.WitnessPairs[0]; pair.Distance != 4 || len(pair.Path) != 5 || slices.Max(pair.Path) > 70 {
		t.Errorf("the witness in the cycle has %+v", pair)
	}
}

func TestPerNodeFindsTheCycle(t *testing.T) {
	// A 24-cycle hangs from a shallow tree of 500 nodes.
	const treeNodes, ring = 500, 24
	edges := graphtest.Attached(seeded(1), treeNodes, 1)
	for _, edge := range graphtest.Cycle(ring) {
		edges.Add(treeNodes+int(edge[0]), treeNodes+int(edge[1]))
	}
	edges.Add(0, treeNodes)
	nodes := must(OfGraph(t.Context(), graphOf(edges), Options{Samples: 1000, NullModels: -1, PerNode: true})).PerNode
	for _, node := range nodes[:treeNodes] {
		if onRing := nodes[treeNodes+ring/2]; node.Mean >= onRing.Mean || onRing.StandardError == 0 {
			t.Fatalf("%+v is in the tree, and %+v on the cycle", node, onRing)
		}
	}
}

func TestLargeGraphKeepsTheBoundsOfTheBasePoint(t *testing.T) {
	// Few sets of the many leaves' graph go around its small cycle.
	const n, ring = 6000, 16
	edges := graphtest.Cycle(ring)
	for v := ring; v < n; v++ {
		edges.Add(0, v)
	}
	r := must(OfGraph(t.Context(), graphOf(edges), Options{Samples: 1000, NullModels: -1}))
	if d := r.Distribution; r.Measurement.Delta != 4 || r.BasePoint.Delta < 2 || r.BasePoint.Delta > 4 || d.Exact || d.Sets != 1000 || d.High == 0 {
		t.Errorf("%+v, %+v, %+v", r.Measurement, r.BasePoint, d)
	}
}

func TestManyPointsAreSampled(t *testing.T) {
	points := metrictest.Gaussian(seeded(1), 3000, 8, 1, 0)
	search := gromov.Options{Memory: 1 << 20, Seed: 5}
	r := must(OfPoints(t.Context(), points, gromov.Angular, Options{Search: search, Samples: 10_000, NullModels: -1}))
	search.Sample = r.Measurement.Nodes
	if want := must(gromov.DeltaOfPoints(t.Context(), points, gromov.Angular, search)); !reflect.DeepEqual(r.Measurement, want) || want.SampledFrom != 3000 {
		t.Errorf("%+v, want %+v", r.Measurement, want)
	}
	delta, b := r.Measurement.Delta, r.Batches
	if r.BasePoint.Exact || r.BasePoint.Delta > delta || 2*r.BasePoint.Delta < delta {
		t.Errorf("%+v beside δ = %v", r.BasePoint, delta)
	}
	// Each batch's diameter is a little below π.
	if ratio := 2 * b.BasePointDelta.Mean / b.RelativeDelta.Mean; b.Count != 10 || b.BasePointDelta.SD == 0 || ratio < 2.7 || ratio > math.Pi {
		t.Errorf("%+v", b)
	}
}

func TestThreadsChangeNothing(t *testing.T) {
	g, points := graphOf(graphtest.Attached(seeded(1), 420, 2)), metrictest.Gaussian(seeded(1), 60, 4, 2, 2)
	reports := func(threads int, seed uint64) []*Report {
		o := Options{Search: gromov.Options{Threads: threads, Seed: seed}, Samples: 5000, NullModels: 3, PerNode: true}
		return []*Report{
			must(OfGraph(t.Context(), g, o)), must(OfPoints(t.Context(), points, "", o)),
			must(OfDistances(t.Context(), metrictest.Distances(points, "euclidean"), o)),
		}
	}
	one, other := reports(1, 1), reports(1, 2)
	for i, got := range reports(5, 1) {
		if !reflect.DeepEqual(got, one[i]) || got.NullModel.Mean == other[i].NullModel.Mean {
			t.Errorf("%s: the threads change the report, or the seed does not", got.NullModel.Method)
		}
	}
}

func TestEarlyStopKeepsWhatIsSettled(t *testing.T) {
	points := metrictest.Gaussian(seeded(1), 60, 4, 2, 2)
	for settled, stage := range []string{"four-point values", "fits and matched noise", "values by scale", "base-point δ"} {
		ctx, cancel := context.WithCancel(t.Context())
		r, err := OfPoints(ctx, points, "", Options{NullModels: 2, Stage: func(now string) {
			if now == stage {
				cancel()
			}
		}})
		cancel()
		if !errors.Is(err, context.Canceled) || !r.Measurement.Exact || (r.Distribution != nil) != (settled > 0) || (r.Verdict != "") != (settled > 1) ||
			(r.ScaleCurve != nil) != (settled > 2) || r.BasePoint != nil {
			t.Errorf("stopped at %s: %+v, %v", stage, r, err)
		}
		pageOf(t, r, nil)
	}
}

func TestSearchLimitLeavesTheRestWhole(t *testing.T) {
	g := graphOf(graphtest.Cycle(2000).Sprinkle(seeded(1), 2000, 150))
	r, err := OfGraph(t.Context(), g, Options{SearchTime: 1, Samples: 1000, NullModels: 2})
	if !errors.Is(err, context.DeadlineExceeded) || r.Measurement.Exact || r.Verdict == "" || r.BasePoint == nil || !math.IsNaN(r.SuggestedCurvature) {
		t.Errorf("%+v, %v", r, err)
	}
}

func TestBadRequests(t *testing.T) {
	triangles, square := graphOf(graphtest.Edges{{0, 1}, {1, 2}, {2, 0}, {3, 4}}), graphOf(graphtest.Cycle(4))
	for _, g := range []*simple.UndirectedGraph{triangles, graphOf(nil)} {
		if r, err := OfGraph(t.Context(), g, Options{}); r != nil || !errors.Is(err, ErrTooSmall) {
			t.Errorf("%v, %v", r, err)
		}
	}
	for _, o := range []Options{{Samples: -1}, {NullModels: 1}, {SearchTime: -1}, {Search: gromov.Options{Sample: 4}}, {Search: gromov.Options{Gap: -1}}} {
		if r, err := OfGraph(t.Context(), square, o); r != nil || err == nil {
			t.Errorf("%+v was accepted", o)
		}
	}
}
