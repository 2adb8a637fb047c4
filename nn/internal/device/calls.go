package device

import "github.com/hyptool/hyptool/nn/internal/formula"

// RowMap applies a formula to each row. Its vectors have Width elements.
type RowMap struct {
	Formula         *formula.Formula
	Rows, Width     int
	Inputs, Outputs []Operand
	// InPlace lets outputs be inputs too.
	InPlace bool
}

// Operand is an input or output of a RowMap.
type Operand struct {
	Floats
	// OneRow marks an input that all rows share, or an output that is the sum over the rows.
	OneRow bool
}

// Product gives the M×N matrix A·B, with either factor stored transposed.
type Product struct {
	M, N, K                int
	TransposeA, TransposeB bool
	A, B, Out              Floats
}

// Pattern places the entries of a sparse matrix: those of row r run from Offsets[r]
// to Offsets[r+1], and Indices has their columns.
type Pattern struct {
	Rows, Entries    int
	Offsets, Indices Ints
}

// SparseProduct multiplies a sparse matrix by a dense one with Width columns.
type SparseProduct struct {
	Pattern
	Width              int
	Values, Dense, Out Floats
	// InOrder has the CPU add a row's entries one by one, however many they are.
	InOrder bool
}

// PairSums gives, for each i, the dot product of row First[i] of A and row Second[i] of B or, if
// IsDistance, their squared distance.
type PairSums struct {
	Pairs, Width  int
	IsDistance    bool
	First, Second Ints
	A, B, Out     Floats
}

// MidpointGap gives T − |N| for each row of a sparse product with points (t, S) of the unit
// hyperboloid, where T = Σwt and N = ΣwS. It sums terms that are all positive: with S split
// along N and across it, t − along = (1 + across²)/(t + along).
//
// It gives 0 where the plain difference serves: for a row of one entry, and if T − |N| > T·SafeGap.
// So it does if T > MostTime.
type MidpointGap struct {
	Pattern
	Width                       int
	Weights, Points, T, N, Gaps Floats
}

// SafeGap leaves a plain difference 14 of float32's 24 bits, which puts a midpoint within 10⁻⁴.
const SafeGap = 1.0 / 1024

// MostTime keeps the squares of the points within float32. That far out, none has a digit left to save.
const MostTime = 1e11

// Gather copies row Indices[r] of In to row r of Out.
type Gather struct {
	Rows, Width int
	Indices     Ints
	In, Out     Floats
}

// Dropout zeroes a share of the elements, and scales the rest to keep the mean. They
// are chosen by the vector.Mask whose key is the two words of Key, each plus Salt.
type Dropout struct {
	Count int
	Rate  float64
	Key   Ints
	Salt  uint32
	// Positions, if not nil, gives each element's position in the mask.
	Positions Ints
	In, Out   Floats
}

// Threshold is that of the mask.
func (d Dropout) Threshold() uint32 { return uint32(d.Rate * (1 << 31)) }

// CrossEntropy gives each row's loss −ln softmax(logits)[label], the gradient of
// that in Slopes, and 1 in Counted. A row whose label is negative gives zeros.
type CrossEntropy struct {
	Rows, Classes                   int
	Labels                          Ints
	Logits, Losses, Counted, Slopes Floats
}

// ViewLength is how many numbers a view of Crop has.
const ViewLength = 4

// Crop makes Images from pictures of their size, with a byte for each channel of a pixel.
// Views has these numbers for each image: its picture, down, right, and 1 if it is mirrored.
// Its pixel (y, x) is the picture's (y + down, x + right), with x mirrored first, or 0 past the
// edge. Levels has 256 values for each channel, which the bytes choose from.
type Crop struct {
	Images
	Pictures    Bytes
	Views       Ints
	Levels, Out Floats
}
