package nn

import (
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/nn/internal/compute"
	"github.com/hyptool/hyptool/nn/internal/device"
	"github.com/hyptool/hyptool/nn/internal/formula"
)

// weighted returns x·W for the parameter name.weight, which has a row for each column of x.
func weighted(x Tensor, name string, out int) Tensor {
	matrix := func(in int) compute.Value { return x.pass.parameter(name+".weight", in, out, weight, glorot) }
	if x.sparse != nil {
		return x.with(x.sparse.Times(matrix(x.sparse.Columns)))
	}
	return x.with(compute.Product(x.dense(), matrix(x.value.Columns)))
}

// Projection is x·W, with the parameter Name.weight (inputs × Out, Glorot). It is also its Möbius form.
type Projection struct {
	Name string
	Out  int
}

// Apply applies the layer.
func (l Projection) Apply(x Tensor) Tensor { return weighted(x, l.Name, l.Out) }

var addRow = formula.New("bias", func(b *builder) []expr { return []expr{b.Vector().Add(b.Vector())} })

// Bias adds the vector Name.bias, at first 0, to each row.
type Bias struct{ Name string }

// Apply applies the layer.
func (l Bias) Apply(x Tensor) Tensor {
	return addBias(x, l.Name+".bias")
}

func addBias(x Tensor, name string) Tensor {
	return x.with(compute.Map(addRow, x.dense(), x.pass.bias(name, x.value.Columns))[0])
}

// Linear is x·W + b, with the parameters Name.weight (inputs × Out, Glorot) and Name.bias.
type Linear struct {
	Name string
	Out  int
}

// Apply applies the layer.
func (l Linear) Apply(x Tensor) Tensor { return addBias(weighted(x, l.Name, l.Out), l.Name+".bias") }

var addPoint = formula.New("Möbius bias", func(b *builder) []expr {
	u, s := b.Vector(), b.Scalar()
	return []expr{drop(mobiusAdd(lift(u, s), liftedInput(b)), s)}
})

// MobiusBias is x ⊕ exp₀(b), with the parameter Name.bias, at first 0.
type MobiusBias struct {
	Name string
	Ball Ball
}

// Apply applies the layer.
func (l MobiusBias) Apply(x Tensor) Tensor {
	return x.with(withBias(addPoint, x, l.Name+".bias", l.Ball)[0])
}

// withBias applies a formula whose inputs are a row of x, √c, and the named bias, lifted.
func withBias(f formula.Definition, x Tensor, name string, ball Ball) []compute.Value {
	u := x.dense()
	s := ball.root(x.pass)
	bias := liftMatrix(x.pass.bias(name, u.Columns), s)
	return compute.Map(f, u, s, bias.t, bias.S)
}

// HypLinear is (W ⊗ x) ⊕ exp₀(b), with the parameters of Linear.
type HypLinear struct {
	Name string
	Out  int
	Ball Ball
}

// Apply applies the layer.
func (l HypLinear) Apply(x Tensor) Tensor {
	return MobiusBias{Name: l.Name, Ball: l.Ball}.Apply(weighted(x, l.Name, l.Out))
}

var rectify = formula.New("ReLU", func(b *builder) []expr { return []expr{b.Scalar().AtLeast(0)} })

// ReLU is max(x, 0), and so also its Möbius form.
func ReLU(x Tensor) Tensor { return x.with(compute.Elementwise(rectify, x.dense())) }

// Dropout zeroes a share of the elements in training, and scales up the rest. It is also its Möbius form.
func Dropout(x Tensor, rate float64) Tensor {
	compute.Require(rate >= 0 && rate < 1, "the dropout rate is %v, and must be at least 0 and below 1", rate)
	p := x.pass
	if p == nil || !p.training || rate == 0 {
		return x
	}
	p.dropouts++
	// Multiples of 2³²/φ, for the golden ratio φ, keep the layers' keys far apart.
	call := device.Dropout{Rate: rate, Key: p.dropoutKey, Salt: p.dropouts * 0x9e3779b9}
	if x.sparse != nil {
		thinned := x.sparse.Dropout(call)
		return Tensor{pass: p, sparse: &thinned}
	}
	return x.with(compute.Dropout(x.dense(), call))
}

// Add returns the sum of two tensors of one shape.
func Add(x, y Tensor) Tensor { return x.with(compute.Add(x.dense(), y.dense())) }

// Select returns the given rows of x.
func Select(x Tensor, rows Indices) Tensor {
	from := x.dense()
	pattern := x.pass.graph.NewPattern(from.Rows, adjacency.Identity(len(rows.values)+1), rows.values)
	rows.use(x.pass, "row", 0, from.Rows, pattern.Refresh)
	return x.with(pattern.Select(from))
}
