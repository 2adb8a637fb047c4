package pointset

import (
	"math"

	"github.com/hyptool/hyptool/manifold"
)

// model is what the geometries in plain coordinates share.
type model interface {
	Distance(x, y []float64) float64
	Gradient(atX, atY, x, y []float64) float64
	Exp(dst, x, v []float64) []float64
}

var ball = manifold.Poincare{C: 1}

// Floats is a set in plain coordinates.
type Floats struct {
	shape       Shape
	model       model
	width       int
	origin      []float64
	coordinates []float64
}

func newFloats(shape Shape) *Floats {
	width := shape.Width()
	f := &Floats{
		shape:       shape,
		model:       flat{},
		width:       width,
		origin:      make([]float64, width),
		coordinates: make([]float64, shape.Points*width),
	}
	switch shape.Space {
	case Poincare:
		f.model = ball
	case Lorentz:
		f.model = manifold.Lorentz{}
		f.origin[0] = 1
	case HalfSpace:
		f.model = manifold.HalfSpace{}
		f.origin[width-1] = 1
	}
	return f
}

// Point returns the coordinates themselves, not a copy.
func (f *Floats) Point(a int32) []float64 { return f.coordinates[int(a)*f.width:][:f.width] }

// Shape is that of Set.
func (f *Floats) Shape() Shape { return f.shape }

// Distance is that of Set.
func (f *Floats) Distance(a, b int32) float64 { return f.model.Distance(f.Point(a), f.Point(b)) }

// Between is Distance for any coordinates.
func (f *Floats) Between(x, y []float64) float64 { return f.model.Distance(x, y) }

// Gradient is that of Set.
func (f *Floats) Gradient(atA, atB []float64, a, b int32) float64 {
	return f.model.Gradient(atA, atB, f.Point(a), f.Point(b))
}

// Radius is that of Set.
func (f *Floats) Radius(a int32) float64 { return f.model.Distance(f.origin, f.Point(a)) }

// Move is that of Set.
func (f *Floats) Move(a int32, v []float64) {
	x := f.Point(a)
	moved := f.model.Exp(v, x, v)
	if f.Holds(moved) {
		copy(x, moved)
	}
}

// Holds reports whether x is a point whose distance from any other such is finite.
func (f *Floats) Holds(x []float64) bool {
	// A product of four such numbers is still a float.
	const largest = 1e70
	for _, coordinate := range x {
		if !(math.Abs(coordinate) < largest) {
			return false
		}
	}
	switch f.shape.Space {
	case Poincare:
		return ball.Contains(x)
	case Lorentz:
		return x[0] >= 1
	case HalfSpace:
		return x[len(x)-1] > 1/largest
	}
	return true
}

func (f *Floats) reset(a int32) { copy(f.Point(a), f.origin) }

func (f *Floats) sketch(dst []float64, a int32) {
	x := f.Point(a)
	last := f.shape.Dim
	switch f.shape.Space {
	case Lorentz:
		sketchLorentz(dst, x)
		return
	case Poincare:
		margin := 1.0
		for _, coordinate := range x {
			margin -= coordinate * coordinate
		}
		if margin < 1e-9 {
			// Cancellation has taken half its digits, so take 1 − |x|² from the radius.
			margin = 2 / (1 + math.Cosh(f.Radius(a)))
		}
		dst[last] = 1 / margin
	case HalfSpace:
		dst[last] = 0.5 / x[last-1]
	default:
		dst[last] = 1
	}
	copy(dst, x)
}

// sketchLorentz goes to the ball, where 1 − |p|² = 2/(1 + x₀).
func sketchLorentz(dst, x []float64) {
	scale := 1 / (1 + x[0])
	for i, coordinate := range x[1:] {
		dst[i] = scale * coordinate
	}
	dst[len(x)-1] = (1 + x[0]) / 2
}

// flat is Euclidean space.
type flat struct{}

func (flat) Distance(x, y []float64) float64 { return math.Sqrt(squaredGap(x, y)) }

func (f flat) Gradient(atX, atY, x, y []float64) float64 {
	distance := f.Distance(x, y)
	var scale float64
	if distance > 0 {
		scale = 1 / distance
	}
	for i := range x {
		atX[i] = scale * (x[i] - y[i])
		atY[i] = -atX[i]
	}
	return distance
}

func (flat) Exp(dst, x, v []float64) []float64 {
	for i := range x {
		dst[i] = x[i] + v[i]
	}
	return dst
}

func squaredGap(x, y []float64) (squares float64) {
	y = y[:len(x)]
	for i := range x {
		gap := x[i] - y[i]
		squares += gap * gap
	}
	return squares
}
