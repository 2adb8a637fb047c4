package report

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/generators"
	"github.com/hyptool/hyptool/gromov"
	"github.com/hyptool/hyptool/internal/testkit/graphtest"
	"github.com/hyptool/hyptool/internal/testkit/metrictest"
)

// The battery of constructed data is in internal/geometry. These tests are of what the report makes of a finding.

func randomTree(seed, n int) (edges graphtest.Edges) {
	rng := seeded(seed)
	for v := 1; v < n; v++ {
		edges.Add(v, rng.IntN(v))
	}
	return edges
}

func TestEachFindingHasItsVerdictAndItsWords(t *testing.T) {
	ofGraph := func(edges graphtest.Edges) *Report { return must(OfGraph(t.Context(), graphOf(edges), Options{})) }
	ofPoints := func(points *mat.Dense, distance gromov.Metric) *Report {
		return must(OfPoints(t.Context(), points, distance, Options{}))
	}
	normal := func(dimensions int) *mat.Dense { return metrictest.Gaussian(seeded(1), 60, dimensions, 1, 0) }
	factor := normal(100)
	factor.Apply(func(i, _ int, x float64) float64 { return x + float64(i)/10 }, factor)
	longCycles := must(generators.RandomTree(t.Context(), 100, 3, generators.Options{Seed: 1}))

	for _, c := range []struct {
		report   *Report
		geometry Geometry
		verdict  Verdict
		words    string
	}{
		{ofGraph(randomTree(1, 60)), Tree, MoreTreeLike, "A tree gives the distances exactly"},
		{must(OfGraph(t.Context(), longCycles, Options{})), Tree, MoreTreeLike, "a tree but for some long cycles"},
		{ofPoints(metrictest.Gaussian(seeded(3), 60, 30, 3, 4), ""), Tree, MoreTreeLike, "better than on matched noise. That is strong evidence"},
		{ofPoints(metrictest.InBall(normal(2)), gromov.Poincare), Hyperbolic, MoreTreeLike, "2 dimensions and curvature -1 "},
		{ofGraph(graphtest.Grid(7, 7)), Flat, LessTreeLike, "Try a Euclidean embedding"},
		{ofGraph(graphtest.Grid(9, 1)), Flat, LessTreeLike, "both a tree and flat"},
		{ofPoints(normal(3), gromov.Angular), Spherical, LessTreeLike, "2 dimensions and curvature 1 "},
		{ofPoints(normal(200), ""), NoGeometry, LikeChance, "no better than on matched noise"},
		{ofPoints(metrictest.InBall(normal(6)), gromov.Poincare), NoGeometry, LikeChance, "No model stands out"},
		{ofPoints(factor, ""), NoGeometry, LikeChance, "A line with noise around it"},
		{ofGraph(graphtest.Edges{{0, 1}, {0, 2}, {0, 3}, {0, 4}}), NoGeometry, LikeChance, "A star is a tree, but"},
		{ofGraph(graphtest.Cycle(5)), NoGeometry, LikeChance, "too small to tell"},
		{ofPoints(mat.NewDense(10, 3, nil), ""), NoGeometry, LikeChance, "too small to tell"},
	} {
		if r := c.report; r.Geometry != c.geometry || r.Verdict != c.verdict || !strings.Contains(r.Explanation, c.words) {
			t.Errorf("want %s and %q, got %s, %s: %s", c.geometry, c.words, r.Geometry, r.Verdict, r.Explanation)
		}
		pageOf(t, c.report, nil)
	}
}

func TestRewiringIsAFigureOfUnweightedGraphsAlone(t *testing.T) {
	grid := graphtest.Grid(7, 7)
	r := must(OfGraph(t.Context(), graphOf(grid), Options{}))
	if w := r.Rewiring; w.Copies != 20 || w.Observed != r.Distribution.Mean || w.Z != (w.Observed-w.Mean)/w.SD || w.Z < 3 {
		t.Errorf("a grid: %+v", w)
	}
	star := must(OfGraph(t.Context(), graphOf(graphtest.Edges{{0, 1}, {0, 2}, {0, 3}}), Options{}))
	if !math.IsNaN(star.Rewiring.Z) {
		t.Errorf("a star, whose copies are all stars: %+v", star.Rewiring)
	}
	withLengths := metrictest.WithLengths(seeded(1), grid.Graph())
	if w := must(OfGraph(t.Context(), withLengths, Options{Search: gromov.Options{Weighted: true}})).Rewiring; w != nil {
		t.Errorf("a weighted grid: %+v", w)
	}
}
