package sweep

import (
	"unsafe"

	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/system/hugepage"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// Table holds rows of distances, laid out for the vector kernels.
type Table[T simd.Cell] struct {
	Rows, Columns int

	stride int
	cells  []T
}

// strideFor is an odd number of cache lines, so that a column does not crowd
// into a few cache sets.
func strideFor(columns int) int { return (parallel.Chunks(columns, 64) | 1) * 64 }

// RowBytes returns the memory that each row of a table takes.
func RowBytes[T simd.Cell](columns int) int64 {
	return int64(strideFor(columns)) * int64(unsafe.Sizeof(T(0)))
}

// NewTable returns a table of zeros.
func NewTable[T simd.Cell](rows, columns int) *Table[T] {
	t := &Table[T]{cells: hugepage.Make[T](rows*strideFor(columns) + simd.RowSlack)}
	t.Resize(rows, columns)
	return t
}

// Resize gives the table another shape, in its old memory if that is enough. Its cells
// are then arbitrary.
func (t *Table[T]) Resize(rows, columns int) {
	t.Rows, t.Columns, t.stride = rows, columns, strideFor(columns)
	if size := rows*t.stride + simd.RowSlack; len(t.cells) < size {
		// The collector may then free the old cells for the new.
		t.cells = nil
		t.cells = hugepage.MakeArbitrary[T](size)
	}
}

// Row returns row i.
func (t *Table[T]) Row(i int) []T { return t.cells[i*t.stride:][:t.Columns] }

// Triangle returns three rows and the distances between their vertices, given
// the columns of the second and third.
func (t *Table[T]) Triangle(a, b, c, columnB, columnC int) simd.Triangle[T] {
	rowA, rowB := t.Row(a), t.Row(b)
	return simd.Triangle[T]{A: rowA, B: rowB, C: t.Row(c), AB: rowA[columnB], AC: rowA[columnC], BC: rowB[columnC]}
}

// SetLanes writes the first lanes of vertex v into a row, from column first on.
func (t *Table[T]) SetLanes(row, first, lanes int, s *Sweeper, v int) {
	dst := t.Row(row)[first:]
	if lanes%64 == 0 {
		simd.Expand(dst, 64, lanes/64, &s.Planes, v)
		return
	}
	var cells [simd.Lanes]T
	simd.Expand(cells[:], 64, parallel.Chunks(lanes, 64), &s.Planes, v)
	copy(dst, cells[:lanes])
}

// SetRows writes each of the first lanes of a sweep as a row, from row first on.
func (t *Table[T]) SetRows(first, lanes int, s *Sweeper) {
	const tilesInPiece = 32
	s.team.RangesFromBothEnds(t.Columns, 64*tilesInPiece, func(from, to int) {
		// After the transposition, "vertex" i has in word w the distances from
		// source 64w+i to the 64 vertices of the tile.
		tile := simd.Planes{Masks: make([]simd.Mask, 64*s.Count), Stride: 64, Count: s.Count}
		for column := from; column < to; column += 64 {
			for bit := range s.Count {
				copy(tile.Plane(bit), s.Plane(bit)[column:])
				simd.Transpose((*[64]simd.Mask)(tile.Plane(bit)))
			}
			for i := range min(64, lanes) {
				simd.Expand(t.cells[(first+i)*t.stride+column:], 64*t.stride, parallel.Chunks(lanes-i, 64), &tile, i)
			}
		}
	})
}
