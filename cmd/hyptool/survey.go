package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/experiment"
	"github.com/hyptool/hyptool/internal/figure"
	"github.com/hyptool/hyptool/internal/jobs"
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
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "out", Aliases: []string{"o"}, Usage: "work in the folder `DIR`"},
			&cli.IntFlag{Name: "min-nodes", Value: 1 << 7, Usage: "start at `N` nodes"},
			&cli.IntFlag{Name: "max-nodes", Value: 1 << 15, Usage: "double the nodes up to `N`"},
			&cli.IntFlag{Name: "runs", Value: 1, Usage: "draw `N` graphs for each setting and size"},
			&cli.StringFlag{Name: "timeout", Usage: "stop after this `TIME`, such as 30m, to resume later", DefaultText: "none"},
		}, seededFlags(), []cli.Flag{
			&cli.BoolFlag{Name: "json", Usage: "print one JSON object, with a row a graph", DisableDefaultText: true},
			&cli.BoolFlag{Name: "csv", Usage: "print a CSV row a graph", DisableDefaultText: true},
		}),
		Action: runSurvey,
	}
}

func parseSurveyOptions(c *cli.Context) (o experiment.SurveyOptions, err error) {
	seeded, err := applySeededFlags(c)
	o = experiment.SurveyOptions{
		MinNodes: c.Int("min-nodes"), MaxNodes: c.Int("max-nodes"), Runs: c.Int("runs"),
		Seed: seeded.Seed, Threads: c.Int("threads"), Memory: seeded.Memory,
	}
	switch err = cmp.Or(err, needPositive(c, "min-nodes", "max-nodes", "runs"), o.Validate()); {
	case err != nil:
		return o, usageError{err}
	case c.String("out") == "" || c.String("out") == "-":
		return o, usagef("survey needs a folder: name one with --out")
	case c.Bool("json") && c.Bool("csv"):
		return o, usagef("choose one of --json and --csv")
	}
	return o, nil
}

func runSurvey(c *cli.Context) error {
	options, err := parseSurveyOptions(c)
	if err != nil {
		return err
	}
	cancel, err := applyTimeout(c)
	if err != nil {
		return err
	}
	defer cancel()
	folder := c.String("out")
	progress := startProgress(printable(folder), time.Now())
	options.Progress = func(done, planned int) { progress.setStage(fmt.Sprintf("%d of %d graphs", done, planned)) }
	result, err := experiment.Survey(c.Context, folder, options)
	progress.stop()
	if refusal, ok := errors.AsType[*jobs.Refusal](err); ok {
		return convertFailure(folder, errors.New(printable(refusal.Reason)), statusBadInput)
	} else if result == nil {
		return err
	}
	if err := printSurvey(c, result); err != nil {
		return fmt.Errorf("cannot write the result: %w", err)
	}
	reason, outcome := whyStopped(err)
	if outcome == statusDone {
		tellAll(folder, []string{"wrote results.csv, figure.svg and report.html"})
	} else {
		tellAll(folder, []string{reason, fmt.Sprintf("%d of %d graphs are measured and kept: run it again to go on", len(result.Rows), result.Planned)})
	}
	return outcome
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
		span := func(values []float64) string { return figure.Range(slices.Min(values), slices.Max(values), 3) }
		fmt.Fprintf(table, "%s\t%d\t%d\t%s\t%s\t%s\n", first.Family, first.Nodes, len(deltas), span(deltas), span(relatives), span(means))
	}
	return table.Flush()
}
