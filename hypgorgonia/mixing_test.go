package hypgorgonia_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/graph/simple"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/hyptool/hyptool/hypgorgonia"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/manifold"
)

func TestOperationsMixWithGorgoniasOwn(t *testing.T) {
	all := inputsOf(dimensions{rows: 4, in: 3, out: 2}, 0.75)
	for name, f := range map[string]function{
		"activation": func(b hypgorgonia.Ball, in nodes) (*gorgonia.Node, error) {
			return b.Exp0(must(gorgonia.Tanh(must(b.Log0(must(b.Add(in["x"], in["y"])))))))
		},
		"attention": func(b hypgorgonia.Ball, in nodes) (*gorgonia.Node, error) {
			scores := must(gorgonia.Mul(must(b.Log0(in["x"])), must(gorgonia.Transpose(in["y"]))))
			return b.Midpoint(in["x"], must(gorgonia.Exp(scores)))
		},
		"sliced rows": func(b hypgorgonia.Ball, in nodes) (*gorgonia.Node, error) {
			return b.Add(must(gorgonia.Slice(in["x"], gorgonia.S(1))), must(gorgonia.Slice(in["y"], gorgonia.S(1, 3))))
		},
		"sliced columns": func(b hypgorgonia.Ball, in nodes) (*gorgonia.Node, error) {
			x := must(gorgonia.Slice(in["x"], nil, gorgonia.S(0, 2)))
			return b.Log(x, must(gorgonia.Slice(in["y"], nil, gorgonia.S(1, 3))))
		},
		"mean squared distance": func(b hypgorgonia.Ball, in nodes) (*gorgonia.Node, error) {
			return gorgonia.Mean(must(gorgonia.Square(must(b.Distance(in["x"], in["y"])))))
		},
		"distances as factors": func(b hypgorgonia.Ball, in nodes) (*gorgonia.Node, error) {
			return b.Scale(must(gorgonia.Sigmoid(must(b.Distance(in["x"], in["y"])))), in["x"])
		},
		"constant": func(b hypgorgonia.Ball, in nodes) (*gorgonia.Node, error) {
			point := gorgonia.NewConstant(tensor.New(tensor.WithBacking([]float64{0.1, 0.2, 0.3})))
			return b.Log(must(b.Add(point, in["x"])), in["y"])
		},
		"two graphs and two balls": func(b hypgorgonia.Ball, in nodes) (*gorgonia.Node, error) {
			x := must(adjacencyOf(t, 4, [][2]int32{{0, 1}}).Mul(in["x"]))
			y := must(adjacencyOf(t, 4, [][2]int32{{0, 2}}).Mul(in["y"]))
			return b.Add(must(hypgorgonia.Ball{Curvature: 2}.Exp0(x)), must(hypgorgonia.Ball{Curvature: 3}.Exp0(y)))
		},
	} {
		t.Run(name, func(t *testing.T) {
			tr := operation{inputs: []string{"x", "y"}, function: f}.trial(all)
			tr.expectFiniteDifferences(t)
			got := tr.run(t, tensor.Float64, lisp)
			for input, want := range tr.run(t, tensor.Float64, tape).gradients {
				expectClose(t, "the lisp machine's gradient of "+input, got.gradients[input], want, 1e-12)
			}
		})
	}
}

func run(t *testing.T, g *gorgonia.ExprGraph) {
	t.Helper()
	vm := gorgonia.NewTapeMachine(g)
	defer vm.Close()
	if err := vm.RunAll(); err != nil {
		t.Fatal(err)
	}
}

