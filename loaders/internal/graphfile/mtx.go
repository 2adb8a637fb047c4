package graphfile

import (
	"bytes"
	"math"
	"strconv"
	"strings"

	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

// NodeComment starts the comments in which our own Matrix Market files keep names.
const NodeComment = "% node "

// MatrixMarketBanner returns the banner in lower case, or "" if there is none.
func MatrixMarketBanner(t stream.Text) string {
	for mark, comment := range t.LeadingComments {
		if mark == '%' && stream.HasPrefixFold(comment, "MatrixMarket") {
			return strings.ToLower(string(comment))
		}
	}
	return ""
}

func isMatrixMarket(_ stream.Source, t stream.Text) bool { return MatrixMarketBanner(t) != "" }

type matrixMarketReader struct {
	*collector
	banner string
	// commented is a size line that has been made a comment.
	commented                                 *sizeLine
	size                                      *sizeLine
	isStarted, isDense, isTriangle, hasValues bool
	entries                                   int
	names                                     []string
	// row and column are where a dense matrix's next entry goes.
	row, column int
}

func readMatrixMarket(c *collector, t stream.Text) error {
	r := &matrixMarketReader{collector: c, banner: MatrixMarketBanner(t)}
	c.isBipartite = c.Options.Bipartite
	c.isMirrored = true
	if r.says("complex") && c.Options.Weighted {
		return problem.At(0, "complex numbers are no lengths: drop Options.Weighted")
	}
	if line, counts := commentedCounts(t); counts != nil {
		r.commented = &sizeLine{numbering: numbering{line: line, first: 1, counts: [2]int(counts)}, entries: counts[2]}
	}
	source := stream.NewLines(t)
	var words [][]byte
	for text, ok := source.Next(); ok; text, ok = source.Next() {
		var err error
		words = stream.AppendWords(words[:0], text)
		if len(words) == 0 {
			continue
		}
		if stream.IsComment(words[0]) {
			err = r.takeName(text)
		} else {
			err = r.takeRow(source.Number, words)
		}
		if err != nil {
			return err
		}
	}
	if err := source.Err(); err != nil || r.size == nil {
		return err
	}
	if len(r.names) == r.size.counts[0] && !c.isBipartite {
		for i, name := range r.names {
			if err := c.labelledNode(0, c.number(0, i+1), name); err != nil {
				return err
			}
		}
	}
	return c.checkCount(r.size.line, r.size.entries, r.entries)
}

func (r *matrixMarketReader) says(word string) bool { return strings.Contains(r.banner, word) }

func (r *matrixMarketReader) takeName(comment []byte) error {
	if quoted, ok := bytes.CutPrefix(comment, []byte(NodeComment+strconv.Itoa(len(r.names)+1)+": ")); ok {
		if name, err := strconv.Unquote(string(bytes.TrimSpace(quoted))); err == nil {
			r.names = append(r.names, name)
			return r.hold(len(name))
		}
	}
	return nil
}

func (r *matrixMarketReader) takeRow(line int, words [][]byte) error {
	if !r.isStarted {
		r.isStarted = true
		if isEntry, err := r.takeSize(line, words); err != nil || !isEntry {
			return err
		}
	}
	r.entries++
	if r.isDense {
		return r.takeDenseEntry(line, words)
	}
	if len(words) < 2 || len(words) == 2 && r.hasValues {
		return problem.At(line, "an entry has a row, a column and, unless the banner says pattern, a value: "+
			"mend the line, or %s", problem.FetchAgain)
	}
	r.hasValues = len(words) > 2
	var at [2]int
	for axis := range at {
		last := math.MaxInt32
		if r.size != nil {
			last = r.size.counts[axis]
		}
		var err error
		at[axis], err = nodeNumber(line, words[axis], last)
		if err != nil {
			return err
		}
	}
	if len(words) == 2 {
		return r.addBoth(at[0], at[1], func(row, column int) error {
			return r.edge(line, r.number(0, row), r.number(1, column))
		})
	}
	value, err := r.value(line, words[2:])
	if err != nil {
		return err
	}
	return r.addBoth(at[0], at[1], func(row, column int) error { return r.entry(line, row, column, value) })
}

// addBoth also adds the triangle that is not stored, where that makes other edges.
func (r *matrixMarketReader) addBoth(row, column int, add func(row, column int) error) error {
	err := add(row, column)
	if err == nil && r.isBipartite && r.isTriangle && row != column {
		err = add(column, row)
	}
	return err
}

func (r *matrixMarketReader) value(line int, words [][]byte) (float64, error) {
	value, ok := r.Parse(line, words[0])
	if value == 0 && ok && len(words) > 1 && r.says("complex") {
		value, ok = table.ParseFloat(words[1])
	}
	if !ok {
		return 0, problem.At(line, "the value %.40q is no number: mend the line", words[0])
	}
	return value, nil
}

// takeSize reads the first row, which is an entry if the size line is gone.
func (r *matrixMarketReader) takeSize(line int, words [][]byte) (isEntry bool, err error) {
	r.isDense = r.says(" array")
	r.isTriangle = r.says("symmetric") || r.says("hermitian")
	counts, _ := table.WholeNumbers(words)
	if r.isDense {
		if len(counts) != 2 || max(counts[0], counts[1]) > math.MaxInt32 {
			return false, problem.At(line, "a dense matrix starts with its counts of rows and columns: mend the line")
		}
		counts = append(counts, r.startDense(counts[0], counts[1]))
	}
	if len(counts) == 3 {
		r.size = &sizeLine{numbering: numbering{line: line, first: 1, counts: [2]int(counts)}, entries: counts[2]}
	}
	// An entry with a whole value looks just like a size line.
	old := r.commented
	isEntry = r.size == nil || old != nil && !r.isDense && old.counts[0] == old.counts[1] &&
		r.size.counts != old.counts &&
		max(counts[0], counts[1]) <= old.counts[0]
	if isEntry {
		r.size = old
		if old == nil {
			r.Notice("found no size line, so nodes without edges are not counted")
			return true, nil
		}
	}
	if r.size.counts[0] != r.size.counts[1] && !r.isBipartite {
		return false, problem.At(r.size.line, "a matrix of %d by %d is no adjacency matrix: "+
			"give Options.Bipartite if its rows and columns are two kinds of node, "+
			"Options.As=points if each row is a point, "+
			"or Options.Format=edgelist if the size line was removed", r.size.counts[0], r.size.counts[1])
	}
	return isEntry, r.declare(r.size.numbering)
}

// startDense returns the number of entries. They come column by column, and in a
// triangle from the diagonal down, or from just below it if that is all zeros.
func (r *matrixMarketReader) startDense(rows, columns int) int {
	r.row = r.firstRow(1)
	r.column = 1
	if !r.isTriangle {
		return rows * columns
	}
	longest := rows + 1 - r.row
	return longest * (longest + 1) / 2
}

func (r *matrixMarketReader) firstRow(column int) int {
	switch {
	case !r.isTriangle:
		return 1
	case r.says("skew"):
		return column + 1
	}
	return column
}

func (r *matrixMarketReader) takeDenseEntry(line int, words [][]byte) error {
	if r.entries > r.size.entries || len(words) > 1 && !r.says("complex") {
		return problem.At(line, "the matrix has room for %d values, one on each line: mend the size line, or this one",
			r.size.entries)
	}
	value, err := r.value(line, words)
	if err == nil && value != 0 {
		err = r.addBoth(r.row, r.column, func(row, column int) error { return r.entry(line, row, column, value) })
	}
	r.row++
	if r.row > r.size.counts[0] {
		r.column++
		r.row = r.firstRow(r.column)
	}
	return err
}
