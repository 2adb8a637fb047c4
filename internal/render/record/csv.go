package record

import (
	"encoding/csv"
	"fmt"
	"io"
	"strings"

	"github.com/hyptool/hyptool/internal/render/spreadsheet"
)

// Columns returns the default columns of a table of such results. A key inside an object has
// the object's key and an underscore before it. A list needs the tag nocsv.
func (r Record) Columns() (columns []string) {
	for _, field := range r {
		inner, isObject := field.Value.(Record)
		switch {
		case field.isNoColumn:
		case isObject:
			for _, column := range inner.Columns() {
				columns = append(columns, field.Name+"_"+column)
			}
		default:
			columns = append(columns, field.Name)
		}
	}
	return columns
}

// Table writes results as rows of CSV.
type Table struct {
	out *csv.Writer
	// keys has the key that each column shows.
	keys []string
}

// NewTable starts a table with its headings. A column is a key as Columns gives them, or that
// of a list with a position from 1, as in witness_1. HEADING=KEY gives a key another heading.
func NewTable(w io.Writer, columns []string) *Table {
	t := &Table{out: csv.NewWriter(w)}
	var headings []string
	for _, column := range columns {
		heading, key, isRenamed := strings.Cut(column, "=")
		if !isRenamed {
			key = heading
		}
		headings = append(headings, heading)
		t.keys = append(t.keys, key)
	}
	t.write(headings)
	return t
}

// Add writes a row. A cell is empty if its key is null or missing.
func (t *Table) Add(r Record) {
	cells := map[string]string{}
	for _, field := range r {
		addCells(cells, field.Name, field.Value)
	}
	row := make([]string, len(t.keys))
	for i, key := range t.keys {
		row[i] = cells[key]
	}
	t.write(row)
}

// write leaves its error to Flush, which repeats it.
func (t *Table) write(row []string) { _ = t.out.Write(row) }

// Flush writes what is buffered, and returns the first error of any write.
func (t *Table) Flush() error {
	t.out.Flush()
	return t.out.Error()
}

func addCells(cells map[string]string, key string, value any) {
	switch value := value.(type) {
	case nil:
	case Record:
		for _, field := range value {
			addCells(cells, key+"_"+field.Name, field.Value)
		}
	case []any:
		for i, item := range value {
			addCells(cells, fmt.Sprint(key, "_", i+1), item)
		}
	case string:
		cells[key] = spreadsheet.Guard(value)
	default:
		cells[key] = fmt.Sprint(value)
	}
}

// WriteCSV writes a whole table, with the default columns.
func WriteCSV[Row any](w io.Writer, rows []Row) error {
	var blank Row
	table := NewTable(w, Of(blank).Columns())
	for _, row := range rows {
		table.Add(Of(row))
	}
	return table.Flush()
}
