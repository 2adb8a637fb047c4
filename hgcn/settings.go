package hgcn

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Options say what to train. The zero value classifies nodes with HypGCN.
type Options struct {
	// Model is "hypgcn" (if empty), "gcn" or "mlp".
	Model string
	// Task is "classify" (if empty) or "link".
	Task string
	// Preset names the settings. If it is empty or "auto", each run trains with "regular",
	// "light" and "free", and keeps the one that scores best on the validation set.
	// "thesis" is Table A.1 of Skliar (2019): "thesis-treedepth" for a graph with one edge
	// fewer than nodes, else "thesis-citation".
	Preset string
	// Settings that are given replace the preset's.
	Settings
	// Runs is the number of independent runs, with the seeds Seed, Seed+1, …; 1 if 0.
	Runs int
	Seed uint64
	// Threads is all cores if 0. It changes no result.
	Threads int
	// Device is that of nn.Options.
	Device string
	// Progress is called after each epoch.
	Progress func(Progress)
}

// Progress is where training stands. Runs and epochs count from 1.
type Progress struct {
	Run, Epoch int
	Preset     string
	Loss       float64
}

// Settings shape a model and its training. A zero or nil field is not given. In a
// result, all that the model has are given.
type Settings struct {
	// Dim is the width of the hidden layers, 16 by default, and Layers their number, 2.
	Dim    int `json:"dim"`
	Layers int `json:"layers"`
	// Head turns the last layer into logits of classes: with "softmax" that layer has a
	// column for each class; "mlr" and "hypmlr" add a Euclidean or a hyperbolic layer.
	// Links have "fermi-dirac".
	Head string `json:"head"`
	// Activation is "relu" or "none".
	Activation string `json:"activation"`
	// Bias is added to the "messages" of a convolution, to its "output", "both" or "none".
	// An MLP always has one, and leaves this and Aggregate empty.
	Bias string `json:"bias"`
	// Aggregate is "sum", as in a GCN, or "mean", as in a midpoint.
	Aggregate string `json:"aggregate"`
	// Scaling prepares the features: "l1" and "l2" give each row the length 1; "standard"
	// gives each column the mean square 1 and, unless it is constant or one of many that
	// are mostly zeros, the mean 0; "none" leaves them.
	Scaling string `json:"scaling"`

	// Curvature is c, for curvature −c. If it is given, it is by default not learned.
	Curvature      float64 `json:"curvature"`
	LearnCurvature *bool   `json:"learn_curvature"`
	LearnAlpha     *bool   `json:"learn_alpha"`

	LearningRate float64  `json:"lr"`
	Dropout      *float64 `json:"dropout"`
	WeightDecay  *float64 `json:"weight_decay"`
	// Epochs is the most that a run takes. Patience is the number of epochs without a better
	// validation score that ends it sooner, if not 0. The best epoch's weights are kept.
	Epochs   int  `json:"epochs"`
	Patience *int `json:"patience"`
}

// The values of the options.
const (
	hypGCN, gcn, mlp                                 = "hypgcn", "gcn", "mlp"
	classify, link                                   = "classify", "link"
	softmax, mlr, hypMLR, fermiDirac                 = "softmax", "mlr", "hypmlr", "fermi-dirac"
	relu, none                                       = "relu", "none"
	onMessages, onOutput, onBoth                     = "messages", "output", "both"
	bySum, byMean                                    = "sum", "mean"
	unitL1, unitL2, standard                         = "l1", "l2", "standard"
	maxDim, maxLayers, leastCurvature, mostCurvature = 1 << 16, 64, 1e-12, 1e12
)

