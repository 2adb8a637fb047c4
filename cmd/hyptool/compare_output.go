package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/experiment"
	"github.com/hyptool/hyptool/internal/render/numerals"
)

// comparisonRow has null for what a stop left undone.
type comparisonRow struct {
	Measurement *measurement `json:"measurement"`
	MeanDelta   number       `json:"mean_delta"`
	Verdict     any          `json:"verdict"`
	Explanation any          `json:"explanation"`
	experiment.Comparison
}

func printJSON(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func printComparison(c *cli.Context, source *job, result *experiment.CompareResult) error {
	isOpen := result.Verdict == ""
	row := comparisonRow{nil, number(math.NaN()), unless(isOpen, result.Verdict), unless(isOpen, result.Explanation), result.Comparison}
	if result.Measurement != nil {
		row.Measurement, row.MeanDelta = newMeasurement(source, *result.Measurement), number(result.MeanDelta)
		// The folder keeps no timings, so that every run over it prints the same.
		row.Measurement.Seconds = number(math.NaN())
	}
	switch {
	case c.Bool("json"):
		return printJSON(c.App.Writer, row)
	case c.Bool("csv"):
		return result.WriteCSV(c.App.Writer)
	}
	return row.printTables(c.App.Writer)
}

func (r comparisonRow) printTables(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	if r.Measurement != nil {
		lines := r.Measurement.details()
		// The last one has the seconds.
		for _, line := range append(lines[:len(lines)-1], field{"mean δ", numerals.Round(float64(r.MeanDelta), 3)}) {
			fmt.Fprintf(table, "%s\t%v\n", line.name, line.value)
		}
	}
	fmt.Fprintf(table, "task\t%s\nscore\t%s on held-out data\n\n", r.Task, r.Score)
	baseline := func(score *float64) string {
		if score == nil {
			return "-"
		}
		return fmt.Sprintf("%.3f", *score)
	}
	fmt.Fprintln(table, "dim\thyperbolic\teuclidean\tmlp\tmajority\tadvantage (95%)\tcurvature\treach\tverdict")
	for _, d := range r.ByDim {
		reach := fmt.Sprintf("%.2f", d.Reach)
		if d.NearlyFlat {
			reach += " (flat)"
		}
		fmt.Fprintf(table, "%d\t%.3f\t%.3f\t%s\t%s\t%+.3f (%+.3f to %+.3f)\t%s\t%s\t%s\n", d.Dim, d.Hyperbolic, d.Euclidean, baseline(d.MLP), baseline(d.Majority),
			d.Advantage.Value, d.Advantage.Low, d.Advantage.High, numerals.Round(d.Curvature, 2), reach, d.Verdict)
	}
	if r.Verdict != nil {
		breakpoint := "none among these dimensions"
		if r.BreakpointDim != nil {
			if breakpoint = fmt.Sprint("dimension ", *r.BreakpointDim); *r.BreakpointDim == r.ByDim[0].Dim {
				breakpoint += ", the least: the hyperbolic model never wins"
			}
		}
		fmt.Fprintf(table, "\nbreakpoint\t%s\nverdict\t%s\n%s\n", breakpoint, r.Verdict, r.Explanation)
	}
	return table.Flush()
}
