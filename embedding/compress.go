package embedding

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/learning/pointset"
	"github.com/hyptool/hyptool/manifold"
)

// Compress returns a copy whose points are rounded so that Write takes less room, and the farthest that
// any point has moved. A distance changes by at most twice that.
//
// Tiles stay exact, and offsets keep so many bits after the point: from 8 to 52, and for 0 as many as keep
// the error under 1e-9, about 32. Plain coordinates are rounded to the same length, so far out they gain little.
func (e *Embedding) Compress(bits int) (_ *Embedding, maxError float64, _ error) {
	shape := e.points.Shape()
	// The errors of the axes add up as a root, and those of planes in full.
	planes, axes := float64(shape.Factors()), float64(shape.Dim/shape.Factors())
	bits = cmp.Or(bits, 32+int(math.Log2(planes)+math.Log2(axes/2)/2+0.5))
	if bits < 8 || bits > 52 {
		return nil, 0, fault.Unusablef("bits are %d: use 8 to 52", bits)
	}
	grain := math.Ldexp(1, -bits)
	rounded := *e
	rounded.Notices = nil
	rounded.points = pointset.New(shape.Space, shape.Points, shape.Dim)
	for node := range int32(shape.Points) {
		var moved float64
		switch from := e.points.(type) {
		case *pointset.HTiles:
			level, columns, offset := from.Points[node].Parts()
			p := manifold.NewHPoint(level, columns, roundTo(offset, grain))
			rounded.points.(*pointset.HTiles).Points[node] = *p
			moved = p.Distance(&from.Points[node])
		case *pointset.LTiles:
			for plane, p := range from.Point(node) {
				before := manifold.LPoint{Offset: p.Offset}
				// The corners of a tile are at 1, so rounding never leaves the square around it.
				roundTo(p.Offset[:], grain)
				rounded.points.(*pointset.LTiles).Point(node)[plane] = p
				moved += before.Distance(manifold.LPoint{Offset: p.Offset})
			}
		case *pointset.Floats:
			moved = roundPoint(from, rounded.points.(*pointset.Floats).Point(node), from.Point(node), grain)
		}
		maxError = max(maxError, moved)
	}
	return &rounded, maxError, nil
}

// roundPoint makes y a rounded x, and returns how far it has moved. The grain is a length in the space,
// so each model scales it to its coordinates. A point that would move further stays as it is.
func roundPoint(space *pointset.Floats, y, x []float64, grain float64) (moved float64) {
	copy(y, x)
	switch space.Shape().Space {
	case pointset.Poincare:
		roundTo(y, grain*(1-floats.Dot(x, x))/2)
	case pointset.HalfSpace:
		roundTo(y, grain*x[len(x)-1])
	case pointset.Lorentz:
		roundTo(y[1:], grain)
		if !floats.Equal(x, y) {
			y[0] = math.Sqrt(1 + floats.Dot(y[1:], y[1:]))
		}
	default:
		roundTo(y, grain)
	}
	// Far out on the hyperboloid, rounding x₀ alone can move a point by more than the grain.
	moved = space.Between(x, y)
	if space.Holds(y) && moved <= grain*math.Sqrt(float64(len(x))) {
		return moved
	}
	copy(y, x)
	return 0
}

// roundTo rounds in place, to multiples of the largest power of two that is at most grain.
func roundTo(values []float64, grain float64) []float64 {
	if grain > 0 {
		_, exponent := math.Frexp(grain)
		for i, x := range values {
			values[i] = math.Ldexp(math.Round(math.Ldexp(x, 1-exponent)), exponent-1)
		}
	}
	return values
}
