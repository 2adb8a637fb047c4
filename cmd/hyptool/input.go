package main

import (
	"cmp"
	"context"
	"os"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/gromov"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/render/record"
	"github.com/hyptool/hyptool/loaders"
)

// guessed is the default of a flag that overrides what a reader works out.
const guessed = "from the content"

// inputFlags are those of every command that reads a graph.
func inputFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "as", Usage: "what the input holds: `graph|distances|correlations|points`", DefaultText: "graph"},
		switchFlag("weighted", "take the weights of edges as their lengths"),
		&cli.StringFlag{Name: "weight-column", Usage: "take lengths from `C`: a heading, a position from 1, or an attribute", DefaultText: guessed},
		&cli.StringFlag{Name: "format", Usage: "read the input as `NAME`, such as csv, adjlist, metis or mtx", DefaultText: guessed},
		&cli.StringFlag{
			Name:        "columns",
			Usage:       "the ends of an edge are in columns `A,B`: headings, or positions from 1; for points, all columns of coordinates, such as 2-9",
			DefaultText: guessed,
		},
		&cli.StringFlag{Name: "header", Usage: "whether the first row holds headings: `yes|no`", DefaultText: guessed},
		&cli.StringFlag{Name: "comments", Usage: "whether a row that starts like #tag is a comment: `yes|no`", DefaultText: guessed},
		&cli.StringFlag{Name: "decimal", Usage: "the decimal mark: `point|comma`", DefaultText: guessed},
		switchFlag("keep-shortest", "give an edge with several weights the least"),
		switchFlag("bipartite", "keep the two columns, or a matrix's rows and columns, apart as two kinds of node"),
		&cli.StringFlag{Name: "select", Usage: "of several, read the graph at this `POSITION`, or the archive's file or array of this name"},
		&cli.StringFlag{Name: "metric", Usage: "the distance of points: `euclidean|angular|poincare`", DefaultText: "euclidean"},
		&cli.StringFlag{
			Name:  "length",
			Usage: "take the weights as strengths s, and as lengths 1/s, −ln s or 1 − s: `inverse|neglog|complement`",
		},
		&cli.Float64Flag{
			Name:        "threshold",
			Usage:       "make a graph of the pairs at distance `X` or less, or of correlation or strength X or more",
			DefaultText: "none",
		},
		&cli.IntFlag{Name: "knn", Usage: "make a graph that joins each node to its `K` nearest or strongest", DefaultText: "none"},
		&cli.StringFlag{Name: "group-by", Usage: "take a graph for each value in `COLUMN`: a heading, or a position from 1"},
		&cli.StringFlag{Name: "window", Usage: "take a graph for each period of this `SIZE`, such as 3600, 1h or 7d"},
		&cli.StringFlag{Name: "time-column", Usage: "for --window, `COLUMN` holds numbers, or ISO dates and times"},
	}
}

// matrixCommands take points, distances and correlations as they are. The others need a graph made of them.
var matrixCommands = []string{"delta", "report", "tree", "compare", "study", "embed", "mlp", "hypmlp", "predict"}

func (c *call) metric() gromov.Metric { return gromov.Metric(c.Word("metric")) }

// givenInput reads those of inputFlags that the command has.
func (c *call) givenInput() loaders.Options {
	options := loaders.Options{
		As:           c.Word("as"),
		Format:       c.Word("format"),
		Columns:      c.List("columns"),
		Header:       c.Word("header"),
		Comments:     c.Word("comments"),
		Decimal:      c.Word("decimal"),
		Weighted:     c.Bool("weighted"),
		WeightColumn: c.String("weight-column"),
		KeepShortest: c.Bool("keep-shortest"),
		Bipartite:    c.Bool("bipartite"),
		Select:       c.String("select"),
		Length:       c.Word("length"),
		KNN:          c.Int("knn"),
		Metric:       c.Word("metric"),
		Memory:       c.memory,
		GroupBy:      c.String("group-by"),
		Window:       c.Word("window"),
		TimeColumn:   c.String("time-column"),
	}
	if c.IsSet("threshold") {
		options.Threshold = new(c.Float64("threshold"))
	}
	return options
}

// inputOptions is givenInput, checked.
func (c *call) inputOptions() (loaders.Options, error) {
	options := c.givenInput()
	if err := cmp.Or(c.NeedAboveZero("knn"), exit.Usage(options.Validate())); err != nil {
		return options, err
	}
	switch {
	case !options.GivesGraph() && !slices.Contains(matrixCommands, c.Command.Name):
		return options, exit.Usagef("%s takes graphs, not %s: make one with --threshold or --knn", c.Command.Name, options.As)
	case !options.GivesGraph() && options.HasLengths():
		return options, exit.Usagef("weights are for graphs, not for --as %s", options.As)
	case options.HasLengths() && !c.Has("weighted"):
		return options, exit.Usagef("a model takes no lengths: --weight-column names the strengths for --threshold or --knn")
	}
	return options, nil
}

