package nodefile

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hyptool/hyptool/loaders/internal/arrays"
	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

// cellColumn describes a file with one value for each node: labels, or the split.
type cellColumn struct {
	// headings pick its column from several, or its array. Those of a label are also
	// left out of the features, so that one file can hold both.
	headings []string
	// loneHeadings are also known as headings, if the column is the only one.
	loneHeadings []string
	isLabel      bool
}

var (
	labelColumn = cellColumn{
		headings:     []string{"label", "class", "target", "cluster"},
		loneHeadings: []string{"labels", "classes", "category", "y"},
		isLabel:      true,
	}
	splitColumn = cellColumn{
		headings:     []string{"split", "set", "subset", "part", "partition"},
		loneHeadings: []string{"splits", "role"},
	}
)

func (c cellColumn) isHeading(cell []byte) bool {
	return lists.IsAmong(table.Simplify(stream.View(cell)), c.headings...)
}

// arrayNames returns the names that its array goes by.
func (c cellColumn) arrayNames() []string {
	names := slices.Concat(c.headings, c.loneHeadings)
	if c.isLabel {
		names = append(names, arrays.LabelNames...)
	}
	return names
}

func (r *nodeReader) readLabelCells(s stream.Source) (*nodeFile, error) {
	t := &cellTable{kind: labelColumn, chosen: r.options.LabelColumn}
	f, err := r.readCells(s, t)
	if err == nil && t.isMUSAE(s) {
		binMeasurements(f)
	}
	return f, err
}

func (r *nodeReader) readSplitCells(s stream.Source) (*nodeFile, error) {
	masks, err := readSplitArrays(&arrays.File{Source: &s})
	if err != nil {
		return nil, err
	}
	if masks != nil {
		return masks.asFile(r.nodes.rowCount())
	}
	return r.readCells(s, &cellTable{kind: splitColumn})
}

// readCells reads an array, or else the table t, of which only the kind and the choice are set.
func (r *nodeReader) readCells(s stream.Source, t *cellTable) (f *nodeFile, err error) {
	f = &nodeFile{mayAddNodes: t.kind.isLabel}
	if s.HoldsArrays() {
		f.cells, err = readChosenCellArray(&arrays.File{Source: &s}, t.kind, t.chosen)
	} else {
		t.file = f
		t.nodes = r.nodes
		t.header = s.Options.Header
		err = t.read(s)
	}
	f.rows = len(f.cells)
	f.Notices = append(s.Notices, f.Notices...)
	return f, err
}

func readChosenCellArray(a *arrays.File, kind cellColumn, chosen string) ([]string, error) {
	switch {
	case chosen == "":
		return readCellArray(a, kind.arrayNames()...)
	case !a.Has(chosen):
		return nil, noSuchLabelArray(a, chosen)
	}
	return readCellArray(a, chosen)
}

func noSuchLabelArray(a *arrays.File, chosen string) error {
	if a.NPZ == nil {
		return problem.At(0, "a .npy file is read whole, as one column of labels: drop NodeOptions.LabelColumn")
	}
	return problem.At(0, "there is no array %.60q of labels: give NodeOptions.LabelColumn one of %.40q, or drop it",
		chosen, problem.Few(a.Unopened()))
}

// readCellArray reads a vector of numbers or text, or one-hot rows.
func readCellArray(a *arrays.File, names ...string) ([]string, error) {
	opened, err := a.OpenOneOf(names...)
	if err == nil {
		err = a.Reserve(32*opened.Shape[0] + opened.Len*opened.ItemBytes/8)
	}
	if err != nil {
		return nil, err
	}
	cells := make([]string, opened.Shape[0])
	switch {
	case opened.Shape[1] > 1:
		labels, err := arrays.ReadOneHot(a, opened)
		for row, label := range labels {
			if label >= 0 {
				cells[row] = strconv.Itoa(int(label))
			}
		}
		return cells, err
	case opened.IsText():
		for row := range cells {
			cells[row], err = opened.Word()
			if err != nil {
				return nil, arrays.Explain(err)
			}
		}
		return cells, a.Finish(opened)
	}
	return cells, a.EachCell(opened, func(row, _ int, value float64) error {
		cells[row] = strconv.FormatFloat(value, 'f', -1, 64)
		return nil
	})
}

