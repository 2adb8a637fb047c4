package table

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

// Layout says where the edges are in a table.
type Layout struct {
	Top
	Ends [2]int
	// IsNamed says that headings or options, and no guess, gave the ends.
	IsNamed bool
	// Width is the number of columns.
	Width int
	// Groups is set if some columns say which graph a row belongs to.
	Groups *Grouper
}

// Positions returns the columns if both are given as numbers.
func Positions(columns []string) (ends [2]int, ok bool) {
	for i, column := range columns {
		position, err := strconv.Atoi(column)
		if err != nil || position < 1 || i >= len(ends) {
			return ends, false
		}
		ends[i] = position - 1
	}
	return ends, len(columns) == 2 && ends[0] != ends[1]
}

// FindLayout works out the layout from a sample that is not empty. If the headings
// do not say which columns are the ends, the ends are equal. find knows the usual headings.
func (t *Table) FindLayout(options stream.Options, find func(Row) ([2]int, bool)) (Layout, error) {
	l := Layout{Ends: [2]int{0, 1}}
	rows := t.Sample
	given, byPosition := Positions(options.Columns)
	byHeading := len(options.Columns) == 2 && !byPosition
	if byHeading {
		find = func(r Row) ([2]int, bool) {
			ends := [2]int{r.Column(options.Columns[0]), r.Column(options.Columns[1])}
			return ends, min(ends[0], ends[1]) >= 0 && ends[0] != ends[1]
		}
	}
	isKnown := func(r Row) bool {
		_, found := find(r)
		return found
	}
	l.Top = FindTop(rows, Expected{Content: Edges, Header: options.Header, IsKnown: isKnown, IsAsked: byHeading})
	if !l.IsHeaded() && options.Header != "no" && !byPosition {
		// Headings in a comment matter only if they put the ends elsewhere.
		commented := t.commentedHeadings(len(rows[l.Start].Fields))
		if ends, found := find(commented); found && (byHeading || max(ends[0], ends[1]) > 1) {
			l.Headings = commented
		}
	}
	if ends, found := find(l.Headings); found {
		l.Ends = ends
		l.IsNamed = true
	} else if byHeading {
		return l, problem.At(rows[0].Number, "no headings %q and %q among %.40q: "+
			"give Options.Columns two headings, or two positions from 1",
			options.Columns[0], options.Columns[1], rows[0].First())
	}
	l.Width = len(l.Headings.Fields)
	if !l.IsHeaded() {
		l.Width = len(rows[l.Start].Fields)
	}
	if byPosition {
		l.Ends = given
		l.IsNamed = true
	} else if !l.IsNamed && l.IsHeaded() && l.Width > 2 {
		l.Ends = l.endsByElimination(rows[l.Start:])
	}
	return l, nil
}

// endsByElimination returns the two columns that are nothing else, if there are two.
func (l *Layout) endsByElimination(rows []Row) [2]int {
	var left []int
	hasLengths := false
	for i, heading := range l.Headings.Fields {
		hasLengths = hasLengths || IsUsualWeightName(stream.View(heading))
		// Gephi's Type says whether an edge is directed.
		if !isNoLength(heading) && !IsUsualWeightName(stream.View(heading)) &&
			!strings.EqualFold(stream.View(heading), "type") {
			left = append(left, i)
		}
	}
	if len(left) > 2 && areDefaultHeadings(l.Headings.Fields) && !lists.InMost(CellsOf(rows, left[0]), IsValue) {
		// These say no more than none would, and a row that starts with a word is no point.
		left = left[:2]
	}
	if ends, found := l.Headings.pairedEnds(); found && len(left) > 2 && ends == [2]int(left) && hasLengths &&
		!slices.ContainsFunc(CellsOf(rows, left[0]), IsFraction) {
		// Beside a length, u and v are no coordinates. OSMnx heads its roads so.
		left = left[:2]
	}
	if len(left) != 2 {
		return [2]int{}
	}
	return [2]int(left)
}

// WeightColumn returns the column of lengths, or -1 if the rows have none.
func (l *Layout) WeightColumn(rows []Row, wanted string) (int, error) {
	if wanted != "" {
		column := l.Headings.Column(wanted)
		if position, err := strconv.Atoi(wanted); err == nil {
			column = position - 1
		}
		if column < 0 || column >= l.Width || slices.Contains(l.Ends[:], column) || l.Groups.Uses(column) {
			return 0, problem.At(rows[0].Number, "%q is none of the columns beside the ends of an edge: "+
				"give Options.WeightColumn a heading, or a position from 1 to %d", wanted, l.Width)
		}
		return column, nil
	}
	numeric := l.LengthColumns(rows)
	if len(numeric) == 0 && l.Groups == nil && l.Width == 3 && max(l.Ends[0], l.Ends[1]) < 3 &&
		areTimes(CellsOf(rows, 3-l.Ends[0]-l.Ends[1])) {
		return 0, problem.At(rows[0].Number, "the column beside the ends, as in %.40q, holds times: "+
			"drop Options.Weighted, "+
			"or name it with Options.WeightColumn if it does hold lengths", rows[0].First())
	}
	switch len(numeric) {
	case 0:
		return -1, nil
	case 1:
		return numeric[0] - 1, nil
	}
	return 0, problem.At(rows[0].Number, "each of the columns %v could hold the lengths: "+
		"choose one, as in Options.WeightColumn=%d", problem.Few(numeric), numeric[0])
}

// LengthColumns returns the positions, from 1, of the columns that could hold the lengths.
func (l *Layout) LengthColumns(rows []Row) []int {
	var usual, numeric []int
	for column := range l.Width {
		heading := l.Headings.Cell(column)
		cells := CellsOf(rows, column)
		switch {
		case slices.Contains(l.Ends[:], column), l.Groups.Uses(column):
		case IsUsualWeightName(stream.View(heading)):
			usual = append(usual, column+1)
		case l.IsHeaded() && isNoLength(heading), areTimes(cells):
		case l.Width == 3 || 2*len(cells) > len(rows) && lists.InMost(cells, IsNumber):
			numeric = append(numeric, column+1)
		}
	}
	if len(usual) > 0 {
		return usual
	}
	return numeric
}

// SuggestsLengths reports whether a column looks enough like lengths to offer it: not like words,
// and not sorted like times.
func (l *Layout) SuggestsLengths(rows []Row) bool {
	return slices.ContainsFunc(l.LengthColumns(rows), func(position int) bool {
		cells := CellsOf(rows, position-1)
		risesLikeTimes := len(lists.IndexOf(cells)) >= TooManyForChance/2 && slices.IsSortedFunc(cells, compareCells)
		return IsUsualWeightName(stream.View(l.Headings.Cell(position-1))) ||
			lists.InMost(cells, IsNumber) && !risesLikeTimes
	})
}

// LikelyEnds is a guess, for a message, of the ends under headings that do not name them.
func (l *Layout) LikelyEnds() string {
	if ends, found := l.Headings.pairedEnds(); found {
		return fmt.Sprintf("%d,%d", ends[0]+1, ends[1]+1)
	}
	return "1,2"
}

// HasDefaultHeadings reports whether the headings only number the columns.
func (l *Layout) HasDefaultHeadings() bool { return areDefaultHeadings(l.Headings.Fields) }
