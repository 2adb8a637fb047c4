package main

import (
	"fmt"
	"math"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/printer"
	"github.com/hyptool/hyptool/experiment"
	"github.com/hyptool/hyptool/internal/render/display"
	"github.com/hyptool/hyptool/internal/render/record"
)

func comparisonResult(in input, result *experiment.CompareResult) printer.Result {
	var measured *measurement
	if result.Measurement != nil {
		// The folder keeps no timings, so that every run over it prints the same.
		measured = &measurement{File: in.file, Format: in.format, Result: *result.Measurement, Seconds: math.NaN(), isGraph: in.graph != nil}
	}
	return printer.Result{
		Value:    record.Of(result).With("measurement", measured),
		WriteCSV: result.WriteCSV,
		Show: func(sheet *printer.Sheet) {
			if measured != nil {
				measured.showFigures(sheet)
				sheet.Row("mean δ", display.Round(result.MeanDelta, 3))
			}
			showComparison(sheet, result.Comparison)
		},
	}
}

func showComparison(sheet *printer.Sheet, r experiment.Comparison) {
	baseline := func(score *float64) string {
		if score == nil {
			return "-"
		}
		return fmt.Sprintf("%.3f", *score)
	}
	sheet.Row("task", r.Task)
	sheet.Rowf("score", "%s on held-out data", r.Score)
	sheet.Text("")
	sheet.Row("dim", "hyperbolic", "euclidean", "mlp", "majority", "advantage (95%)", "curvature", "reach", "verdict")
	for _, d := range r.ByDim {
		advantage := fmt.Sprintf("%+.3f (%+.3f to %+.3f)", d.Advantage.Value, d.Advantage.Low, d.Advantage.High)
		reach := fmt.Sprintf("%.2f", d.Reach)
		if d.NearlyFlat {
			reach += " (flat)"
		}
		sheet.Row(d.Dim, baseline(&d.Hyperbolic), baseline(&d.Euclidean), baseline(d.MLP), baseline(d.Majority),
			advantage, display.Round(d.Curvature, 2), reach, d.Verdict)
	}
	if len(r.ByDim) > 0 && r.ByDim[0].HyperbolicNetwork != "" {
		sheet.Text("")
		sheet.Row("dim", "commonest hyperbolic network", "commonest Euclidean network")
		for _, d := range r.ByDim {
			sheet.Row(d.Dim, d.HyperbolicNetwork, d.EuclideanNetwork)
		}
	}
	if r.Verdict == "" {
		return
	}

	breakpoint := "none among these dimensions"
	if r.BreakpointDim != nil {
		breakpoint = fmt.Sprint("dimension ", *r.BreakpointDim)
		if *r.BreakpointDim == r.ByDim[0].Dim {
			breakpoint += ", the least: the hyperbolic model never wins"
		}
	}
	sheet.Text("")
	sheet.Row("breakpoint", breakpoint)
	sheet.Row("verdict", r.Verdict)
	sheet.Text(r.Explanation)
}
