package hgcn

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/dataset"
)

// The presets.
const (
	auto                                    = "auto"
	regular, light, free                    = "regular", "light", "free"
	thesis, thesisCitation, thesisTreeDepth = "thesis", "thesis-citation", "thesis-treedepth"
)

const (
	defaultDim    = 16
	defaultLayers = 2
)

// searched are the presets that "auto" chooses from.
var searched = []string{regular, light, free}

// candidate is a model that a run may choose.
type candidate struct {
	preset string
	design
}

// candidates returns the presets that the options ask for, each with the given settings, without
// repeats. Of two that score alike the earlier is kept, so the plainest graph networks come first.
func (o Options) candidates(data *dataset.Nodes) (list []candidate) {
	// Dense features are measurements, whose units may differ: they are scaled by column, never by row.
	isMeasured := data.Features != nil && !isMostlyZero(data.Features)
	for _, o.SelfWeight = range o.selfWeights() {
		for _, name := range presetNames(o.Preset, data.Graph) {
			d := o.design(name, isMeasured)
			isRepeat := slices.ContainsFunc(list, func(c candidate) bool { return reflect.DeepEqual(c.design, d) })
			if !isRepeat {
				list = append(list, candidate{preset: name, design: d})
			}
		}
	}
	return list
}

func (o Options) selfWeights() []string {
	isSearch := o.Preset == "" || o.Preset == auto
	if o.SelfWeight == auto || o.SelfWeight == "" && isSearch {
		return []string{selfShared, selfSeparate, selfOnly}
	}
	return []string{cmp.Or(o.SelfWeight, selfShared)}
}

func (o Options) design(presetName string, isMeasured bool) design {
	d := design{Model: cmp.Or(o.Model, hypGCN), Task: cmp.Or(o.Task, classify)}
	var preset Settings
	switch {
	case presetName == thesisCitation || presetName == thesisTreeDepth:
		preset = thesisPreset(presetName, d.isHyperbolic(), cmp.Or(o.Dim, defaultDim))
	case d.Task == link:
		preset = withOwnGeometry(d.Model, linkPreset(presetName))
	default:
		preset = withOwnGeometry(d.Model, classifyPreset(presetName))
	}
	if isMeasured {
		preset.Scaling = standard
	}
	d.Settings = o.or(preset).or(Settings{Dim: defaultDim, Layers: defaultLayers})
	d.DoubledDistances = d.Task == link && !d.isHyperbolic() && d.kind() != perceptron
	d.dropUnusedSettings()
	return d
}

// withOwnGeometry gives a preset what is part of a model's definition.
func withOwnGeometry(model string, preset Settings) Settings {
	// The preset that keeps HypGCN nearly flat is for few labels. On Cora's validation nodes, a tenth
	// of the curvature gained three points for HGCN, and five for the Lorentz network.
	share := 1.0
	if !*preset.LearnCurvature {
		share = 0.1
	}
	switch {
	case model == hGCN:
		preset.Curvature, preset.LearnCurvature = share/10, new(true)
	case model == lorentz:
		preset.Curvature, preset.LearnCurvature = share, new(false)
	case model == hypMLP && preset.Head == mlr:
		// Else only its biases would feel the curvature.
		preset.Head = hypMLR
	}
	return preset
}

// presetNames resolves "auto" and "thesis".
func presetNames(preset string, g *csr.Graph) []string {
	switch {
	case preset == "" || preset == auto:
		return searched
	case preset == thesis && g.EdgeCount() == g.NodeCount()-1:
		return []string{thesisTreeDepth}
	case preset == thesis:
		return []string{thesisCitation}
	}
	return []string{preset}
}

