package gromov

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/gromov/internal/searchtest"
	"github.com/hyptool/hyptool/internal/resume/ledger"
	"github.com/hyptool/hyptool/internal/testkit/graphtest"
	"github.com/hyptool/hyptool/internal/testkit/metrictest"
)

func weightedCase(g *csr.Graph) realCase {
	return realCase{metrictest.Paths(g), func(ctx context.Context, options Options, tuning search.Tuning) (Result, error) {
		options.Weighted = true
		return delta(ctx, g, options, tuning)
	}}
}

// withoutTables sends every block to the coarse-to-fine solver.
func withoutTables(rng *rand.Rand) search.Tuning {
	tuning := searchtest.LowTuning(rng)
	tuning.DenseVertices, tuning.WideSpread = 0, 0
	return tuning
}

func TestLengthsWithoutATableMatchBruteForce(t *testing.T) {
	for c := range graphtest.Cases(150, 40) {
		input, tuning := weightedCase(metrictest.WithLengths(c.Rand, c.Graph)), withoutTables(c.Rand)
		want := metrictest.Delta(input.distances)
		plain := must(input.measure(t.Context(), Options{Threads: 1}, tuning))
		input.check(t, c.Seed, plain, want)

		kept := ledger.New()
		stopping := searchtest.EndAfter(c.Rand.IntN(2 << c.Rand.IntN(11)))
		stopped, err := input.measure(stopping, Options{ledger: kept}, tuning)
		input.check(t, c.Seed, stopped, want)
		resumed := must(input.measure(t.Context(), Options{Threads: 3, ledger: kept}, tuning))
		if !plain.Exact || !same(plain, resumed) || !stopped.Exact && !errors.Is(err, context.Canceled) {
			t.Fatalf("seed %d:\n  plain: %+v\nstopped: %+v, %v\nresumed: %+v", c.Seed, plain, stopped, err, resumed)
		}

		gap := want * c.Rand.Float64()
		got := must(input.measure(t.Context(), Options{Gap: gap}, tuning))
		input.check(t, c.Seed, got, want)
		if got.UpperBound-got.Delta > gap {
			t.Fatalf("seed %d: %+v misses the gap %v", c.Seed, got, gap)
		}
	}
}

func TestLengthsWithoutATableMatchTheTable(t *testing.T) {
	byTable := search.DefaultTuning()
	byTable.WideSpread = math.MaxInt
	for c := range graphtest.Cases(12, 4) {
		input := weightedCase(metrictest.WithLengths(c.Rand, graphtest.Wide(c.Rand, 200+c.Rand.IntN(100))))
		tuning := withoutTables(c.Rand)
		tuning.ShortDiameter, tuning.RowsInPart = byTable.ShortDiameter, byTable.RowsInPart
		want := must(input.measure(t.Context(), Options{}, byTable))
		got := must(input.measure(t.Context(), Options{}, tuning))
		input.check(t, c.Seed, got, want.Delta)
		if !got.Exact {
			t.Fatalf("seed %d: %+v", c.Seed, got)
		}
	}
}

// Where four vertices cut a cycle into equal quarters, δ is a quarter.
func TestALongCycleNeedsNoTable(t *testing.T) {
	const quarter = 1000
	var b csr.Builder
	rng := rand.New(rand.NewPCG(1, 1))
	for side := range 4 {
		for i, length := range rng.Perm(quarter) {
			v := side*quarter + i
			_ = b.AddEdgeWithLength(strconv.Itoa(v), strconv.Itoa((v+1)%(4*quarter)), float64(length))
		}
	}
	got := must(Delta(t.Context(), b.Graph(), Options{Weighted: true, Memory: 20 << 20}))
	if want := float64(quarter * (quarter - 1) / 2); !got.Exact || got.Delta != want || got.Largest.Diameter != 2*want {
		t.Errorf("%+v, want %v", got, want)
	}
}

func completeGraph(lengths *mat.Dense) *csr.Graph {
	var b csr.Builder
	for v := range lengths.RawMatrix().Rows {
		for w := range v {
			_ = b.AddEdgeWithLength(strconv.Itoa(w), strconv.Itoa(v), lengths.At(v, w))
		}
	}
	return b.Graph()
}

