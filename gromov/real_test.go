package gromov

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/gromov/internal/searchtest"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/testkit/graphtest"
	"github.com/hyptool/hyptool/internal/testkit/metrictest"
)

// realCase is one input with real-valued distances, and those by brute force.
type realCase struct {
	distances *mat.Dense
	measure   func(context.Context, Options, search.Tuning) (Result, error)
}

func spaceCase(space metric.Space, distances *mat.Dense) realCase {
	return realCase{distances, func(ctx context.Context, options Options, tuning search.Tuning) (Result, error) {
		return deltaOfSpace(ctx, space, 0, options, tuning)
	}}
}

func randomRealCase(c graphtest.Case) realCase {
	rng := c.Rand
	points := metrictest.Gaussian(rng, c.Graph.Vertices(), 2+rng.IntN(1<<rng.IntN(6)), 1+rng.IntN(5), 2*rng.Float64())
	g := metrictest.WithLengths(rng, c.Graph)
	geometry := metric.Euclidean
	switch c.Seed % 8 {
	case 0, 1, 2:
		return realCase{metrictest.Paths(g), func(ctx context.Context, options Options, tuning search.Tuning) (Result, error) {
			options.Weighted = true
			return delta(ctx, g, options, tuning)
		}}
	case 3:
		distances := metrictest.Paths(g)
		if rng.IntN(2) == 0 {
			distances.Apply(func(i, j int, _ float64) float64 { return float64(float32(distances.At(max(i, j), min(i, j)))) }, distances)
		}
		return spaceCase(must(metric.NewDistances(distances)), distances)
	case 4:
		// Repeated points and ties, and sometimes an outlier.
		points.Apply(func(_, _ int, x float64) float64 { return math.Round(x) }, points)
		points.Set(0, 0, math.Pow(10, float64(rng.IntN(8))))
	case 5:
		geometry = metric.Angular
	case 6:
		points.Scale(1/math.Sqrt(float64(points.RawMatrix().Cols)), points)
		points, geometry = metrictest.InBall(points), metric.Poincare
	}
	space := must(metric.NewPoints(points, geometry))
	// The distances have their own tests. The textbook's formulas are less exact.
	distances := mat.NewDense(space.Len(), space.Len(), nil)
	for i := range space.Len() {
		space.Row(distances.RawRowView(i), int32(i))
	}
	return spaceCase(space, distances)
}

// check holds a result, exact or not, to the true δ.
func (c realCase) check(t *testing.T, seed int, got Result, want float64) {
	t.Helper()
	diameter := mat.Max(c.distances)
	rounding := 2e-13 * diameter
	attained := 0.0
	if len(got.Witness) > 0 {
		attained = metrictest.Value(c.distances, [4]int64(got.Witness))
	}
	if got.Delta > want+rounding || got.UpperBound < want-rounding || math.Abs(attained-got.Delta) > rounding ||
		got.Exact != (got.Delta == got.UpperBound) || math.Abs(got.Largest.Diameter-diameter) > rounding {
		t.Fatalf("seed %d: %+v with a witness of %v, want δ = %v and diameter %v", seed, got, attained, want, diameter)
	}
}

func pruningOnly() search.Tuning {
	tuning := search.DefaultTuning()
	tuning.TinyVertices, tuning.NoGuessing = 0, true
	return tuning
}

func TestRealValuesMatchBruteForceOnAnyThreadCount(t *testing.T) {
	for c := range graphtest.Cases(1200, 50) {
		input := randomRealCase(c)
		want := metrictest.Delta(input.distances)
		for _, tuning := range []search.Tuning{search.DefaultTuning(), pruningOnly()} {
			got := must(input.measure(t.Context(), Options{Threads: 1}, tuning))
			input.check(t, c.Seed, got, want)
			if threaded := must(input.measure(t.Context(), Options{Threads: 3}, tuning)); !got.Exact || math.IsNaN(got.Largest.RelativeDelta) || !same(got, threaded) {
				t.Fatalf("seed %d:\n   one thread: %+v\nthree threads: %+v", c.Seed, got, threaded)
			}
		}
	}
}

