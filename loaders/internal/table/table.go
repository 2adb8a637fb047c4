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
	// fewestRows tell a table of two rows from a longer one.
	fewestRows = 3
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
	// Fault is an error just after the opening. It waits for any earlier fault.
	Fault error
	// firstJoined is the first line on which a quoted field runs on to the next.
	firstJoined int
	joined      []byte
	// OnlyLines is for text whose quotes need not pair up.
	OnlyLines bool
	// IsVerbatim is for text in which only blanks, and a # that starts a line, mean anything.
	IsVerbatim bool
	// HasTags says that # and % start a comment only before a blank, and otherwise a name.
	HasTags bool
	// TakesVectors says that a cell may be a whole vector, with separators of its own.
	TakesVectors bool
	// OnLine, if set, sees the lines that are not taken by a shortcut, the blank ones too.
	OnLine func(text []byte) error
}

// Line is a line of the file, or several that a quoted field joins.
type Line struct {
	Number int
	Text   []byte
}

// isList recognises "[1, 2]", as Python prints it, but not "[a] [b]".
func (l Line) isList() bool {
	text := bytes.Trim(l.Text, " \t,")
	return bytes.HasPrefix(text, []byte("[")) && bytes.IndexByte(text, ']') == len(text)-1
}

// IsComment takes a line that is not empty, less the blanks before it.
func (t *Table) IsComment(text []byte) bool {
	return stream.IsComment(text) && (!t.IsVerbatim || text[0] == '#') && (!t.HasTags || !IsTag(text))
}

// IsTag reports whether what starts like a comment could be a name, such as #golang.
func IsTag(text []byte) bool {
	return len(text) > 1 && stream.IsComment(text) && !stream.IsBlank(text[1]) && text[1] != text[0]
}

func (t *Table) isFiller(text []byte) bool {
	return len(text) == 0 || stream.IsFence(text) && !t.IsVerbatim
}

// Split is the function Split with the table's separator.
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
	for size, filled := 0, 0; filled < SampleRows && (size < sampleBytes || filled < fewestRows); {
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
		l.Text = bytes.Clone(l.Text)
		size += bytesPerLine + len(l.Text)
		t.Opening = append(t.Opening, l)
		if !t.IsComment(trimmed) {
			// A spreadsheet's empty rows still have their separators.
			rows = append(rows, l)
			filled += min(len(bytes.Trim(trimmed, "\",; \t")), 1)
		}
	}
	if r.HasCommas {
		format = onlyCommas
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
	if format == "" && t.TakesVectors {
		if separator, found := separatorAroundVectors(rows); found {
			t.Separator = separator
			t.Sample = slices.DeleteFunc(SplitAll(rows, separator), Row.IsEmpty)
			return nil
		}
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

// FindTags sets HasTags if the opening shows that its comments are rows: all of them that could be
// are as wide as the others, and one starts with a name that another row has.
func (t *Table) FindTags() {
	width := UsualWidth(t.Sample)
	isShown := false
	var rows []Line
	for _, l := range t.Opening {
		text := stream.SkipBlanks(l.Text)
		if !t.IsComment(text) {
			rows = append(rows, l)
		} else if IsTag(text) {
			fields, _, _ := t.Split(nil, text)
			if len(fields) != width || width < 2 || len(rows) == 0 && !t.hasName(fields[0]) && !t.hasName(fields[1]) {
				return
			}
			isShown = isShown || t.hasName(fields[0])
			rows = append(rows, l)
		}
	}
	if isShown {
		t.HasTags = true
		t.Sample = slices.DeleteFunc(SplitAll(rows, t.Separator), Row.IsEmpty)
	}
}

func (t *Table) hasName(name []byte) bool {
	return hasCell(t.Sample, 0, name) || hasCell(t.Sample, 1, name)
}

// commentedHeadings returns the last comment above the sample, if it has a field for each of so many columns.
func (t *Table) commentedHeadings(width int) Row {
	var last Line
	for _, l := range t.Opening {
		text := stream.SkipBlanks(l.Text)
		if !t.IsComment(text) {
			break
		}
		last = Line{l.Number, bytes.TrimLeft(text, "#% ")}
	}
	// Headings with spaces may stand above numbers for which any blank would do as a separator.
	for _, separator := range []byte{t.Separator, '\t'} {
		if fields, _, _ := Split(nil, last.Text, separator); len(fields) == width && width > 1 {
			return Row{last.Number, fields}
		}
	}
	return Row{}
}

// ReadAhead returns up to so many rows that follow the sample. Next still gives their lines.
func (t *Table) ReadAhead(most int) []Row {
	var rows []Line
	for size, count := 0, 0; !t.IsWhole && t.Fault == nil && count < most && size < sampleBytes; count++ {
		l, ok, err := t.nextRecord()
		if !ok {
			t.Fault = err
			break
		}
		if text := stream.SkipBlanks(l.Text); !t.isFiller(text) {
			l.Text = bytes.Clone(l.Text)
			size += len(l.Text)
			t.Opening = append(t.Opening, l)
			if !t.IsComment(text) {
				rows = append(rows, l)
			}
		}
	}
	return SplitAll(rows, t.Separator)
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
	if t.OnlyLines || t.IsVerbatim || bytes.IndexByte(l.Text, '"') < 0 || t.IsComment(stream.SkipBlanks(l.Text)) ||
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

// NoticeJoined tells of a quoted field that ran over lines, as a stray quote would.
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
