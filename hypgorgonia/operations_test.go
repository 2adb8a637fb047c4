package hypgorgonia_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/hyptool/hyptool/hypgorgonia"
	"github.com/hyptool/hyptool/manifold"
)

// operation is a function of the package, and the same in terms of package manifold.
type operation struct {
	// inputs are among those of inputsOf.
	inputs   []string
	function function
	// want gives row i of the result.
	want func(m manifold.Poincare, in arrays, i int) []float64
}

// row repeats a single row.
func (a array) row(i int) []float64 { return a.rows()[i%len(a.rows())] }

func (a array) transposed() mat.Matrix { return mat.NewDense(a.shape[0], a.shape[1], a.values).T() }

// pathOf joins each node to the next, but leaves the last alone.
func pathOf(nodes int) (edges [][2]int32) {
	for v := range int32(nodes - 2) {
		edges = append(edges, [2]int32{v, v + 1})
	}
	return edges
}

// pathWeights is row v of the adjacency of that path.
func pathWeights(nodes, v int) []float64 {
	degrees := slices.Repeat([]float64{1}, nodes)
	isNear := make([]bool, nodes)
	isNear[v] = true
	for _, edge := range pathOf(nodes) {
		degrees[edge[0]]++
		degrees[edge[1]]++
		if slices.Contains(edge[:], int32(v)) {
			isNear[edge[0]], isNear[edge[1]] = true, true
		}
	}
	weights := make([]float64, nodes)
	for w := range weights {
		if isNear[w] {
			weights[w] = 1 / math.Sqrt(degrees[v]*degrees[w])
		}
	}
	return weights
}

func linearOf(m manifold.Poincare, in arrays, i int) []float64 {
	return m.Add(nil, m.MulVec(nil, in["w"].transposed(), in["x"].row(i)), m.Exp0(nil, in["b"].values))
}

