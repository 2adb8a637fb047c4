package nn

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
)

// testShape is that of a layer's input: a row for each node of a graph, or two images.
type testShape struct {
	nodes, width int
	image        ImageSize
}

// everyLayer has a pass through each layer, by the layer's name. A layer that is listed here is
// tested for its gradients, for its independence of threads, and for staying finite.
func everyLayer(t *testing.T, shape testShape, ball Ball) map[string]func(p *Pass) Tensor {
	nodes, width, size := shape.nodes, shape.width, shape.image
	rng := rand.New(rand.NewPCG(7, 8))
	picks, labels, targets := make([]int32, nodes+2), make([]int32, nodes), make([]float32, nodes)
	for i := range picks {
		picks[i] = rng.Int32N(int32(nodes))
		labels[i%nodes] = rng.Int32N(int32(width+1)) - 1
		targets[i%nodes] = rng.Float32()
	}
	_, hops, err := Neighborhoods(t.Context(), randomGraph(t, nodes, nodes), adjacency.Identity(nodes), 1)
	if err != nil {
		t.Fatal(err)
	}
	hop := hops[0]
	backwards := *hop
	backwards.indices = slices.Clone(hop.indices)
	slices.Reverse(backwards.indices)
	x := func(p *Pass) Tensor { return input(p, "x", nodes, width) }
	y := func(p *Pass) Tensor { return input(p, "y", nodes, width) }
	images := func(p *Pass) Tensor { return input(p, "x", 2*size.Height*size.Width, width) }
	sparse := func(p *Pass) Tensor { return p.Sparse(nodes, hop.offsets, hop.indices, hop.weights) }
	return map[string]func(p *Pass) Tensor{
		"Linear":          func(p *Pass) Tensor { return Linear{"l", 3}.Apply(x(p)) },
		"Linear, sparse":  func(p *Pass) Tensor { return Linear{"l", width}.Apply(sparse(p)) },
		"Dropout, sparse": func(p *Pass) Tensor { return Linear{"l", width}.Apply(Dropout(sparse(p), 0.5)) },
		"HypLinear":       func(p *Pass) Tensor { return HypLinear{"l", 3, ball}.Apply(x(p)) },
		"Bias":            func(p *Pass) Tensor { return Bias{"l"}.Apply(x(p)) },
		"MobiusBias":      func(p *Pass) Tensor { return MobiusBias{"l", ball}.Apply(x(p)) },
		"ReLU":            func(p *Pass) Tensor { return ReLU(x(p)) },
		"Dropout":         func(p *Pass) Tensor { return Dropout(x(p), 0.3) },
		"Add, used twice": func(p *Pass) Tensor { return Add(ReLU(x(p)), Add(x(p), x(p))) },
		"Select":          func(p *Pass) Tensor { return Select(x(p), FedIndices(picks)) },
		"HypMLR":          func(p *Pass) Tensor { return HypMLR{"l", 3, ball}.Apply(x(p)) },
		"GCNConv":         func(p *Pass) Tensor { return GCNConv{Name: "l", Out: 3}.Apply(x(p), hop) },
		"Gain":            func(p *Pass) Tensor { return Gain{"l"}.Apply(x(p)) },
		"GCNConv, all":    func(p *Pass) Tensor { return GCNConv{"l", 3, true, true}.Apply(x(p), hop) },
		"HypGCNConv":      func(p *Pass) Tensor { return HypGCNConv{Name: "l", Out: 3, Ball: ball}.Apply(x(p), hop) },
		"HypGCNConv, all": func(p *Pass) Tensor { return HypGCNConv{"l", 3, ball, true, true, true}.Apply(x(p), hop) },
		"Projection, Own": func(p *Pass) Tensor { return Own(Projection{"l", 3}.Apply(x(p)), &backwards) },
		"Mean":            func(p *Pass) Tensor { return Mean(x(p), hop) },
		"Attention":       func(p *Pass) Tensor { return Attention{"l"}.Apply(x(p), hop) },
		"HypAttention":    func(p *Pass) Tensor { return HypAttention{"l", ball}.Apply(x(p), hop) },
		"NormedLinear":    func(p *Pass) Tensor { return NormedLinear{"l", 3, false}.Apply(x(p)) },
		"LorentzLinear":   func(p *Pass) Tensor { return LorentzLinear{"l", 3, ball, false}.Apply(x(p)) },
		"LorentzCentroid": func(p *Pass) Tensor { return LorentzCentroid(x(p), hop, ball) },
		"FromHyperboloid": func(p *Pass) Tensor { return FromHyperboloid(x(p), ball) },
		"SquaredDistance": func(p *Pass) Tensor { return SquaredDistance(x(p), y(p)) },
		"CrossEntropy":    func(p *Pass) Tensor { return CrossEntropy(x(p), FixedIndices(labels)) },
		"Conv":            func(p *Pass) Tensor { return Conv{"l", 4}.Apply(images(p), size) },
		"MaxPool":         func(p *Pass) Tensor { return MaxPool(images(p), size) },
		"HypAveragePool":  func(p *Pass) Tensor { return HypAveragePool(images(p), size, ball) },
		"BatchNorm":       func(p *Pass) Tensor { return BatchNorm{"l"}.Apply(images(p)) },
		"HypBatchNorm":    func(p *Pass) Tensor { return HypBatchNorm{Name: "l", Ball: ball}.Apply(images(p)) },
		"AveragePool, Flatten": func(p *Pass) Tensor {
			return Flatten(AveragePool(images(p), size), size.Pooled())
		},
		"HypSquaredDistance, FermiDirac": func(p *Pass) Tensor {
			return FermiDirac{Name: "l"}.Apply(HypSquaredDistance(x(p), y(p), ball))
		},
		"InnerProduct": func(p *Pass) Tensor { return InnerProduct{Name: "l"}.Apply(x(p), y(p)) },
		"BinaryCrossEntropy": func(p *Pass) Tensor {
			return BinaryCrossEntropy(input(p, "x", nodes, 1), p.Constant(1, targets))
		},
	}
}

