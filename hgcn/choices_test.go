package hgcn

import (
	"bytes"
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
)

// unlikeNeighbors has random edges. With isJoint, a node's class is whether its feature is above its
// neighbours' mean, and else whether it is above 0.
func unlikeNeighbors(t *testing.T, isJoint bool) *dataset.Nodes {
	const nodes = 400
	rng := rand.New(rand.NewPCG(5, 5))
	data := &dataset.Nodes{Features: &dataset.Features{Columns: 1}, Classes: []string{"below", "above"}}
	var edges [][2]int32
	order := rng.Perm(nodes)
	for i, node := range order {
		data.Features.Values = append(data.Features.Values, float32(rng.NormFloat64()))
		edges = append(edges, [2]int32{int32(node), int32(order[(i+1)%nodes])})
	}
	data.Labels = make([]int32, nodes)
	for i, node := range order {
		x, bound := data.Features.Values, float32(0)
		if isJoint {
			bound = x[order[(i+1)%nodes]] + x[order[(i+nodes-1)%nodes]]
		}
		if x[node] > bound {
			data.Labels[node] = 1
		}
	}
	var err error
	if data.Graph, err = csr.Numbered(nodes, edges); err != nil {
		t.Fatal(err)
	}
	return data
}

func TestValidationChoosesASelfWeightWhereNeighborsDiffer(t *testing.T) {
	for _, model := range []string{gcn, hypGCN, hGCN, flatHGCN, lorentz, flatLorentz} {
		data := unlikeNeighbors(t, true)
		result := train(t, data, quick(Options{Model: model, Preset: free, Settings: Settings{SelfWeight: auto}}))
		run := result.Runs[0]
		if run.Settings.SelfWeight != selfSeparate || run.Test.ROCAUC < 0.95 {
			t.Errorf("%s: chose %q, with ROC AUC %v", model, run.Settings.SelfWeight, run.Test.ROCAUC)
		}
		data.Split = run.Split
		if got := predict(t, reloaded(t, result.Model), data, PredictOptions{}).ROCAUC; math.Abs(got-run.Test.ROCAUC) > 1e-3 {
			t.Errorf("%s: predictions have ROC AUC %v, and the run %v", model, got, run.Test.ROCAUC)
		}
	}
}

func TestWithoutNeighborsAGCNIsTheMLP(t *testing.T) {
	data := unlikeNeighbors(t, false)
	alone := train(t, data, quick(Options{Model: gcn, Settings: Settings{SelfWeight: selfOnly}})).Runs[0]
	if want := train(t, data, quick(Options{Model: mlp})).Runs[0]; alone.Test.Classification != want.Test.Classification ||
		alone.BestEpoch != want.BestEpoch || alone.Test.Accuracy < 0.95 {
		t.Errorf("got %+v, want %+v", alone.Test, want.Test)
	}
}

func TestOnlyASearchTriesEverySelfWeight(t *testing.T) {
	data := communities(t)
	for _, c := range []struct {
		options Options
		want    []string
	}{
		{Options{}, []string{selfShared, selfSeparate, selfOnly}},
		{Options{Preset: thesis}, []string{selfShared}},
		{Options{Preset: light}, []string{selfShared}},
		{Options{Settings: Settings{SelfWeight: selfSeparate}}, []string{selfSeparate}},
		{Options{Model: hypMLP}, []string{""}},
	} {
		var got []string
		for _, candidate := range c.options.candidates(data) {
			got = append(got, candidate.SelfWeight)
		}
		if !slices.Equal(slices.Compact(got), c.want) {
			t.Errorf("%+v: got %q", c.options, got)
		}
	}
}

func TestAFlatModelIsCalledSo(t *testing.T) {
	for c, isFlat := range map[float64]bool{1e-6: true, 1: false} {
		result := train(t, communities(t), quick(Options{Settings: Settings{Curvature: c}}))
		isTold := strings.Contains(strings.Join(result.Notices, "\n"), "in effect flat")
		if s := result.Summary(); s.NearlyFlat != isFlat || isTold != isFlat {
			t.Errorf("c = %v: reach %v, notices %q", c, s.Reach, result.Notices)
		}
	}
	if train(t, communities(t), quick(Options{Model: gcn})).Summary().NearlyFlat {
		t.Error("a GCN is called nearly flat")
	}
}

func TestEachLayerOfHGCNLearnsItsOwnCurvature(t *testing.T) {
	result := train(t, communities(t), quick(Options{Model: hGCN, Settings: Settings{Layers: 3}}))
	c := result.Runs[0].Curvatures
	if len(c) != 3 || c[0] == c[1] || c[1] == c[2] || reloaded(t, result.Model).Curvature() != c[2] {
		t.Errorf("the curvatures are %v", c)
	}
}

func TestEmbeddingsComeFromBeforeTheActivation(t *testing.T) {
	data := communities(t)
	for _, head := range []string{softmax, mlr} {
		model := train(t, data, quick(Options{Settings: Settings{Dim: 2, Head: head}})).Model
		if u := predict(t, model, data, PredictOptions{}).Embedding; slices.Min(u) >= 0 || slices.Contains(u, 0) {
			t.Errorf("%s: the embedding lies on the half-axes, or between them", head)
		}
	}
}