func TestViewsAreReadByRows(t *testing.T) {
	transposed := tensor.New(tensor.WithShape(2, 3), tensor.WithBacking([]float64{1, 3, 5, 2, 4, 6}))
	if err := transposed.T(); err != nil {
		t.Fatal(err)
	}
	wide := tensor.New(tensor.WithShape(3, 3), tensor.WithBacking([]float64{0, 1, 2, 0, 3, 4, 0, 5, 6}))
	sliced, err := wide.Slice(nil, tensor.S(1, 3))
	if err != nil {
		t.Fatal(err)
	}
	byColumns := tensor.New(tensor.WithShape(3, 2), tensor.AsFortran([]float64{1, 2, 3, 4, 5, 6}))
	views := map[string]tensor.Tensor{"transposed": transposed, "sliced": sliced, "by columns": byColumns}
	for name, view := range views {
		g := gorgonia.NewGraph()
		same := must(hypgorgonia.Ball{Curvature: 1e-3}.Project(gorgonia.NodeFromAny(g, view, gorgonia.WithName("x"))))
		run(t, g)
		expectClose(t, name, valuesOf(same.Value()), []float64{1, 2, 3, 4, 5, 6}, 1e-14)
	}
}

// Gorgonia merges nodes that seem the same.
func TestOneInputGoesThroughSeveralGraphsAndBalls(t *testing.T) {
	// This is the path 10 – 5 – 70, whose rows are in the order 5, 10, 70.
	path := simple.NewUndirectedGraph()
	path.SetEdge(simple.Edge{F: simple.Node(10), T: simple.Node(5)})
	path.SetEdge(simple.Edge{F: simple.Node(70), T: simple.Node(5)})

	g := gorgonia.NewGraph()
	x := array{shape: []int{3, 1}, values: []float64{1, 0, 0}}.node(g, tensor.Float64, "x")
	wanted := map[*gorgonia.Node][]float64{
		must(hypgorgonia.NewAdjacency(path).Mul(x)):        {1.0 / 3, 1 / math.Sqrt(6), 1 / math.Sqrt(6)},
		must(adjacencyOf(t, 3, [][2]int32{{0, 2}}).Mul(x)): {0.5, 0, 0.5},
		must(hypgorgonia.Ball{}.Exp0(x)):                   {math.Tanh(1), 0, 0},
		must(hypgorgonia.Ball{Curvature: 4}.Exp0(x)):       {math.Tanh(2) / 2, 0, 0},
	}
	run(t, g)
	if len(wanted) != 4 {
		t.Errorf("there are %d nodes for 4 results", len(wanted))
	}
	for node, want := range wanted {
		expectClose(t, node.Op().String(), valuesOf(node.Value()), want, 1e-15)
	}
}

func TestTheMidpointOfCloseFarPointsIsAsAccurateAsDocumented(t *testing.T) {
	rng, ball := rand.New(rand.NewPCG(5, 6)), manifold.Poincare{C: 1}
	for _, distance := range []float64{4, 10, 14} {
		centre := ball.Exp0(nil, []float64{0.3 * distance, 0.4 * distance})
		x := random(rng, -0.3, 0.3, 5, 2)
		for _, row := range x.rows() {
			ball.Add(row, centre, row)
		}
		g := gorgonia.NewGraph()
		got := must(hypgorgonia.Ball{}.Midpoint(x.node(g, tensor.Float64, "x"), nil))
		run(t, g)
		off := ball.Distance(valuesOf(got.Value()), ball.Midpoint(nil, x.rows(), nil))
		if want := 1e-16 * math.Exp(2*distance); !(off < 3*want) {
			t.Errorf("at %v, the midpoint is off by %v, want about %v", distance, off, want)
		}
	}
}

