package nn

import (
	"cmp"

	"github.com/hyptool/hyptool/nn/internal/compute"
	"github.com/hyptool/hyptool/nn/internal/formula"
)

// HypBatchNorm is Algorithm 2 of Skliar's "Hyperbolic Convolutional Neural Networks"
// (2019), with the distances squared, and both translations from the left, where they
// are isometries:
//
//	μ = the gyromidpoint of the rows,  v = log₀(−μ ⊕ x),  σ² = mean d(μ, x)² = mean 4|v|²
//	y = exp₀(bias) ⊕ exp₀(gain · v / √(σ² + 1e-5))
//
// It has the parameters of BatchNorm, but the gain and the variance are single numbers,
// and the running mean is that of log₀(μ).
type HypBatchNorm struct {
	Name string
	Ball Ball
	// Gain is the initial gain: 1 if 0.
	Gain float64
}

// Each output is a sum of three vectors: the input u, the centre m of the batch, and the
// lifted bias B. So the vectors are read only for a few dot products and for that sum,
// and all the geometry is done on one number a row.
//
// The hyperboloid's formulas cancel for far-out points that lie close together. These use
// the point x of the unit ball and the square of its Lorentz factor, γ² = 1/(1 − |x|²),
// which comes from u and so stays accurate. Two points are then a distance d apart, where
//
//	sinh²(sd/2) = γ₁²γ₂²|x₁ − x₂|².

// inBall is x = exp₀(u): its ratio to u, |x|² and γ².
type inBall struct{ ratio, square, gamma2 expr }

func toBall(u, s expr) inBall {
	sinh, cosh := sinhCosh(radius(norm(u), s))
	tanh := sinh.Div(cosh)
	return inBall{tanh.Div(norm(u)), tanh.Square(), cosh.Square()}
}

// midpoint places μ on the ray to the centre, as μ = (1 − shortfall)·m, and has its γ².
type midpoint struct{ centre, shortfall, gamma2 compute.Value }

var (
	// The centre is m = Σγ²x / Σγ².
	ballRows = formula.New("to the ball", func(b *builder) []expr {
		u := b.Vector()
		x := toBall(u, b.Scalar())
		return []expr{x.ratio, x.square, x.gamma2, u.Mul(x.ratio.Mul(x.gamma2)), x.gamma2}
	})

	// rowProducts gives |x − m|², u·B and γ²|x − m|².
	rowProducts = formula.New("products of a row", func(b *builder) []expr {
		u, ratio, gamma2, minusCentre, B := b.Vector(), b.Scalar(), b.Scalar(), b.Vector(), b.Vector()
		offset := u.Mul(ratio).Add(minusCentre)
		return []expr{offset.Dot(offset), u.Dot(B), offset.Dot(offset).Mul(gamma2)}
	})
	centreProducts = formula.New("products of the centre", func(b *builder) []expr {
		centre, B := b.Vector(), b.Vector()
		return []expr{centre.Times(-1), centre.Dot(centre), centre.Dot(B)}
	})

	// With G = mean γ² and V = mean γ²|x − m|², the lifted points have the mean
	// (2G − 1, 2Gm), whose Minkowski norm is √(1 + 4GV). The last output is log₀(μ).
	batchMidpoint = formula.New("gyromidpoint of a batch", func(b *builder) []expr {
		centre, weights, spreads, count, s := b.Vector(), b.Scalar(), b.Scalar(), b.Scalar(), b.Scalar()
		twiceG, V := weights.Div(count).Times(2), spreads.Div(count)
		product := twiceG.Mul(V).Times(2)
		mass := product.Plus(1).Sqrt()
		excess := product.Div(mass.Plus(1))
		total := twiceG.Add(excess)
		return []expr{excess.Div(total), total.Div(mass.Times(2)), drop(centre.Mul(twiceG.Div(mass)), s)}
	})
	runningMidpoint = formula.New("running gyromidpoint", func(b *builder) []expr {
		u := b.Vector()
		x := toBall(u, b.Scalar())
		return []expr{u.Mul(x.ratio), x.gamma2}
	})

	// fromMidpoint gives z = γμ²|x − μ|², r = sd/2 and r².
	fromMidpoint = formula.New("distance from the gyromidpoint", func(b *builder) []expr {
		fromCentre, square, gamma2 := b.Scalar(), b.Scalar(), b.Scalar()
		centreSquare, shortfall, midGamma2 := b.Scalar(), b.Scalar(), b.Scalar()
		// Stewart's theorem, in the triangle of x, m and the origin.
		z := square.Sub(centreSquare).Sub(fromCentre).Add(centreSquare.Mul(shortfall)).Mul(shortfall).Add(fromCentre).Mul(midGamma2)
		r := asinh(z.Mul(gamma2).AtLeast(leastNorm * leastNorm).Sqrt())
		return []expr{z, r, r.Square()}
	})
	meanSquaredDistance = formula.New("variance", func(b *builder) []expr {
		return []expr{b.Scalar().Times(4).Div(b.Scalar().Mul(b.Scalar().Square()))}
	})

	// coefficients gives the factors of u, −m and B in the output.
	coefficients = formula.New("coefficients of batch norm", func(b *builder) []expr {
		ratio, gamma2, z, r, uB := b.Scalar(), b.Scalar(), b.Scalar(), b.Scalar(), b.Scalar()
		shortfall, centreB, biasT, stretch, s := b.Scalar(), b.Scalar(), b.Scalar(), b.Scalar(), b.Scalar()

		// −μ ⊕ x lifts to 2γ²(x − (1 + z)μ), of length sinh 2r. Stretching sets the length anew.
		sinh, cosh := sinhCosh(r.Mul(stretch).AtLeast(-mostRadius).AtMost(mostRadius).Times(2))
		sinhR2 := z.Mul(gamma2).AtLeast(leastNorm * leastNorm)
		factor := sinh.Mul(gamma2).Div(sinhR2.Sqrt().Mul(sinhR2.Plus(1).Sqrt()))
		ofU, ofCentre := factor.Mul(ratio), factor.Mul(z.Plus(1)).Mul(b.Constant(1).Sub(shortfall))

		// This is mobiusAdd and drop, with the length of the sum found from its t.
		dot := ofU.Mul(uB).Sub(ofCentre.Mul(centreB))
		t := biasT.Mul(cosh).Add(dot).AtLeast(1).AtMost(mostNorm)
		length := t.Plus(-1).Mul(t.Plus(1)).AtLeast(leastNorm * leastNorm).Sqrt()
		shrink := t.Plus(-1).Add(length).Log1p().Div(length.Mul(s.Times(2)))
		return []expr{shrink.Mul(ofU), shrink.Mul(ofCentre), shrink.Mul(dot.Div(biasT.Plus(1)).Add(cosh))}
	})
	sumOfThree = formula.New("sum of three vectors", func(b *builder) []expr {
		return []expr{b.Vector().Mul(b.Scalar()).Add(b.Vector().Mul(b.Scalar())).Add(b.Vector().Mul(b.Scalar()))}
	})
)