// These span several waves of apexes.
func TestRealValuesOfLargerInputsMatchAPlainSearch(t *testing.T) {
	plain := search.DefaultTuning()
	plain.TinyVertices = math.MaxInt
	for c := range graphtest.Cases(60, 200) {
		input := randomRealCase(c)
		want := must(deltaOfSpace(t.Context(), must(metric.NewDistances(input.distances)), 0, Options{}, plain)).Delta
		input.check(t, c.Seed, must(input.measure(t.Context(), Options{}, pruningOnly())), want)
	}
}

func TestRealValuesHaveTrueBoundsAtAnyStop(t *testing.T) {
	for c := range graphtest.Cases(500, 40) {
		input := randomRealCase(c)
		want, tuning := metrictest.Delta(input.distances), pruningOnly()
		tuning.NoGuessing = c.Rand.IntN(2) == 0
		progress := func(p Progress) {
			input.check(t, c.Seed, Result{UpperBound: p.UpperBound, Exact: p.UpperBound == 0, Largest: Component{Diameter: math.NaN()}}, want)
		}

		gap := want * c.Rand.Float64()
		got := must(input.measure(t.Context(), Options{Gap: gap, Progress: progress}, tuning))
		if input.check(t, c.Seed, got, want); got.UpperBound-got.Delta > gap {
			t.Fatalf("seed %d: %+v misses the gap %v", c.Seed, got, gap)
		}

		got, err := input.measure(t.Context(), Options{Memory: 1}, tuning)
		if input.check(t, c.Seed, got, want); !errors.Is(err, ErrMemoryLimit) && (err != nil || !got.Exact) {
			t.Fatalf("seed %d: %+v, %v", c.Seed, got, err)
		}

		for range 8 {
			got, err := input.measure(searchtest.EndAfter(c.Rand.IntN(2<<c.Rand.IntN(10))), Options{Threads: 1}, tuning)
			if input.check(t, c.Seed, got, want); !errors.Is(err, context.Canceled) && (err != nil || !got.Exact) {
				t.Fatalf("seed %d: %+v, %v", c.Seed, got, err)
			}
		}
	}
}

