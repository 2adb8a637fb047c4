package fourpoint

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// count visits every set of four, in O(n⁴) time. It returns nil if ctx ends.
func count(ctx context.Context, team *parallel.Team, t *metric.Table, halves bool) *Survey {
	histograms, sums := make([]*Histogram, t.N), make([][]float64, t.N)
	team.For(t.N, func(i int) {
		// The longest pieces go first.
		histograms[i] = newHistogram(halves)
		sums[i] = countBelow(ctx, t, t.N-1-i, histograms[i])
	})
	if ctx.Err() != nil {
		return nil
	}
	s := &Survey{Histogram: newHistogram(halves), PointMeans: make([]float64, t.N)}
	for i, histogram := range histograms {
		s.Merge(histogram)
		floats.Add(s.PointMeans, sums[i])
	}
	setsOfPoint := float64((t.N - 1) * (t.N - 2) * (t.N - 3) / 6)
	for v := range s.PointMeans {
		s.PointMeans[v] /= setsOfPoint
	}
	return s
}

// countBelow takes the sets whose last point is a, and returns each point's sum.
func countBelow(ctx context.Context, t *metric.Table, a int, h *Histogram) []float64 {
	sums, scratch := make([]float64, t.N), make([]float64, t.N)
	for b := 0; b < a && ctx.Err() == nil; b++ {
		for c := range b {
			values, fromA, fromB, fromC := scratch[:c], t.Row(a)[:c], t.Row(b)[:c], t.Row(c)[:c]
			ab, ac, bc := t.Row(a)[b], t.Row(a)[c], t.Row(b)[c]
			for d := range values {
				values[d] = value(ab+fromC[d], ac+fromB[d], bc+fromA[d])
			}
			floats.Add(sums[:c], values)
			sum := h.add(values)
			sums[a], sums[b], sums[c] = sums[a]+sum, sums[b]+sum, sums[c]+sum
		}
	}
	return sums
}
