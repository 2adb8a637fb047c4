package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/experiment"
	"github.com/hyptool/hyptool/gromov"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/nn"
)

func compareCommand() *cli.Command {
	return &cli.Command{
		Name:      "compare",
		Usage:     "find out whether a hyperbolic model beats a Euclidean one on your data",
		ArgsUsage: "DATA",
		Description: `Measures δ, and then sets a hyperbolic model against its Euclidean twin at each
dimension, with the same splits, seeds, epochs and number of trials. DATA is a graph
file or a data set, as for train; for distortion it may also be points or distances.
DIR gets results.csv and report.html. It must be new or empty, or hold the same
comparison: then only what is missing is done. The search for δ ends with proven bounds
after 30 seconds.

Example:

   hyptool generate tree --nodes 100 | hyptool compare - --out tree-compared --dims 2,8

` + exitStatuses,
		Flags: slices.Concat(experimentFlags("job", slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "task", Usage: "compare on `classify|link|distortion`", DefaultText: "classify if there are labels, else distortion"},
		}, comparisonFlags("2,4,8,16", "10", "4, or 6 for distortion"), []cli.Flag{
			&cli.IntFlag{Name: "sample", Value: 1024, Usage: "for distortion, embed at most `N` random nodes or points"},
			&cli.Float64Flag{Name: "gap", Usage: "stop the search for δ once its bounds are at most `X` apart"},
		})...), comparedDataFlags()),
		Action: experimentAction("jobs", runCompare),
	}
}

// comparisonFlags are those of compare and study, which differ in their defaults.
func comparisonFlags(dims, runs, trials string) []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "dims", Usage: "compare at the dimensions `A,B,...`", DefaultText: dims},
		&cli.IntFlag{Name: "runs", Usage: "repeat with `N` seeds", DefaultText: runs},
		&cli.IntFlag{Name: "trials", Usage: "let each model try `N` settings in each run", DefaultText: trials},
		deviceFlags()[0],
	}
}

// comparedDataFlags are those of graphs, points and data sets together.
func comparedDataFlags() []cli.Flag {
	flags := append(inputFlags(), &cli.StringFlag{Name: "metric", Usage: "the distance of points: `euclidean|angular|poincare`", DefaultText: "euclidean"})
	for _, flag := range nodeDataFlags() {
		if !slices.ContainsFunc(flags, func(other cli.Flag) bool { return other.Names()[0] == flag.Names()[0] }) {
			flags = append(flags, flag)
		}
	}
	return flags
}

// parseComparison reads comparisonFlags. It leaves the device alone, which may be a cluster's.
func parseComparison(c *cli.Context, e *experimentRun) (experiment.CompareOptions, error) {
	o := experiment.CompareOptions{
		Runs: c.Int("runs"), Trials: c.Int("trials"), Device: strings.ToLower(c.String("device")),
		Seed: e.seed, Threads: e.threads, Memory: e.memory, Slurm: e.slurm, Progress: e.count,
	}
	if c.IsSet("dims") {
		for word := range strings.SplitSeq(c.String("dims"), ",") {
			dim, err := strconv.Atoi(strings.TrimSpace(word))
			if err != nil {
				return o, usagef("--dims is %.60q: give whole numbers, such as 2,4,8", c.String("dims"))
			}
			o.Dims = append(o.Dims, dim)
		}
	}
	if e.slurm.Tasks == 0 {
		explainUnusedGPU(o.Device)
	}
	if o.Device != "auto" {
		model, err := nn.NewModel(nn.Options{Device: o.Device, Threads: 1})
		switch {
		case err == nil:
			model.Close()
		case errors.Is(err, nn.ErrUnknownDevice):
			return o, usageError{err}
		case e.slurm.Tasks == 0:
			return o, err
		}
	}
	return o, needAboveZero(c, "runs", "trials", "sample", "nodes")
}

func runCompare(c *cli.Context, e *experimentRun) (*experimentSummary, error) {
	options, err := parseComparison(c, e)
	if err != nil {
		return nil, err
	}
	options.Task, options.Sample, options.Gap = strings.ToLower(c.String("task")), c.Int("sample"), c.Float64("gap")
	if err := options.Validate(); err != nil {
		return nil, usageError{err}
	}
	if c.NArg() > 1 {
		return nil, usagef("compare takes one data set; study takes several")
	}
	data, source, err := readCompared(c, e, c.Args().First())
	if err != nil {
		return nil, err
	}
	result, err := experiment.Compare(c.Context, e.folder, data, options)
	if result == nil {
		return nil, explainUnusable(e, source, err)
	}
	return &experimentSummary{
		print: func() error { return printComparison(c, source, result) }, notices: result.Notices, files: "results.csv and report.html",
	}, err
}

// explainUnusable blames the data for an error that is about it, and passes on any other.
func explainUnusable(e *experimentRun, source *job, err error) error {
	if !errors.Is(err, experiment.ErrUnusable) {
		return err
	}
	message := printable(err.Error())
	if flaw, ok := errors.AsType[*metric.Flaw](err); ok && source.format != "" {
		message = flaw.Describe(func(point int) string { return printableWord(source.name(int64(point))) })
	}
	e.tell(source.file, message)
	return statusBadInput
}

// readCompared reads a data set as train does, and a lone file as delta does. The job has its names.
func readCompared(c *cli.Context, e *experimentRun, name string) (data experiment.Data, source *job, err error) {
	options, err := inputOptions(c)
	if err != nil {
		return data, nil, err
	}
	source = &job{file: cmp.Or(name, c.String("edges")), start: e.start}
	data = experiment.Data{Name: filepath.Base(source.file), Weighted: options.Weighted, Metric: gromov.Metric(strings.ToLower(c.String("metric")))}
	if source.file == "-" {
		data.Name = "standard input"
	}
	info, statErr := os.Stat(name)
	isGraph := options.As != "points" && options.As != "distances"
	hasNodeFiles := slices.ContainsFunc([]string{"edges", "features", "labels", "split"}, c.IsSet)
	switch {
	case source.file == "":
		return data, nil, usagef("%s needs a file or a data set, or - for standard input", c.Command.Name)
	case !slices.Contains([]gromov.Metric{"", gromov.Euclidean, gromov.Angular, gromov.Poincare}, data.Metric):
		return data, nil, usagef("--metric is %q: give euclidean, angular or poincare", data.Metric)
	case data.Metric != "" && options.As != "points":
		return data, nil, usagef("--metric is for points: give --as points too")
	case !isGraph && (options.Weighted || hasNodeFiles):
		return data, nil, usagef("weights and the files of a data set are for graphs, not for --as %s", options.As)
	}

	// Reading has a progress line of its own.
	e.progress.stop()
	defer func() { e.progress = startProgress(printable(e.folder), e.start) }()
	if isGraph && (hasNodeFiles || name != "-" && (statErr != nil || info.IsDir())) {
		if data.Nodes, err = readNodeData(c, name); err == nil {
			source.input = input{graph: data.Nodes.Graph, format: "data set"}
		}
		return data, source, err
	}
	source.input, err = readTelling(c.Context, name, func(ctx context.Context) (input, error) { return readInput(ctx, name, options) })
	switch tellAll(name, source.notices); {
	case err != nil:
	case isGraph:
		data.Nodes = &dataset.Nodes{Graph: source.graph}
	case options.As == "points":
		data.Points = source.matrix.Values
	default:
		data.Distances = source.matrix.Values
	}
	return data, source, err
}
