package gemm

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hyptool/hyptool/internal/system/parallel"
)

func newCrew(tb testing.TB, size int) *parallel.Crew {
	crew := parallel.NewCrew(size)
	tb.Cleanup(crew.Close)
	return crew
}

func filled[T Float](n int, draw func() float64) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = T(draw())
	}
	return values
}

// smallIntegers have sums that are exact in any order, so all kernels must agree.
func smallIntegers(rng *rand.Rand) func() float64 {
	return func() float64 { return float64(rng.IntN(9) - 4) }
}

// guarded returns stale room for a result, and a check that nothing was written past it.
func guarded[T Float](t *testing.T, n int) ([]T, func()) {
	const stale = 12345
	room := filled[T](n+panelWidth, func() float64 { return stale })
	return room[:n:n], func() {
		if slices.ContainsFunc(room[n:], func(x T) bool { return x != stale }) {
			t.Fatal("wrote past the result")
		}
	}
}

func naiveProduct[T Float](s Shape, a, b []T) []T {
	c := make([]T, s.M*s.N)
	for i := range s.M {
		for j := range s.N {
			for k := range s.K {
				x, y := i*s.K+k, k*s.N+j
				if s.TransposeA {
					x = k*s.M + i
				}
				if s.TransposeB {
					y = j*s.K + k
				}
				c[i*s.N+j] += a[x] * b[y]
			}
		}
	}
	return c
}

func checkProducts[T Float](t *testing.T) {
	rng, crew := rand.New(rand.NewPCG(1, 2)), newCrew(t, 2)
	sizes := [][3]int{{0, 3, 4}, {3, 0, 4}, {3, 4, 0}, {801, 7, 16}, {13, 3, 5001}, {9, 131, 203}, {390, 65, 9}}
	// Every height of tile meets every number of vectors.
	for m := 1; m <= 13; m++ {
		for _, n := range []int{8, 16, 32, 48, 64} {
			sizes = append(sizes, [3]int{m, n, 1 + rng.IntN(9)}, [3]int{m, n - 1 - rng.IntN(7), 1 + rng.IntN(19)})
		}
	}
	for _, size := range sizes {
		for form := range 4 {
			s := Shape{size[0], size[1], size[2], form&1 != 0, form&2 != 0}
			a, b := filled[T](s.M*s.K, smallIntegers(rng)), filled[T](s.K*s.N, smallIntegers(rng))
			c, checkGuard := guarded[T](t, s.M*s.N)
			run := Plan(crew, s, c, a, b)
			run()
			run()
			checkGuard()
			if !slices.Equal(c, naiveProduct(s, a, b)) {
				t.Fatalf("%+v: wrong product", s)
			}
		}
	}
}

func TestProducts(t *testing.T) {
	t.Run("float32", checkProducts[float32])
	t.Run("float64", checkProducts[float64])
}

// checkSteady checks that a plan allocates nothing, and that the crew does not change its result.
func checkSteady(t *testing.T, size int, plan func(crew *parallel.Crew, result []float32) func()) {
	t.Helper()
	alone, together := make([]float32, size), make([]float32, size)
	if allocations := testing.AllocsPerRun(1, plan(newCrew(t, 1), alone)); allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
	plan(newCrew(t, 3), together)()
	if !slices.Equal(alone, together) {
		t.Error("the result depends on the size of the crew")
	}
}

func TestProductsAreSteady(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for _, s := range []Shape{{M: 1000, N: 70, K: 9, TransposeB: true}, {M: 16, N: 7, K: 9000, TransposeA: true}} {
		a, b := filled[float32](s.M*s.K, rng.NormFloat64), filled[float32](s.K*s.N, rng.NormFloat64)
		checkSteady(t, s.M*s.N, func(crew *parallel.Crew, c []float32) func() { return Plan(crew, s, c, a, b) })
	}
}

func TestLongSumsStayAccurate(t *testing.T) {
	const terms = 1 << 20
	a, c := filled[float32](terms, func() float64 { return 0.1 }), make([]float32, 1)
	Plan(newCrew(t, 1), Shape{M: 1, N: 1, K: terms, TransposeA: true}, c, a, a)()
	// Added one by one, they would be off by a hundredth.
	if ratio := float64(c[0]) / (0.01 * terms); math.Abs(ratio-1) > 1e-5 {
		t.Errorf("the sum is %v times what it should be", ratio)
	}
}

func benchmark(b *testing.B, multiplications int, run func()) {
	run()
	for b.Loop() {
		run()
	}
	b.ReportMetric(2*float64(multiplications)*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
}

func BenchmarkProduct(b *testing.B) {
	for _, s := range []Shape{
		{M: 8192, N: 128, K: 576}, {M: 128, N: 512, K: 512, TransposeB: true},
		{M: 512, N: 512, K: 128, TransposeA: true},
		{M: 3000, N: 7, K: 16}, {M: 3000, N: 16, K: 7, TransposeB: true}, {M: 16, N: 7, K: 3000, TransposeA: true},
		{M: 1e6, N: 16, K: 50}, {M: 1e6, N: 3, K: 16}, {M: 1e6, N: 2, K: 2}, {M: 50, N: 16, K: 1e6, TransposeA: true},
	} {
		b.Run(fmt.Sprint(s), func(b *testing.B) {
			x, y := filled[float32](s.M*s.K, rand.Float64), filled[float32](s.K*s.N, rand.Float64)
			benchmark(b, s.M*s.N*s.K, Plan(newCrew(b, 0), s, make([]float32, s.M*s.N), x, y))
		})
	}
}
