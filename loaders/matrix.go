package loaders

import (
	"context"
	"io"

	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/loaders/internal/arrays"
	"github.com/hyptool/hyptool/loaders/internal/matrixfile"
)

// Matrix is points or distances, and an account of how they were read.
type Matrix struct {
	// Values has a row for each point. It may hold NaN and ±Inf.
	Values *mat.Dense
	// Names has a different name for each row, counting from "0" if the file has none.
	Names []string
	// Format is the name of the format, as Options.Format takes it.
	Format string
	// Notices say what was dropped, ignored or guessed, for the user to read.
	Notices []string
}

// ReadMatrix reads points, or distances if options.As says so, from a table with or
// without headings and row names, or from NumPy's .npy and .npz. It unpacks and fails
// as ReadGraph does.
//
// Distances must be square, with the same names on rows and columns, and a missing one
// is NaN. Whether they are a metric is not checked.
func ReadMatrix(ctx context.Context, r io.Reader, options Options) (*Matrix, error) {
	result, err := readStream(ctx, r, options.forMatrix(), matrixfile.Read)
	return (*Matrix)(result), err
}

// ReadMatrixFile is ReadMatrix for the named file.
func ReadMatrixFile(ctx context.Context, path string, options Options) (*Matrix, error) {
	result, err := readFile(ctx, path, options.forMatrix(), matrixfile.Read)
	return (*Matrix)(result), err
}

func (o Options) forMatrix() Options {
	if o.As == "" {
		o.As = "points"
	}
	return o
}

// WriteNPY writes a matrix, given row by row, as a float32 array that numpy.load reads.
func WriteNPY(w io.Writer, values []float32, columns int) error {
	return arrays.Write(w, "<f4", values, columns)
}

// WriteNPY64 is WriteNPY for a float64 array.
func WriteNPY64(w io.Writer, values []float64, columns int) error {
	return arrays.Write(w, "<f8", values, columns)
}
