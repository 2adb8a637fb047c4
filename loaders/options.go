package loaders

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/loaders/internal/graphfile"
	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/matrixfile"
	"github.com/hyptool/hyptool/loaders/internal/period"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

// Options overrides what a reader would work out from the content. The zero value
// overrides nothing. A format ignores the options that it has no use for.
type Options struct {
	// Format is one of adjlist, csv, csv-matrix, cyjs, dimacs, dl, dot, edgelist, gdf, gexf,
	// gml, graph6, graphml, konect, lgl, metis, mtx, newick, nexus, node-link, npy, npz, pajek,
	// parquet, phylip, safetensors, sif, snap, sparse6, tgf, tntp, tsv, word2vec, xlsx and
	// text (columns apart by blanks).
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
	// name. It implies Weighted, except with Threshold or KNN.
	WeightColumn string
	// As says what the file holds: "graph", "distances", "correlations" or "points".
	As string
	// KeepShortest lets a repeated edge have several lengths, and keeps the least.
	KeepShortest bool
	// Bipartite keeps the two columns of an edge list, or a matrix's rows and columns,
	// apart: names get the prefixes "left:" and "right:".
	Bipartite bool
	// Decimal is the decimal mark, "point" or "comma". The other groups thousands.
	Decimal string
	// Select picks one of several things: a graph, a PHYLIP matrix or a sheet by its position
	// from 1, or by name a sheet, a file in an archive, or an array in a .npz or safetensors file.
	Select string

	// Length takes the weights as strengths s, and turns them into lengths: "inverse" is 1/s,
	// "neglog" −ln s and "complement" 1 − s. A strength of 0 is no edge.
	Length string
	// Threshold, if set, makes a graph of the pairs at this distance or less, or of this strength
	// or correlation or more. The weights of a file of edges are then strengths.
	Threshold *float64
	// KNN, unless it is 0, makes a graph that joins each node to so many of its nearest or strongest,
	// within any Threshold. Of equals, the node that comes first wins.
	//
	// A graph that either makes keeps every node, and has lengths only with Weighted or Length.
	KNN int
	// Metric is the distance of points for Threshold and KNN: "euclidean", which is the default,
	// "angular" or "poincare".
	Metric string
	// Memory, unless it is 0, limits the bytes of a graph that is made from a matrix or from points.
	Memory int64

	// GroupBy names the column of a table that says which graph a row belongs to, by heading or
	// by position from 1. Read gives all the groups; other calls need Select.
	GroupBy string
	// Window groups rows by their period in TimeColumn, which holds numbers or ISO dates and times.
	// It is a size such as "3600", "1h" or "7d". Periods start at its multiples, from 0 or from 1970 in UTC.
	Window, TimeColumn string
}

// HasLengths reports whether a graph that is read with these options has lengths.
func (o Options) HasLengths() bool { return stream.Options(o).HasLengths() }

// GivesGraph reports whether Read gives graphs with these options, and not matrices.
func (o Options) GivesGraph() bool {
	return !stream.Options(o).IsMatrix() || stream.Options(o).ChoosesEdges()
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
	case !lists.IsAmong(o.As, "", "graph", "distances", "correlations", "points"):
		return fault.Unusablef("as is %q: use graph, distances, correlations or points", o.As)
	case !lists.IsAmong(o.Decimal, "", "point", "comma"):
		return fault.Unusablef("decimal is %q: use point or comma", o.Decimal)
	case positionErr == nil && position < 1:
		return fault.Unusablef("select is %d: graphs count from 1", position)
	case len(o.Columns) > 0 && isGraph && (len(o.Columns) != 2 || o.Columns[0] == o.Columns[1]):
		return fault.Unusablef("columns is %q: name two different columns, as in 1,2 or source,target", o.Columns)
	}
	return cmp.Or(o.validateEdges(), o.validateGroups())
}

func (o Options) validateEdges() error {
	switch {
	case !lists.IsAmong(o.Length, "", "inverse", "neglog", "complement"):
		return fault.Unusablef("Options.Length is %q: give inverse, neglog or complement", o.Length)
	case o.Length != "" && lists.IsAmong(o.As, "distances", "points"):
		return fault.Unusablef("Options.Length is for strengths, not for Options.As=%s", o.As)
	case o.Length != "" && !o.GivesGraph():
		return fault.Unusablef("Options.Length is for graphs: " +
			"make one of the correlations with Options.Threshold or Options.KNN")
	case o.Threshold != nil && (math.IsNaN(*o.Threshold) || math.IsInf(*o.Threshold, 0)):
		return fault.Unusablef("Options.Threshold is %v: give a finite number", *o.Threshold)
	case o.Threshold != nil && *o.Threshold < 0 && lists.IsAmong(o.As, "distances", "points"):
		return fault.Unusablef("Options.Threshold is %v, and no distance is negative", *o.Threshold)
	case o.Threshold != nil && math.Abs(*o.Threshold) > 1 && o.As == "correlations":
		return fault.Unusablef("Options.Threshold is %v: give a correlation, from -1 to 1", *o.Threshold)
	case o.KNN < 0:
		return fault.Unusablef("Options.KNN is %d: give 1 or more", o.KNN)
	case !lists.IsAmong(o.Metric, "", "euclidean", "angular", "poincare"):
		return fault.Unusablef("Options.Metric is %q: give euclidean, angular (the metric of cosine similarity) or poincare",
			o.Metric)
	case o.Metric != "" && o.As != "points":
		return fault.Unusablef("Options.Metric is for points: give Options.As=points too")
	}
	return nil
}

func (o Options) validateGroups() error {
	switch {
	case o.Window != "" && o.TimeColumn == "":
		return fault.Unusablef("Options.Window needs the column of times: give Options.TimeColumn too")
	case o.Window == "" && o.TimeColumn != "":
		return fault.Unusablef("Options.TimeColumn needs the size of a period: give Options.Window too")
	case stream.Options(o).HasGroups() && lists.IsAmong(o.As, "distances", "correlations"):
		return fault.Unusablef("Options.GroupBy and Options.Window are for edges and points, not for %s", o.As)
	case o.Window == "":
		return nil
	}
	if _, err := period.New(o.Window); err != nil {
		return fault.Unusablef("Options.Window is %.60q: %v", o.Window, err)
	}
	return nil
}

// formatNames returns what Options.Format may be, in order.
func formatNames() []string {
	names := slices.Concat(graphfile.FormatNames(), matrixfile.FormatNames())
	slices.Sort(names)
	return slices.Compact(names)
}
