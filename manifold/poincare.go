package manifold

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Poincare is the Poincaré ball of curvature −C, in any dimension: the points x with
// C|x|² < 1, where lengths are scaled by λ = 2/(1 − C|x|²).
//
// C is 0 or more. At 0, as in the zero value, the space is flat: Add is the sum of vectors,
// and Distance is twice the Euclidean one.
type Poincare struct {
	C float64
}

// Contains reports whether x is inside the ball.
func (b Poincare) Contains(x []float64) bool { return b.margin(x) > 0 }

// Project gives x if it is inside the ball, and otherwise the last point inside on the way to it.
func (b Poincare) Project(dst, x []float64) []float64 {
	dst = resultLike(dst, x)
	copy(dst, x)
	if b.Contains(dst) {
		return dst
	}
	if radii := math.Sqrt(b.C) * floats.Norm(dst, 2); radii > 1 {
		floats.Scale(1/radii, dst)
	}
	for b.signedMargin(dst) <= 0 {
		floats.Scale(1-0x1p-52, dst)
	}
	return dst
}

// signedMargin is 1 − C|x|². It carries the rounding errors of the sum along (Ogita, Rump
// and Oishi's Dot2), since near the boundary they are all that is left.
func (b Poincare) signedMargin(x []float64) float64 {
	var sum, lost float64
	for _, coordinate := range x {
		// The conversion keeps the compiler from fusing the product into the sum.
		square := float64(coordinate * coordinate)
		next := sum + square
		taken := next - sum
		lost += (sum - (next - taken)) + (square - taken) + math.FMA(coordinate, coordinate, -square)
		sum = next
	}
	return math.FMA(-b.C, sum, 1) - b.C*lost
}

// margin is 1 − C|x|² = 2/λ, or NaN if x is no point. The formulas call it α for x and β for y.
func (b Poincare) margin(x []float64) float64 {
	if margin := b.signedMargin(x); margin > 0 && b.C >= 0 {
		return margin
	}
	return math.NaN()
}

// Distance returns the length of the geodesic between two points.
func (b Poincare) Distance(x, y []float64) float64 {
	// d = (2/√c) asinh(√c|x − y|/√(αβ))
	flat := floats.Distance(x, y, 2) / math.Sqrt(b.margin(x)*b.margin(y))
	return 2 * flat * overArgument(math.Asinh, math.Sqrt(b.C)*flat)
}

// Gradient returns the distance, and writes its gradients at x and at y to atX and atY.
func (b Poincare) Gradient(atX, atY, x, y []float64) float64 {
	checkLengths(x, y)
	checkLengths(atX, x)
	checkLengths(atY, x)
	// Each points away from Log, and has the length 1/λ.
	alpha, beta, squares := b.margin(x), b.margin(y), 0.0
	for i := range x {
		squares += (x[i] - y[i]) * (x[i] - y[i])
	}
	scale, curved := 0.0, b.C*squares
	if squares > 0 {
		scale = 0.5 / math.Sqrt(squares*(alpha*beta+curved))
	}
	for i := range x {
		gap := x[i] - y[i]
		atX[i], atY[i] = scale*alpha*(curved*x[i]+alpha*gap), scale*beta*(curved*y[i]-beta*gap)
	}
	if b.C == 1 {
		return distanceOf(squares / (alpha * beta))
	}
	return b.Distance(x, y)
}

// Exp0 gives the point that the tangent vector v leads to from the origin, at distance 2|v|.
func (b Poincare) Exp0(dst, v []float64) []float64 {
	dst = floats.ScaleTo(resultLike(dst, v), overArgument(math.Tanh, math.Sqrt(b.C)*floats.Norm(v, 2)), v)
	return b.Project(dst, dst)
}

// Log0 is the inverse of Exp0.
func (b Poincare) Log0(dst, x []float64) []float64 {
	// artanh(r) = asinh(r/√(1 − r²))
	gamma := 1 / math.Sqrt(b.margin(x))
	return floats.ScaleTo(resultLike(dst, x), gamma*overArgument(math.Asinh, math.Sqrt(b.C)*floats.Norm(x, 2)*gamma), x)
}

// Exp gives the point that the tangent vector v leads to from x, at distance λ|v|.
func (b Poincare) Exp(dst, x, v []float64) []float64 {
	// x ⊕ Exp0(v/α). No two points are this many half units apart, and the cosh stays finite.
	const longest = 100
	alpha := b.margin(x)
	half := math.Sqrt(b.C) * floats.Norm(v, 2) / alpha
	cosh := math.Cosh(min(half, longest))
	return b.add(dst, x, alpha, v, overArgument(math.Tanh, half)/alpha, 1/(cosh*cosh))
}

// Log is the inverse of Exp: the tangent vector at x that leads to y.
func (b Poincare) Log(dst, x, y []float64) []float64 {
	// −x ⊕ y lies along α(y − x) − c|y − x|²x, whose length is |y − x|·√(αβ + c|y − x|²).
	alpha, gap := b.margin(x), math.Sqrt(b.C)*floats.Distance(x, y, 2)
	product := alpha * b.margin(y)
	scale := alpha * overArgument(math.Asinh, gap/math.Sqrt(product)) / math.Sqrt(product*(product+gap*gap))
	dst = resultLike(dst, x)
	for i := range dst {
		dst[i] = scale * (alpha*(y[i]-x[i]) - gap*gap*x[i])
	}
	return dst
}

// Geodesic gives the point at the share t of the way from x to y. t may be any number.
func (b Poincare) Geodesic(dst, x, y []float64, t float64) []float64 {
	if t > 1 {
		x, y, t = y, x, 1-t
	}
	if t < 0 {
		step := b.Log(nil, x, y)
		floats.Scale(t, step)
		return b.Exp(dst, x, step)
	}
	// On the hyperboloid it is (sinh((1−t)d)·X + sinh(td)·Y)/sinh d, which unlike Exp
	// is as exact at the far end as at the near one.
	length := math.Sqrt(b.C) * b.Distance(x, y)
	share := func(t float64) float64 {
		return t * overArgument(math.Sinh, t*length) / overArgument(math.Sinh, length)
	}
	ofX, ofY, lambdaX, lambdaY := share(1-t), share(t), 2/b.margin(x), 2/b.margin(y)
	total := 1 + ofX*(lambdaX-1) + ofY*(lambdaY-1)
	dst = resultLike(dst, x)
	for i := range dst {
		dst[i] = (ofX*lambdaX*x[i] + ofY*lambdaY*y[i]) / total
	}
	return b.Project(dst, dst)
}

// Transport carries the tangent vector v along the geodesic from x to y, keeping it parallel.
func (b Poincare) Transport(dst, x, y, v []float64) []float64 {
	// (λx/λy)·gyr[y, −x]v
	ratio := b.margin(y) / b.margin(x)
	dst = b.gyrate(dst, y, x, -1, v)
	floats.Scale(ratio, dst)
	return dst
}
