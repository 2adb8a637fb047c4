package netmap

import "math"

// site is a point with the functions of its coordinates that distances need.
type site struct {
	// These are of the radius.
	exp, inverseExp, sinh, cosh float64
	angle, cos, sin             float64
}

func siteOf(p Point) site {
	exp := math.Exp(p.Radius)
	inverse := 1 / exp
	sin, cos := math.Sincos(p.Angle)
	return site{
		exp:        exp,
		inverseExp: inverse,
		sinh:       (exp - inverse) / 2,
		cosh:       (exp + inverse) / 2,
		angle:      p.Angle,
		cos:        cos,
		sin:        sin,
	}
}

// leastFarness is that of a point from itself. It keeps forces finite.
const leastFarness = 1e-3

// farness is 2 cosh d − 2 for the distance d, by the hyperbolic law of cosines: about e^d, unless d is small.
func farness(a, b *site) float64 {
	return a.exp*b.inverseExp + a.inverseExp*b.exp - (2 - leastFarness) + a.sinh*b.sinh*chordSquared(a, b)
}

// chordSquared is 2 − 2 cos of the angle between two points, in a form that keeps small angles.
func chordSquared(a, b *site) float64 {
	x, y := a.cos-b.cos, a.sin-b.sin
	return x*x + y*y
}

// force is what a sum of terms strength × log farness does to one point.
type force struct {
	// radial and angular are its derivatives by the radius and the angle.
	radial, angular float64
	// strength is the sum of the terms' strengths, and stiffness bounds the second derivative by the angle.
	// They are the scales of a step in each direction.
	strength, stiffness float64
}

// field has the forces of all pairs that are pulled together, or of all that are pushed apart.
type field struct {
	sites  []site
	forces []force
	// acrossZero is the angular force of the pairs whose shorter arc passes the angle 0.
	acrossZero float64
}

func (f *field) clear() {
	clear(f.forces)
	f.acrossZero = 0
}

// add takes in strength × log farness of two nodes, whose farness is given.
func (f *field) add(u, v int32, strength, farness float64) {
	a, b := &f.sites[u], &f.sites[v]
	slope := strength / farness
	chord := chordSquared(a, b)
	outwards := a.exp*b.inverseExp - a.inverseExp*b.exp
	stiffness := 2 * slope * a.sinh * b.sinh
	angular := stiffness * (a.sin*b.cos - a.cos*b.sin)

	onU := &f.forces[u]
	onU.radial += slope * (a.cosh*b.sinh*chord + outwards)
	onU.angular += angular
	onU.strength += strength
	onU.stiffness += stiffness

	onV := &f.forces[v]
	onV.radial += slope * (a.sinh*b.cosh*chord - outwards)
	onV.angular -= angular
	onV.strength += strength
	onV.stiffness += stiffness

	if math.Abs(a.angle-b.angle) > math.Pi {
		f.acrossZero += math.Abs(angular)
	}
}
