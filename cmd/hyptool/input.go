package main

import (
	"context"
	"io"
	"os"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/gromov"
	"github.com/hyptool/hyptool/loaders"
)

// guessed is the default of a flag that overrides what a reader works out.
const guessed = "from the content"

// inputFlags are those of every command that reads a graph.
func inputFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "as", Usage: "what the input holds: `graph|distances|points`", DefaultText: "graph"},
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
	}
}

// metricFlag is for the commands that take points and distances too.
func metricFlag() cli.Flag {
	return &cli.StringFlag{Name: "metric", Usage: "the distance of points: `euclidean|angular|poincare`", DefaultText: "euclidean"}
}

func (c *call) isWeighted() bool { return c.Bool("weighted") || c.String("weight-column") != "" }

func (c *call) isGraph() bool { return c.Word("as") != "points" && c.Word("as") != "distances" }

func (c *call) metric() gromov.Metric { return gromov.Metric(c.Word("metric")) }

// inputOptions reads inputFlags, and checks metricFlag.
func (c *call) inputOptions() (loaders.Options, error) {
	options := loaders.Options{
		As:           c.Word("as"),
		Format:       c.Word("format"),
		Columns:      c.List("columns"),
		Header:       c.Word("header"),
		Comments:     c.Word("comments"),
		Decimal:      c.Word("decimal"),
		Weighted:     c.isWeighted(),
		WeightColumn: c.String("weight-column"),
		KeepShortest: c.Bool("keep-shortest"),
		Bipartite:    c.Bool("bipartite"),
		Select:       c.String("select"),
	}
	if err := options.Validate(); err != nil {
		return options, exit.Usage(err)
	}
	switch {
	case !c.isGraph() && !c.Has("metric"):
		return options, exit.Usagef("%s takes graphs, not %s", c.Command.Name, options.As)
	case !c.isGraph() && options.Weighted:
		return options, exit.Usagef("weights are for graphs, not for --as %s", options.As)
	case !slices.Contains([]gromov.Metric{"", gromov.Euclidean, gromov.Angular, gromov.Poincare}, c.metric()):
		return options, exit.Usagef("--metric is %q: give euclidean, angular (the metric of cosine similarity) or poincare", c.metric())
	case c.metric() != "" && options.As != "points":
		return options, exit.Usagef("--metric is for points: give --as points too")
	}
	return options, nil
}

// input is what a file held: a graph, or else a matrix of points or distances.
type input struct {
	file    string
	graph   *csr.Graph
	matrix  *loaders.Matrix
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

// readInput reads a file, or standard input for a dash, and tells its notices.
func (c *call) readInput(file string, options loaders.Options) (input, error) {
	in, err := read(c, file, func(ctx context.Context) (input, error) { return load(ctx, file, options) })
	c.console.Notice(in.notices...)
	return in, err
}

func load(ctx context.Context, file string, options loaders.Options) (input, error) {
	if options.As == "distances" || options.As == "points" {
		matrix, err := fromFile(ctx, file, options, loaders.ReadMatrix, loaders.ReadMatrixFile)
		if err != nil {
			return input{}, err
		}
		return input{file: file, matrix: matrix, format: matrix.Format, notices: matrix.Notices}, nil
	}
	loaded, err := fromFile(ctx, file, options, loaders.ReadGraph, loaders.ReadGraphFile)
	if err != nil {
		return input{}, err
	}
	return input{file: file, graph: loaded.Graph, format: loaded.Format, notices: loaded.Notices}, nil
}

func fromFile[T any](ctx context.Context, file string, options loaders.Options,
	ofStream func(context.Context, io.Reader, loaders.Options) (T, error),
	ofPath func(context.Context, string, loaders.Options) (T, error),
) (T, error) {
	if file == "-" {
		return ofStream(ctx, os.Stdin, options)
	}
	return ofPath(ctx, file, options)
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