// inputSettings are those of inputFlags that decide a result.
func (c *call) inputSettings() (s record.Record) {
	if !c.Has("knn") {
		return nil
	}
	options := c.givenInput()
	if c.Has("weighted") || options.As != "" {
		var metric any
		if options.As == "points" {
			metric = cmp.Or(options.Metric, "euclidean")
		}
		s = s.With("as", cmp.Or(options.As, "graph")).With("metric", metric)
	}
	if c.Has("weighted") {
		s = s.With("weighted", options.HasLengths())
	}
	if options.Length != "" {
		s = s.With("length", options.Length)
	}
	if options.Threshold != nil {
		s = s.With("threshold", options.Threshold)
	}
	if options.KNN > 0 {
		s = s.With("knn", options.KNN)
	}
	if options.GroupBy != "" {
		s = s.With("group_by", options.GroupBy)
	}
	if options.Window != "" {
		s = s.With("window", options.Window)
	}
	return s
}

// input is what a file held: a graph, a matrix of points or distances, or groups of either.
type input struct {
	file    string
	graph   *csr.Graph
	matrix  *loaders.Matrix
	groups  []loaders.Group
	format  string
	notices []string
}

// name returns the name of a node or a point.
func (in input) name(id int64) string {
	if in.graph != nil {
		return in.graph.Name(id)
	}
	return in.matrix.Names[id]
}

// explain words an error of measuring the input for what the file holds.
func (in input) explain(options loaders.Options, err error) error {
	if in.matrix == nil || options.As != "correlations" {
		return err
	}
	return in.matrix.InTermsOfCorrelations(err)
}

// readInput is readAll for a command that needs one graph or matrix.
func (c *call) readInput(file string, options loaders.Options) (input, error) {
	in, err := c.readAll(file, options)
	if in.groups != nil {
		return input{}, exit.About(file, fault.Unusablef("the file holds several graphs (%d), and %s takes one: "+
			"choose it by its position, as in --select 1", len(in.groups), c.Command.Name))
	}
	return in, err
}

// readAll reads a file, or standard input for a dash, and tells its notices.
func (c *call) readAll(file string, options loaders.Options) (input, error) {
	in, err := read(c, file, func(ctx context.Context) (input, error) { return load(ctx, file, options) })
	c.console.Notice(in.notices...)
	return in, err
}

func load(ctx context.Context, file string, options loaders.Options) (input, error) {
	var (
		found *loaders.Contents
		err   error
	)
	if file == "-" {
		found, err = loaders.Read(ctx, os.Stdin, options)
	} else {
		found, err = loaders.ReadFile(ctx, file, options)
	}
	if err != nil {
		return input{}, err
	}
	return input{
		file:    file,
		graph:   found.Graph,
		matrix:  found.Matrix,
		groups:  found.Groups,
		format:  found.Format,
		notices: found.Notices,
	}, nil
}

// readingGrace lets a file that is nearly read still give a partial result after a stop.
const readingGrace = 500 * time.Millisecond

// read makes a file the subject of what follows, and loads it. It returns soon after the call's
// context ends, even if the input stalls.
func read[T any](c *call, file string, load func(context.Context) (T, error)) (T, error) {
	c.console.Begin(file)
	c.console.Stage("reading")
	reading, stop := context.WithCancel(context.WithoutCancel(c.ctx))
	defer stop()
	forget := context.AfterFunc(c.ctx, func() { time.AfterFunc(readingGrace, stop) })
	defer forget()

	loaded, err := abandonWhenDone(reading, load)
	if err != nil && reading.Err() != nil {
		err = c.ctx.Err()
	}
	return loaded, exit.Unreadable(file, err)
}

// abandonWhenDone returns when ctx ends, even if the work cannot be stopped, as when it waits on a pipe.
func abandonWhenDone[T any](ctx context.Context, work func(context.Context) (T, error)) (T, error) {
	var (
		result, nothing T
		err             error
		done            = make(chan struct{})
	)
	go func() {
		defer close(done)
		result, err = work(ctx)
	}()
	select {
	case <-done:
		return result, err
	case <-ctx.Done():
		return nothing, ctx.Err()
	}
}
