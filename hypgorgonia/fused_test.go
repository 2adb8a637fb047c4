package hypgorgonia_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/nlpodyssey/safetensors"
	"gonum.org/v1/gonum/floats"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/generators"
	"github.com/hyptool/hyptool/hgcn"
	"github.com/hyptool/hyptool/hypgorgonia"
	"github.com/hyptool/hyptool/nn"
)

// These tests hold the fused trainer to a HypGCN of gorgonia nodes. The two share no formula: one
// works on the hyperboloid in float32, and the other in the ball in float64.

// design is a HypGCN of two layers and a HypMLR. The plain one is that of the thesis. The full one
// has a ReLU, both biases, sums, and a learned curvature.
type design struct{ isFull bool }

const (
	curvature    = 0.5
	hiddenWidth  = 5
	learningRate = 0.02
)

var layerNames = []string{"layer1", "layer2"}

func communities(t *testing.T) *dataset.Nodes {
	const nodes, features = 60, 7
	g, labels, err := generators.PlantedPartition(t.Context(), nodes, 3, 0.12, 0.01, generators.Options{Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	values := random(rand.New(rand.NewPCG(7, 8)), -0.7, 0.7, nodes, features).values
	for node, label := range labels {
		values[node*features+int(label)] += 0.5
	}
	return &dataset.Nodes{
		Graph:    g,
		Features: &dataset.Features{Columns: features, Values: convert[float32](values)},
		Labels:   labels,
		Classes:  []string{"a", "b", "c"},
		Split:    dataset.SplitByClass(labels, dataset.SplitOptions{Seed: 1}),
	}
}

// relu has the slope 0 at 0, as that of package nn has. gorgonia.Rectify has 1, and that matters in
// the first step, when a lone node's row can be all zeros.
func relu(x *gorgonia.Node) *gorgonia.Node {
	isPositive := must(gorgonia.Gt(x, gorgonia.NewConstant(0.0), true))
	return must(gorgonia.HadamardProd(x, isPositive))
}

// loss is the network in gorgonia, on the whole graph.
func (d design) loss(data *dataset.Nodes, parameters nodes) *gorgonia.Node {
	g, n := parameters["head.points"].Graph(), data.Graph.NodeCount()
	ball := hypgorgonia.Ball{Curvature: curvature}
	if d.isFull {
		ball.Learned = must(gorgonia.Exp(parameters["log_curvature"]))
	}
	features := array{shape: []int{n, data.Features.Columns}, values: convert[float64](data.Features.Values)}
	x := must(ball.Exp0(features.node(g, tensor.Float64, "features")))
	for _, name := range layerNames {
		x = must(hypgorgonia.HypGCNConv{
			Ball:         ball,
			Weight:       parameters[name+".weight"],
			MessageBias:  parameters[name+".message_bias"],
			Alpha:        parameters[name+".alpha"],
			ScaleByTotal: d.isFull,
		}.Apply(x, hypgorgonia.NewAdjacency(data.Graph)))
		if d.isFull {
			x = must(ball.Add(x, must(ball.Exp0(parameters[name+".bias"]))))
			x = must(ball.Exp0(relu(must(ball.Log0(x)))))
		}
	}
	head := hypgorgonia.HypMLR{Ball: ball, Points: parameters["head.points"], Normals: parameters["head.normals"]}
	logarithms := must(gorgonia.Log(must(gorgonia.SoftMax(must(head.Apply(x))))))

	classes := len(data.Classes)
	shares := array{shape: []int{n, classes}, values: make([]float64, n*classes)}
	for _, node := range data.Split.Train {
		shares.row(int(node))[data.Labels[node]] = -1 / float64(len(data.Split.Train))
	}
	return must(gorgonia.Sum(must(gorgonia.HadamardProd(logarithms, shares.node(g, tensor.Float64, "shares")))))
}

// fusedLoss is the network in package nn, composed as package hgcn does, on the nodes that it needs.
func (d design) fusedLoss(t *testing.T, data *dataset.Nodes) func(p *nn.Pass) nn.Tensor {
	inputs, hops, err := nn.Neighborhoods(t.Context(), data.Graph, data.Split.Train, len(layerNames))
	if err != nil {
		t.Fatal(err)
	}
	columns := data.Features.Columns
	features := make([]float32, len(inputs)*columns)
	for row, node := range inputs {
		data.Features.Row(int(node), features[row*columns:][:columns])
	}
	var labels []int32
	for _, node := range data.Split.Train {
		labels = append(labels, data.Labels[node])
	}
	ball := nn.Ball{Curvature: curvature}
	if d.isFull {
		ball.LearnedAs = "log_curvature"
	}
	return func(p *nn.Pass) nn.Tensor {
		x := p.Constant(columns, features)
		for i, name := range layerNames {
			x = nn.HypGCNConv{
				Name: name, Out: hiddenWidth, Ball: ball, ScaleByTotal: d.isFull, MessageBias: d.isFull,
			}.Apply(x, hops[i])
			if d.isFull {
				x = nn.ReLU(nn.MobiusBias{Name: name, Ball: ball}.Apply(x))
			}
		}
		logits := nn.HypMLR{Name: "head", Classes: len(data.Classes), Ball: ball}.Apply(x)
		return nn.CrossEntropy(logits, nn.FixedIndices(labels))
	}
}

func (d design) parameterCount() int {
	if d.isFull {
		return 11
	}
	return 6
}

// storedArrays reads a model's file. A matrix of one element becomes a scalar.
func storedArrays(t *testing.T, file *bytes.Buffer) arrays {
	t.Helper()
	stored, err := safetensors.Deserialize(file.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	model, err := nn.Load(file, nil, nn.Options{Device: "cpu"})
	if err != nil {
		t.Fatal(err)
	}
	defer model.Close()
	all := arrays{}
	for _, named := range stored.Tensors() {
		values, err := model.Parameter(named.Name)
		if err != nil {
			t.Fatal(err)
		}
		a := array{values: convert[float64](values)}
		if len(values) > 1 {
			shape := named.TensorView.Shape()
			a.shape = []int{int(shape[0]), int(shape[1])}
		}
		all[named.Name] = a
	}
	return all
}

// expectNear allows an error of the tolerance times the length of all the wanted values.
func expectNear(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	off := floats.Distance(got, want, 2) / floats.Norm(want, 2)
	t.Logf("%s is off by %.1e", what, off)
	if !(off <= tolerance) {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func TestTheFusedTrainersGradientsAreGorgonias(t *testing.T) {
	data := communities(t)
	for _, d := range []design{{isFull: false}, {isFull: true}} {
		model, err := nn.NewModel(nn.Options{Seed: 1, Device: "cpu"})
		if err != nil {
			t.Fatal(err)
		}
		defer model.Close()
		var checkpoints []arrays
		// After some steps, no bias or point is still at 0.
		progress, err := model.Train(t.Context(), nn.Training{
			Loss:      d.fusedLoss(t, data),
			Optimizer: nn.Adam{LearningRate: learningRate},
			Epochs:    10,
			AfterEpoch: func(nn.Progress) error {
				var file bytes.Buffer
				err := model.SaveCheckpoint(&file, nil)
				checkpoints = append(checkpoints, storedArrays(t, &file))
				return err
			},
		})
		if err != nil {
			t.Fatal(err)
		}

		before, after := checkpoints[8], checkpoints[9]
		tr := trial{inputs: arrays{}, upstream: []float64{1}}
		tr.function = func(_ hypgorgonia.Ball, in nodes) (*gorgonia.Node, error) { return d.loss(data, in), nil }
		for name, a := range before {
			if !strings.HasPrefix(name, "training/") {
				tr.inputs[name] = a
			}
		}
		want := tr.run(t, tensor.Float64, tape)
		if len(want.gradients) != d.parameterCount() {
			t.Errorf("%+v has %d parameters, want %d", d, len(want.gradients), d.parameterCount())
		}
		expectClose(t, "loss", []float64{progress.Loss}, []float64{want.cost}, 1e-6)
		for name, gradient := range want.gradients {
			// A step makes Adam's first moment 0.9 of what it was, plus 0.1 of the gradient.
			moment := "training/mean/" + name
			got := slices.Clone(after[moment].values)
			floats.AddScaled(got, -0.9, before[moment].values)
			floats.Scale(1/0.1, got)
			expectNear(t, fmt.Sprintf("%+v: the gradient of %s", d, name), got, gradient, 2e-5)
		}
	}
}

// train returns the parameters that package hgcn ends with, and the number of steps that led there.
func (d design) train(t *testing.T, data *dataset.Nodes, rate float64) (parameters arrays, steps int) {
	settings := hgcn.Settings{
		Dim: hiddenWidth, Layers: len(layerNames), Head: "hypmlr", Scaling: "none",
		Activation: "none", Bias: "none", Aggregate: "mean",
		Curvature: curvature, LearnCurvature: new(d.isFull), LearnAlpha: new(true),
		LearningRate: rate, Dropout: new(0.0), WeightDecay: new(0.0), Epochs: 20, Patience: new(0),
	}
	if d.isFull {
		settings.Activation = "relu"
		settings.Bias = "both"
		settings.Aggregate = "sum"
	}
	result, err := hgcn.Train(t.Context(), data,
		hgcn.Options{Model: "hypgcn", Preset: "regular", Settings: settings, Seed: 1, Device: "cpu"})
	if err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	if err := result.Model.Save(&file); err != nil {
		t.Fatal(err)
	}
	return storedArrays(t, &file), result.Runs[0].BestEpoch
}

func TestGorgoniasSolverRetracesPackageHgcn(t *testing.T) {
	data := communities(t)
	for _, d := range []design{{isFull: false}, {isFull: true}} {
		// This rate is 0 in float32, so the parameters stay as they began.
		initial, _ := d.train(t, data, 1e-100)
		trained, steps := d.train(t, data, learningRate)
		if steps < 10 || len(trained) != d.parameterCount() {
			t.Fatalf("%+v keeps epoch %d, and has %d parameters", d, steps, len(trained))
		}

		g, named := gorgonia.NewGraph(), nodes{}
		var parameters gorgonia.Nodes
		for name, a := range initial {
			named[name] = a.node(g, tensor.Float64, name)
			parameters = append(parameters, named[name])
		}
		if _, err := gorgonia.Grad(d.loss(data, named), parameters...); err != nil {
			t.Fatal(err)
		}
		vm := gorgonia.NewTapeMachine(g, gorgonia.BindDualValues(parameters...))
		defer vm.Close()
		solver := gorgonia.NewAdamSolver(gorgonia.WithLearnRate(learningRate))
		for range steps {
			vm.Reset()
			if err := vm.RunAll(); err != nil {
				t.Fatal(err)
			}
			if err := solver.Step(gorgonia.NodesToValueGrads(parameters)); err != nil {
				t.Fatal(err)
			}
		}
		for name, node := range named {
			got, want := trained[name].values, valuesOf(node.Value())
			floats.Sub(got, initial[name].values)
			floats.Sub(want, initial[name].values)
			expectNear(t, fmt.Sprintf("%+v: the change of %s in %d steps", d, name, steps), got, want, 1e-4)
		}
	}
}
