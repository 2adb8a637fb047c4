package loaders

import (
	"encoding/binary"
	"fmt"
	"io"
	"slices"

	"github.com/hyptool/hyptool/loaders/internal/npy"
)

// WriteNPY writes a matrix, given row by row, as a float32 array that numpy.load reads.
func WriteNPY(w io.Writer, values []float32, columns int) error {
	return writeNPY(w, "<f4", values, columns)
}

// WriteNPY64 is WriteNPY for a float64 array.
func WriteNPY64(w io.Writer, values []float64, columns int) error {
	return writeNPY(w, "<f8", values, columns)
}

func writeNPY[F float32 | float64](w io.Writer, kind string, values []F, columns int) error {
	if columns < 1 || len(values)%columns != 0 {
		return fmt.Errorf("cannot write %s in rows of %d", count(len(values), "number"), columns)
	}
	if _, err := w.Write(npy.Header(kind, false, len(values)/columns, columns)); err != nil {
		return err
	}
	for piece := range slices.Chunk(values, 1<<14) {
		if err := binary.Write(w, binary.LittleEndian, piece); err != nil {
			return err
		}
	}
	return nil
}
