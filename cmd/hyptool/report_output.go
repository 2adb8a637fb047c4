package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/printer"
	"github.com/hyptool/hyptool/internal/render/display"
	"github.com/hyptool/hyptool/internal/render/record"
	"github.com/hyptool/hyptool/report"
)

// reportColumns start with those of delta.
func reportColumns() (columns []string) {
	for _, column := range deltaColumns {
		if column != "file" && column != "error" {
			column += "=measurement_" + column
		}
		columns = append(columns, column)
	}
	return append(columns,
		"mean=mean_value", "mean_low", "mean_high", "distribution_exact", "quadruples", "sampled_max",
		"base_point_delta", "base_point_exact", "suggested_curvature",
		"batches_base_point_delta_mean", "batches_base_point_delta_sd", "batches_relative_delta_mean", "batches_relative_delta_sd",
		"null_model_method", "null_model_copies", "null_model_observed", "null_model_mean", "null_model_sd",
		"verdict", "geometry", "rewiring_copies", "rewiring_mean", "rewiring_sd", "rewiring_z",
	)
}

// reportTable is for a file of several graphs.
func reportTable() lineTable {
	return lineTable{
		headings: []any{"nodes", "edges", "δ", "relative δ", "mean value", "geometry", "verdict"},
		widths:   []int{15, 10, 10, 10, 10, 10},
	}
}

func reportFinding(m measurement, r *report.Report) finding {
	fields := append(record.Record{{Name: "file", Value: m.File}}, record.Of(r)...)
	return finding{
		fields: fields.With("measurement", m),
		cells: func() []any {
			mean := "unknown"
			if r.Distribution != nil {
				mean = display.Round(r.Distribution.Mean, 4)
			}
			delta := printer.Bounds(m.Delta, m.UpperBound)
			return []any{m.nodesCell(), m.Edges, delta, m.Largest.RelativeDelta, mean, r.Geometry, r.Verdict}
		},
		show: func(sheet *printer.Sheet) {
			m.showFigures(sheet)
			showWitnessPairs(sheet, r.WitnessPairs)
			showDistribution(sheet, r)
			showQuotedFigures(sheet, r)
			showGeometry(sheet, r)
			sheet.Rowf("seconds", "%.3f", m.Seconds)
		},
	}
}

// showWitnessPairs gives each of the six distances with its path, or with the ends of a long one.
func showWitnessPairs(sheet *printer.Sheet, pairs []report.WitnessPair) {
	const atEachEnd = 4
	heading := "witness distances"
	for _, pair := range pairs {
		names := words(pair.PathNames)
		switch {
		case names == nil:
			names = words([]string{pair.FromName, pair.ToName})
		case len(names) > 2*atEachEnd+1:
			names = slices.Replace(names, atEachEnd, len(names)-atEachEnd, "…")
		}
		sheet.Rowf(heading, "%-10s %s", printer.Number(pair.Distance), strings.Join(names, " "))
		heading = ""
	}
}

func showDistribution(sheet *printer.Sheet, r *report.Report) {
	d := r.Distribution
	if d == nil {
		return
	}
	how, certainty := "drawn", "95% interval "+display.Range(d.Low, d.High, 4)
	if d.Exact {
		how, certainty = "counted", "exact"
	}
	if r.Measurement.Components > 1 {
		how += " in the largest component"
	}
	sheet.Rowf("sets of four", "%d %s", d.Sets, how)
	showHistogram(sheet, d)
	sheet.Rowf("mean value", "%s (%s)", display.Round(d.Mean, 4), certainty)
	sheet.Rowf("sampled maximum", "%s (a lower bound on δ)", printer.Number(d.Max))
}

func showHistogram(sheet *printer.Sheet, d *report.Distribution) {
	// These keep it on a small screen.
	const mostLines, longestBar = 12, 30
	shares, width := d.Histogram(mostLines)
	hasOneValueALine := d.BinWidth == 0 && width <= 0.5
	for i, share := range shares {
		if share == 0 {
			continue
		}
		values := display.Round(float64(i)*width, 4)
		if !hasOneValueALine {
			values = "from " + values
		}
		bar := strings.Repeat("█", int(math.Round(longestBar*share/slices.Max(shares))))
		sheet.Rowf("  "+values, "%-10s %s", display.Round(100*share, 3)+"%", bar)
	}
}

// showQuotedFigures has those that papers quote.
func showQuotedFigures(sheet *printer.Sheet, r *report.Report) {
	spread := func(s report.Spread) string { return display.Round(s.Mean, 4) + " ± " + display.Round(s.SD, 2) }
	if base := r.BasePoint; base != nil {
		among := ""
		if !base.Exact {
			among = ", with a sample of the others"
		}
		sheet.Rowf("base-point δ", "%s (at %s%s)", printer.Number(base.Delta), display.Word(base.Name), among)
	}
	if b := r.Batches; b != nil {
		sheet.Rowf("batches", "%d of %d points", b.Count, b.Size)
		sheet.Row("  base-point δ", spread(b.BasePointDelta))
		sheet.Row("  relative", spread(b.RelativeDelta))
	}
	if !math.IsNaN(r.SuggestedCurvature) {
		sheet.Rowf("suggested curvature", "%s (a heuristic)", display.Round(r.SuggestedCurvature, 3))
	}
	if w := r.Rewiring; w != nil {
		sheet.Rowf("mean after rewiring", "%s in %d copies, z = %s", spread(w.Spread), w.Copies, display.Round(w.Z, 2))
	}
}

func showGeometry(sheet *printer.Sheet, r *report.Report) {
	if len(r.Fits) > 0 {
		sheet.Row("fits", "error over the mean distance")
	}
	for _, fit := range r.Fits {
		text := fmt.Sprintf("%.1f%%", 100*fit.Error)
		if fit.Low < fit.High {
			text += fmt.Sprintf(" (%.1f to %.1f)", 100*fit.Low, 100*fit.High)
		}
		if fit.Curvature != 0 {
			text += ", curvature " + display.Round(fit.Curvature, 3)
		}
		sheet.Row("  "+fit.Name(), text)
	}
	if r.Verdict == "" {
		return
	}
	sheet.Row("geometry", r.Geometry)
	sheet.Row("verdict", r.Verdict)
	// With the names beside it, this fits in 80 columns.
	const width = 58
	sheet.Paragraph(r.Explanation, width)
}
