package fit

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// stress is the squared error of a space, as a function of a vector that holds Dim+1
// numbers for each point, and then one for the curvature.
//
// A point's first Dim numbers are its tangent vector at the origin, in the units of the
// data, so that a change of curvature keeps its distance from there. Its last is the
// noise of NoisyFlat, and otherwise idle.
type stress struct {
	Space
	// data has a mean of 1. model is that of the last evaluation.
	data, model Pairs
	// mostScale bounds the scale, which is the root of the curvature's size.
	mostScale float64
	// places has each point on the hyperboloid or the sphere of curvature ±1, with the
	// axis through the origin last. pulls is the gradient with respect to them.
	places, pulls []float64
}

const (
	// widestHyperbolic is the largest diameter at curvature −1. Beyond it, float64
	// no longer tells near points apart at the rim.
	widestHyperbolic = 28
	// widestSpherical leaves room for long distances that are overstated, as a lattice's are.
	widestSpherical = 1.25 * math.Pi
	// leastScale is flat for all purposes, and keeps the formulas finite.
	leastScale = 1e-4
)

func newStress(s Space, data Pairs) *stress {
	st := &stress{Space: s, data: data, model: NewPairs(data.N)}
	st.places = make([]float64, data.N*(s.Dim+1))
	st.pulls = make([]float64, len(st.places))
	st.mostScale = widestHyperbolic / floats.Max(data.Values)
	if s.Shape == Spherical {
		st.mostScale = widestSpherical / floats.Max(data.Values)
	}
	return st
}

func (st *stress) isCurved() bool { return st.Shape == Hyperbolic || st.Shape == Spherical }

func (st *stress) point(x []float64, i int) []float64 { return x[i*(st.Dim+1):][:st.Dim+1] }

// scaleSlowing makes the error about as sensitive to the number behind the curvature,
// on which all pairs depend, as to one point's.
const scaleSlowing = 16

// scale takes a sine, so that the descent needs no bounds.
func (st *stress) scale(x []float64) float64 {
	if !st.isCurved() {
		return 1
	}
	return leastScale + st.mostScale*square(math.Sin(x[len(x)-1]/scaleSlowing))
}

// setScale is the inverse of scale.
func (st *stress) setScale(x []float64, scale float64) {
	x[len(x)-1] = scaleSlowing * math.Asin(root((scale-leastScale)/st.mostScale))
}

// trigonometry returns the sine and cosine of the space, and the derivative of the cosine.
func (st *stress) trigonometry(angle float64) (sin, cos, cosSlope float64) {
	if st.Shape == Hyperbolic {
		sin = math.Sinh(angle)
		return sin, math.Cosh(angle), sin
	}
	sin, cos = math.Sincos(angle)
	return sin, cos, -sin
}

// radiusOf is never 0, so that a point has a direction.
func radiusOf(tangent []float64) float64 { return max(floats.Norm(tangent, 2), 1e-12) }

// evaluate returns the squared error, and fills the gradient unless that is nil.
func (st *stress) evaluate(x, gradient []float64) float64 {
	scale := st.scale(x)
	copy(st.places, x)
	if st.isCurved() {
		for i := range st.data.N {
			place := st.point(st.places, i)
			radius := radiusOf(place[:st.Dim])
			sin, cos, _ := st.trigonometry(scale * radius)
			floats.Scale(sin/radius, place[:st.Dim])
			place[st.Dim] = cos
		}
	}
	value, scalePull := st.comparePairs(scale)
	if math.IsNaN(value) {
		// A step of the descent went far enough to overflow.
		return math.Inf(1)
	}
	copy(gradient, st.pulls)
	if gradient != nil && st.isCurved() {
		st.pullBack(x, gradient, scalePull)
	}
	return value
}

// comparePairs fills model and pulls. It returns the squared error, and the derivative
// of that by the scale with the places held still.
func (st *stress) comparePairs(scale float64) (value, scalePull float64) {
	clear(st.pulls)
	dim, unit := st.Dim, 1/scale
	for i := range st.data.N {
		p, pullOfP, model := st.point(st.places, i), st.point(st.pulls, i), st.model.Row(i)
		for j, distance := range st.data.Row(i) {
			q, pullOfQ := st.point(st.places, j), st.point(st.pulls, j)
			// The squared chord, with half its derivatives by the two last coordinates.
			var chord, byP, byQ float64
			for k := range dim {
				chord += square(p[k] - q[k])
			}
			switch st.Shape {
			case Hyperbolic:
				byP, byQ = q[dim]-p[dim], p[dim]-q[dim]
			case Spherical:
				byP, byQ = p[dim]-q[dim], q[dim]-p[dim]
			case NoisyFlat:
				byP, byQ = p[dim], q[dim]
			}
			if st.Shape == NoisyFlat {
				chord += byP*byP + byQ*byQ
			} else {
				chord += byP * (p[dim] - q[dim])
			}
			arc, slope := st.arcOver(max(chord, 1e-30))

			model[j] = arc * unit
			excess := model[j] - distance
			value += excess * excess
			scalePull -= 2 * excess * model[j] * unit
			pull := 2 * excess * slope * unit
			for k := range dim {
				along := pull * (p[k] - q[k])
				pullOfP[k] += along
				pullOfQ[k] -= along
			}
			pullOfP[dim] += pull * byP
			pullOfQ[dim] += pull * byQ
		}
	}
	return value, scalePull
}

// arcOver returns the distance of two places, and twice its derivative by their squared chord.
func (st *stress) arcOver(chord float64) (arc, slope float64) {
	switch st.Shape {
	case Hyperbolic:
		sinh := math.Sqrt(chord + chord*chord/4)
		return math.Log(1 + chord/2 + sinh), 1 / sinh
	case Spherical:
		sin := math.Sqrt(max(chord-chord*chord/4, 1e-30))
		return math.Atan2(sin, 1-chord/2), 1 / sin
	}
	arc = math.Sqrt(chord)
	return arc, 1 / arc
}

// pullBack turns the pulls on the places of a curved space into the gradient.
func (st *stress) pullBack(x, gradient []float64, scalePull float64) {
	scale := st.scale(x)
	for i := range st.data.N {
		tangent, pull := st.point(x, i)[:st.Dim], st.point(st.pulls, i)
		radius := radiusOf(tangent)
		sin, cos, cosSlope := st.trigonometry(scale * radius)
		outward := floats.Dot(pull[:st.Dim], tangent) / radius
		byAngle := outward*cos + pull[st.Dim]*cosSlope
		scalePull += byAngle * radius

		byTangent := st.point(gradient, i)
		floats.ScaleTo(byTangent[:st.Dim], sin/radius, pull[:st.Dim])
		floats.AddScaled(byTangent[:st.Dim], (byAngle*scale-outward*sin/radius)/radius, tangent)
		byTangent[st.Dim] = 0
	}
	last := len(x) - 1
	gradient[last] = scalePull * st.mostScale * math.Sin(2*x[last]/scaleSlowing) / scaleSlowing
}
