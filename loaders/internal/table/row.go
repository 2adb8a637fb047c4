package table

import (
	"bytes"
	"slices"

	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
)

// Row is an opening line, split. Its fields are nil if its quotes are wrong.
type Row struct {
	Number int
	Fields [][]byte
}

// SplitAll gives a row no fields if its quotes are wrong.
func SplitAll(sample []Line, separator byte) []Row {
	rows := make([]Row, len(sample))
	for i, l := range sample {
		rows[i].Number = l.Number
		rows[i].Fields, _, _ = Split(nil, l.Text, separator)
	}
	return rows
}

// isNumbered reports whether a row starts with two numbers, as programs write them.
func (r Row) isNumbered() bool {
	isPlainNumber := func(field []byte) bool { return IsNumber(field) && bytes.IndexByte(field, ',') < 0 }
	return len(r.Fields) >= 2 && isPlainNumber(r.Fields[0]) && isPlainNumber(r.Fields[1])
}

// IsEmpty is false for a row whose quotes are wrong.
func (r Row) IsEmpty() bool { return r.Fields != nil && AllEmpty(r.Fields) }

// First returns a few fields, for a message.
func (r Row) First() [][]byte { return problem.Few(r.Fields) }

// AllEmpty reports whether no field has anything in it.
func AllEmpty(fields [][]byte) bool { return lists.InAll(fields, isEmpty) }

// isRule recognises the dashes that databases and spreadsheets put below headings.
func (r Row) isRule() bool {
	return len(r.Fields) > 0 && lists.InAll(r.Fields, func(field []byte) bool { return len(bytes.Trim(field, "-")) == 0 })
}

// CellsOf returns a column, less the rows that are too short for it.
func CellsOf(rows []Row, column int) (cells [][]byte) {
	for _, r := range rows {
		if column < len(r.Fields) {
			cells = append(cells, r.Fields[column])
		}
	}
	return cells
}

// TooManyForChance is the fewest rows in which a pattern counts as meant.
const TooManyForChance = 8

// Cell is empty past the end of the row.
func (r Row) Cell(column int) []byte {
	if column >= len(r.Fields) {
		return nil
	}
	return r.Fields[column]
}

// FilledColumns leaves out the empty columns that spreadsheets add.
func FilledColumns(headings Row, data []Row, width int) (columns []int) {
	for column := range width {
		if column < len(headings.Fields) && len(headings.Fields[column]) > 0 || !AllEmpty(CellsOf(data, column)) {
			columns = append(columns, column)
		}
	}
	return columns
}

// countsUp reports whether the first column rises, as row numbers do.
func countsUp(rows []Row) bool {
	previous := -1
	return lists.InAll(rows, func(r Row) bool {
		n, ok := WholeNumber(r.Fields[0])
		ok = ok && n > previous
		previous = n
		return ok
	})
}

func isEmpty(cell []byte) bool { return len(cell) == 0 }

// hasCell reports whether a cell that is not empty occurs in a column.
func hasCell(rows []Row, column int, cell []byte) bool {
	return len(cell) > 0 && slices.ContainsFunc(rows, func(r Row) bool { return bytes.Equal(r.Cell(column), cell) })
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

func areDistinct(cells [][]byte) bool { return len(lists.IndexOf(cells)) == len(cells) }
