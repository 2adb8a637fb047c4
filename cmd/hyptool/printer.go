package main

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"github.com/hyptool/hyptool/internal/render/spreadsheet"
)

// result is the outcome for one file. As JSON it is itself.
type result interface {
	// fields are the cells of its CSV row.
	fields() []field
	// details are its lines for people.
	details() []field
}

// field is a named value. A nil value is unknown.
type field struct {
	name  string
	value any
}

func unless(isUnknown bool, value any) any {
	if isUnknown {
		return nil
	}
	return value
}

// failure is the result of a file that gave none.
type failure struct {
	File  string `json:"file"`
	Error string `json:"error"`
}

func (f failure) fields() []field { return []field{{"file", f.File}, {"error", f.Error}} }

// details is empty, since the error is on stderr already.
func (f failure) details() []field { return nil }

// printer prints each result as it comes.
type printer func(result) error

func outputFlags() []cli.Flag {
	return []cli.Flag{
		&cli.BoolFlag{Name: "json", Usage: "print a JSON object a file, each on one line", DisableDefaultText: true},
		&cli.BoolFlag{Name: "csv", Usage: "print a CSV row a file", DisableDefaultText: true},
	}
}

func refuseTwoFormats(c *cli.Context) error {
	if c.Bool("json") && c.Bool("csv") {
		return usagef("give --json or --csv, not both")
	}
	return nil
}

// newPrinter takes the CSV headings from a blank result.
func newPrinter(c *cli.Context, blank result, forPeople printer) printer {
	switch {
	case c.Bool("json"):
		encoder := json.NewEncoder(c.App.Writer)
		encoder.SetEscapeHTML(false)
		return func(row result) error { return encoder.Encode(row) }
	case c.Bool("csv"):
		return newCSVPrinter(c.App.Writer, blank)
	}
	return forPeople
}

func newCSVPrinter(out io.Writer, blank result) printer {
	var headings []string
	for _, f := range blank.fields() {
		headings = append(headings, f.name)
	}
	records := [][]string{headings}
	return func(row result) error {
		record := make([]string, len(headings))
		for _, f := range row.fields() {
			record[slices.Index(headings, f.name)] = csvCell(f.value)
		}
		defer func() { records = nil }()
		return csv.NewWriter(out).WriteAll(append(records, record))
	}
}

func csvCell(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return spreadsheet.Guard(value)
	case number:
		return value.full()
	}
	return fmt.Sprint(value)
}

// newDetailsPrinter leaves an empty line between files.
func newDetailsPrinter(out io.Writer) printer {
	separator := ""
	return func(row result) error {
		table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
		for i, line := range row.details() {
			if i == 0 {
				fmt.Fprint(table, separator)
				separator = "\n"
			}
			fmt.Fprintf(table, "%s\t%v\n", line.name, line.value)
		}
		return table.Flush()
	}
}
