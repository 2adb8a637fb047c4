package pointset

import "math"

// Sketch keeps a float copy of a set's points, from which it gives many distances quickly and
// to about six digits. Where floats cannot tell two points apart that well, it asks the set.
type Sketch struct {
	Set
	curved bool
	// A point has stride numbers: for each factor, dim coordinates and a weight.
	dim, stride int
	numbers     []float64
}

// NewSketch returns the sketch of c. Points must then be moved through the sketch.
func NewSketch(c Set) *Sketch {
	shape := c.Shape()
	stride := shape.Dim + shape.Factors()
	s := &Sketch{
		Set:     c,
		curved:  shape.Space != Euclidean,
		dim:     shape.Dim / shape.Factors(),
		stride:  stride,
		numbers: make([]float64, shape.Points*stride),
	}
	for a := range int32(shape.Points) {
		c.sketch(s.of(a), a)
	}
	return s
}

func (s *Sketch) of(a int32) []float64 { return s.numbers[int(a)*s.stride:][:s.stride] }

// Move is that of Set.
func (s *Sketch) Move(a int32, v []float64) {
	s.Set.Move(a, v)
	s.sketch(s.of(a), a)
}

// Angle returns the direction of a point of the plane from the origin. It is the same in every model.
func (s *Sketch) Angle(a int32) float64 {
	x := s.of(a)
	if space := s.Shape().Space; space == HalfSpace || space == HTiling {
		// On the hyperboloid the point is a multiple of this.
		return math.Atan2(x[0]*x[0]+x[1]*x[1]-1, 2*x[0])
	}
	return math.Atan2(x[1], x[0])
}

// Nearness writes e^−d for the distance of a from each of the others.
func (s *Sketch) Nearness(dst []float64, a int32, others []int32) {
	dst = dst[:len(others)]
	if !s.curved {
		x := s.of(a)[:s.dim]
		for i, b := range others {
			dst[i] = math.Exp(-math.Sqrt(squaredGap(x, s.of(b))))
		}
		return
	}
	for i := range dst {
		dst[i] = 1
	}
	for start := 0; start < s.stride; start += s.dim + 1 {
		s.multiplyByExp(dst, a, others, start)
	}
	for i, exp := range dst {
		if exp < math.MaxFloat64 {
			dst[i] = 1 / exp
		} else {
			dst[i] = math.Exp(-s.Distance(a, others[i]))
		}
	}
}

// multiplyByExp multiplies dst by eᵈ = cosh d + sinh d in one factor, or by infinity where in doubt.
func (s *Sketch) multiplyByExp(dst []float64, a int32, others []int32, start int) {
	numbers := s.numbers[start:]
	dim, stride := s.dim, s.stride
	x := numbers[int(a)*stride:][:dim]
	weight := numbers[int(a)*stride+dim]
	// A gap under 1e-9 of the coordinates has too few digits left, and the square of one under 1e-150 may underflow.
	doubtful := 1e-300
	for _, coordinate := range x {
		doubtful += 1e-18 * coordinate * coordinate
	}
	for i, b := range others {
		y := numbers[int(b)*stride:][:dim+1]
		squares := squaredGap(x, y)
		if !(squares > doubtful) {
			squares = math.Inf(1)
		}
		// z is sinh²(d/2).
		z := squares * weight * y[dim]
		dst[i] *= 1 + 2*(z+math.Sqrt(z*(1+z)))
	}
}
