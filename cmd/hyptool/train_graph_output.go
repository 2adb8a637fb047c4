package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/hyptool/hyptool/hgcn"
)

// testScores are null where there is nothing to score.
type testScores struct {
	Accuracy         number `json:"accuracy"`
	BalancedAccuracy number `json:"balanced_accuracy"`
	MacroF1          number `json:"macro_f1"`
	MajorityAccuracy number `json:"majority_accuracy"`
}

// runFigures are those of one run, or their means.
type runFigures struct {
	Epochs    number `json:"epochs"`
	BestEpoch number `json:"best_epoch"`
	Curvature number `json:"curvature"`
	testScores
	ROCAUC             number `json:"roc_auc"`
	AveragePrecision   number `json:"average_precision"`
	ValidationAccuracy number `json:"validation_accuracy"`
	ValidationROCAUC   number `json:"validation_roc_auc"`
	MsPerEpoch         number `json:"ms_per_epoch"`
}

type runRow struct {
	Seed     int64         `json:"seed"`
	Preset   string        `json:"preset"`
	Settings hgcn.Settings `json:"settings"`
	runFigures
}

type trainingRow struct {
	Data   string `json:"data"`
	Model  string `json:"model"`
	Task   string `json:"task"`
	Device string `json:"device"`
	Dim    int    `json:"dim"`
	Runs   int    `json:"runs"`
	runFigures
	AccuracySD number `json:"accuracy_sd"`
	ROCAUCSD   number `json:"roc_auc_sd"`
	// BestSeed is that of the run that -o saves.
	BestSeed int64    `json:"best_seed"`
	ByRun    []runRow `json:"by_run"`
	Seconds  number   `json:"seconds"`
	// Stopped says why training was cut short, if it was.
	Stopped string `json:"stopped"`
	Kernels string `json:"kernels"`
}

// over returns the mean of a figure and its sample standard deviation, which is 0 for one run.
func over(runs []hgcn.Run, figure func(hgcn.Run) float64) (mean, deviation number) {
	values := make([]float64, len(runs))
	for i, run := range runs {
		values[i] = figure(run)
	}
	if slices.Min(values) == slices.Max(values) {
		return number(values[0]), 0
	}
	m, sd := stat.MeanStdDev(values, nil)
	return number(m), number(sd)
}

func testAccuracy(r hgcn.Run) float64 { return r.Test.Accuracy }
func testROCAUC(r hgcn.Run) float64   { return r.Test.ROCAUC }

func meanFigures(runs ...hgcn.Run) runFigures {
	mean := func(figure func(hgcn.Run) float64) number {
		value, _ := over(runs, figure)
		return value
	}
	return runFigures{
		Epochs:    mean(func(r hgcn.Run) float64 { return float64(r.Epochs) }),
		BestEpoch: mean(func(r hgcn.Run) float64 { return float64(r.BestEpoch) }),
		Curvature: mean(func(r hgcn.Run) float64 { return r.Curvature }),
		testScores: testScores{
			Accuracy:         mean(testAccuracy),
			BalancedAccuracy: mean(func(r hgcn.Run) float64 { return r.Test.BalancedAccuracy }),
			MacroF1:          mean(func(r hgcn.Run) float64 { return r.Test.MacroF1 }),
			MajorityAccuracy: mean(func(r hgcn.Run) float64 { return r.Test.MajorityAccuracy }),
		},
		ROCAUC:             mean(testROCAUC),
		AveragePrecision:   mean(func(r hgcn.Run) float64 { return r.Test.AveragePrecision }),
		ValidationAccuracy: mean(func(r hgcn.Run) float64 { return r.Validation.Accuracy }),
		ValidationROCAUC:   mean(func(r hgcn.Run) float64 { return r.Validation.ROCAUC }),
		MsPerEpoch:         mean(func(r hgcn.Run) float64 { return float64(r.EpochTime) / float64(time.Millisecond) }),
	}
}

