package loaders

import (
	"context"
	"io"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/loaders/internal/graphfile"
	"github.com/hyptool/hyptool/loaders/internal/graphwriter"
	"github.com/hyptool/hyptool/loaders/internal/matrixfile"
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
// the size of the graph. With Options.Threshold or Options.KNN it also makes a graph
// from a matrix or from points, in time that is quadratic in their number.
//
// Bad content gives an *InputError. If ctx ends, it returns ctx's error as soon as
// r lets it.
func ReadGraph(ctx context.Context, r io.Reader, options Options) (*Loaded, error) {
	result, err := readStream(ctx, r, options, matrixfile.ReadGraph)
	return (*Loaded)(result), err
}

// ReadGraphFile is ReadGraph for the named file. The name settles what the content
// leaves open, and leads to the files in which OGB keeps its counts.
func ReadGraphFile(ctx context.Context, path string, options Options) (*Loaded, error) {
	result, err := readFile(ctx, path, options, matrixfile.ReadGraph)
	return (*Loaded)(result), err
}

// Hierarchy is a graph whose edges have kept their directions.
type Hierarchy struct {
	Loaded
	// Rows has the IDs of a child and of one of its ancestors for each edge in the file, but for loops.
	Rows [][2]int32
}

// ReadHierarchy is ReadGraph for edges that lead from a child to an ancestor, or with parentFirst the other
// way. Headings such as "child" and "parent" say by themselves which is which. A row whose ancestor is
// empty names a root; under such headings, so do NA, null and their like, unless they are nodes.
func ReadHierarchy(ctx context.Context, r io.Reader, options Options, parentFirst bool) (*Hierarchy, error) {
	return hierarchyOf(readStream(ctx, r, options, graphfile.HierarchyReader(parentFirst)))
}

// ReadHierarchyFile is ReadHierarchy for the named file.
func ReadHierarchyFile(ctx context.Context, path string, options Options, parentFirst bool) (*Hierarchy, error) {
	return hierarchyOf(readFile(ctx, path, options, graphfile.HierarchyReader(parentFirst)))
}

func hierarchyOf(read *graphfile.Hierarchy, err error) (*Hierarchy, error) {
	if err != nil {
		return nil, err
	}
	return &Hierarchy{Loaded: Loaded(read.Loaded), Rows: read.Rows}, nil
}

// ReadPairs reads a file with two nodes of a graph in each row, in any form that an edge
// list may have. Unlike ReadGraph, it keeps the rows' order, and loops and repeats.
func ReadPairs(ctx context.Context, path string, g *csr.Graph) ([][2]int32, error) {
	return orNoPairs(readFile(ctx, path, Options{As: "graph"}, graphfile.PairsReader(g)))
}

// ReadPairsFrom is ReadPairs for a stream.
func ReadPairsFrom(ctx context.Context, r io.Reader, g *csr.Graph) ([][2]int32, error) {
	return orNoPairs(readStream(ctx, r, Options{As: "graph"}, graphfile.PairsReader(g)))
}

func orNoPairs(pairs *[][2]int32, err error) ([][2]int32, error) {
	if err != nil {
		return nil, err
	}
	return *pairs, nil
}

// WriteGraph writes a graph as "edgelist", "csv", "graphml", "dot", "mtx", "npz" or, if it has
// no cycle, "newick". ReadGraph gives back the same names, edges, isolated nodes and lengths,
// but a graph with no edges only from an edge list or npz, and from Newick one tree at a time.
// The notices say what other programs will see differently.
//
// A name that the format cannot hold, or that its usual readers would take for another,
// gives an *InputError, before anything is written.
// If ctx ends, it returns ctx's error.
func WriteGraph(ctx context.Context, w io.Writer, g *csr.Graph, format string) (notices []string, err error) {
	notices, err = graphwriter.Write(ctx, w, g, format, graphwriter.Extras{})
	return notices, exported(err)
}
