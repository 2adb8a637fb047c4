package metric_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/system/parallel"
	"github.com/hyptool/hyptool/internal/testkit/graphtest"
	"github.com/hyptool/hyptool/internal/testkit/metrictest"
)

// checkSpace holds rows, tables, the diameter and δ_w against a matrix of distances.
func checkSpace(t *testing.T, c graphtest.Case, space metric.Space, want *mat.Dense) {
	t.Helper()
	n, team := space.Len(), parallel.NewTeam(3)
	expect := func(what string, got, value float64) {
		t.Helper()
		if !(math.Abs(got-value) <= 1e-9*mat.Max(want)) {
			t.Fatalf("seed %d, %T: %s is %v, want %v", c.Seed, space, what, got, value)
		}
	}
	row := make([]float64, n)
	members := metric.Draw(c.Rand, n, 1+c.Rand.IntN(2*n))
	table := space.Table(t.Context(), team, members)
	for i, member := range members {
		space.Row(row, member)
		for j, other := range members {
			expect("a row's entry", row[other], want.At(int(member), int(other)))
			expect("a table's entry", table.Row(i)[j], want.At(int(member), int(other)))
		}
	}
	expect("the diameter", diameterOf(t, space), mat.Max(want))

	base, rootedDelta := c.Rand.IntN(n), 0.0
	for quad, value := range metrictest.Values(want) {
		if slices.Contains(quad[:], base) {
			rootedDelta = max(rootedDelta, value)
		}
	}
	rooted := space.Table(t.Context(), team, metric.Sample(0, n, 0)).Root(t.Context(), base)
	expect("δ_w", rooted.Largest(t.Context(), team, 0)/2, rootedDelta)
	expect("the lesser of δ_w and its bound", min(rooted.Ceiling(t.Context(), team)/2, rootedDelta), rootedDelta)
}

func TestGraphs(t *testing.T) {
	for c := range graphtest.Cases(80, 24) {
		n, steps := c.Graph.Vertices(), graphtest.Distances(c.Graph)
		hops := mat.NewDense(n, n, nil)
		hops.Apply(func(i, j int, _ float64) float64 { return float64(steps[i][j]) }, hops)
		checkSpace(t, c, metric.NewHops(c.Graph, 1<<30), hops)
		checkSpace(t, c, metric.NewHops(c.Graph, 0), hops)

		g := metrictest.WithLengths(c.Rand, c.Graph)
		checkSpace(t, c, &metric.Paths{Graph: c.Graph, Lengths: g.Lengths()}, metrictest.Paths(g))
	}
}

func TestPointsAndDistances(t *testing.T) {
	for c := range graphtest.Cases(30, 24) {
		points := metrictest.InBall(metrictest.Gaussian(c.Rand, c.Graph.Vertices(), 3+c.Rand.IntN(20), 2, 1))
		for name := range metrictest.Formulas {
			want := metrictest.Distances(points, name)
			cloud, err := metric.NewPoints(points, metric.Geometry(name))
			matrix, errOfMatrix := metric.NewDistances(want)
			if err != nil || errOfMatrix != nil {
				t.Fatal(err, errOfMatrix)
			}
			checkSpace(t, c, cloud, want)
			checkSpace(t, c, matrix, want)
		}
	}
}

func TestDistanceNearTheBoundary(t *testing.T) {
	// The distance from the origin is log((1 + ‖x‖)² / (1 − ‖x‖²)).
	x := []float64{0.1, 0.7, math.Sqrt(0.5 - 1e-14)}
	room := big.NewRat(1, 1)
	for _, coordinate := range x {
		exact := new(big.Rat).SetFloat64(coordinate)
		room.Sub(room, exact.Mul(exact, exact))
	}
	rounded, _ := room.Float64()
	ball, err := metric.NewPoints(mat.NewDense(2, 3, append(x, 0, 0, 0)), metric.Poincare)
	if err != nil {
		t.Fatal(err)
	}
	row := make([]float64, 2)
	if ball.Row(row, 0); math.Abs(row[1]-math.Log(4/rounded)) > 1e-12 {
		t.Errorf("the distance is %v, want %v", row[1], math.Log(4/rounded))
	}
}

func TestMultiplesHaveNoAngle(t *testing.T) {
	const n, dimensions = 60, 50
	rng := rand.New(rand.NewPCG(1, 1))
	var multiples mat.Dense
	factors := metrictest.Gaussian(rng, n, 1, 1, 0)
	factors.MulElem(factors, factors)
	multiples.Mul(factors, metrictest.Gaussian(rng, 1, dimensions, 1, 0))
	sphere, err := metric.NewPoints(&multiples, metric.Angular)
	if err != nil {
		t.Fatal(err)
	}
	if got := diameterOf(t, sphere); got != 0 {
		t.Errorf("the largest angle is %v", got)
	}
}

func TestScalesThatUnderflowAreRefused(t *testing.T) {
	_, errOfMatrix := metric.NewDistances(mat.NewDense(2, 2, []float64{0, 1e-305, 1e-305, 0}))
	_, errOfPoints := metric.NewPoints(mat.NewDense(2, 2, []float64{1, 0, 1, 1e-170}), metric.Euclidean)
	for _, err := range []error{errOfMatrix, errOfPoints} {
		if err == nil || !strings.Contains(err.Error(), "scale them up") {
			t.Errorf("got %v", err)
		}
	}
}

func TestDrawIsUniform(t *testing.T) {
	const sets, draws = 20, 10_000
	rng, seen := rand.New(rand.NewPCG(1, 1)), map[[3]int32]float64{}
	for range draws {
		seen[[3]int32(metric.Draw(rng, 6, 3))]++
	}
	for set, count := range seen {
		if len(seen) != sets || math.Abs(count-draws/sets) > 4*math.Sqrt(draws/sets) {
			t.Fatalf("%v, one of %d sets, came %v times", set, len(seen), count)
		}
	}
}

func diameterOf(t *testing.T, space metric.Space) float64 {
	search := metric.NewDiameterSearch(space)
	search.Narrow(t.Context(), math.MaxInt)
	return search.Lower
}
