// Package printer writes results to standard output: for people, as JSON or as CSV.
package printer

import (
	"bufio"
	"io"

	"github.com/hyptool/hyptool/internal/render/record"
)

// Format is how results are printed.
type Format int

// The formats.
const (
	ForPeople Format = iota
	JSON
	CSV
)

// Result is what a command has found out about one input.
type Result struct {
	// Value gives the JSON object and the row of CSV: see package record.
	Value any
	// Rows takes the place of Value in a result that is many objects, or rows.
	Rows []any
	// Columns are those of CSV, if they are not the value's default ones. They may only grow at
	// their end, since scripts count them.
	Columns []string
	// WriteCSV, if set, writes the result's own table instead.
	WriteCSV func(io.Writer) error
	// Show, if set, writes the result for people.
	Show func(*Sheet)
}

// Printer prints each result as it comes.
type Printer struct {
	Format Format

	out *bufio.Writer
	// table is nil until the headings of CSV are written.
	table    *record.Table
	hasShown bool
}

// New returns a printer in the given format.
func New(out io.Writer, format Format) *Printer {
	return &Printer{Format: format, out: bufio.NewWriter(out)}
}

// Print writes a result. JSON also gets each key of common that the result lacks.
func (p *Printer) Print(r Result, common record.Record) error {
	if r.Value != nil {
		r.Rows = []any{r.Value}
	}
	var err error
	switch {
	case p.Format == JSON:
		err = p.printJSON(r.Rows, common)
	case p.Format == CSV && r.WriteCSV != nil:
		err = r.WriteCSV(p.out)
	case p.Format == CSV:
		err = p.printCSV(r.Rows, r.Columns)
	case r.Show != nil:
		sheet := &Sheet{out: p.out, follows: p.hasShown}
		p.hasShown = true
		r.Show(sheet)
		err = sheet.flush()
	}
	if err != nil {
		return err
	}
	return p.out.Flush()
}

func (p *Printer) printJSON(rows []any, common record.Record) error {
	for _, row := range rows {
		object := record.Of(row)
		for _, field := range common {
			if !object.Has(field.Name) {
				object = append(object, field)
			}
		}
		text, err := object.MarshalJSON()
		if err != nil {
			return err
		}
		if _, err := p.out.Write(append(text, '\n')); err != nil {
			return err
		}
	}
	return nil
}

// printCSV needs columns if there may be no rows.
func (p *Printer) printCSV(rows []any, columns []string) error {
	if p.table == nil {
		if columns == nil {
			columns = record.Of(rows[0]).Columns()
		}
		p.table = record.NewTable(p.out, columns)
	}
	for _, row := range rows {
		p.table.Add(record.Of(row))
	}
	return p.table.Flush()
}
