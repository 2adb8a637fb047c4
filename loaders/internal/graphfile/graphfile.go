// Package graphfile reads graphs. Each format has a file, and a line in the list of formats.go.
// Its reader hands nodes and edges to a collector, which applies the rules that all formats share.
package graphfile

import (
	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

// Loaded has the fields of loaders.Loaded, which documents them.
type Loaded struct {
	Graph   *csr.Graph
	Format  string
	Notices []string
}

// Read reads a graph in any of the formats.
func Read(s stream.Source) (*Loaded, error) {
	all, err := newCollector(s).readAll(false)
	if err != nil {
		return nil, err
	}
	return &all.Loaded, nil
}

// FirstRow tells of a first edge whose names never recur, which may have been headings.
type FirstRow struct {
	// Notice is the one of the graph's notices that says so, or is empty.
	Notice string
	// Doubt, if set, is the error to give unless something else settles the matter.
	Doubt error
}

// Edges is a graph whose first row the other files of a data set may settle.
type Edges struct {
	Loaded
	FirstRow
}

// ReadEdges is Read for a data set's graph.
func ReadEdges(s stream.Source) (*Edges, error) {
	c := newCollector(s)
	c.leavesFirstRow = true
	all, err := c.readAll(false)
	if err != nil {
		return nil, err
	}
	return &Edges{Loaded: all.Loaded, FirstRow: c.firstRow}, nil
}

func (c *collector) read() error {
	if c.HoldsArrays() {
		return readGraphArrays(c)
	}
	return readGraphText(c)
}
