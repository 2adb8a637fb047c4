package table

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

// This file knows the two ways in which a row of points is not a field for each number: its name has
// spaces, or its numbers are all in one cell.

// numbersAtEnd counts the numbers that end a row.
func numbersAtEnd(fields [][]byte) (count int) {
	for count < len(fields) && IsNumber(fields[len(fields)-1-count]) {
		count++
	}
	return count
}

// findSpacedNames joins the words of each name, if blanks part the sample's rows unevenly, but
// most end in equally many numbers.
func (t *Table) findSpacedNames() {
	rows := slices.DeleteFunc(slices.Clone(t.Sample), func(r Row) bool {
		return numbersAtEnd(r.Fields) == 0 || IsValue(r.Fields[0])
	})
	if t.Separator != Blanks || 2*len(rows) <= len(t.Sample) ||
		lists.InAll(rows, func(r Row) bool { return len(r.Fields) == len(rows[0].Fields) }) {
		return
	}
	votes := map[int]int{}
	usual := 0
	for _, r := range rows {
		count := numbersAtEnd(r.Fields)
		votes[count]++
		if 2*votes[count] > len(rows) {
			usual = count
		}
	}
	for i := range t.Sample {
		t.Sample[i].Fields = joinName(t.Sample[i].Fields, usual)
	}
}

// joinName makes one field of the words before so many numbers. A name may end in a whole number,
// as "route 66" does, only beside fractions. Otherwise the row is left as it is: too long.
func joinName(fields [][]byte, numbers int) [][]byte {
	words := len(fields) - numbers
	if numbers == 0 || words < 2 || numbersAtEnd(fields) < numbers {
		return fields
	}
	hasPoint := func(cell []byte) bool { return bytes.ContainsAny(cell, ".eE") }
	if last := fields[words-1]; IsValue(last) &&
		(hasPoint(last) && IsNumber(last) || !lists.InMost(fields[words:], hasPoint)) {
		return fields
	}
	fields[words-1] = bytes.Join(fields[:words], []byte(" "))
	return fields[words-1:]
}

// HasBracketedVector looks in a text's head for the start of a cell such as "[0.5, 1]".
func HasBracketedVector(head []byte) bool {
	for _, before := range []string{`"`, `"array(`, `"tensor(`} {
		_, rest, _ := bytes.Cut(head, []byte(before+"["))
		number := bytes.TrimLeft(rest, " [+-")
		if len(number) > 0 && IsDigit(number[0]) {
			return true
		}
	}
	return false
}

// appendVector adds the numbers of a cell as Python, NumPy, PyTorch, JSON or SQL print a vector.
func appendVector(values []float64, cell []byte) (_ []float64, bad []byte) {
	if open := bytes.IndexByte(cell, '['); open >= 0 {
		// What follows the brackets may be a dtype.
		cell = cell[open:max(bytes.LastIndexByte(cell, ']'), open)]
	}
	isGap := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",;|[]{}()", r) }
	for word := range bytes.FieldsFuncSeq(cell, isGap) {
		value, ok := ParseFloat(word)
		if ok {
			values = append(values, value)
		} else if !bytes.HasPrefix(word, []byte("np.")) {
			return values, word
		}
	}
	return values, nil
}

// elided is what NumPy prints in the middle of a long array.
const elided = "..."

// isVector asks more of numbers without brackets, since "1,5" and "4 031,5" may each be one.
func isVector(cell []byte) bool {
	values, bad := appendVector(nil, cell)
	if len(values) < 2 || bad != nil && string(bad) != elided || IsNumber(cell) {
		return false
	}
	return bytes.ContainsAny(cell[len(cell)-1:], "])}") || bytes.Count(cell, []byte(".")) > 1 ||
		len(values) > 2 && !IsNumber(bytes.ReplaceAll(cell, []byte(" "), nil))
}

