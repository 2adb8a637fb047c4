package hgcn

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/internal/fault"
)

// Options say what to train. The zero value classifies nodes with HypGCN.
type Options struct {
	// Model is a hyperbolic network or its Euclidean twin, which is its flat limit:
	//
	//	"hypgcn" (if empty), "gcn"   graph convolutions
	//	"hgcn", "hgcn-flat"          attention, and a curvature for each layer (Chami et al., 2019)
	//	"lorentz", "lorentz-flat"    the fully hyperbolic layer of Chen et al. (2022)
	//	"hypmlp", "mlp"              no edges
	Model string
	// Task is "classify" (if empty) or "link".
	Task string
	// Preset names the settings. If it is empty or "auto", each run trains with "regular",
	// "light" and "free", each with every SelfWeight, and keeps what scores best on the validation set.
	// "thesis" is Table A.1 of Skliar (2019): "thesis-treedepth" for a graph with one edge
	// fewer than nodes, else "thesis-citation".
	Preset string
	// Settings that are given replace the preset's.
	Settings
	// LinkSplits replace the splits that runs draw for the task "link". They take turns, as those of
	// nodes do. If a split has no training edges, they are all others of the graph. Held-out edges
	// or negatives that it lacks are drawn. Its training negatives, if any, serve in every epoch.
	LinkSplits []dataset.LinkSplit
	// Runs is the number of independent runs, with the seeds Seed, Seed+1, …; 1 if 0.
	Runs int
	Seed uint64
	// Threads is all cores if 0. It changes no result.
	Threads int
	// Device, Memory and FirstRounding are those of nn.Options. Memory limits each network that is trained.
	Device        string
	Memory        int64
	FirstRounding bool
	// Progress is called after each epoch.
	Progress func(Progress)
}

// Progress is where training stands. Runs and epochs count from 1.
type Progress struct {
	Run, Epoch int
	Preset     string
	SelfWeight string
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
	// Links are scored by distance, with "fermi-dirac", or by the "inner-product" of tangent vectors.
	Head string `json:"head"`
	// Activation is "relu" or "none".
	Activation string `json:"activation"`
	// Bias is added to the "messages" of a convolution, to its "output", "both" or "none".
	// The other layers always have one, and leave this and Aggregate empty.
	Bias string `json:"bias"`
	// Aggregate is "sum", as in a GCN, or "mean", as in a midpoint.
	Aggregate string `json:"aggregate"`
	// SelfWeight says how a graph network treats a node's own input. With "shared" it has the weights
	// of the neighbours', with "separate" it has a matrix of its own too, and with "only" the neighbours
	// are left out. "auto" tries all three. It is the default, but for a named Preset, which has "shared".
	SelfWeight string `json:"self_weight"`
	// Scaling prepares the features: "l1" and "l2" give each row the length 1; "standard"
	// gives each column the mean square 1 and, unless it is constant or one of many that
	// are mostly zeros, the mean 0; "poincare" takes each row as a point of the unit ball, and
	// gives its tangent vector at the origin; "none" leaves them.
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
	classify, link               = "classify", "link"
	softmax, mlr, hypMLR         = "softmax", "mlr", "hypmlr"
	fermiDirac, innerProduct     = "fermi-dirac", "inner-product"
	relu, none                   = "relu", "none"
	onMessages, onOutput, onBoth = "messages", "output", "both"
	bySum, byMean                = "sum", "mean"
	unitL1, unitL2, standard     = "l1", "l2", "standard"

	selfShared, selfSeparate, selfOnly = "shared", "separate", "only"
)

const (
	maxDim    = 1 << 16
	maxLayers = 64
	// The range of curvatures is that of nn.Ball.
	leastCurvature, mostCurvature = 1e-12, 1e12
)

// or fills what is not given from other settings.
func (s Settings) or(other Settings) Settings {
	if s.Curvature != 0 {
		other.LearnCurvature = new(false)
	}
	return Settings{
		Dim:            cmp.Or(s.Dim, other.Dim),
		Layers:         cmp.Or(s.Layers, other.Layers),
		Head:           cmp.Or(s.Head, other.Head),
		Activation:     cmp.Or(s.Activation, other.Activation),
		Bias:           cmp.Or(s.Bias, other.Bias),
		Aggregate:      cmp.Or(s.Aggregate, other.Aggregate),
		SelfWeight:     cmp.Or(s.SelfWeight, other.SelfWeight),
		Scaling:        cmp.Or(s.Scaling, other.Scaling),
		Curvature:      cmp.Or(s.Curvature, other.Curvature),
		LearnCurvature: cmp.Or(s.LearnCurvature, other.LearnCurvature),
		LearnAlpha:     cmp.Or(s.LearnAlpha, other.LearnAlpha),
		LearningRate:   cmp.Or(s.LearningRate, other.LearningRate),
		Dropout:        cmp.Or(s.Dropout, other.Dropout),
		WeightDecay:    cmp.Or(s.WeightDecay, other.WeightDecay),
		Epochs:         cmp.Or(s.Epochs, other.Epochs),
		Patience:       cmp.Or(s.Patience, other.Patience),
	}
}

