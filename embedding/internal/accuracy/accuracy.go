// Package accuracy measures how well each model of the hyperbolic plane holds a distance far from the origin.
package accuracy

import (
	"math"
	"math/big"
	"math/rand/v2"

	"github.com/hyptool/hyptool/internal/learning/pointset"
	"github.com/hyptool/hyptool/manifold"
)

// Errors draws pairs of points that are 1 apart, the first at that radius, in arithmetic of ample
// precision. It returns each model's worst error in the distance once it holds them. An error above 1,
// or a distance that is no number, counts as 1: nothing is left then.
func Errors(radius float64, pairs int, rng *rand.Rand) map[pointset.Space]float64 {
	worst := map[pointset.Space]float64{}
	for range pairs {
		x, y := drawPair(radius, rng)
		p, q := holdAll(x), holdAll(y)
		distances := map[pointset.Space]float64{
			pointset.Poincare:  manifold.Poincare{C: 1}.Distance(p.ball, q.ball),
			pointset.Lorentz:   manifold.Lorentz{}.Distance(p.hyperboloid, q.hyperboloid),
			pointset.HalfSpace: manifold.HalfSpace{}.Distance(p.halfSpace, q.halfSpace),
			pointset.LTiling:   p.inLTiles.Distance(q.inLTiles),
			pointset.HTiling:   p.inHTiles.Distance(q.inHTiles),
		}
		for space, distance := range distances {
			miss := math.Abs(distance - 1)
			if miss > 1 || math.IsNaN(miss) {
				miss = 1
			}
			worst[space] = max(worst[space], miss)
		}
	}
	return worst
}

// vector has coordinates of the hyperboloid.
type vector [3]*big.Float

func drawPair(radius float64, rng *rand.Rand) (x, y vector) {
	// Coordinates are about eʳ, and their products cancel down to 1. This leaves 200 bits after that.
	precision := uint(4*radius/math.Ln2) + 200
	number := func(x float64) *big.Float { return big.NewFloat(x).SetPrec(precision) }
	times := func(a, b *big.Float) *big.Float { return number(0).Mul(a, b) }
	// Both motions are rational in one number, so no function need be computed to many digits.
	boost := func(v vector, exp *big.Float) vector {
		plus, minus := number(0).Add(v[0], v[1]), number(0).Sub(v[0], v[1])
		plus.Mul(plus, exp).Quo(plus, number(2))
		minus.Quo(minus, exp).Quo(minus, number(2))
		return vector{number(0).Add(plus, minus), number(0).Sub(plus, minus), v[2]}
	}
	rotate := func(v vector, angle float64) vector {
		t := number(math.Tan(angle / 2))
		divisor := number(0).Add(number(1), times(t, t))
		cos := number(0).Sub(number(0).Quo(number(2), divisor), number(1))
		sin := number(0).Quo(t.Add(t, t), divisor)
		x1 := number(0).Sub(times(cos, v[1]), times(sin, v[2]))
		x2 := number(0).Add(times(sin, v[1]), times(cos, v[2]))
		return vector{v[0], x1, x2}
	}
	// The float e is within 1e-16 of its value, and so the pair is of being 1 apart.
	x = vector{number(1), number(0), number(0)}
	y = rotate(boost(x, number(math.E)), 2*math.Pi*rng.Float64())
	doublings, rest := math.Modf(radius / math.Ln2)
	exp := number(0).SetMantExp(number(math.Exp2(rest)), int(doublings))
	angle := 2 * math.Pi * rng.Float64()
	return rotate(boost(x, exp), angle), rotate(boost(y, exp), angle)
}

// held is a point in each model.
type held struct {
	ball, hyperboloid, halfSpace []float64
	inLTiles                     manifold.LPoint
	inHTiles                     *manifold.HPoint
}

func holdAll(x vector) held {
	divisor := new(big.Float).Add(x[0], big.NewFloat(1))
	h := held{
		ball:        make([]float64, 2),
		hyperboloid: make([]float64, 3),
		halfSpace:   make([]float64, 2),
		inLTiles:    manifold.NewLPoint(x[1], x[2]),
		inHTiles:    pointset.FromBall([]*big.Float{new(big.Float).Quo(x[1], divisor), new(big.Float).Quo(x[2], divisor)}),
	}
	pointset.Round(h.ball, h.inHTiles, pointset.Poincare)
	pointset.Round(h.hyperboloid, h.inHTiles, pointset.Lorentz)
	pointset.Round(h.halfSpace, h.inHTiles, pointset.HalfSpace)
	return h
}
