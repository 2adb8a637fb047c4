package metric

import (
	"context"
	"math"

	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// pivotsInBlock keeps a panel of them in the first-level cache.
const pivotsInBlock = 2 * simd.PanelWidth

// IsDense reports whether the whole table comes quicker from Floyd and Warshall's n³ steps
// than from a search for each row.
func (p *Paths) IsDense() bool {
	// In nanoseconds for a row, as measured with AVX2. A search has a heap to keep, and on a
	// graph of few vertices the scalar steps within a block outweigh the vector ones.
	n := float64(p.Len())
	search := 30*n + 1.5*float64(len(p.Targets))
	return n*n/16+2*pivotsInBlock*pivotsInBlock < search
}

// closure is Floyd and Warshall's algorithm on the lower triangle, a block of pivots at a
// time. A path that gains by a block goes to a pivot and on from there, so once the pivots'
// own distances are up to date, the rest is one min-plus product of those with themselves.
func (p *Paths) closure(ctx context.Context, team *parallel.Team) *Table {
	t := NewTable(p.Len())
	t.EachRow(ctx, team, func(v int, row []float64) {
		for w := range v {
			row[w] = math.Inf(1)
		}
		for i, w := range p.Neighbors(int32(v)) {
			row[w] = p.LengthsAt(int32(v))[i]
		}
	})
	toPivots := make([][pivotsInBlock]float64, t.N)
	for first := 0; first < t.N && ctx.Err() == nil; first += pivotsInBlock {
		pivots := min(pivotsInBlock, t.N-first)
		t.reachPivots(ctx, team, toPivots, first, pivots)
		t.passPivots(ctx, team, toPivots, pivots)
	}
	return t.mirrored(ctx, team)
}

func (t *Table) lower(i, j int) float64 { return t.cells[max(i, j)*t.stride+min(i, j)] }

// reachPivots finds the distances to a block of pivots, along paths that may pass through it.
func (t *Table) reachPivots(ctx context.Context, team *parallel.Team, toPivots [][pivotsInBlock]float64, first, pivots int) {
	const panels = pivotsInBlock / simd.PanelWidth
	var among [panels][pivotsInBlock]simd.PanelRow
	cell := func(i, j int) *float64 { return &among[j/simd.PanelWidth][i][j%simd.PanelWidth] }
	for i := range pivots {
		for j := range pivots {
			*cell(i, j) = t.lower(first+i, first+j)
		}
	}
	for via := range pivots {
		for i := range pivots {
			for panel := range among {
				simd.MinPlus(&among[panel][i], among[panel][via:], []float64{*cell(i, via)})
			}
		}
	}
	t.EachRow(ctx, team, func(v int, _ []float64) {
		var before [pivotsInBlock]float64
		for j := range pivots {
			before[j] = t.lower(v, first+j)
		}
		toPivots[v] = before
		for panel := range among {
			simd.MinPlus((*simd.PanelRow)(toPivots[v][panel*simd.PanelWidth:]), among[panel][:], before[:pivots])
		}
	})
}

// passPivots lowers each distance to the shortest way through a pivot.
func (t *Table) passPivots(ctx context.Context, team *parallel.Team, toPivots [][pivotsInBlock]float64, pivots int) {
	team.Ranges(t.N, simd.PanelWidth, func(from, to int) {
		if ctx.Err() != nil {
			return
		}
		var panel [pivotsInBlock]simd.PanelRow
		for lane := range to - from {
			for k, distance := range &toPivots[from+lane] {
				panel[k][lane] = distance
			}
		}
		// The cells above the diagonal are lowered too, and never read.
		for v := from; v < t.N; v++ {
			cells := t.Row(v)[from:to]
			if len(cells) == simd.PanelWidth {
				simd.MinPlus((*simd.PanelRow)(cells), panel[:], toPivots[v][:pivots])
				continue
			}
			var padded simd.PanelRow
			copy(padded[:], cells)
			simd.MinPlus(&padded, panel[:], toPivots[v][:pivots])
			copy(cells, padded[:])
		}
	})
}
