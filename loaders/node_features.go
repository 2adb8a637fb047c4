package loaders

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

func (r *nodeReader) readFeatures(s source) (*nodeFile, error) {
	f := &nodeFile{mayAddNodes: true}
	var err error
	if s.holdsArrays() {
		f.features, err = readFeatureArrays(&arrays{source: &s})
	} else {
		err = (&featureTable{file: f, nodes: r.nodes, hasNames: r.options.Names}).read(s)
	}
	if err != nil {
		return nil, err
	}
	f.rows, f.notices = len(f.features.rows), append(s.notices, f.notices...)
	return f, nil
}

func readFeatureArrays(a *arrays) (*featureRows, error) {
	if prefix, isSparse := a.sparsePrefix("attr_", "attr_matrix.", ""); isSparse {
		stored, err := a.loadSparse(prefix)
		if err != nil {
			return nil, err
		}
		return compressedRows(stored)
	}
	opened, err := a.openOneOf("features", "feats", "x", "X")
	if err != nil {
		return nil, err
	}
	if err := a.reserve(opened.Len + 32*opened.Shape[0]); err != nil {
		return nil, err
	}
	f, values := &featureRows{columns: opened.Shape[1]}, make([]float32, opened.Len)
	for row := range slices.Chunk(values, f.columns) {
		f.rows = append(f.rows, featureRow{values: row})
	}
	return f, a.eachCell(opened, func(row, column int, value float64) error {
		if values[row*f.columns+column] = float32(value); !isFeature(value) {
			return badArrayFeature(row, column, value)
		}
		return nil
	})
}

// openOneOf opens the only array, or the first that has one of the names. It takes a
// vector as one column.
func (a *arrays) openOneOf(wanted ...string) (array, error) {
	name := ""
	if names, at := a.names(), slices.IndexFunc(wanted, a.has); len(names) == 1 {
		name = names[0]
	} else if at >= 0 {
		name = wanted[at]
	} else if a.npz != nil {
		return array{}, errorAt(0, "the file holds the arrays %.40q: name the one to read %q, or save it alone", few(names), wanted[0])
	}
	opened, err := a.open(name)
	if err != nil {
		return array{}, err
	}
	if len(opened.Shape) == 1 {
		opened.Shape = append(opened.Shape, 1)
	}
	if len(opened.Shape) != 2 || opened.Len == 0 {
		return array{}, errorAt(0, "the array has the shape %s: save one with a row for each node", shapeOf(opened.Array))
	}
	return opened, nil
}

// openNodeTable opens text that has a row for each node.
func openNodeTable(s source) (*table, error) {
	text, err := s.dataText()
	if err != nil {
		return nil, err
	}
	if isJSON(s, text) || bytes.HasPrefix(text.head, []byte("%%MatrixMarket")) {
		return nil, errorAt(0, "this is no table with a row for each node: save it as CSV, or with numpy.save or scipy.sparse.save_npz")
	}
	t := &table{}
	if err := t.open(text, "", func(line) error { return nil }); err != nil {
		return nil, err
	}
	return t, nil
}

// featureTable reads features from text.
type featureTable struct {
	*grid
	file  *nodeFile
	nodes *nodeSet
	// hasNames is NodeOptions.Names.
	hasNames string
	// isFirstInDoubt says that the first of the columns is of whole numbers, which only
	// the whole file shows to be names or a feature.
	isFirstInDoubt bool
	// empty has the columns in which the sample has nothing.
	empty []int
}

