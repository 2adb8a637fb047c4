package rsgd

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hyptool/hyptool/internal/learning/pointset"
	"github.com/hyptool/hyptool/internal/testkit/graphtest"
)

func pairsOf(edges graphtest.Edges) (pairs []Pair) {
	for a, row := range graphtest.Distances(edges.Graph()) {
		for b, distance := range row[:a] {
			pairs = append(pairs, Pair{int32(a), int32(b), float64(distance)})
		}
	}
	return pairs
}

func binaryTree(nodes int) (edges graphtest.Edges) {
	for child := 1; child < nodes; child++ {
		edges.Add(child, (child-1)/2)
	}
	return edges
}

func distortion(t *testing.T, space pointset.Space, dim, points int, pairs []Pair) (mean, scale float64) {
	c := pointset.New(space, points, dim)
	scale, err := Fit(t.Context(), c, pairs, FitSettings{})
	if err != nil {
		t.Fatal(err)
	}
	for _, pair := range pairs {
		mean += math.Abs(c.Distance(pair.A, pair.B)/scale/pair.Distance-1) / float64(len(pairs))
	}
	return mean, scale
}

// Distances that come from a space can be met in it exactly.
func TestFitRecoversPoints(t *testing.T) {
	for _, space := range pointset.Spaces {
		truth := pointset.New(space, 30, 2)
		pointset.Scatter(truth, rand.New(rand.NewPCG(5, 5)), 2)
		var pairs []Pair
		for a := range int32(30) {
			for b := range a {
				pairs = append(pairs, Pair{a, b, truth.Distance(a, b)})
			}
		}
		found := pointset.New(space, 30, 2)
		if _, err := Fit(t.Context(), found, pairs, FitSettings{Scale: 1, Epochs: 300}); err != nil {
			t.Fatal(err)
		}
		for _, pair := range pairs {
			if got := found.Distance(pair.A, pair.B); math.Abs(got/pair.Distance-1) > 1e-3 {
				t.Fatalf("%s: %v became %v", space, pair, got)
			}
		}
	}
}

func TestTreesWantCurvatureAndGridsDoNot(t *testing.T) {
	tree := pairsOf(binaryTree(63))
	curved, _ := distortion(t, pointset.HTiling, 2, 63, tree)
	if flat, _ := distortion(t, pointset.Euclidean, 2, 63, tree); curved > flat/2 {
		t.Errorf("a tree has the distortions %v, and %v when flat", curved, flat)
	}
	grid := pairsOf(graphtest.Grid(7, 7))
	curved, scale := distortion(t, pointset.HTiling, 2, 49, grid)
	if flat, _ := distortion(t, pointset.Euclidean, 2, 49, grid); math.Abs(curved-flat) > 0.002 || scale > 0.1 {
		t.Errorf("a grid has the distortions %v at scale %v, and %v when flat", curved, scale, flat)
	}
}

func TestMatchesOfARoundShareNoPoint(t *testing.T) {
	const points = 3000
	rng := rand.New(rand.NewPCG(1, 2))
	items := graphtest.Edges{}.Sprinkle(rng, points, 60000)
	plan := newSchedule(points, items, func(p [2]int32) (a, b int32) { return p[0], p[1] }, rng, 1)
	defer plan.crew.Close()
	plan.deal()
	var seen [][2]int32
	var round []int
	_, _ = plan.play(t.Context(), func(m match[[2]int32]) float64 {
		if len(round) == len(plan.members) {
			round = nil
		}
		if slices.Contains(round, m.sides[0]) || slices.Contains(round, m.sides[1]) {
			t.Errorf("the buckets %v are in use: %v", m.sides, round)
		}
		round, seen = append(round, m.sides[:]...), append(seen, m.items...)
		for _, item := range m.items {
			for _, end := range item {
				if !slices.Contains(m.sides[:], int(plan.bucketOf[end])) {
					t.Fatalf("point %d is outside the buckets %v", end, m.sides)
				}
			}
		}
		return 0
	})
	byEnds := func(p, q [2]int32) int { return slices.Compare(p[:], q[:]) }
	slices.SortFunc(seen, byEnds)
	slices.SortFunc(items, byEnds)
	if len(plan.members) < 4 || !slices.Equal(seen, items) {
		t.Errorf("%d buckets played %d items of %d", len(plan.members), len(seen), len(items))
	}
}