// layerDeclaration matches a type with an Apply method, or an exported function from tensors to one.
var layerDeclaration = regexp.MustCompile(`(?m)^func (?:\(\w+ (\w+)\) Apply\(|([A-Z]\w*)\([\w, ]+ Tensor\b)`)

func TestEveryLayerIsInTheList(t *testing.T) {
	var listed []string
	for name := range everyLayer(t, testShape{nodes: 1, width: 1}, Ball{}) {
		listed = append(listed, strings.Split(name, ", ")...)
	}
	files, _ := filepath.Glob("*.go")
	found := 0
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range layerDeclaration.FindAllStringSubmatch(string(source), -1) {
			found++
			if name := match[1] + match[2]; !slices.Contains(listed, name) {
				t.Errorf("%s of %s is not in everyLayer", name, file)
			}
		}
	}
	if found < 24 {
		t.Errorf("found only %d layers", found)
	}
}

func TestEveryBackwardPassMatchesFiniteDifferences(t *testing.T) {
	for _, shape := range []testShape{
		{nodes: 1, width: 2, image: ImageSize{3, 3}},
		{nodes: 7, width: 1, image: ImageSize{2, 2}},
		{nodes: 9, width: 5, image: ImageSize{5, 4}},
		{nodes: 5, width: 19, image: ImageSize{2, 3}},
	} {
		for name, describe := range everyLayer(t, shape, learnedBall) {
			t.Run(name, func(t *testing.T) { checkBackward(t, 0.7/math.Sqrt(float64(shape.width)), describe) })
		}
	}
}

func TestLargePassesDoNotDependOnThreadsAndAllocateNothing(t *testing.T) {
	for name, describe := range everyLayer(t, testShape{nodes: 5003, width: 6, image: ImageSize{51, 50}}, learnedBall) {
		t.Run(name, func(t *testing.T) {
			one, three, exact := newRig[float32](
				t,
				1,
				true,
				describe,
			), newRig[float32](
				t,
				3,
				true,
				describe,
			), newRig[float64](
				t,
				1,
				true,
				describe,
			)
			one.randomize(0.3)
			three.randomize(0.3)
			exact.randomize(0.3)
			one.run()
			exact.run()
			if count := testing.AllocsPerRun(3, func() { _, _ = three.function.Run() }); count > 0 {
				t.Errorf("a run allocates %v times", count)
			}
			expectClose(t, "output", three.values(three.output), one.values(one.output), 0)
			for name, gradient := range one.gradients {
				expectClose(t, name, three.values(three.gradients[name]), one.values(gradient), 0)
				expectClose(t, name+" in float64", one.values(gradient), exact.values(exact.gradients[name]), 1e-3)
			}
		})
	}
}

