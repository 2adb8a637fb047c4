package compute

import (
	"slices"

	"github.com/hyptool/hyptool/nn/internal/device"
	"github.com/hyptool/hyptool/nn/internal/formula"
)

// Map applies a formula to each row of its inputs. All rows share an input that has only one.
func Map(f formula.Definition, inputs ...Value) []Value {
	return mapRows(f(), make([]bool, len(f().Outputs)), inputs...)
}

// Sum is Map with every output summed over the rows.
func Sum(f formula.Definition, inputs ...Value) []Value {
	_, sums := MapAndSum(f, len(f().Outputs), inputs...)
	return sums
}

// MapAndSum is Map with the last so many outputs summed over the rows.
func MapAndSum(f formula.Definition, sumCount int, inputs ...Value) (rows, sums []Value) {
	firstSum := len(f().Outputs) - sumCount
	summed := append(make([]bool, firstSum), slices.Repeat([]bool{true}, sumCount)...)
	outputs := mapRows(f(), summed, inputs...)
	return outputs[:firstSum], outputs[firstSum:]
}

// ValuesAt returns the inputs of a formula that has declared them with Builder.Scalars.
func ValuesAt(places []*Value) []Value { return each(places, func(v *Value) Value { return *v }) }

func mapRows(f *formula.Formula, summed []bool, inputs ...Value) []Value {
	shape := commonShape(f, inputs)
	outputs := make([]Shape, len(f.Outputs))
	for i, at := range f.Outputs {
		outputs[i] = shape
		if summed[i] {
			outputs[i].Rows = 1
		}
		if !f.Steps[at].IsVector {
			outputs[i].Columns = 1
		}
	}
	return inputs[0].Graph().Apply(Op{
		Name: f.Name, Inputs: inputs, Outputs: outputs,
		Call: func(in, out []device.Floats) device.Call {
			return device.RowMap{
				Formula: f, Rows: shape.Rows, Width: shape.Columns,
				Inputs: operands(in, shapes(inputs), shape), Outputs: operands(out, outputs, shape),
			}
		},
		Backward: func(_, gradients []Value, wanted []bool) []Value {
			return mapBackward(f, inputs, gradients, wanted)
		},
	})
}

func mapBackward(f *formula.Formula, inputs, gradients []Value, wanted []bool) []Value {
	arguments := slices.Clone(inputs)
	for _, gradient := range gradients {
		if gradient.Exists() {
			arguments = append(arguments, gradient)
		}
	}
	// An input that all rows share gets the sum of their gradients.
	var summed []bool
	for i, input := range inputs {
		if wanted[i] {
			summed = append(summed, input.Rows == 1)
		}
	}
	backward := f.Gradient(each(gradients, Value.Exists), wanted)
	return formula.WithGaps(mapRows(backward, summed, arguments...), wanted)
}

// commonShape returns the number of rows of a formula's inputs, and the width of its vectors.
func commonShape(f *formula.Formula, inputs []Value) Shape {
	common := Shape{1, 1}
	for i, input := range inputs {
		Require(input.Exists(), "%s is given an empty tensor", f.Name)
		if input.Rows != 1 {
			common.Rows = input.Rows
		}
		if f.Steps[f.Inputs[i]].IsVector {
			common.Columns = input.Columns
		}
	}
	Require(len(inputs) == len(f.Inputs), "%s takes %d inputs, not %d", f.Name, len(f.Inputs), len(inputs))
	for i, input := range inputs {
		columns := 1
		if f.Steps[f.Inputs[i]].IsVector {
			columns = common.Columns
		}
		Require(input.Columns == columns && (input.Rows == 1 || input.Rows == common.Rows),
			"the shapes %v do not fit %s", shapes(inputs), f.Name)
	}
	return common
}

func shapes(values []Value) []Shape { return each(values, func(v Value) Shape { return v.Shape }) }

func operands(buffers []device.Floats, shapes []Shape, common Shape) []device.Operand {
	list := make([]device.Operand, len(buffers))
	for i, buffer := range buffers {
		list[i] = device.Operand{Floats: buffer, OneRow: shapes[i].Rows != common.Rows}
	}
	return list
}

// flat views each input as one column, for a formula of scalars.
func flat(inputs []Value) []Value {
	return each(inputs, func(v Value) Value { return v.Reshape(v.Size(), 1) })
}

// Elementwise applies a formula of scalars to inputs of the first one's shape, or of one element.
func Elementwise(f formula.Definition, inputs ...Value) Value {
	return Map(f, flat(inputs)...)[0].Reshape(inputs[0].Rows, inputs[0].Columns)
}

// Update stores the outputs of a formula of scalars in its first inputs, which are
// leaves. Updates follow the rest of a program, in the order of these calls.
func Update(definition formula.Definition, inputs ...Value) {
	f := definition()
	inputs = flat(inputs)
	g := inputs[0].Graph()
	shape := commonShape(f, inputs)
	g.updates = append(g.updates, &step{Op: Op{Inputs: inputs, Call: func(in, _ []device.Floats) device.Call {
		all := operands(in, shapes(inputs), shape)
		return device.RowMap{
			Formula: f, Rows: shape.Rows, Width: 1, Inputs: all, Outputs: all[:len(f.Outputs)], InPlace: true,
		}
	}}})
}

type (
	expr    = formula.Expr
	builder = formula.Builder
)

var (
	scaling  = formula.New("scaling", func(b *builder) []expr { return []expr{b.Vector().Mul(b.Scalar())} })
	addition = formula.New("addition", func(b *builder) []expr { return []expr{b.Scalar().Add(b.Scalar())} })
	replace  = formula.New("copy", func(b *builder) []expr {
		b.Scalar() // the old value
		return []expr{b.Scalar()}
	})
)

// Scale multiplies each row by its factor, or all by one.
func Scale(x, factors Value) Value { return Map(scaling, x, factors)[0] }

// Add returns the sum of two matrices of one shape.
func Add(a, b Value) Value {
	Require(a.Shape == b.Shape, "a %v matrix cannot be added to a %v one", b.Shape, a.Shape)
	return Elementwise(addition, a, b)
}

// Assign is the update that copies a value to a leaf.
func Assign(leaf, value Value) { Update(replace, leaf, value) }