// separatorAroundVectors finds a separator that leaves a vector whole, where another would split it.
// The evidence is brackets around each row, or a first row, of headings or with floats, that is split as the others are.
func separatorAroundVectors(lines []Line) (separator byte, found bool) {
	isBracketed := func(l Line) bool {
		text := bytes.TrimSpace(l.Text)
		start := bytes.TrimPrefix(bytes.TrimPrefix(text, []byte("array")), []byte("tensor"))
		return bytes.IndexAny(start, "[({") == 0 && isVector(text) && bytes.ContainsAny(text[len(text)-1:], "])}")
	}
	if lists.InMost(lines, isBracketed) {
		return '\t', true
	}
	for _, separator := range []byte("\t,;") {
		if len(lines) < 2 || bytes.IndexByte(lines[0].Text, separator) < 0 {
			continue
		}
		rows := SplitAll(lines, separator)
		headings := rows[0].Fields
		hasVector := func(r Row) bool { return len(r.Fields) == len(headings) && slices.ContainsFunc(r.Fields, isVector) }
		// Decimal commas, taken for separators, would leave no points.
		hasFloats := func(cell []byte) bool { return bytes.Count(cell, []byte(".")) > 1 && isVector(cell) }
		if (!hasVector(rows[0]) || slices.ContainsFunc(headings, hasFloats)) && lists.InMost(rows[1:], hasVector) {
			return separator, true
		}
	}
	return 0, false
}

// FindPoints is FindGrid for points, whose numbers may all be in one cell of each row.
func FindPoints(t *Table, options stream.Options) (*Grid, error) {
	t.findSpacedNames()
	var vectors []int
	for column := range UsualWidth(t.Sample) {
		if cells := CellsOf(t.Sample[len(t.Sample)/2:], column); lists.InMost(cells, isVector) {
			vectors = append(vectors, column)
		}
	}
	// For the layout, a vector is as good as one number.
	for _, r := range t.Sample {
		for _, column := range vectors {
			if isVector(r.Cell(column)) {
				r.Fields[column] = []byte("0.5")
			}
		}
	}
	g, err := FindGrid(t, options, false)
	if err != nil {
		return nil, err
	}
	isVectors := func(column int) bool { return slices.Contains(vectors, column) }
	others := slices.DeleteFunc(slices.Clone(g.Columns), isVectors)
	vectors = slices.DeleteFunc(slices.Clone(g.Columns), func(column int) bool { return !isVectors(column) })
	if len(vectors) == 0 {
		return g, nil
	}
	// A count or a score beside the vectors is no coordinate, but two columns of fractions may be.
	fractions := slices.DeleteFunc(slices.Clone(others), func(column int) bool {
		return !slices.ContainsFunc(CellsOf(g.Data, column), IsFraction)
	})
	if len(vectors) > 1 || len(fractions) > 1 || len(others) > 0 && len(options.Columns) > 0 {
		return nil, problem.At(g.Data[0].Number, "column %d has a vector in each cell, and other columns could hold "+
			"the points too: give Options.Columns=%[1]d, or the columns that do", vectors[0]+1)
	}
	g.Columns = vectors
	g.hasVectors = true
	t.OnlyLines = false
	g.Ignored = slices.Sorted(slices.Values(append(g.Ignored, others...)))
	g.Notice("took each cell of column %d as a point", vectors[0]+1)
	return g, nil
}

// eachVector is EachRow for a column of vectors.
func (g *Grid) eachVector(take func(line int, name []byte, values []float64) error) error {
	var values []float64
	length := 0
	return g.EachSplitRow(func(line int, fields [][]byte) error {
		var bad []byte
		values, bad = appendVector(values[:0], fields[g.Columns[0]])
		length = cmp.Or(length, len(values))
		switch {
		case string(bad) == elided:
			return problem.At(line, `the vector was saved with "..." in place of its middle: `+
				`save it whole, as with tolist()`)
		case bad != nil:
			return problem.At(line, "%.40q in the vector is no number: mend it", bad)
		case len(values) != length || length == 0:
			return problem.At(line, "the vector has %s, and the first has %d: mend the line, or remove it",
				problem.Count(len(values), "number"), length)
		}
		return take(line, g.nameIn(fields), values)
	})
}
