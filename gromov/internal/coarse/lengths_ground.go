package coarse

import (
	"context"
	"slices"
	"unsafe"

	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/gromov/internal/shortcuts"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/system/hugepage"
)

// ticks is the ground of a graph with lengths. Its problem counts cells, or with a Shift
// of 0 the ticks themselves.
type ticks[T simd.Cell] struct {
	problem *search.Problem
	network *shortcuts.Network[int64]
	climber *climber
}

func (t ticks[T]) searchesAround(reached []int32) (func() searches[T], int64) {
	region := t.network.Around(reached, t.climber.problem.Diameter.Upper)
	position := make([]int32, t.problem.Graph.Vertices())
	for i, v := range reached {
		position[v] = int32(i)
	}
	newSearches := func() searches[T] {
		return &rounded[T]{
			long:     shortcuts.NewLongSearches(region),
			shift:    t.problem.Shift,
			reached:  reached,
			position: position,
			cells:    hugepage.Make[T](len(reached) * simd.Strip),
		}
	}
	return newSearches, shortcuts.LongSearchBytes(region) + int64(len(reached))*simd.Strip*int64(unsafe.Sizeof(T(0)))
}

func (t ticks[T]) improve(ctx context.Context, from search.Quad) {
	best := t.climber.climb(ctx, from)
	if t.problem.Shift > 0 {
		best.Value = bestInCells(t.climber.problem, best.Value, t.problem.Shift)
	}
	if ctx.Err() == nil && best.Quad != (search.Quad{}) {
		t.problem.Offer(best)
	}
}

func (ticks[T]) plan(s *solver[T]) plan {
	live, peaks := float64(len(s.cover.live)), s.coverer.peakShare
	ends := live * min(1, 2*peaks)
	pairs := s.shareOfPairs() * live * live * peaks * peaks
	// A table of the last level has no vector code, and four times the bytes.
	const dearer = 16
	// Listing the far-apart pairs stores no table, and is cheaper for each cell.
	listing := live * live / 4
	return plan{Tuning: s.Tuning, costOfLast: listing + min(pairs*pairs/2, dearer*cost(ends, pairs))}
}

// rounded is a strip of searches that start from cells, run in ticks and end in cells. A
// start is a whole number of cells, so it adds nothing to the rounding.
type rounded[T simd.Cell] struct {
	long  *shortcuts.LongSearches
	shift int
	// cells has a row for each vertex of reached, and position has the place of each in that.
	reached, position []int32
	cells             []T
}

func (r *rounded[T]) Reset() {
	for i := range r.cells {
		r.cells[i] = simd.Infinite[T]()
	}
}

func (r *rounded[T]) At(v int32) []T { return r.cells[int(r.position[v])*simd.Strip:][:simd.Strip] }

func (r *rounded[T]) Run(ctx context.Context) {
	infinite, shift := simd.Infinite[T](), r.shift&63
	// Starting just short of the next cell makes the shift at the end round up.
	almostCell := uint64(1)<<shift - 1
	for first := 0; first < simd.Strip && ctx.Err() == nil; first += simd.LongStrip {
		r.long.Reset()
		hasSource := false
		for i, v := range r.reached {
			row := r.long.At(v)
			for lane, start := range (*[simd.LongStrip]T)(r.cells[i*simd.Strip+first:]) {
				if start != infinite {
					row[lane] = uint64(start)<<shift + almostCell
					hasSource = true
				}
			}
		}
		if !hasSource {
			continue
		}
		r.long.Run(ctx)
		for i, v := range r.reached {
			cells := (*[simd.LongStrip]T)(r.cells[i*simd.Strip+first:])
			for lane, distance := range r.long.At(v) {
				if distance != simd.LongInfinite {
					cells[lane] = T(distance >> shift)
				}
			}
		}
	}
}

// climber measures and improves quadruples in ticks, among all vertices.
type climber struct {
	problem *search.Problem
	whole   *shortcuts.Region[int64]
	// corners holds the sources of the rows, or −1.
	corners [3]int32
	rows    [3][]uint64
}

func newClimber(p *search.Problem, network *shortcuts.Network[int64]) *climber {
	n := p.Graph.Vertices()
	c := &climber{problem: p, whole: network.Around(adjacency.Identity(n), p.Diameter.Upper)}
	for i := range c.rows {
		c.corners[i] = -1
		c.rows[i] = make([]uint64, n, n+simd.RowSlack)
	}
	return c
}

// triangle returns the rows of three vertices, in any order. They mean nothing if ctx ends.
func (c *climber) triangle(ctx context.Context, wanted []int32) *simd.Triangle[uint64] {
	var stale []int
	for i, corner := range c.corners {
		if at := slices.Index(wanted, corner); at >= 0 {
			wanted = slices.Delete(slices.Clone(wanted), at, at+1)
		} else {
			stale = append(stale, i)
		}
	}
	c.problem.Team.For(len(stale), func(i int) {
		c.corners[stale[i]] = wanted[i]
		c.whole.Row(ctx, c.rows[stale[i]], wanted[i])
	})
	return &simd.Triangle[uint64]{
		A: c.rows[0], B: c.rows[1], C: c.rows[2],
		AB: c.rows[0][c.corners[1]], AC: c.rows[0][c.corners[2]], BC: c.rows[1][c.corners[2]],
	}
}

// measure returns a quadruple with its value, or none if ctx ends.
func (c *climber) measure(ctx context.Context, quad search.Quad) search.Candidate {
	t := c.triangle(ctx, quad[:3])
	if ctx.Err() != nil {
		return search.Candidate{}
	}
	return search.Candidate{Value: t.Gap(int(quad[3])), Quad: quad}
}

// climb chooses one corner after another anew, until none gains or ctx ends.
func (c *climber) climb(ctx context.Context, quad search.Quad) (best search.Candidate) {
	// Along a ridge, as on a cycle, a climb could go on in tiny steps for long.
	const mostMoves = 24
	for move, idle := 0, 0; move < mostMoves && idle < len(quad)-1; move++ {
		t := c.triangle(ctx, quad[:3])
		if ctx.Err() != nil {
			break
		}
		idle++
		if fourth, value := t.BestFourth(best.Value + 1); fourth >= 0 {
			quad[3] = int32(fourth)
			best = search.Candidate{Value: value, Quad: quad}
			idle = 0
		}
		quad = search.Quad{quad[3], quad[0], quad[1], quad[2]}
	}
	return best
}