func newTrainingRow(data string, options hgcn.Options, trained *hgcn.Result, took time.Duration) trainingRow {
	row := trainingRow{
		Data: data, Model: options.Model, Task: options.Task, Device: trained.Device, Kernels: trained.Kernels, Dim: options.Dim, Runs: len(trained.Runs),
		runFigures: meanFigures(trained.Runs...), BestSeed: int64(trained.Runs[trained.Best].Seed), Seconds: number(took.Seconds()),
	}
	_, row.AccuracySD = over(trained.Runs, testAccuracy)
	_, row.ROCAUCSD = over(trained.Runs, testROCAUC)
	for _, run := range trained.Runs {
		row.ByRun = append(row.ByRun, runRow{int64(run.Seed), run.Preset, run.Settings, meanFigures(run)})
	}
	return row
}

func (s testScores) fields() []field {
	return []field{{"accuracy", s.Accuracy}, {"balanced_accuracy", s.BalancedAccuracy}, {"macro_f1", s.MacroF1}, {"majority_accuracy", s.MajorityAccuracy}}
}

func (r trainingRow) fields() []field {
	return slices.Concat([]field{
		{"data", r.Data}, {"model", r.Model}, {"task", r.Task}, {"device", r.Device}, {"dim", r.Dim}, {"runs", r.Runs},
		{"epochs", r.Epochs}, {"best_epoch", r.BestEpoch}, {"curvature", r.Curvature},
	}, r.testScores.fields(), []field{
		{"roc_auc", r.ROCAUC}, {"average_precision", r.AveragePrecision}, {"accuracy_sd", r.AccuracySD}, {"roc_auc_sd", r.ROCAUCSD},
		{"validation_accuracy", r.ValidationAccuracy}, {"validation_roc_auc", r.ValidationROCAUC},
		{"ms_per_epoch", r.MsPerEpoch}, {"seconds", r.Seconds}, {"stopped", r.Stopped}, {"kernels", r.Kernels},
	})
}

func percent(share number) string {
	if math.IsNaN(float64(share)) {
		return "none"
	}
	return fmt.Sprintf("%.1f%%", 100*float64(share))
}

// details shows the accuracy with a note, such as its spread.
func (s testScores) details(note string) []field {
	return []field{
		{"accuracy", percent(s.Accuracy) + note}, {"  balanced", percent(s.BalancedAccuracy)},
		{"  macro F1", percent(s.MacroF1)}, {"  majority guess", percent(s.MajorityAccuracy)},
	}
}

func (r trainingRow) details() []field {
	spread := func(deviation number) string {
		if r.Runs == 1 || math.IsNaN(float64(deviation)) {
			return ""
		}
		return fmt.Sprintf(" ± %.1f (SD)", 100*float64(deviation))
	}
	lines := []field{
		{"data", printable(r.Data)}, {"model", fmt.Sprintf("%s, dimension %d, on %s with %s", r.Model, r.Dim, r.Device, r.Kernels)},
		{"runs", fmt.Sprintf("%d (%s)", r.Runs, r.presets())}, {"curvature", describeCurvature(r.Curvature)},
	}
	if r.Stopped != "" {
		lines = append(lines, field{"incomplete", r.Stopped})
	}
	validation := percent(r.ValidationAccuracy) + " accuracy"
	if r.Task == "link" {
		lines = append(lines, field{"ROC AUC", percent(r.ROCAUC) + spread(r.ROCAUCSD)}, field{"average precision", percent(r.AveragePrecision)})
		validation = percent(r.ValidationROCAUC) + " ROC AUC"
	}
	return slices.Concat(lines, r.testScores.details(spread(r.AccuracySD)), []field{
		{"validation", validation},
		{"epochs", fmt.Sprintf("%.0f, best at %.0f, %.2f ms each", float64(r.Epochs), float64(r.BestEpoch), float64(r.MsPerEpoch))},
		{"seconds", fmt.Sprintf("%.2f", float64(r.Seconds))},
	})
}

func describeCurvature(c number) string {
	if c == 0 {
		return "0 (Euclidean)"
	}
	return fmt.Sprintf("−%.3g", float64(c))
}

// presets says how often each was chosen.
func (r trainingRow) presets() string {
	var names []string
	counts := map[string]int{}
	for _, run := range r.ByRun {
		if counts[run.Preset]++; counts[run.Preset] == 1 {
			names = append(names, run.Preset)
		}
	}
	if len(names) == 1 {
		return "preset " + names[0]
	}
	for i, name := range names {
		names[i] = fmt.Sprintf("%d %s", counts[name], name)
	}
	return "presets: " + strings.Join(names, ", ")
}
