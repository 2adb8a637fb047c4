package experiment

import (
	"cmp"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/hyptool/hyptool/gromov"
	"github.com/hyptool/hyptool/hgcn"
)

// A protocol numbers the trials and the jobs' methods. Folders record theirs, and finish under it,
// so whatever changes a job's method needs a new number beside these.
const (
	// firstProtocol has one kind of layer, whose far-out midpoints are inexact, and scores all classes by accuracy.
	firstProtocol = 1
	// latestProtocol tries every layer and self weight, and scores two classes by ROC AUC. Its
	// studies also find each graph's geometry.
	latestProtocol = 2
)

// A trial is one setting, for every model: the Euclidean trial is the flat limit of the
// hyperbolic one. So curvature gets no trials of its own, and changes along with the rest.
type trial struct {
	// curvature is c of a network. For an embedding, it is in units of the longest distance.
	curvature float64
	isLearned bool
	rate      float64

	// The rest is for networks, and replaces the settings of one of hgcn's presets.
	preset, head, activation string
	dropout, decay           float64
	// layer is a key of twins; "hypgcn" if empty. selfWeight is "shared" if empty.
	layer, selfWeight string
	// scaling is the preset's if empty.
	scaling string
}

const hypMLP, innerProduct = "hypmlp", "inner-product"

// twins has the Euclidean twin of each hyperbolic network.
var twins = map[string]string{"hypgcn": "gcn", "hgcn": "hgcn-flat", "lorentz": "lorentz-flat", hypMLP: mlp}

// convolutionTrials were put in order by validation scores on Cora, Disease and four graphs
// like those of a study. Each task has a nearly flat one early on.
var convolutionTrials = map[string][]trial{
	classify: {
		{curvature: 0.01, isLearned: true, rate: 0.03, preset: "light", head: "mlr", activation: "relu", dropout: 0.2, decay: 1e-4},
		{curvature: 0.1, rate: 0.05, preset: "regular", head: "softmax", activation: "none", dropout: 0.2, decay: 1e-3},
		{curvature: 0.001, rate: 0.01, preset: "regular", head: "softmax", activation: "relu", dropout: 0.5, decay: 5e-4},
		{curvature: 0.1, isLearned: true, rate: 0.03, preset: "light", head: "hypmlr", activation: "none", dropout: 0.2, decay: 1e-3},
		{curvature: 0.1, isLearned: true, rate: 0.03, preset: "free", head: "mlr", activation: "relu", decay: 1e-3},
		{curvature: 1, isLearned: true, rate: 0.01, preset: "free", head: "hypmlr", activation: "relu"},
	},
	link: {
		{curvature: 0.1, isLearned: true, rate: 0.02, preset: "light", activation: "relu", dropout: 0.2, decay: 5e-5},
		{curvature: 0.01, isLearned: true, rate: 0.02, preset: "regular", activation: "none", dropout: 0.2},
		{curvature: 1, isLearned: true, rate: 0.02, preset: "free", activation: "none"},
		{curvature: 0.1, isLearned: true, rate: 0.02, preset: "regular", activation: "relu", dropout: 0.5},
		{curvature: 0.1, isLearned: true, rate: 0.01, preset: "free", activation: "relu"},
		{curvature: 1, rate: 0.05, preset: "light", activation: "none", decay: 5e-5},
	},
}

// layerTrials vary those. The usual number of them have every layer and every self weight. The seventh
// classifier is the first without dropout, which a few dense features need.
func layerTrials(task string) []trial {
	first := convolutionTrials[task]
	if task == link {
		// Flat distances cannot express hubs, so without inner products the Euclidean side would be a straw man.
		product := first[2]
		product.head = innerProduct
		return []trial{
			first[0], first[2].on("hypgcn", "only"), product.on("hypgcn", "only"), first[2], product,
			first[1].on("hypgcn", "separate"), first[1].on("hgcn", "shared"), first[2].on("lorentz", "shared"),
			first[3], first[0].on("hgcn", "separate"), first[1].on("lorentz", "separate"), first[1],
		}
	}
	return []trial{
		first[0].on("hypgcn", "separate"), first[1], first[3].on("hypgcn", "only"), first[2],
		first[3].on("hgcn", "separate"), first[1].on("lorentz", "shared"),
		first[4].on("hypgcn", "separate"), first[1].on("hgcn", "shared"), first[0].on("lorentz", "separate"), first[3],
	}
}

