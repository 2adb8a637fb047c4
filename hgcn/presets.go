package hgcn

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/hyptool/hyptool/dataset"
)

const (
	auto                                    = "auto"
	regular, light, free                    = "regular", "light", "free"
	thesis, thesisCitation, thesisTreeDepth = "thesis", "thesis-citation", "thesis-treedepth"
)

var (
	searched    = []string{regular, light, free}
	presetNames = slices.Concat([]string{auto}, searched, []string{thesis, thesisCitation, thesisTreeDepth})
)

// candidate is a model that a run may choose.
type candidate struct {
	preset string
	design
}

// candidates returns the presets that the options ask for, each with the given settings, without repeats.
func (o Options) candidates(data *dataset.Nodes) (list []candidate) {
	names := []string{o.Preset}
	switch {
	case cmp.Or(o.Preset, auto) == auto:
		names = searched
	case o.Preset == thesis && data.Graph.EdgeCount() == data.Graph.NodeCount()-1:
		names[0] = thesisTreeDepth
	case o.Preset == thesis:
		names[0] = thesisCitation
	}
	// The length of a row of measurements means something, and their units may differ.
	isMeasured := data.Features != nil && !isMostlyZero(data.Features)
	for _, name := range names {
		d := design{Model: cmp.Or(o.Model, hypGCN), Task: cmp.Or(o.Task, classify)}
		preset := searchedPreset(name, d.Task)
		if !slices.Contains(searched, name) {
			preset = thesisPreset(name, d.Model, cmp.Or(o.Dim, defaultDim))
		}
		if preset.Dim, preset.Layers = defaultDim, 2; isMeasured {
			preset.Scaling = standard
		}
		d.Settings = o.or(preset)
		d.DoubledDistances = d.Task == link && d.Model == gcn
		d.dropUnusedSettings()
		if !slices.ContainsFunc(list, func(c candidate) bool { return reflect.DeepEqual(c.design, d) }) {
			list = append(list, candidate{name, d})
		}
	}
	return list
}

const defaultDim = 16

// searchedPreset is the same for every model, so that none has an advantage in tuning.
func searchedPreset(name, task string) Settings {
	s := Settings{Activation: relu, Bias: onBoth, Curvature: 0.1, LearnCurvature: new(true), LearnAlpha: new(true)}
	if s.Head, s.Aggregate = mlr, bySum; task == link {
		// A sum grows with the degree, and would push hubs away from their neighbours.
		s.Head, s.Aggregate = fermiDirac, byMean
	}
	set := func(scaling string, rate, dropout, decay float64, epochs, patience int) {
		s.Scaling, s.LearningRate, s.Dropout, s.WeightDecay, s.Epochs, s.Patience = scaling, rate, &dropout, &decay, epochs, &patience
	}
	switch [2]string{task, name} {
	case [2]string{classify, regular}:
		// With few labels, a learned α or curvature only serves to escape the weight decay.
		s.Head, s.Bias, s.Curvature, s.LearnCurvature, s.LearnAlpha = softmax, onOutput, 0.001, new(false), new(false)
		set(unitL1, 0.01, 0.5, 5e-4, 300, 30)
	case [2]string{classify, light}:
		// On TreeDepth a GCN's validation loss can stall for over 100 epochs before it falls.
		set(unitL2, 0.03, 0.2, 1e-4, 500, 0)
	case [2]string{classify, free}:
		set(standard, 0.03, 0, 1e-3, 500, 100)
	case [2]string{link, regular}:
		set(unitL2, 0.02, 0.5, 0, 300, 50)
	case [2]string{link, light}:
		set(unitL1, 0.02, 0.2, 5e-5, 300, 50)
	case [2]string{link, free}:
		set(standard, 0.01, 0, 0, 500, 100)
	}
	return s
}

// thesisPreset is Table A.1 of Skliar (2019), at the nearest of its dimensions. Its
// "linear" is read as no activation. An MLP takes the settings of the GCN.
func thesisPreset(name, model string, dim int) Settings {
	type row struct{ rate, dropout, decay float64 }
	var euclidean, hyperbolic row
	s := Settings{Head: softmax, Activation: relu, Bias: onOutput, Aggregate: bySum}
	switch {
	case name == thesisTreeDepth:
		euclidean, hyperbolic = row{0.1, 0, 0}, row{0.01, 0, 1e-4}
		s.Activation = none
	case dim >= 12:
		euclidean, hyperbolic = row{0.01, 0.5, 5e-4}, row{0.005, 0.5, 1e-2}
	case dim >= 6:
		euclidean, hyperbolic = row{0.05, 0.2, 1e-3}, row{0.01, 0.2, 1e-3}
	case dim >= 3:
		euclidean, hyperbolic = row{0.05, 0, 1e-3}, row{0.01, 0.2, 1e-3}
	default:
		euclidean, hyperbolic = row{0.05, 0, 1e-3}, row{0.05, 0, 1e-3}
	}
	chosen := euclidean
	if model == hypGCN {
		chosen, s = hyperbolic, Settings{Head: hypMLR, Activation: none, Bias: none, Aggregate: byMean}
	}
	s.Scaling, s.Curvature, s.LearnCurvature, s.LearnAlpha = unitL1, 1, new(false), new(model == hypGCN)
	s.LearningRate, s.Dropout, s.WeightDecay, s.Epochs, s.Patience = chosen.rate, &chosen.dropout, &chosen.decay, 200, new(10)
	return s
}
