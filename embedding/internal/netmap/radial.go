package netmap

import (
	"math"
)

const (
	// At the origin a point would lose its direction. Up to mostRadius, coordinates in float64 hold a
	// distance in the Poincaré ball to some four decimals.
	leastRadius = 0.05
	mostRadius  = 27

	// leastFarness is that of a point from itself. It keeps forces finite.
	leastFarness = 1e-3

	// A step goes this share of the way to where the forces would balance. All points move at once, so
	// that the whole way would overshoot.
	radiusRate     = 0.3
	radiusMomentum = 0.5
)

// shell has the functions of a radius that distances need.
type shell struct{ exp, inverseExp, sinh, coth float64 }

// farness is 2 cosh d − 2 for the distance d, by the hyperbolic law of cosines: about e^d, unless d is small.
// The chord is that between the points' directions, which keeps small angles where a cosine would not.
func farness(a, b *shell, chordSquared float64) float64 {
	return a.exp*b.inverseExp + a.inverseExp*b.exp - (2 - leastFarness) + a.sinh*b.sinh*chordSquared
}

// stiffness is the second derivative of a term by a small angle between its points, if its slope stayed.
func (t *term) stiffness(a, b *shell) float64 {
	return 2 * float64(t.strength/t.farness) * a.sinh * b.sinh
}

// load is what the terms do to a point, apart from turning it.
type load struct {
	// inwards is their derivative by the radius.
	inwards float64
	// These sum the terms' strengths and stiffnesses without signs, and are the scales of a step.
	strength, stiffness float64
}

// radial has the points' distances from the origin, which move alike in any dimension.
type radial struct {
	radii, starts, speeds []float64
	// prior holds a radius to its start, in units of the pull of a leaf's edge.
	prior  float64
	shells []shell
	loads  []load
}

func newRadial(starts []float64, prior float64) radial {
	n := len(starts)
	r := radial{
		radii:  make([]float64, n),
		starts: starts,
		prior:  prior,
		speeds: make([]float64, n),
		shells: make([]shell, n),
		loads:  make([]load, n),
	}
	for node, radius := range starts {
		r.setRadius(node, radius)
	}
	return r
}

func (r *radial) radius(node int32) float64 { return r.radii[node] }

func clamp(x, least, most float64) float64 { return min(max(x, least), most) }

func (r *radial) setRadius(node int, radius float64) {
	r.radii[node] = clamp(radius, leastRadius, mostRadius)
	exp := math.Exp(r.radii[node])
	inverse := 1 / exp
	sinh, cosh := (exp-inverse)/2, (exp+inverse)/2
	r.shells[node] = shell{exp: exp, inverseExp: inverse, sinh: sinh, coth: cosh / sinh}
}

// moveRadii takes a step, and leaves the loads that it went by.
func (r *radial) moveRadii(lists [][]term, pace float64) {
	clear(r.loads)
	for _, terms := range lists {
		for i := range terms {
			t := &terms[i]
			a, b := &r.shells[t.u], &r.shells[t.v]
			slope := float64(t.strength / t.farness)
			// Farness has a part from the difference of the radii, and one from the angle that grows as their sinh.
			along := slope * (a.exp*b.inverseExp - a.inverseExp*b.exp)
			across := slope * (float64(t.farness) - farness(a, b, 0))
			strength, stiffness := math.Abs(float64(t.strength)), math.Abs(t.stiffness(a, b))
			r.loads[t.u].add(across*a.coth+along, strength, stiffness)
			r.loads[t.v].add(across*b.coth-along, strength, stiffness)
		}
	}
	for node, l := range r.loads {
		inwards := l.inwards + r.prior*(r.radii[node]-r.starts[node])
		r.speeds[node] = radiusMomentum*r.speeds[node] - inwards/(l.strength+r.prior)
		r.setRadius(node, r.radii[node]+pace*radiusRate*r.speeds[node])
	}
}

func (l *load) add(inwards, strength, stiffness float64) {
	l.inwards += inwards
	l.strength += strength
	l.stiffness += stiffness
}

// yield returns how far a unit of force would have to turn the point for the forces to balance.
func (l *load) yield() float64 {
	if l.stiffness == 0 {
		return 0
	}
	return 1 / l.stiffness
}