func operations(t *testing.T) map[string]operation {
	type (
		ball = hypgorgonia.Ball
		node = *gorgonia.Node
		ref  = manifold.Poincare
	)
	return map[string]operation{
		"Project": {
			inputs:   []string{"x"},
			function: func(b ball, in nodes) (node, error) { return b.Project(in["x"]) },
			want:     func(m ref, in arrays, i int) []float64 { return m.Project(nil, in["x"].row(i)) },
		},
		"Exp0": {
			inputs:   []string{"v"},
			function: func(b ball, in nodes) (node, error) { return b.Exp0(in["v"]) },
			want:     func(m ref, in arrays, i int) []float64 { return m.Exp0(nil, in["v"].row(i)) },
		},
		"Log0": {
			inputs:   []string{"x"},
			function: func(b ball, in nodes) (node, error) { return b.Log0(in["x"]) },
			want:     func(m ref, in arrays, i int) []float64 { return m.Log0(nil, in["x"].row(i)) },
		},
		"Exp": {
			inputs:   []string{"x", "v"},
			function: func(b ball, in nodes) (node, error) { return b.Exp(in["x"], in["v"]) },
			want:     func(m ref, in arrays, i int) []float64 { return m.Exp(nil, in["x"].row(i), in["v"].row(i)) },
		},
		"Log": {
			inputs:   []string{"x", "y"},
			function: func(b ball, in nodes) (node, error) { return b.Log(in["x"], in["y"]) },
			want:     func(m ref, in arrays, i int) []float64 { return m.Log(nil, in["x"].row(i), in["y"].row(i)) },
		},
		"Add": {
			inputs:   []string{"x", "y"},
			function: func(b ball, in nodes) (node, error) { return b.Add(in["x"], in["y"]) },
			want:     func(m ref, in arrays, i int) []float64 { return m.Add(nil, in["x"].row(i), in["y"].row(i)) },
		},
		"Add to one point": {
			inputs:   []string{"point", "y"},
			function: func(b ball, in nodes) (node, error) { return b.Add(in["point"], in["y"]) },
			want:     func(m ref, in arrays, i int) []float64 { return m.Add(nil, in["point"].values, in["y"].row(i)) },
		},
		"Scale": {
			inputs:   []string{"r", "x"},
			function: func(b ball, in nodes) (node, error) { return b.Scale(in["r"], in["x"]) },
			want: func(m ref, in arrays, i int) []float64 {
				return m.Scale(nil, in["r"].values[i], in["x"].row(i))
			},
		},
		"Scale by a scalar": {
			inputs:   []string{"alpha", "x"},
			function: func(b ball, in nodes) (node, error) { return b.Scale(in["alpha"], in["x"]) },
			want: func(m ref, in arrays, i int) []float64 {
				return m.Scale(nil, in["alpha"].values[0], in["x"].row(i))
			},
		},
		"Mul": {
			inputs:   []string{"x", "w"},
			function: func(b ball, in nodes) (node, error) { return b.Mul(in["x"], in["w"]) },
			want: func(m ref, in arrays, i int) []float64 {
				return m.MulVec(nil, in["w"].transposed(), in["x"].row(i))
			},
		},
		"Distance": {
			inputs:   []string{"x", "y"},
			function: func(b ball, in nodes) (node, error) { return b.Distance(in["x"], in["y"]) },
			want: func(m ref, in arrays, i int) []float64 {
				return []float64{m.Distance(in["x"].row(i), in["y"].row(i))}
			},
		},
		"Midpoint": {
			inputs:   []string{"x", "weights"},
			function: func(b ball, in nodes) (node, error) { return b.Midpoint(in["x"], in["weights"]) },
			want: func(m ref, in arrays, i int) []float64 {
				return m.Midpoint(nil, in["x"].rows(), in["weights"].row(i))
			},
		},
		"Midpoint without weights": {
			inputs:   []string{"x"},
			function: func(b ball, in nodes) (node, error) { return b.Midpoint(in["x"], nil) },
			want:     func(m ref, in arrays, _ int) []float64 { return m.Midpoint(nil, in["x"].rows(), nil) },
		},
		"HypLinear": {
			inputs: []string{"x", "w", "b"},
			function: func(b ball, in nodes) (node, error) {
				return hypgorgonia.HypLinear{Ball: b, Weight: in["w"], Bias: in["b"]}.Apply(in["x"])
			},
			want: linearOf,
		},
		"HypGCNConv": {
			inputs: []string{"x", "w", "b", "alpha"},
			function: func(b ball, in nodes) (node, error) {
				n := in["x"].Shape()[0]
				layer := hypgorgonia.HypGCNConv{
					Ball: b, Weight: in["w"], MessageBias: in["b"], Alpha: in["alpha"], ScaleByTotal: true,
				}
				return layer.Apply(in["x"], adjacencyOf(t, n, pathOf(n)))
			},
			want: func(m ref, in arrays, i int) []float64 {
				var messages [][]float64
				for v := range in["x"].shape[0] {
					messages = append(messages, linearOf(m, in, v))
				}
				weights := pathWeights(len(messages), i)
				return m.Scale(nil, in["alpha"].values[0]*floats.Sum(weights), m.Midpoint(nil, messages, weights))
			},
		},
		"HypMLR": {
			inputs: []string{"x", "q", "a"},
			function: func(b ball, in nodes) (node, error) {
				return hypgorgonia.HypMLR{Ball: b, Points: in["q"], Normals: in["a"]}.Apply(in["x"])
			},
			// Equation 25 of Ganea, Bécigneul and Hofmann.
			want: func(m ref, in arrays, i int) (logits []float64) {
				for k, a := range in["a"].rows() {
					z := m.Add(nil, m.Scale(nil, -1, m.Exp0(nil, in["q"].row(k))), in["x"].row(i))
					s, length := math.Sqrt(m.C), floats.Norm(a, 2)
					sinh := 2 * s * floats.Dot(z, a) / ((1 - m.C*floats.Dot(z, z)) * length)
					logits = append(logits, 2*length/s*math.Asinh(sinh))
				}
				return logits
			},
		},
	}
}

// dimensions are the numbers of points, of their coordinates, and of those of a layer's result.
type dimensions struct{ rows, in, out int }

