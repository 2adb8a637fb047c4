package gromov

import (
	"context"
	"errors"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/internal/testkit/graphtest"
	"github.com/hyptool/hyptool/internal/testkit/metrictest"
)

// stopAfter returns a context that ends once the bounds have moved so many times.
func stopAfter(t *testing.T, moves int, options *Options) context.Context {
	ctx, stop := context.WithCancel(t.Context())
	t.Cleanup(stop)
	options.Progress = func(Progress) {
		if moves--; moves == 0 {
			stop()
		}
	}
	if moves == 0 {
		stop()
	}
	return ctx
}

func TestAResumedSearchNeverLoosensAndEndsAsAPlainOne(t *testing.T) {
	for c := range graphtest.Cases(120, 50) {
		trial, file := randomTrial(t, c), filepath.Join(t.TempDir(), "search")
		plain, last := must(trial.measure(t.Context(), Options{})), Result{UpperBound: math.Inf(1)}
		for range 3 {
			options := Options{Checkpoint: file, Threads: 1 + c.Rand.IntN(3)}
			r, _ := trial.measure(stopAfter(t, c.Rand.IntN(4), &options), options)
			// Real values may end a rounding error from where they were.
			if trial.check(r); !same(r, plain) && (r.Delta < last.Delta || r.UpperBound > max(last.UpperBound, r.Delta)) {
				t.Fatalf("seed %d: %+v is looser than %+v", c.Seed, r, last)
			}
			last = r
		}
		finished, err := trial.measure(t.Context(), Options{Checkpoint: file})
		// With no time and no memory, only the stored result can answer.
		options := Options{Checkpoint: file, Memory: 1}
		again, errAgain := trial.measure(stopAfter(t, 0, &options), options)
		if err != nil || errAgain != nil || !same(finished, plain) || !same(again, plain) {
			t.Fatalf("seed %d:\n got %+v, %v\nthen %+v, %v\nwant %+v", c.Seed, finished, err, again, errAgain, plain)
		}
	}
}

func TestACheckpointServesAnyGapAndMemory(t *testing.T) {
	for c := range graphtest.Cases(90, 50) {
		trial, file := randomTrial(t, c), filepath.Join(t.TempDir(), "search")
		for _, gap := range []float64{math.Inf(1), 2, 0.5, 1} {
			options := Options{Checkpoint: file, Gap: gap, Memory: 1 << (12 + c.Rand.IntN(20))}
			r, err := trial.measure(stopAfter(t, c.Rand.IntN(5)-1, &options), options)
			if trial.check(r); err == nil && r.UpperBound-r.Delta > gap {
				t.Fatalf("seed %d: %+v is not within %v", c.Seed, r, gap)
			}
		}
		got, err := trial.measure(t.Context(), Options{Checkpoint: file})
		if want := must(trial.measure(t.Context(), Options{})); err != nil || !same(got, want) {
			t.Fatalf("seed %d:\n got %+v, %v\nwant %+v", c.Seed, got, err, want)
		}
	}
}

func TestACheckpointKeepsIDsUnitsAndSamples(t *testing.T) {
	ring := simple.NewWeightedUndirectedGraph(0, math.Inf(1))
	for i := range 41 {
		ring.SetWeightedEdge(ring.NewWeightedEdge(simple.Node(10*i-7), simple.Node(10*((i+1)%41)-7), 0.3))
	}
	points := metrictest.Gaussian(rand.New(rand.NewPCG(1, 1)), 200, 3, 1, 0)
	for name, measure := range map[string]func(context.Context, Options) (Result, error){
		"ring": func(ctx context.Context, o Options) (Result, error) { o.Weighted = true; return Delta(ctx, ring, o) },
		"sample": func(ctx context.Context, o Options) (Result, error) {
			o.Sample, o.Seed = 60, 5
			return DeltaOfPoints(ctx, points, "", o)
		},
	} {
		want, options := must(measure(t.Context(), Options{})), Options{Checkpoint: filepath.Join(t.TempDir(), name)}
		if r, _ := measure(stopAfter(t, 1, &options), options); r.Delta > want.Delta || r.UpperBound < want.Delta || r.SampledFrom != want.SampledFrom {
			t.Errorf("%s: %+v contradicts %+v", name, r, want)
		}
		for range 2 {
			if got, err := measure(t.Context(), options); err != nil || !same(got, want) {
				t.Errorf("%s:\n got %+v, %v\nwant %+v", name, got, err, want)
			}
		}
	}
}

