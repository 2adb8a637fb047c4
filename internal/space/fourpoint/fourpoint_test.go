package fourpoint

import (
	"context"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/system/parallel"
	"github.com/hyptool/hyptool/internal/testkit/graphtest"
	"github.com/hyptool/hyptool/internal/testkit/metrictest"
)

var team = parallel.NewTeam(2)

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 3)) }

func hops(g adjacency.Graph) metric.Space { return metric.NewHops(g, 1<<30) }

func cloud(t *testing.T, points *mat.Dense) metric.Space {
	t.Helper()
	space, err := metric.NewPoints(points, metric.Euclidean)
	if err != nil {
		t.Fatal(err)
	}
	return space
}

func counted(t *testing.T, space metric.Space) *Survey {
	t.Helper()
	return Take(t.Context(), team, space, Effort{CountUpTo: space.Len()}, seeded(0))
}

func TestCountMatchesBruteForce(t *testing.T) {
	for c := range graphtest.Cases(60, 22) {
		g := metrictest.WithLengths(c.Rand, c.Graph)
		got, n := counted(t, &metric.Paths{Graph: c.Graph, Lengths: g.Lengths()}), g.NodeCount()
		distances := metrictest.Paths(g)
		noise := 1e-12 * mat.Max(distances)
		var values []float64
		sums := make([]float64, n)
		for quad, value := range metrictest.Values(distances) {
			values = append(values, value)
			for _, v := range quad {
				sums[v] += value
			}
		}
		for v, sum := range sums {
			if want := sum / float64(4*len(values)/n); math.Abs(got.PointMeans[v]-want) > noise {
				t.Fatalf("seed %d: point %d has mean %v, want %v", c.Seed, v, got.PointMeans[v], want)
			}
		}
		// The count below each bin's end may differ only by values within rounding of it.
		below := int64(0)
		for i, bin := range got.Bins {
			below += bin.Count
			var least, most int64
			for _, value := range values {
				if value < float64(i+1)*got.Width-noise {
					least++
				}
				if value < float64(i+1)*got.Width+noise {
					most++
				}
			}
			if below < least || below > most {
				t.Fatalf("seed %d: %d values up to bin %d, want %d to %d", c.Seed, below, i, least, most)
			}
		}
		if want := metrictest.Delta(distances); math.Abs(got.Max-want) > noise || below != int64(len(values)) || len(got.Bins) > mostBins {
			t.Fatalf("seed %d: %d values in %d bins up to %v, want %d up to %v", c.Seed, below, len(got.Bins), got.Max, len(values), want)
		}
	}
}

func TestRoundingLeavesATreeAtZero(t *testing.T) {
	rng := seeded(1)
	line := metrictest.Gaussian(rng, 40, 1, 1, 0)
	if got := counted(t, cloud(t, line)); got.Max != 0 {
		t.Errorf("points on a line have a value of %v", got.Max)
	}
}

func TestIntervalCoversTheMean(t *testing.T) {
	if testing.Short() {
		t.Skip("is not short")
	}
	const n, trials = 200, 400
	rng := seeded(1)
	spaces := map[string]metric.Space{
		"grid":      hops(graphtest.Grid(20, 10).Graph()),
		"hubs":      hops(graphtest.Attached(rng, n, 2).Graph()),
		"near-tree": hops(graphtest.Attached(rng, n, 1).Sprinkle(rng, n, 3).Graph()),
		"clusters":  cloud(t, metrictest.Gaussian(rng, n, 5, 4, 3)),
	}
	efforts := map[string]Effort{
		"one table":   {Samples: 2000, TableUpTo: n, Work: 1e9},
		"batches":     {Samples: 5000, TableUpTo: 128, Work: 4e9},
		"few batches": {Samples: 2000, TableUpTo: 64, Work: 1e9},
	}
	for name, space := range spaces {
		whole := counted(t, space)
		truth := whole.Total().Mean()
		for how, effort := range efforts {
			covered := 0
			for seed := range trials {
				s := Take(t.Context(), team, space, effort, seeded(seed))
				if low, high := s.Interval(0.95, whole.Max); low <= truth && truth <= high {
					covered++
				}
				if s.Counted() || s.Total().Count != int64(effort.Samples) {
					t.Fatalf("%s, %s: drew %d sets", name, how, s.Total().Count)
				}
			}
			// The limits are three standard errors on either side of 95%. A few small batches
			// of a near-tree often hold only zeros, and the rule of three errs on the safe side.
			share, mayBeWide := float64(covered)/trials, name == "near-tree" && how == "few batches"
			if t.Logf("%s, %s: %.3f", name, how, share); share < 0.917 || share > 0.983 && !mayBeWide {
				t.Errorf("%s, %s: %v of the intervals cover the mean", name, how, share)
			}
		}
	}
}

func TestIntervalWithoutSpread(t *testing.T) {
	// One square in a long path is so rare that a small sample sees none.
	edges := graphtest.Grid(150, 1)
	edges.Add(0, 3)
	space := hops(edges.Graph())
	truth := counted(t, space).Total().Mean()
	for _, samples := range []int{1, 2, 3, 500} {
		s := Take(t.Context(), team, space, Effort{Samples: samples, TableUpTo: 150, Work: 1e9}, seeded(1))
		if low, high := s.Interval(0.95, 1); s.Max != 0 || low != 0 || high < truth || high > min(1, 3/float64(samples)) {
			t.Errorf("%d samples up to %v give %v to %v, around %v", samples, s.Max, low, high, truth)
		}
	}
}

func TestEstimatedPointMeans(t *testing.T) {
	// With few points, each is often a landmark itself.
	for _, space := range []metric.Space{hops(graphtest.Grid(4, 3).Graph()), cloud(t, metrictest.Gaussian(seeded(2), 90, 3, 3, 2))} {
		want := counted(t, space).PointMeans
		means, standardErrors := EstimatePointMeans(t.Context(), team, space, 2e10, seeded(1))
		for v := range want {
			if math.Abs(means[v]-want[v]) > 4*standardErrors[v] || standardErrors[v] > 0.03*want[v] {
				t.Errorf("point %d has %v ± %v, want %v", v, means[v], standardErrors[v], want[v])
			}
		}
	}
}

func TestThreadsChangeNothing(t *testing.T) {
	space := cloud(t, metrictest.Gaussian(seeded(1), 70, 3, 2, 2))
	for _, effort := range []Effort{{CountUpTo: 70}, {Samples: 9999, TableUpTo: 70, Work: 1e9}, {Samples: 9999, TableUpTo: 64, Work: 3e9}} {
		one, five := Take(t.Context(), parallel.NewTeam(1), space, effort, seeded(1)), Take(t.Context(), parallel.NewTeam(5), space, effort, seeded(1))
		if !reflect.DeepEqual(one, five) {
			t.Errorf("%+v: the surveys differ", effort)
		}
	}
}

func TestEndedContextGivesNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	space := hops(graphtest.Grid(10, 10).Graph())
	for _, effort := range []Effort{{CountUpTo: 100}, {Samples: 99, TableUpTo: 100, Work: 1e9}, {Samples: 99, TableUpTo: 64, Work: 1e9}} {
		if Take(ctx, team, space, effort, seeded(1)) != nil {
			t.Errorf("%+v gave a survey", effort)
		}
	}
	if means, _ := EstimatePointMeans(ctx, team, space, 1e9, seeded(1)); means != nil || Glance(ctx, team, space, seeded(1)) != nil {
		t.Error("an estimate came from no samples")
	}
}
