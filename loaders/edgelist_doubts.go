package loaders

import (
	"math"
	"slices"
	"strconv"

	"github.com/hyptool/hyptool/csr"
)

// This file looks for signs that a table was not meant as it has been read.

// tooManyForChance is the fewest rows in which a pattern counts as meant.
const tooManyForChance = 8

// doubtEnds questions the guess that the first two columns are the ends of an edge.
func (r *edgeListReader) doubtEnds(rows []row) error {
	if r.isNamed || r.options.Format != "" || r.collector.format != "" {
		return nil
	}
	if r.options.As == "" && inMost(rows, r.hasFractions) {
		return errorAt(rows[0].number, "fractions, as in %.40q, make unlikely names: give --as points if each row is a point, "+
			"--as graph if they are names, or --columns if the ends of an edge are elsewhere", rows[0].first())
	}
	if r.skip > 0 || r.width < 3 || !inAll(rows, func(other row) bool { return len(other.fields) == r.width }) {
		return nil
	}
	if err := doubtThirdColumn(rows); err != nil {
		return err
	}
	if len(rows) >= tooManyForChance && isCounting(cellsOf(rows, 0), "") && !slices.ContainsFunc(cellsOf(rows, 2), isFraction) {
		r.notice("took column 1 as nodes, though it counts up like an index: --columns 2,3 leaves it out")
	}
	return nil
}

// doubtThirdColumn stops if that column may hold an end of the edge: if it has names of
// the first two, or if one of those is a mere mark, as in "a -> b" and "e 1 2".
func doubtThirdColumn(rows []row) error {
	third := cellsOf(rows, 2)
	for end := range 2 {
		cells, others := cellsOf(rows, end), cellsOf(rows, 1-end)
		names := indexOf(cells)
		isName := func(cell []byte) bool {
			_, found := names[view(cell)]
			return found && !isValue(cell)
		}
		isBesideMark := len(rows) > 1 && len(indexOf(others)) == 1 && !isNumber(others[0]) &&
			inAll(cells, isNumber) == inAll(third, isNumber) && 2*len(indexOf(third)) > len(names)
		if isBesideMark || slices.ContainsFunc(third, isName) {
			return errorAt(rows[0].number, "in rows such as %.40q, column 3 could be an end of the edge: give --columns %d,3 or --columns 1,2; "+
				"if names hold the separator, quote them", rows[0].first(), end+1)
		}
	}
	return nil
}

func (r *edgeListReader) hasFractions(candidate row) bool {
	if len(candidate.fields) <= max(r.ends[0], r.ends[1]) {
		return false
	}
	from, to := candidate.fields[r.ends[0]], candidate.fields[r.ends[1]]
	return isNumber(from) && isNumber(to) && (isFraction(from) || isFraction(to))
}

// doubtErrorCells warns once of names that a spreadsheet has replaced.
func (r *edgeListReader) doubtErrorCells(line int, ends ...[]byte) {
	if end := slices.IndexFunc(ends, isErrorCell); end >= 0 && !r.hasErrorCells {
		r.hasErrorCells = true
		r.notice("took %.20q on line %d as a node, though it is a spreadsheet's error and may stand for several", ends[end], line)
	}
}

// doubtSpellings warns of names that are kept apart, but may be meant as one node:
// pandas writes a column that once had a gap as 1.0, and the other as 1.
func (r *edgeListReader) doubtSpellings(g *csr.Graph) *csr.Graph {
	const mostCompared = 1000
	unusual := map[string]int64{}
	for id := int64(0); id < int64(g.NodeCount()) && len(unusual) < mostCompared; id++ {
		if usual := usualSpelling(g.Name(id)); usual != "" {
			unusual[usual] = id
		}
	}
	for id := int64(0); id < int64(g.NodeCount()) && len(unusual) > 0; id++ {
		if other, found := unusual[g.Name(id)]; found {
			r.notice("kept %.40q and %.40q apart, though they spell one number in two ways", g.Name(id), g.Name(other))
			break
		}
	}
	return g
}

// usualSpelling returns a whole number in its plain digits, unless it is so already.
func usualSpelling(name string) string {
	if !isDigit(name[0]) {
		return ""
	}
	if _, isDigits := wholeNumber([]byte(name)); isDigits && (name[0] != '0' || name == "0") {
		return ""
	}
	if value, ok := parseFloat([]byte(name)); ok && value == math.Trunc(value) && value < 1<<53 {
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	return ""
}

const firstRowIsApart = "took the first row as an edge, though neither"

// doubtFirstRow warns of a first edge that may be headings, or counts.
func (r *edgeListReader) doubtFirstRow(g *csr.Graph) *csr.Graph {
	// The counts themselves may have added two nodes.
	counts, _ := wholeNumbers(r.sample[0].first())
	areCounts := len(counts) == 2 && r.rows > 4 && counts[1] == r.rows-1 && counts[0] >= g.NodeCount()-2
	switch first, second := g.Name(0), g.Name(1); {
	case areCounts:
		r.notice("took the first row as an edge, though it could count the nodes and edges: give --header yes if it does")
	case g.HasEdgeBetween(0, 1) && g.From(0).Len() == 1 && g.From(1).Len() == 1 && !isNumber([]byte(first)):
		r.notice(firstRowIsApart+" %.60q nor %.60q recurs: give --header yes if they are headings", first, second)
	}
	return g
}

// doubtLaterHeadings warns of what joining several files leaves behind.
func (r *edgeListReader) doubtLaterHeadings(g *csr.Graph) *csr.Graph {
	from, to := view(r.headings.fields[r.ends[0]]), view(r.headings.fields[r.ends[1]])
	for id := range int64(g.NodeCount()) {
		if g.Name(id) == from && g.Name(id+1) == to && g.HasEdgeBetween(id, id+1) {
			r.notice("took a later row of %.40q and %.40q as an edge: remove it if it repeats the headings", from, to)
		}
	}
	return g
}
