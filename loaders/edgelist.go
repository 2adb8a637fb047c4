package loaders

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/internal/blankline"
)

const (
	isolatedPrefix = "# isolated:"
	// quotedEdgeList heads an edge list whose rows are all edges, and whose names may be quoted.
	quotedEdgeList = "# hyptool edge list"
)

func isOwnEdgeList(t text) bool {
	return isVerbatimEdgeList(t) || bytes.HasPrefix(t.head, []byte(quotedEdgeList))
}

func isVerbatimEdgeList(t text) bool { return bytes.HasPrefix(t.head, []byte(blankline.Heading)) }

// edgeListReader reads a table that has an edge in each row.
type edgeListReader struct {
	*collector
	table
	layout
	fields [][]byte
	// weight is the column of lengths, or -1.
	weight int
	// Lines before this number hold titles and headings.
	firstEdgeLine int
	// size is what a size line says, while the edges agree with it.
	size *sizeLine
	// only is the range of rows to read, of the seen so far, if it is not all of them.
	only *[2]int
	seen int
	// doubtful counts the comments that would also pass for edges.
	doubtful, firstDoubtful       int
	hasApostrophes, hasErrorCells bool
	// blankNames has the nodes that blank lines name. They wait, to come after those of the edges.
	blankNames [][]byte
	blankLines blankline.Decoder
}

// readGraphTable reads an edge list or an adjacency matrix.
func readGraphTable(c *collector, t text) error {
	r := &edgeListReader{collector: c, weight: -1}
	c.isBipartite = c.options.Bipartite
	r.onLine = r.findBlankName
	if err := r.recogniseCollection(t); err != nil {
		return err
	}
	if err := r.open(t, c.options.Format, r.addComment); err != nil {
		return err
	}
	c.prefersCommas = r.separator == ';'
	if len(r.sample) > 0 {
		find := row.usualEnds
		if c.lineage != nil {
			find = row.lineageEnds
		}
		var err error
		if r.layout, err = findLayout(r.sample, c.options, find); err != nil {
			return err
		}
		if matrix, err := r.findMatrix(); err != nil {
			return err
		} else if matrix != nil {
			return readAdjacencyMatrix(c, matrix)
		}
		if err := r.settleColumns(t); err != nil {
			return err
		}
	}
	if c.format == "" {
		c.format = r.table.format("edgelist")
	}
	if err := r.readRows(); err != nil {
		return err
	}
	return r.finishRows()
}

func (r *edgeListReader) settleColumns(t text) (err error) {
	if r.ends[0] == r.ends[1] {
		return errorAt(r.headings.number, "the headings %.40q do not say which columns are the ends of an edge: give --columns, as in --columns 1,2, "+
			"or --as points if each row is a point", r.headings.first())
	}
	if r.lineage != nil {
		r.heedHeadings()
	}
	if r.titles > 0 {
		r.notice("skipped %s above the edges", count(r.titles, "row"))
		r.sample = r.sample[r.titles:]
		r.firstEdgeLine = r.sample[0].number
	}
	if r.skip > 0 {
		r.firstEdgeLine = r.headings.number + 1
		r.notice("took line %d as headings (--header no reads it as an edge)", r.headings.number)
	}
	if r.skip > 1 {
		r.notice("skipped %s above the headings", count(r.skip-1, "row"))
	}
	if r.skip > 0 && r.skip < len(r.sample) && r.sample[r.skip].isRule() {
		r.notice("skipped the dashes on line %d", r.sample[r.skip].number)
		r.firstEdgeLine, r.skip = r.sample[r.skip].number+1, r.skip+1
	}
	rows := r.sample[r.skip:]
	if len(rows) == 0 {
		return nil
	}
	if r.skip == 0 && r.size == nil && r.options.Format == "" && r.options.Header == "" {
		r.findSizeLine(t)
	}
	if err := r.doubtEnds(rows); err != nil {
		return err
	}
	if r.options.Weighted && r.weight < 0 && r.width > 2 {
		r.weight, err = r.weightColumn(rows, r.options.WeightColumn)
	}
	if r.skip == 0 && r.options.Header == "" && len(rows[0].fields) > r.ends[0] && isSavetxtNumber(string(rows[0].fields[r.ends[0]])) {
		r.lastSteps = append(r.lastSteps, shortenSavetxtNames)
	}
	return err
}

func (r *edgeListReader) readRows() error {
	isPairs := r.width == 2 && max(r.ends[0], r.ends[1]) == 1 && !r.options.Weighted && r.size == nil && r.only == nil &&
		(r.lineage == nil || !r.lineage.isHeaded)
	for source := r.table.source; ; {
		if isPairs && len(r.opening) == 0 && r.fault == nil {
			if first, second := source.nextPlainPair(r.separator); first != nil {
				fields := [2][]byte{first, second}
				if err := r.add(source.number, fields[r.ends[0]], fields[r.ends[1]], 1); err != nil {
					return err
				}
				continue
			}
		}
		l, ok, err := r.next()
		if ok {
			err = r.addLine(l)
		}
		if !ok || err != nil {
			return err
		}
	}
}

