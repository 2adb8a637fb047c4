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
	"ms_per_epoch seconds stopped kernels " +
	"reach nearly_flat mrr hits_at_1 hits_at_3 hits_at_10 hits_at_20 hits_at_50 hits_at_100"

func showGraphModel(sheet *printer.Sheet, s hgcn.Summary) {
	sheet.Rowf("model", "%s, dimension %d, on %s with %s", s.Kind, s.Dim, s.Device, s.Kernels)
	sheet.Rowf("runs", "%d (%s)", s.Runs, describePresets(s.ByRun))
	showCurvature(sheet, s.Curvature)
	switch {
	case s.NearlyFlat:
		sheet.Rowf("reach", "%.2f: in effect flat", s.Reach)
	case s.Curvature > 0:
		sheet.Rowf("reach", "%.2f", s.Reach)
	}
}

func showGraphScores(sheet *printer.Sheet, s hgcn.Summary) {
	spread := func(deviation float64) string {
		if s.Runs == 1 || math.IsNaN(deviation) {
			return ""
		}
		return fmt.Sprintf(" ± %.1f (SD)", 100*deviation)
	}
	validation := percent(s.ValidationAccuracy) + " accuracy"
	if !math.IsNaN(s.ValidationROCAUC) {
		validation = percent(s.ValidationROCAUC) + " ROC AUC"
	}
	if !math.IsNaN(s.Test.ROCAUC) {
		sheet.Row("ROC AUC", percent(s.Test.ROCAUC)+spread(s.ROCAUCSD))
		sheet.Row("average precision", percent(s.Test.AveragePrecision))
	}
	if s.Task == "link" {
		sheet.Row("MRR", percent(s.Test.MRR))
		sheet.Rowf("Hits@10, 20, 50, 100", "%s, %s, %s, %s",
			percent(s.Test.HitsAt10), percent(s.Test.HitsAt20), percent(s.Test.HitsAt50), percent(s.Test.HitsAt100))
	}
	showAccuracy(sheet, s.Test.Classification, spread(s.AccuracySD))
	sheet.Row("validation", validation)
	sheet.Rowf("epochs", "%.0f, best at %.0f, %.2f ms each", s.Epochs, s.BestEpoch, s.MsPerEpoch)
}

func describeChoice(preset, selfWeight string) string {
	switch selfWeight {
	case "separate":
		return preset + " with a self weight"
	case "only":
		return preset + " without edges"
	}
	return preset
}

// describePresets says how often each was chosen.
func describePresets(runs []hgcn.RunSummary) string {
	var names []string
	counts := map[string]int{}
	for _, run := range runs {
		name := describeChoice(run.Preset, run.Settings.SelfWeight)
		if counts[name] == 0 {
			names = append(names, name)
		}
		counts[name]++
	}
	if len(names) == 1 {
		return "preset " + names[0]
	}
	for i, name := range names {
		names[i] = fmt.Sprintf("%d %s", counts[name], name)
	}
	return "presets: " + strings.Join(names, ", ")
}
