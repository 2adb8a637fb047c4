package loaders

import (
	"bytes"
	"slices"
)

const (
	// A table's layout is worked out from this many rows, or fewer if they are long.
	sampleRows, sampleBytes = 64, 4 << 20
	// maxTitleRows is how many rows may stand above the headings.
	maxTitleRows = 10
)

// table is text in rows and columns, whose opening has been looked at. encoding/csv
// would misread old Mac line ends, and knows no runs of blanks, tuples or dictionaries.
type table struct {
	source    *lines
	separator byte
	// opening has the first lines, comments included, until they are read.
	opening []line
	// sample has the opening's rows, less comments and empty ones.
	sample []row
	// isWhole says that the sample has all the rows.
	isWhole bool
	// fault is an open quote just after the opening. It waits for any earlier fault.
	fault error
	// firstJoined is the first line on which a quoted field runs on to the next.
	firstJoined int
	joined      []byte
	// onlyLines is for text whose quotes need not pair up.
	onlyLines bool
	// isVerbatim is for text in which only blanks, and a # that starts a line, mean anything.
	isVerbatim bool
	// onLine, if set, sees the lines that are not taken by a shortcut, the blank ones too.
	onLine func(text []byte) error
}

type line struct {
	number int
	text   []byte
}

// isList recognises "[1, 2]", as Python prints it, but not "[a] [b]".
func (l line) isList() bool {
	text := bytes.Trim(l.text, " \t,")
	return bytes.HasPrefix(text, []byte("[")) && bytes.IndexByte(text, ']') == len(text)-1
}

// row is an opening line, split. Its fields are nil if its quotes are wrong.
type row struct {
	number int
	fields [][]byte
}

func isComment(text []byte) bool { return text[0] == '#' && !isErrorCell(text) || text[0] == '%' }

// isFence recognises the lines around text copied from Markdown.
func isFence(text []byte) bool { return bytes.HasPrefix(text, []byte("```")) }

func (t *table) isComment(text []byte) bool {
	return isComment(text) && (!t.isVerbatim || text[0] == '#')
}

func (t *table) isFiller(text []byte) bool { return len(text) == 0 || isFence(text) && !t.isVerbatim }

func (t *table) split(fields [][]byte, text []byte) (_ [][]byte, dictionary []byte, err error) {
	if t.isVerbatim {
		return appendWords(fields, text), nil, nil
	}
	return split(fields, text, t.separator)
}

// open reads the opening and finds the separator. Comments can go on without end, so
// those that it cannot hold go to onComment at once.
func (t *table) open(r text, format string, onComment func(line) error) error {
	t.source = newLines(r)
	var rows []line
	for size, filled := 0, 0; filled < sampleRows && size < sampleBytes; {
		l, ok, err := t.nextRecord()
		if err != nil && t.source.err() == nil && len(rows) > 0 {
			t.fault = err
			break
		} else if err != nil {
			return err
		}
		if t.isWhole = !ok; t.isWhole {
			break
		}
		trimmed := skipBlanks(l.text)
		switch {
		case t.isFiller(trimmed):
			continue
		case t.isComment(trimmed) && (size >= sampleBytes/2 || len(t.opening) >= 16*sampleRows):
			if err := onComment(line{l.number, trimmed}); err != nil {
				return err
			}
			continue
		}
		if len(l.text) >= maxFields && bytes.Count(l.text, []byte(","))+bytes.Count(l.text, []byte(";")) >= maxFields {
			return errorAt(l.number, "%v", errFields)
		}
		const bytesPerLine = 100
		l.text, size = bytes.Clone(l.text), size+bytesPerLine+len(l.text)
		if t.opening = append(t.opening, l); !t.isComment(trimmed) {
			// A spreadsheet's empty rows still have their separators.
			rows, filled = append(rows, l), filled+min(len(bytes.Trim(trimmed, "\",; \t")), 1)
		}
	}
	return t.takeSample(rows, format)
}

