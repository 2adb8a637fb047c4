package nodefile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

// This file finds which columns of a cellTable hold the names and the values.

func (t *cellTable) findLayout() error {
	// In a short file, a first row of such words could pass for headings.
	isSplits := func(r table.Row) bool { return len(r.Fields) > 1 && lists.InAll(r.Fields, isSplitWord) }
	if !t.kind.isLabel && t.header == "" && lists.InMost(t.Sample, isSplits) && isSplits(t.Sample[0]) {
		t.header = "no"
	}
	top := table.FindTop(t.Sample, table.Expected{
		Content: table.NodeValues, Header: t.header, IsKnown: t.hasKnownHeading, IsNode: t.nodes.has,
	})
	t.file.takeTop(top)
	t.headings = top.Headings
	t.width = max(table.UsualWidth(t.Sample), len(t.headings.Fields), 1)
	if top.Start > 0 {
		t.lastSkipped = t.Sample[top.Start-1].Number
	}
	data := t.Sample[top.Start:]
	columns := table.FilledColumns(t.headings, data, t.width)
	t.nameColumn = -1
	switch {
	case len(columns) == 0:
		return nil
	case t.chosen != "":
		return t.takeChosenColumn(data, columns)
	case len(columns) == 1 && columns[0]+1 < t.width && t.nodes.couldBeNames(table.CellsOf(data, columns[0])):
		// The first rows all lack their value.
		t.nameColumn = columns[0]
		t.cellColumn = columns[0] + 1
		return nil
	case len(columns) == 1:
		t.cellColumn = columns[0]
		return nil
	}
	t.cellColumn = slices.IndexFunc(t.headings.Fields, t.kind.isHeading)
	if t.cellColumn >= 0 {
		t.nameColumn = t.nodes.nameColumn(t.headings, data, without(columns, t.cellColumn))
		return nil
	}
	if !t.kind.isLabel && t.takeSplitColumns(data, columns) {
		return nil
	}
	return t.takeOnlyColumn(data, columns)
}

func without(columns []int, unwanted ...int) []int {
	return slices.DeleteFunc(slices.Clone(columns), func(column int) bool { return slices.Contains(unwanted, column) })
}

// takeOnlyColumn takes the one column beside the names, or else a benchmark's usual label.
func (t *cellTable) takeOnlyColumn(data []table.Row, columns []int) error {
	t.nameColumn = columns[0]
	if len(columns) > 2 || t.file.isHeaded && table.IsNameHeading(t.headings.Fields[columns[1]]) {
		t.nameColumn = t.nodes.nameColumn(t.headings, data, columns)
	}
	others := slices.DeleteFunc(without(columns, t.nameColumn), func(column int) bool {
		return len(columns) > 2 && t.file.isHeaded && table.IsIndexHeading(t.headings.Fields[column])
	})
	usual := benchmarkLabelColumn(t.headings)
	switch {
	case len(others) == 1:
		t.cellColumn = others[0]
	case !t.kind.isLabel:
		return problem.At(t.Sample[0].Number, "rows such as %.40q have more than a node's name and its %s: "+
			"keep those two columns, or head the one to read %[2]q", t.Sample[0].First(), t.kind.headings[0])
	case slices.Contains(others, usual):
		t.cellColumn = usual
		t.file.Notice("took the column %q as the labels (NodeOptions.LabelColumn chooses among %s)",
			t.headings.Fields[usual], t.listColumns(others))
	default:
		return problem.At(t.Sample[0].Number, "each of the columns %s could hold the labels: "+
			"choose one with NodeOptions.LabelColumn, or head the one to read %q",
			t.listColumns(others), t.kind.headings[0])
	}
	return nil
}

// listColumns gives the headings of a few columns, or their positions.
func (t *cellTable) listColumns(columns []int) string {
	var names []string
	for _, column := range problem.Few(columns) {
		name := strconv.Itoa(column + 1)
		if heading := t.headings.Cell(column); len(heading) > 0 {
			name = fmt.Sprintf("%.40q", heading)
		}
		names = append(names, name)
	}
	if len(names) < len(columns) {
		names = append(names, "…")
	}
	return strings.Join(names, ", ")
}

// chosenColumn finds a column by its heading, or else by its position from 1. It returns -1 if there is none.
func chosenColumn(headings table.Row, width int, chosen string) int {
	if column := headings.Column(chosen); column >= 0 {
		return column
	}
	if position, err := strconv.Atoi(chosen); err == nil && 1 <= position && position <= width {
		return position - 1
	}
	return -1
}

func (t *cellTable) takeChosenColumn(data []table.Row, columns []int) error {
	t.cellColumn = chosenColumn(t.headings, t.width, t.chosen)
	if t.cellColumn < 0 {
		return problem.At(t.Sample[0].Number, "there is no column %.60q: give NodeOptions.LabelColumn one of %s",
			t.chosen, t.listColumns(columns))
	}
	names := t.nodes.nameColumn(t.headings, data, columns)
	if len(columns) > 1 && t.cellColumn == names && t.namesNodes(data, names) {
		return problem.At(t.Sample[0].Number, "column %s names the nodes: give NodeOptions.LabelColumn one of %s",
			t.listColumns([]int{t.cellColumn}), t.listColumns(without(columns, t.cellColumn)))
	}
	t.findNames(data, without(columns, t.cellColumn))
	return nil
}

// findNames looks for the names among the columns that are left. There may be none: row i is then node i.
func (t *cellTable) findNames(data []table.Row, columns []int) {
	if len(columns) == 0 {
		return
	}
	column := t.nodes.nameColumn(t.headings, data, columns)
	switch {
	case t.nodes.fewestRows() == 0 || t.namesNodes(data, column):
		t.nameColumn = column
	case t.file.isHeaded:
		t.file.Notice("took the rows to be in the order of the nodes, since no column names them")
	}
}

func (t *cellTable) namesNodes(data []table.Row, column int) bool {
	return table.IsNameHeading(t.headings.Cell(column)) || column == twitchNodeColumn(t.headings) ||
		t.nodes.couldBeNames(table.CellsOf(data, column))
}

// takeSplitColumns reports whether several columns each hold a split.
func (t *cellTable) takeSplitColumns(data []table.Row, columns []int) bool {
	splits := slices.DeleteFunc(slices.Clone(columns), func(column int) bool {
		// A few bad cells are reported later, with their lines.
		return !lists.InMost(table.CellsOf(data, column), isSplitCell)
	})
	if len(splits) < 2 {
		return false
	}
	t.cellColumn = splits[0]
	t.moreColumns = splits[1:]
	t.file.moreCells = make([][]string, len(t.moreColumns))
	t.findNames(data, without(columns, splits...))
	return true
}

// hasKnownHeading takes the vaguer headings only from a first row that has nothing else.
func (t *cellTable) hasKnownHeading(r table.Row) bool {
	isLone := len(table.FilledColumns(table.Row{}, t.Sample, len(r.Fields)+1)) == 1 && r.Number == t.Sample[0].Number
	if t.chosen != "" && !table.IsNumber([]byte(t.chosen)) && r.Column(t.chosen) >= 0 ||
		t.kind.isLabel && !isLone && benchmarkLabelColumn(r) >= 0 {
		return true
	}
	return slices.ContainsFunc(r.Fields, func(cell []byte) bool {
		return t.kind.isHeading(cell) || isLone && slices.Contains(t.kind.loneHeadings, table.Simplify(stream.View(cell)))
	})
}
