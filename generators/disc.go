package generators

import (
	"math"

	"gonum.org/v1/gonum/integrate/quad"
)

// disc is a disc of the hyperbolic plane of curvature −1, whose points have radii of
// density ∝ sinh(αr). Two points are near if they are at most the disc's radius apart.
type disc struct{ radius, alpha float64 }

// These keep sinh(αR/2) finite.
const largestRadius, largestExponent = 128, 20

// discFor returns the disc in which two random points are near with a given chance, of
// at most ½. The usual closed form holds only as the nodes tend to infinity, and slowly
// for exponents near 2, so this bisects on the integral itself.
func discFor(chance, exponent float64) disc {
	d := disc{largestRadius / 2, (exponent - 1) / 2}
	fine := newQuadrature(96)
	for step := d.radius / 2; step > 1e-6; step /= 2 {
		if d.chanceWithin(d.radius, fine) > chance {
			d.radius += step
		} else {
			d.radius -= step
		}
	}
	return d
}

// shareWithin is the distribution function of the radii, (cosh αr − 1) / (cosh αR − 1).
func (d disc) shareWithin(r float64) float64 {
	root := math.Sinh(d.alpha*r/2) / math.Sinh(d.alpha*d.radius/2)
	return root * root
}

// radiusAt is the inverse of shareWithin.
func (d disc) radiusAt(share float64) float64 {
	return 2 / d.alpha * math.Asinh(math.Sqrt(share)*math.Sinh(d.alpha*d.radius/2))
}

func (d disc) density(r float64) float64 {
	return d.alpha * d.shareWithin(r) / math.Tanh(d.alpha*r/2)
}

// widestAngle returns the largest angle at which points of two radii are within a distance. It falls
// as the larger radius rises. The law of cosines is taken in a form that keeps small angles:
// cosh d = cosh(r − s) + 2 sinh r sinh s sin²(θ/2).
func widestAngle(distance, r, s float64) float64 {
	if r+s <= distance {
		return math.Pi
	}
	squaredSine := math.Sinh((distance+r-s)/2) * math.Sinh((distance-r+s)/2) / (math.Sinh(r) * math.Sinh(s))
	return 2 * math.Asin(math.Sqrt(min(max(squaredSine, 0), 1)))
}

// quadrature is a Gauss–Legendre rule on the interval from 0 to 1.
type quadrature struct{ at, weights []float64 }

func newQuadrature(points int) quadrature {
	q := quadrature{at: make([]float64, points), weights: make([]float64, points)}
	quad.Legendre{}.FixedLocations(q.at, q.weights, 0, 1)
	return q
}

// integrate returns the integral of density · f, or 0 if the interval is empty.
func (q quadrature) integrate(from, to float64, density, f func(float64) float64) (sum float64) {
	if from >= to {
		return 0
	}
	for i, weight := range q.weights {
		x := from + q.at[i]*(to-from)
		sum += weight * density(x) * f(x)
	}
	return sum * (to - from)
}

// chanceWithin returns the chance that two random points are at most a distance apart.
func (d disc) chanceWithin(distance float64, rule quadrature) float64 {
	return rule.integrate(0, d.radius, d.density, func(r float64) float64 {
		// Points within distance − r of the centre are near enough at any angle.
		surely := d.shareWithin(min(max(distance-r, 0), d.radius))
		shareOfAngles := func(s float64) float64 { return widestAngle(distance, r, s) / math.Pi }
		return surely + rule.integrate(math.Abs(distance-r), min(distance+r, d.radius), d.density, shareOfAngles)
	})
}