// cellTable reads such a file from text.
type cellTable struct {
	*table.Table
	file   *nodeFile
	nodes  *nodeSet
	kind   cellColumn
	header string
	// chosen is NodeOptions.LabelColumn.
	chosen string

	headings table.Row
	// Rows start after the line lastSkipped. nameColumn may be -1.
	lastSkipped, width, nameColumn, cellColumn int
	// moreColumns hold any further splits.
	moreColumns []int
	hasComments bool
}

func (t *cellTable) read(s stream.Source) error {
	text, err := s.DataText()
	if err != nil {
		return err
	}
	t.Table, err = openNodeTable(s, text)
	if err != nil {
		return err
	}
	t.settleSeparator()
	if len(t.Sample) == 0 && t.IsWhole {
		return problem.At(0, "the file is empty: fill it, or remove it")
	}
	if err := t.findLayout(); err != nil {
		return err
	}
	if err := t.readRows(); err != nil {
		return err
	}
	if len(t.file.cells) == 0 {
		return problem.At(t.lastSkipped, "there are no rows below the headings: fill the file, or remove it")
	}
	t.NoticeJoined(&t.file.Notices)
	switch {
	case t.nameColumn < 0 && t.moreColumns == nil:
		t.settleRows()
	case t.nameColumn >= 0 && t.nameColumn == twitchNodeColumn(t.headings) && t.kind.isLabel:
		dropRepeatedRows(t.file)
	}
	return nil
}

// settleSeparator keeps "Neural Networks" whole, unless names come first.
func (t *cellTable) settleSeparator() {
	if t.Separator != table.Blanks {
		return
	}
	rows := slices.DeleteFunc(slices.Clone(t.Opening), func(l table.Line) bool {
		return stream.IsComment(stream.SkipBlanks(l.Text))
	})
	pairs := slices.DeleteFunc(slices.Clone(t.Sample), func(r table.Row) bool { return len(r.Fields) < 2 })
	names := table.CellsOf(pairs, 0)
	areNamed := 2*len(pairs) > len(t.Sample) && 2*len(lists.IndexOf(names)) > len(names) &&
		slices.ContainsFunc(names, t.nodes.has)
	if !areNamed || lists.InMost(rows, func(l table.Line) bool {
		return bytes.Contains(bytes.TrimSpace(l.Text), []byte("\t"))
	}) {
		t.Separator = '\t'
		t.Sample = slices.DeleteFunc(table.SplitAll(rows, t.Separator), table.Row.IsEmpty)
	}
}

func (t *cellTable) findLayout() error {
	isSplits := func(r table.Row) bool { return len(r.Fields) > 1 && lists.InAll(r.Fields, isSplitWord) }
	if !t.kind.isLabel && t.header == "" && len(t.Sample) > 0 && lists.InAll(t.Sample, isSplits) {
		t.header = "no"
	}
	top := table.FindTop(t.Sample, table.Expected{
		Content: table.NodeValues, Header: t.header, IsKnown: t.hasKnownHeading, IsNode: t.nodes.has,
	})
	t.file.takeTop(top)
	t.headings = top.Headings
	t.width = max(table.UsualWidth(t.Sample), len(t.headings.Fields), 1)
	if top.Start > 0 {
		t.lastSkipped = t.Sample[top.Start-1].Number
	}
	data := t.Sample[top.Start:]
	columns := table.FilledColumns(t.headings, data, t.width)
	t.nameColumn = -1
	switch {
	case len(columns) == 0:
		return nil
	case t.chosen != "":
		return t.takeChosenColumn(data, columns)
	case len(columns) == 1 && columns[0]+1 < t.width && t.nodes.couldBeNames(table.CellsOf(data, columns[0])):
		// The first rows all lack their value.
		t.nameColumn = columns[0]
		t.cellColumn = columns[0] + 1
		return nil
	case len(columns) == 1:
		t.cellColumn = columns[0]
		return nil
	}
	t.cellColumn = slices.IndexFunc(t.headings.Fields, t.kind.isHeading)
	if t.cellColumn >= 0 {
		t.nameColumn = t.nodes.nameColumn(t.headings, data, without(columns, t.cellColumn))
		return nil
	}
	if !t.kind.isLabel && t.takeSplitColumns(data, columns) {
		return nil
	}
	return t.takeOnlyColumn(data, columns)
}

func without(columns []int, unwanted ...int) []int {
	return slices.DeleteFunc(slices.Clone(columns), func(column int) bool { return slices.Contains(unwanted, column) })
}

