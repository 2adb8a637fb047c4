// Package table reads text in rows and columns: the separator, the headings, what each column
// is for, and the numbers in the cells.
package table

import (
	"bytes"
	"slices"

	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

const (
	// A table's layout is worked out from this many rows, or fewer if they are long.
	SampleRows, sampleBytes = 64, 4 << 20
	// MaxTitleRows is how many rows may stand above the headings.
	MaxTitleRows = 10
)

// Table is text in rows and columns, whose opening has been looked at. encoding/csv
// would misread old Mac line ends, and knows no runs of blanks, tuples or dictionaries.
type Table struct {
	Lines     *stream.Lines
	Separator byte
	// Opening has the first lines, comments included, until they are read.
	Opening []Line
	// Sample has the opening's rows, less comments and empty ones.
	Sample []Row
	// IsWhole says that the sample has all the rows.
	IsWhole bool
	// Fault is an open quote just after the opening. It waits for any earlier fault.
	Fault error
	// firstJoined is the first line on which a quoted field runs on to the next.
	firstJoined int
	joined      []byte
	// OnlyLines is for text whose quotes need not pair up.
	OnlyLines bool
	// IsVerbatim is for text in which only blanks, and a # that starts a line, mean anything.
	IsVerbatim bool
	// OnLine, if set, sees the lines that are not taken by a shortcut, the blank ones too.
	OnLine func(text []byte) error
}

type Line struct {
	Number int
	Text   []byte
}

// isList recognises "[1, 2]", as Python prints it, but not "[a] [b]".
func (l Line) isList() bool {
	text := bytes.Trim(l.Text, " \t,")
	return bytes.HasPrefix(text, []byte("[")) && bytes.IndexByte(text, ']') == len(text)-1
}

// Row is an opening line, split. Its fields are nil if its quotes are wrong.
type Row struct {
	Number int
	Fields [][]byte
}

func (t *Table) IsComment(text []byte) bool {
	return stream.IsComment(text) && (!t.IsVerbatim || text[0] == '#')
}

func (t *Table) isFiller(text []byte) bool {
	return len(text) == 0 || stream.IsFence(text) && !t.IsVerbatim
}

func (t *Table) Split(fields [][]byte, text []byte) (_ [][]byte, dictionary []byte, err error) {
	if t.IsVerbatim {
		return stream.AppendWords(fields, text), nil, nil
	}
	return Split(fields, text, t.Separator)
}

// Open reads the opening and finds the separator. Comments can go on without end, so
// those that it cannot hold go to onComment at once.
func (t *Table) Open(r stream.Text, format string, onComment func(Line) error) error {
	t.Lines = stream.NewLines(r)
	var rows []Line
	for size, filled := 0, 0; filled < SampleRows && size < sampleBytes; {
		l, ok, err := t.nextRecord()
		if err != nil && t.Lines.Err() == nil && len(rows) > 0 {
			t.Fault = err
			break
		}
		if err != nil {
			return err
		}
		t.IsWhole = !ok
		if t.IsWhole {
			break
		}
		trimmed := stream.SkipBlanks(l.Text)
		switch {
		case t.isFiller(trimmed):
			continue
		case t.IsComment(trimmed) && (size >= sampleBytes/2 || len(t.Opening) >= 16*SampleRows):
			if err := onComment(Line{l.Number, trimmed}); err != nil {
				return err
			}
			continue
		}
		if len(l.Text) >= stream.MaxFields &&
			bytes.Count(l.Text, []byte(","))+bytes.Count(l.Text, []byte(";")) >= stream.MaxFields {
			return problem.At(l.Number, "%v", stream.ErrFields)
		}
		const bytesPerLine = 100
		l.Text, size = bytes.Clone(l.Text), size+bytesPerLine+len(l.Text)
		t.Opening = append(t.Opening, l)
		if !t.IsComment(trimmed) {
			// A spreadsheet's empty rows still have their separators.
			rows = append(rows, l)
			filled = filled + min(len(bytes.Trim(trimmed, "\",; \t")), 1)
		}
	}
	return t.takeSample(rows, format)
}

func (t *Table) takeSample(rows []Line, format string) (err error) {
	if t.IsVerbatim {
		t.Separator = Blanks
		for _, l := range rows {
			t.Sample = append(t.Sample, Row{l.Number, stream.AppendWords(nil, l.Text)})
		}
		return nil
	}
	if format == "" && lists.InMost(rows, Line.isList) {
		return problem.At(rows[0].Number, "the rows are lists in square brackets: "+
			"remove those, or give Options.Format=csv if they belong to the names")
	}
	t.Separator, err = chooseSeparator(rows, format)
	t.Sample = slices.DeleteFunc(SplitAll(rows, t.Separator), Row.IsEmpty)
	if err == nil && len(t.Sample) == 0 && !t.IsWhole && t.Fault == nil {
		return problem.At(t.Lines.Number, "the rows down to here are all empty: remove them")
	}
	return err
}

// Next returns the next line that is not blank, valid until the following call.
func (t *Table) Next() (l Line, ok bool, err error) {
	if len(t.Opening) > 0 {
		l = t.Opening[0]
		t.Opening = t.Opening[1:]
		return l, true, nil
	}
	if t.Fault != nil {
		return Line{}, false, t.Fault
	}
	for {
		l, ok, err = t.nextRecord()
		if !ok || !t.isFiller(stream.SkipBlanks(l.Text)) {
			return l, ok, err
		}
	}
}

// nextRecord joins the lines that a quoted field spans.
func (t *Table) nextRecord() (l Line, ok bool, err error) {
	l.Text, ok = t.Lines.Next()
	if !ok {
		return Line{}, false, t.Lines.Err()
	}
	l.Number = t.Lines.Number
	if t.OnLine != nil {
		if err := t.OnLine(l.Text); err != nil {
			return Line{}, false, err
		}
	}
	if t.OnlyLines || t.IsVerbatim || bytes.IndexByte(l.Text, '"') < 0 || stream.IsComment(stream.SkipBlanks(l.Text)) ||
		!endsInQuotes(l.Text, false) {
		return l, true, nil
	}
	t.joined = append(t.joined[:0], l.Text...)
	for isOpen := true; isOpen; {
		const longestRecord = 1 << 20
		more, ok := t.Lines.Next()
		if !ok && t.Lines.Err() != nil {
			return Line{}, false, t.Lines.Err()
		}
		if !ok || len(t.joined) > longestRecord {
			return Line{}, false, problem.At(l.Number, "%v", ErrQuote)
		}
		t.joined = append(append(t.joined, '\n'), more...)
		isOpen = endsInQuotes(more, true)
	}
	if t.firstJoined == 0 {
		t.firstJoined = l.Number
	}
	return Line{l.Number, t.joined}, true, nil
}

// endsInQuotes reports whether a quoted field is still open at the end of a line. It
// works before the separator is known. A quote after a mere blank may be part of a
// name, so it never carries on to the next line.
func endsInQuotes(text []byte, isOpen bool) bool {
	text = bytes.TrimRight(text, " \t")
	opensField := true
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case isOpen && c == '"' && i+1 < len(text) && text[i+1] == '"':
			i++
		case isOpen:
			isOpen = c != '"'
			opensField = opensField && isOpen
		case c == '"' && (opensField || text[i-1] == ' '):
			isOpen = true
		case c == '{' && isDictionary(text[i:]):
			return false
		case c != ' ':
			opensField = c == ',' || c == ';' || c == '\t'
		}
	}
	return isOpen && opensField
}

func (t *Table) NoticeJoined(n *problem.Notices) {
	if t.firstJoined > 0 {
		n.Notice("took a quoted field to run on from line %d to later ones", t.firstJoined)
	}
}

// Format names the table by its separator, or else as the caller calls blanks.
func (t *Table) Format(byBlanks string) string {
	switch t.Separator {
	case Blanks:
		return byBlanks
	case '\t':
		return "tsv"
	}
	return "csv"
}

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

// This file looks for signs that a table was not meant as it has been read.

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