func (t *table) takeSample(rows []line, format string) (err error) {
	if t.isVerbatim {
		t.separator = blanks
		for _, l := range rows {
			t.sample = append(t.sample, row{l.number, appendWords(nil, l.text)})
		}
		return nil
	}
	if format == "" && inMost(rows, line.isList) {
		return errorAt(rows[0].number, "the rows are lists in square brackets: remove those, or give --format csv if they belong to the names")
	}
	t.separator, err = chooseSeparator(rows, format)
	t.sample = slices.DeleteFunc(splitAll(rows, t.separator), row.isEmpty)
	if err == nil && len(t.sample) == 0 && !t.isWhole && t.fault == nil {
		return errorAt(t.source.number, "the rows down to here are all empty: remove them")
	}
	return err
}

// next returns the next line that is not blank, valid until the following call.
func (t *table) next() (l line, ok bool, err error) {
	if len(t.opening) > 0 {
		l, t.opening = t.opening[0], t.opening[1:]
		return l, true, nil
	}
	if t.fault != nil {
		return line{}, false, t.fault
	}
	for {
		l, ok, err = t.nextRecord()
		if !ok || !t.isFiller(skipBlanks(l.text)) {
			return l, ok, err
		}
	}
}

// nextRecord joins the lines that a quoted field spans.
func (t *table) nextRecord() (l line, ok bool, err error) {
	if l.text, ok = t.source.next(); !ok {
		return line{}, false, t.source.err()
	}
	l.number = t.source.number
	if t.onLine != nil {
		if err := t.onLine(l.text); err != nil {
			return line{}, false, err
		}
	}
	if t.onlyLines || t.isVerbatim || bytes.IndexByte(l.text, '"') < 0 || isComment(skipBlanks(l.text)) || !endsInQuotes(l.text, false) {
		return l, true, nil
	}
	t.joined = append(t.joined[:0], l.text...)
	for isOpen := true; isOpen; {
		const longestRecord = 1 << 20
		more, ok := t.source.next()
		if !ok && t.source.err() != nil {
			return line{}, false, t.source.err()
		} else if !ok || len(t.joined) > longestRecord {
			return line{}, false, errorAt(l.number, "%v", errQuote)
		}
		t.joined, isOpen = append(append(t.joined, '\n'), more...), endsInQuotes(more, true)
	}
	if t.firstJoined == 0 {
		t.firstJoined = l.number
	}
	return line{l.number, t.joined}, true, nil
}

// endsInQuotes reports whether a quoted field is still open at the end of a line. It
// works before the separator is known. A quote after a mere blank may be part of a
// name, so it never carries on to the next line.
func endsInQuotes(text []byte, isOpen bool) bool {
	text, opensField := bytes.TrimRight(text, " \t"), true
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

func (t *table) noticeJoined(n *notices) {
	if t.firstJoined > 0 {
		n.notice("took a quoted field to run on from line %d to later ones", t.firstJoined)
	}
}

// format names the table by its separator, or else as the caller calls blanks.
func (t *table) format(byBlanks string) string {
	switch t.separator {
	case blanks:
		return byBlanks
	case '\t':
		return "tsv"
	}
	return "csv"
}

func splitAll(sample []line, separator byte) []row {
	rows := make([]row, len(sample))
	for i, l := range sample {
		rows[i].number = l.number
		rows[i].fields, _, _ = split(nil, l.text, separator)
	}
	return rows
}

// isNumbered reports whether a row starts with two numbers, as programs write them.
func (r row) isNumbered() bool {
	isPlainNumber := func(field []byte) bool { return isNumber(field) && bytes.IndexByte(field, ',') < 0 }
	return len(r.fields) >= 2 && isPlainNumber(r.fields[0]) && isPlainNumber(r.fields[1])
}

func (r row) isEmpty() bool { return r.fields != nil && allEmpty(r.fields) }

// first returns a few fields, for a message.
func (r row) first() [][]byte { return few(r.fields) }

func allEmpty(fields [][]byte) bool {
	return !slices.ContainsFunc(fields, func(field []byte) bool { return len(field) > 0 })
}

// isRule recognises the dashes that databases and spreadsheets put below headings.
func (r row) isRule() bool {
	return len(r.fields) > 0 && inAll(r.fields, func(field []byte) bool { return len(bytes.Trim(field, "-")) == 0 })
}

// cellsOf returns a column, less the rows that are too short for it.
func cellsOf(rows []row, column int) (cells [][]byte) {
	for _, r := range rows {
		if column < len(r.fields) {
			cells = append(cells, r.fields[column])
		}
	}
	return cells
}