func (r *edgeListReader) addLine(l line) (err error) {
	if trimmed := skipBlanks(l.text); r.isComment(trimmed) {
		return r.addComment(line{l.number, trimmed})
	}
	if l.number < r.firstEdgeLine {
		return nil
	}
	var dictionary, weight []byte
	if r.fields, dictionary, err = r.split(r.fields[:0], l.text); err != nil {
		return errorAt(l.number, "%v", err)
	}
	if allEmpty(r.fields) {
		return nil
	}
	if len(r.fields) != r.width || len(r.fields) <= max(r.ends[0], r.ends[1]) {
		if err := r.checkWidth(l.number); err != nil {
			return err
		}
	}
	ends := [2][]byte{r.fields[r.ends[0]], r.fields[r.ends[1]]}
	if r.lineage != nil {
		if isRoot, err := r.settleLineage(l.number, &ends); isRoot {
			return err
		}
	}
	from, to := ends[0], ends[1]
	if len(from) == 0 || len(to) == 0 {
		return errorAt(l.number, "an end of the edge is empty: fill it in, or name the right columns with --columns")
	}
	if from[0] == '#' || to[0] == '#' {
		r.doubtErrorCells(l.number, from, to)
	}
	r.hasApostrophes = r.hasApostrophes || from[0] == '\'' || to[0] == '\''
	if r.seen++; r.only != nil && (r.seen <= r.only[0] || r.seen > r.only[1]) {
		return nil
	}
	if r.size != nil {
		r.size.observe(from, to)
	}
	if len(dictionary) > len("{}") {
		var found attributes
		eachItem(dictionary, func(key, value []byte) { found = r.with(found, view(key), view(value)) })
		return r.attributedEdge(l.number, from, to, found)
	}
	if r.weight >= 0 && r.weight < len(r.fields) {
		weight = r.fields[r.weight]
	}
	return r.weightedEdge(l.number, from, to, weight)
}

// checkWidth decides whether a row of unusual width can still be trusted.
func (r *edgeListReader) checkWidth(number int) error {
	have := len(r.fields)
	switch {
	case have == 1:
		return errorAt(number, "%.60q is one name, and an edge needs two: mend the line, start it with # if it is a comment, "+
			"write %q for a node without edges, or give --format adjlist for an adjacency list", r.fields[0], isolatedPrefix+" NAME")
	case have <= max(r.ends[0], r.ends[1]):
		return errorAt(number, "there is no column %d, only %d: mend the line, or check --columns", max(r.ends[0], r.ends[1])+1, have)
	case len(r.options.Columns) > 0 || r.collector.format == "konect":
	case r.separator != blanks && (have < r.width && r.skip > 0 || have > r.width && allEmpty(r.fields[r.width:])):
		// Spreadsheets drop and add empty cells at the end of a row.
	default:
		return errorAt(number, "the row has %d fields and the first has %d: if rows list neighbours, give --format adjlist or --format metis; "+
			"if names hold the separator, quote them; if the other fields do not matter, give --columns %d,%d",
			have, r.width, r.ends[0]+1, r.ends[1]+1)
	}
	return nil
}

func (r *edgeListReader) addComment(l line) error {
	if name, ok := bytes.CutPrefix(l.text, []byte(isolatedPrefix)); ok {
		return r.addIsolated(l.number, bytes.Trim(name, " \t"))
	}
	if text := l.text; len(text) > 1 && !isBlank(text[1]) && !isComment(text[1:]) && r.width >= 2 {
		if fields, _, _ := split(r.fields[:0], text, r.separator); len(fields) == r.width {
			if r.doubtful++; r.doubtful == 1 {
				r.firstDoubtful = l.number
			}
		}
	}
	return nil
}

func (r *edgeListReader) addIsolated(number int, name []byte) error {
	if len(name) == 0 {
		return errorAt(number, "%q lacks the node's name", isolatedPrefix)
	}
	if name[0] == '"' {
		unquoted, rest, closed := unquote(name)
		if !closed || len(rest) > 0 {
			return errorAt(number, "%v", errQuote)
		}
		name = unquoted
	}
	r.mayLackEdges = true
	_, err := r.node(number, name)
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
		if _, err := r.node(0, name); err != nil {
			return err
		}
	}
	r.noticeJoined(&r.notices)
	if r.size != nil {
		if err := r.applySizeLine(); err != nil {
			return err
		}
	}
	switch {
	case r.weight >= 0:
		r.notice("read columns %d and %d of %d, with lengths from column %d", r.ends[0]+1, r.ends[1]+1, r.width, r.weight+1)
	case r.width > 3 || r.width == 3 && !slices.ContainsFunc(r.headings.fields, func(heading []byte) bool { return len(heading) == 0 }):
		r.notice("read columns %d and %d of %d; every edge has length 1, unless --weighted takes weights as lengths", r.ends[0]+1, r.ends[1]+1, r.width)
	}
	if r.doubtful > 0 {
		r.notice("skipped as comments %s that could be edges, from line %d on: quote a name that starts with # or %%", count(r.doubtful, "line"), r.firstDoubtful)
	}
	if r.skip == 0 && r.options.Header == "" && r.rows > 1 {
		r.lastSteps = append(r.lastSteps, r.doubtFirstRow)
	}
	if r.skip > 0 && r.width > max(r.ends[0], r.ends[1]) {
		r.lastSteps = append(r.lastSteps, r.doubtLaterHeadings)
	}
	if r.hasApostrophes && r.separator == ',' && r.isNamed {
		r.lastSteps = append(r.lastSteps, unguardFormulas)
	}
	r.lastSteps = append(r.lastSteps, r.doubtSpellings)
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
	return renamedIfDistinct(g, func(name string) string {
		if value, _ := strconv.ParseFloat(name, 64); isSavetxtNumber(name) {
			return strconv.FormatFloat(value, 'f', 0, 64)
		}
		return name
	})
}

func renamedIfDistinct(g *csr.Graph, rename func(string) string) *csr.Graph {
	if renamed, err := g.Renamed(func(id int64) string { return rename(g.Name(id)) }); err == nil {
		return renamed
	}
	return g
}
