package realvalued

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/gromov/internal/searchtest"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/resume/ledger"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/system/parallel"
	"github.com/hyptool/hyptool/internal/testkit/graphtest"
	"github.com/hyptool/hyptool/internal/testkit/metrictest"
)

// inBall returns the table of points that lie up to 25 from the centre: at any depth or all
// at one, and in any direction or in a few, so that many tie or coincide.
func inBall(t *testing.T, rng *rand.Rand, n int) (*metric.Table, *mat.Dense) {
	points := metrictest.Gaussian(rng, n, 2+rng.IntN(2)*rng.IntN(4), 1, 0)
	radius, depths, directions := 25*math.Pow(rng.Float64(), 2), float64(rng.IntN(3))/2, rng.IntN(2)*(3+rng.IntN(n))
	for i := range n {
		x := points.RawRowView(i)
		if directions > 0 {
			clear(x)
			x[0], x[1] = math.Sincos(2 * math.Pi * float64(rng.IntN(directions)) / float64(directions))
		}
		floats.Scale(radius*(1-depths*rng.Float64())/floats.Norm(x, 2), x)
	}
	space, err := metric.NewPoints(metrictest.InBall(points), metric.Poincare)
	if err != nil {
		t.Fatal(err)
	}
	table, distances := space.Table(t.Context(), parallel.NewTeam(1), adjacency.Identity(n)), mat.NewDense(n, n, nil)
	for i := range n {
		distances.SetRow(i, table.Row(i))
	}
	return table, distances
}

func TestEveryQuadrupleHasTheShapeOfItsValue(t *testing.T) {
	for c := range graphtest.Cases(300, 4) {
		_, d := inBall(t, c.Rand, 30)
		noise := metric.Rounding * mat.Max(d)
		for range 500 {
			q := c.Rand.Perm(30)
			ab, ac, ad := d.At(q[0], q[1]), d.At(q[0], q[2]), d.At(q[0], q[3])
			bc, bd, cd := d.At(q[1], q[2]), d.At(q[1], q[3]), d.At(q[2], q[3])
			value := ab + cd - max(ac+bd, ad+bc)
			s := shapeAbove(value, noise)
			if value > HyperbolicCeiling+noise || value > 0 && (ac < s.side || ab < s.diagonal || math.Abs(ac+bd-ad-bc) > s.window) {
				t.Fatalf("seed %d: %v has the value %v, but not the shape %+v", c.Seed, q[:4], value, s)
			}
		}
	}
}

func TestWindowsMatchBruteForce(t *testing.T) {
	for c := range graphtest.Cases(200, 4) {
		n := 4 + c.Rand.IntN(30)
		if c.Seed%40 == 0 {
			n += apexesInWave
		}
		table, distances := inBall(t, c.Rand, n)
		want, noise := 2*metrictest.Delta(distances), metric.Rounding*mat.Max(distances)
		// The windows are tightest when the answer is nearly known.
		known, kept := want*[]float64{0, 0.9, 1 - 1e-9}[c.Seed%3], ledger.New()
		var found [3]Candidate
		for run := range found {
			p := &Problem{Team: parallel.NewTeam(3 - run)}
			p.Bounds = Bounds{Best: Candidate{Value: known}, Upper: HyperbolicCeiling, noise: noise}
			ctx, isStopped := t.Context(), run == 1
			if run > 0 {
				p.Ledger = kept
			}
			if isStopped {
				ctx = searchtest.EndAfter(c.Rand.IntN(n * n))
			}
			p.searchWindows(ctx, table, func() ledger.Key { return ledger.Key{} })
			if p.Upper < want-2*noise || p.Best.Value > want+noise || !isStopped && p.Upper != p.Best.Value {
				t.Fatalf("seed %d, run %d: %v to %v, want %v", c.Seed, run, p.Best, p.Upper, want)
			}
			found[run] = p.Best
		}
		q := found[0].Quad
		attained := 2 * metrictest.Value(distances, [4]int{int(q[0]), int(q[1]), int(q[2]), int(q[3])})
		if found[0] != found[2] || found[0].Value > known && math.Abs(attained-found[0].Value) > noise {
			t.Fatalf("seed %d: %v, of which the first attains %v", c.Seed, found, attained)
		}
	}
}
