package loaders

import (
	"context"
	"fmt"
	"io"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/internal/space/metric"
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
//
// Correlations r come as the distances √(2(1 − r)). They must be symmetric and from −1 to 1,
// but for rounding, with 1, 0 or nothing on the diagonal.
func ReadMatrix(ctx context.Context, r io.Reader, options Options) (*Matrix, error) {
	result, err := readStream(ctx, r, options.forMatrix(), matrixfile.Read)
	return matrixOf(result), err
}

// ReadMatrixFile is ReadMatrix for the named file.
func ReadMatrixFile(ctx context.Context, path string, options Options) (*Matrix, error) {
	result, err := readFile(ctx, path, options.forMatrix(), matrixfile.Read)
	return matrixOf(result), err
}

func matrixOf(m *matrixfile.Matrix) *Matrix {
	if m == nil {
		return nil
	}
	return &Matrix{Values: m.Values, Names: m.Names, Format: m.Format, Notices: m.Notices}
}

// InTermsOfCorrelations takes an error from measuring distances that were read as correlations.
// If it says that they are no metric, the result names the correlations that cause it.
func (m *Matrix) InTermsOfCorrelations(err error) error {
	points, isBroken := metric.BrokenTriangle(err)
	if !isBroken {
		return err
	}
	far, other, between := points[0], points[1], points[2]
	correlation := func(i, j int) float64 { return 1 - m.Values.At(i, j)*m.Values.At(i, j)/2 }
	return &InputError{Problem: fmt.Sprintf("these correlations give no metric, since no real series could have them: "+
		"%.60q has %.6g with %.60q and %.6g with %.60q, yet those two have only %.6g. "+
		"That comes of rounding, of thresholding, or of leaving out missing values pair by pair: "+
		"save them unchanged and with more digits, or make a graph with Options.Threshold or Options.KNN",
		m.Names[between], correlation(between, far), m.Names[far], correlation(between, other), m.Names[other],
		math.Round(correlation(far, other)*1e12)/1e12)}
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
