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

// Each row of the output is a sum of multiples of three vectors: the input u, the centre m of
// the batch, and the lifted bias B. So the vectors are read only for a few dot products and for
// that sum, and all the geometry is done on one number a row. The steps are:
//
//  1. Map each u to its point x of the unit ball, and find the centre m = Σγ²x / Σγ².
//  2. Take the dot products of each row with m and B.
//  3. Find the gyromidpoint μ, which lies on the ray to m: μ = (1 − shortfall)·m.
//  4. Find each row's distance d from μ, and so the variance.
//  5. Find the three factors of each row, and add up.
//
// In evaluation, m and μ are both the running mean. The hyperboloid's formulas cancel for far-out
// points that lie close together, so these use the square of the Lorentz factor,
// γ² = 1/(1 − |x|²), which comes from u and stays accurate. For two points,
//
//	sinh²(sd/2) = γ₁²γ₂²|x₁ − x₂|².

// Apply applies the layer.
func (l HypBatchNorm) Apply(x Tensor) Tensor {
	p, u := x.pass, x.dense()
	s := l.Ball.root(p)
	count := p.scalar(float64(u.Rows))
	gain := p.parameter(l.Name+".gain", 1, 1, weight, filled(cmp.Or(l.Gain, 1)))
	bias := liftMatrix(p.bias(l.Name+".bias", u.Columns), s)
	running := p.runningStatistics(l.Name, u.Columns, 1)

	points := toBallRows(u, s)
	var mid midpoint
	if p.training {
		mid.centre = compute.Map(quotient, points.weightedSum, points.totalWeight)[0]
	} else {
		stored := compute.Map(runningMidpoint, running.mean, s)
		mid = midpoint{centre: stored[0], shortfall: p.scalar(0), gamma2: stored[1]}
	}
	dots := dotProductsOf(u, points, mid.centre, bias.S)
	if p.training {
		found := compute.Map(batchMidpoint, mid.centre, points.totalWeight, dots.spread, count, s)
		mid = midpoint{centre: mid.centre, shortfall: found[0], gamma2: found[1], tangent: found[2]}
	}
	apart := distancesOf(distanceInputs[compute.Value]{
		fromCentre:   dots.fromCentre,
		square:       points.square,
		gamma2:       points.gamma2,
		centreSquare: dots.centreSquare,
		shortfall:    mid.shortfall,
		midGamma2:    mid.gamma2,
	})
	variance := running.variance
	if p.training {
		variance = compute.Map(meanSquaredDistance, apart.sumOfSquares, count, s)[0]
		p.follow(running, statistics{mean: mid.tangent, variance: variance}, 1)
	}
	factor := factorsOf(factorInputs[compute.Value]{
		ratio:     points.ratio,
		gamma2:    points.gamma2,
		z:         apart.z,
		r:         apart.r,
		uB:        dots.uB,
		shortfall: mid.shortfall,
		centreB:   dots.centreB,
		biasT:     bias.t,
		stretch:   compute.Map(stretchOf, gain, variance)[0],
		s:         s,
	})
	return x.with(compute.Map(sumOfThree,
		u, factor.ofU,
		dots.minusCentre, factor.ofMinusCentre,
		bias.S, factor.ofBias)[0])
}

// inBall is x = exp₀(u): its ratio to u, |x|² and γ².
type inBall[T any] struct{ ratio, square, gamma2 T }

func toBall(u, s expr) inBall[expr] { return toBallAt(u, radius(norm(u), s)) }

// toBallAt puts the point in the direction of u, at the radius r.
func toBallAt(u, r expr) inBall[expr] {
	sinh, cosh := sinhCosh(r)
	tanh := sinh.Div(cosh)
	return inBall[expr]{ratio: tanh.Div(norm(u)), square: tanh.Square(), gamma2: cosh.Square()}
}

// ballRows is step 1.
type ballRows struct {
	inBall[compute.Value]
	// weightedSum is Σγ²x, and totalWeight is Σγ².
	weightedSum, totalWeight compute.Value
}

