package realvalued

import (
	"cmp"
	"context"
	"slices"

	"github.com/hyptool/hyptool/internal/graph/sweep"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// markFarApart puts 1 for each pair of a graph whose shortest path cannot be made
// longer at either end. Some best quadruple has two of those as its diagonals: moving
// an end out by an edge adds its length to the diagonal, and no more to any side.
func markFarApart(ctx context.Context, team *parallel.Team, g *metric.Paths, table *metric.Table, marks *sweep.Table[uint16]) {
	moves := make([][]move, table.N)
	table.EachRow(ctx, team, func(v int, row []float64) { moves[v] = movesFrom(g, int32(v), row) })
	table.EachRow(ctx, team, func(a int, row []float64) {
		isFar := marks.Row(a)
		for b := range isFar {
			isFar[b] = 1
		}
		for _, m := range moves[a] {
			for b, beyond := range table.Row(int(m.to)) {
				if extends(row[b], m.length, beyond) {
					isFar[b] = 0
				}
			}
		}
		for b, distance := range row {
			for i := 0; isFar[b] != 0 && i < len(moves[b]); i++ {
				if m := moves[b][i]; extends(distance, m.length, row[m.to]) {
					isFar[b] = 0
				}
			}
		}
	})
}

// move is an edge along which an end may go.
type move struct {
	to     int32
	length float64
}

// movesFrom returns the shortest few edges of v that are shortest paths, given its row. To
// leave out the others only keeps more pairs. In a complete graph they would take n³ steps
// to try, and seldom extend a path.
func movesFrom(g *metric.Paths, v int32, row []float64) (moves []move) {
	const most = 16
	for i, w := range g.Neighbors(v) {
		length := g.LengthsAt(v)[i]
		if !extends(0, length, row[w]) || len(moves) == most && length >= moves[most-1].length {
			continue
		}
		at, _ := slices.BinarySearchFunc(moves, length, func(m move, length float64) int { return cmp.Compare(m.length, length) })
		moves = slices.Insert(moves[:min(len(moves), most-1)], at, move{w, length})
	}
	return moves
}

// extends reports whether a distance and an edge add up to beyond, to the last few
// bits. An edge of length 0, or so short that rounding hides it, extends nothing, or two
// pairs could each give way to the other.
func extends(distance, length, beyond float64) bool {
	return distance+length <= beyond*(1+0x1p-50) && length > beyond*0x1p-40
}
