package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
)

// Shape is a kind of space.
type Shape int

// The shapes.
const (
	Flat Shape = iota
	Hyperbolic
	Spherical
	// NoisyFlat is a flat space from which each point stands off in a direction of its
	// own, as under noise in many dimensions: d² = |x − y|² + h² + h′².
	NoisyFlat
)

// Space is a shape with a number of dimensions.
type Space struct {
	Shape Shape
	Dim   int
}

// Parameters returns the number of free numbers in a fit of n points: their coordinates
// less the rigid motions, and the curvature or the noise.
func (s Space) Parameters(n int) int {
	coordinates := n*s.Dim - s.Dim*(s.Dim+1)/2
	switch s.Shape {
	case Flat:
		return coordinates
	case NoisyFlat:
		return coordinates + n
	}
	return coordinates + 1
}

const (
	// mostSteps bounds the descent. Only fits that are all but exact take so many.
	mostSteps = 150
	// The descent ends once stallSteps steps have taken less than stallShare off the
	// squared error, which is below what one sample differs from the next.
	stallSteps, stallShare = 8, 4e-3
)

// Fit places more than Dim points in the space, and chooses its curvature. It starts
// from eigenvectors, and descends by L-BFGS to a local minimum.
func (s Space) Fit(d Pairs) Fit {
	unit := d.Mean()
	st := newStress(s, d.Map(func(distance float64) float64 { return distance / unit }))
	x := st.descend(st.start())

	st.evaluate(x, nil)
	fit := newFit(d, st.model.Map(func(distance float64) float64 { return distance * unit }), s.Parameters(d.N))
	switch s.Shape {
	case Hyperbolic:
		fit.Curvature = -square(st.scale(x) / unit)
	case Spherical:
		fit.Curvature = square(st.scale(x) / unit)
	}
	for i := range d.N {
		fit.Points = append(fit.Points, floats.ScaleTo(make([]float64, s.Dim), unit, st.point(x, i)[:s.Dim]))
	}
	return fit
}

func (st *stress) descend(start []float64) []float64 {
	// The optimiser asks for the value and the gradient apart, and one pass gives both.
	var (
		at       []float64
		value    float64
		gradient = make([]float64, len(start))
	)
	best, least := slices.Clone(start), math.Inf(1)
	visit := func(x []float64) {
		if slices.Equal(x, at) {
			return
		}
		at = append(at[:0], x...)
		value = st.evaluate(x, gradient)
		if value < least {
			least = value
			copy(best, x)
		}
	}
	problem := optimize.Problem{
		Func: func(x []float64) float64 {
			visit(x)
			return value
		},
		Grad: func(dst, x []float64) {
			visit(x)
			copy(dst, gradient)
		},
	}
	settings := &optimize.Settings{
		MajorIterations: mostSteps,
		Converger:       &optimize.FunctionConverge{Relative: stallShare, Iterations: stallSteps},
	}
	// An error says that a line search found nothing better, and the best point stands.
	_, _ = optimize.Minimize(problem, start, settings, &optimize.LBFGS{Linesearcher: &optimize.Backtracking{}})
	return best
}
