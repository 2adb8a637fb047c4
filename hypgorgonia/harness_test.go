package hypgorgonia_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/hypgorgonia"
)

var must = gorgonia.Must

// array is a scalar, a vector or a matrix.
type array struct {
	shape  []int
	values []float64
}

func scalar(x float64) array { return array{values: []float64{x}} }

func random(rng *rand.Rand, from, to float64, shape ...int) array {
	a := array{shape: shape, values: make([]float64, tensor.Shape(shape).TotalSize())}
	if len(shape) == 0 {
		a.values = make([]float64, 1)
	}
	for i := range a.values {
		// These are the same in both precisions.
		a.values[i] = float64(float32(from + (to-from)*rng.Float64()))
	}
	return a
}

func (a array) rows() [][]float64 {
	return slices.Collect(slices.Chunk(a.values, a.shape[len(a.shape)-1]))
}

func (a array) node(g *gorgonia.ExprGraph, dtype tensor.Dtype, name string) *gorgonia.Node {
	var backing, first any = slices.Clone(a.values), a.values[0]
	if dtype == tensor.Float32 {
		backing = convert[float32](a.values)
		first = float32(a.values[0])
	}
	if len(a.shape) == 0 {
		return gorgonia.NewScalar(g, dtype, gorgonia.WithName(name), gorgonia.WithValue(first))
	}
	value := tensor.New(tensor.WithShape(a.shape...), tensor.WithBacking(backing))
	return gorgonia.NewTensor(g, dtype, len(a.shape),
		gorgonia.WithName(name), gorgonia.WithShape(a.shape...), gorgonia.WithValue(value))
}

func convert[To, From float32 | float64](from []From) (to []To) {
	for _, x := range from {
		to = append(to, To(x))
	}
	return to
}

func valuesOf(v gorgonia.Value) []float64 {
	switch data := v.Data().(type) {
	case []float32:
		return convert[float64](data)
	case float32:
		return []float64{float64(data)}
	case float64:
		return []float64{data}
	}
	return slices.Clone(v.Data().([]float64))
}

type (
	arrays map[string]array
	nodes  map[string]*gorgonia.Node
	// function is given a ball with the curvature of the input "c".
	function func(ball hypgorgonia.Ball, in nodes) (*gorgonia.Node, error)
)

// machine returns one that computes the cost, and its gradients.
type machine func(t *testing.T, cost *gorgonia.Node, inputs gorgonia.Nodes) gorgonia.VM

func tape(t *testing.T, cost *gorgonia.Node, inputs gorgonia.Nodes) gorgonia.VM {
	if _, err := gorgonia.Grad(cost, inputs...); err != nil {
		t.Fatal(err)
	}
	return gorgonia.NewTapeMachine(cost.Graph())
}

func tapeWithDualValues(t *testing.T, cost *gorgonia.Node, inputs gorgonia.Nodes) gorgonia.VM {
	if _, err := gorgonia.Grad(cost, inputs...); err != nil {
		t.Fatal(err)
	}
	return gorgonia.NewTapeMachine(cost.Graph(), gorgonia.BindDualValues())
}

func lisp(_ *testing.T, cost *gorgonia.Node, _ gorgonia.Nodes) gorgonia.VM {
	return gorgonia.NewLispMachine(cost.Graph())
}

func forwardOnly(_ *testing.T, cost *gorgonia.Node, _ gorgonia.Nodes) gorgonia.VM {
	return gorgonia.NewLispMachine(cost.Graph(), gorgonia.ExecuteFwdOnly())
}

// trial is a function with its inputs. Its cost is the sum of the output times upstream.
type trial struct {
	function function
	inputs   arrays
	// upstream is random if it is nil.
	upstream []float64
}

type outcome struct {
	output    array
	cost      float64
	gradients map[string][]float64
}

func (tr trial) run(t *testing.T, dtype tensor.Dtype, newMachine machine) outcome {
	t.Helper()
	g := gorgonia.NewGraph()
	in := nodes{}
	var inputs gorgonia.Nodes
	for name, a := range tr.inputs {
		in[name] = a.node(g, dtype, name)
		inputs = append(inputs, in[name])
	}
	output, err := tr.function(hypgorgonia.Ball{Learned: in["c"]}, in)
	if err != nil {
		t.Fatal(err)
	}
	if output.Dtype() != dtype {
		t.Fatalf("the result is of %v, want %v", output.Dtype(), dtype)
	}
	shape := output.Shape().Clone()
	upstream := random(rand.New(rand.NewPCG(1, 2)), -1, 1, shape...)
	copy(upstream.values, tr.upstream)
	cost := must(gorgonia.HadamardProd(output, upstream.node(g, dtype, "upstream")))
	if !cost.IsScalar() {
		cost = must(gorgonia.Sum(cost))
	}

	vm := newMachine(t, cost, inputs)
	defer vm.Close()
	if err := vm.RunAll(); err != nil {
		t.Fatal(err)
	}
	o := outcome{
		output:    array{shape: shape, values: valuesOf(output.Value())},
		cost:      valuesOf(cost.Value())[0],
		gradients: map[string][]float64{},
	}
	for name, node := range in {
		gradient, err := node.Grad()
		if err != nil {
			t.Fatal(err)
		}
		o.gradients[name] = valuesOf(gradient)
	}
	return o
}

// expectClose allows an error of the tolerance times the wanted value, or times 1.
func expectClose(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: got %d values, want %d", what, len(got), len(want))
	}
	for i := range want {
		if !(math.Abs(got[i]-want[i]) <= tolerance*max(1, math.Abs(want[i]))) {
			t.Fatalf("%s[%d] = %v, want %v", what, i, got[i], want[i])
		}
	}
}

func adjacencyOf(t *testing.T, nodes int, edges [][2]int32) *hypgorgonia.Adjacency {
	t.Helper()
	g, err := csr.Numbered(nodes, edges)
	if err != nil {
		t.Fatal(err)
	}
	return hypgorgonia.NewAdjacency(g)
}
