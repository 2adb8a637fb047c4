package metric

import (
	"context"
	"fmt"

	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// CheckTriangles returns a *Flaw for the first triangle, if any, with one side longer
// than the other two. The flaw calls point i labels[i]. It takes O(n³) time, and
// returns nil early if ctx ends.
func (t *Table) CheckTriangles(ctx context.Context, team *parallel.Team, labels []int32) (err error) {
	// A few rows at a time stay in the cache while the others pass.
	const rowsAtOnce = 8
	parallel.Ordered(team, parallel.Chunks(t.N, rowsAtOnce), 8*team.Size(), func(piece int) error {
		from, to := piece*rowsAtOnce, min(t.N, (piece+1)*rowsAtOnce)
		for b := 1; b < to && ctx.Err() == nil; b++ {
			for a := max(from, b+1); a < to; a++ {
				if c := simd.Violation(t.Row(a)[:b], t.Row(b), t.Row(a)[b], AxiomTolerance); c >= 0 {
					return t.triangleFlaw(a, b, c, labels)
				}
			}
		}
		return nil
	}, func(_ int, found error) bool {
		err = found
		return err == nil && ctx.Err() == nil
	})
	return err
}

func (t *Table) triangleFlaw(a, b, c int, labels []int32) error {
	for t.Row(a)[b] < max(t.Row(a)[c], t.Row(b)[c]) {
		a, b, c = b, c, a
	}
	a, b = min(a, b), max(a, b)
	return flaw(fmt.Sprintf("this is no metric: d({0}, {1}) = %v is more than d({0}, {2}) + d({2}, {1}) = %v + %v, against the triangle inequality: "+
		"take the square root of squared or cosine distances, and save rounded ones with more digits", t.Row(a)[b], t.Row(a)[c], t.Row(c)[b]),
		int(labels[a]), int(labels[b]), int(labels[c]))
}
