package hgcn

import (
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/hyptool/hyptool/internal/learning/scores"
	"github.com/hyptool/hyptool/internal/render/record"
)

// Result is the outcome of Train. As JSON it is its Summary.
type Result struct {
	// Runs are in the order of their seeds.
	Runs []Run
	// Model is that of Runs[Best], the run with the best validation score.
	Model *Model
	Best  int
	// Device names where Model was trained, and Kernels with what code: see nn.Model.
	Device, Kernels string
	Notices         []string
}

// MarshalJSON implements json.Marshaler.
func (r Result) MarshalJSON() ([]byte, error) { return r.Summary().MarshalJSON() }

// Run is one seed's model.
type Run struct {
	Seed     uint64
	Preset   string
	Settings Settings
	// Epochs were trained, and the weights are those after BestEpoch.
	Epochs, BestEpoch int
	// Curvature is c at the end, for curvature −c; 0 for a model without a ball.
	Curvature        float64
	Validation, Test Scores
	// EpochTime is the mean time of a training step and its validation.
	EpochTime time.Duration
	// Reach says how much of the curvature the model uses, whatever the scale of its weights:
	// √c times the root mean square distance of the training nodes from the origin, before
	// or after the aggregation where that is largest. Well below 1, the model is nearly flat.
	Reach float64
}

// Classification has the fields Accuracy, BalancedAccuracy (the mean recall of the classes),
// MacroF1 and MajorityAccuracy (that of always guessing the commonest class of the scored items).
type Classification = scores.Classification

// Scores are fractions from 0 to 1, and NaN where there is nothing to score. For links
// the classes are edges and as many other pairs, and a link is guessed above probability ½.
type Scores struct {
	Classification
	// ROCAUC and AveragePrecision are for links only.
	ROCAUC           float64 `json:"roc_auc"`
	AveragePrecision float64 `json:"average_precision"`
}

// Summary is what a paper would report of a Result.
type Summary struct {
	Kind   string `json:"model"`
	Task   string `json:"task"`
	Device string `json:"device"`
	Dim    int    `json:"dim"`
	Runs   int    `json:"runs"`
	// Figures are the means over the runs.
	Figures
	// AccuracySD and ROCAUCSD are the sample standard deviations of the test scores: 0 for one run.
	AccuracySD float64 `json:"accuracy_sd"`
	ROCAUCSD   float64 `json:"roc_auc_sd"`
	// BestSeed is that of the result's Model. Seeds are signed here, as on the command line.
	BestSeed int64        `json:"best_seed"`
	ByRun    []RunSummary `json:"by_run"`
	Kernels  string       `json:"kernels"`
	Notices  []string     `json:"notices,omitempty"`
}

// MarshalJSON implements json.Marshaler.
func (s Summary) MarshalJSON() ([]byte, error) { return record.JSON(s) }

// RunSummary is a Run in a Summary.
type RunSummary struct {
	Seed     int64    `json:"seed"`
	Preset   string   `json:"preset"`
	Settings Settings `json:"settings"`
	Figures
}

// Figures are those of one Run, or their means over several.
type Figures struct {
	Epochs             float64 `json:"epochs"`
	BestEpoch          float64 `json:"best_epoch"`
	Curvature          float64 `json:"curvature"`
	Test               Scores  `record:"inline"`
	ValidationAccuracy float64 `json:"validation_accuracy"`
	ValidationROCAUC   float64 `json:"validation_roc_auc"`
	MsPerEpoch         float64 `json:"ms_per_epoch"`
}

// Summary takes the means over the runs.
func (r Result) Summary() Summary {
	s := Summary{Device: r.Device, Runs: len(r.Runs), Kernels: r.Kernels, Notices: r.Notices}
	if r.Model == nil || len(r.Runs) == 0 {
		return s
	}
	s.Kind, s.Task = r.Model.about.Model, r.Model.about.Task
	s.Dim = r.Model.about.Dim
	s.BestSeed = int64(r.Runs[r.Best].Seed)
	s.Figures = meanFigures(r.Runs...)
	_, s.AccuracySD = meanAndSD(r.Runs, func(r Run) float64 { return r.Test.Accuracy })
	_, s.ROCAUCSD = meanAndSD(r.Runs, func(r Run) float64 { return r.Test.ROCAUC })
	for _, run := range r.Runs {
		one := RunSummary{Seed: int64(run.Seed), Preset: run.Preset, Settings: run.Settings, Figures: meanFigures(run)}
		s.ByRun = append(s.ByRun, one)
	}
	return s
}

func meanFigures(runs ...Run) (f Figures) {
	mean := func(figure func(Run) float64) float64 {
		value, _ := meanAndSD(runs, figure)
		return value
	}
	f.Epochs = mean(func(r Run) float64 { return float64(r.Epochs) })
	f.BestEpoch = mean(func(r Run) float64 { return float64(r.BestEpoch) })
	f.Curvature = mean(func(r Run) float64 { return r.Curvature })
	f.Test.Accuracy = mean(func(r Run) float64 { return r.Test.Accuracy })
	f.Test.BalancedAccuracy = mean(func(r Run) float64 { return r.Test.BalancedAccuracy })
	f.Test.MacroF1 = mean(func(r Run) float64 { return r.Test.MacroF1 })
	f.Test.MajorityAccuracy = mean(func(r Run) float64 { return r.Test.MajorityAccuracy })
	f.Test.ROCAUC = mean(func(r Run) float64 { return r.Test.ROCAUC })
	f.Test.AveragePrecision = mean(func(r Run) float64 { return r.Test.AveragePrecision })
	f.ValidationAccuracy = mean(func(r Run) float64 { return r.Validation.Accuracy })
	f.ValidationROCAUC = mean(func(r Run) float64 { return r.Validation.ROCAUC })
	f.MsPerEpoch = mean(func(r Run) float64 { return float64(r.EpochTime) / float64(time.Millisecond) })
	return f
}

func meanAndSD(runs []Run, figure func(Run) float64) (mean, deviation float64) {
	values := make([]float64, len(runs))
	for i, run := range runs {
		values[i] = figure(run)
	}
	// A sum would round the mean of equal values, and give a single one no deviation.
	if slices.Min(values) == slices.Max(values) {
		return values[0], 0
	}
	return stat.MeanStdDev(values, nil)
}
