package report

import (
	"math"
	"slices"
	"testing"

	"github.com/hyptool/hyptool/gromov"
	"github.com/hyptool/hyptool/internal/testkit/graphtest"
	"github.com/hyptool/hyptool/internal/testkit/metrictest"
)

func TestWitnessPairsGiveDeltaAlongRealPaths(t *testing.T) {
	for c := range graphtest.Cases(60, 25) {
		g := metrictest.WithLengths(c.Rand, c.Graph)
		distances := metrictest.Paths(g)
		r := must(OfGraph(t.Context(), g, Options{Search: gromov.Options{Weighted: true}, NullModels: -1}))
		pairs := r.WitnessPairs
		if r.Measurement.Delta == 0 {
			continue
		}
		sum := func(pairing int) float64 { return pairs[2*pairing].Distance + pairs[2*pairing+1].Distance }
		noise := 1e-12 * sum(0)
		if math.Abs((sum(0)-sum(1))/2-r.Measurement.Delta) > noise || sum(1) < sum(2) {
			t.Fatalf("seed %d: %+v beside δ = %v", c.Seed, pairs, r.Measurement.Delta)
		}
		for i, pair := range pairs {
			length := 0.0
			for step := 1; step < len(pair.Path); step++ {
				weight, isEdge := g.Weight(pair.Path[step-1], pair.Path[step])
				if length += weight; !isEdge {
					t.Fatalf("seed %d: %v is no path", c.Seed, pair.Path)
				}
			}
			ends := []int64{corners(pairs)[witnessPairs[i][0]], corners(pairs)[witnessPairs[i][1]]}
			want := distances.At(int(pair.From), int(pair.To))
			if math.Abs(length-want)+math.Abs(pair.Distance-want) > noise ||
				!slices.Equal(ends, []int64{pair.From, pair.To}) || !slices.Equal(ends, []int64{pair.Path[0], pair.Path[len(pair.Path)-1]}) {
				t.Fatalf("seed %d: %+v has length %v, want %v between %v", c.Seed, pair, length, want, ends)
			}
		}
		pageOf(t, r, nil)
	}
}

func TestTheMapOfFourPointsKeepsTheirDistances(t *testing.T) {
	points := metrictest.Gaussian(seeded(1), 8, 2, 1, 0)
	pairs := must(OfPoints(t.Context(), points, "", Options{NullModels: -1})).WitnessPairs
	places := witnessMap(pairs, func(int64) string { return "" }).Places
	for i, pair := range pairs {
		from, to := places[witnessPairs[i][0]], places[witnessPairs[i][1]]
		if got := math.Hypot(from.X-to.X, from.Y-to.Y); math.Abs(got-pair.Distance) > 1e-6 || pair.Path != nil {
			t.Errorf("%+v is drawn %v long", pair, got)
		}
	}
}
