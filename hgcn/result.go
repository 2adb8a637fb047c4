package hgcn

import (
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/hyptool/hyptool/dataset"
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
	// Curvature is c at the end, for curvature −c; 0 for a model without a ball. Curvatures has
	// that of each layer, which differ only in "hgcn", and Curvature is the last of them.
	Curvature        float64
	Curvatures       []float64
	Validation, Test Scores
	// Split or LinkSplit is the division of the data that the run used.
	Split     dataset.Split
	LinkSplit dataset.LinkSplit
	// EpochTime is the mean time of a training step and its validation.
	EpochTime time.Duration
	// Reach says how much of the curvature the model uses, whatever the scale of its weights:
	// √c times the root mean square distance of the training nodes from the origin, before
	// or after the aggregation where that is largest. It is 0 without a ball.
	Reach float64
}

// IsNearlyFlat reports a model that has a ball, and a reach below FlatReach.
func (r Run) IsNearlyFlat() bool { return r.Curvature > 0 && r.Reach < FlatReach }

// Ranks has the fields MRR, HitsAt1, HitsAt3, HitsAt10, HitsAt20, HitsAt50 and HitsAt100. Each
// held-out edge is ranked against all the held-out negatives.
type Ranks = scores.Ranks

// Classification has the fields Accuracy, BalancedAccuracy (the mean recall of the classes),
// MacroF1 and MajorityAccuracy (that of always guessing the commonest class of the scored items).
type Classification = scores.Classification

// Scores are fractions from 0 to 1, and NaN where there is nothing to score. For links
// the classes are edges and negatives, and a link is guessed above the calibrated probability ½.
type Scores struct {
	Classification
	// ROCAUC and AveragePrecision are for links and for two classes, of which the second is the positive one.
	ROCAUC           float64 `json:"roc_auc"`
	AveragePrecision float64 `json:"average_precision"`
	// Ranks are for links only.
	Ranks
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
	// Curvatures has that of each layer, if there is a ball.
	Curvatures []float64 `json:"curvatures"`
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
	Reach              float64 `json:"reach"`
	// NearlyFlat says that half of the runs or more are.
	NearlyFlat bool    `json:"nearly_flat"`
	MsPerEpoch float64 `json:"ms_per_epoch"`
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
		s.ByRun = append(s.ByRun, RunSummary{
			Seed: int64(run.Seed), Preset: run.Preset, Settings: run.Settings,
			Curvatures: run.Curvatures, Figures: meanFigures(run),
		})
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
	f.Test.MRR = mean(func(r Run) float64 { return r.Test.MRR })
	f.Test.HitsAt1 = mean(func(r Run) float64 { return r.Test.HitsAt1 })
	f.Test.HitsAt3 = mean(func(r Run) float64 { return r.Test.HitsAt3 })
	f.Test.HitsAt10 = mean(func(r Run) float64 { return r.Test.HitsAt10 })
	f.Test.HitsAt20 = mean(func(r Run) float64 { return r.Test.HitsAt20 })
	f.Test.HitsAt50 = mean(func(r Run) float64 { return r.Test.HitsAt50 })
	f.Test.HitsAt100 = mean(func(r Run) float64 { return r.Test.HitsAt100 })
	f.Reach = mean(func(r Run) float64 { return r.Reach })
	f.NearlyFlat = 2*countOf(runs, Run.IsNearlyFlat) >= len(runs)
	f.ValidationAccuracy = mean(func(r Run) float64 { return r.Validation.Accuracy })
	f.ValidationROCAUC = mean(func(r Run) float64 { return r.Validation.ROCAUC })
	f.MsPerEpoch = mean(func(r Run) float64 { return float64(r.EpochTime) / float64(time.Millisecond) })
	return f
}

func countOf(runs []Run, holds func(Run) bool) (count int) {
	for _, run := range runs {
		if holds(run) {
			count++
		}
	}
	return count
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
