package coarse

import (
	"context"
	"slices"

	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/gromov/internal/shortcuts"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/graph/simd"
)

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
