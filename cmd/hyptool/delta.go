package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/printer"
	"github.com/hyptool/hyptool/gromov"
	"github.com/hyptool/hyptool/internal/render/display"
)

func deltaCommand() *cli.Command {
	return &cli.Command{
		Name:      "delta",
		Usage:     "compute the exact δ-hyperbolicity of graphs, points or distances",
		ArgsUsage: "FILE...",
		Description: `Each FILE is a graph in any common format, or with --as a table or NumPy array of
points or distances; - is standard input. δ is the largest four-point value in any
component: 0 for a tree, about n/4 for a cycle of n nodes. A limit or Ctrl-C ends the
search with proven bounds. Limits apply to each file.

With --checkpoint or --slurm, the same command goes on after a stop or a kill.

Example:

   printf 'a b\nb c\nc d\nd a\n' | hyptool delta - --json`,
		Flags: slices.Concat(searchFlags("none", "all"), []cli.Flag{
			&cli.StringFlag{Name: "checkpoint", Usage: "save the search in `FILE` as it goes, and resume from there"},
		}, slurmFlags()),
		Action: action(runDelta),
	}
}

func runDelta(c *call) error {
	reading, options, err := c.searchOptions()
	if err != nil {
		return err
	}
	options.Checkpoint = c.String("checkpoint")
	switch {
	case c.IsSet("checkpoint") && (options.Checkpoint == "" || options.Checkpoint == "-"):
		return exit.Usagef("--checkpoint needs the name of a file")
	case c.IsSet("checkpoint") && c.NArg() > 1:
		return exit.Usagef("a checkpoint holds one search, and there are %d files: run each with its own", c.NArg())
	}
	var showStage func(string)
	options.Slurm, showStage, err = c.slurmOptions()
	if err != nil {
		return err
	}
	options.Progress = func(bounds gromov.Progress) { showStage(boundsStage(bounds)) }

	search := fileSearch{reading: reading, columns: deltaColumns}
	show := showMeasurement
	if c.NArg() > 1 {
		table := newDeltaTable(c.Args().Slice())
		show, search.showFailure = table.show, table.showFailure
	}
	search.measure = func(in input) (*printer.Result, error) {
		r, stopped := measure(c, in, options)
		if stopped != nil && r.Nodes == 0 {
			return nil, stopped
		}
		c.remarkOnSearch(r, exit.Reason(stopped), stopped)
		if stopped != nil && options.Checkpoint != "" && options.Slurm.Tasks == 0 {
			c.console.Noticef("the search is kept in %s: run it again to go on", display.Text(options.Checkpoint))
		}
		m := measurement{File: in.file, Format: in.format, Result: r, Seconds: c.seconds(), isGraph: in.graph != nil}
		return &printer.Result{Value: m, Show: func(sheet *printer.Sheet) { show(sheet, m) }}, stopped
	}
	return c.searchEachFile(search)
}

func measure(c *call, in input, options gromov.Options) (gromov.Result, error) {
	options.Name = in.name
	switch c.Word("as") {
	case "points":
		return gromov.DeltaOfPoints(c.ctx, in.matrix.Values, c.metric(), options)
	case "distances":
		return gromov.DeltaOfDistances(c.ctx, in.matrix.Values, options)
	}
	return gromov.Delta(c.ctx, in.graph, options)
}
