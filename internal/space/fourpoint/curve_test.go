package fourpoint

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/testkit/graphtest"
	"github.com/hyptool/hyptool/internal/testkit/metrictest"
)

// curveByHops gives the share and the mean of each size, by brute force.
func curveByHops(g adjacency.Graph) map[float64]Scale {
	n, hops := g.Vertices(), graphtest.Distances(g)
	d := mat.NewDense(n, n, nil)
	d.Apply(func(i, j int, _ float64) float64 { return float64(hops[i][j]) }, d)
	counts, sums, total := make([]float64, n), make([]float64, n), 0.0
	for q, value := range metrictest.Values(d) {
		size := max(hops[q[0]][q[1]], hops[q[0]][q[2]], hops[q[0]][q[3]], hops[q[1]][q[2]], hops[q[1]][q[3]], hops[q[2]][q[3]])
		counts[size]++
		sums[size] += value
		total++
	}
	curve := map[float64]Scale{}
	for size, count := range counts {
		if count > 0 {
			curve[float64(size)] = Scale{Share: count / total, Mean: sums[size] / count}
		}
	}
	return curve
}

func TestSmallCurvesAreExact(t *testing.T) {
	for c := range graphtest.Cases(40, 20) {
		got, want := Curve(t.Context(), team, hops(c.Graph), EffortFor(1, 1<<30), c.Rand), curveByHops(c.Graph)
		if len(got) != len(want) {
			t.Fatalf("seed %d: %v, want %v", c.Seed, got, want)
		}
		for _, s := range got {
			if w := want[s.Size]; s.Mean != w.Mean || s.Share != w.Share || s.Low != s.Mean || s.High != s.Mean {
				t.Fatalf("seed %d: %+v, want %+v", c.Seed, s, w)
			}
		}
	}
}

func TestDrawnCurvesCoverTheTruth(t *testing.T) {
	for name, edges := range map[string]graphtest.Edges{"grid": graphtest.Grid(10, 9), "hubs": graphtest.Attached(seeded(1), 100, 2)} {
		want, covered, all := curveByHops(edges.Graph()), 0, 0
		for seed := range 6 {
			got := Curve(t.Context(), team, hops(edges.Graph()), EffortFor(1, 1<<30), seeded(seed))
			if len(got) != len(want) {
				t.Fatalf("%s: %v, want %v", name, got, want)
			}
			for _, s := range got {
				w := want[math.Round(s.Size)]
				if math.Abs(s.Share/w.Share-1) > 0.1 {
					t.Errorf("%s: %+v, want %+v", name, s, w)
				}
				all++
				if s.Low-1e-9 <= w.Mean && w.Mean <= s.High+1e-9 {
					covered++
				}
			}
		}
		if 100*covered < 85*all {
			t.Errorf("%s: %d of %d intervals cover the mean", name, covered, all)
		}
	}
}

func TestCurvesOfASampleCoverThatOfTheWhole(t *testing.T) {
	if testing.Short() {
		t.Skip("is not short")
	}
	space := hops(graphtest.Attached(seeded(1), 4000, 2).Graph())
	whole := map[float64]float64{}
	for _, s := range Curve(t.Context(), team, space, EffortFor(1, 1<<30), seeded(0)) {
		whole[math.Round(s.Size)] = s.Mean
	}
	covered, all := 0, 0
	for seed := range 25 {
		for _, s := range Curve(t.Context(), team, space, Effort{TableUpTo: 512, Work: 8e9}, seeded(seed)) {
			all++
			if mean := whole[math.Round(s.Size)]; s.Low <= mean && mean <= s.High {
				covered++
			}
		}
	}
	t.Logf("%d of %d intervals cover the mean", covered, all)
	if all < 75 || 100*covered < 88*all {
		t.Error("that is too few")
	}
}

func TestCurveClimbsInThePlaneAndLevelsOffInTheDisk(t *testing.T) {
	points := metrictest.Gaussian(seeded(1), 400, 2, 1, 0)
	points.Scale(3, points)
	disk, err := metric.NewPoints(metrictest.InBall(points), metric.Poincare)
	if err != nil {
		t.Fatal(err)
	}
	growth := func(space metric.Space) float64 {
		curve := Curve(t.Context(), team, space, EffortFor(1, 1<<30), seeded(1))
		return curve[len(curve)/2].Mean / curve[len(curve)/4].Mean
	}
	if flat, curved := growth(cloud(t, points)), growth(disk); flat < 1.5 || curved > 1.15 {
		t.Errorf("twice the size gives %v times the value in the plane, and %v times in the disk", flat, curved)
	}
}
