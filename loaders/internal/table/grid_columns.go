package table

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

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
		case !isNumeric && column == 0,
			isHeaded && column == 0 && g.Width > 1 && (IsIndexHeading(heading) || isSquare && g.RepeatsHeadings(0)),
			isHeaded && !isSquare && lists.IsAmong(Simplify(stream.View(heading)), "id", "name", "node", "nodeid") &&
				g.NameColumn < 0:
			g.NameColumn = column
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
		return !slices.ContainsFunc(cells, IsValue) && len(lists.IndexOf(cells)) == len(cells)
	})
	if words >= 0 && (g.NameColumn < 0 || IsCounting(CellsOf(g.Data, g.NameColumn), "")) {
		g.NameColumn = g.Ignored[words]
		g.Ignored = slices.Delete(g.Ignored, words, words+1)
	}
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
	return len(lists.IndexOf(names)) == len(names) &&
		lists.InAll(names, func(name []byte) bool { return find(stream.View(name)) >= 0 })
}

// Finder returns a function that gives the position of a row's name among headings,
// or -1. Letter case counts only if it tells two headings apart.
func Finder[Text string | []byte](headings []Text) func(name string) int {
	folded := make([]string, len(headings))
	for i, heading := range headings {
		folded[i] = LowerCase(string(heading))
	}
	index := lists.IndexOf(folded)
	key := LowerCase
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

func (g *Grid) NoticeIgnored() {
	if len(g.Ignored) > 0 {
		g.Notice("left out %s of text or labels, from column %d on",
			problem.Count(len(g.Ignored), "column"), g.Ignored[0]+1)
	}
}
