package matrixfile

import (
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/loaders/internal/graphfile"
	"github.com/hyptool/hyptool/loaders/internal/npy"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

func isMatrixMarket(_ stream.Source, t stream.Text) bool {
	return graphfile.MatrixMarketBanner(t) != ""
}

// matrixMarketReader reads an "array", which lists its values column by column, or the
// "coordinate" format. Of a symmetric matrix, both have only the lower triangle.
type matrixMarketReader struct {
	*Matrix
	numbers table.Numbers
	// mirror is the factor from an entry to its image across the diagonal, or 0 if the file has both.
	mirror                           float64
	isDense, isPattern               bool
	rows, columns, promised, entries int
	// row and column are where an array's next value goes.
	row, column int
	// pairs counts the cells off the diagonal that have been given.
	pairs int
}

func readMatrixMarket(m *Matrix, s *stream.Source, t stream.Text) error {
	r := &matrixMarketReader{Matrix: m, numbers: table.Numbers{Mark: s.Options.Decimal}}
	banner := graphfile.MatrixMarketBanner(t)
	r.isDense = strings.Contains(banner, " array")
	r.isPattern = strings.Contains(banner, "pattern")
	switch {
	case banner == "":
		return problem.At(0, "the banner %%%%MatrixMarket is missing: add it, or give another Options.Format")
	case strings.Contains(banner, "complex"):
		return problem.At(0, "the matrix holds complex numbers: save real ones")
	case strings.Contains(banner, "skew"):
		r.mirror = -1
	case strings.Contains(banner, "symmetric") || strings.Contains(banner, "hermitian"):
		r.mirror = 1
	}
	err := stream.EachLine(t, func(line int, words [][]byte) error {
		switch {
		case len(words) == 0 || stream.IsComment(words[0]):
			return nil
		case m.Values == nil:
			return r.takeSize(line, words)
		}
		return r.takeEntry(line, words)
	})
	switch {
	case err != nil:
		return err
	case m.Values == nil || r.entries < r.promised:
		return problem.CutShort(0, "the last entry of its matrix")
	case s.Options.As == "distances" && r.rows == r.columns && r.pairs < r.rows*(r.rows-1):
		return problem.At(0, "the matrix is sparse, and lacks the distances of some pairs: "+
			"save it dense, or drop Options.As=distances and give Options.Weighted to go by shortest paths")
	}
	return r.numbers.CheckMarks()
}

func (r *matrixMarketReader) takeSize(line int, words [][]byte) error {
	counts, _ := table.WholeNumbers(words)
	if len(counts) < 2 || r.isDense != (len(counts) == 2) || min(counts[0], counts[1]) == 0 ||
		r.mirror != 0 && counts[0] != counts[1] {
		return problem.At(line, "the counts of rows and columns, and unless it is an array of entries, "+
			"must come first and fit the banner: mend the line")
	}
	r.rows, r.columns = counts[0], counts[1]
	r.row = r.firstRow()
	switch longest := r.rows - r.row; {
	case !r.isDense:
		r.promised = counts[2]
	case r.mirror == 0:
		r.promised = r.rows * r.columns
	default:
		r.promised = longest * (longest + 1) / 2
	}
	if r.rows > npy.MaxLen/r.columns || r.rows > stream.MaxImplied+r.promised {
		return problem.At(line, "a matrix of %d by %d is past the limit of %d numbers, or of %d empty rows: "+
			"save a part of it", r.rows, r.columns, npy.MaxLen, stream.MaxImplied)
	}
	// Each row is yet to get a name.
	if err := stream.CheckMemory(8 * int64(r.rows) * int64(r.columns+4)); err != nil {
		return err
	}
	r.Values = mat.NewDense(r.rows, r.columns, nil)
	return nil
}

// firstRow is where an array's column starts. A skew-symmetric one leaves out its diagonal of zeros.
func (r *matrixMarketReader) firstRow() int {
	switch r.mirror {
	case 0:
		return 0
	case -1:
		return r.column + 1
	}
	return r.column
}

func (r *matrixMarketReader) takeEntry(line int, words [][]byte) error {
	r.entries++
	if r.entries > r.promised {
		return problem.At(line, "there are more entries than the %d that the size line promises: mend it", r.promised)
	}
	row, column := r.row, r.column
	if r.isDense {
		r.row++
		if r.row == r.rows {
			r.column++
			r.row = r.firstRow()
		}
	} else {
		at, _ := table.WholeNumbers(words[:min(2, len(words))])
		if len(at) < 2 || min(at[0], at[1]) < 1 || at[0] > r.rows || at[1] > r.columns {
			return problem.At(line, "an entry starts with its row and column, from 1 to %d and to %d: mend the line",
				r.rows, r.columns)
		}
		row, column = at[0]-1, at[1]-1
		words = words[2:]
	}
	value, isNumber := 1.0, r.isPattern
	if len(words) == 1 {
		value, isNumber = r.numbers.Parse(line, words[0])
	}
	if !isNumber {
		return problem.At(line, "each entry has one number as its value: mend the line")
	}
	r.add(row, column, value)
	if r.mirror != 0 && row != column {
		r.add(column, row, r.mirror*value)
	}
	return nil
}

// add sums the entries that are stored twice, as SciPy does.
func (r *matrixMarketReader) add(row, column int, value float64) {
	r.Values.RawRowView(row)[column] += value
	if row != column {
		r.pairs++
	}
}