var rowToBall = formula.New("to the ball", func(b *builder) []expr {
	u, s := b.Vector(), b.Scalar()
	x := toBall(u, s)
	return []expr{x.ratio, x.square, x.gamma2, u.Mul(x.ratio.Mul(x.gamma2)), x.gamma2}
})

func toBallRows(u, s compute.Value) ballRows {
	rows, sums := compute.MapAndSum(rowToBall, 2, u, s)
	return ballRows{
		inBall:      inBall[compute.Value]{ratio: rows[0], square: rows[1], gamma2: rows[2]},
		weightedSum: sums[0],
		totalWeight: sums[1],
	}
}

// dotProducts is step 2.
type dotProducts struct {
	// These are −m, |m|² and m·B.
	minusCentre, centreSquare, centreB compute.Value
	// These are |x − m|² and u·B for each row, and Σγ²|x − m|².
	fromCentre, uB, spread compute.Value
}

var centreProducts = formula.New("products of the centre", func(b *builder) []expr {
	centre, B := b.Vector(), b.Vector()
	return []expr{centre.Times(-1), centre.Dot(centre), centre.Dot(B)}
})

var rowProducts = formula.New("products of a row", func(b *builder) []expr {
	u, ratio, gamma2 := b.Vector(), b.Scalar(), b.Scalar()
	minusCentre, B := b.Vector(), b.Vector()
	offset := u.Mul(ratio).Add(minusCentre)
	return []expr{offset.Dot(offset), u.Dot(B), offset.Dot(offset).Mul(gamma2)}
})

func dotProductsOf(u compute.Value, points ballRows, centre, B compute.Value) dotProducts {
	ofCentre := compute.Map(centreProducts, centre, B)
	minusCentre := ofCentre[0]
	rows, sums := compute.MapAndSum(rowProducts, 1, u, points.ratio, points.gamma2, minusCentre, B)
	return dotProducts{
		minusCentre: minusCentre, centreSquare: ofCentre[1], centreB: ofCentre[2],
		fromCentre: rows[0], uB: rows[1], spread: sums[0],
	}
}

// midpoint is step 3: μ = (1 − shortfall)·centre, with its γ² and its tangent vector log₀(μ).
type midpoint struct{ centre, shortfall, gamma2, tangent compute.Value }

// batchMidpoint gives the shortfall, γ² and tangent. With G = mean γ² and V = mean γ²|x − m|², the
// lifted points have the mean (2G − 1, 2Gm), whose Minkowski norm is √(1 + 4GV).
var batchMidpoint = formula.New("gyromidpoint of a batch", func(b *builder) []expr {
	centre, totalWeight, spread := b.Vector(), b.Scalar(), b.Scalar()
	count, s := b.Scalar(), b.Scalar()
	twiceG := totalWeight.Div(count).Times(2)
	V := spread.Div(count)
	product := twiceG.Mul(V).Times(2)
	mass := product.Plus(1).Sqrt()
	excess := product.Div(mass.Plus(1)) // mass − 1, without its cancellation
	total := twiceG.Add(excess)
	return []expr{excess.Div(total), total.Div(mass.Times(2)), drop(centre.Mul(twiceG.Div(mass)), s)}
})

// runningMidpoint gives the point of the running mean, and its γ².
var runningMidpoint = formula.New("running gyromidpoint", func(b *builder) []expr {
	u, s := b.Vector(), b.Scalar()
	x := toBall(u, s)
	return []expr{u.Mul(x.ratio), x.gamma2}
})

// distances is step 4: z = γμ²|x − μ|² and r = sd/2 for each row, and Σr².
type distances struct{ z, r, sumOfSquares compute.Value }

type distanceInputs[T any] struct{ fromCentre, square, gamma2, centreSquare, shortfall, midGamma2 T }