func TestThreadsChangeNothing(t *testing.T) {
	const points = 1600
	g := graphtest.Attached(rand.New(rand.NewPCG(3, 4)), points, 8).Graph()
	var pairs []Pair
	for a := range int32(points) {
		for _, b := range g.Neighbors(a) {
			pairs = append(pairs, Pair{a, b, 1 + float64((a+b)%3)})
		}
	}
	for name, train := range map[string]func(c pointset.Set, threads int) error{
		"rank": func(c pointset.Set, threads int) error {
			return Rank(t.Context(), c, g, RankSettings{BurnIn: 1, Epochs: 1, Negatives: 5, Rate: 0.3, Threads: threads})
		},
		"annealed": func(c pointset.Set, threads int) error {
			return Rank(t.Context(), c, g, RankSettings{IsAnnealed: true, Epochs: 2, Negatives: 5, Rate: 0.5, Threads: threads})
		},
		"fit": func(c pointset.Set, threads int) error {
			_, err := Fit(t.Context(), c, pairs, FitSettings{Epochs: 2, Scale: 1, Threads: threads})
			return err
		},
	} {
		dim := 3
		if name == "annealed" {
			dim = 2
		}
		one, many := pointset.New(pointset.HTiling, points, dim), pointset.New(pointset.HTiling, points, dim)
		if err := errors.Join(train(one, 1), train(many, 3)); err != nil {
			t.Fatal(err)
		}
		for a := range int32(points) {
			if d := one.Distance(0, a); d != many.Distance(0, a) || a > 0 && !(d > 0) {
				t.Fatalf("%s: point %d is at %v or %v", name, a, d, many.Distance(0, a))
			}
		}
	}
}

// On average a step must be the gradient of the loss, though it moves only some negatives.
func TestStepsDescendTheLoss(t *testing.T) {
	const points, rate, steps = 40, 1e-7, 20000
	c := pointset.New(pointset.Euclidean, points, 2).(*pointset.Floats)
	pointset.Scatter(c, rand.New(rand.NewPCG(7, 7)), 3)
	var rivals []int32
	for b := int32(1); b < points; b++ {
		rivals = append(rivals, b)
	}
	loss := func() float64 {
		sum := 0.0
		for _, b := range rivals {
			sum += math.Exp(-c.Distance(0, b))
		}
		return c.Distance(0, 1) + math.Log(sum)
	}
	var start, slopes [points]float64
	for a := range int32(points) {
		start[a] = c.Point(a)[0]
		before := loss()
		c.Point(a)[0] += 1e-6
		slopes[a], c.Point(a)[0] = (loss()-before)/1e-6, start[a]
	}
	r, want := newRanker(pointset.NewSketch(c), graphtest.Edges{}.On(points), points), loss()
	if got := r.step(0, rivals, 0, 0); math.Abs(got-want) > 1e-12 {
		t.Errorf("the loss is %v, not %v", got, want)
	}
	for range steps {
		r.step(0, rivals, rate, 0)
	}
	for a := range int32(points) {
		if got := (start[a] - c.Point(a)[0]) / rate / steps; math.Abs(got-slopes[a]) > 2e-3 {
			t.Errorf("point %d moves by %v, and the slope is %v", a, got, slopes[a])
		}
	}
}

func TestNegativesAreUnrelated(t *testing.T) {
	// Point 0 has too many relatives to mark, point 1 has few, and point 2 has no negatives.
	var edges graphtest.Edges
	for b := range 100 {
		edges.Add(0, b/2*2)
		edges.Add(2, b)
	}
	g := edges.Graph()
	r := newRanker(pointset.NewSketch(pointset.New(pointset.Euclidean, 100, 2)), g, 5)
	for b := range int32(100) {
		r.urn = append(r.urn, b)
	}
	for a, want := range []int{50, 98, 0} {
		seen := map[int32]bool{}
		for range 1000 {
			for _, b := range r.draw(int32(a), -1)[1:] {
				if seen[b] = true; b == int32(a) || g.Adjacent(int32(a), b) {
					t.Fatalf("%d was drawn for %d", b, a)
				}
			}
		}
		if len(seen) != want {
			t.Errorf("%d points were drawn for %d, not %d", len(seen), a, want)
		}
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	c, tree := pointset.New(pointset.HTiling, 7, 2), binaryTree(7)
	_, fitErr := Fit(ctx, c, pairsOf(tree), FitSettings{})
	if err := Rank(ctx, c, tree.Graph(), RankSettings{Epochs: 1}); !errors.Is(err, ctx.Err()) || !errors.Is(fitErr, ctx.Err()) {
		t.Error(err, fitErr)
	}
}
