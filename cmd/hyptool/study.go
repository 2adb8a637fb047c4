package main

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/experiment"
)

func studyCommand() *cli.Command {
	// These name the parts of one data set.
	dataFlags := slices.DeleteFunc(comparedDataFlags(), func(flag cli.Flag) bool {
		return slices.Contains([]string{"edges", "features", "labels", "split"}, flag.Names()[0])
	})
	return &cli.Command{
		Name:      "study",
		Usage:     "compare on many graphs, and see whether δ predicts the hyperbolic advantage",
		ArgsUsage: "[DATA...]",
		Description: `Does what compare does for 33 generated graphs of one size, and for each DATA. Then it
correlates the advantage with δ, relative δ and mean δ. DIR gets results.csv,
advantages.csv, correlations.csv, figure.svg and report.html. It must be new or empty,
or hold the same study: then only what is missing is done.

Example:

   hyptool study --out study --quick

` + exitStatuses,
		Flags: slices.Concat(experimentFlags("job", slices.Concat([]cli.Flag{
			&cli.BoolFlag{Name: "quick", Usage: "take 8 graphs, with smaller defaults", DisableDefaultText: true},
			&cli.IntFlag{Name: "nodes", Usage: "generate graphs of `N` nodes", DefaultText: "512; quick: 128"},
			&cli.StringFlag{Name: "tasks", Aliases: []string{"task"}, Value: "classify,link,distortion", Usage: "compare on the tasks `A,B,...`"},
		}, comparisonFlags("2,4,16; quick: 2,8", "5; quick: 3", "4; quick: 2"))...), dataFlags),
		Action: experimentAction("jobs", runStudy),
	}
}

func runStudy(c *cli.Context, e *experimentRun) (*experimentSummary, error) {
	each, err := parseComparison(c, e)
	if err != nil {
		return nil, err
	}
	options := experiment.StudyOptions{
		Quick: c.Bool("quick"), Nodes: c.Int("nodes"), Tasks: strings.Split(strings.ReplaceAll(strings.ToLower(c.String("tasks")), " ", ""), ","),
		Dims: each.Dims, Runs: each.Runs, Trials: each.Trials,
		Seed: each.Seed, Threads: each.Threads, Memory: each.Memory, Device: each.Device, Slurm: each.Slurm, Progress: each.Progress,
	}
	if err := options.Validate(); err != nil {
		return nil, usageError{err}
	}
	names := c.Args().Slice()
	for _, name := range names {
		data, _, err := readCompared(c, e, name)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(names, func(other string) bool { return other != name && filepath.Base(other) == data.Name }) {
			data.Name = name
		}
		options.Data = append(options.Data, data)
	}
	result, err := experiment.Study(c.Context, e.folder, options)
	if result == nil {
		return nil, explainUnusable(e, &job{file: e.folder}, err)
	}
	for i, notice := range result.Notices {
		result.Notices[i] = printable(notice)
	}
	return &experimentSummary{
		print: func() error { return printStudy(c, result) }, notices: result.Notices,
		files: "results.csv, advantages.csv, correlations.csv, figure.svg and report.html",
	}, err
}

func printStudy(c *cli.Context, result *experiment.StudyResult) error {
	switch {
	case c.Bool("json"):
		return printJSON(c.App.Writer, result)
	case c.Bool("csv"):
		return result.WriteCSV(c.App.Writer)
	}
	return printStudyTables(c.App.Writer, result)
}

func printStudyTables(out io.Writer, result *experiment.StudyResult) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "graph\tδ\trelative δ\tmean δ\tclassify\tlink\tdistortion")
	for _, g := range result.Graphs {
		verdicts := map[string]string{"classify": "-", "link": "-", "distortion": "-"}
		for _, comparison := range g.Comparisons {
			if comparison.Verdict != "" {
				verdicts[comparison.Task] = comparison.Verdict
			}
			if comparison.Degenerate {
				verdicts[comparison.Task] += " (degenerate)"
			}
		}
		fmt.Fprintf(table, "%s\t%v\t%.2f\t%.2f\t%s\t%s\t%s\n", printable(g.Graph), number(g.Delta), g.RelativeDelta, g.MeanDelta,
			verdicts["classify"], verdicts["link"], verdicts["distortion"])
	}
	if len(result.Correlations) > 0 {
		fmt.Fprintln(table, "\ntask\tdim\tstatistic\tgraphs\trank correlation with the advantage (95%)")
	}
	for _, c := range result.Correlations {
		fmt.Fprintf(table, "%s\t%d\t%s\t%d\t%+.2f (%+.2f to %+.2f)\n", c.Task, c.Dim, c.Statistic, c.Graphs, c.Rho, c.Low, c.High)
	}
	return table.Flush()
}