// takeOnlyColumn takes the one column beside the names, or else a benchmark's usual label.
func (t *cellTable) takeOnlyColumn(data []table.Row, columns []int) error {
	t.nameColumn = columns[0]
	if len(columns) > 2 || t.file.isHeaded && table.IsNameHeading(t.headings.Fields[columns[1]]) {
		t.nameColumn = t.nodes.nameColumn(t.headings, data, columns)
	}
	others := slices.DeleteFunc(without(columns, t.nameColumn), func(column int) bool {
		return len(columns) > 2 && t.file.isHeaded && table.IsIndexHeading(t.headings.Fields[column])
	})
	usual := benchmarkLabelColumn(t.headings)
	switch {
	case len(others) == 1:
		t.cellColumn = others[0]
	case !t.kind.isLabel:
		return problem.At(t.Sample[0].Number, "rows such as %.40q have more than a node's name and its %s: "+
			"keep those two columns, or head the one to read %[2]q", t.Sample[0].First(), t.kind.headings[0])
	case slices.Contains(others, usual):
		t.cellColumn = usual
		t.file.Notice("took the column %q as the labels (NodeOptions.LabelColumn chooses among %s)",
			t.headings.Fields[usual], t.listColumns(others))
	default:
		return problem.At(t.Sample[0].Number, "each of the columns %s could hold the labels: "+
			"choose one with NodeOptions.LabelColumn, or head the one to read %q",
			t.listColumns(others), t.kind.headings[0])
	}
	return nil
}

// listColumns gives the headings of a few columns, or their positions.
func (t *cellTable) listColumns(columns []int) string {
	var names []string
	for _, column := range problem.Few(columns) {
		name := strconv.Itoa(column + 1)
		if heading := t.headings.Cell(column); len(heading) > 0 {
			name = fmt.Sprintf("%.40q", heading)
		}
		names = append(names, name)
	}
	if len(names) < len(columns) {
		names = append(names, "…")
	}
	return strings.Join(names, ", ")
}

// chosenColumn finds a column by its heading, or else by its position from 1. It returns -1 if there is none.
func chosenColumn(headings table.Row, width int, chosen string) int {
	if column := headings.Column(chosen); column >= 0 {
		return column
	}
	if position, err := strconv.Atoi(chosen); err == nil && 1 <= position && position <= width {
		return position - 1
	}
	return -1
}

func (t *cellTable) takeChosenColumn(data []table.Row, columns []int) error {
	t.cellColumn = chosenColumn(t.headings, t.width, t.chosen)
	if t.cellColumn < 0 {
		return problem.At(t.Sample[0].Number, "there is no column %.60q: give NodeOptions.LabelColumn one of %s",
			t.chosen, t.listColumns(columns))
	}
	if len(columns) > 1 && t.cellColumn == t.nodes.nameColumn(t.headings, data, columns) && t.namesNodes(data, t.cellColumn) {
		return problem.At(t.Sample[0].Number, "column %s names the nodes: give NodeOptions.LabelColumn one of %s",
			t.listColumns([]int{t.cellColumn}), t.listColumns(without(columns, t.cellColumn)))
	}
	t.findNames(data, without(columns, t.cellColumn))
	return nil
}

// findNames looks for the names among the columns that are left. There may be none: row i is then node i.
func (t *cellTable) findNames(data []table.Row, columns []int) {
	if len(columns) == 0 {
		return
	}
	column := t.nodes.nameColumn(t.headings, data, columns)
	switch {
	case t.nodes.fewestRows() == 0 || t.namesNodes(data, column):
		t.nameColumn = column
	case t.file.isHeaded:
		t.file.Notice("took the rows to be in the order of the nodes, since no column names them")
	}
}

func (t *cellTable) namesNodes(data []table.Row, column int) bool {
	return table.IsNameHeading(t.headings.Cell(column)) || column == twitchNodeColumn(t.headings) ||
		t.nodes.couldBeNames(table.CellsOf(data, column))
}

// takeSplitColumns reports whether several columns each hold a split.
func (t *cellTable) takeSplitColumns(data []table.Row, columns []int) bool {
	splits := slices.DeleteFunc(slices.Clone(columns), func(column int) bool {
		return !lists.InMost(table.CellsOf(data, column), isSplitCell)
	})
	if len(splits) < 2 {
		return false
	}
	t.cellColumn = splits[0]
	t.moreColumns = splits[1:]
	t.file.moreCells = make([][]string, len(t.moreColumns))
	t.findNames(data, without(columns, splits...))
	return true
}

