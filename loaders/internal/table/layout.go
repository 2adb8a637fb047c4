package table

import (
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

// FindLayout works out the layout from the opening rows that are not empty. If the
// headings do not say which columns are the ends, the ends are equal. find knows the usual headings.
func FindLayout(rows []Row, options stream.Options, find func(Row) ([2]int, bool)) (Layout, error) {
	l := Layout{Ends: [2]int{0, 1}}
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
		l.Ends = l.endsByElimination()
	}
	return l, nil
}

// endsByElimination returns the two columns that are nothing else, if there are two.
func (l *Layout) endsByElimination() [2]int {
	var left []int
	for i, heading := range l.Headings.Fields {
		// Gephi's Type says whether an edge is directed.
		if !isNoLength(heading) && !IsUsualWeightName(stream.View(heading)) &&
			!strings.EqualFold(stream.View(heading), "type") {
			left = append(left, i)
		}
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
		if column < 0 || column >= l.Width || slices.Contains(l.Ends[:], column) {
			return 0, problem.At(rows[0].Number, "%q is none of the columns beside the ends of an edge: "+
				"give Options.WeightColumn a heading, or a position from 1 to %d", wanted, l.Width)
		}
		return column, nil
	}
	var usual, numeric []int
	for column := range l.Width {
		switch {
		case slices.Contains(l.Ends[:], column):
		case l.IsHeaded() && IsUsualWeightName(stream.View(l.Headings.Fields[column])):
			usual = append(usual, column+1)
		case l.IsHeaded() && isNoLength(l.Headings.Fields[column]):
		case l.Width == 3 || lists.InMost(rows, func(r Row) bool {
			return column < len(r.Fields) && IsNumber(r.Fields[column])
		}):
			numeric = append(numeric, column+1)
		}
	}
	if len(usual) > 0 {
		numeric = usual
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
