package compute

import (
	"errors"
	"fmt"
	"hash"
	"slices"
	"sync"

	"github.com/chewxy/hm"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"
)

// gorgoniaLock guards the pools and counters that all gorgonia graphs share.
var gorgoniaLock sync.Mutex

// A node stands for a call with all its outputs, so its own type and shape say nothing.
var nodeType = gorgonia.TensorType{Dims: 1, Of: tensor.Float32}

func (g *Graph) startExpressions() {
	gorgoniaLock.Lock()
	defer gorgoniaLock.Unlock()
	g.expressions = gorgonia.NewGraph()
	g.source = gorgonia.NewVector(g.expressions, tensor.Float32, gorgonia.WithShape(1), gorgonia.WithName("source"))
}

func (g *Graph) addExpression(s *step) {
	gorgoniaLock.Lock()
	defer gorgoniaLock.Unlock()
	children := append(producers(s.Inputs), g.source)
	var err error
	s.node, err = gorgonia.ApplyOp(kernelOp{s.Name, uint32(len(g.steps)), len(children)}, children...)
	Check(err)
	g.steps[s.node] = s
}

func producers(values []Value) (nodes gorgonia.Nodes) {
	for _, v := range values {
		if node := v.slot.producer.node; !slices.Contains(nodes, node) {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

// stepsFor returns the steps that the values need, each after those that it reads.
func (g *Graph) stepsFor(values []Value) (steps []*step) {
	gorgoniaLock.Lock()
	defer gorgoniaLock.Unlock()
	nodes, err := gorgonia.Sort(g.expressions.ExactSubgraphRoots(producers(values)...))
	Check(err)
	for _, node := range slices.Backward(nodes) {
		if node != g.source {
			steps = append(steps, g.steps[node])
		}
	}
	return steps
}

// kernelOp is a step as a gorgonia.Op. Gorgonia merges nodes whose operations have
// one hash code, so that is the step's serial number.
type kernelOp struct {
	name   string
	serial uint32
	arity  int
}

func (k kernelOp) Arity() int { return k.arity }

func (k kernelOp) Type() hm.Type {
	return hm.NewFnType(slices.Repeat([]hm.Type{nodeType}, k.arity+1)...)
}

func (kernelOp) InferShape(...gorgonia.DimSizer) (tensor.Shape, error) { return tensor.Shape{1}, nil }

func (kernelOp) Do(...gorgonia.Value) (gorgonia.Value, error) {
	return nil, errors.New("a kernel runs only on its device")
}

func (kernelOp) ReturnsPtr() bool        { return false }
func (kernelOp) CallsExtern() bool       { return true }
func (kernelOp) OverwritesInput() int    { return -1 }
func (k kernelOp) WriteHash(h hash.Hash) { fmt.Fprint(h, k.serial) }
func (k kernelOp) Hashcode() uint32      { return k.serial }
func (k kernelOp) String() string        { return k.name }
