package graphfile

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

// This file looks for signs that a table was not meant as it has been read.

// doubtEnds questions the guess that the first two columns are the ends of an edge.
func (r *edgeListReader) doubtEnds(rows []table.Row) error {
	if r.IsNamed || r.format != "" || !lists.IsAmong(r.Options.Format, "", "csv", "tsv") {
		return nil
	}
	if r.Container == "parquet" && r.Options.As == "" && lists.InMost(rows, hasList) {
		return problem.At(0, "the table has a column of lists: give Options.As=points if each is a point, "+
			"or name the ends of an edge with Options.Columns")
	}
	isEven := lists.InAll(rows, func(other table.Row) bool { return len(other.Fields) == r.Width })
	isFirstTwo := r.Ends == [2]int{0, 1} && (!r.IsHeaded() || r.HasDefaultHeadings())
	if isFirstTwo && isEven && r.Width > 2 && !r.hasDictionary(rows[0]) {
		if err := r.DoubtEnds(rows, r.isBipartite); err != nil {
			return err
		}
	}
	if r.Options.As == "" && r.Options.Format == "" && lists.InMost(rows, r.hasFractions) {
		return problem.At(rows[0].Number, "fractions, as in %.40q, make unlikely names: "+
			"give Options.As=points if each row is a point, "+
			"Options.As=graph if they are names, or Options.Columns if the ends of an edge are elsewhere",
			rows[0].First())
	}
	if isFirstTwo && r.Width > 2 && len(rows) >= table.TooManyForChance && table.IsCounting(table.CellsOf(rows, 0), "") &&
		!slices.ContainsFunc(table.CellsOf(rows, 2), table.IsFraction) {
		r.Notice("took column 1 as nodes, though it counts up like an index: Options.Columns=2,3 leaves it out")
	}
	return nil
}

func hasList(row table.Row) bool {
	return slices.ContainsFunc(row.Fields, func(cell []byte) bool {
		return len(cell) > 1 && cell[0] == '[' && cell[len(cell)-1] == ']'
	})
}

// hasDictionary reports whether networkx wrote a row of the opening, with its attributes.
func (r *edgeListReader) hasDictionary(row table.Row) bool {
	at := slices.IndexFunc(r.Opening, func(l table.Line) bool { return l.Number == row.Number })
	_, dictionary, _ := r.Split(nil, r.Opening[at].Text)
	return dictionary != nil
}