// on moves a trial to another layer, with the kind of curvature that its authors give it.
func (t trial) on(layer, selfWeight string) trial {
	t.layer, t.selfWeight = layer, selfWeight
	// As in the presets, a trial that fixes its curvature is one for few labels, and gets less.
	share := 1.0
	if !t.isLearned {
		share = 0.1
	}
	switch layer {
	case "hgcn":
		t.curvature, t.isLearned = share/10, true
	case "lorentz":
		t.curvature, t.isLearned = share, false
	}
	return t
}

// pointTrials classify points that have no graph.
func pointTrials(geometry gromov.Metric) (trials []trial) {
	for _, t := range convolutionTrials[classify] {
		t.layer = hypMLP
		if t.head == "mlr" {
			// Else only the biases would feel the curvature.
			t.head = "hypmlr"
		}
		if geometry == gromov.Poincare {
			t.scaling = "poincare"
		}
		trials = append(trials, t)
	}
	return trials
}

var embeddingTrials = []trial{
	spanning(12), spanning(0.125), spanning(6), spanning(18), spanning(3), spanning(25), spanning(9), spanning(15),
}

// spanning gives the longest distance a length, in the space of curvature −1.
func spanning(length float64) trial { return trial{curvature: length * length, rate: 1} }

func (s compareSettings) trials(task string) int {
	switch {
	case task == distortion:
		return cmp.Or(s.Trials, 6)
	case s.Protocol == firstProtocol:
		return cmp.Or(s.Trials, 4)
	case task == link:
		return cmp.Or(s.Trials, 9)
	}
	return cmp.Or(s.Trials, 7)
}

// trial counts from 0. Later trials are the first ones with other numbers, drawn at random.
func (s compareSettings) trial(task string, data Data, number int) trial {
	var first []trial
	switch {
	case task == distortion:
		first = embeddingTrials
	case s.Protocol == firstProtocol:
		first = convolutionTrials[task]
	case s.takesAsPoints(data.Nodes):
		first = pointTrials(data.Metric)
	default:
		first = layerTrials(task)
	}
	t := first[number%len(first)]
	if number >= len(first) {
		rng := rand.New(rand.NewPCG(uint64(number), 0))
		within := func(factor float64) float64 { return math.Pow(factor, 2*rng.Float64()-1) }
		t.curvature, t.rate, t.decay = t.curvature*within(10), t.rate*within(3), t.decay*within(10)
		t.dropout = float64(rng.IntN(6)) / 10
	}
	return t
}

// networkEpochs are all trained, since early stopping can cut one side off on a plateau.
var networkEpochs = map[string]int{classify: 500, link: 300}

// flat makes the hyperbolic head a linear one, with a point and a normal for each class.
const flat = 1e-10

func (t trial) network(task, model string, dim int) hgcn.Options {
	o := hgcn.Options{Model: cmp.Or(t.layer, "hypgcn"), Task: task, Preset: t.preset, Settings: hgcn.Settings{
		Dim: dim, Head: t.head, Activation: t.activation, Scaling: t.scaling,
		LearningRate: t.rate, Dropout: &t.dropout, WeightDecay: &t.decay, Epochs: networkEpochs[task], Patience: new(0),
	}}
	if hgcn.NeedsEdges(o.Model) {
		o.SelfWeight = cmp.Or(t.selfWeight, "shared")
	}
	switch model {
	case hyperbolic:
		o.Curvature, o.LearnCurvature = t.curvature, &t.isLearned
		return o
	case euclidean:
		o.Model = twins[o.Model]
	case mlp:
		o.Model, o.SelfWeight = mlp, ""
	}
	if t.head == "hypmlr" {
		o.Curvature = flat
	}
	return o
}

// networkName is that of a side's network in a trial, with its self weight, and its decoder unless that is a distance.
func (t trial) networkName(model string) string {
	o := t.network("", model, 0)
	name := strings.TrimSpace(o.Model + " " + o.SelfWeight)
	if t.head == innerProduct {
		name += " " + innerProduct
	}
	return name
}
