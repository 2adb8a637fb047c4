package compute

import (
	"github.com/hyptool/hyptool/nn/internal/device"
	"github.com/hyptool/hyptool/nn/internal/formula"
)

// Product returns a·b.
func Product(a, b Value) Value { return product(factor{a, false}, factor{b, false}) }

// ProductTransposed returns a·bᵀ.
func ProductTransposed(a, b Value) Value { return product(factor{a, false}, factor{b, true}) }

type factor struct {
	stored     Value
	transposed bool
}

func (f factor) transpose() factor { return factor{f.stored, !f.transposed} }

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
	return a.stored.Graph().Apply(Op{
		Name: "product", Inputs: []Value{a.stored, b.stored}, Outputs: []Shape{{left.Rows, right.Columns}},
		Call: func(in, out []device.Floats) device.Call {
			return device.Product{
				M: left.Rows, N: right.Columns, K: left.Columns,
				TransposeA: a.transposed, TransposeB: b.transposed, A: in[0], B: in[1], Out: out[0],
			}
		},
		Backward: func(_, gradients []Value, _ []bool) []Value {
			g := factor{stored: gradients[0]}
			return []Value{gradientOf(a, g, b.transpose()), gradientOf(b, a.transpose(), g)}
		},
	})[0]
}

// Dropout is device.Dropout.
func Dropout(x Value, rate float64, key device.Ints, salt uint32) Value {
	return dropout(x, device.Dropout{Rate: rate, Key: key, Salt: salt})
}

func dropout(x Value, call device.Dropout) Value {
	return x.Graph().Apply(Op{
		Name: "dropout", Inputs: []Value{x}, Outputs: []Shape{x.Shape},
		Call: func(in, out []device.Floats) device.Call {
			call.Count, call.In, call.Out = x.Size(), in[0], out[0]
			return call
		},
		Backward: func(_, gradients []Value, _ []bool) []Value { return []Value{dropout(gradients[0], call)} },
	})[0]
}

var scaling = formula.New("scaling", func(b *formula.Builder) []formula.Expr { return []formula.Expr{b.Vector().Mul(b.Scalar())} })

// Scale multiplies each row by its factor, or all by one.
func Scale(x, factors Value) Value { return Map(scaling, x, factors)[0] }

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
		Backward: func(outputs, gradients []Value, _ []bool) []Value { return Map(scaling, outputs[2], gradients[0]) },
	})
	return outputs[0], outputs[1]
}

// Crop is device.Crop.
func Crop(images device.Images, pictures device.Bytes, views device.Ints, levels Value) Value {
	shape := Shape{images.Count * images.Height * images.Width, images.Channels}
	return kernel("crop", shape, func(in []device.Floats, out device.Floats) device.Call {
		return device.Crop{Images: images, Pictures: pictures, Views: views, Levels: in[0], Out: out}
	}, levels)
}
