package loaders

import (
	"bytes"
	"slices"
	"strconv"
)

// cellColumn describes a file with one value for each node: labels, or the split.
type cellColumn struct {
	// headings pick its column from several, or its array. Those of a label are also
	// left out of the features, so that one file can hold both.
	headings []string
	// loneHeadings are also known as headings, if the column is the only one.
	loneHeadings []string
	mayAddNodes  bool
}

var (
	labelColumn = cellColumn{[]string{"label", "class", "target", "cluster"}, []string{"labels", "classes", "category", "y"}, true}
	splitColumn = cellColumn{[]string{"split", "set", "subset", "part", "partition"}, []string{"splits", "role"}, false}
)

func (c cellColumn) isHeading(cell []byte) bool { return isAmong(simplify(view(cell)), c.headings...) }

func (c cellColumn) isAnyHeading(cell []byte) bool {
	return c.isHeading(cell) || isAmong(simplify(view(cell)), c.loneHeadings...)
}

func (r *nodeReader) cellReader(kind cellColumn) contentReader[nodeFile] {
	return func(s source) (*nodeFile, error) {
		f := &nodeFile{mayAddNodes: kind.mayAddNodes}
		var err error
		if s.holdsArrays() {
			f.cells, err = readCellArray(&arrays{source: &s}, kind)
		} else {
			err = (&cellTable{file: f, nodes: r.nodes, kind: kind, header: s.options.Header}).read(s)
		}
		f.rows, f.notices = len(f.cells), append(s.notices, f.notices...)
		return f, err
	}
}

// readCellArray reads a vector of numbers or text, or one-hot rows.
func readCellArray(a *arrays, kind cellColumn) ([]string, error) {
	opened, err := a.openOneOf(slices.Concat(kind.headings, kind.loneHeadings)...)
	if err == nil {
		err = a.reserve(32*opened.Shape[0] + opened.Len*opened.ItemBytes/8)
	}
	if err != nil {
		return nil, err
	}
	cells := make([]string, opened.Shape[0])
	switch {
	case opened.Shape[1] > 1:
		labels, err := readOneHot(a, opened)
		for row, label := range labels {
			if label >= 0 {
				cells[row] = strconv.Itoa(int(label))
			}
		}
		return cells, err
	case opened.IsText():
		for row := range cells {
			if cells[row], err = opened.Word(); err != nil {
				return nil, explainArray(err)
			}
		}
		return cells, a.finish(opened)
	}
	return cells, a.eachCell(opened, func(row, _ int, value float64) error {
		cells[row] = strconv.FormatFloat(value, 'f', -1, 64)
		return nil
	})
}

// readOneHot returns the column of each row's 1, or -1 for a row of zeros.
func readOneHot(a *arrays, opened array) ([]int32, error) {
	labels := slices.Repeat([]int32{-1}, opened.Shape[0])
	return labels, a.eachCell(opened, func(row, column int, value float64) error {
		if value == 1 && labels[row] < 0 {
			labels[row] = int32(column)
		} else if value != 0 {
			return errorAt(0, "row %d of an array of the shape %s is not one-hot, and a node has one class: save a vector, as with array.argmax(1)", row, shapeOf(opened.Array))
		}
		return nil
	})
}

// cellTable reads such a file from text.
type cellTable struct {
	*table
	file   *nodeFile
	nodes  *nodeSet
	kind   cellColumn
	header string

	headings row
	// Rows start after the line lastSkipped. nameColumn may be -1.
	lastSkipped, width, nameColumn, cellColumn int
	hasComments                                bool
}

func (t *cellTable) read(s source) (err error) {
	if t.table, err = openNodeTable(s); err != nil {
		return err
	}
	if t.settleSeparator(); len(t.sample) == 0 && t.isWhole {
		return errorAt(0, "the file is empty: fill it, or remove it")
	}
	if err := t.findLayout(); err != nil {
		return err
	}
	if err := t.readRows(); err != nil {
		return err
	}
	if len(t.file.cells) == 0 {
		return errorAt(t.lastSkipped, "there are no rows below the headings: fill the file, or remove it")
	}
	if t.noticeJoined(&t.file.notices); t.nameColumn < 0 {
		t.settleRows()
	}
	return nil
}

