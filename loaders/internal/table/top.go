package table

import (
	"bytes"
	"slices"

	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
)

// This file is the one guesser of what stands above a table's data: titles, then headings.

// Content says what a table's rows hold, which decides how unlike them headings must be.
type Content int

const (
	// Edges start with two names, so almost any row could be one.
	Edges Content = iota
	// NodeValues are a word or a number for each node, perhaps after its name.
	NodeValues
	// Coordinates are numbers, so a row of words is no data.
	Coordinates
)

// Expected is what a reader knows about a table before it looks.
type Expected struct {
	Content Content
	// Header is "yes" or "no" if the user has said whether there are headings.
	Header string
	// IsKnown, if set, recognises a row by its headings. IsAsked says that the user named them.
	IsKnown func(Row) bool
	IsAsked bool
	// IsNode recognises the name of a node. NodeValues need it.
	IsNode func(cell []byte) bool
}

// Top is what stands above a table's data.
type Top struct {
	// Headings has no fields if there are none. Row names have an empty heading if the file gives none.
	Headings Row
	// Start is the position of the first row of data, and Titles counts the rows above the headings or it.
	Start, Titles int
	// rule is the line of dashes below the headings, or 0.
	rule int
}

// IsHeaded reports whether there are headings.
func (t Top) IsHeaded() bool { return t.Headings.Fields != nil }

// Tell says what was skipped. all and one name the data, as "the edges" and "an edge" do,
// and option is the one that turns headings off.
func (t Top) Tell(n *problem.Notices, all, one, option string) {
	if t.IsHeaded() {
		n.Notice("took line %d as headings (%s=no reads it as %s)", t.Headings.Number, option, one)
	}
	if t.Titles > 0 {
		n.Notice("skipped %s above %s", problem.Count(t.Titles, "row"), all)
	}
	if t.rule > 0 {
		n.Notice("skipped the dashes on line %d", t.rule)
	}
}

type guesser struct {
	Expected
	rows  []Row
	width int
	// filled has the columns that are not empty.
	filled []int
}

// FindTop looks at a table's opening rows that are not empty.
func FindTop(rows []Row, expected Expected) Top {
	g := guesser{Expected: expected, rows: rows, width: UsualWidth(rows)}
	g.filled = FilledColumns(Row{}, rows, g.width)
	if g.Header == "no" || len(rows) == 0 || g.Content == NodeValues && len(g.filled) == 0 {
		return Top{}
	}
	for at := 0; at < min(len(rows), MaxTitleRows+1) && g.IsKnown != nil; at++ {
		if g.IsKnown(rows[at]) && g.mayStartAt(at) {
			return g.headedAt(at)
		}
	}
	start := g.firstPossibleData()
	above := start - 1
	if above > 0 && rows[above].isRule() {
		above--
	}
	switch {
	case above >= 0 && g.couldHead(rows[above], rows[start]):
		return g.headedAt(above)
	case g.Header == "yes" || g.standsOut(start):
		return g.headedAt(start)
	}
	return Top{Start: start, Titles: start}
}

func (g guesser) headedAt(at int) Top {
	top := Top{Headings: g.rows[at], Start: at + 1, Titles: at}
	if top.Start < len(g.rows) && g.rows[top.Start].isRule() && !g.isLone() {
		top.rule = g.rows[top.Start].Number
		top.Start++
	}
	data := g.rows[top.Start:]
	fields := append([][]byte{}, top.Headings.Fields...)
	if g.Content == Edges {
		// Other edges that are wider than their headings are a fault, which the reader reports.
		if lacksCorner(top.Headings, data) && countsUp(data) {
			fields = slices.Insert(fields, 0, nil)
		}
	} else {
		if len(fields) < g.width && lacksCorner(top.Headings, data[:min(len(data), 1)]) {
			fields = slices.Insert(fields, 0, nil)
		}
		fields = append(fields, make([][]byte, max(g.width-len(fields), 0))...)
	}
	top.Headings.Fields = fields
	return top
}

// isLone reports whether the table is one column of values, with no names beside it.
func (g guesser) isLone() bool { return g.Content == NodeValues && len(g.filled) == 1 }

func (g guesser) namesNode(r Row) bool {
	return g.Content == NodeValues && !g.isLone() && g.IsNode(r.Cell(g.filled[0]))
}

// valueRecurs reports whether a row's last cell is repeated below it, which a heading is not.
func (g guesser) valueRecurs(at int) bool {
	last := g.filled[len(g.filled)-1]
	return hasCell(g.rows[at+1:], last, g.rows[at].Cell(last))
}

// mayStartAt reports whether known words in a row can be headings, and the rows above it titles.
func (g guesser) mayStartAt(at int) bool {
	if g.Content == Edges {
		return g.IsAsked || areSetOff(g.rows[:at], g.rows[at])
	}
	for above := range at + 1 {
		if g.namesNode(g.rows[above]) || g.valueRecurs(above) {
			return false
		}
	}
	return true
}

