package table

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hyptool/hyptool/internal/graph/nodename"
	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

// Heading is empty if there are no headings.
func (g *Grid) Heading(column int) []byte {
	if !g.IsHeaded() {
		return nil
	}
	return g.Headings.Fields[column]
}

// sortColumns decides which columns hold numbers, which names, and which neither.
func (g *Grid) sortColumns(numeric []int, isSquare bool) {
	isHeaded := g.IsHeaded()
	for column := range g.Width {
		_, isNumeric := slices.BinarySearch(numeric, column)
		heading := g.Heading(column)
		switch {
		case len(heading) == 0 && (!isSquare || column == g.Width-1) && AllEmpty(CellsOf(g.Data, column)):
		case column == 0 && (!isNumeric || g.countsLeaveOutFirst()),
			isHeaded && column == 0 && g.Width > 1 && (IsIndexHeading(heading) || isSquare && g.RepeatsHeadings(0)),
			isHeaded && !isSquare && lists.IsAmong(Simplify(stream.View(heading)), "id", "name", "node", "nodeid") &&
				g.NameColumn < 0:
			g.NameColumn = column
		case isNumeric && !isSquare && g.holdsIDs(column):
			if g.NameColumn < 0 && areDistinct(CellsOf(g.Data, column)) {
				g.NameColumn = column
			} else {
				g.Ignored = append(g.Ignored, column)
			}
		case !isNumeric,
			isHeaded && !isSquare && IsLabelHeading(heading) &&
				(len(heading) > 0 || !slices.ContainsFunc(CellsOf(g.Data, column), IsFraction)):
			g.Ignored = append(g.Ignored, column)
		default:
			g.Columns = append(g.Columns, column)
		}
	}
	// A column of words names the rows better than their numbers do.
	words := slices.IndexFunc(g.Ignored, func(column int) bool {
		cells := CellsOf(g.Data, column)
		return !slices.ContainsFunc(cells, IsValue) && areDistinct(cells)
	})
	if words >= 0 && (g.NameColumn < 0 || IsCounting(CellsOf(g.Data, g.NameColumn), "")) {
		g.NameColumn = g.Ignored[words]
		g.Ignored = slices.Delete(g.Ignored, words, words+1)
	}
}

// holdsIDs wants whole numbers under a heading that says id, or unique ones under one that may mean it.
func (g *Grid) holdsIDs(column int) bool {
	heading := g.Heading(column)
	if !isIDHeading(heading) && !isVagueIDHeading(heading) {
		return false
	}
	cells := CellsOf(g.Data, column)
	return g.Width > 1 && !slices.ContainsFunc(cells, IsFraction) && (isIDHeading(heading) || areDistinct(cells))
}

// DoubtIndex stops if the first column of points numbers the rows, in any order, beside fractions,
// and no heading says that it is a coordinate.
func (g *Grid) DoubtIndex() error {
	cells := CellsOf(g.Data, 0)
	if g.Columns[0] != 0 || len(g.Columns) < 3 || len(cells) < TooManyForChance || !areDistinct(cells) {
		return nil
	}
	numbers, areWhole := WholeNumbers(cells)
	hasFractions := func(column int) bool { return slices.ContainsFunc(CellsOf(g.Data, column), IsFraction) }
	// A short heading, such as x or t, is a coordinate's.
	heading := stream.View(g.Heading(0))
	isCoordinate := g.IsHeaded() && (len(strings.TrimRight(heading, "0123456789_")) <= 2 || IsTimeHeading(heading))
	rows, _ := g.PromisedRows()
	if !areWhole || isCoordinate || rows > 0 || slices.Min(numbers) > 1 || slices.Max(numbers) > len(cells) ||
		!lists.InAll(g.Columns[1:], hasFractions) {
		return nil
	}
	return problem.At(g.Data[0].Number, "column 1 numbers the rows, and could be their ids or a coordinate: "+
		"give Options.Columns=2-%d to leave it out, or Options.Columns=1-%[1]d", g.Columns[len(g.Columns)-1]+1)
}

// chooseColumns takes the numbers from the headings, positions and ranges given.
func (g *Grid) chooseColumns(wanted []string) error {
	isChosen := make([]bool, g.Width)
	g.Columns, g.Ignored = nil, nil
	for _, item := range wanted {
		from, to, isRange := strings.Cut(item, "-")
		if !isRange {
			to = from
		}
		first, isFirst := WholeNumber([]byte(from))
		last, isLast := WholeNumber([]byte(to))
		if !isFirst || !isLast {
			first = g.Headings.Column(item) + 1
			last = first
		}
		if first < 1 || last < first || last > g.Width || slices.Contains(isChosen[first-1:last], true) {
			return problem.At(g.Data[0].Number, "%q is no further column: "+
				"give Options.Columns headings, positions from 1 to %d, or ranges such as 1-%d", item, g.Width, g.Width)
		}
		for column := first - 1; column < last; column++ {
			g.Columns = append(g.Columns, column)
			isChosen[column] = true
		}
	}
	if g.NameColumn < 0 {
		g.NameColumn = 0
	}
	if isChosen[g.NameColumn] {
		g.NameColumn = -1
	}
	return nil
}

// ColumnNames returns the headings of the numbers, or nil.
func (g *Grid) ColumnNames() (names []string) {
	if g.IsHeaded() {
		for _, column := range g.Columns {
			names = append(names, string(g.Heading(column)))
		}
	}
	return names
}

// RepeatsHeadings reports whether a column has the other columns' headings, each once.
func (g *Grid) RepeatsHeadings(column int) bool {
	if !g.IsHeaded() || column < 0 {
		return false
	}
	find := Finder(slices.Delete(slices.Clone(g.Headings.Fields), column, column+1))
	names := CellsOf(g.Data, column)
	return areDistinct(names) &&
		lists.InAll(names, func(name []byte) bool { return find(stream.View(name)) >= 0 })
}

// Finder returns a function that gives the position of a row's name among headings,
// or -1. Letter case and spelling count only if they tell two headings apart.
func Finder[Text string | []byte](headings []Text) func(name string) int {
	fold := func(name string) string { return LowerCase(nodename.Plain(name)) }
	folded := make([]string, len(headings))
	for i, heading := range headings {
		folded[i] = fold(string(heading))
	}
	index := lists.IndexOf(folded)
	key := fold
	if len(index) < len(headings) {
		index = lists.IndexOf(headings)
		key = func(name string) string { return name }
	}
	return func(name string) int {
		if position, found := index[key(name)]; found {
			return position
		}
		return -1
	}
}

// LowerCase leaves alone a name that is not UTF-8, whose odd bytes would all become one.
func LowerCase(name string) string {
	if !utf8.ValidString(name) {
		return name
	}
	return strings.ToLower(name)
}

// NoticeIgnored tells of the columns that were left out.
func (g *Grid) NoticeIgnored() {
	if len(g.Ignored) > 0 {
		g.Notice("left out %s of text or labels, from column %d on",
			problem.Count(len(g.Ignored), "column"), g.Ignored[0]+1)
	}
}