var everyDimension = []dimensions{
	{rows: 5, in: 3, out: 2},
	{rows: 3, in: 3, out: 3},
	{rows: 1, in: 3, out: 2},
	{rows: 4, in: 1, out: 2},
	{rows: 4, in: 2, out: 1},
	{rows: 1, in: 1, out: 1},
}

func inputsOf(d dimensions, c float64) arrays {
	rng := rand.New(rand.NewPCG(3, 4))
	edge := 0.95 / math.Sqrt(c*float64(d.in))
	return arrays{
		"c":       scalar(c),
		"x":       random(rng, -edge, edge, d.rows, d.in),
		"y":       random(rng, -edge, edge, d.rows, d.in),
		"point":   random(rng, -edge, edge, d.in),
		"v":       random(rng, -edge, edge, d.rows, d.in),
		"r":       random(rng, -2, 2, d.rows),
		"alpha":   random(rng, 0.5, 1.5),
		"w":       random(rng, -1, 1, d.in, d.out),
		"b":       random(rng, -edge, edge, d.out),
		"weights": random(rng, 0.1, 1, d.out, d.rows),
		"q":       random(rng, -edge, edge, d.out, d.in),
		"a":       random(rng, -1, 1, d.out, d.in),
	}
}

func (o operation) trial(all arrays) trial {
	tr := trial{function: o.function, inputs: arrays{"c": all["c"]}}
	for _, name := range o.inputs {
		tr.inputs[name] = all[name]
	}
	return tr
}

func (o operation) expectValues(t *testing.T, in arrays, got array, tolerance float64) {
	t.Helper()
	var want []float64
	for i := range got.shape[0] {
		want = append(want, o.want(manifold.Poincare{C: in["c"].values[0]}, in, i)...)
	}
	expectClose(t, "result", got.values, want, tolerance)
}

func forEachOperation(t *testing.T, test func(t *testing.T, o operation, d dimensions)) {
	for name, o := range operations(t) {
		for _, d := range everyDimension {
			t.Run(fmt.Sprint(name, d), func(t *testing.T) { test(t, o, d) })
		}
	}
}

func TestValuesAreThoseOfPackageManifold(t *testing.T) {
	forEachOperation(t, func(t *testing.T, o operation, d dimensions) {
		for _, c := range []float64{1e-6, 0.25, 3} {
			in := inputsOf(d, c)
			o.expectValues(t, in, o.trial(in).run(t, tensor.Float64, forwardOnly).output, 1e-11)
		}
	})
}

func (tr trial) expectFiniteDifferences(t *testing.T) {
	t.Helper()
	for name, got := range tr.run(t, tensor.Float64, tape).gradients {
		values := tr.inputs[name].values
		var want []float64
		for i, x := range values {
			const step = 1e-6
			values[i] = x + step
			above := tr.run(t, tensor.Float64, forwardOnly).cost
			values[i] = x - step
			below := tr.run(t, tensor.Float64, forwardOnly).cost
			values[i] = x
			want = append(want, (above-below)/(2*step))
		}
		expectClose(t, "gradient of "+name, got, want, 1e-6)
	}
}

func TestGradientsAreThoseOfFiniteDifferences(t *testing.T) {
	forEachOperation(t, func(t *testing.T, o operation, d dimensions) {
		o.trial(inputsOf(d, 0.75)).expectFiniteDifferences(t)
	})
}

func TestEveryMachineAndPrecisionAgrees(t *testing.T) {
	machines := map[string]machine{"tape": tape, "tape with dual values": tapeWithDualValues, "lisp": lisp}
	tolerances := map[tensor.Dtype]float64{tensor.Float32: 2e-6, tensor.Float64: 1e-12}
	forEachOperation(t, func(t *testing.T, o operation, d dimensions) {
		tr := o.trial(inputsOf(d, 0.75))
		want := tr.run(t, tensor.Float64, tape)
		for machineName, m := range machines {
			for dtype, tolerance := range tolerances {
				got, what := tr.run(t, dtype, m), fmt.Sprint(machineName, ", ", dtype)
				expectClose(t, what, got.output.values, want.output.values, tolerance)
				for name := range want.gradients {
					expectClose(t, what+": gradient of "+name, got.gradients[name], want.gradients[name], tolerance)
				}
			}
		}
	})
}