// firstPossibleData returns the position of the first row that could be data.
func (g guesser) firstPossibleData() (start int) {
	last := min(len(g.rows)-1, MaxTitleRows+1)
	switch g.Content {
	case Coordinates:
		return max(firstNumbers(g.rows, g.width), 0)
	case NodeValues:
		for start < last && !g.isLone() && g.width > 1 && isLoneCell(g.rows[start]) && !g.namesNode(g.rows[start]) &&
			!lacksCorner(g.rows[start], g.rows[start+1:]) {
			start++
		}
		return start
	}
	// Text could be an edge, unless it stands above default headings or numbers.
	for start < last && isLoneCell(g.rows[start]) {
		start++
	}
	if isDefaultAboveWords(g.rows[start], g.rows[start+1:]) {
		return start
	}
	for start = last; start > 0; start-- {
		titles := g.rows[:start-1]
		text := g.rows[start-1]
		below := g.rows[start:]
		isTitle := below[0].isNumbered() && !fitsAbove(text, len(below[0].Fields))
		if isTextAboveEdges(text, below, isTitle) && (isTitle || areSetOff(titles, text)) &&
			!slices.ContainsFunc(titles, Row.isNumbered) {
			break
		}
	}
	return start
}

// couldHead tells headings from a title, for a row that is no data.
func (g guesser) couldHead(r, data Row) bool {
	if g.Content == Edges {
		return g.Header == "yes" || !data.isNumbered() || fitsAbove(r, len(data.Fields))
	}
	// A line that counts the rows and their three numbers only seems to lack a corner.
	counts, _ := WholeNumbers(r.First())
	areCounts := len(counts) == 2 && counts[1] == g.width && g.Content == Coordinates
	return fitsAbove(r, g.width) && !areCounts
}

// standsOut reports whether a row that could be data is headings all the same.
func (g guesser) standsOut(at int) bool {
	first := g.rows[at]
	below := g.rows[at+1:]
	switch {
	case first.Fields == nil || g.namesNode(first):
		return false
	case g.Content == Edges:
		return isDefaultAboveWords(first, below)
	case g.Content == Coordinates:
		return len(first.Fields) >= 2 && len(below) > 0 &&
			(lacksCorner(first, below) || hasCorner(first, below) || numbersFloats(first, below))
	}
	nameColumn, valueColumn := g.filled[0], g.filled[len(g.filled)-1]
	name, value := first.Cell(nameColumn), first.Cell(valueColumn)
	isNewWord := !IsValue(value) && !g.valueRecurs(at)
	if g.isLone() {
		// A word above words is left to the reader, who knows how many rows there should be.
		return isNewWord && lists.InAll(CellsOf(below, valueColumn), IsValue)
	}
	return IsIndexHeading(name) || IsNameHeading(name) || lacksCorner(first, below) ||
		!IsNumber(name) && (isNewWord || areNumbers(below, nameColumn))
}

// areSetOff reports whether the rows above some headings, if any, are set off from the table
// by an empty line or by their shape. Otherwise the "headings" are just another edge.
func areSetOff(above []Row, headings Row) bool {
	isOtherShape := func(r Row) bool {
		return len(r.Fields) != len(headings.Fields) || slices.ContainsFunc(r.Fields, isEmpty)
	}
	return len(above) == 0 || headings.Number > above[len(above)-1].Number+1 || slices.ContainsFunc(above, isOtherShape)
}

// isLoneCell recognises a title: a row with only its first cell.
func isLoneCell(r Row) bool { return len(r.Cell(0)) > 0 && AllEmpty(r.Fields[1:]) }

// fitsAbove reports whether a row has a heading for each of so many columns, or for all but the first.
func fitsAbove(r Row, width int) bool {
	return (len(r.Fields) == width || len(r.Fields) == width-1) && (width == 1 || !isLoneCell(r))
}

// areNumbers reports whether the rows that reach a column, the first among them, all have a number in it.
func areNumbers(rows []Row, column int) bool {
	return len(rows) > 0 && column < len(rows[0].Fields) && lists.InAll(CellsOf(rows, column), IsNumber)
}

// isTextAboveEdges reports whether a row has words where the edges below have numbers.
// A title may have a number as its second word, where an edge would have a node.
func isTextAboveEdges(r Row, below []Row, isTitle bool) bool {
	switch {
	case len(r.Fields) > 2 && len(r.Fields[0]) == 0 && areNumbers(below, 0):
		// This is pandas's index, and the other headings may be numbers.
		return true
	case len(r.Fields) == 0 || IsNumber(r.Fields[0]) || IsNumber(r.Cell(1)) && !isTitle:
		return false
	case areNumbers(below, 0) && areNumbers(below, 1):
		return true
	}
	for column := 2; column < len(r.Fields); column++ {
		if !IsNumber(r.Fields[column]) && !IsMissing(r.Fields[column]) && areNumbers(below, column) {
			return true
		}
	}
	return false
}

