package hypgorgonia

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// The formulas are made of the operations in this file, and gorgonia applies the chain rule to
// them. Its own arithmetic would not do: that cannot go from float32 to float64, and has no
// functions such as tanh(r)/r, whose parts have no finite slope at 0.

// constant returns a matrix of one value, in x's graph.
func (x term) constant(s size, value float64) term {
	return (&op{
		name:       fmt.Sprint("constant ", value),
		inputs:     []term{x},
		size:       s,
		isConstant: true,
		forward: func([]matrix) matrix {
			return matrix{size: s, values: slices.Repeat([]float64{value}, s.rows*s.columns)}
		},
	}).apply()
}

// each applies a function, which also gives its derivative, to each element.
func (x term) each(name string, f func(x float64) (y, slope float64)) term {
	return (&op{
		name:   name,
		inputs: []term{x},
		size:   x.size,
		forward: func(in []matrix) matrix {
			out := zeros(x.size)
			for i, value := range in[0].values {
				out.values[i], _ = f(value)
			}
			return out
		},
		backward: func(_ int, in []matrix, gradient matrix) matrix {
			out := zeros(x.size)
			for i, value := range in[0].values {
				_, slope := f(value)
				out.values[i] = slope * gradient.values[i]
			}
			return out
		},
	}).apply()
}

// affine returns ax + b.
func (x term) affine(a, b float64) term {
	return x.each(fmt.Sprintf("%vx + %v", a, b), func(x float64) (y, slope float64) { return a*x + b, a })
}

// sqrt is 0, with the slope 0, where x is not above 0.
func (x term) sqrt() term {
	return x.each("√", func(x float64) (y, slope float64) {
		if x <= 0 {
			return 0, 0
		}
		return math.Sqrt(x), 0.5 / math.Sqrt(x)
	})
}

func (x term) asinh() term {
	return x.each("asinh", func(x float64) (y, slope float64) { return math.Asinh(x), 1 / math.Hypot(1, x) })
}

// oddFunction is an f with f(r) = r + a₁r³ + a₂r⁵ + a₃r⁷ + …
type oddFunction struct {
	name   string
	value  func(r float64) float64
	slope  func(r float64) float64
	series [3]float64
}

var (
	tanh = oddFunction{
		name:   "tanh",
		value:  math.Tanh,
		slope:  func(r float64) float64 { return 1 - math.Tanh(r)*math.Tanh(r) },
		series: [3]float64{-1.0 / 3, 2.0 / 15, -17.0 / 315},
	}
	artanh = oddFunction{
		name:   "artanh",
		value:  math.Atanh,
		slope:  func(r float64) float64 { return 1 / ((1 - r) * (1 + r)) },
		series: [3]float64{1.0 / 3, 1.0 / 5, 1.0 / 7},
	}
	arsinh = oddFunction{
		name:   "arsinh",
		value:  math.Asinh,
		slope:  func(r float64) float64 { return 1 / math.Hypot(1, r) },
		series: [3]float64{-1.0 / 6, 3.0 / 40, -5.0 / 112},
	}
)

// seriesBelow is the r² at which the two ways to the slope of f(r)/r are about equally good: the
// series leaves out a term of r⁶, and the closed form loses 1e-16/r² to cancellation.
const seriesBelow = 1e-4

// overRoot returns f(r)/r for x = r². As a function of r², it is smooth at 0.
func (x term) overRoot(f oddFunction) term {
	return x.each(f.name+"(r)/r", func(x float64) (y, slope float64) {
		if x < seriesBelow {
			a := f.series
			return 1 + x*(a[0]+x*(a[1]+x*a[2])), a[0] + x*(2*a[1]+x*3*a[2])
		}
		r := math.Sqrt(x)
		y = f.value(r) / r
		return y, (f.slope(r) - y) / (2 * x)
	})
}