func valueOf[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}

// Validate reports the first option that cannot be used. The error is ErrUnusable.
func (o Options) Validate() error { return cmp.Or(o.checkWords(), o.checkNumbers(), o.checkModel()) }

func (o Options) checkWords() error {
	heads := []string{softmax, mlr, hypMLR}
	presets := []string{auto, regular, light, free, thesis, thesisCitation, thesisTreeDepth}
	if o.Task == link {
		heads = []string{fermiDirac, innerProduct}
		presets = []string{auto, regular, light, free}
	}
	return cmp.Or(
		oneOf("Options.Model", o.Model, modelNames...),
		oneOf("Options.Task", o.Task, classify, link),
		oneOf("Options.Preset", o.Preset, presets...),
		oneOf("Options.Head", o.Head, heads...),
		oneOf("Options.Activation", o.Activation, relu, none),
		oneOf("Options.Bias", o.Bias, onMessages, onOutput, onBoth, none),
		oneOf("Options.Aggregate", o.Aggregate, bySum, byMean),
		oneOf("Options.SelfWeight", o.SelfWeight, auto, selfShared, selfSeparate, selfOnly),
		oneOf("Options.Scaling", o.Scaling, unitL1, unitL2, standard, poincare, none),
	)
}

func oneOf(option, value string, choices ...string) error {
	if value == "" || slices.Contains(choices, value) {
		return nil
	}
	return fault.Unusablef("%s is %.40q: give %s", option, value, strings.Join(choices, " or "))
}

// checkNumbers negates its ranges, so that they refuse NaN too. Training is in float32.
func (o Options) checkNumbers() error {
	dropout, decay := valueOf(o.Dropout), valueOf(o.WeightDecay)
	switch {
	case o.Dim < 0 || o.Dim > maxDim:
		return fault.Unusablef("Options.Dim is %d: give 1 to %d", o.Dim, maxDim)
	case o.Layers < 0 || o.Layers > maxLayers:
		return fault.Unusablef("Options.Layers is %d: give 1 to %d", o.Layers, maxLayers)
	case o.Curvature != 0 && !(o.Curvature >= leastCurvature && o.Curvature <= mostCurvature):
		return fault.Unusablef("Options.Curvature is %v: give c from 1e-12 to 1e12, for curvature −c", o.Curvature)
	case !(o.LearningRate >= 0 && o.LearningRate <= math.MaxFloat32):
		return fault.Unusablef("Options.LearningRate is %v: give a number above 0", o.LearningRate)
	case !(dropout >= 0 && dropout < 1):
		return fault.Unusablef("Options.Dropout is %v: give at least 0 and less than 1", dropout)
	case !(decay >= 0 && decay <= math.MaxFloat32):
		return fault.Unusablef("Options.WeightDecay is %v: give 0 or more", decay)
	case o.Epochs < 0:
		return fault.Unusablef("Options.Epochs is %d: give 1 or more", o.Epochs)
	case valueOf(o.Patience) < 0:
		return fault.Unusablef("Options.Patience is %d: give 0 or more", *o.Patience)
	case o.Runs < 0:
		return fault.Unusablef("Options.Runs is %d: give 1 or more", o.Runs)
	case o.Threads < 0:
		return fault.Unusablef("Options.Threads is %d: give 1 or more", o.Threads)
	}
	return nil
}

// checkModel refuses settings of parts that the model does not have.
func (o Options) checkModel() error {
	const (
		needsBall        = "%s applies only to hypgcn and the other hyperbolic models, or with Options.Head=hypmlr"
		needsConvolution = "%s applies only to gcn or hypgcn"
	)
	d := design{Model: cmp.Or(o.Model, hypGCN), Settings: o.Settings}
	switch {
	case !d.hasBall() && o.Curvature != 0:
		return fault.Unusablef(needsBall, "Options.Curvature")
	case !d.hasBall() && valueOf(o.LearnCurvature):
		return fault.Unusablef(needsBall, "Options.LearnCurvature")
	case d.kind() != convolution && o.Bias != "":
		return fault.Unusablef(needsConvolution, "Options.Bias")
	case d.kind() != convolution && o.Aggregate != "":
		return fault.Unusablef(needsConvolution, "Options.Aggregate")
	case d.kind() != convolution && valueOf(o.LearnAlpha):
		return fault.Unusablef(needsConvolution, "Options.LearnAlpha")
	case d.kind() == perceptron && o.SelfWeight != "":
		return fault.Unusablef("Options.SelfWeight applies only to graph networks, and %s is none", d.Model)
	case o.Task != link && len(o.LinkSplits) > 0:
		return fault.Unusablef("a split of links needs Options.Task=link")
	}
	return nil
}