// settleSeparator keeps "Neural Networks" whole, unless names come first.
func (t *cellTable) settleSeparator() {
	if t.separator != blanks {
		return
	}
	rows := slices.DeleteFunc(slices.Clone(t.opening), func(l line) bool { return isComment(skipBlanks(l.text)) })
	pairs := slices.DeleteFunc(slices.Clone(t.sample), func(r row) bool { return len(r.fields) < 2 })
	names := cellsOf(pairs, 0)
	areNamed := 2*len(pairs) > len(t.sample) && 2*len(indexOf(names)) > len(names) && slices.ContainsFunc(names, t.nodes.has)
	if !areNamed || inMost(rows, func(l line) bool { return bytes.Contains(bytes.TrimSpace(l.text), []byte("\t")) }) {
		t.separator = '\t'
		t.sample = slices.DeleteFunc(splitAll(rows, t.separator), row.isEmpty)
	}
}

func (t *cellTable) findLayout() error {
	t.width = max(usualWidth(t.sample), 1)
	start := t.findHeadings()
	data := t.sample[start:]
	if noticeAbove(t.file, start, t.headings); start > 0 {
		t.lastSkipped = t.sample[start-1].number
	}
	if t.file.isHeaded = t.headings.fields != nil; t.file.isHeaded {
		fields := slices.Clone(t.headings.fields)
		if lacksCorner(t.headings, data) {
			fields = slices.Insert(fields, 0, nil)
		}
		t.width = max(t.width, len(fields))
		t.headings.fields = append(fields, make([][]byte, t.width-len(fields))...)
	}
	columns := filledColumns(t.headings, data, t.width)
	switch t.nameColumn = -1; {
	case len(columns) == 0:
		return nil
	case len(columns) == 1 && columns[0]+1 < t.width && t.nodes.couldBeNames(cellsOf(data, columns[0])):
		// The first rows all lack their value.
		t.nameColumn, t.cellColumn = columns[0], columns[0]+1
		return nil
	case len(columns) == 1:
		t.cellColumn = columns[0]
		return nil
	}
	if t.cellColumn = slices.IndexFunc(t.headings.fields, t.kind.isHeading); t.cellColumn >= 0 {
		t.nameColumn = t.nodes.nameColumn(t.headings, data, slices.DeleteFunc(columns, func(column int) bool { return column == t.cellColumn }))
		return nil
	}
	if t.nameColumn = columns[0]; len(columns) > 2 || t.file.isHeaded && isNameHeading(t.headings.fields[columns[1]]) {
		t.nameColumn = t.nodes.nameColumn(t.headings, data, columns)
	}
	columns = slices.DeleteFunc(columns, func(column int) bool {
		return column == t.nameColumn || len(columns) > 2 && t.file.isHeaded && isIndexHeading(t.headings.fields[column])
	})
	if len(columns) != 1 {
		return errorAt(t.sample[0].number, "rows such as %.40q have more than a node's name and its %s: keep those two columns, or head the one to read %[2]q",
			t.sample[0].first(), t.kind.headings[0])
	}
	t.cellColumn = columns[0]
	return nil
}

// findHeadings returns the number of rows above the first node's.
func (t *cellTable) findHeadings() int {
	filled := filledColumns(row{}, t.sample, t.width)
	if t.header == "no" || len(filled) == 0 {
		return 0
	}
	isLone, last := len(filled) == 1, filled[len(filled)-1]
	at, isKnown := t.skipTitles(isLone, last)
	first, below := t.sample[at], t.sample[at+1:]
	name, value := first.cell(filled[0]), first.cell(last)
	switch {
	case isKnown || t.header == "yes":
	case first.fields == nil || !isLone && t.nodes.has(name):
		return at
	case !isLone && (isIndexHeading(name) || isNameHeading(name) || lacksCorner(first, below)):
	case !isLone && !isNumber(name) && len(below) > 0 && inAll(cellsOf(below, filled[0]), isNumber):
	case t.recurs(at, last) || isValue(value) || !isLone && isNumber(name):
		return at
	case isLone && !inAll(cellsOf(below, last), isValue) && !t.kind.isAnyHeading(value):
		// settleRows decides by the count.
		return at
	}
	if t.headings = first; len(below) > 0 && below[0].isRule() && !isLone {
		return at + 2
	}
	return at + 1
}

