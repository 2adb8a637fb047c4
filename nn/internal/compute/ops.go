package compute

import (
	"github.com/hyptool/hyptool/nn/internal/device"
)

// Product returns a·b.
func Product(a, b Value) Value { return product(factor{stored: a}, factor{stored: b}) }

// ProductTransposed returns a·bᵀ.
func ProductTransposed(a, b Value) Value {
	return product(factor{stored: a}, factor{stored: b}.transpose())
}

type factor struct {
	stored     Value
	transposed bool
}

func (f factor) transpose() factor { return factor{stored: f.stored, transposed: !f.transposed} }

func (f factor) shape() Shape {
	if f.transposed {
		return Shape{f.stored.Columns, f.stored.Rows}
	}
	return f.stored.Shape
}

func product(a, b factor) Value {
	left, right := a.shape(), b.shape()
	Require(left.Columns == right.Rows, "a %v matrix cannot multiply a %v one", left, right)
	// gradientOf gives x·y, the gradient of a factor, in the form in which that is stored.
	gradientOf := func(f, x, y factor) Value {
		if f.transposed {
			return product(y.transpose(), x.transpose())
		}
		return product(x, y)
	}
	multiply := func(in []device.Floats, out device.Floats) device.Call {
		return device.Product{
			M: left.Rows, N: right.Columns, K: left.Columns,
			TransposeA: a.transposed, TransposeB: b.transposed, A: in[0], B: in[1], Out: out,
		}
	}
	y := kernel("product", Shape{left.Rows, right.Columns}, multiply, a.stored, b.stored)
	return y.withGradient(func(gradient Value) []Value {
		g := factor{stored: gradient}
		return []Value{gradientOf(a, g, b.transpose()), gradientOf(b, a.transpose(), g)}
	})
}

// Dropout makes the call on x. The gradient passes through the same mask.
func Dropout(x Value, call device.Dropout) Value {
	y := kernel("dropout", x.Shape, func(in []device.Floats, out device.Floats) device.Call {
		call.Count = x.Size()
		call.In, call.Out = in[0], out
		return call
	}, x)
	return y.withGradient(func(g Value) []Value { return []Value{Dropout(g, call)} })
}

// CrossEntropy returns a column of losses, and one that is 1 for each row with a label.
func CrossEntropy(logits Value, labels device.Ints) (losses, counted Value) {
	column := Shape{logits.Rows, 1}
	outputs := logits.Graph().Apply(Op{
		Name: "cross-entropy", Inputs: []Value{logits}, Outputs: []Shape{column, column, logits.Shape},
		Call: func(in, out []device.Floats) device.Call {
			return device.CrossEntropy{
				Rows: logits.Rows, Classes: logits.Columns, Labels: labels,
				Logits: in[0], Losses: out[0], Counted: out[1], Slopes: out[2],
			}
		},
		Backward: func(outputs, gradients []Value, _ []bool) []Value {
			slopes := outputs[2]
			return []Value{Scale(slopes, gradients[0])}
		},
	})
	return outputs[0], outputs[1]
}
