package stream

import (
	"archive/zip"
	"bytes"
	"cmp"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/thedatashed/xlsxreader"

	"github.com/hyptool/hyptool/loaders/internal/problem"
)

// A worksheet has at most so many rows and columns.
const sheetRows, sheetColumns = 1 << 20, 1 << 14

// sheet holds the rows that are not empty.
type sheet struct {
	name  string
	rows  []xlsxreader.Row
	width int
}

func readWorkbook[T any](s Source, archive *zip.Reader, read ContentReader[T]) (*T, error) {
	book, err := openWorkbook(s, archive)
	if err != nil {
		return nil, problem.Damaged(err)
	}
	chosen, err := chooseSheet(book, s.Options)
	if err != nil {
		return nil, err
	}
	s.Notices = slices.Clip(s.Notices)
	if len(book.Sheets) > 1 {
		s.Notice("read the sheet %.60q, of %d (Options.Select names another)", chosen.name, len(book.Sheets))
	}
	if titles := chosen.dropTitles(); titles > 0 {
		s.Notice("skipped %s above the table", problem.Count(titles, "row"))
		// A table that has a title has headings too, unless its first row is like the others.
		if s.Options.Header == "" && chosen.startsWithNewWords() {
			s.Options.Header = "yes"
		}
	}
	s.Options.Select = ""
	return readContained(s, "xlsx", chosen.csv(), read)
}

func openWorkbook(s Source, archive *zip.Reader) (book *xlsxreader.XlsxFile, err error) {
	defer recoverDamage(&err)
	checked, err := checkedWorkbook(s, archive)
	if err != nil {
		return nil, err
	}
	return xlsxreader.NewReader(checked)
}

// chooseSheet returns the sheet that is selected, or the only one with a table. Others may hold notes.
func chooseSheet(book *xlsxreader.XlsxFile, options Options) (*sheet, error) {
	if options.Select != "" {
		position := slices.Index(book.Sheets, options.Select) + 1
		if position == 0 {
			position, _ = options.Selection()
		}
		if position < 1 || position > len(book.Sheets) {
			return nil, problem.At(0, "there is no sheet %.60q, only %.40q: choose one with Options.Select",
				options.Select, problem.Few(book.Sheets))
		}
		return loadSheet(book, book.Sheets[position-1])
	}
	var filled, tables []*sheet
	for _, name := range book.Sheets {
		loaded, err := loadSheet(book, name)
		if err != nil {
			return nil, err
		}
		if len(loaded.rows) > 0 {
			filled = append(filled, loaded)
		}
		if loaded.hasTable() {
			tables = append(tables, loaded)
		}
		if len(tables) > 1 {
			break
		}
	}
	switch {
	case len(tables) == 1:
		return tables[0], nil
	case len(filled) == 1:
		return filled[0], nil
	case len(filled) == 0:
		return nil, problem.At(0, "the workbook has no filled cells: check that this is the right file")
	}
	return nil, problem.At(0, "the workbook has the sheets %.40q: choose one with Options.Select",
		problem.Few(book.Sheets))
}

func isWide(row xlsxreader.Row) bool { return len(row.Cells) > 1 }

// dropTitles removes the lone texts above a table. One further right than the table's start is a heading.
func (s *sheet) dropTitles() (titles int) {
	const mostTitles = 10
	first := slices.IndexFunc(s.rows, isWide)
	for first <= mostTitles && titles < first && s.rows[titles].Cells[0].Type != xlsxreader.TypeNumerical &&
		columnOf(s.rows[titles], 0) <= columnOf(s.rows[first], 0) {
		titles++
	}
	s.rows = s.rows[titles:]
	return titles
}

// startsWithNewWords reports whether the first row is all text that no other row has.
func (s *sheet) startsWithNewWords() bool {
	words := map[string]bool{}
	for _, cell := range s.rows[0].Cells {
		if cell.Type != xlsxreader.TypeString {
			return false
		}
		words[cell.Value] = true
	}
	return len(s.rows) > 1 && !slices.ContainsFunc(s.rows[1:], func(row xlsxreader.Row) bool {
		return slices.ContainsFunc(row.Cells, func(cell xlsxreader.Cell) bool { return words[cell.Value] })
	})
}

// hasTable reports whether several rows have several cells.
func (s *sheet) hasTable() bool {
	first := slices.IndexFunc(s.rows, isWide)
	return first >= 0 && slices.ContainsFunc(s.rows[first+1:], isWide)
}

// loadSheet reads to the end even after an error, which lets the library's goroutine finish.
func loadSheet(book *xlsxreader.XlsxFile, name string) (*sheet, error) {
	loaded := &sheet{name: name}
	var err error
	for row := range book.ReadRows(name) {
		err = cmp.Or(err, row.Error)
		row.Cells = slices.DeleteFunc(row.Cells, func(cell xlsxreader.Cell) bool { return cell.Value == "" })
		for i := range row.Cells {
			loaded.width = max(loaded.width, columnOf(row, i)+1)
		}
		if len(row.Cells) > 0 {
			loaded.rows = append(loaded.rows, row)
		}
		if row.Index > sheetRows || loaded.width > sheetColumns {
			err = cmp.Or(err, problem.At(0, "a cell lies outside the largest worksheet: %s", problem.FetchAgain))
		}
	}
	return loaded, problem.Damaged(err)
}

// columnOf allows for cells without an address, which follow one another.
func columnOf(row xlsxreader.Row, cell int) int { return max(row.Cells[cell].ColumnIndex(), cell) }

// csv puts each row on the line of its number, and leaves out the empty columns on the left.
func (s *sheet) csv() *csvRows {
	lines, margin := 0, s.width
	for _, row := range s.rows {
		margin = min(margin, columnOf(row, 0))
	}
	return &csvRows{appendMore: func(text []byte) ([]byte, error) {
		if len(s.rows) == 0 {
			return text, io.EOF
		}
		row := s.rows[0]
		s.rows = s.rows[1:]
		for lines++; lines < row.Index; lines++ {
			text = append(text, '\n')
		}
		column := margin
		for i, cell := range row.Cells {
			if i > 0 && columnOf(row, i) <= column {
				return nil, problem.At(lines, "the row's cells are out of order: %s", problem.FetchAgain)
			}
			for ; column < columnOf(row, i); column++ {
				text = append(text, ',')
			}
			text = appendCell(text, cell)
			if len(text) > maxLineBytes {
				return nil, lineTooLong(lines)
			}
		}
		text = append(text, bytes.Repeat([]byte(","), s.width-1-column)...)
		return append(text, '\n'), nil
	}}
}

func appendCell(line []byte, cell xlsxreader.Cell) []byte {
	switch number, err := strconv.ParseFloat(cell.Value, 64); {
	case cell.Type == xlsxreader.TypeBoolean:
		return strconv.AppendBool(line, number != 0)
	case cell.Type != xlsxreader.TypeNumerical || err != nil:
		return appendText(line, cell.Value)
	case strings.Trim(cell.Value, "-0123456789") == "":
		// An id may have more digits than a float64 holds.
		return append(line, cell.Value...)
	default:
		return appendNumber(line, number)
	}
}
