package graphfile

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/internal/render/spreadsheet"
	"github.com/hyptool/hyptool/loaders/internal/blankline"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

const (
	isolatedPrefix = "# isolated:"
	// quotedEdgeList heads an edge list whose rows are all edges, and whose names may be quoted.
	quotedEdgeList = "# hyptool edge list"
)

func isOwnEdgeList(t stream.Text) bool {
	return isVerbatimEdgeList(t) || bytes.HasPrefix(t.Head, []byte(quotedEdgeList))
}

func isVerbatimEdgeList(t stream.Text) bool {
	return bytes.HasPrefix(t.Head, []byte(blankline.Heading))
}

// edgeListReader reads a table that has an edge in each row.
type edgeListReader struct {
	*collector
	table.Table
	table.Layout
	fields [][]byte
	// weight is the column of lengths, or -1.
	weight int
	// Lines before this number hold titles and headings.
	firstEdgeLine int
	// size is what a size line says, while the edges agree with it.
	size *sizeLine
	// only is the range of rows to read, of the seen so far, if it is not all of them.
	only                          *[2]int
	seen                          int
	hasApostrophes, hasErrorCells bool
	// blankNames has the nodes that blank lines name. They wait, to come after those of the edges.
	blankNames [][]byte
	blankLines blankline.Decoder
}

// readGraphTable reads an edge list or an adjacency matrix.
func readGraphTable(c *collector, t stream.Text) error {
	r := &edgeListReader{collector: c, weight: -1}
	c.isBipartite = c.Options.Bipartite
	r.OnLine = r.findBlankName
	r.HasTags = c.Options.Comments == "no"
	if err := r.recogniseCollection(t); err != nil {
		return err
	}
	if err := r.Open(t, c.Options.Format, r.addComment); err != nil {
		return err
	}
	c.PrefersCommas = r.Separator == ';'
	if c.Options.Comments == "" && !isOwnEdgeList(t) {
		r.FindTags()
	}
	if len(r.Sample) > 0 {
		if isMatrix, err := r.readLayout(t); isMatrix || err != nil {
			return err
		}
	}
	c.mergesSpellings = !isOwnEdgeList(t)
	if c.format == "" {
		c.format = r.Format("edgelist")
	}
	if err := r.readRows(); err != nil {
		return err
	}
	return r.finishRows()
}

// readLayout finds where the edges are, or reads the whole table if it is a matrix.
func (r *edgeListReader) readLayout(t stream.Text) (isMatrix bool, err error) {
	if r.Options.HasGroups() {
		return false, r.readGroupedLayout(t)
	}
	find := table.Row.UsualEnds
	if r.lineage != nil {
		find = table.Row.LineageEnds
	}
	r.takeCountsLine()
	r.Layout, err = r.FindLayout(r.Options, find)
	if err != nil {
		return false, err
	}
	matrix, err := r.findMatrix()
	switch {
	case err != nil:
		return true, err
	case matrix != nil && r.isEdgeIndex(matrix):
		return true, readEdgeIndex(r.collector, matrix)
	case matrix != nil:
		return true, readAdjacencyMatrix(r.collector, matrix)
	}
	return false, r.settleColumns(t)
}

func (r *edgeListReader) settleColumns(t stream.Text) (err error) {
	if r.Ends[0] == r.Ends[1] {
		return problem.At(r.Headings.Number, "the headings %.40q do not say which columns are the ends of an edge: "+
			"give Options.Columns, as in Options.Columns=%s, "+
			"or Options.As=points if each row is a point", r.Headings.First(), r.LikelyEnds())
	}
	if r.lineage != nil {
		r.heedHeadings()
	}
	r.Tell(&r.Notices, "the edges", "an edge", "Options.Header")
	if r.Start > 0 {
		r.firstEdgeLine = r.Sample[r.Start-1].Number + 1
	}
	r.Sample = r.Sample[r.Start:]
	rows := r.Sample
	if len(rows) == 0 {
		return nil
	}
	if !r.IsHeaded() && r.size == nil && r.Options.Format == "" && r.Options.Header == "" {
		r.findSizeLine(t)
	}
	if err := r.doubtEnds(rows); err != nil {
		return err
	}
	if r.Options.Weighted && r.weight < 0 && r.Width > 2 {
		r.weight, err = r.WeightColumn(rows, r.Options.WeightColumn)
	}
	if !r.IsHeaded() && r.Options.Header == "" && len(rows[0].Fields) > r.Ends[0] &&
		isSavetxtNumber(string(rows[0].Fields[r.Ends[0]])) {
		r.lastSteps = append(r.lastSteps, shortenSavetxtNames)
	}
	return err
}

