package hypgorgonia

import (
	"errors"
	"fmt"
	"hash"
	"hash/fnv"
	"slices"

	"github.com/chewxy/hm"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"
)

// term is a node, seen as a matrix.
type term struct {
	node *gorgonia.Node
	size
}

// op is a function of matrices as a gorgonia operation.
type op struct {
	// name must tell the function from any other, since gorgonia merges the nodes that have the
	// same operation and the same children.
	name   string
	inputs []term
	size   size
	// forward and backward return new memory, which gorgonia may overwrite.
	forward func(in []matrix) matrix
	// backward returns the gradient of the ith input, given that of the result.
	backward func(i int, in []matrix, gradient matrix) matrix
	// isConstant says that the result does not depend on the inputs.
	isConstant bool

	// dtype and shape are those of the node.
	dtype tensor.Dtype
	shape tensor.Shape
}

var (
	_ gorgonia.SDOp = (*op)(nil) // for gorgonia.Grad
	_ gorgonia.ADOp = (*op)(nil) // for the lisp machine
)

// apply adds the operation to the graph of its inputs, as a matrix of float64.
func (o *op) apply() term {
	node, err := o.applyAs(tensor.Float64, tensor.Shape{o.size.rows, o.size.columns})
	check(err)
	return term{node: node, size: o.size}
}

func (o *op) applyAs(dtype tensor.Dtype, shape tensor.Shape) (*gorgonia.Node, error) {
	o.dtype = dtype
	o.shape = shape
	var children gorgonia.Nodes
	for _, input := range o.inputs {
		children = append(children, input.node)
	}
	return gorgonia.ApplyOp(o, children...)
}

func (o *op) readInputs(values []gorgonia.Value) ([]matrix, error) {
	in := make([]matrix, len(values))
	for i, v := range values {
		if v == nil {
			return nil, fmt.Errorf("the node %s has no value", o.inputs[i].node.Name())
		}
		var err error
		in[i], err = read(v, o.inputs[i].size)
		if err != nil {
			return nil, err
		}
	}
	return in, nil
}

func (o *op) Do(values ...gorgonia.Value) (gorgonia.Value, error) {
	in, err := o.readInputs(values)
	if err != nil {
		return nil, err
	}
	return newValue(o.forward(in).values, o.dtype, o.shape), nil
}

func (o *op) DiffWRT(inputs int) []bool { return slices.Repeat([]bool{!o.isConstant}, inputs) }

// SymDiff returns a node for the gradient of each input.
func (o *op) SymDiff(inputs gorgonia.Nodes, _, gradient *gorgonia.Node) (gorgonia.Nodes, error) {
	if o.backward == nil {
		return nil, errors.New("the operations of hypgorgonia have no second derivatives")
	}
	gradients := make(gorgonia.Nodes, len(inputs))
	for i, input := range inputs {
		toInput := &op{
			name:    fmt.Sprintf("∂%d %s", i, o.name),
			inputs:  append([]term{{node: gradient, size: o.size}}, o.inputs...),
			size:    o.inputs[i].size,
			forward: func(in []matrix) matrix { return o.backward(i, in[1:], in[0]) },
		}
		var err error
		gradients[i], err = toInput.applyAs(input.Dtype(), input.Shape().Clone())
		if err != nil {
			return nil, err
		}
	}
	return gradients, nil
}

// DoDiff adds to the gradient that the lisp machine keeps for each input.
func (o *op) DoDiff(_ gorgonia.ExecutionContext, inputs gorgonia.Nodes, output *gorgonia.Node) error {
	if o.backward == nil {
		return nil
	}
	var values []gorgonia.Value
	for _, input := range inputs {
		values = append(values, input.Value())
	}
	in, err := o.readInputs(values)
	if err != nil {
		return err
	}
	given, err := output.Grad()
	if err != nil {
		return err
	}
	gradient, err := read(given, o.size)
	if err != nil {
		return err
	}
	for i, input := range inputs {
		sum, err := input.Grad()
		if err != nil {
			return err
		}
		if err := addTo(sum, o.backward(i, in, gradient)); err != nil {
			return err
		}
	}
	return nil
}

func (o *op) Type() hm.Type {
	var types []hm.Type
	for _, input := range o.inputs {
		types = append(types, input.node.Type())
	}
	if len(o.shape) == 0 {
		return hm.NewFnType(append(types, o.dtype)...)
	}
	return hm.NewFnType(append(types, gorgonia.TensorType{Dims: len(o.shape), Of: o.dtype})...)
}

func (o *op) InferShape(...gorgonia.DimSizer) (tensor.Shape, error) { return o.shape.Clone(), nil }

func (o *op) WriteHash(h hash.Hash) {
	fmt.Fprint(h, o.name, o.size)
	for _, input := range o.inputs {
		fmt.Fprint(h, input.size)
	}
}

func (o *op) Hashcode() uint32 {
	h := fnv.New32a()
	o.WriteHash(h)
	return h.Sum32()
}

func (o *op) Arity() int         { return len(o.inputs) }
func (o *op) String() string     { return o.name }
func (*op) ReturnsPtr() bool     { return false }
func (*op) CallsExtern() bool    { return false }
func (*op) OverwritesInput() int { return -1 }
