// Package nodefile reads and writes data sets: a graph, and its nodes' features, labels and split.
package nodefile

import (
	"bytes"
	"context"
	"io"
	"slices"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/loaders/internal/arrays"
	"github.com/hyptool/hyptool/loaders/internal/graphfile"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

// Options has the fields of loaders.NodeOptions, which documents them.
type Options struct {
	Edges, Features, Labels, Split string
	Graph                          stream.Options
	Header                         string
	Names                          string
	LabelColumn                    string
	MayLackEdges                   bool
	Stdin                          io.Reader
}

// NodeData has the fields of loaders.NodeData, which documents them.
type NodeData struct {
	dataset.Nodes
	Notices []string
	Files   []string
}

// Read is loaders.ReadNodeData, for options that are valid.
func Read(ctx context.Context, path string, options Options) (*NodeData, error) {
	r := &nodeReader{ctx: ctx, options: options}
	prefix, err := r.findFiles(path)
	if err != nil {
		return nil, problem.InFile(path, err)
	}
	var nodes *dataset.Nodes
	if prefix != "" {
		nodes, err = r.readPlanetoid(prefix)
	} else {
		nodes, err = r.readFiles()
	}
	if err != nil {
		return nil, err
	}
	return &NodeData{Nodes: *nodes, Notices: r.Notices, Files: r.files}, nil
}

// nodeReader reads the files of one data set.
type nodeReader struct {
	ctx     context.Context
	options Options
	nodes   *nodeSet
	files   []string
	// splitPaths are the files of a data set that has one for each split.
	splitPaths []string
	// bundledNames, if there are any, name the rows of the arrays that came with the edges.
	bundledNames []string
	// features is set once they are read.
	features *nodeFile
	// input is what was read of Stdin, if several parts are in it.
	input bytes.Buffer
	problem.Notices
}

func readPart[T any](r *nodeReader, path string, options stream.Options, read stream.ContentReader[T],
) (result *T, err error) {
	r.files = append(r.files, path)
	if path == "-" && r.options.Stdin != nil {
		result, err = stream.Read(r.ctx, r.stdin(), options, read)
	} else {
		result, err = stream.ReadFile(r.ctx, path, options, read)
	}
	return result, problem.InFile(path, err)
}

// stdin starts from the beginning again, if the features' table may hold the labels or the split too.
func (r *nodeReader) stdin() io.Reader {
	o := r.options
	if o.Features != "-" || o.LabelColumn == "" && o.Labels != "-" && o.Split != "-" && o.Edges != "-" {
		return o.Stdin
	}
	return io.MultiReader(bytes.NewReader(r.input.Bytes()), io.TeeReader(o.Stdin, &r.input))
}

// readNodeFile reads a file with a row for each node, and finds the rows' nodes. Without
// a path, it takes what came with the edges, which may be nothing.
func (r *nodeReader) readNodeFile(path string, read stream.ContentReader[nodeFile], bundled *nodeFile,
) (file *nodeFile, err error) {
	switch {
	case path != "":
		options := stream.Options{Header: r.options.Header, Decimal: r.options.Graph.Decimal}
		if r.options.arePoints(path) {
			options.Select = r.options.Graph.Select
		}
		file, err = readPart(r, path, options, withNodeNames(read))
		if err != nil {
			return nil, err
		}
		file.path = path
		if r.features != nil && file.rows == r.features.rows && isSameFile(path, r.features.path) && file.lines != nil {
			// A row is one node, whatever each reader has taken for the column of names.
			file.names, file.nodes = r.features.names, slices.Clone(r.features.nodes)
			return file, nil
		}
	case bundled != nil:
		file = bundled
		file.path = r.options.Edges
		if r.bundledNames != nil && file.rows != len(r.bundledNames) {
			return nil, file.locate(problem.At(0, "there are %s for %s: give a row for each node",
				problem.Count(file.rows, "row"), problem.Count(len(r.bundledNames), "node")))
		}
		file.names = r.bundledNames
		file.areNamesExact = true
	default:
		return nil, nil
	}
	return file, file.locate(r.nodes.join(file))
}

// withNodeNames lets an array of names, if there is one, say which node each row is.
func withNodeNames(read stream.ContentReader[nodeFile]) stream.ContentReader[nodeFile] {
	return func(s stream.Source) (*nodeFile, error) {
		f, err := read(s)
		if err != nil || !s.HoldsNamedArrays() {
			return f, err
		}
		f.names, err = (&arrays.File{Source: &s}).NodeNames(f.rows)
		f.areNamesExact = true
		return f, err
	}
}

// readLabels looks among the features, if a column is asked for and there is no other table.
func (r *nodeReader) readLabels(bundled *nodeFile) (*nodeFile, error) {
	path := r.options.Labels
	if path == "" && bundled == nil && r.options.LabelColumn != "" {
		path = r.options.Features
		if path == "" {
			return nil, problem.InFile(r.options.Edges, problem.At(0, "there is no table of labels for "+
				"NodeOptions.LabelColumn to choose from: name one with NodeOptions.Labels"))
		}
	}
	return r.readNodeFile(path, r.readLabelCells, bundled)
}

// readSplits returns the files that hold splits, in order.
func (r *nodeReader) readSplits(bundled *splitArrays) (files []*nodeFile, err error) {
	paths := r.splitPaths
	var fromEdges *nodeFile
	switch {
	case r.options.Split != "":
		paths = []string{r.options.Split}
	case bundled != nil:
		paths = []string{""}
		fromEdges, err = bundled.asFile(r.nodes.rowCount())
		if err != nil {
			return nil, problem.InFile(r.options.Edges, err)
		}
	}
	for _, path := range paths {
		file, err := r.readNodeFile(path, r.readSplitCells, fromEdges)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

// readEdges gives points without a graph an empty one, to which their rows add the nodes.
func (r *nodeReader) readEdges() (*bundle, error) {
	if r.options.Edges != "" {
		return readPart(r, r.options.Edges, r.options.Graph, r.readBundle)
	}
	none := new(graphfile.Edges)
	none.Graph = new(csr.Builder).Graph()
	return &bundle{Edges: none}, nil
}

// arePointsAlone reports whether features may stand in for the edges.
func (o *Options) arePointsAlone() bool { return o.MayLackEdges && o.Features != "" }

// arePoints reports whether a file has the features, and is also the input that Graph describes.
func (o *Options) arePoints(path string) bool {
	return isSameFile(path, o.Features) && (o.Edges == "" || o.Graph.As == "points" && isSameFile(path, o.Edges))
}

// checkLeak refuses labels that were among the coordinates of the points that became the graph.
func (o *Options) checkLeak(labels *nodeFile) error {
	isNumber := func(cell string) bool { return table.IsNumber([]byte(cell)) }
	// Coordinates never include text, or a column that is headed as labels are.
	if o.Graph.As != "points" || len(o.Graph.Columns) > 0 || o.LabelColumn == "" || table.IsLabelHeading([]byte(o.LabelColumn)) ||
		labels.lines == nil || !isSameFile(labels.path, o.Edges) || !slices.ContainsFunc(labels.cells, isNumber) {
		return nil
	}
	return fault.Unusablef("the labels are among the features, and must not decide the edges: " +
		"name the columns that do with Options.As=points and Options.Columns")
}

func (r *nodeReader) readFiles() (*dataset.Nodes, error) {
	edges, err := r.readEdges()
	if err != nil {
		return nil, err
	}
	r.nodes = newNodeSet(r.options.Edges, edges.Edges)
	features, err := r.readNodeFile(r.options.Features, r.readFeatures, edges.features)
	if err != nil {
		return nil, err
	}
	r.features = features
	labels, err := r.readLabels(edges.labels)
	if err == nil && labels != nil {
		err = r.options.checkLeak(labels)
	}
	if err != nil {
		return nil, err
	}
	splits, err := r.readSplits(edges.splits)
	if err != nil {
		return nil, err
	}

	if r.nodes.firstRow.Doubt != nil {
		return nil, problem.InFile(r.options.Edges, r.nodes.firstRow.Doubt)
	}
	graph, ids, err := r.nodes.sorted(r.ctx)
	if err != nil {
		return nil, problem.InFile(r.options.Edges, err)
	}
	nodes := &dataset.Nodes{Graph: graph}
	r.NoticeIn(r.options.Edges, r.nodes.Notices)
	setters := []func(*nodeFile, *dataset.Nodes) error{setFeatures, setLabels, addSplits}
	for i, file := range append([]*nodeFile{features, labels}, splits...) {
		if file == nil {
			continue
		}
		for row, node := range file.nodes {
			file.nodes[row] = ids[node]
		}
		set := setters[min(i, len(setters)-1)]
		if err := set(file, nodes); err != nil {
			return nil, file.locate(err)
		}
		r.NoticeIn(file.path, file.Notices)
	}
	return nodes, nil
}
