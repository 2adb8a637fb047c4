// Package pointset holds many points of one space behind one interface, so that training, scoring and
// storing are each written once for all the models of package manifold.
package pointset

import (
	"math"
	"math/rand/v2"
)

// Space names a geometry and how its points are held.
type Space string

// The spaces. LTiling is a product of planes, whose distances are summed, so its dimension is even.
const (
	Euclidean Space = "euclidean"
	Poincare  Space = "poincare"
	Lorentz   Space = "lorentz"
	HalfSpace Space = "halfspace"
	LTiling   Space = "ltiling"
	HTiling   Space = "htiling"
)

// Spaces lists them all.
var Spaces = []Space{Euclidean, Poincare, Lorentz, HalfSpace, LTiling, HTiling}

// Tiled reports whether the space is accurate at any distance from the origin.
func (s Space) Tiled() bool { return s == LTiling || s == HTiling }

// Shape says what a set holds.
type Shape struct {
	Space       Space
	Points, Dim int
}

// Factors returns the number of distances that are summed. The gradient of each has length 1.
func (s Shape) Factors() int {
	if s.Space == LTiling {
		return s.Dim / 2
	}
	return 1
}

// Width returns the number of coordinates of a tangent vector.
func (s Shape) Width() int {
	if s.Space == Lorentz || s.Space == LTiling {
		return s.Dim + s.Factors()
	}
	return s.Dim
}

// Set is points numbered from 0. Different goroutines may move different points.
type Set interface {
	Shape() Shape
	Distance(a, b int32) float64
	// Gradient returns the distance, and writes its Riemannian gradients at a and at b.
	Gradient(atA, atB []float64, a, b int32) float64
	// Move takes a along a tangent vector, unless floats cannot hold where that leads. It may overwrite v.
	Move(a int32, v []float64)
	// Radius returns the distance of a from the origin.
	Radius(a int32) float64

	// reset puts a at the origin.
	reset(a int32)
	// sketch writes, for each factor, float coordinates p and a weight w such that
	// sinh²(d/2) = |p − p′|²·w·w′. In Euclidean space they are the point and 1.
	sketch(dst []float64, a int32)
}

// New returns points at the origin.
func New(space Space, points, dim int) Set {
	shape := Shape{Space: space, Points: points, Dim: dim}
	var c Set
	switch space {
	case LTiling:
		c = newLTiles(shape)
	case HTiling:
		c = newHTiles(shape)
	default:
		c = newFloats(shape)
	}
	for a := range int32(points) {
		c.reset(a)
	}
	return c
}

// Swap exchanges the points of two sets of one shape.
func Swap(a, b Set) {
	switch a := a.(type) {
	case *LTiles:
		*a, *b.(*LTiles) = *b.(*LTiles), *a
	case *HTiles:
		*a, *b.(*HTiles) = *b.(*HTiles), *a
	case *Floats:
		*a, *b.(*Floats) = *b.(*Floats), *a
	}
}

// Scatter puts every point at random in a cube around the origin, with half-sides of that length.
// A seed gives the same points in every model of hyperbolic space, but for a product of planes.
func Scatter(c Set, rng *rand.Rand, length float64) {
	vector := make([]float64, c.Shape().Dim)
	for a := range int32(c.Shape().Points) {
		for i := range vector {
			vector[i] = length * (2*rng.Float64() - 1)
		}
		Place(c, a, vector)
	}
}

// Reach returns the distance from the origin of the farthest point.
func Reach(c Set) (reach float64) {
	for a := range int32(c.Shape().Points) {
		reach = math.Max(reach, c.Radius(a))
	}
	return reach
}
