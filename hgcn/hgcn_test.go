package hgcn

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/loaders"
	"github.com/hyptool/hyptool/nn"
)

// communities has three classes that a node's features hint at, and its neighbours' confirm.
func communities(t *testing.T) *dataset.Nodes {
	const nodes, classes = 300, 3
	rng := rand.New(rand.NewPCG(1, 2))
	data := &dataset.Nodes{Features: &dataset.Features{Columns: classes}, Classes: []string{"a", "b", "c"}}
	var edges [][2]int32
	for node := range int32(nodes) {
		data.Labels = append(data.Labels, node%classes)
		for class := range int32(classes) {
			value := rng.NormFloat64()
			if class == node%classes {
				value++
			}
			data.Features.Values = append(data.Features.Values, float32(value))
		}
		for range 4 {
			edges = append(edges, [2]int32{node, (node + classes*rng.Int32N(12)) % nodes})
		}
	}
	var err error
	if data.Graph, err = csr.Numbered(nodes, edges); err != nil {
		t.Fatal(err)
	}
	data.Split = dataset.SplitByClass(data.Labels, dataset.SplitOptions{Train: 2, Validation: 1, Test: 2})
	return data
}

func quick(o Options) Options {
	if o.Seed, o.Epochs, o.Threads = 1, 60, 1; o.Preset == "" {
		o.Preset = light
	}
	return o
}

