package arrays

import (
	"encoding/binary"
	"fmt"
	"io"
	"slices"

	"github.com/hyptool/hyptool/loaders/internal/npy"
	"github.com/hyptool/hyptool/loaders/internal/problem"
)

// Write writes a matrix, given row by row, as a .npy file. kind is NumPy's name for F, such as "<f4".
func Write[F float32 | float64](w io.Writer, kind string, values []F, columns int) error {
	if columns < 1 || len(values)%columns != 0 {
		return fmt.Errorf("cannot write %s in rows of %d", problem.Count(len(values), "number"), columns)
	}
	return writeNumbers(w, kind, values, columns)
}

// writeNumbers writes a vector if columns is 0.
func writeNumbers[T any](w io.Writer, kind string, values []T, columns int) error {
	shape := []int{len(values)}
	if columns > 0 {
		shape = []int{len(values) / columns, columns}
	}
	if _, err := w.Write(npy.Header(kind, false, shape...)); err != nil {
		return err
	}
	for piece := range slices.Chunk(values, 1<<14) {
		if err := binary.Write(w, binary.LittleEndian, piece); err != nil {
			return err
		}
	}
	return nil
}