func (in *distanceInputs[T]) inOrder() []*T {
	return []*T{&in.fromCentre, &in.square, &in.gamma2, &in.centreSquare, &in.shortfall, &in.midGamma2}
}

var fromMidpoint = formula.New("distance from the gyromidpoint", func(b *builder) []expr {
	var in distanceInputs[expr]
	b.Scalars(in.inOrder())
	// Stewart's theorem gives |x − μ|², in the triangle of x, m and the origin.
	correction := in.square.Sub(in.centreSquare).Sub(in.fromCentre).Add(in.centreSquare.Mul(in.shortfall))
	z := correction.Mul(in.shortfall).Add(in.fromCentre).Mul(in.midGamma2)
	r := asinh(z.Mul(in.gamma2).AtLeast(leastNorm * leastNorm).Sqrt())
	return []expr{z, r, r.Square()}
})

func distancesOf(in distanceInputs[compute.Value]) distances {
	rows, sums := compute.MapAndSum(fromMidpoint, 1, compute.ValuesAt(in.inOrder())...)
	return distances{z: rows[0], r: rows[1], sumOfSquares: sums[0]}
}

// meanSquaredDistance is 4Σr² / (count·s²).
var meanSquaredDistance = formula.New("variance", func(b *builder) []expr {
	numerator := b.Scalar().Times(4)
	count, s := b.Scalar(), b.Scalar()
	return []expr{numerator.Div(count.Mul(s.Square()))}
})

// factors is step 5.
type factors struct{ ofU, ofMinusCentre, ofBias compute.Value }

type factorInputs[T any] struct{ ratio, gamma2, z, r, uB, shortfall, centreB, biasT, stretch, s T }

func (in *factorInputs[T]) inOrder() []*T {
	return []*T{&in.ratio, &in.gamma2, &in.z, &in.r, &in.uB, &in.shortfall, &in.centreB, &in.biasT, &in.stretch, &in.s}
}

var rowFactors = formula.New("coefficients of batch norm", func(b *builder) []expr {
	var in factorInputs[expr]
	b.Scalars(in.inOrder())

	// −μ ⊕ x lifts to 2γ²(x − (1 + z)μ), of length sinh 2r. Stretching sets the length anew.
	sinh, cosh := sinhCosh(in.r.Mul(in.stretch).AtLeast(-mostRadius).AtMost(mostRadius).Times(2))
	sinhR2 := in.z.Mul(in.gamma2).AtLeast(leastNorm * leastNorm)
	factor := sinh.Mul(in.gamma2).Div(sinhR2.Sqrt().Mul(sinhR2.Plus(1).Sqrt()))
	ofU := factor.Mul(in.ratio)
	ofCentre := factor.Mul(in.z.Plus(1)).Mul(b.Constant(1).Sub(in.shortfall))

	// This is mobiusAdd and drop, with the length of the sum found from its t.
	dot := ofU.Mul(in.uB).Sub(ofCentre.Mul(in.centreB))
	t := in.biasT.Mul(cosh).Add(dot).AtLeast(1).AtMost(mostNorm)
	length := t.Plus(-1).Mul(t.Plus(1)).AtLeast(leastNorm * leastNorm).Sqrt()
	shrink := t.Plus(-1).Add(length).Log1p().Div(length.Mul(in.s.Times(2)))
	return []expr{shrink.Mul(ofU), shrink.Mul(ofCentre), shrink.Mul(dot.Div(in.biasT.Plus(1)).Add(cosh))}
})

func factorsOf(in factorInputs[compute.Value]) factors {
	outputs := compute.Map(rowFactors, compute.ValuesAt(in.inOrder())...)
	return factors{ofU: outputs[0], ofMinusCentre: outputs[1], ofBias: outputs[2]}
}

// sumOfThree takes three vectors, each followed by its factor.
var sumOfThree = formula.New("sum of three vectors", func(b *builder) []expr {
	multiple := func() expr { return b.Vector().Mul(b.Scalar()) }
	return []expr{multiple().Add(multiple()).Add(multiple())}
})
