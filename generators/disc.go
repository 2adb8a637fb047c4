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
	for step := d.radius / 2; step > 1e-6; step /= 2 {
		if d.chanceNear() > chance {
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

// widestAngle returns the largest angle at which points of two radii are near. It falls
// as either radius rises. The law of cosines is taken in a form that keeps small angles:
// cosh d = cosh(r − s) + 2 sinh r sinh s sin²(θ/2).
func (d disc) widestAngle(r, s float64) float64 {
	if r+s <= d.radius {
		return math.Pi
	}
	squaredSine := math.Sinh((d.radius+r-s)/2) * math.Sinh((d.radius-r+s)/2) / (math.Sinh(r) * math.Sinh(s))
	return 2 * math.Asin(math.Sqrt(min(max(squaredSine, 0), 1)))
}

func (d disc) chanceNear() float64 {
	const points = 96
	at, weights := make([]float64, points), make([]float64, points)
	quad.Legendre{}.FixedLocations(at, weights, 0, 1)
	meanBeyond := func(from float64, f func(r float64) float64) (sum float64) {
		for i, weight := range weights {
			r := from + at[i]*(d.radius-from)
			sum += weight * d.density(r) * f(r)
		}
		return sum * (d.radius - from)
	}
	return meanBeyond(0, func(r float64) float64 {
		// All points within R − r of the centre are near.
		return d.shareWithin(d.radius-r) + meanBeyond(d.radius-r, func(s float64) float64 { return d.widestAngle(r, s) / math.Pi })
	})
}
