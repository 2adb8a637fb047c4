package loaders

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/hyptool/hyptool/dataset"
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
	// Stdin, if it is set, is what the path "-" stands for.
	Stdin io.Reader
}

// Validate reports a value that no file could satisfy.
func (o NodeOptions) Validate() error {
	switch {
	case !isAmong(o.Header, "", "yes", "no"):
		return fmt.Errorf("node-header is %q: use yes or no", o.Header)
	case !isAmong(o.Names, "", "yes", "no"):
		return fmt.Errorf("node-names is %q: use yes or no", o.Names)
	case !isAmong(o.Graph.As, "", "graph"):
		return fmt.Errorf("as is %q: the edges must be a graph", o.Graph.As)
	}
	return o.Graph.Validate()
}

// NodeData is a graph with data on its nodes, and an account of how it was read.
type NodeData struct {
	dataset.Nodes
	// Notices say what was dropped, ignored or guessed. Each starts with a file's path.
	Notices []string
	// Files are the paths of the data set's files.
	Files []string
}

// ReadNodeData reads a data set folder, a graph file, or the Planetoid files with a prefix
// such as "planetoid/ind.cora". The path may be empty if options.Edges is set.
// docs/data.md gives the layouts.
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
	r := &nodeReader{ctx: ctx, options: options}
	prefix, err := r.findFiles(path)
	if err != nil {
		return nil, inFile(path, err)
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
	return &NodeData{*nodes, r.notices, r.files}, nil
}

// nodeReader reads the files of one data set.
type nodeReader struct {
	ctx     context.Context
	options NodeOptions
	nodes   *nodeSet
	files   []string
	notices
}

// inFile adds the file's name to an error about its content.
func inFile(path string, err error) error {
	if _, hasPath := errors.AsType[*fs.PathError](err); hasPath {
		return err
	}
	if _, isContent := errors.AsType[*InputError](err); isContent {
		return &fs.PathError{Op: "read", Path: path, Err: err}
	}
	return err
}

func (n *notices) noticeIn(path string, more notices) {
	for _, notice := range more {
		n.notice("%s: %s", path, notice)
	}
}

func readPart[T any](r *nodeReader, path string, options Options, read contentReader[T]) (result *T, err error) {
	if r.files = append(r.files, path); path == "-" && r.options.Stdin != nil {
		result, err = readStream(r.ctx, r.options.Stdin, options, read)
	} else {
		result, err = readFile(r.ctx, path, options, read)
	}
	return result, inFile(path, err)
}

// readNodeFile reads a file with a row for each node, and finds the rows' nodes.
func (r *nodeReader) readNodeFile(path string, read contentReader[nodeFile]) (*nodeFile, error) {
	if path == "" {
		return nil, nil
	}
	file, err := readPart(r, path, Options{Header: r.options.Header, Decimal: r.options.Graph.Decimal}, read)
	if err != nil {
		return nil, err
	}
	file.path = path
	return file, inFile(path, r.nodes.join(file))
}

func (r *nodeReader) readFiles() (*dataset.Nodes, error) {
	edges, err := readPart(r, r.options.Edges, r.options.Graph, readGraph)
	if err != nil {
		return nil, err
	}
	r.nodes = newNodeSet(r.options.Edges, edges)
	features, err := r.readNodeFile(r.options.Features, r.readFeatures)
	if err != nil {
		return nil, err
	}
	labels, err := r.readNodeFile(r.options.Labels, r.cellReader(labelColumn))
	if err != nil {
		return nil, err
	}
	split, err := r.readNodeFile(r.options.Split, r.cellReader(splitColumn))
	if err != nil {
		return nil, err
	}

	graph, ids, err := r.nodes.sorted(r.ctx)
	if err != nil {
		return nil, inFile(r.options.Edges, err)
	}
	nodes := &dataset.Nodes{Graph: graph}
	r.noticeIn(r.options.Edges, r.nodes.notices)
	for i, file := range []*nodeFile{features, labels, split} {
		if file == nil {
			continue
		}
		for row, node := range file.nodes {
			file.nodes[row] = ids[node]
		}
		if err := [...]func(*nodeFile, *dataset.Nodes) error{setFeatures, setLabels, setSplit}[i](file, nodes); err != nil {
			return nil, inFile(file.path, err)
		}
		r.noticeIn(file.path, file.notices)
	}
	return nodes, nil
}
