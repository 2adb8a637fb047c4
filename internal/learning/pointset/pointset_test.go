package pointset

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/hyptool/hyptool/internal/system/parallel"
	"github.com/hyptool/hyptool/manifold"
)

var team = parallel.NewTeam(2)

// walk grows a random tree of points: each takes so many steps from an earlier one, and some take none.
func walk(space Space, dim, steps int, rng *rand.Rand) Set {
	const points = 60
	c := New(space, points, dim)
	atA, atB := make([]float64, c.Shape().Width()), make([]float64, c.Shape().Width())
	Scatter(c, rng, 1)
	for a := int32(3); a < points; a++ {
		from := rng.Int32N(a)
		switch c := c.(type) {
		case *Floats:
			copy(c.Point(a), c.Point(from))
		case *LTiles:
			copy(c.Point(a), c.Point(from))
		case *HTiles:
			c.Points[a] = *manifold.NewHPoint(c.Points[from].Parts())
		}
		for range rng.IntN(4) * steps {
			c.Gradient(atA, atB, a, rng.Int32N(a))
			for i := range atA {
				if atA[i] *= rng.Float64(); space == HTiling {
					atA[i] += rng.NormFloat64() / 10
				}
			}
			if space == Lorentz || space == LTiling {
				atA[len(atA)-1] += rng.NormFloat64() / 1000
			}
			c.Move(a, atA)
		}
	}
	return c
}

func eachCloud(t *testing.T, check func(c Set)) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, space := range Spaces {
		for _, dim := range []int{2, 4} {
			check(walk(space, dim, 1, rng))
			if space.Tiled() {
				check(walk(space, dim, 10, rng))
				far := walk(space, dim, 300, rng)
				if check(far); Reach(far) < 800 {
					t.Errorf("%v reaches only %v", far.Shape(), Reach(far))
				}
			}
		}
	}
}

func TestRowsAgreeWithDistances(t *testing.T) {
	eachCloud(t, func(c Set) {
		read, row := NewRows(c, team).Reader(), make([]float64, c.Shape().Points)
		for a := range int32(len(row)) {
			read(row, a)
			for b, got := range row {
				if want := c.Distance(a, int32(b)); !(math.Abs(got-want) < 1e-10) {
					t.Fatalf("%v: %d and %d are %v apart, not %v", c.Shape(), a, b, want, got)
				}
			}
		}
	})
}

func TestRowsOfPointsPastTheRangeOfFloats(t *testing.T) {
	c := New(HTiling, 5, 2).(*HTiles)
	for a, level := range []int{3000, 3000, 2999, -3000} {
		c.Points[a] = *manifold.NewHPoint(level, []*big.Int{big.NewInt(int64(a * a))}, []float64{0.25, 1.5})
	}
	read, row := NewRows(c, team).Reader(), make([]float64, 5)
	for a := range int32(5) {
		read(row, a)
		for b, got := range row {
			if want := c.Distance(a, int32(b)); !(math.Abs(got-want) < 1e-10) {
				t.Errorf("%d and %d are %v apart, not %v", a, b, want, got)
			}
		}
	}
}

func TestSketchAgreesWithDistances(t *testing.T) {
	eachCloud(t, func(c Set) {
		sketch, all := NewSketch(c), make([]int32, c.Shape().Points)
		for b := range all {
			all[b] = int32(b)
		}
		nearness := make([]float64, len(all))
		for _, a := range all {
			sketch.Nearness(nearness, a, all)
			for b, got := range nearness {
				if want := math.Exp(-c.Distance(a, int32(b))); !(math.Abs(got-want) <= 1e-5*want+1e-300) {
					t.Fatalf("%v: %d and %d have the nearness %v, not %v", c.Shape(), a, b, want, got)
				}
			}
		}
	})
}

func TestASeedScattersAlikeInEveryModel(t *testing.T) {
	var want float64
	for _, space := range Spaces[1:] {
		c := New(space, 2, 2)
		Scatter(c, rand.New(rand.NewPCG(3, 3)), 2)
		if got := c.Distance(0, 1) + 10*c.Radius(1); want == 0 {
			want = got
		} else if math.Abs(got-want) > 1e-12 {
			t.Errorf("%s gives %v, not %v", space, got, want)
		}
	}
}

func TestRoundingUndoesConversion(t *testing.T) {
	for _, space := range []Space{Poincare, Lorentz, HalfSpace} {
		c := walk(space, 3, 3, rand.New(rand.NewPCG(2, 2))).(*Floats)
		got := make([]float64, c.width)
		for a, p := range InHTiles(c, team)[0] {
			Round(got, &p, space)
			for i, want := range c.Point(int32(a)) {
				if math.Abs(got[i]-want) > 1e-14*max(1, c.Point(int32(a))[0], math.Abs(want)) {
					t.Fatalf("%s: %v came back as %v", space, c.Point(int32(a)), got)
				}
			}
		}
	}
}

func TestFloatsStopAtTheirLimit(t *testing.T) {
	for _, space := range []Space{Poincare, Lorentz, HalfSpace} {
		c := New(space, 2, 2)
		Scatter(c, rand.New(rand.NewPCG(4, 4)), 1)
		atA, atB := make([]float64, c.Shape().Width()), make([]float64, c.Shape().Width())
		for range 2000 {
			c.Gradient(atA, atB, 0, 1)
			c.Move(0, atA)
		}
		if d := c.Distance(0, 1); !(d > 30 && d < 1000) {
			t.Errorf("%s: the distance is %v", space, d)
		}
	}
}

func TestQuickLog(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	for range 100_000 {
		x := math.Exp(rng.NormFloat64() * math.Pow(10, 3*rng.Float64()-1))
		if got, want := quickLog(x), math.Log(x); math.Abs(got-want) > 5e-16*max(1, math.Abs(want)) {
			t.Fatalf("log %v is %v, not %v", x, want, got)
		}
	}
}
