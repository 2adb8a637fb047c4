package manifold

import "math"

// HalfSpace is the upper half-space of curvature −1: the points whose last coordinate, the
// height, is above 0. The origin of the other models is (0, …, 0, 1).
//
// Tangent vectors are in units of the height, so that their length is the Euclidean one.
type HalfSpace struct{}

// Distance returns the length of the geodesic between two points.
func (HalfSpace) Distance(x, y []float64) float64 {
	checkLengths(x, y)
	// d = 2 asinh(|x − y|/(2√(xₙyₙ))), scaled first so that tiny heights have squares.
	last := len(x) - 1
	scale, z := 0.5/(math.Sqrt(x[last])*math.Sqrt(y[last])), 0.0
	for i := range x {
		gap := (x[i] - y[i]) * scale
		z += gap * gap
	}
	return distanceOf(z)
}

// Gradient returns the distance, and writes its gradients at x and at y to atX and atY.
func (h HalfSpace) Gradient(atX, atY, x, y []float64) float64 {
	checkLengths(atX, x)
	checkLengths(atY, x)
	distance, last := h.Distance(x, y), len(x)-1
	scale, squares := 1/max(x[last], y[last]), 0.0
	for i := range x {
		atX[i] = (x[i] - y[i]) * scale
		squares += atX[i] * atX[i]
	}
	halfSpaceGradients(atX, atY, squares, x[last]*scale, y[last]*scale)
	return distance
}

// halfSpaceGradients takes x − y in atX, with the sum of its squares and the heights, in any one unit.
func halfSpaceGradients(atX, atY []float64, squares, heightX, heightY float64) {
	scale := 0.0
	if squares != 0 {
		scale = 1 / math.Sqrt(squares*(squares+4*heightX*heightY))
	}
	for i, gap := range atX {
		atX[i], atY[i] = 2*heightX*scale*gap, -2*heightY*scale*gap
	}
	last := len(atX) - 1
	atX[last] -= squares * scale
	atY[last] -= squares * scale
}

// Exp gives the point that the tangent vector v leads to from x.
func (HalfSpace) Exp(dst, x, v []float64) []float64 {
	checkLengths(x, v)
	last, across := len(x)-1, 0.0
	for _, part := range v[:last] {
		across += part * part
	}
	up := v[last]
	cosh, sinhOverLength := coshAndSinhc(across + up*up)
	shrink := cosh - sinhOverLength*up
	if up > 1 {
		// That difference cancels on a long way up.
		length := math.Sqrt(across + up*up)
		shrink = math.Exp(-length) + sinhOverLength*across/(length+up)
	}
	height := x[last] / shrink
	dst = resultLike(dst, x)
	for i := range last {
		dst[i] = x[i] + height*(sinhOverLength*v[i])
	}
	dst[last] = height
	return dst
}
