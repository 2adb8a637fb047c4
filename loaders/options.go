package loaders

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/loaders/internal/graphfile"
	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/matrixfile"
)

// Options overrides what a reader would work out from the content. The zero value
// overrides nothing. A format ignores the options that it has no use for.
type Options struct {
	// Format is one of adjlist, csv, csv-matrix, dimacs, dot, edgelist, gexf, gml,
	// graph6, graphml, konect, metis, mtx, node-link, npy, npz, pajek, snap, sparse6,
	// tsv and text (columns apart by blanks).
	Format string
	// Columns names the two columns that hold the ends of an edge, by their headings
	// or by their positions from 1. For points and distances it names all the columns
	// of numbers, and also takes ranges such as "2-769".
	Columns []string
	// Header says whether the first row holds headings: "yes" or "no".
	Header string
	// Comments says whether a line such as "#tag b" is a comment, "yes", or an edge, "no".
	// With a blank after the # or %, it is always a comment.
	Comments string
	// Weighted keeps the file's weights as edge lengths.
	Weighted bool
	// WeightColumn names the weights by heading, position from 1, or attribute
	// name. It implies Weighted.
	WeightColumn string
	// As says what the file holds: "graph", "distances" or "points".
	As string
	// KeepShortest lets a repeated edge have several lengths, and keeps the least.
	KeepShortest bool
	// Bipartite keeps the two columns of an edge list, or a matrix's rows and columns,
	// apart: names get the prefixes "left:" and "right:".
	Bipartite bool
	// Decimal is the decimal mark, "point" or "comma". The other groups thousands.
	Decimal string
	// Select picks one of several things: a graph by its position from 1, or by name
	// a file in an archive or an array in a .npz file.
	Select string
}

// Validate reports a value that no file could satisfy.
func (o Options) Validate() error {
	position, positionErr := strconv.Atoi(o.Select)
	isGraph := lists.IsAmong(o.As, "", "graph")
	switch {
	case o.Format != "" && !slices.Contains(formatNames(), o.Format):
		return fault.Unusablef("unknown format %q: use one of %s", o.Format, strings.Join(formatNames(), ", "))
	case !lists.IsAmong(o.Header, "", "yes", "no"):
		return fault.Unusablef("header is %q: use yes or no", o.Header)
	case !lists.IsAmong(o.Comments, "", "yes", "no"):
		return fault.Unusablef("comments is %q: use yes or no", o.Comments)
	case !lists.IsAmong(o.As, "", "graph", "distances", "points"):
		return fault.Unusablef("as is %q: use graph, distances or points", o.As)
	case !lists.IsAmong(o.Decimal, "", "point", "comma"):
		return fault.Unusablef("decimal is %q: use point or comma", o.Decimal)
	case positionErr == nil && position < 1:
		return fault.Unusablef("select is %d: graphs count from 1", position)
	case len(o.Columns) > 0 && isGraph && (len(o.Columns) != 2 || o.Columns[0] == o.Columns[1]):
		return fault.Unusablef("columns is %q: name two different columns, as in 1,2 or source,target", o.Columns)
	}
	return nil
}

// formatNames returns what Options.Format may be, in order.
func formatNames() []string {
	names := slices.Concat(graphfile.FormatNames(), matrixfile.FormatNames())
	slices.Sort(names)
	return slices.Compact(names)
}