// Apply applies the layer.
func (l HypBatchNorm) Apply(x Tensor) Tensor {
	p, u := x.pass, x.dense()
	s, count := l.Ball.root(p), p.scalar(float64(u.Rows))
	gain := p.parameter(l.Name+".gain", 1, 1, weight, filled(cmp.Or(l.Gain, 1)))
	bias := compute.Map(liftRows, p.parameter(l.Name+".bias", 1, u.Columns, weight, nil), s)
	running := p.runningStatistics(l.Name, u.Columns, 1)

	points := compute.MapAndSum(ballRows, []bool{false, false, false, true, true}, u, s)
	ratio, square, gamma2, weights := points[0], points[1], points[2], points[4]
	used, mid := running, midpoint{}
	if p.training {
		mid.centre = compute.Map(quotient, points[3], weights)[0]
	} else {
		stored := compute.Map(runningMidpoint, running.mean, s)
		mid = midpoint{stored[0], p.scalar(0), stored[1]}
	}
	centre := compute.Map(centreProducts, mid.centre, bias[1])
	minusCentre, centreSquare, centreB := centre[0], centre[1], centre[2]
	rows := compute.MapAndSum(rowProducts, []bool{false, false, true}, u, ratio, gamma2, minusCentre, bias[1])
	if p.training {
		found := compute.Map(batchMidpoint, mid.centre, weights, rows[2], count, s)
		mid.shortfall, mid.gamma2, used.mean = found[0], found[1], found[2]
	}
	apart := compute.MapAndSum(fromMidpoint, []bool{false, false, true}, rows[0], square, gamma2, centreSquare, mid.shortfall, mid.gamma2)
	if p.training {
		used.variance = compute.Map(meanSquaredDistance, apart[2], count, s)[0]
		p.follow(running, used, 1)
	}
	stretch := compute.Map(stretchOf, gain, used.variance)[0]
	of := compute.Map(coefficients, ratio, gamma2, apart[0], apart[1], rows[1], mid.shortfall, centreB, bias[0], stretch, s)
	return x.with(compute.Map(sumOfThree, u, of[0], minusCentre, of[1], bias[1], of[2])[0])
}