// isDefaultAboveWords recognises 0,1 or V1,V2 above names that are unlike them.
func isDefaultAboveWords(first Row, below []Row) bool {
	if len(below) < 2 || !areDefaultHeadings(first.Fields) || len(first.Fields[0]) == 0 {
		return false
	}
	stem := bytes.TrimRight(first.Fields[0], "01")
	isAlike := func(cell []byte) bool {
		number, hasStem := bytes.CutPrefix(cell, stem)
		return hasStem && IsNumber(number)
	}
	// The other end may be numbers, among them a 0 or a 1. In a few rows, that makes the first an edge.
	start := 0
	if lacksCorner(first, below) {
		start = 1
	}
	recurs := hasCell(below, start, first.Fields[0]) || hasCell(below, start, first.Fields[1]) ||
		hasCell(below, start+1, first.Fields[0]) || hasCell(below, start+1, first.Fields[1])
	hasWords := !slices.ContainsFunc(CellsOf(below, start), isAlike) ||
		!slices.ContainsFunc(CellsOf(below, start+1), isAlike)
	return hasWords && (!recurs || len(stem) == 0 && len(below) >= TooManyForChance)
}

// lacksCorner recognises R's write.table, which puts no heading above the row names.
func lacksCorner(headings Row, below []Row) bool {
	return len(below) > 0 && lists.InAll(below, func(r Row) bool {
		return len(r.Fields) == len(headings.Fields)+1 && len(r.Fields[len(headings.Fields)]) > 0
	})
}

// hasCorner recognises a gap or a word above the row names, beside headings that are numbers.
func hasCorner(first Row, below []Row) bool {
	corner := first.Fields[0]
	isCorner := len(corner) == 0 || !IsValue(corner) && areNumbers(below, 0)
	areNamed := lists.InAll(below, func(r Row) bool { return len(r.Cell(0)) > 0 })
	// Above fractions, it is more likely a bad cell of the first point.
	isBadCell := slices.ContainsFunc(CellsOf(below, 0), IsFraction) &&
		(len(first.Fields) == 2 || !IsCounting(first.Fields[1:], ""))
	return isCorner && areNamed && !isBadCell
}

// countingStart returns the column from which a row counts its cells, as pandas's headings do, or -1.
func countingStart(r Row) (column int) {
	if !IsValue(r.Cell(0)) {
		column = 1
	}
	if len(r.Fields) < column+2 || !IsCounting(r.Fields[column:], "") {
		return -1
	}
	return column
}

// numbersFloats recognises 0,1,2 above floats, each of which pandas writes with a point.
func numbersFloats(first Row, below []Row) bool {
	start := countingStart(first)
	isFloat := func(cell []byte) bool { return bytes.ContainsAny(cell, ".,e") }
	return start >= 0 && lists.InAll(below, func(r Row) bool {
		return len(r.Fields) > start && lists.InAll(r.Fields[start:], isFloat)
	})
}

// numericColumns returns those in which the last rows, which are no titles, mostly have numbers.
func numericColumns(rows []Row, width int) (columns []int) {
	full := slices.DeleteFunc(slices.Clone(rows), func(r Row) bool { return len(r.Fields) != width })
	last := full[min(len(full)/2, MaxTitleRows+1):]
	for column := range width {
		if lists.InMost(CellsOf(last, column), IsValue) {
			columns = append(columns, column)
		}
	}
	return columns
}

// hasNumbers tolerates a few bad cells, so that they are reported and not taken as headings.
func hasNumbers(r Row, numeric []int, width int) bool {
	numbers, words := 0, 0
	for _, column := range numeric {
		switch cell := r.Cell(column); {
		case len(cell) == 0:
		case IsValue(cell):
			numbers++
		default:
			words++
		}
	}
	isShort := len(r.Fields) < width && (numbers <= 2 || !lists.InAll(r.Fields, IsNumber))
	return numbers > words && !isShort
}

// firstNumbers returns the position of the first row of numbers, or -1 if none is near the top.
func firstNumbers(rows []Row, width int) int {
	numeric := numericColumns(rows, width)
	start := slices.IndexFunc(rows, func(r Row) bool { return hasNumbers(r, numeric, width) })
	if start > MaxTitleRows+1 {
		return -1
	}
	// Rows with some numbers, below a row with none, are points with bad cells.
	for above := start - 1; above >= 0 && len(rows[above].Fields) == width; above-- {
		if slices.ContainsFunc(numeric, func(column int) bool { return IsNumber(rows[above].Fields[column]) }) {
			continue
		}
		if fitsAbove(rows[above], width) {
			return above + 1
		}
		break
	}
	return start
}