// classifyPreset, like linkPreset, is the same for every model, so that none has an advantage in
// tuning. The numbers were chosen on the validation sets that docs/graph-networks.md names.
func classifyPreset(name string) Settings {
	presets := map[string]Settings{
		regular: {
			Scaling: unitL1, LearningRate: 0.01, Dropout: new(0.5), WeightDecay: new(5e-4),
			Epochs: 300, Patience: new(30),
			Head: softmax, Bias: onOutput,
			// With few labels, a learned α or curvature only serves to escape the weight decay.
			Curvature: 0.001, LearnCurvature: new(false), LearnAlpha: new(false),
		},
		light: {
			Scaling: unitL2, LearningRate: 0.03, Dropout: new(0.2), WeightDecay: new(1e-4),
			Epochs: 500,
			// On TreeDepth a GCN's validation loss can stall for over 100 epochs before it falls.
			Patience: new(0),
		},
		free: {
			Scaling: standard, LearningRate: 0.03, Dropout: new(0.0), WeightDecay: new(1e-3),
			Epochs: 500, Patience: new(100),
		},
	}
	return presets[name].or(searchedNetwork(mlr, bySum))
}

func linkPreset(name string) Settings {
	presets := map[string]Settings{
		regular: {
			Scaling: unitL2, LearningRate: 0.02, Dropout: new(0.5), WeightDecay: new(0.0),
			Epochs: 300, Patience: new(50),
		},
		light: {
			Scaling: unitL1, LearningRate: 0.02, Dropout: new(0.2), WeightDecay: new(5e-5),
			Epochs: 300, Patience: new(50),
		},
		free: {
			Scaling: standard, LearningRate: 0.01, Dropout: new(0.0), WeightDecay: new(0.0),
			Epochs: 500, Patience: new(100),
		},
	}
	// A sum grows with the degree, and would push hubs away from their neighbours.
	return presets[name].or(searchedNetwork(fermiDirac, byMean))
}

// searchedNetwork has the settings that a searched preset does not give itself.
func searchedNetwork(head, aggregate string) Settings {
	return Settings{
		Head: head, Aggregate: aggregate, Activation: relu, Bias: onBoth,
		Curvature: 0.1, LearnCurvature: new(true), LearnAlpha: new(true),
	}
}

// rates are a cell of Table A.1 of Skliar (2019).
type rates struct{ learning, dropout, decay float64 }

// thesisRow is a row of that table.
type thesisRow struct {
	preset string
	// leastDim is halfway down to the next of the table's dimensions: 16, 8, 4 and 2.
	leastDim    int
	gcn, hypGCN rates
}

var thesisTable = []thesisRow{
	{preset: thesisTreeDepth, gcn: rates{learning: 0.1}, hypGCN: rates{learning: 0.01, decay: 1e-4}},
	{
		preset: thesisCitation, leastDim: 12,
		gcn:    rates{learning: 0.01, dropout: 0.5, decay: 5e-4},
		hypGCN: rates{learning: 0.005, dropout: 0.5, decay: 1e-2},
	},
	{
		preset: thesisCitation, leastDim: 6,
		gcn:    rates{learning: 0.05, dropout: 0.2, decay: 1e-3},
		hypGCN: rates{learning: 0.01, dropout: 0.2, decay: 1e-3},
	},
	{
		preset: thesisCitation, leastDim: 3,
		gcn:    rates{learning: 0.05, decay: 1e-3},
		hypGCN: rates{learning: 0.01, dropout: 0.2, decay: 1e-3},
	},
	{preset: thesisCitation, gcn: rates{learning: 0.05, decay: 1e-3}, hypGCN: rates{learning: 0.05, decay: 1e-3}},
}

// thesisPreset reads the table at the nearest of its dimensions. Its "linear" is taken for no
// activation. Every Euclidean model has the settings of the GCN, and every hyperbolic one HypGCN's.
func thesisPreset(name string, isHyperbolic bool, dim int) Settings {
	at := slices.IndexFunc(thesisTable, func(row thesisRow) bool { return row.preset == name && dim >= row.leastDim })
	r := thesisTable[at].gcn
	network := Settings{Head: softmax, Activation: relu, Bias: onOutput, Aggregate: bySum, LearnAlpha: new(false)}
	if isHyperbolic {
		r = thesisTable[at].hypGCN
		network = Settings{Head: hypMLR, Activation: none, Bias: none, Aggregate: byMean, LearnAlpha: new(true)}
	}
	if name == thesisTreeDepth {
		network.Activation = none
	}
	return network.or(Settings{
		Scaling: unitL1, Curvature: 1, LearnCurvature: new(false),
		LearningRate: r.learning, Dropout: &r.dropout, WeightDecay: &r.decay, Epochs: 200, Patience: new(10),
	})
}