// setLengths scales each row of some inputs.
func (in arrays) setLengths(length float64, names ...string) {
	for _, name := range names {
		for _, row := range in[name].rows() {
			floats.Scale(length/floats.Norm(row, 2), row)
		}
	}
}

// At the origin and for equal points, textbook formulas divide 0 by 0. The distance has a kink
// there, where central differences give 0, as its gradient does.
func TestValuesAndGradientsAreRightWhereLengthsVanish(t *testing.T) {
	changes := map[string]func(in arrays){
		"at the origin":   func(in arrays) { in.setLengths(0, "x", "y", "point", "v", "b", "q") },
		"near the origin": func(in arrays) { in.setLengths(0.005, "x", "point", "v", "b", "q") },
		"equal points":    func(in arrays) { copy(in["y"].values, in["x"].values) },
	}
	for name, o := range operations(t) {
		for place, change := range changes {
			t.Run(name+" "+place, func(t *testing.T) {
				in := inputsOf(dimensions{rows: 3, in: 2, out: 2}, 0.75)
				change(in)
				o.expectValues(t, in, o.trial(in).run(t, tensor.Float64, tape).output, 1e-11)
				o.trial(in).expectFiniteDifferences(t)
			})
		}
	}
}

func TestEverythingIsFiniteNearAndPastTheBoundary(t *testing.T) {
	changes := []func(in arrays){
		func(arrays) {},
		func(in arrays) { floats.ScaleTo(in["y"].values, -1, in["x"].values) },
		func(in arrays) { in.setLengths(1e6, "v", "b", "q", "w") },
		func(in arrays) { in.setLengths(0, "a", "w") },
		func(in arrays) {
			for _, row := range slices.Concat(in["x"].rows(), in["y"].rows()) {
				copy(row, in["x"].row(0))
			}
		},
	}
	for name, o := range operations(t) {
		for _, length := range []float64{1 - 1e-5, 1 - 1e-11, 1, 1e6} {
			for i, change := range changes {
				for _, dtype := range []tensor.Dtype{tensor.Float32, tensor.Float64} {
					in := inputsOf(dimensions{rows: 4, in: 3, out: 2}, 1)
					in.setLengths(length, "x", "y", "point")
					change(in)
					got := o.trial(in).run(t, dtype, tape)
					got.gradients["the result"] = got.output.values
					for of, values := range got.gradients {
						if sum := floats.Sum(values); math.IsNaN(sum) || math.IsInf(sum, 0) {
							t.Errorf("%s at %v, change %d, %v: %s has %v", name, length, i, dtype, of, values)
						}
					}
				}
			}
		}
	}
}

func TestValuesHoldNearTheBoundary(t *testing.T) {
	for _, name := range []string{"Log0", "Log", "Distance", "Midpoint", "HypMLR"} {
		o, in := operations(t)[name], inputsOf(dimensions{rows: 4, in: 3, out: 2}, 1)
		in.setLengths(1-1e-9, "x", "y")
		// The last digit of a coordinate is 1e-7 of the way to the boundary.
		o.expectValues(t, in, o.trial(in).run(t, tensor.Float64, forwardOnly).output, 1e-6)
	}
}

func TestPointsAreInsideTheBallAfterRounding(t *testing.T) {
	const c = 3
	in := inputsOf(dimensions{rows: 200, in: 3, out: 2}, c)
	in.setLengths(100, "x", "v")
	for _, name := range []string{"Project", "Exp0", "Exp", "Add"} {
		for _, dtype := range []tensor.Dtype{tensor.Float32, tensor.Float64} {
			for _, point := range operations(t)[name].trial(in).run(t, dtype, forwardOnly).output.rows() {
				if !(manifold.Poincare{C: c}).Contains(point) {
					t.Fatalf("%s gives the %v point %v", name, dtype, point)
				}
			}
		}
	}
}
