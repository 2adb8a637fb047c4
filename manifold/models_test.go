package manifold

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// mover is a pair of points in one model.
type mover struct {
	tangent  int
	gradient func(atX, atY []float64) float64
	// move steps both points, and returns them in the ball.
	move func(atX, atY []float64) (x, y []float64)
}

type floatModel interface {
	Gradient(atX, atY, x, y []float64) float64
	Exp(dst, x, v []float64) []float64
}

func floatMover(m floatModel, x, y []float64, toBall func([]float64) []float64) mover {
	return mover{len(x), func(atX, atY []float64) float64 { return m.Gradient(atX, atY, x, y) },
		func(atX, atY []float64) (_, _ []float64) {
			return toBall(m.Exp(nil, x, atX)), toBall(m.Exp(nil, y, atY))
		}}
}

func moversOf(x, y []float64) map[string]mover {
	var l Lorentz
	fromLorentz := func(x []float64) []float64 { return l.ToPoincare(nil, x) }
	fromHalf := func(x []float64) []float64 { return fromLorentz(l.FromHalfSpace(nil, x)) }
	lx, ly := l.FromPoincare(nil, x), l.FromPoincare(nil, y)
	hx, hy := l.ToHalfSpace(nil, lx), l.ToHalfSpace(nil, ly)
	p, q := NewHPoint(0, nil, hx), NewHPoint(0, nil, hy)
	movers := map[string]mover{
		"ball":        floatMover(Poincare{C: 1}, x, y, slices.Clone),
		"hyperboloid": floatMover(l, lx, ly, fromLorentz),
		"half-space":  floatMover(HalfSpace{}, hx, hy, fromHalf),
		"H-tiling": {len(x), func(atX, atY []float64) float64 { return p.Gradient(atX, atY, q) }, func(atX, atY []float64) (_, _ []float64) {
			p.Move(atX)
			q.Move(atY)
			return fromHalf(p.HalfSpace(nil)), fromHalf(q.HalfSpace(nil))
		}},
	}
	if len(x) == 2 {
		p, q := p.LPoint(), NewLPoint(big.NewFloat(ly[1]), big.NewFloat(ly[2]))
		movers["L-tiling"] = mover{3, func(atX, atY []float64) float64 { return p.Gradient(atX, atY, q) }, func(atX, atY []float64) (_, _ []float64) {
			p.Move(atX)
			q.Move(atY)
			return fromLorentz(p.Lorentz(nil)), fromLorentz(q.Lorentz(nil))
		}}
	}
	return movers
}

func gaussians(rng *rand.Rand, n int, size float64) []float64 {
	v := make([]float64, n)
	for i := range v {
		v[i] = size * rng.NormFloat64()
	}
	return v
}

// The ball's geodesics are held against geoopt.
func TestEveryModelStepsAlongTheGeodesic(t *testing.T) {
	rng, ball := rand.New(rand.NewPCG(1, 1)), Poincare{C: 1}
	for range 500 {
		n := 1 + rng.IntN(4)
		x, y := ball.Exp0(nil, gaussians(rng, n, 0.6)), ball.Exp0(nil, gaussians(rng, n, 0.6))
		distance, step := ball.Distance(x, y), math.Pow(rng.Float64(), 3)*4
		for name, m := range moversOf(x, y) {
			atX, atY := make([]float64, m.tangent), make([]float64, m.tangent)
			checkWithin(t, name+": distance", []float64{m.gradient(atX, atY)}, []float64{distance}, 1e-12)
			floats.Scale(-step, atX)
			floats.Scale(-step, atY)
			movedX, movedY := m.move(atX, atY)
			checkWithin(t, name+": x", movedX, ball.Geodesic(nil, x, y, step/distance), 1e-11/min(distance, 1))
			checkWithin(t, name+": y", movedY, ball.Geodesic(nil, y, x, step/distance), 1e-11/min(distance, 1))
		}
	}
}

