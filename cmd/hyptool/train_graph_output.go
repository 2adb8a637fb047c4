package main

import (
	"fmt"
	"math"
	"strings"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/printer"
	"github.com/hyptool/hyptool/hgcn"
)

const graphTrainingColumns = "data model task device dim runs epochs best_epoch curvature" + scoreColumns +
	"roc_auc average_precision accuracy_sd roc_auc_sd validation_accuracy validation_roc_auc " +
	"ms_per_epoch seconds stopped kernels"

func showGraphModel(sheet *printer.Sheet, s hgcn.Summary) {
	sheet.Rowf("model", "%s, dimension %d, on %s with %s", s.Kind, s.Dim, s.Device, s.Kernels)
	sheet.Rowf("runs", "%d (%s)", s.Runs, describePresets(s.ByRun))
	showCurvature(sheet, s.Curvature)
}

func showGraphScores(sheet *printer.Sheet, s hgcn.Summary) {
	spread := func(deviation float64) string {
		if s.Runs == 1 || math.IsNaN(deviation) {
			return ""
		}
		return fmt.Sprintf(" ± %.1f (SD)", 100*deviation)
	}
	validation := percent(s.ValidationAccuracy) + " accuracy"
	if s.Task == "link" {
		sheet.Row("ROC AUC", percent(s.Test.ROCAUC)+spread(s.ROCAUCSD))
		sheet.Row("average precision", percent(s.Test.AveragePrecision))
		validation = percent(s.ValidationROCAUC) + " ROC AUC"
	}
	showAccuracy(sheet, s.Test.Classification, spread(s.AccuracySD))
	sheet.Row("validation", validation)
	sheet.Rowf("epochs", "%.0f, best at %.0f, %.2f ms each", s.Epochs, s.BestEpoch, s.MsPerEpoch)
}

// describePresets says how often each was chosen.
func describePresets(runs []hgcn.RunSummary) string {
	var names []string
	counts := map[string]int{}
	for _, run := range runs {
		if counts[run.Preset] == 0 {
			names = append(names, run.Preset)
		}
		counts[run.Preset]++
	}
	if len(names) == 1 {
		return "preset " + names[0]
	}
	for i, name := range names {
		names[i] = fmt.Sprintf("%d %s", counts[name], name)
	}
	return "presets: " + strings.Join(names, ", ")
}
