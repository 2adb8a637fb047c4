package realvalued

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/space/metric"
)

// triangle is three points with their rows.
type triangle struct {
	simd.RealTriangle
	corners [3]int32
}

func newTriangle(corners [3]int32, a, b, c []float64) triangle {
	return triangle{simd.RealTriangle{A: a, B: b, C: c, AB: a[corners[1]], AC: a[corners[2]], BC: b[corners[2]]}, corners}
}

func triangleIn(table *metric.Table, a, b, c int32) triangle {
	return newTriangle([3]int32{a, b, c}, table.Row(int(a)), table.Row(int(b)), table.Row(int(c)))
}

// bestFourth returns the best quadruple on the triangle, if it is above floor.
func (t *triangle) bestFourth(floor float64) (best Candidate) {
	for d := t.Fourth(0, floor); d >= 0; d = t.Fourth(d+1, floor) {
		// A repeated corner has a value only through rounding.
		if !slices.Contains(t.corners[:], int32(d)) {
			floor = t.Gap(d)
			best = Candidate{floor, search.Quad{t.corners[0], t.corners[1], t.corners[2], int32(d)}}
		}
	}
	return best
}

// ascend keeps three corners and chooses the fourth anew, until none can be bettered
// or the moves run out. It makes its first move even if ctx has ended.
func ascend(ctx context.Context, corners [3]int32, row func(point int32) []float64, moves int) (best Candidate) {
	rows := [3][]float64{row(corners[0]), row(corners[1]), row(corners[2])}
	for idle := 0; ; idle++ {
		t := newTriangle(corners, rows[0], rows[1], rows[2])
		found := t.bestFourth(-1)
		if found.Value > best.Value {
			best, idle = found, 0
		}
		moves--
		if idle >= 3 || moves == 0 || ctx.Err() != nil {
			return best
		}
		fourth := found.Quad[3]
		corners, rows = [3]int32{fourth, corners[0], corners[1]}, [3][]float64{row(fourth), rows[0], rows[1]}
	}
}

// climb offers the summits of a local search from random starts.
func (p *Problem) climb(ctx context.Context, table *metric.Table) {
	const mostStarts, moves = 256, 32
	// A fixed seed: the witness is the same on every run.
	rng := rand.New(rand.NewPCG(1, uint64(table.N)))
	row := func(point int32) []float64 { return table.Row(int(point)) }
	for starts := min(mostStarts, table.N/4); starts > 0 && !p.Settled() && ctx.Err() == nil; starts-- {
		p.offer(ascend(ctx, [3]int32(metric.Draw(rng, table.N, 3)), row, moves))
	}
}

// Probe gets first bounds from a few rows, for a space of at least four points. It
// looks for one witness even if ctx has ended.
func Probe(ctx context.Context, p *Problem) {
	const moves = 8
	known := map[int32][]float64{}
	row := func(point int32) []float64 {
		if known[point] == nil {
			known[point] = make([]float64, p.Space.Len())
			p.Space.Row(known[point], point)
			_, eccentricity := metric.Farthest(known[point])
			p.noise = max(p.noise, metric.Rounding*eccentricity)
			if !p.Unchecked {
				// No value exceeds the diameter.
				p.cap(2 * eccentricity)
			}
		}
		return known[point]
	}
	// Start from a long diagonal, and a point far from both its ends.
	var corners [3]int32
	nearest := slices.Clone(row(0))
	for i := 1; i < len(corners) && !p.Tuning.NoGuessing; i++ {
		farthest, distance := metric.Farthest(nearest)
		if distance == 0 {
			return
		}
		corners[i] = int32(farthest)
		for point, d := range row(corners[i]) {
			nearest[point] = min(nearest[point], d)
		}
	}
	if !p.Tuning.NoGuessing {
		p.offer(ascend(ctx, corners, row, moves))
	}
}
