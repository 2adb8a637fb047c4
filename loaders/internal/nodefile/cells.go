package nodefile

import (
	"bytes"
	"slices"
	"strconv"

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
	if !a.HoldsNamedArrays() {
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
	t.Table, err = openNodeTable(s, text, t.nodes.hasTags())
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
		return t.IsComment(stream.SkipBlanks(l.Text))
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
		fields, _, err = table.Split(fields[:0], l.Text, t.Separator)
		// A node may be a #hashtag.
		if stream.IsComment(stream.SkipBlanks(l.Text)) && (err != nil || !t.isRowOfNode(fields)) {
			t.hasComments = true
			continue
		}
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

func (t *cellTable) isRowOfNode(fields [][]byte) bool {
	return t.nameColumn == 0 && len(fields) == t.width && t.nodes.has(fields[0])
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
