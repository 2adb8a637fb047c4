package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/gromov"
	"github.com/hyptool/hyptool/internal/render/display"
	"github.com/hyptool/hyptool/internal/render/record"
	"github.com/hyptool/hyptool/loaders"
)

func deltaCommand() *cli.Command {
	return &cli.Command{
		Name:      "delta",
		Usage:     "compute the exact δ-hyperbolicity of graphs, points or distances",
		ArgsUsage: "FILE...",
		Description: `Each FILE is a graph in any common format, or with --as a table or NumPy array of
points, distances or correlations; - is standard input. δ is the largest four-point value
in any component: 0 for a tree, about n/4 for a cycle of n nodes. A limit or Ctrl-C ends
the search with proven bounds. Limits apply to each file. A file of several graphs, or
--group-by and --window, give a row for each.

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

	return c.searchEachFile(&fileSearch{
		reading:        reading,
		columns:        deltaColumns,
		measure:        func(s subject) finding { return findDelta(c, s, reading, s.tune(options)) },
		table:          deltaTable(),
		hasLinePerFile: c.NArg() > 1,
	})
}

func findDelta(c *call, s subject, reading loaders.Options, options gromov.Options) finding {
	var (
		r       gromov.Result
		stopped error
	)
	switch {
	case s.graph != nil:
		r, stopped = gromov.Delta(c.ctx, s.graph, options)
	case reading.As == "points":
		r, stopped = gromov.DeltaOfPoints(c.ctx, s.matrix.Values, gromov.Metric(reading.Metric), options)
	default:
		r, stopped = gromov.DeltaOfDistances(c.ctx, s.matrix.Values, options)
	}
	if stopped != nil && r.Nodes == 0 {
		return finding{err: s.explain(reading, stopped)}
	}
	notices := remarksOnSearch(s.input, r, exit.Reason(stopped), stopped)
	if stopped != nil && options.Checkpoint != "" && options.Slurm.Tasks == 0 {
		notices = append(notices, "the search is kept in "+display.Text(options.Checkpoint)+": run it again to go on")
	}
	m := s.measured(r)
	return finding{fields: record.Of(m), show: m.show, cells: m.cells, notices: notices, err: stopped}
}
