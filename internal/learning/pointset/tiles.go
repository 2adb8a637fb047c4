package pointset

import (
	"math"

	"github.com/hyptool/hyptool/manifold"
)

// HTiles is a set in the H-tiling.
type HTiles struct {
	shape  Shape
	origin *manifold.HPoint
	Points []manifold.HPoint
}

func newHTiles(shape Shape) *HTiles {
	return &HTiles{shape: shape, origin: hOrigin(shape.Dim), Points: make([]manifold.HPoint, shape.Points)}
}

func hOrigin(dim int) *manifold.HPoint {
	offset := make([]float64, dim)
	offset[dim-1] = 1
	return manifold.NewHPoint(0, nil, offset)
}

// Shape is that of Set.
func (h *HTiles) Shape() Shape { return h.shape }

// Distance is that of Set.
func (h *HTiles) Distance(a, b int32) float64 { return h.Points[a].Distance(&h.Points[b]) }

// Gradient is that of Set.
func (h *HTiles) Gradient(atA, atB []float64, a, b int32) float64 {
	return h.Points[a].Gradient(atA, atB, &h.Points[b])
}

// Move is that of Set.
func (h *HTiles) Move(a int32, v []float64) { h.Points[a].Move(v) }

// Radius is that of Set.
func (h *HTiles) Radius(a int32) float64 { return h.origin.Distance(&h.Points[a]) }

func (h *HTiles) reset(a int32) { h.Points[a] = *hOrigin(h.shape.Dim) }

func (h *HTiles) sketch(dst []float64, a int32) {
	dim := h.shape.Dim
	h.Points[a].HalfSpace(dst[:dim])
	dst[dim] = 0.5 / dst[dim-1]
}

// LTileBytesPerUnit is the memory that a tile's nine integers take for each unit of its radius.
const LTileBytesPerUnit = 9 / math.Ln2 / 8

// LTiles is a set in a product of L-tiled planes.
type LTiles struct {
	shape  Shape
	planes int
	points []manifold.LPoint
}

func newLTiles(shape Shape) *LTiles {
	return &LTiles{shape: shape, planes: shape.Factors(), points: make([]manifold.LPoint, shape.Points*shape.Factors())}
}

// Point returns the point's place in each plane, not a copy.
func (l *LTiles) Point(a int32) []manifold.LPoint { return l.points[int(a)*l.planes:][:l.planes] }

// Shape is that of Set.
func (l *LTiles) Shape() Shape { return l.shape }

// Distance is that of Set.
func (l *LTiles) Distance(a, b int32) (sum float64) {
	p, q := l.Point(a), l.Point(b)
	for i := range p {
		sum += p[i].Distance(q[i])
	}
	return sum
}

// Gradient is that of Set.
func (l *LTiles) Gradient(atA, atB []float64, a, b int32) (sum float64) {
	p, q := l.Point(a), l.Point(b)
	for i := range p {
		sum += p[i].Gradient(atA[3*i:][:3], atB[3*i:][:3], q[i])
	}
	return sum
}

// Move is that of Set.
func (l *LTiles) Move(a int32, v []float64) {
	p := l.Point(a)
	for i := range p {
		p[i].Move(v[3*i:][:3])
	}
}

// Radius is that of Set.
func (l *LTiles) Radius(a int32) (sum float64) {
	for _, p := range l.Point(a) {
		sum += p.Distance(manifold.LPoint{})
	}
	return sum
}

func (l *LTiles) reset(a int32) { clear(l.Point(a)) }

func (l *LTiles) sketch(dst []float64, a int32) {
	var x [3]float64
	for i, p := range l.Point(a) {
		sketchLorentz(dst[3*i:][:3], p.Lorentz(x[:]))
	}
}
