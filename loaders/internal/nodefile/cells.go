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
	mayAddNodes  bool
}

var (
	labelColumn = cellColumn{
		headings:     []string{"label", "class", "target", "cluster"},
		loneHeadings: []string{"labels", "classes", "category", "y"},
		mayAddNodes:  true,
	}
	splitColumn = cellColumn{
		headings:     []string{"split", "set", "subset", "part", "partition"},
		loneHeadings: []string{"splits", "role"},
		mayAddNodes:  false,
	}
)

func (c cellColumn) isHeading(cell []byte) bool {
	return lists.IsAmong(table.Simplify(stream.View(cell)), c.headings...)
}

func (r *nodeReader) cellReader(kind cellColumn) stream.ContentReader[nodeFile] {
	return func(s stream.Source) (*nodeFile, error) {
		f := &nodeFile{mayAddNodes: kind.mayAddNodes}
		var err error
		if s.HoldsArrays() {
			f.cells, err = readCellArray(&arrays.File{Source: &s}, kind)
		} else {
			err = (&cellTable{file: f, nodes: r.nodes, kind: kind, header: s.Options.Header}).read(s)
		}
		f.rows = len(f.cells)
		f.Notices = append(s.Notices, f.Notices...)
		return f, err
	}
}

// readCellArray reads a vector of numbers or text, or one-hot rows.
func readCellArray(a *arrays.File, kind cellColumn) ([]string, error) {
	opened, err := a.OpenOneOf(slices.Concat(kind.headings, kind.loneHeadings)...)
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

	headings table.Row
	// Rows start after the line lastSkipped. nameColumn may be -1.
	lastSkipped, width, nameColumn, cellColumn int
	hasComments                                bool
}

func (t *cellTable) read(s stream.Source) (err error) {
	t.Table, err = openNodeTable(s)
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
	if t.nameColumn < 0 {
		t.settleRows()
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
		t.nameColumn = t.nodes.nameColumn(t.headings, data, slices.DeleteFunc(columns, func(column int) bool {
			return column == t.cellColumn
		}))
		return nil
	}
	t.nameColumn = columns[0]
	if len(columns) > 2 || t.file.isHeaded && table.IsNameHeading(t.headings.Fields[columns[1]]) {
		t.nameColumn = t.nodes.nameColumn(t.headings, data, columns)
	}
	columns = slices.DeleteFunc(columns, func(column int) bool {
		return column == t.nameColumn ||
			len(columns) > 2 && t.file.isHeaded && table.IsIndexHeading(t.headings.Fields[column])
	})
	if len(columns) != 1 {
		return problem.At(t.Sample[0].Number, "rows such as %.40q have more than a node's name and its %s: "+
			"keep those two columns, or head the one to read %[2]q",
			t.Sample[0].First(), t.kind.headings[0])
	}
	t.cellColumn = columns[0]
	return nil
}

// hasKnownHeading takes the vaguer headings only from a first row that has nothing else.
func (t *cellTable) hasKnownHeading(r table.Row) bool {
	isLone := len(table.FilledColumns(table.Row{}, t.Sample, len(r.Fields)+1)) == 1 && r.Number == t.Sample[0].Number
	return slices.ContainsFunc(r.Fields, func(cell []byte) bool {
		return t.kind.isHeading(cell) || isLone && slices.Contains(t.kind.loneHeadings, table.Simplify(stream.View(cell)))
	})
}

func (t *cellTable) readRows() error {
	f := t.file
	spellings := map[string]string{}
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
		cell, isSeen := spellings[stream.View(fields[t.cellColumn])]
		if !isSeen {
			cell = string(fields[t.cellColumn])
			spellings[cell] = cell
		}
		f.cells = append(f.cells, cell)
		f.lines = append(f.lines, l.Number)
		const bytesPerRow = 256
		held += bytesPerRow + len(l.Text)
		if len(f.cells)%1024 == 0 || len(l.Text) > 1024 {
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
