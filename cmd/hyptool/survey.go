package main

import (
	"cmp"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/printer"
	"github.com/hyptool/hyptool/experiment"
	"github.com/hyptool/hyptool/internal/render/display"
)

func surveyCommand() *cli.Command {
	return &cli.Command{
		Name:  "survey",
		Usage: "measure δ against size for four families of random graphs",
		Description: `Measures exact, relative and mean δ of 15 graphs at each size: five Barabási–Albert,
four Newman–Watts–Strogatz, five of the stochastic block model and a random tree.
DIR gets results.csv, figure.svg and report.html. It must be new or empty, or hold
the same survey: then only what is missing is done.

Example:

   hyptool survey --out survey --max-nodes 512`,
		Flags: experimentFlags(
			&cli.IntFlag{Name: "min-nodes", Value: 1 << 7, Usage: "start at `N` nodes"},
			&cli.IntFlag{Name: "max-nodes", Value: 1 << 15, Usage: "double the nodes up to `N`"},
			&cli.IntFlag{Name: "runs", Value: 1, Usage: "draw `N` graphs for each setting and size"},
		),
		Action: action(runSurvey),
	}
}

func runSurvey(c *call) error {
	e, err := c.startExperiment("graphs")
	if err != nil {
		return err
	}
	options := experiment.SurveyOptions{
		MinNodes: c.Int("min-nodes"),
		MaxNodes: c.Int("max-nodes"),
		Runs:     c.Int("runs"),
		Seed:     c.seed(),
		Threads:  c.threads,
		Memory:   c.memory,
		Slurm:    e.slurm,
		Progress: e.count,
	}
	err = cmp.Or(c.NeedNoArguments(), c.NeedAboveZero("min-nodes", "max-nodes", "runs"), exit.Usage(options.Validate()))
	if err != nil {
		return err
	}
	c.console.Begin(e.folder)
	result, err := experiment.Survey(c.ctx, e.folder, options)
	if result == nil {
		return e.explain(e.folder, err)
	}
	c.console.Notice(result.Notices...)
	return e.finish(printer.Result{
		Value:    result,
		WriteCSV: result.WriteCSV,
		Show:     func(sheet *printer.Sheet) { showSurvey(sheet, result.Rows) },
	}, "results.csv, figure.svg and report.html", err)
}

// showSurvey gives a line to each family and size, with the range over its graphs.
func showSurvey(sheet *printer.Sheet, rows []experiment.SurveyRow) {
	byFamily := func(a, b experiment.SurveyRow) int { return cmp.Compare(a.Family, b.Family) }
	rows = slices.SortedStableFunc(slices.Values(rows), byFamily)
	span := func(values []float64) string { return display.Range(slices.Min(values), slices.Max(values), 3) }

	sheet.Row("family", "nodes", "graphs", "δ", "relative δ", "mean δ")
	for len(rows) > 0 {
		var deltas, relatives, means []float64
		first := rows[0]
		for ; len(rows) > 0 && rows[0].Family == first.Family && rows[0].Nodes == first.Nodes; rows = rows[1:] {
			deltas = append(deltas, rows[0].Delta)
			relatives = append(relatives, rows[0].RelativeDelta)
			means = append(means, rows[0].MeanDelta)
		}
		sheet.Row(first.Family, first.Nodes, len(deltas), span(deltas), span(relatives), span(means))
	}
}
