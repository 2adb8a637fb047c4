// Package loaders reads graphs, points, distances and data sets from files as people save
// them, and writes graphs and data sets. docs/input.md and docs/data.md give the rules.
//
// A misread file still gives a plausible δ. So a reader says what it dropped or
// ignored, and where a file is ambiguous it stops and names the option that settles
// it, by its command-line flag.
package loaders

import (
	"context"
	"io"

	"github.com/hyptool/hyptool/csr"
)

// Loaded is a graph and an account of how it was read.
type Loaded struct {
	Graph *csr.Graph
	// Format is the name of the format, as Options.Format takes it.
	Format string
	// Notices say what was dropped, ignored or guessed, for the user to read.
	Notices []string
}

// ReadGraph reads a graph in any of the formats, which it tells by content, also
// from inside gzip, bzip2, tar and zip. Directions, loops and repeated edges are
// dropped. Nodes are numbered in order of appearance. Time and memory are linear in
// the size of the graph.
//
// Bad content gives an *InputError. If ctx ends, it returns ctx's error as soon as
// r lets it.
func ReadGraph(ctx context.Context, r io.Reader, options Options) (*Loaded, error) {
	return readStream(ctx, r, options, readGraph)
}

// ReadGraphFile is ReadGraph for the named file. The name settles what the content
// leaves open, and leads to the files in which OGB keeps its counts.
func ReadGraphFile(ctx context.Context, path string, options Options) (*Loaded, error) {
	return readFile(ctx, path, options, readGraph)
}

func readGraph(s source) (*Loaded, error) {
	c := newCollector(s)
	if err := c.read(); err != nil {
		return nil, err
	}
	return c.finish()
}

func (c *collector) read() error {
	if c.holdsArrays() {
		return readGraphArrays(c)
	}
	return readGraphText(c)
}