// skipTitles returns the first row that is no title, and whether it has a known heading.
func (t *cellTable) skipTitles(isLone bool, last int) (at int, isKnown bool) {
	rows := t.sample[:min(len(t.sample), maxTitleRows+1)]
	isNode := func(r row) bool { return !isLone && t.nodes.has(r.cell(0)) }
	for !isLone && at+1 < len(rows) && !isNode(rows[at]) && isTitle(rows[at], row{fields: make([][]byte, t.width)}) && !lacksCorner(rows[at], rows[at+1:]) {
		at++
	}
	// Above a lone column, only headings tell a title from a value.
	for known := at; known < len(rows) && !isNode(rows[known]) && !t.recurs(known, last); known++ {
		if slices.ContainsFunc(rows[known].fields, t.kind.isHeading) {
			return known, true
		}
	}
	return at, false
}

// recurs reports whether a cell is repeated below it, which a heading is not.
func (t *cellTable) recurs(at, column int) bool {
	cell := t.sample[at].cell(column)
	return len(cell) > 0 && slices.ContainsFunc(cellsOf(t.sample[at+1:], column), func(other []byte) bool { return bytes.Equal(other, cell) })
}

// cell is empty past the end of the row.
func (r row) cell(column int) []byte {
	if column >= len(r.fields) {
		return nil
	}
	return r.fields[column]
}

func (t *cellTable) readRows() error {
	f, spellings := t.file, map[string]string{}
	var fields [][]byte
	for held := 0; ; {
		l, ok, err := t.next()
		if !ok {
			return err
		}
		if l.number <= t.lastSkipped {
			continue
		}
		if isComment(skipBlanks(l.text)) {
			t.hasComments = true
			continue
		}
		if fields, _, err = split(fields[:0], l.text, t.separator); err != nil {
			return errorAt(l.number, "%v", err)
		}
		if len(fields) > t.width && !allEmpty(fields[t.width:]) {
			return errorAt(l.number, "the row has %d fields and the others have %d: mend the line, or quote a value that holds the separator", len(fields), t.width)
		}
		// In a lone column, "" is a node without a value.
		if allEmpty(fields) && (t.nameColumn >= 0 || !bytes.Contains(l.text, []byte(`""`))) {
			continue
		}
		if fields = append(fields, make([][]byte, max(t.width-len(fields), 0))...); t.nameColumn >= 0 {
			f.names = append(f.names, string(fields[t.nameColumn]))
		}
		cell, isSeen := spellings[view(fields[t.cellColumn])]
		if !isSeen {
			cell = string(fields[t.cellColumn])
			spellings[cell] = cell
		}
		f.cells, f.lines = append(f.cells, cell), append(f.lines, l.number)
		const bytesPerRow = 256
		if held += bytesPerRow + len(l.text); len(f.cells)%1024 == 0 || len(l.text) > 1024 {
			if err := checkMemory(int64(held)); err != nil {
				return err
			}
		}
	}
}

// settleRows goes by the number of nodes, where a lone column leaves a doubt.
func (t *cellTable) settleRows() {
	f, wanted := t.file, t.nodes.fewestRows()
	isText := func(cell string) bool {
		return !isValue([]byte(cell)) && !slices.Contains(f.cells[len(f.cells)-wanted:], cell)
	}
	if extra := len(f.cells) - wanted; t.header == "" && !f.isHeaded && wanted > 0 && extra > 0 && extra <= maxTitleRows+1 && inAll(f.cells[:extra], isText) &&
		(extra == 1 || t.nodes.listedIn != "") {
		t.lastSkipped, f.isHeaded, f.cells, f.lines = f.lines[extra-1], true, f.cells[extra:], f.lines[extra:]
		noticeAbove(f, extra, row{t.lastSkipped, [][]byte{nil}})
	}
	// A spreadsheet saves an empty cell of a lone column as an empty line.
	lastRow, lastLine := f.lines[len(f.lines)-1]-t.lastSkipped, t.source.number-t.lastSkipped
	if len(f.cells) >= wanted || t.hasComments || lastRow > wanted || lastLine < wanted {
		return
	}
	f.notice("took %s as nodes without a %s", count(wanted-len(f.cells), "empty line"), t.kind.headings[0])
	cells, lines := make([]string, wanted), make([]int, wanted)
	for row, line := range f.lines {
		cells[line-t.lastSkipped-1], lines[line-t.lastSkipped-1] = f.cells[row], line
	}
	f.cells, f.lines = cells, lines
}
