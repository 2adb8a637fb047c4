package metric

import (
	"context"

	"github.com/hyptool/hyptool/internal/graph/simd"
)

// PanelWidth is the most points that EachFromPanel measures from at once.
const PanelWidth = simd.PanelWidth

// EachFromPanel gives visit each point from first on, with its distances to the points
// from … to−1. It is as quick as a table, and holds none. It ends early if ctx does.
func (p *Points) EachFromPanel(ctx context.Context, from, to, first int32, visit func(other int32, distances []float64)) {
	panel := make([]simd.PanelRow, p.Dimensions())
	scratch := make([]float64, p.Dimensions())
	for point := from; point < to; point++ {
		for k, x := range p.position(point, scratch) {
			panel[k][point-from] = x
		}
	}
	var row simd.PanelRow
	for other := first; int(other) < p.Len() && ctx.Err() == nil; other++ {
		simd.Squares(&row, panel, p.position(other, scratch))
		for point := from; point < to; point++ {
			// In this order, a pair has the same bits from both its ends.
			row[point-from] = p.distance(max(point, other), min(point, other), row[point-from])
		}
		visit(other, row[:to-from])
	}
}
