package metric_test

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/system/parallel"
	"github.com/hyptool/hyptool/internal/testkit/graphtest"
	"github.com/hyptool/hyptool/internal/testkit/metrictest"
)

func TestLandmarksAgreeWithRows(t *testing.T) {
	// So many fill more than one sweep, and end within a panel.
	const n, chosen = 600, 530
	rng := rand.New(rand.NewPCG(1, 1))
	g := graphtest.Attached(rng, n, 2).Graph()
	coordinates := metrictest.Gaussian(rng, n, 3, 1, 1)
	points, _ := metric.NewPoints(coordinates, metric.Angular)
	distances, _ := metric.NewDistances(metrictest.Distances(coordinates, "euclidean"))
	for name, space := range map[string]metric.Space{
		"sweeps":    metric.NewHops(g, metric.HopsBytes(n)),
		"searches":  metric.NewHops(g, 0),
		"lengths":   &metric.Paths{Graph: g, Lengths: metrictest.WithLengths(rng, g).Lengths()},
		"points":    points,
		"distances": distances,
	} {
		members := metric.Draw(rng, n, chosen)
		landmarks := metric.NewLandmarks(t.Context(), parallel.NewTeam(2), space, members)
		got, want := make([]float64, chosen), make([]float64, chosen)
		for _, point := range metric.Draw(rng, n, 20) {
			landmarks(got, point)
			row := make([]float64, n)
			space.Row(row, point)
			for i, member := range members {
				want[i] = row[member]
			}
			if !floats.EqualApprox(got, want, 1e-7) {
				t.Fatalf("%s, point %d: %v, want %v", name, point, got, want)
			}
		}
	}
}
