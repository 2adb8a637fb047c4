package main

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/experiment"
)

func compareCommand() *cli.Command {
	return &cli.Command{
		Name:      "compare",
		Usage:     "find out whether a hyperbolic model beats a Euclidean one on your data",
		ArgsUsage: "DATA",
		Description: `Measures δ, and then sets a hyperbolic model against its Euclidean twin at each
dimension, with the same splits, seeds, epochs and number of trials. DATA is a graph
file or a data set, as for train, or points or distances. Points with labels are classified.
DIR gets results.csv and report.html. It must be new or empty, or hold the same
comparison: then only what is missing is done. The search for δ ends with proven bounds
after 30 seconds.

Example:

   hyptool generate tree --nodes 100 | hyptool compare - --out tree-compared --dims 2,8`,
		Flags: slices.Concat(experimentFlags(slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "task", Usage: "compare on `classify|link|distortion`", DefaultText: "classify if there are labels, else distortion"},
		}, comparisonFlags("2,4,8,16", "10", usualTrials), []cli.Flag{
			linkSplitFlag(),
			&cli.IntFlag{Name: "sample", Value: 1024, Usage: "embed at most `N` random nodes or points for distortion, and measure δ of so many points"},
			&cli.Float64Flag{Name: "gap", Usage: "stop the search for δ once its bounds are at most `X` apart"},
		})...), comparedDataFlags()),
		Action: action(runCompare),
	}
}

const usualTrials = "7 for classes, 9 for links, 6 for distortion"

// comparisonFlags are those of compare and study, which differ in their defaults.
func comparisonFlags(dims, runs, trials string) []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "dims", Usage: "compare at the dimensions `A,B,...`", DefaultText: dims},
		&cli.IntFlag{Name: "runs", Usage: "repeat with `N` seeds", DefaultText: runs},
		&cli.IntFlag{Name: "trials", Usage: "let each model try `N` settings in each run", DefaultText: trials},
		deviceFlag(),
	}
}

// comparedDataFlags are those of graphs, points and data sets together.
func comparedDataFlags() []cli.Flag {
	flags := inputFlags()
	for _, flag := range nodeDataFlags() {
		if !slices.ContainsFunc(flags, func(other cli.Flag) bool { return other.Names()[0] == flag.Names()[0] }) {
			flags = append(flags, flag)
		}
	}
	return flags
}

// comparisonOptions reads comparisonFlags.
func comparisonOptions(c *call, e *experimentRun) (experiment.CompareOptions, error) {
	options := experiment.CompareOptions{
		Runs:     c.Int("runs"),
		Trials:   c.Int("trials"),
		Device:   c.Word("device"),
		Seed:     c.seed(),
		Threads:  c.threads,
		Memory:   c.memory,
		Slurm:    e.slurm,
		Progress: e.count,
	}
	for _, word := range c.List("dims") {
		dim, err := strconv.Atoi(word)
		if err != nil {
			return options, exit.Usagef("--dims is %.60q: give whole numbers, such as 2,4,8", c.String("dims"))
		}
		options.Dims = append(options.Dims, dim)
	}
	return options, cmp.Or(c.NeedAboveZero("runs", "trials", "sample", "nodes"), c.checkDevice())
}

func runCompare(c *call) error {
	e, err := c.startExperiment("jobs")
	if err != nil {
		return err
	}
	options, err := comparisonOptions(c, e)
	options.Task = c.Word("task")
	options.Sample = c.Int("sample")
	options.Gap = c.Float64("gap")
	if err := cmp.Or(err, exit.Usage(options.Validate())); err != nil {
		return err
	}
	if c.NArg() > 1 {
		return exit.Usagef("compare takes one data set; study takes several")
	}
	data, in, err := readCompared(c, c.Args().First())
	if err != nil {
		return err
	}
	if c.IsSet("link-split") && in.graph == nil {
		return exit.Usagef("--link-split needs a graph")
	}
	data.LinkSplits, err = c.linkSplits(in.graph)
	if err != nil {
		return err
	}

	c.console.Begin(e.folder)
	result, err := experiment.Compare(c.ctx, e.folder, data, options)
	if result == nil {
		return e.explain(in.file, in.explain(c.givenInput(), err))
	}
	c.console.Notice(result.Notices...)
	return e.finish(comparisonResult(in, result), "results.csv and report.html", err)
}

// readCompared reads a data set as train does, and a lone file as delta does.
func readCompared(c *call, name string) (data experiment.Data, in input, err error) {
	options, err := c.inputOptions()
	file := cmp.Or(name, c.String("edges"), c.String("features"))
	hasNodeFiles := slices.ContainsFunc(nodeFileFlags, c.IsSet)
	hasLabelledPoints := options.As == "points" && c.IsSet("label-column")
	info, missing := os.Stat(name)
	isFolder := missing == nil && info.IsDir()
	// Such points are a data set without edges.
	hasPointData := !options.GivesGraph() && options.As == "points" &&
		(hasNodeFiles || hasLabelledPoints || isFolder || c.Word("task") == "classify")
	switch {
	case err != nil:
		return data, in, err
	case file == "":
		return data, in, exit.Usagef("%s needs a file or a data set, or - for standard input", c.Command.Name)
	case !options.GivesGraph() && hasNodeFiles && !hasPointData:
		return data, in, exit.Usagef("the files of a data set are for graphs and points, not for --as %s", options.As)
	}

	data = experiment.Data{Name: titleOf(file), Weighted: options.HasLengths()}
	isLoneFile := !hasNodeFiles && !hasLabelledPoints && (name == "-" || missing == nil && !isFolder)
	if hasPointData || options.GivesGraph() && !isLoneFile {
		// A folder whose edges are misnamed must not pass for points.
		data.Nodes, err = c.readNodesOrPoints(name, name != "" && !hasPointData)
		if err != nil {
			return data, in, err
		}
		in = input{file: file, format: "data set"}
		if data.Nodes.Graph.EdgeCount() > 0 || data.Nodes.Features == nil {
			in.graph = data.Nodes.Graph
		}
		data.Metric = c.metric()
		return data, in, nil
	}
	// A .npz file may be a whole data set, of which distortion needs only the graph.
	wantsNodeData := options.GivesGraph() && c.Word("task") != "distortion"
	isArrays := strings.EqualFold(filepath.Ext(name), ".npz")
	if wantsNodeData && isArrays {
		whole, err := c.loadNodeData(name, true)
		if err != nil {
			return data, in, err
		}
		if whole.Features != nil || whole.Labels != nil {
			data.Nodes, err = c.useNodeData(whole)
			return data, input{file: file, graph: whole.Graph, format: "data set"}, err
		}
	}
	in, err = c.readInput(name, options)
	if err == nil && wantsNodeData && !isArrays && in.format == "npz" {
		c.console.NoticeAbout(file, "read only the graph: features and labels are read from a file named .npz")
	}
	switch {
	case err != nil:
	case options.GivesGraph():
		data.Nodes = &dataset.Nodes{Graph: in.graph}
	case options.As == "points":
		data.Points, data.Names = in.matrix.Values, in.matrix.Names
		data.Metric = c.metric()
	default:
		data.Distances, data.Names = in.matrix.Values, in.matrix.Names
	}
	return data, in, err
}
