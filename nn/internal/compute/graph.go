// Package compute turns expressions over matrices into lists of kernel calls.
//
// A Graph records operations, each a call of package device, in the order in which they are
// applied. Gradients adds those of the backward pass. Compile drops the ones that no result
// needs, gives the rest their buffers, and has the device record the calls.
package compute

import (
	"fmt"
	"math"
	"slices"

	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/nn/internal/device"
)

// Graph holds expressions, and the buffers of their program.
type Graph struct {
	// SumsInOrder is the InOrder of each device.SparseProduct.
	SumsInOrder bool

	device device.Device
	// steps are in the order of their making, so each comes after those that it reads.
	steps   []*step
	updates []*step
	owned   []interface{ Free() }
	// calls are those of the compiled program.
	calls []device.Call
	// columnsOfOnes are shared, by their length.
	columnsOfOnes map[int]Value
}

// Shape is that of a row-major matrix.
type Shape struct{ Rows, Columns int }

// Size returns the number of elements.
func (s Shape) Size() int { return s.Rows * s.Columns }

func (s Shape) String() string { return fmt.Sprintf("%d×%d", s.Rows, s.Columns) }

// Value is a matrix that a program can compute. The zero Value stands for none.
type Value struct {
	Shape
	slot *slot
}

// slot is the memory of a value, which its reshaped views share.
type slot struct {
	graph    *Graph
	producer *step
	shape    Shape
	buffer   device.Floats
}

// Exists reports whether v is not the zero Value.
func (v Value) Exists() bool { return v.slot != nil }

// Graph returns the graph that holds v.
func (v Value) Graph() *Graph { return v.slot.graph }

// Reshape views the same elements as another matrix.
func (v Value) Reshape(rows, columns int) Value {
	Require(rows*columns == v.Size(), "a %v matrix cannot be seen as %d×%d", v.Shape, rows, columns)
	return Value{Shape: Shape{rows, columns}, slot: v.slot}
}

// Op is a kernel call with its gradient.
type Op struct {
	Name    string
	Inputs  []Value
	Outputs []Shape
	Call    func(in, out []device.Floats) device.Call
	// Backward is given the gradients of the outputs, of which some may not exist, and
	// returns those of the inputs, at least of the wanted ones. If it is nil, no
	// gradient passes.
	Backward func(outputs, gradients []Value, wanted []bool) []Value
}

// step is an Op in a graph. A leaf has no Call.
type step struct {
	Op
	outputs []Value
}

// NewGraph returns an empty graph, which must be freed.
func NewGraph(d device.Device) *Graph { return &Graph{device: d, columnsOfOnes: map[int]Value{}} }

// Apply adds an operation, and returns its outputs.
func (g *Graph) Apply(op Op) []Value {
	s := &step{Op: op}
	for _, input := range op.Inputs {
		Require(input.Exists() && input.Graph() == g, "%s is given a value that is not of this pass", op.Name)
	}
	for _, shape := range op.Outputs {
		Require(shape.Rows >= 0 && shape.Columns > 0, "%s would give a %v matrix", op.Name, shape)
		if shape.Rows > maxElements/shape.Columns {
			Check(fault.ErrMemoryLimit)
		}
		s.outputs = append(s.outputs, Value{Shape: shape, slot: &slot{graph: g, producer: s, shape: shape}})
	}
	g.steps = append(g.steps, s)
	return s.outputs
}

// stepsFor returns the steps that the values need, in the order of their making. That order
// also fixes the one in which gradients are summed, and so their rounding.
func (g *Graph) stepsFor(values []Value) []*step {
	isNeeded := map[*step]bool{}
	for _, v := range values {
		isNeeded[v.slot.producer] = true
	}
	var needed []*step
	for _, s := range slices.Backward(g.steps) {
		if !isNeeded[s] {
			continue
		}
		needed = append(needed, s)
		for _, input := range s.Inputs {
			isNeeded[input.slot.producer] = true
		}
	}
	slices.Reverse(needed)
	return needed
}

// maxElements leaves room to count a matrix's bytes, or the nine times as many of its patches, in an int.
const maxElements = math.MaxInt >> 7

// kernel applies a call that has one output and, unless withGradient follows, no gradient.
func kernel(name string, output Shape, call kernelCall, inputs ...Value) Value {
	return inputs[0].Graph().Apply(Op{
		Name: name, Inputs: inputs, Outputs: []Shape{output},
		Call: func(in, out []device.Floats) device.Call { return call(in, out[0]) },
	})[0]
}

type kernelCall func(in []device.Floats, out device.Floats) device.Call

// withGradient sets how the gradient of v, the only output of its step, passes to the inputs.
func (v Value) withGradient(backward func(gradient Value) []Value) Value {
	v.slot.producer.Backward = func(_, gradients []Value, _ []bool) []Value { return backward(gradients[0]) }
	return v
}

// Detach keeps gradients from passing through the step that made v, and returns v.
func Detach(v Value) Value {
	v.slot.producer.Backward = nil
	return v
}

// Leaf returns a buffer of the caller's as a value.
func (g *Graph) Leaf(buffer device.Floats, shape Shape) Value {
	v := g.Apply(Op{Name: "leaf", Outputs: []Shape{shape}})[0]
	v.slot.buffer = buffer
	return v
}

// Constant copies values to the device.
func (g *Graph) Constant(shape Shape, values []float32) Value {
	buffer := g.allocate(len(values))
	Check(buffer.Write(values))
	return g.Leaf(buffer, shape)
}

// ones returns a column of them.
func (g *Graph) ones(rows int) Value {
	if _, isMade := g.columnsOfOnes[rows]; !isMade {
		g.columnsOfOnes[rows] = g.Constant(Shape{rows, 1}, slices.Repeat([]float32{1}, rows))
	}
	return g.columnsOfOnes[rows]
}

// NewInts returns a copy on the device, which is freed with the graph.
func (g *Graph) NewInts(values []int32) device.Ints {
	buffer, err := g.device.NewInts(len(values))
	g.own(buffer, err)
	Check(buffer.Write(values))
	return buffer
}

// NewBytes returns constant data on the device, which is freed with the graph.
func (g *Graph) NewBytes(values []byte) device.Bytes {
	buffer, err := g.device.NewBytes(values)
	g.own(buffer, err)
	return buffer
}

func (g *Graph) allocate(n int) device.Floats {
	buffer, err := g.device.NewFloats(n)
	g.own(buffer, err)
	return buffer
}

// own takes what the device has made, unless it has failed.
func (g *Graph) own(made interface{ Free() }, err error) {
	Check(err)
	g.owned = append(g.owned, made)
}

// Free gives back the graph's buffers.
func (g *Graph) Free() {
	for _, buffer := range g.owned {
		buffer.Free()
	}
	g.owned = nil
}