func train(t *testing.T, data *dataset.Nodes, options Options) *Result {
	t.Helper()
	result, err := Train(t.Context(), data, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func predict(t *testing.T, m *Model, data *dataset.Nodes, options PredictOptions) *Prediction {
	t.Helper()
	prediction, err := m.Predict(t.Context(), data, options)
	if err != nil {
		t.Fatal(err)
	}
	return prediction
}

func reloaded(t *testing.T, m *Model) *Model {
	t.Helper()
	var file bytes.Buffer
	err := m.Save(&file)
	if err == nil {
		m, err = Load(&file)
	}
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestEveryHeadOnEveryBodyLearnsAndPredictsItsScore(t *testing.T) {
	data := communities(t)
	for _, model := range modelNames {
		for _, head := range []string{softmax, mlr, hypMLR} {
			result := train(t, data, quick(Options{Model: model, Settings: Settings{Head: head}}))
			run, prediction := result.Runs[0], predict(t, reloaded(t, result.Model), data, PredictOptions{})
			// The features alone allow about 63%.
			if got := run.Test.Accuracy; NeedsEdges(model) && got < 0.9 || !NeedsEdges(model) && (got < 0.5 || got > 0.75) {
				t.Errorf("%s with %s: accuracy %v", model, head, got)
			}
			right := 0.0
			for _, node := range data.Split.Test {
				if prediction.Labels[node] == data.Labels[node] {
					right++
				}
			}
			if got := right / float64(len(data.Split.Test)); got != run.Test.Accuracy || prediction.Dim != 16 {
				t.Errorf("%s with %s: predictions score %v, not %v; dimension %d", model, head, got, run.Test.Accuracy, prediction.Dim)
			}
			if (run.Curvature > 0) != (architectures[model].isHyperbolic || head == hypMLR) {
				t.Errorf("%s with %s: curvature %v", model, head, run.Curvature)
			}
		}
	}
}

func TestAFlatModelTrainsAsItsTwinDoes(t *testing.T) {
	data := communities(t)
	for _, task := range []string{classify, link} {
		for _, preset := range searched {
			predict := func(model string, curvature float64) []float32 {
				o := quick(Options{Model: model, Task: task, Preset: preset, Settings: Settings{Curvature: curvature}})
				o.Epochs = 20
				if preset == light {
					o.SelfWeight = selfSeparate
				}
				asked := PredictOptions{Threads: 1}
				if task == link {
					asked.Pairs = [][2]int32{{0, 3}, {0, 1}, {5, 200}, {7, 10}}
				}
				p, err := train(t, data, o).Model.Predict(t.Context(), data, asked)
				if err != nil {
					t.Fatal(err)
				}
				return p.Probabilities
			}
			for model, twin := range map[string]string{hypGCN: gcn, hGCN: flatHGCN, lorentz: flatLorentz} {
				flat := predict(model, 1e-10)
				for i, want := range predict(twin, 0) {
					if math.Abs(float64(flat[i]-want)) > 1e-3 {
						t.Fatalf("%s, %s, %s: probability %d is %v in a flat ball, and %v without one", model, task, preset, i, flat[i], want)
					}
				}
			}
		}
	}
}

func TestReachIsTheEmbeddingsRadiusInUnitsOfCurvature(t *testing.T) {
	data := communities(t)
	// Without edges or a bias, a layer's output is its message.
	var err error
	if data.Graph, err = csr.Numbered(data.Graph.NodeCount(), nil); err != nil {
		t.Fatal(err)
	}
	result := train(t, data, quick(Options{Preset: regular, Settings: Settings{Layers: 1, Curvature: 0.04, Bias: none}}))
	p, err := result.Model.Predict(t.Context(), data, PredictOptions{Coordinates: inUnitBall})
	if err != nil {
		t.Fatal(err)
	}
	squares := 0.0
	for _, node := range data.Split.Train {
		length := 0.0
		for _, x := range p.Embedding[int(node)*p.Dim:][:p.Dim] {
			length = math.Hypot(length, float64(x))
		}
		squares += math.Pow(2*math.Atanh(length), 2)
	}
	if got, want := result.Runs[0].Reach, math.Sqrt(squares/float64(len(data.Split.Train))); math.Abs(got-want) > 1e-4*want {
		t.Errorf("the reach is %v, and the points' distance from the origin %v", got, want)
	}
}

func TestTheModelOwesNothingToTestLabelsOrThreads(t *testing.T) {
	data, options := communities(t), quick(Options{Preset: auto, Runs: 2})
	first := train(t, data, options)
	for _, node := range data.Split.Test {
		data.Labels[node] = (data.Labels[node] + 1) % 3
	}
	options.Threads = 3
	if second := train(t, data, options); !bytes.Equal(first.Model.stored, second.Model.stored) || second.Runs[0].Test.Accuracy > 0.1 {
		t.Errorf("the model changed, or the score did not: %+v", second.Runs[0].Test)
	}
}

func TestARunIsTheBestPresetOfItsSeedAlone(t *testing.T) {
	data := communities(t)
	data.Split = dataset.Split{}
	options := quick(Options{Preset: auto, Runs: 2})
	options.Epochs = 4
	second := train(t, data, options).Runs[1]
	var best Run
	for _, c := range options.candidates(data) {
		options.Preset, options.SelfWeight = c.preset, c.SelfWeight
		options.Runs, options.Seed = 1, 2
		if run := train(t, data, options).Runs[0]; run.Validation.Accuracy > best.Validation.Accuracy {
			best = run
		}
	}
	if best.Preset != second.Preset || best.Test.MacroF1 != second.Test.MacroF1 {
		t.Errorf("got %+v, want %+v", second, best)
	}
}

func TestFeaturesOfAnyScaleTrainAlike(t *testing.T) {
	want := train(t, communities(t), quick(Options{})).Runs[0].Test.Accuracy
	for _, change := range []func(column int, x float32) float32{
		func(_ int, x float32) float32 { return x * 1e37 },
		func(_ int, x float32) float32 { return x * 1e-36 },
		func(column int, x float32) float32 { return []float32{x * 1e9, x + 1e3, x * 1e-9}[column] },
	} {
		data := communities(t)
		for i, x := range data.Features.Values {
			data.Features.Values[i] = change(i%3, x)
		}
		if got := train(t, data, quick(Options{})).Runs[0].Test.Accuracy; math.Abs(got-want) > 0.02 {
			t.Errorf("accuracy %v, and %v unscaled", got, want)
		}
	}
}

func TestScalingByHandInEitherStorage(t *testing.T) {
	sparseOf := func(f *dataset.Features) *dataset.Features {
		sparse := &dataset.Features{Columns: f.Columns, Offsets: []int32{0}}
		for node := range int32(rowCount(f)) {
			eachValue(f, node, func(column int32, value float64) {
				sparse.Values, sparse.Indices = append(sparse.Values, float32(value)), append(sparse.Indices, column)
			})
			sparse.Offsets = append(sparse.Offsets, int32(len(sparse.Values)))
		}
		return sparse
	}
	measured, words := []float32{3, -4, 7, 0, 0, 0, 7, 0}, []float32{3, -4, 0, 0, 0, 0, 0, 0}
	for _, c := range []struct {
		scaling      string
		values, want []float32
	}{
		{standard, measured, []float32{1, -1, 1, 0, -1, 1, 1, 0}},
		{standard, []float32{2001, 0, 0, 0, 1999, 0, 0, 0}, []float32{1, 0, 0, 0, -1, 0, 0, 0}},
		{standard, words, []float32{math.Sqrt2, -math.Sqrt2, 0, 0, 0, 0, 0, 0}},
		{unitL1, measured, []float32{3.0 / 14, -4.0 / 14, 0.5, 0, 0, 0, 1, 0}},
		{unitL2, words, []float32{0.6, -0.8, 0, 0, 0, 0, 0, 0}},
		{none, words, words},
	} {
		dense := &dataset.Features{Columns: 4, Values: c.values}
		for _, f := range []*dataset.Features{dense, sparseOf(dense)} {
			in, _ := fitInputs(&dataset.Nodes{Features: f}, c.scaling)
			scaled, got := dataset.Features(in.scaled(f, c.scaling)([]int32{0, 1})), make([]float32, 8)
			scaled.Row(0, got[:4])
			if scaled.Row(1, got[4:]); !slices.Equal(got, c.want) {
				t.Errorf("%s of %+v: got %v, want %v", c.scaling, f, got, c.want)
			}
		}
	}
}

func TestThesisPresetIsTableA1(t *testing.T) {
	graph := communities(t)
	path, _ := csr.Numbered(3, [][2]int32{{0, 1}, {1, 2}})
	for _, c := range []struct {
		data             *dataset.Nodes
		model            string
		dim              int
		rates            [3]float64
		head, activation string
	}{
		{graph, gcn, 16, [3]float64{0.01, 0.5, 5e-4}, softmax, relu},
		{graph, hypGCN, 16, [3]float64{0.005, 0.5, 0.01}, hypMLR, none},
		{graph, gcn, 8, [3]float64{0.05, 0.2, 1e-3}, softmax, relu},
		{graph, hypGCN, 8, [3]float64{0.01, 0.2, 1e-3}, hypMLR, none},
		{graph, gcn, 4, [3]float64{0.05, 0, 1e-3}, softmax, relu},
		{graph, hypGCN, 4, [3]float64{0.01, 0.2, 1e-3}, hypMLR, none},
		{graph, gcn, 2, [3]float64{0.05, 0, 1e-3}, softmax, relu},
		{graph, hypGCN, 2, [3]float64{0.05, 0, 1e-3}, hypMLR, none},
		{&dataset.Nodes{Graph: path}, gcn, 16, [3]float64{0.1, 0, 0}, softmax, none},
		{&dataset.Nodes{Graph: path}, hypGCN, 16, [3]float64{0.01, 0, 1e-4}, hypMLR, none},
	} {
		s := Options{Model: c.model, Preset: thesis, Settings: Settings{Dim: c.dim}}.candidates(c.data)[0]
		if [3]float64{s.LearningRate, *s.Dropout, *s.WeightDecay} != c.rates || s.Head != c.head || s.Activation != c.activation {
			t.Errorf("%s in %d dimensions: got %+v", c.model, c.dim, s)
		}
	}
}

func TestHeldOutLinksAreUnknownToTraining(t *testing.T) {
	data := communities(t)
	task, err := (&trainer{data: data}).newLinks(1)
	if err != nil {
		t.Fatal(err)
	}
	l, m, seen := task.(*links), data.Graph.EdgeCount(), map[[2]int32]bool{}
	if l.validation.edges != m/20 || l.test.edges != m/10 || l.known.EdgeCount() != m-m/20-m/10 || l.train.edges != l.known.EdgeCount() {
		t.Fatalf("%d edges became %d, %d and %d", m, l.known.EdgeCount(), l.validation.edges, l.test.edges)
	}
	for _, held := range []pairs{l.validation, l.test} {
		for i, u := range held.first {
			v := held.second[i]
			pair := [2]int32{min(u, v), max(u, v)}
			if u == v || seen[pair] || l.known.HasEdgeBetween(int64(u), int64(v)) || data.Graph.HasEdgeBetween(int64(u), int64(v)) != (i < held.edges) {
				t.Fatalf("pair %d, %v, is misplaced", i, pair)
			}
			seen[pair] = true
		}
	}
}

func TestLinksAreLearnedOnlyWhereThereIsStructure(t *testing.T) {
	rng, edges := rand.New(rand.NewPCG(3, 3)), make([][2]int32, 2000)
	for i := range edges {
		edges[i] = [2]int32{rng.Int32N(300), rng.Int32N(300)}
	}
	random, _ := csr.Numbered(300, edges)
	for _, model := range []string{gcn, hypGCN} {
		options, data := quick(Options{Model: model, Task: link}), &dataset.Nodes{Graph: communities(t).Graph}
		// A leak of the held-out edges would lift this far above chance.
		if area := train(t, &dataset.Nodes{Graph: random}, options).Runs[0].Test.ROCAUC; math.Abs(area-0.5) > 0.1 {
			t.Errorf("%s on a random graph: ROC AUC %v", model, area)
		}
		result := train(t, data, options)
		p := predict(t, reloaded(t, result.Model), data, PredictOptions{Pairs: [][2]int32{{0, 3}, {0, 151}}}).Probabilities
		if area := result.Runs[0].Test.ROCAUC; area < 0.9 || p[0] < 0.5 || p[1] > 0.5 {
			t.Errorf("%s: ROC AUC %v; a near and a far pair get %v", model, area, p)
		}
	}
}

// Each leaf is joined to three of ten hubs, so only a node's degree tells of its links.
func TestAnInnerProductExpressesHubs(t *testing.T) {
	const hubs, nodes = 10, 300
	rng := rand.New(rand.NewPCG(4, 4))
	var edges [][2]int32
	for leaf := int32(hubs); leaf < nodes; leaf++ {
		for _, hub := range rng.Perm(hubs)[:3] {
			edges = append(edges, [2]int32{leaf, int32(hub)})
		}
	}
	g, _ := csr.Numbered(nodes, edges)
	data := &dataset.Nodes{Graph: g}
	options := Options{Model: mlp, Task: link, Preset: free, Settings: Settings{Dim: 4, Head: innerProduct}}
	result := train(t, data, options)
	pairs := [][2]int32{{0, 20}, {20, 21}, {3, 70}}
	p := predict(t, reloaded(t, result.Model), data, PredictOptions{Pairs: pairs})
	if area := result.Runs[0].Test.ROCAUC; area < 0.9 {
		t.Errorf("the ROC AUC is %v", area)
	}
	// Calibration is affine in the logit, so the three logits must be affine in the products.
	var logits, products [3]float64
	for i, pair := range pairs {
		probability := float64(p.Probabilities[i])
		logits[i] = math.Log(probability / (1 - probability))
		for k := range p.Dim {
			products[i] += float64(p.Embedding[int(pair[0])*p.Dim+k] * p.Embedding[int(pair[1])*p.Dim+k])
		}
	}
	slope := (logits[1] - logits[0]) / (products[1] - products[0])
	if want := logits[0] + slope*(products[2]-products[0]); slope <= 0 || math.Abs(logits[2]-want) > 0.01 {
		t.Errorf("the products %v give the logits %v", products, logits)
	}
}

func TestEmbeddingsInEachKindOfCoordinates(t *testing.T) {
	const c = 0.25
	data := communities(t)
	model := train(t, data, quick(Options{Settings: Settings{Dim: 2, Curvature: c, Activation: none}})).Model
	in := func(coordinates string) []float32 {
		return predict(t, model, data, PredictOptions{Coordinates: coordinates}).Embedding
	}
	u, ball, unit := in(tangent), in(""), in(poincare)
	for i := range u {
		r := math.Sqrt(c) * math.Hypot(float64(u[i&^1]), float64(u[i|1]))
		if want := float64(u[i]) * math.Tanh(r) / r; math.Abs(float64(ball[i])-want) > 1e-5 || math.Abs(float64(unit[i])-want*math.Sqrt(c)) > 1e-5 {
			t.Fatalf("coordinate %d: %v and %v, want %v", i, ball[i], unit[i], want)
		}
	}
}

func TestAnInterruptedRunKeepsWhatItHas(t *testing.T) {
	for _, stopIn := range []int{1, 2} {
		ctx, cancel := context.WithCancel(t.Context())
		options := quick(Options{Runs: 3, Progress: func(p Progress) {
			if p.Run == stopIn && p.Epoch == 20 {
				cancel()
			}
		}})
		result, err := Train(ctx, communities(t), options)
		if !errors.Is(err, context.Canceled) || len(result.Runs) != 1 || result.Runs[0].Epochs != []int{20, 60}[stopIn-1] || result.Model == nil {
			t.Errorf("stopped in run %d: got %+v, %v", stopIn, result, err)
		}
		cancel()
	}
}

func TestPartialSplitsAreExplained(t *testing.T) {
	for notice, change := range map[string]func(s *dataset.Split){
		"a fifth of the training nodes": func(s *dataset.Split) { s.Validation = nil },
		"no test scores":                func(s *dataset.Split) { s.Test = nil },
		"too few labelled nodes":        func(s *dataset.Split) { *s = dataset.Split{Train: []int32{0, 1, 2}, Test: []int32{3}} },
		"1 of the 3 classes":            func(s *dataset.Split) { *s = dataset.Split{Train: []int32{0, 1}, Validation: []int32{2}} },
	} {
		data := communities(t)
		change(&data.Split)
		if got := strings.Join(train(t, data, quick(Options{Preset: auto})).Notices, "\n"); !strings.Contains(got, notice) {
			t.Errorf("got %q, want %q", got, notice)
		}
	}
}

func TestALossThatIsNotFiniteIsAnError(t *testing.T) {
	options := quick(Options{Model: gcn, Settings: Settings{LearningRate: 1e30}})
	if result, err := Train(t.Context(), communities(t), options); result != nil || !errors.Is(err, nn.ErrNotFinite) || !strings.Contains(err.Error(), "preset light, seed 1") {
		t.Errorf("got %v, %v", result, err)
	}
}

func TestAFailureKeepsThePresetsBeforeIt(t *testing.T) {
	// Only the second preset has two hidden layers, with a matrix of 67 MB between them.
	options := Options{Model: mlp, Device: "cpu", Memory: 32 << 20, Settings: Settings{Dim: 4096, Epochs: 1}}
	data := communities(t)
	data.Split = dataset.Split{Train: []int32{0, 1}, Validation: []int32{2}}
	if result, err := Train(t.Context(), data, options); !errors.Is(err, nn.ErrOutOfMemory) || result == nil || result.Runs[0].Preset != regular {
		t.Errorf("got %v, %v", result, err)
	}
}

func TestNamesThatAreNotUTF8Survive(t *testing.T) {
	data := communities(t)
	data.Graph, _ = data.Graph.Renamed(func(id int64) string { return string([]byte{0xe9, byte(id >> 8), byte(id)}) })
	data.Features, data.Classes = nil, []string{"\xe8", "\xe9", "e"}
	model := reloaded(t, train(t, data, quick(Options{})).Model)
	if notices := predict(t, model, data, PredictOptions{Coordinates: tangent}).Notices; len(notices) > 0 || !slices.Equal(model.Classes(), data.Classes) {
		t.Errorf("got %q and the classes %q", notices, model.Classes())
	}
}

// TestStoredModelsStillPredict holds a model of each format version to what it predicted when it was stored.
func TestStoredModelsStillPredict(t *testing.T) {
	files, _ := filepath.Glob("../testdata/models/*.safetensors")
	data, err := loaders.ReadNodeData(t.Context(), "../testdata/models/tree", loaders.NodeOptions{})
	if err != nil || len(files) < 2 {
		t.Fatal(files, err)
	}
	for _, file := range files {
		stored, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		model, err := Load(bytes.NewReader(stored))
		if err != nil {
			t.Fatal(file, err)
		}
		options := PredictOptions{}
		if len(model.Classes()) == 0 {
			options.Pairs = [][2]int32{{0, 1}, {0, 30}, {7, 8}}
		}
		text, err := os.ReadFile(strings.TrimSuffix(file, "safetensors") + "json")
		var want []float32
		if err == nil {
			err = json.Unmarshal(text, &want)
		}
		got := predict(t, model, &data.Nodes, options).Probabilities
		if err != nil || !slices.EqualFunc(got, want, func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-4 }) {
			t.Errorf("%s: got %v, want %v (%v)", file, got, want, err)
		}
	}
}

func TestCitationAccuracy(t *testing.T) {
	folder := os.Getenv("HYPTOOL_DATA")
	if folder == "" || testing.Short() {
		t.Skip("needs HYPTOOL_DATA, and time")
	}
	data, err := loaders.ReadNodeData(t.Context(), filepath.Join(folder, "planetoid", "ind.cora"), loaders.NodeOptions{})
	if err != nil {
		t.Fatal(err)
	}
	for least, options := range map[float64]Options{0.805: {Model: gcn, Preset: regular}, 0.755: {Preset: thesis}, 0.8: {Preset: regular}} {
		options.Runs, options.Seed, options.Threads = 10, 1, 1
		mean := 0.0
		for _, run := range train(t, &data.Nodes, options).Runs {
			mean += run.Test.Accuracy / 10
		}
		if mean < least {
			t.Errorf("%s, %s: accuracy %v, want %v", options.Model, options.Preset, mean, least)
		}
	}
}
