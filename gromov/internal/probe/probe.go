// Package probe gets a block's first bounds from a few plain searches. They are
// enough to settle cycles and square grids of any size.
package probe

import (
	"context"

	"github.com/hyptool/hyptool/gromov/internal/diameter"
	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/graph/simd"
)

const (
	// From this eccentricity on, sweeps are dear and more plain searches pay.
	wideEccentricity = 16
	diameterSteps    = 12
	maxMoves         = 16
)

// Run sets the problem's diameter, centre, spread and parity, and its first bounds. It
// looks for one witness even if ctx has ended.
func Run(ctx context.Context, p *search.Problem) {
	w := newWalker(p.Graph)
	farthest, eccentricity := w.place(0, 0)
	p.Even = isBipartite(p.Graph, w.rows[0])
	p.Spread = spread(w.rows[0], eccentricity)
	p.Diameter = search.Range{Lower: eccentricity, Upper: p.Graph.Vertices() - 1}
	p.NarrowDiameter(0, 2*eccentricity)
	if p.Tuning.NoGuessing || p.Settled() {
		return
	}

	// Start from a long diagonal and a vertex halfway along.
	farthest, _ = w.place(0, farthest)
	w.place(1, farthest)
	w.place(2, w.halfway())
	fourth, _ := w.choose(p)
	if eccentricity < wideEccentricity && p.Best.Value > 0 {
		return
	}
	for move := 0; move < maxMoves && !p.Settled() && (ctx.Err() == nil || p.Best.Value == 0); move++ {
		w.place(2-move%3, fourth)
		fourth, _ = w.choose(p)
	}
	if eccentricity >= wideEccentricity && !p.Settled() {
		s := diameter.NewSearch(p.Graph, nil, p.Diameter.Lower)
		s.Narrow(ctx, diameterSteps)
		p.Center = s.Center
		p.NarrowDiameter(s.Lower, s.Upper)
	}
}

// Improve climbs from a quadruple, choosing one corner after another anew among all
// vertices, until none gains.
func Improve(ctx context.Context, p *search.Problem, from search.Quad) {
	w := newWalker(p.Graph)
	for corner := range w.corners {
		w.place(corner, from[corner])
	}
	idle, best := 0, 0
	for move := 0; idle < len(from) && !p.Settled() && ctx.Err() == nil; move++ {
		// Along a chain each move may gain only a step or two, thousands of times.
		if move >= 4*maxMoves || move >= maxMoves && best < p.Best.Value {
			return
		}
		fourth, value := w.choose(p)
		idle++
		if value > best {
			idle, best = 0, value
		}
		w.place(move%3, fourth)
	}
}

// Spread returns what Run would set as the Spread of a graph.
func Spread(g adjacency.Graph) int {
	level := make([]uint32, g.Vertices())
	reached := new(adjacency.BFS).Run(g, level, 0)
	return spread(level, int(level[reached[len(reached)-1]]))
}

// spread returns the number of levels of a search that hold the middle three quarters of
// the vertices.
func spread(level []uint32, eccentricity int) (levels int) {
	sizes := make([]int, eccentricity+1)
	for _, l := range level {
		sizes[l]++
	}
	passed := 0
	for _, size := range sizes {
		if passed+size > len(level)/8 && passed < len(level)*7/8 {
			levels++
		}
		passed += size
	}
	return levels
}

// isBipartite reports whether every edge joins two levels of a search. Then the
// three sums of a quadruple have the same parity.
func isBipartite(g adjacency.Graph, level []uint32) bool {
	for v := range int32(g.Vertices()) {
		for _, w := range g.Neighbors(v) {
			if level[v] == level[w] {
				return false
			}
		}
	}
	return true
}

// walker holds three corners with their rows of distances.
type walker struct {
	graph   adjacency.Graph
	bfs     adjacency.BFS
	corners [3]int32
	rows    [3][]uint32
}

func newWalker(g adjacency.Graph) *walker {
	w := &walker{graph: g}
	for i := range w.rows {
		w.rows[i] = make([]uint32, g.Vertices(), g.Vertices()+simd.RowSlack)
	}
	return w
}

// place moves a corner to v, and returns a vertex farthest from v.
func (w *walker) place(corner int, v int32) (farthest int32, distance int) {
	w.corners[corner] = v
	reached := w.bfs.Run(w.graph, w.rows[corner], v)
	farthest = reached[len(reached)-1]
	return farthest, int(w.rows[corner][farthest])
}

// halfway returns a vertex as far as possible from the nearer of the first two
// corners.
func (w *walker) halfway() int32 {
	best, bestDistance := 0, uint32(0)
	for v, first := range w.rows[0] {
		if distance := min(first, w.rows[1][v]); distance > bestDistance {
			best, bestDistance = v, distance
		}
	}
	return int32(best)
}

// choose offers the best fourth corner to the problem, and returns it with its value.
func (w *walker) choose(p *search.Problem) (fourth int32, value int) {
	a, b, c := w.corners[0], w.corners[1], w.corners[2]
	triangle := simd.Triangle[uint32]{
		A: w.rows[0], B: w.rows[1], C: w.rows[2],
		AB: w.rows[0][b], AC: w.rows[0][c], BC: w.rows[1][c],
	}
	d, value := triangle.BestFourth(0)
	p.Offer(search.Candidate{Value: value, Quad: search.Quad{a, b, c, int32(d)}})
	return int32(d), value
}
