package main

import (
	"context"
	"os"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/loaders"
)

func inputFlags() []cli.Flag {
	const guessed = "from the content"
	return []cli.Flag{
		&cli.StringFlag{Name: "as", Usage: "what the input holds: `graph|distances|points`", DefaultText: "graph"},
		&cli.BoolFlag{Name: "weighted", Usage: "take the weights of edges as their lengths", DisableDefaultText: true},
		&cli.StringFlag{Name: "weight-column", Usage: "take lengths from `C`: a heading, a position from 1, or an attribute", DefaultText: guessed},
		&cli.StringFlag{Name: "format", Usage: "read the input as `NAME`, such as csv, adjlist, metis or mtx", DefaultText: guessed},
		&cli.StringFlag{Name: "columns", Usage: "the ends of an edge are in columns `A,B`: headings, or positions from 1; for points, all columns of coordinates, such as 2-9", DefaultText: guessed},
		&cli.StringFlag{Name: "header", Usage: "whether the first row holds headings: `yes|no`", DefaultText: guessed},
		&cli.StringFlag{Name: "decimal", Usage: "the decimal mark: `point|comma`", DefaultText: guessed},
		&cli.BoolFlag{Name: "keep-shortest", Usage: "give an edge with several weights the least", DisableDefaultText: true},
		&cli.BoolFlag{Name: "bipartite", Usage: "keep the two columns, or a matrix's rows and columns, apart as two kinds of node", DisableDefaultText: true},
		&cli.StringFlag{Name: "select", Usage: "of several, read the graph at this `POSITION`, or the archive's file or array of this name"},
	}
}

func inputOptions(c *cli.Context) (loaders.Options, error) {
	word := func(flag string) string { return strings.ToLower(c.String(flag)) }
	options := loaders.Options{
		As: word("as"), Format: word("format"), Header: word("header"), Decimal: word("decimal"),
		KeepShortest: c.Bool("keep-shortest"), Bipartite: c.Bool("bipartite"), Select: c.String("select"),
		Weighted: c.Bool("weighted") || c.String("weight-column") != "", WeightColumn: c.String("weight-column"),
	}
	if c.IsSet("columns") {
		for column := range strings.SplitSeq(c.String("columns"), ",") {
			options.Columns = append(options.Columns, strings.TrimSpace(column))
		}
	}
	if err := options.Validate(); err != nil {
		return options, usageError{err}
	}
	return options, nil
}

// input is what a file held: a graph, or else a matrix of points or distances.
type input struct {
	graph   *csr.Graph
	matrix  *loaders.Matrix
	format  string
	notices []string
}

// readingGrace lets a file that is nearly read still give bounds after a stop.
const readingGrace = 500 * time.Millisecond

// readInput returns context.Canceled soon after ctx ends, even if the input stalls.
func readInput(ctx context.Context, file string, options loaders.Options) (input, error) {
	reading, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(readingGrace, stop) })()

	return abandonWhenDone(reading, func(ctx context.Context) (input, error) {
		if options.As == "distances" || options.As == "points" {
			return readMatrix(ctx, file, options)
		}
		return readGraph(ctx, file, options)
	})
}

// abandonWhenDone returns when ctx ends, even if read waits on a pipe.
func abandonWhenDone[T any](ctx context.Context, read func(context.Context) (T, error)) (T, error) {
	var (
		loaded, nothing T
		err             error
		done            = make(chan struct{})
	)
	go func() {
		defer close(done)
		loaded, err = read(ctx)
	}()
	select {
	case <-done:
		return loaded, err
	case <-ctx.Done():
		return nothing, ctx.Err()
	}
}

func readGraph(ctx context.Context, file string, options loaders.Options) (_ input, err error) {
	var loaded *loaders.Loaded
	if file == "-" {
		loaded, err = loaders.ReadGraph(ctx, os.Stdin, options)
	} else {
		loaded, err = loaders.ReadGraphFile(ctx, file, options)
	}
	if err != nil {
		return input{}, err
	}
	return input{graph: loaded.Graph, format: loaded.Format, notices: loaded.Notices}, nil
}

func readMatrix(ctx context.Context, file string, options loaders.Options) (_ input, err error) {
	var matrix *loaders.Matrix
	if file == "-" {
		matrix, err = loaders.ReadMatrix(ctx, os.Stdin, options)
	} else {
		matrix, err = loaders.ReadMatrixFile(ctx, file, options)
	}
	if err != nil {
		return input{}, err
	}
	return input{matrix: matrix, format: matrix.Format, notices: matrix.Notices}, nil
}