func TestWeightedComponents(t *testing.T) {
	g := simple.NewWeightedUndirectedGraph(0, math.Inf(1))
	join := func(u, v int, length float64) {
		g.SetWeightedEdge(g.NewWeightedEdge(simple.Node(u), simple.Node(v), length))
	}
	// A 3 × 5 rectangle, and a longer path.
	for i, length := range []float64{3, 5, 3, 5} {
		join(-10-i, -10-(i+1)%4, length)
	}
	for i := range 5 {
		join(i, i+1, 0.5)
	}
	want := Result{
		Nodes: 10, Edges: 9, Components: 2, Delta: 3, UpperBound: 3, Exact: true, SizeWeightedDelta: 1.2,
		Witness: []int64{-13, -12, -11, -10}, WitnessNames: []string{"-13", "-12", "-11", "-10"},
		Largest: Component{Nodes: 6, Edges: 5, Diameter: 2.5},
	}
	if got := must(Delta(t.Context(), g, Options{Weighted: true})); !same(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	join(0, 1, -2)
	if _, err := Delta(t.Context(), g, Options{Weighted: true}); err == nil || !strings.Contains(err.Error(), "between 0 and 1 has length -2") {
		t.Errorf("a negative length gave %v", err)
	}
	if _, err := Delta(t.Context(), simple.NewUndirectedGraph(), Options{Weighted: true}); err == nil {
		t.Error("a graph without weights gave no error")
	}
}

// Every quadruple of a tree metric ties, so a search would take hours.
func TestTreeMetricsAreRecognised(t *testing.T) {
	line := metrictest.Gaussian(rand.New(rand.NewPCG(1, 1)), 3000, 1, 1, 0)
	if got := must(DeltaOfPoints(t.Context(), line, "", Options{})); !got.Exact || got.Delta != 0 || got.Witness != nil {
		t.Errorf("%+v", got)
	}
}

func TestSamplesAreSeededAndMarked(t *testing.T) {
	points := metrictest.Gaussian(rand.New(rand.NewPCG(1, 1)), 300, 5, 1, 0)
	sample := func(size int, seed uint64) Result {
		return must(DeltaOfPoints(t.Context(), points, Euclidean, Options{Sample: size, Seed: seed}))
	}
	got, whole := sample(50, 1), sample(300, 1)
	value := metrictest.Value(metrictest.Distances(points, "euclidean"), [4]int64(got.Witness))
	if got.Nodes != 50 || got.SampledFrom != 300 || whole.SampledFrom != 0 || got.Delta > whole.Delta || math.Abs(value-got.Delta) > 1e-12 {
		t.Errorf("sample %+v of %+v", got, whole)
	}
	if !same(got, sample(50, 1)) || same(got, sample(50, 2)) {
		t.Error("the seed does not decide the sample")
	}
}

func TestFlawsAreNamed(t *testing.T) {
	for want, entry := range map[string]struct {
		i, j  int
		value float64
		both  bool
	}{
		"d(3, 40) is NaN":           {3, 40, math.NaN(), true},
		"d(3, 40) is +Inf":          {3, 40, math.Inf(1), true},
		"d(3, 40) is -1":            {3, 40, -1, true},
		"d(7, 7) is 1":              {7, 7, 1, true},
		"d(3, 40) is 9 but d(40, 3": {3, 40, 9, false},
		"d(3, 40) = 99 is more":     {3, 40, 99, true},
	} {
		d := metrictest.Distances(metrictest.Gaussian(rand.New(rand.NewPCG(1, 1)), 50, 9, 1, 0), "euclidean")
		if d.Set(entry.i, entry.j, entry.value); entry.both {
			d.Set(entry.j, entry.i, entry.value)
		}
		for _, options := range []Options{{}, {Gap: 1000}} {
			if _, err := DeltaOfDistances(t.Context(), d, options); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %s", err, want)
			}
		}
	}
	points := mat.NewDense(2, 2, []float64{0.6, 0.8, 0, 0})
	for distance, want := range map[Metric]string{Angular: "point 1 is the zero vector", Poincare: "point 0 has norm 1", "cosine": "unknown metric"} {
		if _, err := DeltaOfPoints(t.Context(), points, distance, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func BenchmarkPoints(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, c := range []struct {
		name     string
		points   *mat.Dense
		distance Metric
	}{
		{"gaussian", metrictest.Gaussian(rng, 1500, 512, 1, 0), Euclidean},
		{"clusters", metrictest.Gaussian(rng, 1500, 512, 10, 1), Euclidean},
		{"tight", metrictest.Gaussian(rng, 1500, 512, 10, 5), Euclidean},
		{"two", metrictest.Gaussian(rng, 1500, 512, 2, 3), Euclidean},
		{"plane", metrictest.Gaussian(rng, 1500, 2, 1, 0), Euclidean},
		{"circle", metrictest.Gaussian(rng, 1500, 2, 1, 0), Angular},
		{"sphere", metrictest.Gaussian(rng, 1500, 3, 1, 0), Angular},
		{"disk", metrictest.InBall(metrictest.Gaussian(rng, 1500, 2, 200, 3)), Poincare},
		{"ball", metrictest.InBall(metrictest.Gaussian(rng, 1500, 10, 30, 2)), Poincare},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				must(DeltaOfPoints(b.Context(), c.points, c.distance, Options{}))
			}
		})
	}
}
