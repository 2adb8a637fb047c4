package metric

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/internal/system/parallel"
)

const (
	// AxiomTolerance passes distances that were rounded to float32 or to six digits.
	AxiomTolerance = 2e-5
	// diagonalTolerance, a share of the row's largest entry, passes distances that
	// come from float32 inner products. The diagonal is never used.
	diagonalTolerance = 2e-3
)

// Distances is a space given by its matrix.
type Distances struct {
	matrix *mat.Dense
	// Longest is the largest entry.
	Longest float64
}

// NewDistances checks all but the triangle inequality, and keeps the matrix without
// a copy. A bad entry gives a *Flaw. Different points may be at distance 0.
func NewDistances(matrix mat.Matrix) (*Distances, error) {
	n, columns := matrix.Dims()
	if n != columns || n == 0 {
		return nil, flaw(fmt.Sprintf("a matrix of distances is square and not empty, and this one is %d × %d", n, columns))
	}
	d := &Distances{matrix: dense(matrix)}
	for i := range n {
		row := d.matrix.RawRowView(i)
		for j, distance := range row {
			if !(math.Abs(distance) <= hugest) || distance < 0 && i != j {
				return nil, flaw(fmt.Sprintf("d({0}, {1}) is %v, and a distance is a number from 0 to %g: mend it, or drop one of the points", distance, hugest), i, j)
			}
		}
		_, longest := Farthest(row)
		d.Longest = max(d.Longest, longest)
		if math.Abs(row[i]) > diagonalTolerance*longest {
			return nil, flaw(fmt.Sprintf("d({0}, {0}) is %v, and must be 0: if these are similarities, turn them into distances", row[i]), i)
		}
	}
	if 0 < d.Longest && d.Longest < Tiniest {
		return nil, flaw(fmt.Sprintf("all distances are below %g: scale them up", Tiniest))
	}
	return d, d.checkSymmetry()
}

func (d *Distances) checkSymmetry() error {
	for from := 0; from < d.Len(); from += rowsInPiece {
		for j := from; j < d.Len(); j++ {
			for i := from; i < min(from+rowsInPiece, j); i++ {
				if there, back := d.matrix.At(i, j), d.matrix.At(j, i); math.Abs(there-back) > AxiomTolerance*(there+back) {
					return flaw(fmt.Sprintf("this is no metric: d({0}, {1}) is %v but d({1}, {0}) is %v: make the matrix symmetric", there, back), i, j)
				}
			}
		}
	}
	return nil
}

// Matrix returns the matrix as it was given.
func (d *Distances) Matrix() mat.Matrix { return d.matrix }

// At reads the lower triangle, so that rounding leaves no asymmetry.
func (d *Distances) At(i, j int) float64 {
	if i == j {
		return 0
	}
	return math.Abs(d.matrix.At(max(i, j), min(i, j))) // not −0
}

// Len returns the number of points.
func (d *Distances) Len() int { return d.matrix.RawMatrix().Rows }

// Cost is that of Space.
func (d *Distances) Cost(members int) (row, table float64) {
	return 10 * float64(d.Len()), 5 * float64(members) * float64(members)
}

// Row is that of Space.
func (d *Distances) Row(dst []float64, source int32) {
	for j := range d.Len() {
		dst[j] = d.At(int(source), j)
	}
}

// Table is that of Space.
func (d *Distances) Table(ctx context.Context, team *parallel.Team, members []int32) *Table {
	t := NewTable(len(members))
	t.EachRow(ctx, team, func(i int, row []float64) {
		for j, other := range members[:i] {
			row[j] = d.At(int(members[i]), int(other))
		}
	})
	return t.mirrored(ctx, team)
}
