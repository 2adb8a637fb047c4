package nodefile

import (
	"bytes"
	"cmp"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/hyptool/hyptool/loaders/internal/arrays"
	"github.com/hyptool/hyptool/loaders/internal/graphfile"
	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

func (r *nodeReader) readFeatures(s stream.Source) (*nodeFile, error) {
	f := &nodeFile{mayAddNodes: true}
	var err error
	if s.HoldsArrays() {
		f.features, err = readFeatureArrays(&arrays.File{Source: &s})
	} else {
		err = r.readFeatureText(f, s)
	}
	if err != nil {
		return nil, err
	}
	f.rows = len(f.features.rows)
	f.Notices = append(s.Notices, f.Notices...)
	return f, nil
}

func (r *nodeReader) readFeatureText(f *nodeFile, s stream.Source) error {
	text, err := s.DataText()
	if err != nil {
		return err
	}
	if graphfile.IsJSON(s, text) {
		return readJSONFeatures(f, text)
	}
	opened, err := openNodeTable(s, text, r.nodes.hasTags())
	if err != nil {
		return err
	}
	if headings, found := geomHeadings(opened); found && s.Options.Decimal != "comma" {
		return readGeomFeatures(f, opened, headings)
	}
	t := &featureTable{file: f, nodes: r.nodes, options: r.options}
	return t.read(s, opened)
}

func readFeatureArrays(a *arrays.File) (*featureRows, error) {
	names := arrays.FeatureNames
	if _, selected := a.Options.Selection(); selected != "" {
		names = []string{selected}
	}
	prefix, isSparse := a.SparsePrefix(arrays.FeaturePrefixes...)
	if !isSparse && a.FirstOf(names...) == "" {
		prefix, isSparse = a.SparsePrefix("")
	}
	if isSparse {
		stored, err := a.LoadSparse(prefix)
		if err != nil {
			return nil, err
		}
		return compressedRows(stored)
	}
	opened, err := a.OpenOneOf(names...)
	if err != nil {
		return nil, err
	}
	if err := a.Reserve(opened.Len + 32*opened.Shape[0]); err != nil {
		return nil, err
	}
	f := &featureRows{columns: opened.Shape[1]}
	values := make([]float32, opened.Len)
	for row := range slices.Chunk(values, f.columns) {
		f.rows = append(f.rows, featureRow{values: row})
	}
	return f, a.EachCell(opened, func(row, column int, value float64) error {
		values[row*f.columns+column] = float32(value)
		if !isFeature(value) {
			return badArrayFeature(row, column, value)
		}
		return nil
	})
}

// openNodeTable opens text that has a row for each node. With hasTags, rows such as "#golang,1"
// count for its layout, since there may be no others.
func openNodeTable(s stream.Source, text stream.Text, hasTags bool) (*table.Table, error) {
	if graphfile.IsJSON(s, text) || bytes.HasPrefix(text.Head, []byte("%%MatrixMarket")) {
		return nil, problem.At(0, "this is no table with a row for each node: "+
			"save it as CSV, or with numpy.save or scipy.sparse.save_npz")
	}
	t := &table.Table{HasTags: hasTags}
	if err := t.Open(text, "", func(table.Line) error { return nil }); err != nil {
		return nil, err
	}
	return t, nil
}

// featureTable reads features from text.
type featureTable struct {
	*table.Grid
	file    *nodeFile
	nodes   *nodeSet
	options Options
	// isFirstInDoubt says that the first of the columns is of whole numbers, which only
	// the whole file shows to be names or a feature.
	isFirstInDoubt bool
	// empty has the columns in which the sample has nothing.
	empty []int
}

func (t *featureTable) read(s stream.Source, opened *table.Table) error {
	if err := t.findLayout(s, opened); err != nil {
		return err
	}
	f := t.file
	parser := table.Numbers{Mark: s.Options.Decimal, PrefersCommas: t.Separator == ';'}
	f.features = &featureRows{columns: len(t.Columns), headings: t.ColumnNames()}
	values := make([]float32, len(t.Columns))
	err := t.EachSplitRow(func(line int, fields [][]byte) error {
		for i, column := range t.Columns {
			value, ok := parseFeature(&parser, line, fields[column])
			values[i] = float32(value)
			if !ok || !isFeature(value) {
				return t.badCell(line, column, fields[column], ok && !math.IsNaN(value))
			}
		}
		if late := slices.IndexFunc(t.empty, func(column int) bool { return len(fields[column]) > 0 }); late >= 0 {
			return problem.At(line, "column %d has a value here, and none in the rows above: "+
				"fill those in, or remove the column", t.empty[late]+1)
		}
		f.lines = append(f.lines, line)
		if t.NameColumn >= 0 {
			f.names = append(f.names, string(fields[t.NameColumn]))
		}
		return f.features.add(values)
	})
	if err == nil {
		err = parser.CheckMarks()
	}
	if err != nil {
		return err
	}
	if len(f.lines) == 0 {
		return problem.At(0, "there are no rows of numbers: check that this is the right file, and all of it")
	}
	t.NoticeJoined(&f.Notices)
	if s.Options.Header == "" {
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

func parseFeature(parser *table.Numbers, line int, cell []byte) (float64, bool) {
	if len(cell) == 1 && table.IsDigit(cell[0]) {
		return float64(cell[0] - '0'), true
	}
	if value, ok := parser.Parse(line, cell); ok {
		return value, true
	}
	value, ok := truth(cell)
	return float64(value), ok
}

func (t *featureTable) badCell(line, column int, cell []byte, isNumber bool) error {
	switch {
	case isNumber:
		return problem.At(line, "%.40q in column %s is too large: give a finite number of at most %.2g in size",
			cell, t.describe(column), math.MaxFloat32)
	case table.IsValue(cell):
		return problem.At(line, "column %s has no value (%q): "+
			"fill it in, as with 0 or the column's mean, or remove the column", t.describe(column), cell)
	}
	return problem.At(line, "%.40q in column %s is no number: mend it, or remove the column", cell, t.describe(column))
}

func (t *featureTable) describe(column int) string {
	if heading := t.Heading(column); len(heading) > 0 {
		return strconv.Itoa(column+1) + " (" + strconv.Quote(string(heading[:min(len(heading), 40)])) + ")"
	}
	return strconv.Itoa(column + 1)
}

func (t *featureTable) findLayout(s stream.Source, opened *table.Table) (err error) {
	if len(opened.Sample) == 0 {
		return problem.At(0, "the file is empty: fill it, or remove it")
	}
	for _, r := range opened.Sample {
		for i, cell := range r.Fields {
			if value, ok := truth(cell); ok {
				r.Fields[i] = []byte(strconv.Itoa(value))
			}
		}
	}
	first := opened.Sample[0]
	t.Grid, err = table.FindGrid(opened, s.Options, false)
	if err != nil {
		return problem.At(first.Number, "there are no rows of numbers, only rows such as %.40q: "+
			"give a row of numbers for each node", first.First())
	}
	t.file.takeTop(t.Top)
	return t.sortFeatureColumns()
}

// takeTop tells of the rows above the first node's.
func (f *nodeFile) takeTop(top table.Top) {
	f.isHeaded = top.IsHeaded()
	top.Tell(&f.Notices, "the nodes", "a node", "NodeOptions.Header")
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
	return !table.IsValue(cell) && !table.IsNumber(bare)
}

func (t *featureTable) sortFeatureColumns() error {
	filled := table.FilledColumns(t.Headings, t.Data, t.Width)
	if len(filled) == 0 {
		return problem.At(t.Data[0].Number, "the rows are empty: give a row of numbers for each node")
	}
	for column := range t.Width {
		if _, isFilled := slices.BinarySearch(filled, column); !isFilled {
			t.empty = append(t.empty, column)
		}
	}
	t.Columns = nil
	t.NameColumn = t.nodes.nameColumn(t.Headings, t.Data, filled)
	cells := table.CellsOf(t.Data, t.NameColumn)
	heading := t.Heading(t.NameColumn)
	isWord := func(cell []byte) bool { return !table.IsValue(cell) }
	switch {
	case t.options.Names == "no":
		t.NameColumn = -1
	case t.options.Names == "yes", t.NameColumn != filled[0],
		t.file.isHeaded && (table.IsNameHeading(heading) || table.IsIndexHeading(heading)),
		lists.InMost(cells, isWord), len(filled) > 1 && t.nodes.fewestRows() == 0 && lists.InMost(cells, t.nodes.has):
	case len(filled) > 1 && !slices.ContainsFunc(cells, table.IsFraction):
		t.isFirstInDoubt = true
	default:
		t.NameColumn = -1
	}
	var left []string
	labels := t.labelColumn()
	for _, column := range filled {
		switch heading := t.Heading(column); {
		case column == t.NameColumn && !t.isFirstInDoubt,
			t.file.isHeaded && column == filled[0] && table.IsIndexHeading(heading):
		case column == labels, column != t.NameColumn &&
			(t.file.isHeaded && len(heading) > 0 && table.IsLabelHeading(heading) ||
				lists.InMost(table.CellsOf(t.Data, column), isProse)):
			left = append(left, t.describe(column))
		default:
			t.Columns = append(t.Columns, column)
		}
	}
	if len(t.Columns) == 0 {
		return problem.At(t.Data[0].Number, "no column holds features, only names, labels or text: "+
			"add columns of numbers, or remove the file")
	}
	if t.isFirstInDoubt && len(t.Columns) == 1 {
		t.NameColumn = -1
		t.isFirstInDoubt = false
	}
	if len(left) > 0 {
		t.file.Notice("left out %s of text, ids or labels: %s", problem.Count(len(left), "column"), problem.Few(left))
	}
	return nil
}

// labelColumn returns the column that will be read as the labels, or -1. As a feature, it would
// give the answers away.
func (t *featureTable) labelColumn() int {
	o := t.options
	isShared := o.Labels == "" && o.LabelColumn != "" || isSameFile(o.Labels, o.Features)
	switch {
	case isShared && o.LabelColumn == "":
		return benchmarkLabelColumn(t.Headings)
	case isShared:
		return chosenColumn(t.Headings, t.Width, o.LabelColumn)
	}
	return -1
}

func isSameFile(path, other string) bool {
	if path == "-" || other == "-" {
		return path == other
	}
	first, err := os.Stat(path)
	if err != nil {
		return false
	}
	second, err := os.Stat(other)
	return err == nil && os.SameFile(first, second)
}

// dropNumberedHeadings knows pandas's 0,1,2 above whole numbers by the row too many.
func (t *featureTable) dropNumberedHeadings() {
	f := t.file
	first := t.Data[0]
	if !f.isHeaded && len(first.Fields) > 2 && stream.View(first.Fields[0]) == "0" &&
		table.IsCounting(first.Fields, "") && len(f.lines) > max(t.nodes.fewestRows(), 1) {
		f.takeTop(table.Top{Headings: first})
		f.lines = f.lines[1:]
		f.features.rows = f.features.rows[1:]
		f.names = nil
		t.isFirstInDoubt = false
	}
}

// settleFirstColumn takes whole numbers as names if they are those of the graph's nodes.
func (t *featureTable) settleFirstColumn() error {
	f := t.file
	isNamed := make([]bool, len(t.nodes.names))
	named := 0
	for _, name := range f.names {
		if id := t.nodes.find(name); id >= 0 && !isNamed[id] {
			isNamed[id] = true
			named++
		}
	}
	fewest := t.nodes.fewestRows()
	isNames := 2*named > len(isNamed)
	if isBare := !f.isHeaded && fewest > 0 && len(f.names) >= fewest; isBare {
		// Row i could be node i, so nothing short of a whole list of the nodes will do.
		isNames = named == len(isNamed) && len(f.names) >= table.TooManyForChance &&
			len(lists.IndexOf(f.names)) == len(f.names)
		if isNames && !table.IsCounting(f.names, "") {
			return t.doubtNames()
		}
	}
	// Without a graph, nothing tells ids from a feature. Out of order, they decide which label is whose.
	hasLabelFile := t.options.Labels != "" && !isSameFile(t.options.Labels, t.options.Features)
	if len(isNamed) == 0 && hasLabelFile && isShuffledCount(f.names) {
		return t.doubtNames()
	}
	if !isNames {
		f.names = nil
		return nil
	}
	f.features.dropFirstColumn()
	if !f.isHeaded {
		f.Notice("took column %d as the names of the nodes (NodeOptions.Names=no reads it as a feature)", t.NameColumn+1)
	}
	return nil
}

func (t *featureTable) doubtNames() error {
	return problem.At(t.file.lines[0], "column %d could name the nodes, "+
		"or be a feature of nodes that are in order: give NodeOptions.Names=yes or no", t.NameColumn+1)
}

// isShuffledCount reports whether some cells count from 0 or 1, but not in order.
func isShuffledCount(cells []string) bool {
	byValue := func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }
	return len(cells) >= table.TooManyForChance && !table.IsCounting(cells, "") &&
		table.IsCounting(slices.SortedFunc(slices.Values(cells), byValue), "")
}
