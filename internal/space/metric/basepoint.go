package metric

import (
	"context"
	"math"
	"slices"

	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// Rooted is a table seen from a base point w. Its values are gaps between sums, or
// twice the four-point value.
//
// With G(x,y) = wx + wy − xy, twice Gromov's product, the largest gap of a quadruple
// that holds w is the largest min(G(x,z), G(z,y)) − G(x,y). No gap at all is more than
// twice that (Gromov, "Hyperbolic groups", 1987). Neither fact needs the triangle
// inequality.
//
// The minimum is at most the least product on the path from x to y in a maximum
// spanning tree of G, which bounds the gaps of each pair in O(n²) time in all.
type Rooted struct {
	table *Table
	base  int
	// order is that in which Prim's algorithm takes the other points, and link holds
	// the products by which they join. The least product on the path between two
	// points is the least link after the first, up to the second.
	order []int32
	link  []float64
}

// Root returns the table seen from base, or nil if ctx ends.
func (t *Table) Root(ctx context.Context, base int) *Rooted {
	r := &Rooted{table: t, base: base}
	for x := range t.N {
		if x != base {
			r.order, r.link = append(r.order, int32(x)), append(r.link, math.Inf(-1))
		}
	}
	depth := t.Row(base)
	for i := 1; i < len(r.order); i++ {
		if ctx.Err() != nil {
			return nil
		}
		x, next := r.order[i-1], i
		row := t.Row(int(x))
		for j := i; j < len(r.order); j++ {
			y := r.order[j]
			if product := depth[x] + depth[y] - row[y]; product > r.link[j] {
				r.link[j] = product
			}
			if r.link[j] > r.link[next] {
				next = j
			}
		}
		r.order[i], r.order[next], r.link[i], r.link[next] = r.order[next], r.order[i], r.link[next], r.link[i]
	}
	return r
}

// Order returns all points, the base first, so that those that branch off together
// stand together.
func (r *Rooted) Order() []int32 { return append([]int32{int32(r.base)}, r.order...) }

// eachPair gives visit the points before position i, each with the bound on its
// pair with the point at i, wherever that is above what visit last returned.
func (r *Rooted) eachPair(i int, above float64, visit func(y int32, bound float64) (above float64)) float64 {
	x, least := r.order[i], math.Inf(1)
	depth, row := r.table.Row(r.base), r.table.Row(int(x))
	for j := i - 1; j >= 0; j-- {
		if r.link[j+1] < least {
			least = r.link[j+1]
		}
		y := r.order[j]
		if bound := least - (depth[x] + depth[y] - row[y]); bound > above {
			above = visit(y, bound)
		}
	}
	return above
}

// Ceiling bounds the gaps that hold the base point. For a tree metric it is 0, to
// rounding. It means nothing if ctx ends.
func (r *Rooted) Ceiling(ctx context.Context, team *parallel.Team) float64 {
	bounds := make([]float64, len(r.order)+1)
	team.Ranges(len(r.order), rowsInPiece, func(from, to int) {
		for i := from; i < to && ctx.Err() == nil; i++ {
			bounds[i] = r.eachPair(i, 0, func(_ int32, bound float64) float64 { return bound })
		}
	})
	return slices.Max(bounds)
}

// Largest returns the largest gap that holds the base point, or floor if none is
// above that. It takes O(n³) time at worst, and means nothing if ctx ends.
func (r *Rooted) Largest(ctx context.Context, team *parallel.Team, floor float64) float64 {
	const wave = 64
	depth := r.table.Row(r.base)
	for first := 0; first < len(r.order) && ctx.Err() == nil; first += wave {
		found := make([]float64, min(wave, len(r.order)-first))
		team.For(len(found), func(i int) {
			x, best := r.order[first+i], floor
			row := r.table.Row(int(x))
			found[i] = r.eachPair(first+i, best, func(y int32, _ float64) float64 {
				if ctx.Err() != nil {
					return math.Inf(1)
				}
				triangle := simd.RealTriangle{A: depth, B: row, C: r.table.Row(int(y)), AB: depth[x], AC: depth[y], BC: row[y]}
				for z := triangle.Fourth(0, best); z >= 0; z = triangle.Fourth(z+1, best) {
					best = triangle.Gap(z)
				}
				return best
			})
		})
		floor = slices.Max(found)
	}
	return floor
}