func TestAGraphConvolutionNeedsNoDenseMatrix(t *testing.T) {
	// A dense matrix would take 80 GB.
	const n = 100_000
	g := gorgonia.NewGraph()
	x := gorgonia.NewMatrix(g, tensor.Float64, gorgonia.WithName("x"), gorgonia.WithShape(n, 1),
		gorgonia.WithInit(gorgonia.ValuesOf(0.5)))
	w := gorgonia.NewMatrix(g, tensor.Float64, gorgonia.WithName("w"), gorgonia.WithShape(1, 1),
		gorgonia.WithInit(gorgonia.Ones()))
	y := must(hypgorgonia.HypGCNConv{Weight: w}.Apply(x, adjacencyOf(t, n, pathOf(n))))
	run(t, g)
	got := valuesOf(y.Value())
	expectClose(t, "extremes", []float64{floats.Min(got), floats.Max(got)}, []float64{0.5, 0.5}, 1e-14)
}

func TestNodesThatDoNotFitGiveAnError(t *testing.T) {
	g, ball := gorgonia.NewGraph(), hypgorgonia.Ball{}
	input := func(g *gorgonia.ExprGraph, name string, dtype tensor.Dtype, shape ...int) *gorgonia.Node {
		return gorgonia.NewTensor(g, dtype, len(shape), gorgonia.WithName(name), gorgonia.WithShape(shape...))
	}
	x, w := input(g, "x", tensor.Float64, 4, 3), input(g, "w", tensor.Float64, 3, 2)
	column := input(g, "column", tensor.Float64, 4, 1)
	errorOf := func(_ *gorgonia.Node, err error) error { return err }
	for want, err := range map[string]error{
		"Add: a node is nil":        errorOf(ball.Add(x, nil)),
		"no node is in a graph":     errorOf(ball.Exp0(nil)),
		"with those of a 4×1":       errorOf(ball.Distance(x, column)),
		"with those of a 3×2":       errorOf(ball.Exp(x, w)),
		"with those of a 2×3":       errorOf(ball.Log(x, input(g, "two", tensor.Float64, 2, 3))),
		"another of float32":        errorOf(ball.Add(x, input(g, "single", tensor.Float32, 4, 3))),
		"give float32 or float64":   errorOf(ball.Log0(input(g, "whole", tensor.Int, 4, 3))),
		"give a matrix or a vector": errorOf(ball.Log0(input(g, "cube", tensor.Float64, 2, 2, 2))),
		"not of one graph":          errorOf(ball.Add(x, input(gorgonia.NewGraph(), "y", tensor.Float64, 4, 3))),
		"cannot multiply":           errorOf(ball.Mul(x, x)),
		"factors do not fit":        errorOf(ball.Scale(w, x)),
		"a column for each":         errorOf(ball.Midpoint(x, w)),
		"curvature is -1":           errorOf(hypgorgonia.Ball{Curvature: -1}.Exp0(x)),
		"curvature is NaN":          errorOf(hypgorgonia.Ball{Curvature: math.NaN()}.Exp0(x)),
		"curvature is 3×2":          errorOf(hypgorgonia.Ball{Learned: w}.Exp0(x)),
		"the bias is 4×1":           errorOf(hypgorgonia.HypLinear{Weight: w, Bias: column}.Apply(x)),
		"adjacency is nil":          errorOf(hypgorgonia.HypGCNConv{Weight: w}.Apply(x, nil)),
		"a graph of 5 nodes":        errorOf(adjacencyOf(t, 5, nil).Mul(x)),
		"input of 3 columns":        errorOf(hypgorgonia.HypMLR{Points: w, Normals: w}.Apply(x)),
	} {
		if !errors.Is(err, fault.ErrUnusable) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestASecondDerivativeIsAnError(t *testing.T) {
	x := array{shape: []int{2}, values: []float64{0.1, 0.2}}.node(gorgonia.NewGraph(), tensor.Float64, "x")
	gradients, err := gorgonia.Grad(must(gorgonia.Sum(must(hypgorgonia.Ball{}.Exp0(x)))), x)
	if err != nil {
		t.Fatal(err)
	}
	_, err = gorgonia.Grad(must(gorgonia.Sum(gradients[0])), x)
	if err == nil || !strings.Contains(err.Error(), "no second derivatives") {
		t.Errorf("got %v", err)
	}
}
