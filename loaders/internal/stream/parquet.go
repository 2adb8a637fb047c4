package stream

import (
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/hyptool/hyptool/loaders/internal/problem"
)

// parquet-go is kept at v0.25. Later versions link protobuf, which adds 0.4 ms to every start of the command.

// isParquet also looks at the next byte, which starts a page or the footer, since PAR1 is a gene too.
// An encrypted file goes on with a short length.
func isParquet(s Source) bool {
	return s.HasAt(0, "PAR1\x15") || s.HasAt(0, "PARE") && s.HasAt(6, "\x00\x00")
}

func readParquet[T any](s Source, read ContentReader[T]) (*T, error) {
	t, err := openParquet(s)
	if err != nil {
		return nil, problem.Damaged(err)
	}
	defer t.closeGroup()
	if s.Options.Header == "" {
		s.Options.Header = "yes"
	}
	return readContained(s, "parquet", &csvRows{appendMore: t.appendMore}, read)
}

// parquetTable gives the lines that pandas' to_csv would: the index comes first, and a list is one cell.
type parquetTable struct {
	columns []*parquetColumn
	groups  []parquet.RowGroup
	// left counts the rows that the open group still has.
	left  int64
	lines int
}

// parquetColumn is a leaf of the schema, and its place in the open group of rows.
type parquetColumn struct {
	heading string
	leaf    *parquet.Column
	spell   speller
	pages   parquet.Pages
	page    parquet.Page
	reader  parquet.ValueReader
	// unread is a part of buffer.
	buffer, unread []parquet.Value
}

func openParquet(s Source) (t *parquetTable, err error) {
	defer recoverDamage(&err)
	whole, err := s.randomAccess()
	if err != nil {
		return nil, err
	}
	if err := checkParquetFooter(whole); err != nil {
		return nil, err
	}
	// Every column has a buffer of its own, and there may be thousands.
	const bufferBytes = 1 << 10
	file, err := parquet.OpenFile(whole, whole.Size(),
		parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.ReadBufferSize(bufferBytes))
	if err != nil {
		return nil, err
	}
	t = &parquetTable{groups: file.RowGroups()}
	for _, column := range file.Root().Columns() {
		t.addColumns(column, column.Name())
	}
	leaves := slices.DeleteFunc(slices.Clone(file.Metadata().Schema[1:]), func(element format.SchemaElement) bool {
		return element.Type == nil
	})
	for _, column := range t.columns {
		column.spell = spellerOf(column.leaf.Type(), leaves[column.leaf.Index()])
	}
	if len(t.columns) == 0 {
		return nil, problem.At(0, "the table has no columns: check that this is the right file")
	}
	t.moveIndex(file, s.Options.As == "points" || s.Options.As == "distances")
	return t, checkParquetPages(s, whole, file.Metadata().RowGroups, t.columns)
}

// addColumns names the fields of a struct as "struct.field".
func (t *parquetTable) addColumns(column *parquet.Column, heading string) {
	if column.Leaf() {
		t.columns = append(t.columns, &parquetColumn{heading: heading, leaf: column})
	}
	for _, field := range column.Columns() {
		if len(column.Columns()) == 1 && field.MaxRepetitionLevel() > 0 {
			t.addColumns(field, heading)
		} else {
			t.addColumns(field, heading+"."+field.Name())
		}
	}
}

// moveIndex finds the columns that pandas made of a frame's index. In a matrix, those name the rows
// whatever they are called, which an empty heading says.
func (t *parquetTable) moveIndex(file *parquet.File, isMatrix bool) {
	var frame struct {
		// A range of numbers is described here, and has no column.
		Index []any `json:"index_columns"`
	}
	description, _ := file.Lookup("pandas")
	_ = json.Unmarshal([]byte(description), &frame)
	var index, others []*parquetColumn
	for _, column := range t.columns {
		isUnnamed := strings.HasPrefix(column.heading, "__index_level_") || column.heading == "__null_dask_index__"
		if !isUnnamed && !slices.Contains(frame.Index, any(column.heading)) {
			others = append(others, column)
			continue
		}
		if isUnnamed || isMatrix {
			column.heading = ""
		}
		index = append(index, column)
	}
	t.columns = append(index, others...)
}

func (t *parquetTable) appendMore(text []byte) (_ []byte, err error) {
	t.lines++
	for t.lines > 1 && t.left <= 0 {
		if err := t.nextGroup(); err != nil {
			return nil, err
		}
	}
	t.left--
	for _, column := range t.columns {
		if t.lines == 1 {
			text = appendText(text, column.heading)
		} else {
			text, err = column.appendCell(text)
		}
		if err != nil {
			return nil, err
		}
		if len(text) > maxLineBytes {
			return nil, lineTooLong(t.lines)
		}
		text = append(text, ',')
	}
	text[len(text)-1] = '\n'
	return text, nil
}

func (t *parquetTable) nextGroup() error {
	for _, column := range t.columns {
		if _, err := column.peek(); !errors.Is(err, io.EOF) {
			return errors.New("a column has more values than the table has rows")
		}
	}
	t.closeGroup()
	if len(t.groups) == 0 {
		return io.EOF
	}
	chunks := t.groups[0].ColumnChunks()
	t.left = t.groups[0].NumRows()
	t.groups = t.groups[1:]
	for _, column := range t.columns {
		column.pages = chunks[column.leaf.Index()].Pages()
	}
	return nil
}

func (t *parquetTable) closeGroup() {
	for _, column := range t.columns {
		if column.pages != nil {
			_ = column.pages.Close()
			column.pages = nil
		}
	}
}

// peek returns the next value, which is valid until the following call, or io.EOF at the group's end.
func (c *parquetColumn) peek() (parquet.Value, error) {
	const bufferValues = 64
	for len(c.unread) == 0 {
		if c.pages == nil {
			return parquet.Value{}, io.EOF
		}
		if c.reader == nil {
			parquet.Release(c.page)
			var err error
			c.page, err = c.pages.ReadPage()
			if err != nil {
				return parquet.Value{}, err
			}
			c.reader = c.page.Values()
		}
		c.buffer = slices.Grow(c.buffer[:0], bufferValues)[:bufferValues]
		n, err := c.reader.ReadValues(c.buffer)
		c.unread = c.buffer[:n]
		if errors.Is(err, io.EOF) || n == 0 && err == nil {
			c.reader = nil
		} else if err != nil {
			return parquet.Value{}, err
		}
	}
	return c.unread[0], nil
}

func (c *parquetColumn) appendCell(line []byte) ([]byte, error) {
	value, err := c.peek()
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	if err != nil {
		return nil, err
	}
	if c.leaf.MaxRepetitionLevel() > 0 {
		return c.appendList(line, value)
	}
	c.unread = c.unread[1:]
	if value.IsNull() {
		return line, nil
	}
	return c.spell(line, value), nil
}

// appendList writes "[1, 2]". The list goes on up to the next value at repetition level 0.
func (c *parquetColumn) appendList(line []byte, value parquet.Value) ([]byte, error) {
	list := []byte{'['}
	isMissing := value.IsNull()
	for {
		if value.IsNull() {
			list = append(list, "nan"...)
		} else {
			list = c.spell(list, value)
		}
		c.unread = c.unread[1:]
		var err error
		value, err = c.peek()
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		if err != nil || value.RepetitionLevel() == 0 || len(list) > maxLineBytes {
			break
		}
		isMissing = false
		list = append(list, ", "...)
	}
	if isMissing {
		return line, nil
	}
	return appendText(line, View(append(list, ']'))), nil
}
