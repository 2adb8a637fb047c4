package rsgd

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/learning/pointset"
	"github.com/hyptool/hyptool/internal/testkit/graphtest"
)

// However unevenly they are drawn, all unrelated points must count alike, and the others not at all.
func TestImportanceSamplingHasNoBias(t *testing.T) {
	const points, draws, crowd, anchor = 100, 40_000, 7.0, 3
	c := pointset.New(pointset.Poincare, points, 2)
	pointset.Scatter(c, rand.New(rand.NewPCG(1, 1)), 2)
	sketch := pointset.NewSketch(c)
	related := graphtest.Edges{{anchor, 8}, {anchor, 60}}.On(points)
	n := newAnnealer(sketch, related, make([]float64, points), RankSettings{Epochs: 1, Negatives: 10})
	all := adjacency.Identity(points)
	n.prepare(1, [][]int32{all[:50], all[50:]})
	r := newRanker(sketch, related, 10)
	n.fillUrn(r, [2]int{0, 1})
	for i, point := range r.urn[1:] {
		if sketch.Angle(r.urn[i]) > sketch.Angle(point) {
			t.Fatalf("the urn is out of order at %d", i)
		}
	}
	for _, octaves := range []int{0, 5} {
		var counted, drawn [points]float64
		for range draws {
			for i, b := range n.draw(r, anchor, 8, crowd, octaves)[1:] {
				counted[b] += r.standsFor[i+1] / draws
				drawn[b]++
			}
		}
		for b := range int32(points) {
			want := crowd / points
			if b == anchor || related.Adjacent(anchor, b) {
				want = 0
			}
			// The rarest are drawn 3,000 times, which leaves an error of some 2%.
			if math.Abs(counted[b]-want) > 0.08*want {
				t.Errorf("with %d octaves, point %d counts for %v, not %v", octaves, b, counted[b], want)
			}
		}
		next := r.urn[(n.place[anchor]+1)%points]
		if isFavoured := drawn[next] > 3*10*draws/points; isFavoured != (octaves > 0) {
			t.Errorf("with %d octaves, the next point is drawn %v times", octaves, drawn[next])
		}
	}
}

// The models differ by rounding alone: from one seed they start alike, and take the same first steps.
func TestModelsDescendAlike(t *testing.T) {
	const points = 31
	g := binaryTree(points).Graph()
	for _, epochs := range []int{0, 3} {
		descend := func(space pointset.Space) *pointset.Sketch {
			c := pointset.New(space, points, 2)
			settings := RankSettings{IsAnnealed: true, Epochs: epochs, Negatives: 10, Rate: 0.01, Seed: 4}
			if err := Rank(t.Context(), c, g, settings); err != nil {
				t.Fatal(err)
			}
			return pointset.NewSketch(c)
		}
		want := descend(pointset.HTiling)
		for _, space := range []pointset.Space{pointset.Poincare, pointset.Lorentz, pointset.HalfSpace, pointset.LTiling} {
			got := descend(space)
			for a := range int32(points) {
				if !(math.Abs(got.Radius(a)/want.Radius(a)-1) < 1e-6 && math.Abs(got.Angle(a)-want.Angle(a)) < 1e-6) {
					t.Fatalf("after %d epochs in %s, point %d has the radius %v and the angle %v, not %v and %v",
						epochs, space, a, got.Radius(a), got.Angle(a), want.Radius(a), want.Angle(a))
				}
			}
		}
	}
}
