// Package metric gives graphs, points and matrices of distances one face: a finite
// metric space, from which rows and tables of distances are drawn.
package metric

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/system/hugepage"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// Space is a finite metric space, its points numbered from 0. It is safe for
// concurrent use.
type Space interface {
	Len() int
	// Row fills dst with the distances from source. They agree with those of a
	// table to rounding.
	Row(dst []float64, source int32)
	// Table returns the distances among distinct members, or nil if ctx ends.
	Table(ctx context.Context, team *parallel.Team, members []int32) *Table
	// Cost gives the work of a row, and of a table of so many members, in units of
	// very roughly a nanosecond. Samples are sized by it, so it must not be timed.
	Cost(members int) (row, table float64)
}

// Table is a symmetric matrix of distances, with zeros on its diagonal.
type Table struct {
	N      int
	stride int
	cells  []float64
}

// strideFor is an odd number of cache lines, so that a column does not crowd into a
// few cache sets.
func strideFor(n int) int { return (parallel.Chunks(n, 8) | 1) * 8 }

// TableBytes returns the memory that a table of n points takes.
func TableBytes(n int) int64 { return 8 * int64(n) * int64(strideFor(n)) }

// NewTable returns a table of zeros.
func NewTable(n int) *Table { return &Table{n, strideFor(n), hugepage.Make[float64](n * strideFor(n))} }

// Row returns the distances from point i.
func (t *Table) Row(i int) []float64 { return t.cells[i*t.stride:][:t.N] }

// rowsInPiece is the grain of parallel loops over a table.
const rowsInPiece = 32

// EachRow calls visit for every row, in parallel. It reports whether ctx lasted.
func (t *Table) EachRow(ctx context.Context, team *parallel.Team, visit func(i int, row []float64)) bool {
	team.Ranges(t.N, rowsInPiece, func(from, to int) {
		for i := from; i < to && ctx.Err() == nil; i++ {
			visit(i, t.Row(i))
		}
	})
	return ctx.Err() == nil
}

// Diameter returns the largest distance. It means nothing if ctx ends.
func (t *Table) Diameter(ctx context.Context, team *parallel.Team) float64 {
	longest := make([]float64, t.N+1)
	t.EachRow(ctx, team, func(i int, row []float64) { _, longest[i] = Farthest(row[:i+1]) })
	return slices.Max(longest)
}

// Farthest returns the first largest distance in a row, and its position.
func Farthest(row []float64) (point int, distance float64) {
	for i, d := range row {
		if d > distance {
			point, distance = i, d
		}
	}
	return point, distance
}

// mirrored copies the lower triangle over the upper, and returns the table, or nil
// if ctx has ended.
func (t *Table) mirrored(ctx context.Context, team *parallel.Team) *Table {
	team.Ranges(t.N, rowsInPiece, func(from, to int) {
		for j := from; j < t.N && ctx.Err() == nil; j++ {
			for i, distance := range t.Row(j)[from:min(to, j)] {
				t.cells[(from+i)*t.stride+j] = distance
			}
		}
	})
	if ctx.Err() != nil {
		return nil
	}
	return t
}

// Draw returns count distinct numbers below n in rising order, each set of them
// being equally likely (Floyd's algorithm). If n is smaller, it returns all.
func Draw(rng *rand.Rand, n, count int) []int32 {
	if count >= n {
		return adjacency.Identity(n)
	}
	drawn, taken := make([]int32, 0, count), make(map[int32]bool, count)
	for last := int32(n - count); int(last) < n; last++ {
		number := rng.Int32N(last + 1)
		if taken[number] {
			number = last
		}
		drawn, taken[number] = append(drawn, number), true
	}
	slices.Sort(drawn)
	return drawn
}
