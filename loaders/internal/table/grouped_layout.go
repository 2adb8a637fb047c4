package table

import (
	"slices"

	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
)

// FindGroupedLayout is FindLayout for a table in which some columns say which graph an edge is in.
// Those are never taken as its ends or its weight.
func (t *Table) FindGroupedLayout(g *Grouper) (Layout, error) {
	options := g.options
	l, err := t.FindLayout(options, func(r Row) ([2]int, bool) {
		// Only the headings matter here. Ends past the first two columns let them stand in a comment.
		return [2]int{0, 2}, g.isHeadings(r) || len(g.wantedHeadings()) == 0 && r.NamesEnds()
	})
	if err != nil {
		return l, err
	}
	if err := g.Locate(l.Headings, t.Sample[0], l.Width); err != nil {
		return l, err
	}
	l.Groups = g
	l.IsNamed = true
	if len(options.Columns) == 0 {
		l.Ends, err = l.findEndsBesideGroups(t.Sample[l.Start:], t.Sample[0].Number)
	} else if slices.ContainsFunc(l.Ends[:], g.Uses) {
		err = problem.At(t.Sample[0].Number, "an end of the edge is also the column of the groups or the times: "+
			"give Options.Columns two others")
	}
	return l, err
}

func (l *Layout) findEndsBesideGroups(rows []Row, line int) ([2]int, error) {
	var others []int
	for column := range l.Width {
		if !l.Groups.Uses(column) {
			others = append(others, column)
		}
	}
	if len(others) < 2 {
		return [2]int{}, problem.At(line, "beside the groups or the times, no two columns are left for the ends "+
			"of an edge: check Options.GroupBy and Options.TimeColumn")
	}
	narrowed := make([]Row, len(rows))
	for i, r := range rows {
		narrowed[i] = r.only(others)
	}
	rest := Layout{Top: Top{Headings: l.Headings.only(others)}}
	ends, isSettled := rest.Headings.UsualEnds()
	switch {
	case isSettled:
	case len(others) == 2:
		ends = [2]int{0, 1}
	case l.IsHeaded() && !l.HasDefaultHeadings():
		ends = rest.endsByElimination(narrowed)
		// Headings that are not known leave it to the data, in which the ends must share names.
		const leastShared = 0.25
		if ends[0] == ends[1] && areFirstTwoEnds(narrowed, len(others), leastShared) {
			ends = [2]int{0, 1}
		}
	case areFirstTwoEnds(narrowed, len(others), 0):
		ends = [2]int{0, 1}
	default:
		ends = [2]int{}
	}
	if ends[0] == ends[1] {
		return ends, problem.At(line, "it is unclear which of the columns beside the groups or the times are the ends "+
			"of an edge: give Options.Columns, as in Options.Columns=%d,%d, or Options.As=points if each row is a point",
			others[0]+1, others[1]+1)
	}
	return [2]int{others[ends[0]], others[ends[1]]}, nil
}

// only returns a row of those columns.
func (r Row) only(columns []int) Row {
	narrowed := Row{Number: r.Number}
	for _, column := range columns {
		narrowed.Fields = append(narrowed.Fields, r.Cell(column))
	}
	return narrowed
}

// areFirstTwoEnds reports whether no further column could take the place of one of the first two:
// it holds no names, or shares fewer of its values with either than they do with each other.
func areFirstTwoEnds(rows []Row, width int, leastShared float64) bool {
	if len(rows) == 0 {
		return true
	}
	first, second := newColumn(CellsOf(rows, 0)), newColumn(CellsOf(rows, 1))
	if lists.InMost(first.cells, IsFraction) || lists.InMost(second.cells, IsFraction) {
		return false
	}
	shared := newPairing(first, second).jaccard()
	for at := 2; at < width; at++ {
		cells := CellsOf(rows, at)
		if lists.InMost(cells, IsFraction) {
			continue
		}
		other := newColumn(cells)
		rival := max(newPairing(first, other).jaccard(), newPairing(second, other).jaccard())
		if rival >= shared && (rival > 0 || couldBeNames(cells)) {
			return false
		}
	}
	return shared >= leastShared
}

// SetApart takes the columns of the groups and the times out of a grid of points.
func (g *Grid) SetApart(groups *Grouper) error {
	if err := groups.Locate(g.Headings, g.Sample[0], g.Width); err != nil {
		return err
	}
	if len(groups.options.Columns) > 0 && slices.ContainsFunc(g.Columns, groups.Uses) {
		return problem.At(g.Data[0].Number, "a coordinate is also the column of the groups or the times: "+
			"leave it out of Options.Columns")
	}
	g.Columns = slices.DeleteFunc(g.Columns, groups.Uses)
	g.Ignored = slices.DeleteFunc(g.Ignored, groups.Uses)
	if g.NameColumn >= 0 && !groups.Uses(g.NameColumn) {
		return nil
	}
	g.NameColumn = -1
	// A name may recur in each group, so that it was not taken for one.
	isNames := func(column int) bool {
		return IsNameHeading(g.Heading(column)) || len(g.Ignored) == 1 && !lists.InMost(CellsOf(g.Data, column), IsValue)
	}
	if at := slices.IndexFunc(g.Ignored, isNames); at >= 0 {
		g.NameColumn = g.Ignored[at]
		g.Ignored = slices.Delete(g.Ignored, at, at+1)
	}
	return nil
}