// pairwise applies a function, which also gives its two derivatives, to each pair of elements.
// A single row or column is repeated to the other's size.
func (x term) pairwise(name string, y term, f func(x, y float64) (z, byX, byY float64)) term {
	s := size{rows: max(x.rows, y.rows), columns: max(x.columns, y.columns)}
	return (&op{
		name:   name,
		inputs: []term{x, y},
		size:   s,
		forward: func(in []matrix) matrix {
			out := zeros(s)
			for row := range s.rows {
				for column := range s.columns {
					*out.at(row, column), _, _ = f(*in[0].at(row, column), *in[1].at(row, column))
				}
			}
			return out
		},
		backward: func(i int, in []matrix, gradient matrix) matrix {
			out := zeros(in[i].size)
			var slopes [2]float64
			for row := range s.rows {
				for column := range s.columns {
					_, slopes[0], slopes[1] = f(*in[0].at(row, column), *in[1].at(row, column))
					*out.at(row, column) += slopes[i] * *gradient.at(row, column)
				}
			}
			return out
		},
	}).apply()
}

func (x term) add(y term) term {
	return x.pairwise("+", y, func(x, y float64) (z, byX, byY float64) { return x + y, 1, 1 })
}

func (x term) sub(y term) term {
	return x.pairwise("−", y, func(x, y float64) (z, byX, byY float64) { return x - y, 1, -1 })
}

func (x term) mul(y term) term {
	return x.pairwise("×", y, func(x, y float64) (z, byX, byY float64) { return x * y, y, x })
}

func (x term) div(y term) term {
	return x.pairwise("÷", y, func(x, y float64) (z, byX, byY float64) { return x / y, 1 / y, -x / y / y })
}

func (x term) atLeast(y term) term {
	return x.pairwise("max", y, func(x, y float64) (z, byX, byY float64) {
		if x < y {
			return y, 0, 1
		}
		return x, 1, 0
	})
}

// dot returns a column with the dot products of the rows of two matrices of one size.
func (x term) dot(y term) term {
	s := size{rows: x.rows, columns: 1}
	return (&op{
		name:   "dot",
		inputs: []term{x, y},
		size:   s,
		forward: func(in []matrix) matrix {
			out := zeros(s)
			for row := range s.rows {
				out.values[row] = floats.Dot(in[0].row(row), in[1].row(row))
			}
			return out
		},
		backward: func(i int, in []matrix, gradient matrix) matrix {
			out := zeros(x.size)
			for row, g := range gradient.values {
				floats.ScaleTo(out.row(row), g, in[1-i].row(row))
			}
			return out
		},
	}).apply()
}

// square returns a column with |x|² for each row.
func (x term) square() term { return x.dot(x) }

func (m matrix) dense() *mat.Dense { return mat.NewDense(m.rows, m.columns, m.values) }

// product returns the matrix product x·y.
func (x term) product(y term) term {
	require(x.columns == y.rows, "a %v matrix cannot multiply a %v one", x.size, y.size)
	multiply := func(s size, a, b mat.Matrix) matrix {
		out := zeros(s)
		out.dense().Mul(a, b)
		return out
	}
	s := size{rows: x.rows, columns: y.columns}
	return (&op{
		name:    "product",
		inputs:  []term{x, y},
		size:    s,
		forward: func(in []matrix) matrix { return multiply(s, in[0].dense(), in[1].dense()) },
		backward: func(i int, in []matrix, gradient matrix) matrix {
			if i == 0 {
				return multiply(x.size, gradient.dense(), in[1].dense().T())
			}
			return multiply(y.size, in[0].dense().T(), gradient.dense())
		},
	}).apply()
}

// linear returns the operation of a linear function that is its own adjoint, and so also passes
// gradients back.
func (x term) linear(name string, s size, f func(matrix) matrix) *op {
	return &op{
		name:     name,
		inputs:   []term{x},
		size:     s,
		forward:  func(in []matrix) matrix { return f(in[0]) },
		backward: func(_ int, _ []matrix, gradient matrix) matrix { return f(gradient) },
	}
}

func (x term) transpose() term {
	return x.linear("transpose", x.transposed(), func(m matrix) matrix {
		out := zeros(m.transposed())
		out.dense().Copy(m.dense().T())
		return out
	}).apply()
}
