package generators

import (
	"math"
	"math/cmplx"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
)

// poincareDistance shares no formula with the generator.
func poincareDistance(p, q point) float64 {
	z, w := cmplx.Rect(math.Tanh(p.radius/2), p.angle), cmplx.Rect(math.Tanh(q.radius/2), q.angle)
	return 2 * math.Asinh(cmplx.Abs(z-w)*math.Cosh(p.radius/2)*math.Cosh(q.radius/2))
}

func TestBandsFindExactlyThePairsWithinTheRadius(t *testing.T) {
	skipIfShort(t)
	for i, c := range []struct {
		nodes            int
		degree, exponent float64
	}{{2, 0.5, 3}, {50, 24.5, 3}, {300, 40, 2.01}, {600, 1, 20}, {800, 10, 2.5}, {800, 6, 4}} {
		space := discFor(c.degree/float64(c.nodes-1), c.exponent)
		points := space.scatter(seed(i).random("hrg"), c.nodes)
		var want [][2]int
		for u := range points {
			for v := u + 1; v < c.nodes; v++ {
				if poincareDistance(points[u], points[v]) <= space.radius {
					want = append(want, [2]int{u, v})
				}
			}
		}
		if got := edgesOf(must(HyperbolicRandom(t.Context(), c.nodes, c.degree, c.exponent, seed(i)))); !slices.Equal(got, want) {
			t.Errorf("%+v: %d edges, and trying all pairs gives %d", c, len(got), len(want))
		}
	}
}

func TestTheDiscGivesTheChanceAskedFor(t *testing.T) {
	skipIfShort(t)
	const pairs = 100_000
	for _, exponent := range []float64{2.01, 3, 20} {
		for _, chance := range []float64{0.5, 0.1, 0.01} {
			space, rng, near := discFor(chance, exponent), seed(1).random(""), 0
			draw := func() point {
				cosh := 1 + rng.Float64()*(math.Cosh(space.alpha*space.radius)-1)
				return point{angle: 2 * math.Pi * rng.Float64(), radius: math.Acosh(cosh) / space.alpha}
			}
			for range pairs {
				if poincareDistance(draw(), draw()) <= space.radius {
					near++
				}
			}
			wantBinomial(t, "pairs that are near", near, pairs, chance)
		}
	}
}

// The limit is (2/π) ξ² exp(−R/2), with ξ = α / (α − ½) (Krioukov et al., 2010).
func TestALargeDiscMeetsTheClosedForm(t *testing.T) {
	skipIfShort(t)
	const chance = 1e-9
	for _, exponent := range []float64{2.5, 3, 7, 20} {
		space := discFor(chance, exponent)
		xi := space.alpha / (space.alpha - 0.5)
		if limit := 2 / math.Pi * xi * xi * math.Exp(-space.radius/2); math.Abs(limit/chance-1) > 1e-3 {
			t.Errorf("exponent %v: the closed form gives %v", exponent, limit)
		}
	}
}

func TestHyperbolicDegreesHaveTheirMeanAndTail(t *testing.T) {
	skipIfShort(t)
	const nodes, degree, tail = 60_000, 12, 600
	for _, exponent := range []float64{2.5, 3} {
		degrees := degreesOf(must(HyperbolicRandom(t.Context(), nodes, degree, exponent, seed(1))))
		// Hill's estimate has a standard error of (γ − 1) / √tail.
		sum := 0.0
		for _, d := range degrees[:tail] {
			sum += math.Log(d / degrees[tail])
		}
		if estimate := 1 + tail/sum; math.Abs(estimate-exponent) > 3*(exponent-1)/math.Sqrt(tail) {
			t.Errorf("the exponent is %v, want %v", estimate, exponent)
		}
		// An edge counts at both ends, which doubles the standard error.
		if mean, sd := stat.MeanStdDev(degrees, nil); math.Abs(mean-degree) > 3*2*sd/math.Sqrt(nodes) {
			t.Errorf("exponent %v: the average degree is %v, want %v", exponent, mean, degree)
		}
	}
}
