package manifold

import "math"

// Lorentz is the hyperboloid of curvature −1: the points x with x₀ = √(1 + x₁² + … + xₙ²). So a
// point or tangent vector in n dimensions has n + 1 coordinates. The square of a tangent
// vector's length is v₁² + … + vₙ² − v₀².
type Lorentz struct{}

// Distance returns the length of the geodesic between two points.
func (l Lorentz) Distance(x, y []float64) float64 { return distanceOf(l.separation(x, y)) }

// separation is sinh²(d/2). The textbook cosh d = x₀y₀ − Σxᵢyᵢ loses twice as many digits as
// the coordinates hold, so this goes by way of the ball, where 1 − |p|² = 2/(1 + x₀).
func (Lorentz) separation(x, y []float64) float64 {
	checkLengths(x, y)
	ofX, ofY := 1+x[0], 1+y[0]
	var squares float64
	for i := 1; i < len(x); i++ {
		gap := x[i]*ofY - y[i]*ofX
		squares += gap * gap
	}
	return squares / (4 * ofX * ofY)
}

// Gradient returns the distance, and writes its gradients at x and at y to atX and atY.
func (l Lorentz) Gradient(atX, atY, x, y []float64) float64 {
	checkLengths(atX, x)
	checkLengths(atY, x)
	// (cosh d·x − y)/sinh d
	z := l.separation(x, y)
	scale := overSinh(z)
	for i := range x {
		gap := x[i] - y[i]
		atX[i], atY[i] = scale*(2*z*x[i]+gap), scale*(2*z*y[i]-gap)
	}
	return distanceOf(z)
}

// Norm returns the length of the tangent vector v at x. It ignores v₀, which follows from the rest.
func (l Lorentz) Norm(x, v []float64) float64 { return math.Sqrt(l.squaredNorm(x, v)) }

// squaredNorm splits v along and across x, since the two terms of the textbook form cancel.
func (Lorentz) squaredNorm(x, v []float64) float64 {
	checkLengths(x, v)
	var xx, xv, across float64
	for i := 1; i < len(x); i++ {
		xx, xv = xx+x[i]*x[i], xv+x[i]*v[i]
	}
	along := 0.0
	if xx > 0x1p-200 {
		along = xv / xx
	}
	for i := 1; i < len(x); i++ {
		rest := v[i] - along*x[i]
		across += rest * rest
	}
	return across + along*xv/(1+xx)
}

// Exp gives the point that the tangent vector v leads to from x. It ignores v₀.
func (l Lorentz) Exp(dst, x, v []float64) []float64 {
	cosh, sinhOverLength := coshAndSinhc(l.squaredNorm(x, v))
	dst = resultLike(dst, x)
	squares := 1.0
	for i := 1; i < len(x); i++ {
		dst[i] = cosh*x[i] + sinhOverLength*v[i]
		squares += dst[i] * dst[i]
	}
	dst[0] = math.Sqrt(squares)
	return dst
}

// FromPoincare gives the point that p is in the unit ball. dst may not overlap p.
func (Lorentz) FromPoincare(dst, p []float64) []float64 {
	dst = resultOfLength(dst, len(p)+1)
	lambda := 2 / Poincare{C: 1}.margin(p)
	dst[0] = lambda - 1
	for i, coordinate := range p {
		dst[i+1] = lambda * coordinate
	}
	return dst
}

// ToPoincare is the inverse of FromPoincare. The result is inside the ball if x is finite.
func (Lorentz) ToPoincare(dst, x []float64) []float64 {
	dst = resultOfLength(dst, len(x)-1)
	for i := range dst {
		dst[i] = x[i+1] / (1 + x[0])
	}
	return Poincare{C: 1}.Project(dst, dst)
}

// FromHalfSpace gives the point that h is in the half-space. dst may not overlap h.
func (Lorentz) FromHalfSpace(dst, h []float64) []float64 {
	last := len(h) - 1
	dst = resultOfLength(dst, len(h)+1)
	height, across := h[last], 0.0
	for i, coordinate := range h[:last] {
		dst[i+1] = coordinate / height
		across += coordinate * dst[i+1]
	}
	dst[0], dst[last+1] = (across+height+1/height)/2, (across+(height-1)*(1+1/height))/2
	return dst
}

// ToHalfSpace is the inverse of FromHalfSpace. The height is 1/(x₀ − xₙ).
func (Lorentz) ToHalfSpace(dst, x []float64) []float64 {
	last := len(x) - 1
	dst = resultOfLength(dst, last)
	height := 1 / (x[0] - x[last])
	if x[last] > 0 {
		// That difference cancels, but x₀² − xₙ² is a sum.
		squares := 1.0
		for _, coordinate := range x[1:last] {
			squares += coordinate * coordinate
		}
		height = (x[0] + x[last]) / squares
	}
	for i, coordinate := range x[1:last] {
		dst[i] = coordinate * height
	}
	dst[last-1] = height
	return dst
}