func TestACheckpointOfOtherDataIsRefused(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	points, g := metrictest.InBall(metrictest.Gaussian(rng, 20, 2, 1, 0)), metrictest.WithLengths(rng, graphtest.Cycle(20).Graph())
	ofGraph := func(g *csr.Graph, weighted bool) func(string) (Result, error) {
		return func(file string) (Result, error) {
			return Delta(t.Context(), g, Options{Weighted: weighted, Checkpoint: file})
		}
	}
	ofPoints := func(distance Metric, sample int, seed uint64) func(string) (Result, error) {
		return func(file string) (Result, error) {
			return DeltaOfPoints(t.Context(), points, distance, Options{Sample: sample, Seed: seed, Checkpoint: file})
		}
	}
	searches := []func(string) (Result, error){
		ofPoints("", 0, 1), ofPoints(Poincare, 0, 1), ofPoints("", 10, 1), ofPoints("", 10, 2),
		ofGraph(g, false), ofGraph(g, true), ofGraph(union(graphtest.Grid(4, 5).Graph()), false),
		func(file string) (Result, error) {
			return DeltaOfDistances(t.Context(), metrictest.Paths(g), Options{Checkpoint: file})
		},
	}
	for i, first := range searches {
		file := filepath.Join(t.TempDir(), "search")
		must(first(file))
		before := must(os.ReadFile(file))
		for j, second := range searches {
			if _, err := second(file); errors.Is(err, fs.ErrExist) != (i != j) || !slices.Equal(before, must(os.ReadFile(file))) {
				t.Errorf("search %d after %d: %v", j, i, err)
			}
		}
		if _, err := ofPoints(Euclidean, 20, 7)(file); (err == nil) != (i == 0) {
			t.Errorf("a sample of all points after search %d: %v", i, err)
		}
	}
}

func TestBoundsOfAMatrixDoNotExcuseItsCheck(t *testing.T) {
	squares := metrictest.Distances(metrictest.Gaussian(rand.New(rand.NewPCG(1, 1)), 50, 2, 1, 0), "euclidean")
	squares.MulElem(squares, squares)
	options := Options{Checkpoint: filepath.Join(t.TempDir(), "search")}
	if _, err := DeltaOfDistances(stopAfter(t, 0, &options), squares, options); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	for options.Gap = 1e9; options.Gap > 1e8; options.Gap /= 2 {
		if r, err := DeltaOfDistances(t.Context(), squares, options); err == nil {
			t.Fatalf("no metric, yet %+v", r)
		}
	}
}

func TestAFailedWriteComesWithTheResult(t *testing.T) {
	folder := t.TempDir()
	options := Options{Checkpoint: filepath.Join(folder, "search"), Progress: func(Progress) { _ = os.RemoveAll(folder) }}
	if r, err := Delta(t.Context(), union(graphtest.Cycle(40).Graph()), options); !errors.Is(err, fs.ErrNotExist) || r.Delta != 10 {
		t.Errorf("%+v, %v", r, err)
	}
}

// storedSearches are those of testdata/checkpoints. Their inputs are exact in any arithmetic.
func storedSearches() map[string]func(context.Context, Options) (Result, error) {
	const n = 200
	edges, points := graphtest.Cycle(n), mat.NewDense(n, 2, nil)
	var weighted csr.Builder
	for i := range n {
		if points.SetRow(i, []float64{float64(i * i % 211), float64(i * i * i % 199)}); i%16 == 0 {
			edges.Add(i, (i*i+31)%n)
		}
	}
	g := union(edges.Graph())
	for i, edge := range edges {
		_ = weighted.AddEdgeWithLength(g.Name(int64(edge[0])), g.Name(int64(edge[1])), float64(1+i%3))
	}
	withLengths := weighted.Graph()
	return map[string]func(context.Context, Options) (Result, error){
		"graph": func(ctx context.Context, o Options) (Result, error) { return Delta(ctx, g, o) },
		"weighted": func(ctx context.Context, o Options) (Result, error) {
			o.Weighted = true
			return Delta(ctx, withLengths, o)
		},
		"points": func(ctx context.Context, o Options) (Result, error) { return DeltaOfPoints(ctx, points, Euclidean, o) },
		"distances": func(ctx context.Context, o Options) (Result, error) {
			return DeltaOfDistances(ctx, metrictest.Paths(withLengths), o)
		},
	}
}

func TestCheckpointsOfFormat1Open(t *testing.T) {
	for name, stored := range map[string]Progress{
		"graph": {10, 11}, "weighted": {20.5, 27}, "points": {78.24650712001261, 125.18762747467956}, "distances": {20.5, 20.5},
	} {
		measure, options := storedSearches()[name], Options{Checkpoint: filepath.Join(t.TempDir(), name)}
		if err := os.WriteFile(options.Checkpoint, must(os.ReadFile("../testdata/checkpoints/"+name+"-v1.checkpoint")), 0o666); err != nil {
			t.Fatal(err)
		}
		r, err := measure(stopAfter(t, 0, &options), options)
		if r.Delta < stored.Delta || r.UpperBound > stored.UpperBound || len(r.Witness) != 4 || name == "distances" && err != nil {
			t.Errorf("%s: stopped at once, it gives %+v, %v", name, r, err)
		}
		if r, err = measure(t.Context(), options); err != nil || !r.Exact || math.Abs(r.Delta-stored.Delta) > 1e-10 {
			t.Errorf("%s: it ends with %+v, %v", name, r, err)
		}
	}
}
