package nn

import (
	"slices"
	"strings"

	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/nn/internal/compute"
	"github.com/hyptool/hyptool/nn/internal/device"
)

// Pass is a forward pass that is being described. It is valid only within the
// function that it is given to.
type Pass struct {
	model    *Model
	graph    *compute.Graph
	training bool
	// parameters are those in use, in the order of their first use.
	parameters []parameter
	// hops has the matrices that are already on the device.
	hops map[*Neighborhood]compute.Sparse
	// feeds copy what may have changed to the device, before each run.
	feeds []func() error
	// dropoutKey is new in each step. dropouts counts the layers that use it, to give each its own mask.
	dropoutKey device.Ints
	dropouts   uint32
}

type parameter struct {
	name  string
	role  role
	value compute.Value
}

// Tensor is a matrix in a pass.
type Tensor struct {
	pass  *Pass
	value compute.Value
	// sparse, if set, stands in place of value.
	sparse *compute.Sparse
}

// Shape returns the numbers of rows and columns.
func (t Tensor) Shape() (rows, columns int) {
	if t.sparse != nil {
		return t.sparse.Rows, t.sparse.Columns
	}
	return t.value.Rows, t.value.Columns
}

func (t Tensor) dense() compute.Value {
	compute.Require(t.sparse == nil,
		"a sparse tensor can only go through Dropout, and into a layer with a weight matrix")
	compute.Require(t.value.Exists(), "a layer is given the zero Tensor")
	return t.value
}

// with returns another tensor of t's pass.
func (t Tensor) with(value compute.Value) Tensor { return Tensor{pass: t.pass, value: value} }

// parameter returns a variable of the model as a value in this pass.
func (p *Pass) parameter(name string, rows, columns int, role role, initialize initializer) compute.Value {
	compute.Require(!isTrainingState(name), "the name %q is kept for the state of training", name)
	compute.Require(!strings.HasPrefix(name, "."), "a layer with parameters needs a Name")
	compute.Require(p.training || !p.model.isTrained || p.model.variables[name] != nil,
		"the trained model has no parameter %q", name)
	v := p.model.variable(name, compute.Shape{Rows: rows, Columns: columns}, initialize)
	for _, known := range p.parameters {
		if known.name == name {
			return known.value
		}
	}
	value := p.graph.Leaf(v.buffer, v.Shape)
	p.parameters = append(p.parameters, parameter{name: name, role: role, value: value})
	return value
}

// bias returns a parameter of one row, at first 0.
func (p *Pass) bias(name string, columns int) compute.Value {
	return p.parameter(name, 1, columns, weight, zeros)
}

// learnedScalar returns a parameter of one number, which weight decay leaves alone.
func (p *Pass) learnedScalar(name string, initial float64) compute.Value {
	return p.parameter(name, 1, 1, undecayed, filled(initial))
}

// scalar returns a constant number.
func (p *Pass) scalar(value float64) compute.Value {
	return p.Constant(1, []float32{float32(value)}).value
}

// Constant returns a copy of a row-major matrix.
func (p *Pass) Constant(columns int, values []float32) Tensor {
	compute.Require(columns > 0 && len(values)%columns == 0, "%d values do not fill rows of %d", len(values), columns)
	shape := compute.Shape{Rows: len(values) / columns, Columns: columns}
	return Tensor{pass: p, value: p.graph.Constant(shape, values)}
}

// Feed is like Constant, but reads the slice anew before each run.
func (p *Pass) Feed(columns int, values []float32) Tensor {
	t := p.Constant(columns, values)
	p.feeds = append(p.feeds, func() error { return t.value.Buffer().Write(values) })
	return t
}

// Sparse returns a constant matrix of mostly zeros. Row r has values[i] in column
// indices[i], for i from offsets[r] to offsets[r+1].
func (p *Pass) Sparse(columns int, offsets, indices []int32, values []float32) Tensor {
	spansAll := len(offsets) > 0 && offsets[0] == 0 && int(offsets[len(offsets)-1]) == len(indices)
	compute.Require(spansAll && len(values) == len(indices),
		"the offsets of a sparse matrix must run from 0 to the number of its values and indices")
	compute.Require(slices.IsSorted(offsets), "the offsets of a sparse matrix must not fall")
	compute.Check(checkRange("column", indices, 0, columns))
	sparse := p.graph.NewPattern(columns, offsets, indices).Constant(values)
	return Tensor{pass: p, sparse: &sparse}
}

// Indices are row numbers or labels in a pass.
type Indices struct {
	values []int32
	isFed  bool
}

// FixedIndices are read when the pass is compiled.
func FixedIndices(values []int32) Indices { return Indices{values: values} }

// FedIndices are read anew before each run.
func FedIndices(values []int32) Indices { return Indices{values: values, isFed: true} }

// use checks the indices now and, if they are fed, checks and copies them before each run.
func (i Indices) use(p *Pass, what string, least, limit int, copyToDevice func() error) {
	compute.Check(checkRange(what, i.values, least, limit))
	if i.isFed {
		p.feeds = append(p.feeds, func() error {
			if err := checkRange(what, i.values, least, limit); err != nil {
				return err
			}
			return copyToDevice()
		})
	}
}

func checkRange(what string, values []int32, least, limit int) error {
	for _, value := range values {
		if int(value) < least || int(value) >= limit {
			return fault.Unusablef("there is no %s %d: they are numbered from 0 to %d", what, value, limit-1)
		}
	}
	return nil
}
