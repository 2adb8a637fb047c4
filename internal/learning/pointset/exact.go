package pointset

import (
	"math/big"

	"github.com/hyptool/hyptool/internal/system/parallel"
	"github.com/hyptool/hyptool/manifold"
)

// pointsPerTask is how many points a thread takes at a time. It changes no result.
const pointsPerTask = 256

// PointAt returns the point of the half-space with the coordinates x, however many digits they have.
func PointAt(x []*big.Float) *manifold.HPoint {
	last := len(x) - 1
	columns := make([]*big.Int, last)
	offset := make([]float64, len(x))
	var mantissa, whole big.Float
	level := x[last].MantExp(&mantissa) - 1
	offset[last], _ = mantissa.Float64()
	offset[last] *= 2
	for i := range columns {
		scaled := new(big.Float).SetMantExp(x[i], -level)
		columns[i], _ = scaled.Int(nil)
		offset[i], _ = scaled.Sub(scaled, whole.SetPrec(0).SetInt(columns[i])).Float64()
	}
	return manifold.NewHPoint(level, columns, offset)
}

// Coordinates is the inverse of PointAt, and rounds nothing.
func Coordinates(p *manifold.HPoint) []*big.Float {
	level, columns, offset := p.Parts()
	x := make([]*big.Float, len(offset))
	for i := range x {
		x[i] = big.NewFloat(offset[i])
		if i < len(columns) {
			x[i] = ExactSum(x[i], new(big.Float).SetInt(columns[i]))
		}
		x[i].SetMantExp(x[i], level)
	}
	return x
}

// ExactSum takes as many digits as x + y has.
func ExactSum(x, y *big.Float) *big.Float {
	sum := new(big.Float).SetPrec(big.MaxPrec).Add(x, y)
	return sum.SetPrec(max(sum.MinPrec(), 53))
}

// FromBall returns the point of the Poincaré ball with the coordinates p, at their precision.
func FromBall(p []*big.Float) *manifold.HPoint {
	// The inversion about the top of the ball, eₙ: x = (2p₁, …, 2pₙ₋₁, 1 − |p|²)/|p − eₙ|².
	last := len(p) - 1
	one := big.NewFloat(1)
	across := sumOfSquares(p[:last])
	gap := new(big.Float).Sub(p[last], one)
	gap.Add(gap.Mul(gap, gap), across)
	x := make([]*big.Float, len(p))
	for i := range last {
		x[i] = new(big.Float).Add(p[i], p[i])
	}
	x[last] = new(big.Float).Sub(one, sumOfSquares(p))
	for _, coordinate := range x {
		coordinate.Quo(coordinate, gap)
	}
	return PointAt(x)
}

// Round writes the floats that are nearest to a point in a model of plain coordinates. In the ball they
// are inside it. In the others they may overflow.
func Round(dst []float64, p *manifold.HPoint, model Space) {
	if model == HalfSpace {
		p.HalfSpace(dst)
		return
	}
	// This leaves many more digits than a float has after s − 1 has cancelled some.
	const precision = 192
	x := Coordinates(p)
	one := big.NewFloat(1)
	for _, coordinate := range x {
		coordinate.SetPrec(precision)
	}
	// With s = |x|² and the height y, the hyperboloid has (s + 1, 2x₁, …, 2xₙ₋₁, s − 1)/2y.
	// The ball has all but the first of those, over 1 more than the first.
	last := len(x) - 1
	squares := sumOfSquares(x)
	for _, coordinate := range x {
		coordinate.Add(coordinate, coordinate)
	}
	divisor := x[last]
	first := new(big.Float).Add(squares, one)
	x[last] = squares.Sub(squares, one)
	if model == Lorentz {
		x = append([]*big.Float{first}, x...)
	} else {
		divisor.Add(divisor, first)
	}
	for i, coordinate := range x {
		dst[i], _ = coordinate.Quo(coordinate, divisor).Float64()
	}
	if model == Poincare {
		ball.Project(dst, dst)
	}
}

func sumOfSquares(x []*big.Float) *big.Float {
	sum := new(big.Float)
	for _, coordinate := range x {
		sum.Add(sum, new(big.Float).Mul(coordinate, coordinate))
	}
	return sum
}

// InHTiles returns the points of a hyperbolic set in the H-tiling, a list for each factor. Nothing is
// lost that the set holds. The lists must not be changed.
func InHTiles(c Set, team *parallel.Team) [][]manifold.HPoint {
	if tiles, ok := c.(*HTiles); ok {
		return [][]manifold.HPoint{tiles.Points}
	}
	factors := make([][]manifold.HPoint, c.Shape().Factors())
	for factor := range factors {
		factors[factor] = make([]manifold.HPoint, c.Shape().Points)
		team.Ranges(c.Shape().Points, pointsPerTask, func(from, to int) {
			for a := int32(from); a < int32(to); a++ {
				switch c := c.(type) {
				case *LTiles:
					factors[factor][a] = *c.Point(a)[factor].HPoint()
				case *Floats:
					factors[factor][a] = *c.inHTiles(a)
				}
			}
		})
	}
	return factors
}

func (f *Floats) inHTiles(a int32) *manifold.HPoint {
	x := f.Point(a)
	if f.shape.Space == HalfSpace {
		return manifold.NewHPoint(0, nil, x)
	}
	// This outlasts the cancellation in 1 − |p|² for every point that Holds.
	const precision = 640
	p := make([]*big.Float, f.shape.Dim)
	for i, coordinate := range x[len(x)-len(p):] {
		p[i] = big.NewFloat(coordinate).SetPrec(precision)
	}
	if f.shape.Space == Lorentz {
		// The ball has x/(1 + x₀), with x₀ = √(1 + |x|²) worked out anew.
		one := big.NewFloat(1)
		divisor := sumOfSquares(p)
		divisor.Add(divisor.Sqrt(divisor.Add(divisor, one)), one)
		for _, coordinate := range p {
			coordinate.Quo(coordinate, divisor)
		}
	}
	return FromBall(p)
}
