package experiment

import (
	"cmp"
	"math"
	"math/rand/v2"

	"github.com/hyptool/hyptool/hgcn"
)

// protocol numbers the trials and the jobs' methods. Folders record it, so whatever changes
// a job's result needs a new number, beside this one.
const protocol = 1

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
}

// firstTrials were put in order by validation scores on Cora, Disease and four graphs
// like those of a study. Each task has a nearly flat one early on.
var firstTrials = map[string][]trial{
	classify: {
		{0.01, true, 0.03, "light", "mlr", "relu", 0.2, 1e-4},
		{0.1, false, 0.05, "regular", "softmax", "none", 0.2, 1e-3},
		{0.001, false, 0.01, "regular", "softmax", "relu", 0.5, 5e-4},
		{0.1, true, 0.03, "light", "hypmlr", "none", 0.2, 1e-3},
		{0.1, true, 0.03, "free", "mlr", "relu", 0, 1e-3},
		{1, true, 0.01, "free", "hypmlr", "relu", 0, 0},
	},
	link: {
		{0.1, true, 0.02, "light", "", "relu", 0.2, 5e-5},
		{0.01, true, 0.02, "regular", "", "none", 0.2, 0},
		{1, true, 0.02, "free", "", "none", 0, 0},
		{0.1, true, 0.02, "regular", "", "relu", 0.5, 0},
		{0.1, true, 0.01, "free", "", "relu", 0, 0},
		{1, false, 0.05, "light", "", "none", 0, 5e-5},
	},
	distortion: {spanning(12), spanning(0.125), spanning(6), spanning(18), spanning(3), spanning(25), spanning(9), spanning(15)},
}

// spanning gives the longest distance a length, in the space of curvature −1.
func spanning(length float64) trial { return trial{curvature: length * length, rate: 1} }

func (s compareSettings) trials(task string) int {
	if task == distortion {
		return cmp.Or(s.Trials, 6)
	}
	return cmp.Or(s.Trials, 4)
}

// trialOf counts from 0. Later trials are the first ones with other numbers, drawn at random.
func trialOf(task string, number int) trial {
	first := firstTrials[task]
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
	o := hgcn.Options{Model: networks[model], Task: task, Preset: t.preset, Settings: hgcn.Settings{
		Dim: dim, Head: t.head, Activation: t.activation, LearningRate: t.rate, Dropout: &t.dropout, WeightDecay: &t.decay,
		Epochs: networkEpochs[task], Patience: new(0),
	}}
	if model == hyperbolic {
		o.Curvature, o.LearnCurvature = t.curvature, &t.isLearned
	} else if t.head == "hypmlr" {
		o.Curvature = flat
	}
	return o
}

var networks = map[string]string{hyperbolic: "hypgcn", euclidean: "gcn", mlp: "mlp"}