func (t *featureTable) read(s source) error {
	if err := t.findLayout(s); err != nil {
		return err
	}
	f, parser := t.file, numbers{mark: s.options.Decimal, prefersCommas: t.separator == ';'}
	f.features = &featureRows{columns: len(t.columns), headings: t.columnNames()}
	values := make([]float32, len(t.columns))
	err := t.eachSplitRow(func(line int, fields [][]byte) error {
		for i, column := range t.columns {
			value, ok := parseFeature(&parser, line, fields[column])
			if values[i] = float32(value); !ok || !isFeature(value) {
				return t.badCell(line, column, fields[column], ok && !math.IsNaN(value))
			}
		}
		if late := slices.IndexFunc(t.empty, func(column int) bool { return len(fields[column]) > 0 }); late >= 0 {
			return errorAt(line, "column %d has a value here, and none in the rows above: fill those in, or remove the column", t.empty[late]+1)
		}
		if f.lines = append(f.lines, line); t.nameColumn >= 0 {
			f.names = append(f.names, string(fields[t.nameColumn]))
		}
		return f.features.add(values)
	})
	if err == nil {
		err = parser.checkMarks()
	}
	if err != nil {
		return err
	}
	if len(f.lines) == 0 {
		return errorAt(0, "there are no rows of numbers: check that this is the right file, and all of it")
	}
	t.noticeJoined(&f.notices)
	if s.options.Header == "" {
		t.dropNumberedHeadings()
	}
	if t.isFirstInDoubt {
		return t.settleFirstColumn()
	}
	return nil
}

// truth reads the booleans of pandas, R and spreadsheets.
func truth(cell []byte) (value int, ok bool) {
	if bytes.EqualFold(cell, []byte("true")) {
		return 1, true
	}
	return 0, bytes.EqualFold(cell, []byte("false"))
}

func parseFeature(parser *numbers, line int, cell []byte) (float64, bool) {
	if len(cell) == 1 && isDigit(cell[0]) {
		return float64(cell[0] - '0'), true
	}
	if value, ok := parser.parse(line, cell); ok {
		return value, true
	}
	value, ok := truth(cell)
	return float64(value), ok
}

func (t *featureTable) badCell(line, column int, cell []byte, isNumber bool) error {
	switch {
	case isNumber:
		return errorAt(line, "%.40q in column %s is too large: give a finite number of at most %.2g in size", cell, t.describe(column), math.MaxFloat32)
	case isValue(cell):
		return errorAt(line, "column %s has no value (%q): fill it in, as with 0 or the column's mean, or remove the column", t.describe(column), cell)
	}
	return errorAt(line, "%.40q in column %s is no number: mend it, or remove the column", cell, t.describe(column))
}

func (t *featureTable) describe(column int) string {
	if heading := t.heading(column); len(heading) > 0 {
		return strconv.Itoa(column+1) + " (" + strconv.Quote(string(heading[:min(len(heading), 40)])) + ")"
	}
	return strconv.Itoa(column + 1)
}

func (t *featureTable) findLayout(s source) error {
	opened, err := openNodeTable(s)
	if err != nil {
		return err
	}
	if len(opened.sample) == 0 {
		return errorAt(0, "the file is empty: fill it, or remove it")
	}
	for _, r := range opened.sample {
		for i, cell := range r.fields {
			if value, ok := truth(cell); ok {
				r.fields[i] = []byte(strconv.Itoa(value))
			}
		}
	}
	first := opened.sample[0]
	if t.grid, err = findGrid(opened, s.options, false); err != nil {
		return errorAt(first.number, "there are no rows of numbers, only rows such as %.40q: give a row of numbers for each node", first.first())
	}
	t.file.isHeaded = t.headings.fields != nil
	noticeAbove(t.file, len(t.sample)-len(t.data), t.headings)
	return t.sortFeatureColumns()
}

// noticeAbove tells of the rows above the first node's.
func noticeAbove(f *nodeFile, rows int, headings row) {
	if headings.fields != nil {
		rows--
		f.notice("took line %d as headings (--node-header no reads it as a node)", headings.number)
	}
	if rows > 0 {
		f.notice("skipped %s above the nodes", count(rows, "row"))
	}
}

// filledColumns leaves out the empty columns that spreadsheets add.
func filledColumns(headings row, data []row, width int) (columns []int) {
	for column := range width {
		if column < len(headings.fields) && len(headings.fields[column]) > 0 || !allEmpty(cellsOf(data, column)) {
			columns = append(columns, column)
		}
	}
	return columns
}

// isProse tells text from a number with a unit or with blanks in it, which is an error
// and no reason to drop a feature.
func isProse(cell []byte) bool {
	bare := bytes.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.Is(unicode.Sc, r) || strings.ContainsRune("%'−", r) {
			return -1
		}
		return r
	}, cell)
	return !isValue(cell) && !isNumber(bare)
}

