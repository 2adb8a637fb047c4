// Package nodefile reads and writes data sets: a graph, and its nodes' features, labels and split.
package nodefile

import (
	"context"
	"io"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/loaders/internal/graphfile"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

// Options has the fields of loaders.NodeOptions, which documents them.
type Options struct {
	Edges, Features, Labels, Split string
	Graph                          stream.Options
	Header                         string
	Names                          string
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
	problem.Notices
}

func readPart[T any](r *nodeReader, path string, options stream.Options, read stream.ContentReader[T],
) (result *T, err error) {
	r.files = append(r.files, path)
	if path == "-" && r.options.Stdin != nil {
		result, err = stream.Read(r.ctx, r.options.Stdin, options, read)
	} else {
		result, err = stream.ReadFile(r.ctx, path, options, read)
	}
	return result, problem.InFile(path, err)
}

// readNodeFile reads a file with a row for each node, and finds the rows' nodes.
func (r *nodeReader) readNodeFile(path string, read stream.ContentReader[nodeFile]) (*nodeFile, error) {
	if path == "" {
		return nil, nil
	}
	file, err := readPart(r, path, stream.Options{Header: r.options.Header, Decimal: r.options.Graph.Decimal}, read)
	if err != nil {
		return nil, err
	}
	file.path = path
	return file, problem.InFile(path, r.nodes.join(file))
}

func (r *nodeReader) readFiles() (*dataset.Nodes, error) {
	edges, err := readPart(r, r.options.Edges, r.options.Graph, graphfile.Read)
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
		return nil, problem.InFile(r.options.Edges, err)
	}
	nodes := &dataset.Nodes{Graph: graph}
	r.NoticeIn(r.options.Edges, r.nodes.Notices)
	for i, file := range []*nodeFile{features, labels, split} {
		if file == nil {
			continue
		}
		for row, node := range file.nodes {
			file.nodes[row] = ids[node]
		}
		if err := [...]func(*nodeFile, *dataset.Nodes) error{setFeatures, setLabels, setSplit}[i](file, nodes); err != nil {
			return nil, problem.InFile(file.path, err)
		}
		r.NoticeIn(file.path, file.Notices)
	}
	return nodes, nil
}
