package dataset

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// Features is a matrix with a row for each node, dense or in compressed rows.
type Features struct {
	Columns int
	// Values has all the numbers row by row, or only those that Indices lists.
	Values []float32
	// Offsets and Indices are both nil if the matrix is dense. Otherwise row i has the
	// values from Offsets[i] up to Offsets[i+1], in the rising columns that Indices gives.
	Offsets, Indices []int32
	// Names has a name for each column, or is nil.
	Names []string
}

// Row fills row, which must have room for Columns numbers, with those of one node.
func (f *Features) Row(node int, row []float32) {
	row = row[:f.Columns]
	if f.Offsets == nil {
		copy(row, f.Values[node*f.Columns:][:f.Columns])
		return
	}
	clear(row)
	for at := f.Offsets[node]; at < f.Offsets[node+1]; at++ {
		row[f.Indices[at]] = f.Values[at]
	}
}

func (f *Features) validate(rows int) error {
	switch {
	case f.Columns < 1 || f.Columns > math.MaxInt32:
		return fmt.Errorf("dataset: the features have %d columns", f.Columns)
	case f.Names != nil && len(f.Names) != f.Columns:
		return fmt.Errorf("dataset: there are %d names for %d features", len(f.Names), f.Columns)
	case f.Offsets != nil || f.Indices != nil:
		if err := f.validateCompressed(rows); err != nil {
			return err
		}
	case len(f.Values)%f.Columns != 0 || len(f.Values)/f.Columns != rows:
		return fmt.Errorf("dataset: there are %d values for %d nodes with %d features each", len(f.Values), rows, f.Columns)
	}
	for at, value := range f.Values {
		if !(math.Abs(float64(value)) <= math.MaxFloat32) {
			return fmt.Errorf("dataset: value %d of the features is %v", at, value)
		}
	}
	return nil
}

func (f *Features) validateCompressed(rows int) error {
	if len(f.Offsets) != rows+1 || f.Offsets[0] != 0 || !slices.IsSorted(f.Offsets) || int(f.Offsets[rows]) != len(f.Values) || len(f.Indices) != len(f.Values) {
		return errors.New("dataset: the offsets and indices of the features do not fit the nodes and the values")
	}
	for row := range rows {
		if !risesWithin(f.Indices[f.Offsets[row]:f.Offsets[row+1]], f.Columns) {
			return fmt.Errorf("dataset: the columns of node %d do not rise from 0 to at most %d", row, f.Columns-1)
		}
	}
	return nil
}

// risesWithin reports whether numbers rise strictly, from 0 or more to below end.
func risesWithin(numbers []int32, end int) bool {
	last := int32(-1)
	for _, number := range numbers {
		if number <= last {
			return false
		}
		last = number
	}
	return int(last) < end
}
