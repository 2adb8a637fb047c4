package manifold

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// sampler draws from one ball.
type sampler struct {
	*rand.Rand
	Poincare
	dimension int
}

func eachSampler(rounds int, test func(s sampler)) {
	random := rand.New(rand.NewPCG(1, 1))
	for range rounds {
		curvatures := []float64{1, 0.1, 2, 1e-30, 1e12}
		test(sampler{random, Poincare{curvatures[random.IntN(len(curvatures))]}, 1 + random.IntN(8)})
	}
}

func (s sampler) radius() float64 { return 1 / math.Sqrt(s.C) }

func (s sampler) vector(length float64) []float64 {
	v := make([]float64, s.dimension)
	for i := range v {
		v[i] = s.NormFloat64()
	}
	return times(length/floats.Norm(v, 2), v)
}

// point is short of the boundary by up to so many powers of ten.
func (s sampler) point(digits float64) []float64 {
	return s.Project(nil, s.vector(s.radius()*(1-math.Pow(10, -digits*s.Float64()))))
}

func times(r float64, x []float64) []float64 { return floats.ScaleTo(make([]float64, len(x)), r, x) }

func wantNear(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if gap := floats.Distance(got, want, 2); !(gap <= tolerance) {
		t.Fatalf("%s: got %v, want %v, which is %.3g times the tolerance", what, got, want, gap/tolerance)
	}
}

// A law's first result is rounded, and the next step stretches that by up to λ of the
// points in it. So that is what the tolerances grow with.
func TestGyrogroupLaws(t *testing.T) {
	eachSampler(3000, func(s sampler) {
		digits := []float64{1, 4, 9}[s.IntN(3)]
		x, y, z, origin := s.point(digits), s.point(1), s.point(1), make([]float64, s.dimension)
		add := func(x, y []float64) []float64 { return s.Add(nil, x, y) }
		gyr := func(x, y, v []float64) []float64 { return s.Gyrate(nil, x, y, v) }
		tight := 1e-14 * s.radius()
		loose := tight / (s.margin(x) * s.margin(y))
		r, q := s.NormFloat64(), s.NormFloat64()

		wantNear(t, "identity", add(origin, x), x, tight)
		wantNear(t, "inverse", add(times(-1, x), x), origin, 0)
		wantNear(t, "left cancellation", add(times(-1, x), add(x, y)), y, loose)
		wantNear(t, "gyrocommutativity", add(x, y), gyr(x, y, add(y, x)), tight)
		wantNear(t, "gyroassociativity", add(x, add(y, z)), add(add(x, y), gyr(x, y, z)), tight/(s.margin(y)*s.margin(z)))
		wantNear(t, "loop property", gyr(add(x, y), y, z), gyr(x, y, z), tight/s.margin(y))
		wantNear(t, "automorphism", gyr(x, y, add(y, z)), add(gyr(x, y, y), gyr(x, y, z)), tight/s.margin(y))
		wantNear(t, "inverse gyration", gyr(y, x, gyr(x, y, z)), z, tight)
		wantNear(t, "distributivity", s.Scale(nil, r+q, y), add(s.Scale(nil, r, y), s.Scale(nil, q, y)), tight/s.margin(s.Scale(nil, r, y)))
		wantNear(t, "isometry", []float64{s.Distance(add(x, y), add(x, z))}, []float64{s.Distance(y, z)}, 4*loose/s.margin(z))
		wantNear(t, "Exp of Log", s.Exp(nil, x, s.Log(nil, x, y)), y, loose)
		wantNear(t, "Exp0 of Log0", s.Exp0(nil, s.Log0(nil, x)), x, tight)

		back, share := s.Log(nil, y, x), 1.4*s.Float64()-0.2
		wantNear(t, "transport of a step", s.Transport(nil, x, y, s.Log(nil, x, y)), times(-1, back), 1e-14*floats.Norm(back, 2))
		on, length := s.Geodesic(nil, x, y, share), s.Distance(x, y)
		wantNear(t, "geodesic", []float64{s.Distance(x, on), s.Distance(on, y)}, []float64{math.Abs(share) * length, math.Abs(1-share) * length}, 4*tight/s.margin(on))
		wantNear(t, "midpoint of two", s.Midpoint(nil, [][]float64{x, y}, nil), s.Geodesic(nil, x, y, 0.5), tight)
	})
}

