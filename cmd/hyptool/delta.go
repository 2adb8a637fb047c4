package main

import (
	"context"
	"errors"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/experiment"
	"github.com/hyptool/hyptool/gromov"
)

const exitStatuses = `Exit status: 0 done; 1 failed; 2 bad usage or input; 3 stopped by a limit;
130 interrupted.`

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

   printf 'a b\nb c\nc d\nd a\n' | hyptool delta - --json

` + exitStatuses,
		Flags: slices.Concat(searchFlags("none", "all"), []cli.Flag{
			&cli.StringFlag{Name: "checkpoint", Usage: "save the search in `FILE` as it goes, and resume from there"},
		}, slurmFlags()),
		Action: runDelta,
	}
}

func runDelta(c *cli.Context) error {
	options, err := parseSearchOptions(c)
	if err != nil {
		return err
	}
	switch options.search.Checkpoint = c.String("checkpoint"); {
	case c.IsSet("checkpoint") && (options.search.Checkpoint == "" || options.search.Checkpoint == "-"):
		return usagef("--checkpoint needs the name of a file")
	case c.IsSet("checkpoint") && c.NArg() > 1:
		return usagef("a checkpoint holds one search, and there are %d files: run each with its own", c.NArg())
	}
	array, err := parseSlurmFlags(c)
	if err != nil {
		return err
	}
	if array.Tasks > 0 {
		// These limits are each task's, and tasks have their own default.
		if options.isRemote = true; !c.IsSet("memory") {
			options.search.Memory = 0
		}
	}
	forPeople := newDetailsPrinter(c.App.Writer)
	if c.NArg() > 1 {
		forPeople = newTablePrinter(c.App.Writer, c.Args().Slice())
	}
	return eachFile(c, options, newPrinter(c, &measurement{}, forPeople), func(ctx context.Context, j *job) (result, error) {
		return measure(ctx, j, array)
	})
}

func measure(ctx context.Context, j *job, array experiment.Slurm) (result, error) {
	var data experiment.Data
	switch j.options.input.As {
	case "points":
		data.Points, data.Metric = j.matrix.Values, j.options.metric
	case "distances":
		data.Distances = j.matrix.Values
	default:
		data.Nodes = &dataset.Nodes{Graph: j.graph}
	}
	options := experiment.DeltaOptions{Search: j.options.search, Slurm: array}
	j.showSearch(&options)
	r, err := experiment.Delta(ctx, data, options)
	if err != nil && r.Nodes == 0 {
		return nil, err
	}
	reason, _ := whyStopped(err)
	j.remarkOnSearch(r, printable(reason), err)
	if file := options.Search.Checkpoint; err != nil && file != "" && array.Tasks == 0 {
		j.remarkf("the search is kept in %s: run it again to go on", printable(file))
	}
	return newMeasurement(j, r), err
}

// showSearch keeps the bounds, and an array's tasks, on the progress line.
func (j *job) showSearch(options *experiment.DeltaOptions) {
	stage, queue := "searching", ""
	options.Search.Progress = func(bounds gromov.Progress) {
		stage = boundsStage(bounds)
		j.progress.setStage(stage + queue)
	}
	options.Slurm.Progress = func(waiting, running int) {
		queue = queueStage(waiting, running)
		j.progress.setStage(stage + queue)
	}
	options.Slurm.Notify = func(message string) {
		j.progress = j.progress.tell(j.file, printable(message))
	}
}

// remarkOnSearch says why a search fell short of the whole δ, and what would help.
func (j *job) remarkOnSearch(r gromov.Result, reason string, err error) {
	if r.SampledFrom > 0 {
		j.remarkf("δ is that of %d random points out of %d, and a lower bound for them all", r.Nodes, r.SampledFrom)
	}
	if err != nil {
		j.remarkf("%s with %v ≤ δ ≤ %v", reason, number(r.Delta), number(r.UpperBound))
	}
	// In a tree metric that was rounded, every set comes close to δ and none is pruned.
	const mayBeRounding = 1e-4
	if gap := r.UpperBound - r.Delta; err != nil && gap > 0 && gap < mayBeRounding*r.Largest.Diameter {
		j.remarkf("bounds this close may differ only by the input's rounding: --gap %.1g accepts them", 2*gap)
	}
	if errors.Is(err, gromov.ErrMemoryLimit) && j.matrix != nil {
		j.remarkf("the distances of %d points do not fit: give --sample N to measure fewer, such as 2000, or use hyptool report", r.Nodes)
	}
}