func TestPointsOfTheBallBecomeTheirTangentVectors(t *testing.T) {
	f := &dataset.Features{Columns: 2, Values: []float32{0.3, -0.4, 0, 0, 0.1, 0.1}}
	in, _ := fitInputs(&dataset.Nodes{Features: f}, poincare)
	got, length := in.scaled(f, poincare)([]int32{0, 1}).Values, math.Atanh(0.5)
	if math.Abs(float64(got[0])-0.6*length)+math.Abs(float64(got[1])+0.8*length) > 1e-6 || got[2] != 0 {
		t.Errorf("got %v", got)
	}
	_, err := Train(t.Context(), communities(t), quick(Options{Model: hypMLP, Settings: Settings{Scaling: poincare}}))
	if !errors.Is(err, ErrUnusable) {
		t.Errorf("points outside the ball give %v", err)
	}
}

func writtenSplits(t *testing.T, result *Result, g *csr.Graph) (path string) {
	var text bytes.Buffer
	path = filepath.Join(t.TempDir(), "split.csv")
	if err := errors.Join(result.WriteSplits(&text, g), os.WriteFile(path, text.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestWrittenSplitsOfLinksGiveTheSameRuns(t *testing.T) {
	data, options := communities(t), quick(Options{Task: link, Runs: 2})
	options.Epochs = 10
	drawn := train(t, data, options)
	var err error
	options.LinkSplits, err = loaders.ReadLinkSplits(t.Context(), writtenSplits(t, drawn, data.Graph), data.Graph)
	if err != nil {
		t.Fatal(err)
	}
	for i, run := range train(t, data, options).Runs {
		if want := drawn.Runs[i].Test; run.Test != want {
			t.Errorf("run %d: got %+v, want %+v", i, run.Test, want)
		}
	}
}

func TestAGivenSplitOfLinksIsKeptAndCompleted(t *testing.T) {
	data := communities(t)
	edges := edgesOf(data.Graph)
	// One test edge is not in the graph, as when that has only the training edges.
	test := dataset.LinkPart{Edges: append(slices.Clone(edges[:30]), [2]int32{0, 151}), Negatives: [][2]int32{{0, 1}, {4, 2}}}
	tr := &trainer{data: data, runNumber: 1, options: Options{LinkSplits: []dataset.LinkSplit{{Test: test}}}}
	task, err := tr.newLinks(1)
	if err != nil {
		t.Fatal(err)
	}
	l := task.(*links)
	held := l.split.Validation
	if err := l.split.Validate(data); err != nil || len(l.test.first) != 33 || l.test.edges != 31 ||
		len(held.Edges) == 0 || len(held.Negatives) != len(held.Edges) || l.known.EdgeCount() != len(edges)-30-len(held.Edges) {
		t.Fatalf("%d known edges, and the split %v: %v", l.known.EdgeCount(), l.split, err)
	}
	for _, edge := range slices.Concat(test.Edges, held.Edges) {
		if l.known.HasEdgeBetween(int64(edge[0]), int64(edge[1])) {
			t.Errorf("the held-out edge %v carries messages", edge)
		}
	}
	for message, split := range map[string]dataset.LinkSplit{
		"twice":         {Train: dataset.LinkPart{Edges: edges}, Test: dataset.LinkPart{Edges: [][2]int32{{edges[0][1], edges[0][0]}}}},
		"has that edge": {Test: dataset.LinkPart{Negatives: edges[:1]}},
		"300 nodes":     {Test: dataset.LinkPart{Edges: [][2]int32{{0, 300}}}},
		"no edge":       {Test: dataset.LinkPart{Edges: edges}},
	} {
		_, err := Train(t.Context(), data, quick(Options{Task: link, LinkSplits: []dataset.LinkSplit{split}}))
		if !errors.Is(err, ErrUnusable) || !strings.Contains(err.Error(), message) {
			t.Errorf("got %v, want %q", err, message)
		}
	}
}

func TestTheProbabilitiesOfLinksAreCalibrated(t *testing.T) {
	data := communities(t)
	result := train(t, data, quick(Options{Task: link}))
	run := result.Runs[0]
	// The messages of training pass along the training edges alone.
	known := *data
	known.Graph, _ = csr.Numbered(data.Graph.NodeCount(), run.LinkSplit.Train.Edges)
	held := run.LinkSplit.Validation
	p := predict(t, reloaded(t, result.Model), &known, PredictOptions{Pairs: slices.Concat(held.Edges, held.Negatives)})
	mean := 0.0
	for _, probability := range p.Probabilities {
		mean += float64(probability) / float64(len(p.Probabilities))
	}
	if math.Abs(mean-0.5) > 1e-3 || run.Test.Accuracy < 0.85 {
		t.Errorf("the mean probability is %v, and the accuracy %v", mean, run.Test.Accuracy)
	}
}
