package loaders

import (
	"cmp"
	"context"
	"io"
	"os"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/nodefile"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

// NodeOptions names files singly, and overrides what ReadNodeData would work out from
// their content. The zero value overrides nothing.
type NodeOptions struct {
	// Edges, Features, Labels and Split are paths. Each replaces the folder's own file.
	Edges, Features, Labels, Split string
	// Graph says how to read the edges. Its Decimal also holds for the features.
	Graph Options
	// Header says whether the first row of the other files holds headings: "yes" or "no".
	Header string
	// Names says whether the first column of the features names the nodes: "yes" or "no".
	Names string
	// LabelColumn chooses the labels in a table, by heading or by position from 1, or in a .npz
	// file by the array's name. Without a file of labels, the table is that of the features.
	LabelColumn string
	// MayLackEdges lets features alone be a data set, whose graph has no edges. They are named by
	// Features, or are a folder's. With Graph.As "points", the path may be their file.
	MayLackEdges bool
	// Stdin, if it is set, is what the path "-" stands for.
	Stdin io.Reader
}

// Validate reports a value that no file could satisfy.
func (o NodeOptions) Validate() error {
	switch {
	case !lists.IsAmong(o.Header, "", "yes", "no"):
		return fault.Unusablef("node-header is %q: use yes or no", o.Header)
	case !lists.IsAmong(o.Names, "", "yes", "no"):
		return fault.Unusablef("node-names is %q: use yes or no", o.Names)
	case !o.Graph.GivesGraph() && !o.isPoints():
		return fault.Unusablef("as is %q: the edges must be a graph, which Options.Threshold or Options.KNN can make",
			o.Graph.As)
	}
	return o.Graph.Validate()
}

func (o NodeOptions) isPoints() bool {
	return o.MayLackEdges && o.Edges == "" && o.Graph.As == "points" && !o.Graph.GivesGraph()
}

// JoinsFeatures reports whether the graph is to be made of the features, taken as points, where no
// data set is named: Graph.Threshold or Graph.KNN is set, and Edges is not.
func (o NodeOptions) JoinsFeatures() bool {
	return o.Edges == "" && o.Features != "" && stream.Options(o.Graph).ChoosesEdges() &&
		lists.IsAmong(o.Graph.As, "", "points")
}

// NodeData is a graph with data on its nodes, and an account of how it was read.
type NodeData struct {
	dataset.Nodes
	// Notices say what was dropped, ignored or guessed. Each starts with a file's path.
	Notices []string
	// Files are the paths of the data set's files.
	Files []string
}

// ReadNodeData reads a data set folder, a graph file, a .npz file that holds a whole data set,
// or the Planetoid files with a prefix such as "planetoid/ind.cora". The folder may be one of
// MUSAE's or Geom-GCN's. The path may be empty if options.Edges is set. docs/data.md gives the layouts.
//
// The order of rows does not matter: nodes are put in the order of their names, in which
// the last number counts by its value. So where row i is node i, that is its ID too. Classes
// are in the same order, or in that of their values if all are numbers. Features that are
// mostly 0 come in compressed rows.
//
// Bad content gives an *InputError inside an *fs.PathError that names the file. If ctx
// ends, it returns ctx's error.
func ReadNodeData(ctx context.Context, path string, options NodeOptions) (*NodeData, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	if path == "" && options.JoinsFeatures() {
		options.Edges = options.Features
		options.Graph.As = "points"
		options.Graph.Header = cmp.Or(options.Graph.Header, options.Header)
	}
	info, err := os.Stat(path)
	isFile := path != "" && (err != nil || !info.IsDir())
	if options.isPoints() && (isFile && options.Features != "" || len(options.Graph.Columns) > 0) {
		return nil, fault.Unusablef("points are the features, with all their columns of numbers: " +
			"drop NodeOptions.Features and Options.Columns")
	}
	if options.isPoints() && isFile {
		options.Features, path = path, ""
		options.Header = cmp.Or(options.Header, options.Graph.Header)
	}
	data, err := nodefile.Read(ctx, path, nodefile.Options{
		Edges:       options.Edges,
		Features:    options.Features,
		Labels:      options.Labels,
		Split:       options.Split,
		Graph:       stream.Options(options.Graph),
		Header:      options.Header,
		Names:       options.Names,
		LabelColumn: options.LabelColumn,
		Stdin:       options.Stdin,

		MayLackEdges: options.MayLackEdges,
	})
	return (*NodeData)(data), exported(err)
}

// ReadLinkSplits reads a table of pairs of the nodes of g, with headings. Two columns
// have the nodes. One headed "edge" or "label" has 1 for an edge and 0 for a negative; without it,
// all are edges. Each column whose heading starts with "split" is a split, with train, val, test or none.
func ReadLinkSplits(ctx context.Context, path string, g *csr.Graph) ([]dataset.LinkSplit, error) {
	splits, err := readFile(ctx, path, Options{}, nodefile.LinkSplitsReader(g))
	if err != nil {
		return nil, err
	}
	return *splits, nil
}

// WriteNodeData writes a data set folder, whole or not at all: edges.csv, and those of
// features.csv, labels.csv and split.csv for which there is data. The files are bare:
// nodes go by their IDs, node i has line i+1, and there are no headings. So the names of
// nodes and features, and the lengths of edges, are not kept. split.csv has a column for each split.
//
// It replaces a data set that it wrote, which a hidden file of checksums shows. A folder that holds
// anything else, or a file that was changed since, is refused with an *fs.PathError that is
// fs.ErrExist. If ctx ends, it returns ctx's error.
func WriteNodeData(ctx context.Context, folder string, nodes *dataset.Nodes) error {
	return exported(nodefile.Write(ctx, folder, nodes))
}
