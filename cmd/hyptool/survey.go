package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/experiment"
	"github.com/hyptool/hyptool/internal/render/numerals"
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

   hyptool survey --out survey --max-nodes 512

` + exitStatuses,
		Flags: experimentFlags("graph",
			&cli.IntFlag{Name: "min-nodes", Value: 1 << 7, Usage: "start at `N` nodes"},
			&cli.IntFlag{Name: "max-nodes", Value: 1 << 15, Usage: "double the nodes up to `N`"},
			&cli.IntFlag{Name: "runs", Value: 1, Usage: "draw `N` graphs for each setting and size"},
		),
		Action: experimentAction("graphs", runSurvey),
	}
}

func runSurvey(c *cli.Context, e *experimentRun) (*experimentSummary, error) {
	options := experiment.SurveyOptions{
		MinNodes: c.Int("min-nodes"), MaxNodes: c.Int("max-nodes"), Runs: c.Int("runs"),
		Seed: e.seed, Threads: e.threads, Memory: e.memory, Slurm: e.slurm, Progress: e.count,
	}
	if err := cmp.Or(refuseArguments(c), needPositive(c, "min-nodes", "max-nodes", "runs"), options.Validate()); err != nil {
		return nil, usageError{err}
	}
	result, err := experiment.Survey(c.Context, e.folder, options)
	if result == nil {
		return nil, err
	}
	return &experimentSummary{
		print: func() error { return printSurvey(c, result) }, notices: result.Notices, files: "results.csv, figure.svg and report.html",
	}, err
}

func printSurvey(c *cli.Context, result *experiment.SurveyResult) error {
	switch {
	case c.Bool("json"):
		return json.NewEncoder(c.App.Writer).Encode(result)
	case c.Bool("csv"):
		return result.WriteCSV(c.App.Writer)
	}
	return printSurveyTable(c.App.Writer, result.Rows)
}

// printSurveyTable gives a line to each family and size, with the range over its graphs.
func printSurveyTable(out io.Writer, rows []experiment.SurveyRow) error {
	rows = slices.SortedStableFunc(slices.Values(rows), func(a, b experiment.SurveyRow) int { return cmp.Compare(a.Family, b.Family) })
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "family\tnodes\tgraphs\tδ\trelative δ\tmean δ")
	for len(rows) > 0 {
		var deltas, relatives, means []float64
		first := rows[0]
		for ; len(rows) > 0 && rows[0].Family == first.Family && rows[0].Nodes == first.Nodes; rows = rows[1:] {
			deltas, relatives, means = append(deltas, rows[0].Delta), append(relatives, rows[0].RelativeDelta), append(means, rows[0].MeanDelta)
		}
		span := func(values []float64) string { return numerals.Range(slices.Min(values), slices.Max(values), 3) }
		fmt.Fprintf(table, "%s\t%d\t%d\t%s\t%s\t%s\n", first.Family, first.Nodes, len(deltas), span(deltas), span(relatives), span(means))
	}
	return table.Flush()
}