// or fills what is not given from other settings.
func (s Settings) or(other Settings) Settings {
	if s.Curvature != 0 {
		other.LearnCurvature = new(false)
	}
	return Settings{
		Dim: cmp.Or(s.Dim, other.Dim), Layers: cmp.Or(s.Layers, other.Layers),
		Head: cmp.Or(s.Head, other.Head), Activation: cmp.Or(s.Activation, other.Activation),
		Bias: cmp.Or(s.Bias, other.Bias), Aggregate: cmp.Or(s.Aggregate, other.Aggregate), Scaling: cmp.Or(s.Scaling, other.Scaling),
		Curvature: cmp.Or(s.Curvature, other.Curvature), LearnCurvature: cmp.Or(s.LearnCurvature, other.LearnCurvature),
		LearnAlpha: cmp.Or(s.LearnAlpha, other.LearnAlpha), LearningRate: cmp.Or(s.LearningRate, other.LearningRate),
		Dropout: cmp.Or(s.Dropout, other.Dropout), WeightDecay: cmp.Or(s.WeightDecay, other.WeightDecay),
		Epochs: cmp.Or(s.Epochs, other.Epochs), Patience: cmp.Or(s.Patience, other.Patience),
	}
}

func valueOf[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}

// Validate reports the first option that cannot be used, by its command-line flag.
func (o Options) Validate() error {
	heads, presets := []string{softmax, mlr, hypMLR}, presetNames
	if o.Task == link {
		heads, presets = []string{fermiDirac}, presetNames[:len(searched)+1]
	}
	hasBall := cmp.Or(o.Model, hypGCN) == hypGCN || o.Head == hypMLR
	dropout, decay := valueOf(o.Dropout), valueOf(o.WeightDecay)
	return cmp.Or(
		oneOf("the model", o.Model, hypGCN, gcn, mlp),
		oneOf("--task", o.Task, classify, link),
		oneOf("--preset", o.Preset, presets...),
		oneOf("--head", o.Head, heads...),
		oneOf("--activation", o.Activation, relu, none),
		oneOf("--bias", o.Bias, onMessages, onOutput, onBoth, none),
		oneOf("--aggregate", o.Aggregate, bySum, byMean),
		oneOf("--scaling", o.Scaling, unitL1, unitL2, standard, none),
		expect(o.Dim >= 0 && o.Dim <= maxDim, "--dim", o.Dim, "1 to 65536"),
		expect(o.Layers >= 0 && o.Layers <= maxLayers, "--layers", o.Layers, "1 to 64"),
		expect(o.Curvature == 0 || o.Curvature >= leastCurvature && o.Curvature <= mostCurvature, "--curvature", o.Curvature, "c from 1e-12 to 1e12, for curvature −c"),
		expect(hasBall || o.Curvature == 0, "--curvature", o.Curvature, "it only to hypgcn, or with --head hypmlr"),
		expect(hasBall || !valueOf(o.LearnCurvature), "--learn-curvature", "set", "it only to hypgcn, or with --head hypmlr"),
		expect(o.Model != mlp || o.Bias == "", "--bias", o.Bias, "it only to gcn or hypgcn"),
		expect(o.Model != mlp || o.Aggregate == "", "--aggregate", o.Aggregate, "it only to gcn or hypgcn"),
		expect(o.Model != mlp || !valueOf(o.LearnAlpha), "--learn-alpha", "set", "it only to gcn or hypgcn"),
		expect(o.LearningRate >= 0 && o.LearningRate <= math.MaxFloat32, "--lr", o.LearningRate, "a number above 0"),
		expect(dropout >= 0 && dropout < 1, "--dropout", dropout, "at least 0 and less than 1"),
		expect(decay >= 0 && decay <= math.MaxFloat32, "--weight-decay", decay, "0 or more"),
		expect(o.Epochs >= 0, "--epochs", o.Epochs, "1 or more"),
		expect(valueOf(o.Patience) >= 0, "--patience", valueOf(o.Patience), "0 or more"),
		expect(o.Runs >= 0, "--runs", o.Runs, "1 or more"),
		expect(o.Threads >= 0, "--threads", o.Threads, "1 or more"),
	)
}

func oneOf(option, value string, choices ...string) error {
	return expect(value == "" || slices.Contains(choices, value), option, fmt.Sprintf("%.40q", value), strings.Join(choices, " or "))
}

func expect(holds bool, option string, value any, wanted string) error {
	if holds {
		return nil
	}
	return fmt.Errorf("%s is %v: give %s", option, value, wanted)
}