func (r *edgeListReader) readRows() error {
	isPairs := r.Width == 2 && max(r.Ends[0], r.Ends[1]) == 1 && !r.Options.Weighted && r.size == nil && r.only == nil &&
		r.groups == nil && (r.lineage == nil || !r.lineage.isHeaded)
	takesNumbers := r.takesNumberedEdges()
	var room [256][2]int32
	for source := r.Lines; ; {
		if isPairs && len(r.Opening) == 0 && r.Fault == nil {
			if takesNumbers {
				if err := r.addNumberedRows(room[:]); err != nil {
					return err
				}
			}
			if first, second := source.NextPlainPair(r.Separator); first != nil {
				fields := [2][]byte{first, second}
				if err := r.add(source.Number, fields[r.Ends[0]], fields[r.Ends[1]], 1); err != nil {
					return err
				}
				continue
			}
		}
		l, ok, err := r.Next()
		if ok {
			err = r.addLine(l)
		}
		if ok && r.groups != nil {
			err = r.blameGroup(err)
		}
		if !ok || err != nil {
			return err
		}
	}
}

// takesNumberedEdges reports whether collector.add would do no more with a row than addNumberedRows does.
func (r *edgeListReader) takesNumberedEdges() bool {
	return r.Ends[0] == 0 && !r.isSkipping && !r.isBipartite && r.divert == nil && r.lineage == nil
}

// addNumberedRows adds the next rows for as long as each is two small numbers.
func (r *edgeListReader) addNumberedRows(room [][2]int32) error {
	for {
		edges := r.Lines.NextNumberPairs(r.Separator, room)
		if len(edges) == 0 {
			return nil
		}
		r.rows += len(edges)
		for _, edge := range edges {
			if edge[0] == edge[1] {
				r.loops++
			}
		}
		if err := r.checkGrowth(); err != nil {
			return err
		}
		if err := r.builder.AddNumberedEdges(edges); err != nil {
			return problem.At(r.Lines.Number, "%v", err)
		}
	}
}

func (r *edgeListReader) addLine(l table.Line) (err error) {
	if trimmed := stream.SkipBlanks(l.Text); r.IsComment(trimmed) {
		return r.addComment(table.Line{Number: l.Number, Text: trimmed})
	}
	if l.Number < r.firstEdgeLine {
		return nil
	}
	var dictionary, weight []byte
	r.fields, dictionary, err = r.Split(r.fields[:0], l.Text)
	if err != nil {
		return problem.At(l.Number, "%v", err)
	}
	if table.AllEmpty(r.fields) {
		return nil
	}
	if dictionary != nil && len(r.fields) > 2 && len(r.Options.Columns) == 0 && r.groups == nil {
		return r.spacedNames(l.Number)
	}
	if len(r.fields) != r.Width || len(r.fields) <= max(r.Ends[0], r.Ends[1]) {
		if err := r.checkWidth(l.Number); err != nil {
			return err
		}
	}
	ends := [2][]byte{r.fields[r.Ends[0]], r.fields[r.Ends[1]]}
	if r.lineage != nil {
		if isRoot, err := r.settleLineage(l.Number, &ends); isRoot {
			return err
		}
	}
	from, to := ends[0], ends[1]
	if r.groups != nil {
		if err := r.enterGroup(l.Number, from, to); err != nil || r.isSkipping {
			return err
		}
	}
	if len(from) == 0 || len(to) == 0 {
		return problem.At(l.Number, "an end of the edge is empty: "+
			"fill it in, or name the right columns with Options.Columns")
	}
	if from[0] == '#' || to[0] == '#' {
		r.doubtErrorCells(l.Number, from, to)
	}
	r.hasApostrophes = r.hasApostrophes || from[0] == '\'' || to[0] == '\''
	r.seen++
	if r.only != nil && (r.seen <= r.only[0] || r.seen > r.only[1]) {
		return nil
	}
	if r.size != nil {
		r.size.observe(from, to)
	}
	if len(dictionary) > len("{}") {
		var found attributes
		table.EachItem(dictionary, func(key, value []byte) {
			found = r.with(found, stream.View(key), stream.View(value))
		})
		return r.attributedEdge(l.Number, from, to, found)
	}
	if r.weight >= 0 && r.weight < len(r.fields) {
		weight = r.fields[r.weight]
	}
	return r.weightedEdge(l.Number, from, to, weight)
}

// checkWidth decides whether a row of unusual width can still be trusted.
func (r *edgeListReader) checkWidth(number int) error {
	have := len(r.fields)
	switch {
	case have == 1:
		return problem.At(number, "%.60q is one name, and an edge needs two: "+
			"mend the line, start it with # if it is a comment, "+
			"write %q for a node without edges, or give Options.Format=adjlist for an adjacency list",
			r.fields[0], isolatedPrefix+" NAME")
	case have <= max(r.Ends[0], r.Ends[1]):
		return problem.At(number, "there is no column %d, only %d: mend the line, or check Options.Columns",
			max(r.Ends[0], r.Ends[1])+1, have)
	case len(r.Options.Columns) > 0 || r.format == "konect":
	case r.Separator != table.Blanks &&
		(have < r.Width && r.IsHeaded() || have > r.Width && table.AllEmpty(r.fields[r.Width:])):
		// Spreadsheets drop and add empty cells at the end of a row.
	default:
		return problem.At(number, "the row has %d fields and the first has %d: "+
			"if rows list neighbours, give Options.Format=adjlist or Options.Format=metis; "+
			"if names hold the separator, quote them; if the other fields do not matter, give Options.Columns=%d,%d",
			have, r.Width, r.Ends[0]+1, r.Ends[1]+1)
	}
	return nil
}