// hasKnownHeading takes the vaguer headings only from a first row that has nothing else.
func (t *cellTable) hasKnownHeading(r table.Row) bool {
	isLone := len(table.FilledColumns(table.Row{}, t.Sample, len(r.Fields)+1)) == 1 && r.Number == t.Sample[0].Number
	if t.chosen != "" && !table.IsNumber([]byte(t.chosen)) && r.Column(t.chosen) >= 0 ||
		t.kind.isLabel && !isLone && benchmarkLabelColumn(r) >= 0 {
		return true
	}
	return slices.ContainsFunc(r.Fields, func(cell []byte) bool {
		return t.kind.isHeading(cell) || isLone && slices.Contains(t.kind.loneHeadings, table.Simplify(stream.View(cell)))
	})
}

func (t *cellTable) readRows() error {
	f := t.file
	spellings := map[string]string{}
	keep := func(field []byte) string {
		cell, isSeen := spellings[stream.View(field)]
		if !isSeen {
			cell = string(field)
			spellings[cell] = cell
		}
		return cell
	}
	var fields [][]byte
	for held := 0; ; {
		l, ok, err := t.Next()
		if !ok {
			return err
		}
		if l.Number <= t.lastSkipped {
			continue
		}
		if stream.IsComment(stream.SkipBlanks(l.Text)) {
			t.hasComments = true
			continue
		}
		fields, _, err = table.Split(fields[:0], l.Text, t.Separator)
		if err != nil {
			return problem.At(l.Number, "%v", err)
		}
		if len(fields) > t.width && !table.AllEmpty(fields[t.width:]) {
			return problem.At(l.Number, "the row has %d fields and the others have %d: "+
				"mend the line, or quote a value that holds the separator", len(fields), t.width)
		}
		// In a lone column, "" is a node without a value.
		if table.AllEmpty(fields) && (t.nameColumn >= 0 || !bytes.Contains(l.Text, []byte(`""`))) {
			continue
		}
		fields = append(fields, make([][]byte, max(t.width-len(fields), 0))...)
		if t.nameColumn >= 0 {
			f.names = append(f.names, string(fields[t.nameColumn]))
		}
		f.cells = append(f.cells, keep(fields[t.cellColumn]))
		for i, column := range t.moreColumns {
			f.moreCells[i] = append(f.moreCells[i], keep(fields[column]))
		}
		f.lines = append(f.lines, l.Number)
		const bytesPerRow, bytesPerCell = 256, 32
		size := len(l.Text) + bytesPerCell*len(t.moreColumns)
		held += bytesPerRow + size
		if len(f.cells)%1024 == 0 || size > 1024 {
			if err := stream.CheckMemory(int64(held)); err != nil {
				return err
			}
		}
	}
}

// settleRows goes by the number of nodes, where a lone column leaves a doubt.
func (t *cellTable) settleRows() {
	f := t.file
	wanted := t.nodes.fewestRows()
	isText := func(cell string) bool {
		return !table.IsValue([]byte(cell)) && !slices.Contains(f.cells[len(f.cells)-wanted:], cell)
	}
	if extra := len(f.cells) - wanted; t.header == "" && !f.isHeaded && wanted > 0 && extra > 0 &&
		extra <= table.MaxTitleRows+1 && lists.InAll(f.cells[:extra], isText) &&
		(extra == 1 || t.nodes.listedIn != "") {
		t.lastSkipped = f.lines[extra-1]
		f.cells = f.cells[extra:]
		f.lines = f.lines[extra:]
		f.takeTop(table.Top{Headings: table.Row{Number: t.lastSkipped, Fields: [][]byte{nil}}, Titles: extra - 1})
	}
	// A spreadsheet saves an empty cell of a lone column as an empty line.
	lastRow := f.lines[len(f.lines)-1] - t.lastSkipped
	lastLine := t.Lines.Number - t.lastSkipped
	if len(f.cells) >= wanted || t.hasComments || lastRow > wanted || lastLine < wanted {
		return
	}
	f.Notice("took %s as nodes without a %s", problem.Count(wanted-len(f.cells), "empty line"), t.kind.headings[0])
	cells := make([]string, wanted)
	lines := make([]int, wanted)
	for row, line := range f.lines {
		cells[line-t.lastSkipped-1] = f.cells[row]
		lines[line-t.lastSkipped-1] = line
	}
	f.cells = cells
	f.lines = lines
}
