package loaders

import (
	"slices"
	"strconv"
	"strings"
)

// layout says where the edges are in a table.
type layout struct {
	// titles counts the rows above a table that has no headings.
	titles int
	// skip counts the rows above the first edge of one that has: titles, then headings.
	skip int
	// headings has one for each column, or is empty.
	headings row
	ends     [2]int
	// isNamed says that headings or options, and no guess, gave the ends.
	isNamed bool
	// width is the number of columns.
	width int
}

// positions returns the columns if both are given as numbers.
func positions(columns []string) (ends [2]int, ok bool) {
	for i, column := range columns {
		position, err := strconv.Atoi(column)
		if err != nil || position < 1 || i >= len(ends) {
			return ends, false
		}
		ends[i] = position - 1
	}
	return ends, len(columns) == 2 && ends[0] != ends[1]
}

// findLayout works out the layout from the opening rows that are not empty. If the
// headings do not say which columns are the ends, the ends are equal. find knows the usual headings.
func findLayout(rows []row, options Options, find func(row) ([2]int, bool)) (layout, error) {
	l := layout{ends: [2]int{0, 1}}
	given, byPosition := positions(options.Columns)
	byHeading := len(options.Columns) == 2 && !byPosition
	if byHeading {
		find = func(r row) ([2]int, bool) {
			ends := [2]int{r.column(options.Columns[0]), r.column(options.Columns[1])}
			return ends, min(ends[0], ends[1]) >= 0 && ends[0] != ends[1]
		}
	}
	for i := 0; i < min(len(rows), maxTitleRows+1) && !l.isNamed && options.Header != "no"; i++ {
		if ends, found := find(rows[i]); found && (i == 0 || byHeading || areTitles(rows[:i], rows[i])) {
			l.skip, l.ends, l.isNamed = i+1, ends, true
		}
	}
	switch {
	case l.isNamed:
	case byHeading:
		return l, errorAt(rows[0].number, "no headings %q and %q among %.40q: give --columns two headings, or two positions from 1",
			options.Columns[0], options.Columns[1], rows[0].first())
	case options.Header == "yes":
		l.skip = max(1, textAboveNumbers(rows))
	case options.Header == "":
		l.skip = textAboveNumbers(rows)
	}

	if !l.isNamed && options.Header == "" {
		l.titles = titlesAboveNumbers(rows)
	}
	if l.titles > 0 {
		rows, l.skip = rows[l.titles:], 0
	}
	if l.width = len(rows[0].fields); l.skip > 0 {
		l.takeHeadings(rows[l.skip-1], rows[l.skip:])
	}
	if byPosition {
		l.ends, l.isNamed = given, true
	} else if !l.isNamed && l.skip > 0 && l.width > 2 {
		l.ends = l.endsByElimination()
	}
	return l, nil
}

func (l *layout) takeHeadings(headings row, below []row) {
	if lacksCorner(headings, below) && countsUp(below) {
		headings.fields = slices.Insert(slices.Clone(headings.fields), 0, nil)
		if l.isNamed {
			l.ends = [2]int{l.ends[0] + 1, l.ends[1] + 1}
		}
	}
	l.headings, l.width = headings, len(headings.fields)
}

// endsByElimination returns the two columns that are nothing else, if there are two.
func (l *layout) endsByElimination() [2]int {
	var left []int
	for i, heading := range l.headings.fields {
		// Gephi's Type says whether an edge is directed.
		if !isNoLength(heading) && !isUsualWeightName(view(heading)) && !strings.EqualFold(view(heading), "type") {
			left = append(left, i)
		}
	}
	if len(left) != 2 {
		return [2]int{}
	}
	return [2]int(left)
}

// weightColumn returns the column of lengths, or -1 if the rows have none.
func (l *layout) weightColumn(rows []row, wanted string) (int, error) {
	if wanted != "" {
		column := l.headings.column(wanted)
		if position, err := strconv.Atoi(wanted); err == nil {
			column = position - 1
		}
		if column < 0 || column >= l.width || slices.Contains(l.ends[:], column) {
			return 0, errorAt(rows[0].number, "%q is none of the columns beside the ends of an edge: give --weight-column a heading, or a position from 1 to %d", wanted, l.width)
		}
		return column, nil
	}
	var usual, numeric []int
	for column := range l.width {
		switch {
		case slices.Contains(l.ends[:], column):
		case l.skip > 0 && isUsualWeightName(view(l.headings.fields[column])):
			usual = append(usual, column+1)
		case l.skip > 0 && isNoLength(l.headings.fields[column]):
		case l.width == 3 || inMost(rows, func(r row) bool { return column < len(r.fields) && isNumber(r.fields[column]) }):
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
	return 0, errorAt(rows[0].number, "each of the columns %v could hold the lengths: choose one, as in --weight-column %d", few(numeric), numeric[0])
}
