// Package phylip reads PHYLIP's distance matrices: a line with the number of taxa, then for each
// a name and its distances, which may run on to further lines.
//
// The file does not say which part of the matrix it has, nor where a name ends, so each layout is
// tried until one fits all the rows. The wrong ones fail within the first few.
package phylip

import (
	"bytes"
	"errors"
	"io"

	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

// Matrix is a full matrix of distances.
type Matrix struct {
	Values *mat.Dense
	Names  []string
	// IsTriangle says that the file had only half of it.
	IsTriangle bool
}

// shape says which cells the rows list.
type shape struct{ hasLower, hasDiagonal, hasUpper bool }

var shapes = [...]shape{
	{hasLower: true, hasDiagonal: true, hasUpper: true},
	{hasLower: true},
	{hasLower: true, hasDiagonal: true},
	{hasUpper: true},
	{hasUpper: true, hasDiagonal: true},
}

// span returns the columns that a row lists, in a matrix of n by n.
func (s shape) span(row, n int) (first, end int) {
	first, end = row+1, row
	if s.hasDiagonal {
		first, end = row, row+1
	}
	if s.hasLower {
		first = 0
	}
	if s.hasUpper {
		end = n
	}
	return first, end
}

// nameEnds are the ways to find where a line's name ends.
var nameEnds = [...]func(line []byte) int{endOfWords, endAtTab, endOfTenColumns}

// endOfWords takes the first word, and those after it that are no numbers.
func endOfWords(line []byte) int {
	end := 0
	for {
		start := len(line) - len(stream.SkipBlanks(line[end:]))
		next := stream.WordEnd(line, start)
		if start == next || end > 0 && table.IsValue(line[start:next]) {
			return end
		}
		end = next
	}
}

func endAtTab(line []byte) int {
	name, _, _ := bytes.Cut(line, []byte("\t"))
	return len(name)
}

// endOfTenColumns is PHYLIP's own rule.
func endOfTenColumns(line []byte) int { return min(10, len(line)) }

// attempt reads one matrix in one layout.
type attempt struct {
	shape
	nameEnd func([]byte) int
	n       int
	// lines are those that are left. None is blank.
	lines   []table.Line
	names   []string
	values  []float64
	numbers table.Numbers
	words   [][]byte
	err     error
}

var errCutShort = problem.CutShort(0, "the last distances that its first line promises")

func (a *attempt) read() error {
	seen := map[string]bool{}
	for row := 0; row < a.n; row++ {
		if len(a.lines) == 0 {
			return errCutShort
		}
		line := a.lines[0]
		a.lines = a.lines[1:]
		end := a.nameEnd(line.Text)
		name := string(bytes.Trim(line.Text[:end], " \t"))
		if name == "" || seen[name] {
			return problem.At(line.Number, "the row's name %.60q is not its own: give each taxon one", name)
		}
		if err := a.readRow(row, name, table.Line{Number: line.Number, Text: line.Text[end:]}); err != nil {
			return err
		}
		seen[name] = true
		a.names = append(a.names, name)
	}
	if a.shape == (shape{hasLower: true}) && a.lacksNames() {
		a.names = nil
		return problem.At(0, "the rows seem to have no names: start each with one")
	}
	return a.numbers.CheckMarks()
}

// lacksNames recognises a lower triangle whose first column has been taken for the names.
func (a *attempt) lacksNames() bool {
	for row := 1; row < a.n; row++ {
		if a.values[row*(row+1)/2-1] != 0 {
			return false
		}
	}
	first, isNumber := table.ParseFloat([]byte(a.names[0]))
	return isNumber && first == 0
}

func (a *attempt) readRow(row int, name string, line table.Line) error {
	column, end := a.span(row, a.n)
	for {
		a.words = stream.AppendWords(a.words[:0], line.Text)
		for _, word := range a.words {
			value, isNumber := a.numbers.Parse(line.Number, word)
			switch {
			case !isNumber:
				return problem.At(line.Number, "%.40q stands where a distance of %.60q should: mend the line", word, name)
			case column >= end:
				return problem.At(line.Number, "%.60q has too many distances for %d taxa: mend the line", name, a.n)
			case column == row && value != 0:
				return problem.At(line.Number, "the distance from %.60q to itself is %v: make it 0", name, value)
			}
			a.values = append(a.values, value)
			column++
		}
		if column >= end {
			return nil
		}
		if len(a.lines) == 0 {
			return errCutShort
		}
		line = a.lines[0]
		a.lines = a.lines[1:]
		// Where names are numbers, only the indent tells a row's further lines from the next row.
		if table.IsNumber([]byte(name)) && !stream.IsBlank(line.Text[0]) {
			return problem.At(line.Number, "%.60q has too few distances above this line: mend the row", name)
		}
	}
}

// bestAttempt reads the matrix that the lines start with. If no layout fits, it returns the one that
// came furthest. It returns nil if the first line is no count.
func bestAttempt(lines []table.Line, decimal string) (best *attempt) {
	if len(lines) == 0 {
		return nil
	}
	n, isCount := table.WholeNumber(bytes.Trim(lines[0].Text, " \t"))
	if !isCount || n < 2 {
		return nil
	}
	for _, nameEnd := range nameEnds {
		for _, shape := range shapes {
			a := &attempt{shape: shape, nameEnd: nameEnd, n: n, lines: lines[1:], numbers: table.Numbers{Mark: decimal}}
			a.err = a.read()
			if a.err == nil {
				return a
			}
			if best == nil || len(a.names) > len(best.names) ||
				len(a.names) == len(best.names) && len(a.values) > len(best.values) {
				best = a
			}
		}
	}
	return best
}

func readLines(r io.Reader) (lines []table.Line, err error) {
	held := int64(0)
	source := stream.NewLines(r)
	for text, ok := source.Next(); ok; text, ok = source.Next() {
		trimmed := stream.SkipBlanks(text)
		if len(trimmed) == 0 || lines == nil && stream.IsComment(trimmed) {
			continue
		}
		lines = append(lines, table.Line{Number: source.Number, Text: bytes.Clone(text)})
		// A number takes 2 bytes of text or more, and 8 in each of two attempts.
		const bytesPerByte, bytesPerLine = 9, 64
		held += bytesPerByte*int64(len(text)) + bytesPerLine
		if err := stream.CheckMemory(held); err != nil {
			return nil, err
		}
	}
	return lines, source.Err()
}

// Matches reports whether a layout fits the first rows. Other tables may start with a count too.
func Matches(s stream.Source, t stream.Text) bool {
	if _, isCount := table.WholeNumber(t.FirstLine()); !isCount {
		return false
	}
	// This holds three rows of 30,000 taxa.
	const headBytes, enoughRows = 1 << 20, 3
	if !t.IsWhole {
		t = t.WithHeadOf(headBytes)
	}
	lines, _ := readLines(bytes.NewReader(t.Head))
	a := bestAttempt(lines, s.Options.Decimal)
	if a == nil {
		return false
	}
	fitsHead := len(a.names) > 0 && !t.IsWhole && errors.Is(a.err, errCutShort)
	return a.err == nil || len(a.names) >= enoughRows || fitsHead
}

// Read reads the only matrix, or the one that Options.Select gives the position of.
func Read(s stream.Source, t stream.Text) (*Matrix, error) {
	lines, err := readLines(t)
	if err != nil {
		return nil, err
	}
	wanted, _ := s.Options.Selection()
	for position := 1; ; position++ {
		a := bestAttempt(lines, s.Options.Decimal)
		switch {
		case a == nil && position > 1:
			return nil, problem.At(0, "no matrix follows number %d: lower Options.Select", position-1)
		case a == nil:
			return nil, problem.At(0, "a PHYLIP matrix starts with the number of taxa: "+
				"add it, or give another Options.Format")
		case a.err != nil:
			return nil, a.err
		case wanted == 0 && bestAttempt(a.lines[:min(1, len(a.lines))], "") != nil:
			return nil, problem.At(a.lines[0].Number, "the file holds several matrices: "+
				"choose one by its position, as in Options.Select=1")
		case wanted == 0 && len(a.lines) > 0:
			return nil, problem.At(a.lines[0].Number, "there are more rows than the %d that the first line counts: "+
				"mend it", a.n)
		case position >= wanted:
			return a.matrix()
		}
		lines = a.lines
	}
}

func (a *attempt) matrix() (*Matrix, error) {
	if a.hasLower && a.hasUpper {
		return &Matrix{Values: mat.NewDense(a.n, a.n, a.values), Names: a.names}, nil
	}
	if err := stream.CheckMemory(8 * int64(a.n*a.n+len(a.values))); err != nil {
		return nil, err
	}
	m := &Matrix{Values: mat.NewDense(a.n, a.n, nil), Names: a.names, IsTriangle: true}
	values := a.values
	for row := range a.n {
		first, end := a.span(row, a.n)
		for column := first; column < end; column++ {
			m.Values.Set(row, column, values[0])
			m.Values.Set(column, row, values[0])
			values = values[1:]
		}
	}
	return m, nil
}
