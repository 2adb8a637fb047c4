package main

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/printer"
	"github.com/hyptool/hyptool/experiment"
	"github.com/hyptool/hyptool/internal/render/display"
)

func studyCommand() *cli.Command {
	dataFlags := slices.DeleteFunc(comparedDataFlags(), func(flag cli.Flag) bool {
		return slices.Contains(nodeFileFlags, flag.Names()[0])
	})
	return &cli.Command{
		Name:      "study",
		Usage:     "compare on many graphs, and see whether δ predicts the hyperbolic advantage",
		ArgsUsage: "[DATA...]",
		Description: `Does what compare does for 33 generated graphs of one size, and for each DATA. Then it
correlates the advantage with δ, relative δ and mean δ, and scores those and report's
geometry as forecasts for a graph that was left out. DIR gets results.csv, advantages.csv,
correlations.csv, forecasts.csv, figure.svg and report.html. It must be new or empty,
or hold the same study: then only what is missing is done.

Example:

   hyptool study --out study --quick`,
		Flags: slices.Concat(experimentFlags(slices.Concat([]cli.Flag{
			switchFlag("quick", "take 8 graphs, with smaller defaults"),
			switchFlag("only-data", "generate no graphs: study DATA alone"),
			&cli.StringFlag{
				Name:        "sources",
				Usage:       "name each DATA's source, `A,B,...`; those of one source count as one piece of evidence",
				DefaultText: "each its own",
			},
			&cli.IntFlag{Name: "nodes", Usage: "generate graphs of `N` nodes", DefaultText: "512; quick: 128"},
			&cli.StringFlag{Name: "tasks", Aliases: []string{"task"}, Value: "classify,link,distortion", Usage: "compare on the tasks `A,B,...`"},
		}, comparisonFlags("2,4,16; quick: 2,8", "5; quick: 3", usualTrials+"; quick: 2"))...), dataFlags),
		Action: action(runStudy),
	}
}

func runStudy(c *call) error {
	e, err := c.startExperiment("jobs")
	if err != nil {
		return err
	}
	each, err := comparisonOptions(c, e)
	options := experiment.StudyOptions{
		Quick:    c.Bool("quick"),
		Nodes:    c.Int("nodes"),
		Tasks:    strings.Split(strings.ReplaceAll(c.Word("tasks"), " ", ""), ","),
		Dims:     each.Dims,
		Runs:     each.Runs,
		Trials:   each.Trials,
		Seed:     each.Seed,
		Threads:  each.Threads,
		Memory:   each.Memory,
		Device:   each.Device,
		Slurm:    each.Slurm,
		Progress: each.Progress,
	}
	if err := cmp.Or(err, exit.Usage(options.Validate())); err != nil {
		return err
	}
	names, sources := c.Args().Slice(), c.List("sources")
	if c.IsSet("sources") && len(sources) != len(names) {
		return exit.Usagef("--sources names %d, and there are %d data sets: give one for each", len(sources), len(names))
	}
	options.OnlyData = c.Bool("only-data")
	for i, name := range names {
		data, _, err := readCompared(c, name)
		if err != nil {
			return err
		}
		isNamesake := func(other string) bool { return other != name && filepath.Base(other) == data.Name }
		if slices.ContainsFunc(names, isNamesake) {
			data.Name = name
		}
		if len(sources) > 0 {
			data.Source = sources[i]
		}
		options.Data = append(options.Data, data)
	}

	c.console.Begin(e.folder)
	result, err := experiment.Study(c.ctx, e.folder, options)
	if result == nil {
		return e.explain(e.folder, err)
	}
	c.console.Notice(result.Notices...)
	return e.finish(printer.Result{
		Value:    result,
		WriteCSV: result.WriteCSV,
		Show:     func(sheet *printer.Sheet) { showStudy(sheet, result) },
	}, "results.csv, advantages.csv, correlations.csv, forecasts.csv, figure.svg and report.html", err)
}

func showStudy(sheet *printer.Sheet, result *experiment.StudyResult) {
	sheet.Row("graph", "δ", "relative δ", "mean δ", "classify", "link", "distortion")
	for _, g := range result.Graphs {
		verdicts := map[string]string{"classify": "-", "link": "-", "distortion": "-"}
		for _, comparison := range g.Comparisons {
			verdicts[comparison.Task] = cmp.Or(comparison.Verdict, "-")
			if comparison.Degenerate {
				verdicts[comparison.Task] += " (degenerate)"
			}
		}
		sheet.Row(display.Text(g.Graph), g.Delta, fmt.Sprintf("%.2f", g.RelativeDelta), fmt.Sprintf("%.2f", g.MeanDelta),
			verdicts["classify"], verdicts["link"], verdicts["distortion"])
	}
	showCorrelations(sheet, result.Correlations)
	if len(result.Forecasts) == 0 {
		return
	}
	skill := func(value float64) string {
		if math.IsNaN(value) {
			return "-"
		}
		return fmt.Sprintf("%+.2f", value)
	}
	sheet.Text("")
	sheet.Row("task", "dim", "forecast by", "graphs", "sources", "skill on a new graph", "on a new source")
	for _, f := range result.Forecasts {
		sheet.Row(f.Task, f.Dim, f.Statistic, f.Graphs, f.Sources, skill(f.Skill), skill(f.SourceSkill))
	}
}

func showCorrelations(sheet *printer.Sheet, correlations []experiment.Correlation) {
	if len(correlations) == 0 {
		return
	}
	sheet.Text("")
	sheet.Row("task", "dim", "statistic", "graphs", "rank correlation with the advantage (95%)")
	for _, c := range correlations {
		sheet.Row(c.Task, c.Dim, c.Statistic, c.Graphs, fmt.Sprintf("%+.2f (%+.2f to %+.2f)", c.Rho, c.Low, c.High))
	}
}