func TestGradientAtOtherCurvatures(t *testing.T) {
	x, y, atX, atY := []float64{0.1, 0.3}, []float64{-0.2, 0.25}, make([]float64, 2), make([]float64, 2)
	for _, c := range []float64{0, 0.3, 4} {
		ball := Poincare{C: c}
		floats.Scale(-ball.Gradient(atX, atY, x, y), atX)
		checkWithin(t, fmt.Sprint("the gradient at c = ", c), atX, ball.Log(nil, x, y), 1e-14)
	}
}

func TestEqualPointsHaveNoGradient(t *testing.T) {
	x := []float64{0.3, -0.2}
	for name, m := range moversOf(x, x) {
		atX, atY := make([]float64, m.tangent), make([]float64, m.tangent)
		if name != "L-tiling" {
			checkWithin(t, name, slices.Concat([]float64{m.gradient(atX, atY)}, atX, atY), make([]float64, 1+2*m.tangent), 0)
		}
	}
	p, g := LPoint{tileOfWord(t, "abAAb"), [2]float64{0.3, 0.1}}, make([]float64, 7)
	g[0], g[6] = p.Gradient(g[:3], g[3:6], p), p.Distance(p)
	checkWithin(t, "L-tiling", g, make([]float64, 7), 0)
}

// The way crosses every size at which the integers change their form, in both directions.
func TestOutAndBack(t *testing.T) {
	const steps = 200
	rng := rand.New(rand.NewPCG(2, 2))
	for range 20 {
		homeL, homeH := LPoint{Offset: [2]float64(gaussians(rng, 2, 0.2))}, NewHPoint(0, nil, append(gaussians(rng, 2, 1), 1))
		l, h := homeL, NewHPoint(homeH.Parts())
		l.Move(gaussians(rng, 3, 0.3))
		h.Move(gaussians(rng, 3, 0.3))
		startL, startH := l.Distance(homeL), h.Distance(homeH)
		v, unused := make([]float64, 3), make([]float64, 3)
		for step := range 2 * steps {
			sign := math.Copysign(1, steps-0.5-float64(step))
			lastL, lastH := l, NewHPoint(h.Parts())
			l.Gradient(v, unused, homeL)
			l.Move(floats.ScaleTo(v, sign, v))
			h.Gradient(v, unused, homeH)
			h.Move(floats.ScaleTo(v, sign, v))
			out := float64(min(step+1, 2*steps-step-1))
			checkWithin(t, "the step", []float64{l.Distance(lastL), h.Distance(lastH)}, []float64{1, 1}, 1e-14)
			checkWithin(t, "the distance from home", []float64{l.Distance(homeL) - startL, h.Distance(homeH) - startH}, []float64{out, out}, 1e-11)
		}
		if l.Tile.large != nil || h.columns[0].large != nil {
			t.Error("the integers stayed big")
		}
	}
}

func TestOffsetsStayInTheirTiles(t *testing.T) {
	for _, x := range [][]float64{{-1e-20, 1}, {1e300, 1e-3}, {-7.5, 5e-320}, {-3, 1e200}, {1 - 0x1p-53, 2}} {
		p := NewHPoint(0, nil, x)
		if _, _, offset := p.Parts(); !(0 <= offset[0] && offset[0] < 1 && 1 <= offset[1] && offset[1] < 2) {
			t.Errorf("%v has the offset %v", x, offset)
		}
		if d := (HalfSpace{}).Distance(p.HalfSpace(nil), x); !(d < 1e-15) && x[1] > 1e-300 {
			t.Errorf("%v moved by %g", x, d)
		}
	}
}

func TestBadNumbersGiveNaN(t *testing.T) {
	for _, bad := range []float64{math.NaN(), math.Inf(1), 1e9} {
		l, h := LPoint{}, NewHPoint(0, nil, []float64{0, 1})
		l.Move([]float64{0, bad, 0})
		h.Move([]float64{bad, 0})
		for i, d := range []float64{l.Distance(LPoint{}), h.Distance(h), l.HPoint().Distance(l.HPoint()), h.LPoint().Distance(LPoint{})} {
			if !math.IsNaN(d) {
				t.Errorf("distance %d after a step of %v is %v", i, bad, d)
			}
		}
	}
	if _, err := NewLTile("abc"); err == nil {
		t.Error("c is taken as a letter")
	}
}