func TestLayersStayFiniteAtTheOriginAndFarOut(t *testing.T) {
	shape := testShape{nodes: 20, width: 4, image: ImageSize{2, 4}}
	for _, c := range []float64{1e-12, 1, 1e4} {
		for name, describe := range everyLayer(t, shape, Ball{Curvature: c, LearnedAs: "log c"}) {
			for _, size := range []float32{0, 1e-25, 1e-10, 30, 1e6} {
				r := newRig[float32](t, 1, true, describe)
				r.randomize(0.3 / math.Sqrt(max(c, 1)))
				for parameter := range r.gradients {
					for i := range r.parameter(parameter) {
						switch {
						case parameter == "log c":
							r.parameter(parameter)[i] = float32(math.Log(c))
						case parameter == "x" || parameter == "y" || size < 1:
							r.parameter(parameter)[i] *= size
						}
					}
				}
				sum := r.run()
				for _, gradient := range r.gradients {
					for _, g := range r.values(gradient) {
						sum += float64(g)
					}
				}
				if math.IsNaN(sum - sum) {
					t.Errorf("%s at c = %v, with inputs of size %v, is not finite", name, c, size)
				}
			}
		}
	}
}

// A far-out bias carries a far-out point beyond the radius at which other layers stop.
func TestGraphLayersStayFiniteWhenAllIsFarOut(t *testing.T) {
	layers := everyLayer(t, testShape{nodes: 200, width: 4}, Ball{})
	for _, name := range []string{"HypGCNConv, all", "HypAttention", "LorentzLinear", "LorentzCentroid"} {
		for _, size := range []float64{3, 5, 8, 30} {
			r := newRig[float32](t, 1, true, layers[name])
			r.randomize(size)
			sum := r.run()
			for _, gradient := range r.gradients {
				for _, g := range r.values(gradient) {
					sum += float64(g)
				}
			}
			if math.IsNaN(sum - sum) {
				t.Errorf("%s, with all of size %v, is not finite", name, size)
			}
		}
	}
}

func TestFlatBallGivesTheEuclideanTwin(t *testing.T) {
	flat := Ball{Curvature: 1e-10}
	_, hops, _ := Neighborhoods(t.Context(), randomGraph(t, 12, 20), adjacency.Identity(12), 1)
	for name, twins := range map[string][2]func(x Tensor) Tensor{
		"HypLinear": {HypLinear{"l", 3, flat}.Apply, Linear{"l", 3}.Apply},
		"HypGCNConv": {
			func(x Tensor) Tensor {
				return HypGCNConv{Name: "l", Out: 3, Ball: flat, ScaleByTotal: true, FixedAlpha: true}.Apply(x, hops[0])
			},
			func(x Tensor) Tensor { return GCNConv{Name: "l", Out: 3}.Apply(x, hops[0]) },
		},
		"HypGCNConv, mean and α": {
			func(x Tensor) Tensor { return HypGCNConv{"l", 3, flat, false, false, true}.Apply(x, hops[0]) },
			func(x Tensor) Tensor { return Gain{"l"}.Apply(GCNConv{"l", 3, true, true}.Apply(x, hops[0])) },
		},
		"HypAttention": {
			func(x Tensor) Tensor { return HypAttention{"l", flat}.Apply(x, hops[0]) },
			func(x Tensor) Tensor { return Attention{"l"}.Apply(x, hops[0]) },
		},
		"LorentzLinear": {LorentzLinear{"l", 3, flat, false}.Apply, NormedLinear{"l", 3, false}.Apply},
		"LorentzCentroid": {
			func(x Tensor) Tensor { return FromHyperboloid(LorentzCentroid(x, hops[0], flat), flat) },
			func(x Tensor) Tensor { return Mean(x, hops[0]) },
		},
		"HypSquaredDistance": {
			func(x Tensor) Tensor { return HypSquaredDistance(x, ReLU(x), flat) },
			func(x Tensor) Tensor { return SquaredDistance(Add(x, x), ReLU(Add(x, x))) },
		},
	} {
		var outputs [2][]float32
		for i, apply := range twins {
			r := newRig[float32](t, 1, false, func(p *Pass) Tensor { return apply(input(p, "x", 12, 5)) })
			r.randomize(1)
			r.run()
			outputs[i] = r.values(r.output)
		}
		expectClose(t, name, outputs[0], outputs[1], 1e-5)
	}
}