// Their tables come from a min-plus product, and their vertices have more edges than are tried as moves.
func TestDenseGraphsMatchTheirDistances(t *testing.T) {
	for c := range graphtest.Cases(16, 4) {
		n := 80 + c.Rand.IntN(90)
		g := metrictest.WithLengths(c.Rand, graphtest.Cycle(n).Sprinkle(c.Rand, n, n*n).Graph())
		if c.Seed%4 == 0 {
			g = completeGraph(metrictest.Distances(metrictest.Gaussian(c.Rand, n, 3, 1, 0), "euclidean"))
		}
		input := weightedCase(g)
		want := must(DeltaOfDistances(t.Context(), input.distances, Options{})).Delta
		input.check(t, c.Seed, must(input.measure(t.Context(), Options{}, pruningOnly())), want)
	}
}

func randomTreeMetric(rng *rand.Rand, n int) *mat.Dense {
	d := mat.NewDense(n, n, nil)
	for v := 1; v < n; v++ {
		parent, length := rng.IntN(v), rng.Float64()
		for w := range v {
			d.Set(v, w, d.At(parent, w)+length)
			d.Set(w, v, d.At(v, w))
		}
	}
	return d
}

func mapped(m *mat.Dense, change func(float64) float64) *mat.Dense {
	var changed mat.Dense
	changed.Apply(func(_, _ int, x float64) float64 { return change(x) }, m)
	return &changed
}

func TestARoundedTreeEndsWithinItsRounding(t *testing.T) {
	const n = 500
	rng := rand.New(rand.NewPCG(1, 1))
	tree := randomTreeMetric(rng, n)
	var line mat.Dense
	line.Mul(metrictest.Gaussian(rng, n, 1, 1, 0), mat.NewDense(1, 3, []float64{1, 0.3, -0.7}))
	toFloat32 := func(x float64) float64 { return float64(float32(x)) }
	toText := func(format byte, digits int) func(float64) float64 {
		return func(x float64) float64 {
			return must(strconv.ParseFloat(strconv.FormatFloat(x, format, digits, 64), 64))
		}
	}
	ofDistances := func(d *mat.Dense) Result { return must(DeltaOfDistances(t.Context(), d, Options{})) }
	for name, c := range map[string]struct {
		got Result
		// rounding is the most that an entry is off, as a share of the diameter.
		rounding float64
	}{
		"float32":    {ofDistances(mapped(tree, toFloat32)), 0x1p-24},
		"six digits": {ofDistances(mapped(tree, toText('g', 6))), 5e-6},
		"six places": {ofDistances(mapped(tree, toText('f', 6))), 5e-7 / mat.Max(tree)},
		"points":     {must(DeltaOfPoints(t.Context(), mapped(&line, toFloat32), "", Options{})), 0x1p-23},
		"graph":      {must(Delta(t.Context(), completeGraph(mapped(tree, toFloat32)), Options{Weighted: true})), 0x1p-24},
	} {
		r := c.got
		if r.Exact || !r.WithinRounding || r.Delta <= 0 || r.UpperBound <= r.Delta || r.UpperBound > 6*c.rounding*r.Largest.Diameter {
			t.Errorf("%s: %+v", name, r)
		}
	}

	small := mapped(randomTreeMetric(rng, 60), toFloat32)
	if r := ofDistances(small); !r.Exact || r.WithinRounding || r.Delta != metrictest.Delta(small) {
		t.Errorf("a small tree: %+v", r)
	}
}

func TestATinyGapIsNoRounding(t *testing.T) {
	for seed := range uint64(8) {
		rng := rand.New(rand.NewPCG(seed, 1))
		g := metrictest.WithLengths(rng, graphtest.Cycle(300).Sprinkle(rng, 300, 4).Graph())
		if r := must(Delta(t.Context(), g, Options{Weighted: true, Gap: 1e-11})); r.WithinRounding {
			t.Errorf("seed %d: %+v", seed, r)
		}
	}
}
