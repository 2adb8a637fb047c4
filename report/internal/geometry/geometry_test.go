package geometry

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/testkit/graphtest"
	"github.com/hyptool/hyptool/report/internal/fit"
)

func TestOnlyTheShapeOfTheDistancesMatters(t *testing.T) {
	const scale = 3.7
	m := newMaker(1, 1)
	points, graph := m.hierarchy(4, 3, 12, 0.7), hops(m.recursiveTree(70, 6))
	var qr mat.QR
	var rotation, rotated mat.Dense
	qr.Factorize(fill(12, 12, m.NormFloat64))
	qr.QTo(&rotation)
	rotated.Mul(points, &rotation)
	rotated.Scale(scale, &rotated)
	scaled := func(distance float64) float64 { return scale * distance }

	for name, spaces := range map[string][2]metric.Space{
		"rotated points":       {euclidean(points), euclidean(&rotated)},
		"the matrix of points": {euclidean(points), distancesOf(euclidean(points), scaled)},
		"a graph's matrix":     {graph, distancesOf(graph, scaled)},
	} {
		want, got := find(t, spaces[0], 1), find(t, spaces[1], 1)
		isSame := slices.EqualFunc(got.Fits, want.Fits, func(a, b Fit) bool {
			return a.Error == b.Error && math.Abs(a.Curvature*scale*scale-b.Curvature) <= 1e-9*math.Abs(b.Curvature)
		})
		if !isSame || got.Geometry != want.Geometry || got.Deciding != want.Deciding {
			t.Errorf("%s: %v, want %v", name, got, want)
		}
	}
}

func TestDegenerateData(t *testing.T) {
	m := newMaker(1, 1)
	for name, c := range map[string]struct {
		space    metric.Space
		geometry Model
		reason   Reason
	}{
		"a star":               {hops(m.balancedTree(50, 49, 0)), None, ExactStar},
		"a clique":             {matrix(20, func(int, int) float64 { return 1 }), None, ExactStar},
		"a path":               {hops(lattice(0, 40)), Flat, ExactLine},
		"the shortest path":    {hops(lattice(0, 4)), Flat, ExactLine},
		"a small tree":         {hops(m.balancedTree(7, 2, 0)), Tree, ExactTree},
		"a small cycle":        {hops(graphtest.Cycle(7).Graph()), None, TooSmall},
		"a few points":         {euclidean(fill(12, 20, m.NormFloat64)), None, TooSmall},
		"one point many times": {euclidean(mat.NewDense(10, 3, nil)), None, TooSmall},
		"three points twice":   {euclidean(repeated(fill(3, 2, m.NormFloat64), 2)), None, TooSmall},
	} {
		if got := find(t, c.space, 1); got.Geometry != c.geometry || got.Reason != c.reason {
			t.Errorf("%s: %v", name, got)
		}
	}
}

func TestEveryFigureIsFinite(t *testing.T) {
	for c := range graphtest.Cases(60, 30) {
		m := maker{c.Rand}
		wild := func(int32, int32) float64 { return m.logNormal(20)() }
		f := Find(t.Context(), team, pick(m, hops(c.Graph), weighted(c.Graph, wild)), 3, c.Rand)
		figures := []float64{f.Deciding.Observed, f.Deciding.Mean, f.Deciding.SD, f.Deciding.Low, f.Deciding.High}
		for _, fit := range f.Fits {
			figures = append(figures, fit.Error, fit.Low, fit.High, fit.Curvature)
		}
		if slices.ContainsFunc(figures, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }) {
			t.Fatalf("seed %d: %v", c.Seed, figures)
		}
	}
}

func TestMatchedNoiseKeepsTheDistancesAndLosesTheTree(t *testing.T) {
	m := newMaker(1, 1)
	tree := newPool(t.Context(), team, hops(m.recursiveTree(100, 0)), m.Rand).draw(m.Rand, 1)[0].Pairs
	noise := matchedNoise(tree, m.Rand)
	if !slices.Equal(slices.Sorted(slices.Values(noise.Values)), slices.Sorted(slices.Values(tree.Values))) {
		t.Error("the histogram changed")
	}
	if got := fit.Tree(noise).Error / fit.Star(noise).Error; got < 0.6 {
		t.Errorf("a tree has %v of the star's error", got)
	}
}

func TestGaussianNoiseIsWithinTheIntervalOfItsCopies(t *testing.T) {
	const sets = 40
	outside := 0
	for seed := range sets {
		m := newMaker(seed, 2)
		d := newPool(t.Context(), team, euclidean(fill(40, 20, m.NormFloat64)), m.Rand).draw(m.Rand, 1)[0].Pairs
		var trials []trial
		for range 10 {
			trials = append(trials, newTrial(d, m.Rand))
		}
		if c := compare(TreeOverStar, trials, 1); c.High < 1 || c.Low > 1 {
			outside++
		}
	}
	// At 1%, more than two of forty happen in under 1% of trials.
	if outside > 2 {
		t.Errorf("%d of %d are outside", outside, sets)
	}
}
