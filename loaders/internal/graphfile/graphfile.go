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
	c := newCollector(s)
	if err := c.read(); err != nil {
		return nil, err
	}
	return c.finish()
}

func (c *collector) read() error {
	if c.HoldsArrays() {
		return readGraphArrays(c)
	}
	return readGraphText(c)
}
