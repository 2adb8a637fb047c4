package matrixfile

import (
	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/loaders/internal/arrays"
	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/npy"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

func (m *Matrix) readArrays(s *stream.Source) error {
	a := &arrays.File{Source: s}
	m.Format = a.Format()
	if len(s.Options.Columns) > 0 {
		return problem.At(0, "every column of an array is read: drop Options.Columns, or save a slice of it")
	}
	if prefix, isSparse := a.SparsePrefix(""); isSparse {
		return m.readSparse(a, prefix)
	}
	opened, _, err := a.OpenTable("")
	if err != nil {
		return err
	}
	rows, columns := opened.Shape[0], opened.Shape[1]
	var values []float64
	if !opened.IsFortran {
		values, err = arrays.Load[float64](a, opened)
	} else {
		if err := a.Reserve(opened.Len); err != nil {
			return err
		}
		values = make([]float64, opened.Len)
		err = a.EachCell(opened, func(row, column int, value float64) error {
			values[row*columns+column] = value
			return nil
		})
	}
	if err != nil {
		return err
	}
	m.Values = mat.NewDense(rows, columns, values)
	// Each row is yet to get a name.
	if err := a.Reserve(4 * rows); err != nil {
		return err
	}
	m.Names, err = a.NodeNames(rows)
	if err == nil && m.Names != nil && len(lists.IndexOf(m.Names)) < rows {
		return problem.At(0, "the array %q repeats a name: give each row its own", arrays.NodeNames)
	}
	return err
}

func (m *Matrix) readSparse(a *arrays.File, prefix string) error {
	stored, err := a.LoadSparse(prefix)
	if err != nil {
		return err
	}
	rows, columns := stored.Shape[0], stored.Shape[1]
	if rows > npy.MaxLen/columns || rows > stream.MaxImplied+len(stored.Values) {
		return problem.At(0, "a matrix of %d by %d is past the limit of %d numbers, or of %d empty rows: "+
			"save a part of it", rows, columns, npy.MaxLen, stream.MaxImplied)
	}
	if err := a.Reserve(rows * (columns + 4)); err != nil {
		return err
	}
	m.Values = mat.NewDense(rows, columns, nil)
	return stored.EachEntry(func(row, column int, value float64) error {
		// SciPy adds up entries that are stored twice.
		m.Values.RawRowView(row)[column] += value
		return nil
	})
}
