package manifold

import (
	"math"
	"math/big"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// textbook has the formulas as they are printed, in enough bits that cancelling costs nothing.
type textbook struct{ c *big.Float }

type bigVector []*big.Float

func exact(x float64) *big.Float { return new(big.Float).SetPrec(600).SetFloat64(x) }

func sum(terms ...*big.Float) *big.Float {
	total := exact(0)
	for _, term := range terms {
		total.Add(total, term)
	}
	return total
}

func product(factors ...*big.Float) *big.Float {
	total := exact(1)
	for _, factor := range factors {
		total.Mul(total, factor)
	}
	return total
}

func over(a, b *big.Float) *big.Float { return exact(0).Quo(a, b) }
func root(a *big.Float) *big.Float    { return exact(0).Sqrt(a) }
func minus(a *big.Float) *big.Float   { return exact(0).Neg(a) }

func rounded(a *big.Float) float64 {
	x, _ := a.Float64()
	return x
}

func widened(x []float64) (wide bigVector) {
	for _, coordinate := range x {
		wide = append(wide, exact(coordinate))
	}
	return wide
}

func (x bigVector) rounded() (narrow []float64) {
	for _, coordinate := range x {
		narrow = append(narrow, rounded(coordinate))
	}
	return narrow
}

func (x bigVector) dot(y bigVector) *big.Float {
	total := exact(0)
	for i := range x {
		total.Add(total, product(x[i], y[i]))
	}
	return total
}

func combined(a *big.Float, x bigVector, b *big.Float, y bigVector) (z bigVector) {
	for i := range x {
		z = append(z, sum(product(a, x[i]), product(b, y[i])))
	}
	return z
}

func (x bigVector) times(a *big.Float) bigVector { return combined(a, x, exact(0), x) }

func (b textbook) margin(x bigVector) *big.Float { return sum(exact(1), minus(product(b.c, x.dot(x)))) }

func (b textbook) add(x, y bigVector) bigVector {
	shared := sum(exact(1), product(exact(2), b.c, x.dot(y)))
	below := sum(shared, product(b.c, b.c, x.dot(x), y.dot(y)))
	return combined(over(sum(shared, product(b.c, y.dot(y))), below), x, over(b.margin(x), below), y)
}

func (b textbook) gyrate(x, y, v bigVector) bigVector {
	return b.add(b.add(x, y).times(exact(-1)), b.add(x, b.add(y, v)))
}

func (b textbook) log0(x bigVector) bigVector {
	r := root(product(b.c, x.dot(x)))
	if r.Sign() == 0 {
		return x
	}
	artanh := math.Log1p(rounded(over(sum(r, r), sum(exact(1), minus(r))))) / 2
	return x.times(over(exact(artanh), r))
}

func (b textbook) exp0(v bigVector) bigVector {
	r := root(product(b.c, v.dot(v)))
	grown := exact(math.Expm1(2 * rounded(r)))
	return v.times(over(grown, product(r, sum(grown, exact(2)))))
}

func (b textbook) midpoint(points [][]float64, weights []float64) bigVector {
	above, below := widened(make([]float64, len(points[0]))), exact(0)
	for i, x := range points {
		lambda := over(exact(2), b.margin(widened(x)))
		above = combined(exact(1), above, product(exact(weights[i]), lambda), widened(x))
		below = sum(below, product(exact(weights[i]), sum(lambda, exact(-1))))
	}
	twice := above.times(over(exact(1), below))
	return twice.times(over(exact(1), sum(exact(1), root(b.margin(twice)))))
}

func TestAccuracyUpToTheBoundary(t *testing.T) {
	const tolerance = 3e-15
	eachSampler(1500, func(s sampler) {
		b, x, y, v := textbook{exact(s.C)}, s.point(17), s.point(17), s.vector(s.radius()/2)
		step := s.vector(s.radius() * s.margin(x) * s.Float64())
		if s.IntN(2) == 0 {
			// Neighbours near the boundary are the hard case.
			y = s.Exp(nil, x, step)
		}
		bigX, bigY, opposite := widened(x), widened(y), widened(times(-1, x))
		wantPoint := func(what string, got []float64, want bigVector) {
			wantNear(t, what, got, want.rounded(), tolerance*s.radius())
		}
		wantVector := func(what string, got []float64, want bigVector) {
			wantNear(t, what, got, want.rounded(), tolerance*floats.Norm(want.rounded(), 2))
		}
		between, points, weights := b.log0(b.add(opposite, bigY)), [][]float64{x, y, s.Exp(nil, x, times(-1, step))}, []float64{1, 2, 0.5}
		wantVector("Distance", []float64{s.Distance(x, y)}, bigVector{product(exact(2), root(between.dot(between)))})
		wantVector("Log", s.Log(nil, x, y), between.times(b.margin(bigX)))
		wantVector("Log0", s.Log0(nil, x), b.log0(bigX))
		wantVector("Gyrate", s.Gyrate(nil, x, y, v), b.gyrate(bigX, bigY, widened(v)))
		wantVector("Transport", s.Transport(nil, x, y, v), b.gyrate(bigY, opposite, widened(v)).times(over(b.margin(bigY), b.margin(bigX))))
		wantPoint("Add", s.Add(nil, x, y), b.add(bigX, bigY))
		wantPoint("Add of the opposite", s.Add(nil, times(-1, x), y), b.add(opposite, bigY))
		wantPoint("Exp", s.Exp(nil, x, step), b.add(bigX, b.exp0(widened(step).times(over(exact(1), b.margin(bigX))))))
		wantPoint("Midpoint", s.Midpoint(nil, points, weights), b.midpoint(points, weights))
		wantPoint("Geodesic", s.Geodesic(nil, x, y, 0.5), b.midpoint(points[:2], []float64{1, 1}))
	})
}
