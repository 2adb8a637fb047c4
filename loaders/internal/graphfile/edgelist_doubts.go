package graphfile

import (
	"slices"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

// doubtEnds questions the guess that the first two columns are the ends of an edge.
func (r *edgeListReader) doubtEnds(rows []table.Row) error {
	if r.IsNamed || r.Options.Format != "" || r.format != "" {
		return nil
	}
	if r.Options.As == "" && lists.InMost(rows, r.hasFractions) {
		return problem.At(rows[0].Number, "fractions, as in %.40q, make unlikely names: "+
			"give Options.As=points if each row is a point, "+
			"Options.As=graph if they are names, or Options.Columns if the ends of an edge are elsewhere",
			rows[0].First())
	}
	if r.IsHeaded() || r.Width < 3 ||
		!lists.InAll(rows, func(other table.Row) bool { return len(other.Fields) == r.Width }) {
		return nil
	}
	if err := doubtThirdColumn(rows); err != nil {
		return err
	}
	if len(rows) >= table.TooManyForChance && table.IsCounting(table.CellsOf(rows, 0), "") &&
		!slices.ContainsFunc(table.CellsOf(rows, 2), table.IsFraction) {
		r.Notice("took column 1 as nodes, though it counts up like an index: Options.Columns=2,3 leaves it out")
	}
	return nil
}

// doubtThirdColumn stops if that column may hold an end of the edge: if it has names of
// the first two, or if one of those is a mere mark, as in "a -> b" and "e 1 2".
func doubtThirdColumn(rows []table.Row) error {
	third := table.CellsOf(rows, 2)
	for end := range 2 {
		cells, others := table.CellsOf(rows, end), table.CellsOf(rows, 1-end)
		names := lists.IndexOf(cells)
		isName := func(cell []byte) bool {
			_, found := names[stream.View(cell)]
			return found && !table.IsValue(cell)
		}
		isBesideMark := len(rows) > 1 && len(lists.IndexOf(others)) == 1 && !table.IsNumber(others[0]) &&
			lists.InAll(cells, table.IsNumber) == lists.InAll(third, table.IsNumber) &&
			2*len(lists.IndexOf(third)) > len(names)
		if isBesideMark || slices.ContainsFunc(third, isName) {
			return problem.At(rows[0].Number, "in rows such as %.40q, column 3 could be an end of the edge: "+
				"give Options.Columns=%d,3 or Options.Columns=1,2; "+
				"if names hold the separator, quote them", rows[0].First(), end+1)
		}
	}
	return nil
}

func (r *edgeListReader) hasFractions(candidate table.Row) bool {
	if len(candidate.Fields) <= max(r.Ends[0], r.Ends[1]) {
		return false
	}
	from, to := candidate.Fields[r.Ends[0]], candidate.Fields[r.Ends[1]]
	return table.IsNumber(from) && table.IsNumber(to) && (table.IsFraction(from) || table.IsFraction(to))
}

// doubtErrorCells warns once of names that a spreadsheet has replaced.
func (r *edgeListReader) doubtErrorCells(line int, ends ...[]byte) {
	if end := slices.IndexFunc(ends, stream.IsErrorCell); end >= 0 && !r.hasErrorCells {
		r.hasErrorCells = true
		r.Notice("took %.20q on line %d as a node, though it is a spreadsheet's error and may stand for several",
			ends[end], line)
	}
}

// doubtSpellings warns of names that are kept apart, but may be meant as one node:
// pandas writes a column that once had a gap as 1.0, and the other as 1.
func (r *edgeListReader) doubtSpellings(g *csr.Graph) *csr.Graph {
	const mostCompared = 1000
	unusual := map[string]int64{}
	for id := int64(0); id < int64(g.NodeCount()) && len(unusual) < mostCompared; id++ {
		if usual := table.UsualSpelling(g.Name(id)); usual != "" {
			unusual[usual] = id
		}
	}
	for id := int64(0); id < int64(g.NodeCount()) && len(unusual) > 0; id++ {
		if other, found := unusual[g.Name(id)]; found {
			r.Notice("kept %.40q and %.40q apart, though they spell one number in two ways", g.Name(id), g.Name(other))
			break
		}
	}
	return g
}

const FirstRowIsApart = "took the first row as an edge, though neither"

// doubtFirstRow warns of a first edge that may be headings, or counts.
func (r *edgeListReader) doubtFirstRow(g *csr.Graph) *csr.Graph {
	// The counts themselves may have added two nodes.
	counts, _ := table.WholeNumbers(r.Sample[0].First())
	areCounts := len(counts) == 2 && r.rows > 4 && counts[1] == r.rows-1 && counts[0] >= g.NodeCount()-2
	switch first, second := g.Name(0), g.Name(1); {
	case areCounts:
		r.Notice("took the first row as an edge, though it could count the nodes and edges: " +
			"give Options.Header=yes if it does")
	case g.HasEdgeBetween(0, 1) && g.From(0).Len() == 1 && g.From(1).Len() == 1 && !table.IsNumber([]byte(first)):
		r.Notice(FirstRowIsApart+" %.60q nor %.60q recurs: give Options.Header=yes if they are headings", first, second)
	}
	return g
}

// doubtLaterHeadings warns of what joining several files leaves behind.
func (r *edgeListReader) doubtLaterHeadings(g *csr.Graph) *csr.Graph {
	from, to := stream.View(r.Headings.Fields[r.Ends[0]]), stream.View(r.Headings.Fields[r.Ends[1]])
	for id := range int64(g.NodeCount()) {
		if g.Name(id) == from && g.Name(id+1) == to && g.HasEdgeBetween(id, id+1) {
			r.Notice("took a later row of %.40q and %.40q as an edge: remove it if it repeats the headings", from, to)
		}
	}
	return g
}