func evaluate(t *testing.T, m *Model, describe func(p *Pass) Tensor) []float32 {
	t.Helper()
	f, err := m.Compile(func(p *Pass) []Tensor { return []Tensor{describe(p)} })
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	results, err := f.Run()
	if err != nil {
		t.Fatal(err)
	}
	return results[0]
}

func testModel(t *testing.T) *Model {
	m, err := NewModel(Options{Seed: 1, Device: "cpu"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.Close)
	return m
}

func TestEuclideanLayersByHand(t *testing.T) {
	m := testModel(t)
	_, hops, _ := Neighborhoods(t.Context(), graphOf(t, 3, [][2]int{{0, 1}, {1, 2}}), []int32{0, 1}, 1)
	got := evaluate(t, m, func(p *Pass) Tensor {
		return GCNConv{Name: "l", Out: 1}.Apply(p.Constant(1, []float32{1, 10, 100}), hops[0])
	})
	weights, _ := m.Parameter("l.weight")
	w := float64(weights[0])
	expectClose(t, "GCNConv", got, []float64{w * (0.5 + 10/math.Sqrt(6)), w * (101/math.Sqrt(6) + 10.0/3)}, 1e-6)

	got = evaluate(t, m, func(p *Pass) Tensor {
		return CrossEntropy(p.Constant(2, []float32{0, 0, 7, 7, 1000, 0}), FixedIndices([]int32{0, -1, 1}))
	})
	expectClose(t, "CrossEntropy", got, []float64{(math.Ln2 + 1000) / 2}, 1e-6)

	got = evaluate(t, m, func(p *Pass) Tensor {
		logits := FermiDirac{
			"links",
			3,
			0.5,
		}.Apply(
			SquaredDistance(p.Constant(2, []float32{1, 1, 3, 4}), p.Constant(2, make([]float32, 4))),
		)
		return BinaryCrossEntropy(logits, p.Constant(1, []float32{0, 1}))
	})
	expectClose(t, "links", got, []float64{(math.Log1p(math.Exp(2)) + 44) / 2}, 1e-6)
}

func TestNeighborhoodsGiveTheRowsOfTheWholeGraph(t *testing.T) {
	const nodes, width = 200, 3
	m, g, rng := testModel(t), randomGraph(t, nodes, 220), rand.New(rand.NewPCG(1, 2))
	features := make([]float32, nodes*width)
	for i := range features {
		features[i] = rng.Float32()
	}
	pick := func(matrix []float32, rows []int32) (picked []float32) {
		for _, row := range rows {
			picked = append(picked, matrix[row*width:][:width]...)
		}
		return picked
	}
	outputsFor := func(wanted []int32) ([]float32, int) {
		inputs, hops, err := Neighborhoods(t.Context(), g, wanted, 2)
		if err != nil {
			t.Fatal(err)
		}
		return evaluate(t, m, func(p *Pass) Tensor {
			x := HypGCNConv{Name: "first", Out: width}.Apply(p.Constant(width, pick(features, inputs)), hops[0])
			return GCNConv{Name: "second", Out: width}.Apply(x, hops[1])
		}), len(inputs)
	}
	few := []int32{17, 3, 150, 3}
	whole, _ := outputsFor(adjacency.Identity(nodes))
	got, inputs := outputsFor(few)
	expectClose(t, "rows", got, pick(whole, few), 1e-6)
	if inputs > nodes/2 {
		t.Errorf("four nodes need %d inputs", inputs)
	}
}

func TestDeepNetworksShareTheirNeighborhoods(t *testing.T) {
	const nodes = 400
	inputs, hops, err := Neighborhoods(t.Context(), randomGraph(t, nodes, 3*nodes), []int32{1, 2}, 40)
	if distinct := len(slices.Compact(slices.Clone(hops))); err != nil || len(inputs) != nodes || distinct > 6 {
		t.Errorf("%d inputs and %d distinct neighbourhoods (%v)", len(inputs), distinct, err)
	}
	rows := len(inputs)
	for _, hop := range hops {
		if hop.inputs != rows {
			t.Fatalf("a layer takes %d rows, and is given %d", hop.inputs, rows)
		}
		rows = len(hop.totals)
	}
}

func TestALoneNodeKeepsItsPointFarOut(t *testing.T) {
	_, hops, _ := Neighborhoods(t.Context(), graphOf(t, 50, nil), adjacency.Identity(50), 1)
	r := newRig[float32](t, 1, false, func(p *Pass) Tensor {
		return HypGCNConv{Name: "l", Out: 2, FixedAlpha: true}.Apply(input(p, "x", 50, 2), hops[0])
	})
	r.randomize(3)
	copy(r.parameter("l.weight"), []float32{1, 0, 0, 1})
	r.run()
	expectClose(t, "points", r.values(r.output), r.parameter("x"), 1e-6)
}

func TestDropoutKeepsTheMeanAndOnlyActsInTraining(t *testing.T) {
	ones := slices.Repeat([]float32{1}, 40000)
	describe := func(p *Pass) Tensor { return Dropout(Dropout(p.Constant(4, ones), 0.2), 0.5) }
	expectClose(t, "evaluation", evaluate(t, testModel(t), describe), ones, 0)
	r := newRig[float32](t, 1, true, describe)
	copy(r.values(r.upstream), ones)
	mean := r.run() / float64(len(ones))
	expectClose(t, "mean", []float64{mean}, []float64{1}, 0.03)
	if slices.Max(r.values(r.output)) != 2.5 {
		t.Errorf("kept values are %v, want 2.5", slices.Max(r.values(r.output)))
	}
}

func TestMistakesAreErrors(t *testing.T) {
	_, hops, _ := Neighborhoods(t.Context(), randomGraph(t, 5, 5), adjacency.Identity(5), 1)
	for message, mistake := range map[string]func(p *Pass, x Tensor) Tensor{
		"do not fill rows":  func(p *Pass, _ Tensor) Tensor { return p.Constant(2, []float32{1}) },
		"a layer needs 3×3": func(_ *Pass, x Tensor) Tensor { return Linear{"l", 3}.Apply(Linear{"l", 3}.Apply(x)) },
		"would be a 2×0":    func(_ *Pass, x Tensor) Tensor { return Linear{Name: "l"}.Apply(x) },
		"not enough memory": func(_ *Pass, x Tensor) Tensor { return Linear{"l", math.MaxInt / 2}.Apply(x) },
		"cannot multiply":   func(_ *Pass, x Tensor) Tensor { return GCNConv{Name: "l", Out: 2}.Apply(x, hops[0]) },
		"of Neighborhoods":  func(_ *Pass, x Tensor) Tensor { return GCNConv{Name: "l", Out: 2}.Apply(x, nil) },
		"no row 2":          func(_ *Pass, x Tensor) Tensor { return Select(x, FixedIndices([]int32{2})) },
		"no row -1":         func(_ *Pass, x Tensor) Tensor { return Select(x, FixedIndices([]int32{-1})) },
		"no class 2":        func(_ *Pass, x Tensor) Tensor { return CrossEntropy(x, FixedIndices([]int32{0, 2})) },
		"no column 1": func(p *Pass, _ Tensor) Tensor {
			return p.Sparse(1, []int32{0, 1}, []int32{1}, []float32{1})
		},
		"a sparse tensor": func(p *Pass, _ Tensor) Tensor { return ReLU(p.Sparse(1, []int32{0, 0}, nil, nil)) },
		"the zero Tensor": func(*Pass, Tensor) Tensor { return Linear{"l", 2}.Apply(Tensor{}) },
		"dropout rate":    func(_ *Pass, x Tensor) Tensor { return Dropout(x, 1) },
		"the curvature":   func(_ *Pass, x Tensor) Tensor { return MobiusBias{"l", Ball{Curvature: -1}}.Apply(x) },
		"needs a Name":    func(_ *Pass, x Tensor) Tensor { return Linear{Out: 2}.Apply(x) },
		"do not fit": func(p *Pass, x Tensor) Tensor {
			return SquaredDistance(x, p.Constant(1, []float32{1, 2}))
		},
	} {
		_, err := testModel(
			t,
		).Compile(func(p *Pass) []Tensor { return []Tensor{mistake(p, p.Constant(2, []float32{1, 2, 3, 4}))} })
		if err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("got %v, want an error with %q", err, message)
		}
	}
}
