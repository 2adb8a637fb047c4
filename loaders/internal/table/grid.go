package table

import (
	"bytes"
	"slices"

	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

// Grid is a table of numbers, perhaps with headings and row names: points, distances
// or an adjacency matrix.
type Grid struct {
	*Table
	// Headings has one for each column, or is empty.
	Headings Row
	// Data is the part of the sample below the titles and headings.
	Data  []Row
	Width int
	// Columns are those of the numbers, and NameColumn that of the row names, or -1.
	Columns    []int
	NameColumn int
	// Ignored has the other columns, less those that are empty.
	Ignored []int
	// Fields has the row that is being read.
	Fields [][]byte
	problem.Notices
}

// FindGrid works out a table's layout, from a sample that is not empty. If isSquare,
// the rows and the columns stand for the same things.
func FindGrid(t *Table, options stream.Options, isSquare bool) (*Grid, error) {
	g := &Grid{Table: t, NameColumn: -1, Width: UsualWidth(t.Sample)}
	full := slices.DeleteFunc(slices.Clone(t.Sample), func(r Row) bool { return len(r.Fields) != g.Width })
	// A column is of numbers unless the last rows, which are no titles, mostly say not.
	last := full[min(len(full)/2, MaxTitleRows+1):]
	var numeric []int
	for column := range g.Width {
		if lists.InMost(last, func(r Row) bool { return IsValue(r.Fields[column]) }) {
			numeric = append(numeric, column)
		}
	}
	start := slices.IndexFunc(t.Sample, func(r Row) bool { return g.isData(r, numeric) })
	if start < 0 || start > MaxTitleRows+1 {
		return nil, problem.At(t.Sample[0].Number, "there are no rows of numbers, only rows such as %.40q: "+
			"give a row for each point, or drop Options.As", t.Sample[0].First())
	}
	g.findHeadings(g.firstBelowHeadings(start, numeric), options.Header, isSquare)
	if len(g.Data) == 0 {
		return nil, problem.At(g.Headings.Number, "there are no numbers below the headings: "+
			"give Options.Header=no if they are a row of numbers")
	}
	g.sortColumns(numeric, isSquare)
	if len(options.Columns) > 0 {
		return g, g.chooseColumns(options.Columns)
	}
	return g, nil
}

// UsualWidth is the commonest, and of equals the one that comes last.
func UsualWidth(rows []Row) (width int) {
	counts := map[int]int{}
	for _, r := range rows {
		counts[len(r.Fields)]++
		if counts[len(r.Fields)] >= counts[width] {
			width = len(r.Fields)
		}
	}
	return width
}

// isData tolerates a few bad cells, so that they are reported and not taken as headings.
func (g *Grid) isData(r Row, numeric []int) bool {
	numbers, words := 0, 0
	for _, column := range numeric {
		switch {
		case column >= len(r.Fields) || len(r.Fields[column]) == 0:
		case IsValue(r.Fields[column]):
			numbers++
		default:
			words++
		}
	}
	isShort := len(r.Fields) < g.Width && (numbers <= 2 || !lists.InAll(r.Fields, IsNumber))
	return numbers > words && !isShort
}

// firstBelowHeadings moves the start of the data up over rows with some numbers, if a row
// with none stands above them. Those are then points with bad cells, and no headings.
func (g *Grid) firstBelowHeadings(start int, numeric []int) int {
	for above := start - 1; above >= 0 && len(g.Sample[above].Fields) == g.Width; above-- {
		if r := g.Sample[above]; !slices.ContainsFunc(numeric, func(column int) bool {
			return IsNumber(r.Fields[column])
		}) {
			if IsTitle(r, g.Sample[start]) {
				break
			}
			return above + 1
		}
	}
	return start
}

func (g *Grid) findHeadings(start int, header string, isSquare bool) {
	rows := g.Sample
	couldHead := func(r Row) bool { return len(r.Fields) == g.Width || len(r.Fields) == g.Width-1 }
	above := start - 1
	if above > 0 && rows[above].IsRule() {
		above--
	}
	isTextAbove := above >= 0 && couldHead(rows[above]) && !IsTitle(rows[above], rows[start])
	switch {
	case header == "no":
		start = 0
	case isTextAbove:
		g.Headings = rows[above]
	case header == "yes" || start+1 < len(rows) && g.areNumberedHeadings(rows[start], rows[start+1:], isSquare):
		g.Headings = rows[start]
		start = start + 1
	}
	g.Data = rows[start:]
	if titles := start - min(len(g.Headings.Fields), 1); titles > 0 {
		g.Notice("skipped %s above the numbers", problem.Count(titles, "row"))
	}
	if g.Headings.Fields == nil {
		return
	}
	g.Notice("took line %d as headings (Options.Header=no reads it as numbers)", g.Headings.Number)
	fields := slices.Clone(g.Headings.Fields)
	if len(fields) < g.Width && len(g.Data) > 0 && LacksCorner(g.Headings, g.Data[:1]) {
		fields = slices.Insert(fields, 0, nil)
	}
	g.Headings.Fields = append(fields, make([][]byte, max(g.Width-len(fields), 0))...)
}

// IsTitle recognises a row with one cell, where those below have more.
func IsTitle(r, below Row) bool {
	return len(below.Fields) > 1 && len(r.Fields) > 0 && len(r.Fields[0]) > 0 && AllEmpty(r.Fields[1:])
}

// areNumberedHeadings tells headings that are numbers from a first row of data.
func (g *Grid) areNumberedHeadings(first Row, below []Row, isSquare bool) bool {
	if len(first.Fields) < 2 {
		return false
	}
	if LacksCorner(first, below) {
		return true
	}
	corner := first.Fields[0]
	hasFirst := func(r Row) bool { return len(r.Fields) > 0 && len(r.Fields[0]) > 0 }
	// A gap or a word above fractions is a bad cell of the first point, and no corner.
	if lists.InAll(below, hasFirst) &&
		(len(first.Fields) > 2 && IsCounting(first.Fields[1:], "") ||
			!slices.ContainsFunc(CellsOf(below, 0), IsFraction)) &&
		(len(corner) == 0 || !IsValue(corner) && lists.InAll(below, func(r Row) bool { return IsNumber(r.Fields[0]) })) {
		return true
	}
	// pandas numbers the columns from 0, and writes every float with a point.
	skip := 0
	if !IsValue(corner) {
		skip = 1
	}
	if !IsCounting(first.Fields[skip:], "") || len(first.Fields)-skip < 2 {
		return false
	}
	hasFloats := func(r Row) bool {
		return len(r.Fields) > skip &&
			lists.InAll(r.Fields[skip:], func(cell []byte) bool { return bytes.ContainsAny(cell, ".,e") })
	}
	if lists.InAll(below, hasFloats) {
		return true
	}
	if !isSquare {
		g.Notice("took line %d as a point, though it counts up like headings: give Options.Header=yes if it is",
			first.Number)
	}
	return false
}

// IsUnlikeEdges reports whether a grid is too wide or too regular for an edge list.
func (g *Grid) IsUnlikeEdges() bool {
	const widestEdgeList = 4
	width := len(g.Columns)
	isFull := func(r Row) bool { return len(r.Fields) == g.Width }
	if width < 3 || !lists.InMost(g.Data, isFull) || !lists.InAll(g.Data, isFull) && len(g.Data) < SampleRows/2 {
		return false
	}
	cell := func(i, j int) []byte { return g.Data[i].Fields[g.Columns[j]] }
	value := func(i, j int) float64 {
		value, _ := new(Numbers).Parse(0, cell(i, j))
		return value
	}
	if width > widestEdgeList {
		return true
	}
	if !g.IsWhole || len(g.Data) != width {
		return false
	}
	isBinary, isDistances := true, true
	for i := range width {
		for j := range width {
			isBinary = isBinary && (value(i, j) == 0 || value(i, j) == 1)
			isDistances = isDistances && bytes.Equal(cell(i, j), cell(j, i)) && value(i, i) == 0
		}
	}
	return width == widestEdgeList || isBinary || isDistances
}

// PromisedRows reads word2vec's first line, which counts the rows and the columns.
func (g *Grid) PromisedRows() (rows, line int) {
	first := g.Sample[0]
	if counts, _ := WholeNumbers(first.First()); len(counts) == 2 && counts[1] == len(g.Columns) &&
		first.Number < g.Data[0].Number && g.Width > 2 {
		return counts[0], first.Number
	}
	return 0, 0
}
