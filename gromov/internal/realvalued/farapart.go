package realvalued

import (
	"context"

	"github.com/hyptool/hyptool/internal/graph/sweep"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// markFarApart puts 1 for each pair of a graph whose shortest path cannot be made
// longer at either end. Some best quadruple has two of those as its diagonals: moving
// an end out by an edge adds its length to the diagonal, and no more to any side.
func markFarApart(ctx context.Context, team *parallel.Team, g *metric.Paths, table *metric.Table, marks *sweep.Table[uint16]) {
	table.EachRow(ctx, team, func(a int, row []float64) {
		isFar := marks.Row(a)
		for b := range isFar {
			isFar[b] = 1
		}
		for i, w := range g.Neighbors(int32(a)) {
			length := g.LengthsAt(int32(a))[i]
			for b, beyond := range table.Row(int(w)) {
				if extends(row[b], length, beyond) {
					isFar[b] = 0
				}
			}
		}
		for b := range int32(len(row)) {
			for arc := g.Offsets[b]; isFar[b] != 0 && arc < g.Offsets[b+1]; arc++ {
				if extends(row[b], g.Lengths[arc], row[g.Targets[arc]]) {
					isFar[b] = 0
				}
			}
		}
	})
}

// extends reports whether a distance and an edge add up to beyond, to the last few
// bits. An edge of length 0, or so short that rounding hides it, extends nothing, or two
// pairs could each give way to the other.
func extends(distance, length, beyond float64) bool {
	return distance+length <= beyond*(1+0x1p-50) && length > beyond*0x1p-40
}