func TestFlatLimit(t *testing.T) {
	eachSampler(200, func(s sampler) {
		for _, c := range []float64{0, 5e-324, 1e-300, 1e-20, 1e-10, 1e-5} {
			b, x, y, v, tolerance := Poincare{c}, s.vector(1), s.vector(2), s.vector(1), 1e-14+50*c
			sum, gap := floats.AddTo(s.vector(1), x, y), floats.SubTo(s.vector(1), y, x)
			third := floats.AddScaledTo(s.vector(1), x, 1.0/3, gap)
			mean, variance := b.FrechetMean(nil, [][]float64{x, y}, []float64{2, 1})
			wantNear(t, "Add", b.Add(nil, x, y), sum, tolerance)
			wantNear(t, "Exp", b.Exp(nil, x, y), sum, tolerance)
			wantNear(t, "Log", b.Log(nil, x, y), gap, tolerance)
			wantNear(t, "Scale", b.Scale(nil, -3, x), times(-3, x), tolerance)
			wantNear(t, "Transport", b.Transport(nil, x, y, v), v, tolerance)
			wantNear(t, "Geodesic", b.Geodesic(nil, x, y, 1.0/3), third, tolerance)
			wantNear(t, "Midpoint", b.Midpoint(nil, [][]float64{x, y}, []float64{2, 1}), third, tolerance)
			wantNear(t, "FrechetMean", mean, third, tolerance)
			wantNear(t, "Distance and variance", []float64{b.Distance(x, y), variance}, []float64{2 * floats.Norm(gap, 2), 8 * floats.Dot(gap, gap) / 9}, tolerance)
		}
	})
}

// The variance is strictly convex, so the mean is the one point where the steps to the points cancel.
func TestFrechetMeanBalancesThePoints(t *testing.T) {
	eachSampler(300, func(s sampler) {
		points, weights := make([][]float64, 1+s.IntN(9)), []float64{}
		digits, shift := []float64{1, 6, 14}[s.IntN(3)], s.point(8*float64(s.IntN(2)))
		for i := range points {
			points[i], weights = s.Add(nil, shift, s.point(digits)), append(weights, s.ExpFloat64())
		}
		mean, variance := s.FrechetMean(nil, points, weights)
		pull, squares, alpha := make([]float64, s.dimension), 0.0, s.margin(mean)
		for i, x := range points {
			step := times(2/alpha, s.Log(nil, mean, x))
			floats.AddScaled(pull, weights[i]/floats.Sum(weights), step)
			squares += weights[i] / floats.Sum(weights) * floats.Dot(step, step)
		}
		wantNear(t, "pull", pull, make([]float64, s.dimension), 1e-12*s.radius()/alpha)
		wantNear(t, "variance", []float64{variance}, []float64{squares}, 1e-13*squares)
	})
}

func TestResultsMayReplaceArguments(t *testing.T) {
	eachSampler(20, func(s sampler) {
		for i, method := range []func(dst, x, y, v []float64) []float64{
			s.Gyrate, s.Transport,
			func(dst, x, y, _ []float64) []float64 { return s.Add(dst, x, y) },
			func(dst, x, y, _ []float64) []float64 { return s.Exp(dst, x, y) },
			func(dst, x, y, _ []float64) []float64 { return s.Log(dst, x, y) },
			func(dst, x, _, _ []float64) []float64 { return s.Scale(dst, 2, x) },
			func(dst, x, y, _ []float64) []float64 { return s.Geodesic(dst, x, y, 0.3) },
			func(dst, x, y, _ []float64) []float64 { return s.Geodesic(dst, x, y, 2) },
			func(dst, x, y, v []float64) []float64 { return s.Midpoint(dst, [][]float64{x, y, v}, nil) },
		} {
			for replaced := range 3 {
				args := [][]float64{s.point(1), s.point(1), s.point(1)}
				want := method(nil, args[0], args[1], args[2])
				if method(args[replaced], args[0], args[1], args[2]); !slices.Equal(args[replaced], want) {
					t.Fatalf("method %d into argument %d", i, replaced)
				}
			}
		}
	})
}

func TestResultsStayInside(t *testing.T) {
	eachSampler(500, func(s sampler) {
		x, y, far := s.Project(nil, s.vector(1e200)), s.point(17), s.vector(s.radius()*math.Pow(10, 100*s.Float64()))
		mean, _ := s.FrechetMean(nil, [][]float64{x, y, x}, nil)
		for i, result := range [][]float64{
			x, mean, s.Exp0(nil, far), s.Exp(nil, x, far), s.Exp(nil, x, times(-1e9, x)), s.Add(nil, x, y), s.Scale(nil, 1e6, y),
			s.Geodesic(nil, x, y, 0.01), s.Geodesic(nil, x, y, -50), s.Midpoint(nil, [][]float64{x, x}, nil),
		} {
			if !s.Contains(result) {
				t.Fatalf("result %d is %v at c = %v", i, result, s.C)
			}
		}
	})
}

func TestBadArgumentsGiveNaN(t *testing.T) {
	b, in, out := Poincare{1}, []float64{0.5}, []float64{1}
	mean, _ := b.FrechetMean(nil, [][]float64{in, out}, nil)
	for i, result := range slices.Concat(
		[]float64{b.Distance(in, out), Poincare{-1}.Distance(in, in)}, mean, b.Add(nil, in, out), b.Log0(nil, out), b.Exp(nil, out, in), b.Gyrate(nil, out, in, in),
		b.Midpoint(nil, [][]float64{in, in}, []float64{2, -1}), b.Midpoint(nil, [][]float64{in}, []float64{0}), b.Project(nil, []float64{math.Inf(1)}),
	) {
		if !math.IsNaN(result) {
			t.Errorf("result %d is %v", i, result)
		}
	}
}
