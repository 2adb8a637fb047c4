package loaders

import (
	"compress/gzip"
	"context"
	"io"
	"path/filepath"
	"strings"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/loaders/internal/arrays"
	"github.com/hyptool/hyptool/loaders/internal/graphwriter"
)

// WriteOptions choose how WriteGraphAs writes. The zero value gives a plain edge list.
type WriteOptions struct {
	// Name is that of the file. Its ending chooses the format, and a further .gz compresses it.
	Name string
	// Format is a format of WriteGraph, in place of that of the name.
	Format string
	// Tips, if not 0, makes Newick as programs for phylogenies expect it. So many nodes, from ID 0, are
	// named, and all of those are tips: one inside the tree gets a branch of length 0. The rest lose their names.
	Tips int
	// Arrays are written beside the graph's own in the format npz, and ignored in others.
	Arrays []Array
}

// Array is one of the arrays of a .npz file.
type Array = struct {
	Name string
	// Values is a []bool, []int32, []float32, []float64 or []string.
	Values any
	// Columns, unless it is 0, makes a matrix of numbers that are given row by row.
	Columns int
}

// WriteNPZ writes arrays that numpy.load reads.
func WriteNPZ(w io.Writer, all ...Array) error { return arrays.WriteNPZ(w, all) }

// Written says what WriteGraphAs has written.
type Written struct {
	Format string `json:"format"`
	Nodes  int    `json:"nodes"`
	Edges  int    `json:"edges"`
	// Notices say what other programs will see differently.
	Notices []string `json:"notices" record:"nocsv"`
}

// Validate reports options that choose no format.
func (o WriteOptions) Validate() error {
	_, _, err := o.choose()
	return err
}

func (o WriteOptions) choose() (format string, isCompressed bool, err error) {
	name, isCompressed := strings.CutSuffix(strings.ToLower(o.Name), ".gz")
	if o.Name == "" && o.Format == "" {
		return "edgelist", false, nil
	}
	format, err = graphwriter.Choose(o.Format, filepath.Ext(name))
	return format, isCompressed, err
}

// WriteGraphAs is WriteGraph in the format, and with the compression, that a file's name asks for.
func WriteGraphAs(ctx context.Context, w io.Writer, g *csr.Graph, options WriteOptions) (Written, error) {
	format, isCompressed, err := options.choose()
	if err != nil {
		return Written{}, err
	}
	finish := func() error { return nil }
	if isCompressed {
		packer := gzip.NewWriter(w)
		w, finish = packer, packer.Close
	}
	notices, err := graphwriter.Write(ctx, w, g, format, graphwriter.Extras{Tips: options.Tips, Arrays: options.Arrays})
	if err != nil {
		return Written{}, exported(err)
	}
	return Written{Format: format, Nodes: g.NodeCount(), Edges: g.EdgeCount(), Notices: notices}, finish()
}
