package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/loaders"
)

func nodeDataFlags() []cli.Flag {
	const guessed = "from the content"
	// Models take no lengths.
	edgeFlags := slices.DeleteFunc(inputFlags(), func(flag cli.Flag) bool {
		return !slices.Contains([]string{"format", "columns", "header", "decimal", "bipartite", "select"}, flag.Names()[0])
	})
	return slices.Concat([]cli.Flag{
		&cli.StringFlag{Name: "edges", Usage: "read the graph from `FILE`", DefaultText: "DATA/edges.csv"},
		&cli.StringFlag{Name: "features", Usage: "read the nodes' features from `FILE`: a table, .npy or .npz", DefaultText: "DATA/features.csv"},
		&cli.StringFlag{Name: "labels", Usage: "read the nodes' classes from `FILE`: a table or .npy", DefaultText: "DATA/labels.csv"},
		&cli.StringFlag{Name: "split", Usage: "read from `FILE` whether each node is train, val or test", DefaultText: "DATA/split.csv"},
		&cli.StringFlag{Name: "node-header", Usage: "whether the features, labels and split have headings, as --header says for the edges: `yes|no`", DefaultText: guessed},
		&cli.StringFlag{Name: "node-names", Usage: "whether the first column of the features names the nodes: `yes|no`", DefaultText: guessed},
		cacheFlag(),
		&cli.StringFlag{Name: "as", Usage: "take edges that look like points or distances as a `graph`"},
	}, edgeFlags)
}

// readNodeData reads a folder, a graph file, a Planetoid prefix or a downloaded set. The name
// may be empty if --edges is given. An error is a usageError, or a status that has been explained.
// No output of the command may replace one of the files.
func readNodeData(c *cli.Context, name string) (*dataset.Nodes, error) {
	graph, err := inputOptions(c)
	if err != nil {
		return nil, err
	}
	options := loaders.NodeOptions{
		Edges: c.String("edges"), Features: c.String("features"), Labels: c.String("labels"), Split: c.String("split"),
		Header: strings.ToLower(c.String("node-header")), Names: strings.ToLower(c.String("node-names")), Graph: graph, Stdin: os.Stdin,
	}
	if err := options.Validate(); err != nil {
		return nil, usageError{err}
	}
	if name == "" && options.Edges == "" {
		return nil, usagef("name a data set, or give --edges")
	}
	path, err := resolveDataSet(c, name)
	if err != nil {
		return nil, err
	}
	data, err := readTelling(c.Context, cmp.Or(name, options.Edges), func(ctx context.Context) (*loaders.NodeData, error) {
		return loaders.ReadNodeData(ctx, path, options)
	})
	if err != nil {
		return nil, err
	}
	for _, flag := range []string{"output", "embeddings"} {
		if err := checkUnused(flag, c.String(flag), data.Files); err != nil {
			return nil, err
		}
	}
	tellNotices(data.Notices)
	return &data.Nodes, nil
}

// readTelling shows that data is being read, and explains a failure. Its error is a status.
func readTelling[T any](ctx context.Context, name string, read func(context.Context) (T, error)) (T, error) {
	progress := startProgress(printable(name), time.Now())
	data, err := abandonWhenDone(ctx, read)
	progress.stop()
	if err == nil {
		return data, nil
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return data, explainStop(err)
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		name = pathErr.Path
	}
	return data, convertFailure(name, cause(err), statusBadInput)
}

// tellNotices is for notices that name their files.
func tellNotices(notices []string) {
	for _, notice := range notices {
		fmt.Fprintf(os.Stderr, "hyptool: %s\n", printable(withFlags(notice)))
	}
}