func (t *featureTable) sortFeatureColumns() error {
	filled := filledColumns(t.headings, t.data, t.width)
	if len(filled) == 0 {
		return errorAt(t.data[0].number, "the rows are empty: give a row of numbers for each node")
	}
	for column := range t.width {
		if _, isFilled := slices.BinarySearch(filled, column); !isFilled {
			t.empty = append(t.empty, column)
		}
	}
	t.columns, t.nameColumn = nil, t.nodes.nameColumn(t.headings, t.data, filled)
	cells, heading := cellsOf(t.data, t.nameColumn), t.heading(t.nameColumn)
	isWord := func(cell []byte) bool { return !isValue(cell) }
	switch {
	case t.hasNames == "no":
		t.nameColumn = -1
	case t.hasNames == "yes", t.nameColumn != filled[0], t.file.isHeaded && (isNameHeading(heading) || isIndexHeading(heading)),
		inMost(cells, isWord), len(filled) > 1 && t.nodes.fewestRows() == 0 && inMost(cells, t.nodes.has):
	case len(filled) > 1 && !slices.ContainsFunc(cells, isFraction):
		t.isFirstInDoubt = true
	default:
		t.nameColumn = -1
	}
	var left []string
	for _, column := range filled {
		switch heading := t.heading(column); {
		case column == t.nameColumn && !t.isFirstInDoubt, t.file.isHeaded && column == filled[0] && isIndexHeading(heading):
		case column != t.nameColumn && (t.file.isHeaded && len(heading) > 0 && isLabelHeading(heading) || inMost(cellsOf(t.data, column), isProse)):
			left = append(left, t.describe(column))
		default:
			t.columns = append(t.columns, column)
		}
	}
	if len(t.columns) == 0 {
		return errorAt(t.data[0].number, "no column holds features, only names, labels or text: add columns of numbers, or remove the file")
	}
	if t.isFirstInDoubt && len(t.columns) == 1 {
		t.nameColumn, t.isFirstInDoubt = -1, false
	}
	if len(left) > 0 {
		t.file.notice("left out %s of text, ids or labels: %s", count(len(left), "column"), few(left))
	}
	return nil
}

// dropNumberedHeadings knows pandas's 0,1,2 above whole numbers by the row too many.
func (t *featureTable) dropNumberedHeadings() {
	f, first := t.file, t.data[0]
	if !f.isHeaded && len(first.fields) > 2 && view(first.fields[0]) == "0" && isCounting(first.fields, "") && len(f.lines) > max(t.nodes.fewestRows(), 1) {
		noticeAbove(f, 1, first)
		f.lines, f.features.rows, f.names, t.isFirstInDoubt = f.lines[1:], f.features.rows[1:], nil, false
	}
}

// settleFirstColumn takes whole numbers as names if they are those of the graph's nodes.
func (t *featureTable) settleFirstColumn() error {
	f, isNamed, named := t.file, make([]bool, len(t.nodes.names)), 0
	for _, name := range f.names {
		if id := t.nodes.find(name); id >= 0 && !isNamed[id] {
			isNamed[id], named = true, named+1
		}
	}
	fewest := t.nodes.fewestRows()
	isNames := 2*named > len(isNamed)
	if isBare := !f.isHeaded && fewest > 0 && len(f.names) >= fewest; isBare {
		// Row i could be node i, so nothing short of a whole list of the nodes will do.
		isNames = named == len(isNamed) && len(f.names) >= tooManyForChance && len(indexOf(f.names)) == len(f.names)
		if isNames && !isCounting(f.names, "") {
			return errorAt(f.lines[0], "column %d could name the nodes, or be a feature of nodes that are in order: give --node-names yes or no", t.nameColumn+1)
		}
	}
	if !isNames {
		f.names = nil
	} else if f.features.dropFirstColumn(); !f.isHeaded {
		f.notice("took column %d as the names of the nodes (--node-names no reads it as a feature)", t.nameColumn+1)
	}
	return nil
}
