package printer

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/clipperhouse/displaywidth"
	"github.com/mitchellh/go-wordwrap"

	"github.com/hyptool/hyptool/internal/render/display"
)

// digits are the significant digits of a number that people are shown, unless it says otherwise.
const digits = 7

const columnGap = "  "

// Number writes a number for people. NaN is "unknown".
func Number(x float64) string { return display.Round(x, digits) }

// Bounds writes proven bounds for people, or one number if they meet.
func Bounds(lower, upper float64) string { return display.Range(lower, upper, digits) }

// Width is the columns that text takes on a screen, where a Chinese character takes two.
func Width(text string) int { return displaywidth.String(text) }

// Sheet is a result for people: tables without borders, and lines of text between them.
// A user's text must have gone through display.Text.
type Sheet struct {
	out  io.Writer
	rows [][]string
	// follows says that an empty line is due before the first table.
	follows bool
	err     error
}

// Row adds a row to the current table. A float64 is written by Number.
func (s *Sheet) Row(cells ...any) { s.rows = append(s.rows, texts(cells)) }

func texts(cells []any) []string {
	row := make([]string, len(cells))
	for i, cell := range cells {
		if x, isNumber := cell.(float64); isNumber {
			row[i] = Number(x)
		} else {
			row[i] = fmt.Sprint(cell)
		}
	}
	return row
}

// Rowf adds a row of a name and its value.
func (s *Sheet) Rowf(name, format string, args ...any) { s.Row(name, fmt.Sprintf(format, args...)) }

// Line writes a row at once, in columns of at least those widths. It is for a table whose rows
// come one result at a time, so it is not parted from the result before.
func (s *Sheet) Line(widths []int, cells ...any) { s.Text(padded(texts(cells), widths)) }

// Paragraph adds rows without a name, in which text is broken into lines of up to that width.
func (s *Sheet) Paragraph(text string, width int) {
	for line := range strings.SplitSeq(wordwrap.WrapString(text, uint(width)), "\n") {
		s.Row("", line)
	}
}

// Text ends the current table, and adds a line. An empty one parts two tables.
func (s *Sheet) Text(line string) {
	s.err = s.flush()
	_, err := io.WriteString(s.out, line+"\n")
	s.err = cmp.Or(s.err, err)
}

// flush writes the current table, and returns the first error so far.
func (s *Sheet) flush() error {
	if len(s.rows) == 0 || s.err != nil {
		return s.err
	}
	if s.follows {
		s.rows = append([][]string{{""}}, s.rows...)
	}
	s.follows = false
	var widths []int
	for _, row := range s.rows {
		for i, text := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], Width(text))
		}
	}
	var table strings.Builder
	for _, row := range s.rows {
		table.WriteString(padded(row, widths) + "\n")
	}
	s.rows = nil
	_, err := io.WriteString(s.out, table.String())
	return err
}

// padded joins cells in columns of at least those widths.
func padded(cells []string, widths []int) string {
	var line strings.Builder
	for i, text := range cells {
		line.WriteString(text + columnGap)
		if i < len(widths) {
			line.WriteString(strings.Repeat(" ", max(widths[i]-Width(text), 0)))
		}
	}
	return strings.TrimRight(line.String(), " ")
}