func (r *edgeListReader) addComment(l table.Line) error {
	if name, ok := bytes.CutPrefix(l.Text, []byte(isolatedPrefix)); ok {
		return r.addIsolated(l.Number, bytes.Trim(name, " \t"))
	}
	if !table.IsTag(l.Text) || r.Options.Comments != "" || r.IsVerbatim || r.Separator == 0 {
		return nil
	}
	separator, width := r.Separator, r.Width
	if len(r.Sample) == 0 && !r.IsHeaded() {
		// All rows are comments, so none has shown the separator.
		separator = table.LikelySeparator(l.Text)
		width = 2
	}
	if fields, _, _ := table.Split(r.fields[:0], l.Text, separator); len(fields) == width && width >= 2 {
		r.keepTagged(l.Number, fields)
	}
	return nil
}

func (r *edgeListReader) addIsolated(number int, name []byte) error {
	if len(name) == 0 {
		return problem.At(number, "%q lacks the node's name", isolatedPrefix)
	}
	if name[0] == '"' {
		unquoted, rest, closed := table.Unquote(name)
		if !closed || len(rest) > 0 {
			return problem.At(number, "%v", table.ErrQuote)
		}
		name = unquoted
	}
	r.mayLackEdges = true
	id, err := r.node(number, name)
	r.markDeclared(id)
	return err
}

func (r *edgeListReader) findBlankName(text []byte) error {
	name, found := r.blankLines.Take(text)
	if !found {
		return nil
	}
	r.mayLackEdges = true
	r.blankNames = append(r.blankNames, name)
	return r.hold(len(name))
}

func (r *edgeListReader) finishRows() error {
	for _, name := range r.blankNames {
		id, err := r.node(0, name)
		if err != nil {
			return err
		}
		r.markDeclared(id)
	}
	r.NoticeJoined(&r.Notices)
	if r.size != nil {
		if err := r.applySizeLine(); err != nil {
			return err
		}
	}
	switch {
	case r.weight >= 0:
		r.Notice("read columns %d and %d of %d, with %s from column %d",
			r.Ends[0]+1, r.Ends[1]+1, r.Width, r.weightsName(), r.weight+1)
	case r.Width > 3 || r.Width == 3 &&
		!slices.ContainsFunc(r.Headings.Fields, func(heading []byte) bool { return len(heading) == 0 }):
		offer := ""
		if r.SuggestsLengths(r.Sample) {
			offer = ", unless Options.Weighted takes weights as lengths"
		}
		r.Notice("read columns %d and %d of %d; every edge has length 1%s", r.Ends[0]+1, r.Ends[1]+1, r.Width, offer)
	}
	if r.rows == 0 && len(r.tagged) > 0 {
		return r.tagged[0].refusal()
	}
	r.checks = append(r.checks, r.doubtTags)
	if !r.IsHeaded() && r.Options.Header == "" && r.rows > 1 {
		r.checks = append(r.checks, r.doubtCounts, r.doubtFirstRow)
	}
	if r.IsHeaded() && r.Width > max(r.Ends[0], r.Ends[1]) {
		r.checks = append(r.checks, r.doubtLaterHeadings)
	}
	if r.hasApostrophes && r.Separator == ',' && r.IsNamed {
		r.lastSteps = append(r.lastSteps, unguardFormulas)
	}
	if !r.builder.HasOnlySmallNumbers() {
		r.lastSteps = append(r.lastSteps, r.doubtSpellings)
	}
	return nil
}

// isSavetxtNumber recognises a whole number as numpy.savetxt spells it.
func isSavetxtNumber(name string) bool {
	if !strings.Contains(name, "e+") {
		return false
	}
	value, err := strconv.ParseFloat(name, 64)
	return err == nil && value == math.Trunc(value) && strconv.FormatFloat(value, 'e', 18, 64) == name
}

func shortenSavetxtNames(g *csr.Graph) *csr.Graph {
	return RenamedIfDistinct(g, func(name string) string {
		if value, _ := strconv.ParseFloat(name, 64); isSavetxtNumber(name) {
			return strconv.FormatFloat(value, 'f', 0, 64)
		}
		return name
	})
}

// RenamedIfDistinct leaves the graph as it is if two nodes would get one name.
func RenamedIfDistinct(g *csr.Graph, rename func(string) string) *csr.Graph {
	if renamed, err := g.Renamed(func(id int64) string { return rename(g.Name(id)) }); err == nil {
		return renamed
	}
	return g
}

// unguardFormulas undoes what the writer of CSV does for spreadsheets.
func unguardFormulas(g *csr.Graph) *csr.Graph { return RenamedIfDistinct(g, spreadsheet.Unguard) }
