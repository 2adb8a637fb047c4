package main

import (
	"cmp"
	"context"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/loaders"
)

// nodeFileFlags name the parts of one data set.
var nodeFileFlags = []string{"edges", "features", "labels", "split"}

// nodeDataFlags are those of every command that reads a graph with features and labels.
func nodeDataFlags() []cli.Flag {
	// Models take no lengths.
	edgeFlags := slices.DeleteFunc(inputFlags(), func(flag cli.Flag) bool {
		return slices.Contains([]string{"as", "weighted", "length"}, flag.Names()[0])
	})
	return slices.Concat([]cli.Flag{
		&cli.StringFlag{Name: "edges", Usage: "read the graph from `FILE`", DefaultText: "DATA/edges.csv"},
		&cli.StringFlag{Name: "features", Usage: "read the nodes' features from `FILE`: a table, .npy or .npz", DefaultText: "DATA/features.csv"},
		&cli.StringFlag{Name: "labels", Usage: "read the nodes' classes from `FILE`: a table or .npy", DefaultText: "DATA/labels.csv"},
		&cli.StringFlag{
			Name:        "label-column",
			Usage:       "take the classes from the `COLUMN` with this heading or position, or the array with this name",
			DefaultText: guessed,
		},
		&cli.StringFlag{Name: "split", Usage: "read from `FILE` whether each node is train, val or test", DefaultText: "DATA/split.csv"},
		&cli.StringFlag{
			Name:        "node-header",
			Usage:       "whether the features, labels and split have headings, as --header says for the edges: `yes|no`",
			DefaultText: guessed,
		},
		&cli.StringFlag{Name: "node-names", Usage: "whether the first column of the features names the nodes: `yes|no`", DefaultText: guessed},
		cacheFlag(),
		&cli.StringFlag{Name: "as", Usage: "what the file of edges holds: `graph`, or for --threshold and --knn distances, correlations or points"},
	}, edgeFlags)
}

// readNodeData reads a folder, a graph file, a Planetoid prefix or a downloaded set, and tells
// its notices. The name may be empty if --edges is given.
func (c *call) readNodeData(name string) (*dataset.Nodes, error) {
	return c.readNodesOrPoints(name, true)
}

// readNodesOrPoints also reads features without a graph, unless edges are needed.
func (c *call) readNodesOrPoints(name string, needsEdges bool) (*dataset.Nodes, error) {
	data, err := c.loadNodeData(name, needsEdges)
	if err != nil {
		return nil, err
	}
	return c.useNodeData(data)
}

// loadNodeData is the part of readNodeData that tells nothing.
func (c *call) loadNodeData(name string, needsEdges bool) (*loaders.NodeData, error) {
	graph, err := c.inputOptions()
	if err != nil {
		return nil, err
	}
	options := loaders.NodeOptions{
		Edges:       c.String("edges"),
		Features:    c.String("features"),
		Labels:      c.String("labels"),
		Split:       c.String("split"),
		Header:      c.Word("node-header"),
		Names:       c.Word("node-names"),
		LabelColumn: c.String("label-column"),
		Graph:       graph,
		Stdin:       os.Stdin,

		MayLackEdges: !needsEdges,
	}
	if err := options.Validate(); err != nil {
		return nil, exit.Usage(err)
	}
	hasEdges := name != "" || options.Edges != "" || options.JoinsFeatures()
	switch {
	case !hasEdges && options.Features == "":
		return nil, exit.Usagef("name a data set, or give --edges")
	case !hasEdges && needsEdges:
		return nil, exit.Usagef("name a data set, or give --edges: only mlp and hypmlp classify points without a graph")
	}
	path, err := c.resolveDataSet(name)
	if err != nil {
		return nil, err
	}
	return read(c, cmp.Or(name, options.Edges, options.Features), func(ctx context.Context) (*loaders.NodeData, error) {
		return loaders.ReadNodeData(ctx, path, options)
	})
}

func (c *call) useNodeData(data *loaders.NodeData) (*dataset.Nodes, error) {
	// These notices name their own files.
	c.console.NoticeAbout("", data.Notices...)
	return &data.Nodes, c.files.Reads(data.Files...)
}