// spacedNames is the error for a row of networkx's with over two words before the attributes.
func (r *edgeListReader) spacedNames(line int) error {
	return problem.At(line, "the names in %.40q hold spaces, so it is unclear where the first ends: "+
		"quote them, or save the graph with delimiter=\",\" or as GraphML; "+
		"if single words tell all the nodes apart, choose those, as in Options.Columns=1,%d",
		problem.Few(r.fields), len(r.fields))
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

// doubtSpellings warns of names that are kept apart, but may be meant as one node,
// such as 007 and 7.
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

// doubtCounts stops if the first row could count the nodes and the edges below it, in either order.
func (r *edgeListReader) doubtCounts(g *csr.Graph) error {
	counts, _ := table.WholeNumbers(r.Sample[0].First())
	// Among fewer edges, almost any row would fit.
	const fewestEdges = 4
	edges := r.rows - 1
	if len(counts) != 2 || edges < fewestEdges || r.format == "snap" || r.size != nil {
		return nil
	}
	// A list may give each edge in both directions, and count it once.
	isMirrored := 2*(g.EdgeCount()-1) <= edges
	isEdgeCount := func(count int) bool { return count == edges || isMirrored && 2*count == edges }
	if !slices.ContainsFunc(counts, isEdgeCount) {
		return nil
	}
	// The first row's own nodes count only if others name them.
	nodes, highest := 0, 0
	ownNodes := int64(2)
	ownEdges := 1
	if counts[0] == counts[1] && !r.isBipartite {
		ownNodes, ownEdges = 1, 0
	}
	for id := range int64(g.NodeCount()) {
		if id >= ownNodes || g.From(id).Len() > ownEdges {
			number, _ := table.WholeNumber([]byte(r.withoutSide(g.Name(id))))
			nodes++
			highest = max(highest, number)
		}
	}
	// Nodes without edges may make the count higher, even several times so if it is not itself a node.
	isPlausible := counts[0] <= 2*nodes || g.From(0).Len() <= ownEdges && counts[0] <= 2*highest
	holdsAll := nodes <= counts[0] && highest <= counts[0] && isPlausible
	if isEdgeCount(counts[1]) && (nodes == counts[0] || holdsAll) ||
		isEdgeCount(counts[0]) && nodes == counts[1] && !isMirrored {
		return problem.At(r.Sample[0].Number, "%d and %d could be an edge, or count the nodes and edges below: "+
			"give Options.Header=yes if they are counts, or Options.Header=no", counts[0], counts[1])
	}
	return nil
}

// isLonePair reports whether two nodes are joined, and to nothing else.
func isLonePair(g *csr.Graph, u, v int64) bool {
	return g.HasEdgeBetween(u, v) && g.From(u).Len() == 1 && g.From(v).Len() == 1
}

// doubtFirstRow questions a first edge whose names never recur, as headings do not. It passes if they
// look like the other names, and those are codes or often in such pairs.
func (r *edgeListReader) doubtFirstRow(g *csr.Graph) error {
	if !isLonePair(g, 0, 1) || r.format == "snap" || r.size != nil {
		return nil
	}
	first, second := r.withoutSide(g.Name(0)), r.withoutSide(g.Name(1))
	shapes := map[string]bool{}
	lonePairs := 0
	areEquallyLong := len(first) == len(second)
	areLong := true
	offsets, neighbors := g.Adjacency()
	for id := int64(2); id < int64(g.NodeCount()); id++ {
		name := r.withoutSide(g.Name(id))
		shapes[shapeOf(name)] = true
		areEquallyLong = areEquallyLong && len(name) == len(first)
		areLong = areLong && len(name) >= len("100")
		if offsets[id+1]-offsets[id] == 1 && int64(neighbors[offsets[id]]) > id &&
			isLonePair(g, id, int64(neighbors[offsets[id]])) {
			lonePairs++
		}
	}
	areAlike := len(shapes) == 0 || shapes[shapeOf(first)] && shapes[shapeOf(second)]
	areCodes := areEquallyLong || strings.ContainsAny(first+second, "0123456789")
	// pandas heads the columns 0 and 1, which only far higher ids make suspect.
	areDefault := first == "0" && second == "1" && areLong && len(shapes) > 0
	// At one edge in ten, a first row that is such a pair is as likely as headings that look like names.
	if !areAlike || areDefault || !areCodes && 10*lonePairs < g.EdgeCount()-1 {
		r.firstRow.Doubt = problem.At(r.Sample[0].Number, "neither %.60q nor %.60q recurs, so they could be headings "+
			"or an edge: give Options.Header=yes or Options.Header=no", first, second)
	}
	if r.firstRow.Doubt != nil || !table.IsNumber([]byte(first)) {
		r.firstRow.Notice = fmt.Sprintf("took the first row as an edge, though neither %.60q nor %.60q recurs: "+
			"give Options.Header=yes if they are headings", first, second)
		r.Notice("%s", r.firstRow.Notice)
	}
	return nil
}

// shapeOf reduces a name to its runs of capitals, small letters and digits, and its other marks.
func shapeOf(name string) string {
	shape := []rune(name)
	for i, r := range shape {
		switch {
		case unicode.IsUpper(r):
			shape[i] = 'A'
		case unicode.IsLetter(r):
			shape[i] = 'a'
		case unicode.IsDigit(r):
			shape[i] = '9'
		}
	}
	return string(slices.Compact(shape))
}

// doubtLaterHeadings finds what joining several files leaves behind.
func (r *edgeListReader) doubtLaterHeadings(g *csr.Graph) error {
	from, to := stream.View(r.Headings.Fields[r.Ends[0]]), stream.View(r.Headings.Fields[r.Ends[1]])
	for id := range int64(g.NodeCount()) {
		if g.Name(id) != from || g.Name(id+1) != to || !g.HasEdgeBetween(id, id+1) {
			continue
		}
		if isLonePair(g, id, id+1) && g.EdgeCount() > 1 && r.Options.Header == "" && !table.IsNumber([]byte(from)) {
			return problem.At(0, "a later row repeats the headings %.40q and %.40q: remove it, "+
				"or give Options.Header=no if all such rows are edges", from, to)
		}
		r.Notice("took a later row of %.40q and %.40q as an edge: remove it if it repeats the headings", from, to)
	}
	return nil
}
