// Package rewiring draws random graphs with the degrees of a given one (Maslov and Sneppen,
// "Specificity and stability in topology of protein networks", 2002).
package rewiring

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/space/graphmetric"
	"github.com/hyptool/hyptool/internal/space/metric"
)

// swapsPerEdge are tried. Each takes two edges, so one edge in e¹⁰ is never picked.
const swapsPerEdge = 5

// Model draws copies of one graph. It is safe for concurrent use.
type Model struct{ graph adjacency.Graph }

// Of returns the model of a graph's largest component. A copy's largest component stands for it.
//
// Rewiring that component alone would break small pieces off it, and a sparse random
// graph would differ from its copies. So such pieces of the graph, with one cycle at
// most, are rewired along with it. Denser components have no say.
func Of(whole graphmetric.Network) Model {
	return Model{graph: whole.LargestComponentWith(func(vertices, edges int) bool { return edges <= vertices }).Graph}
}

// Work is that of one copy, in the units of metric.Space.Cost.
func (m Model) Work() float64 {
	const cacheMisses = 200
	costOfSwap := float64(cacheMisses)
	if !isDense(m.graph) {
		// A swap searches two rows for an edge.
		costOfSwap += 2 * float64(len(m.graph.Targets)) / float64(m.graph.Vertices())
	}
	return costOfSwap * swapsPerEdge * float64(m.graph.Edges())
}

// Bytes is the memory for one copy past which more changes nothing.
func (m Model) Bytes() int64 { return m.heldBytes() + metric.HopsBytes(m.graph.Vertices()) }

func (m Model) heldBytes() int64 {
	if isDense(m.graph) {
		return 3*m.graph.Bytes() + matrixBytes(m.graph)
	}
	return 3 * m.graph.Bytes()
}

// Draw returns the distances of a copy, or nil if ctx ends.
func (m Model) Draw(ctx context.Context, rng *rand.Rand, memory int64) metric.Space {
	copied := graphmetric.Network{Graph: rewire(ctx, m.graph, rng)}
	if ctx.Err() != nil {
		return nil
	}
	return copied.LargestComponent().Space(memory - m.heldBytes())
}

func matrixBytes(g adjacency.Graph) int64 { return int64(g.Vertices()) * int64(g.Vertices()) / 8 }

// isDense reports whether a bit for each pair of vertices takes little more than the graph.
func isDense(g adjacency.Graph) bool { return matrixBytes(g) <= 4*g.Bytes() }

// wiring is a graph whose rows are in no order. Each edge is an arc in two rows.
type wiring struct {
	adjacency.Graph
	// twin is the position of each arc's reverse.
	twin []int32
	// matrix has a bit for each pair of vertices that an edge joins. It is nil unless the
	// graph is dense, where searching the rows would take most of the time.
	matrix []uint64
	// fetched keeps the compiler from dropping the reads of prefetch.
	fetched int32
}

func newWiring(g adjacency.Graph) *wiring {
	w := &wiring{twin: make([]int32, len(g.Targets))}
	w.Offsets, w.Targets = g.Offsets, slices.Clone(g.Targets)
	next := slices.Clone(g.Offsets)
	for arc, v := range g.Targets {
		w.twin[arc] = next[v]
		next[v]++
	}
	if isDense(g) {
		w.matrix = make([]uint64, matrixBytes(g)/8+1)
		for arc, v := range g.Targets {
			if u := g.Targets[w.twin[arc]]; u < v {
				w.toggle(u, v)
			}
		}
	}
	return w
}

// rewire means nothing if ctx ends.
func rewire(ctx context.Context, g adjacency.Graph, rng *rand.Rand) adjacency.Graph {
	w := newWiring(g)
	// A swap that fails still counts. Otherwise graphs that allow many would be favoured.
	var arcs [64]int32
	for left := swapsPerEdge * g.Edges(); left > 0; left -= len(arcs) / 2 {
		if ctx.Err() != nil {
			return g
		}
		for i := range arcs {
			arcs[i] = rng.Int32N(int32(len(w.twin)))
		}
		w.prefetch(&arcs)
		for i := 0; i < len(arcs); i += 2 {
			w.swap(arcs[i], arcs[i+1])
		}
	}
	return w.sorted()
}

// prefetch reads what swaps of these arcs will need. One swap waits for a chain of cache
// misses, while those of a loop here overlap.
func (w *wiring) prefetch(arcs *[64]int32) {
	var ends [2 * len(arcs)]int32
	for i, arc := range arcs {
		ends[2*i], ends[2*i+1] = arc, w.twin[arc]
	}
	for _, step := range [][]int32{w.Targets, w.Offsets, w.Targets} {
		for i, at := range ends {
			ends[i] = step[at]
		}
	}
	w.fetched = ends[w.fetched&1]
}

// swap turns the arcs u→v and x→y into u→y and x→v, unless that gives a loop or a
// repeated edge.
func (w *wiring) swap(uv, xy int32) {
	vu, yx := w.twin[uv], w.twin[xy]
	u, v, x, y := w.Targets[vu], w.Targets[uv], w.Targets[yx], w.Targets[xy]
	if u == y || x == v || w.joins(u, y) || w.joins(x, v) {
		return
	}
	w.Targets[uv], w.Targets[yx], w.Targets[xy], w.Targets[vu] = y, u, v, x
	w.twin[uv], w.twin[yx], w.twin[xy], w.twin[vu] = yx, uv, vu, xy
	if w.matrix != nil {
		w.toggle(u, v)
		w.toggle(x, y)
		w.toggle(u, y)
		w.toggle(x, v)
	}
}

// bit returns the place of a pair in the matrix.
func (w *wiring) bit(u, v int32) (word *uint64, mask uint64) {
	pair := int64(min(u, v))*int64(w.Vertices()) + int64(max(u, v))
	return &w.matrix[pair/64], 1 << (pair % 64)
}

func (w *wiring) toggle(u, v int32) {
	word, mask := w.bit(u, v)
	*word ^= mask
}

func (w *wiring) joins(u, v int32) bool {
	if w.matrix != nil {
		word, mask := w.bit(u, v)
		return *word&mask != 0
	}
	if w.Degree(u) > w.Degree(v) {
		u, v = v, u
	}
	return slices.Contains(w.Neighbors(u), v)
}

// sorted transposes the graph, which leaves it the same but with its rows in order.
func (w *wiring) sorted() adjacency.Graph {
	g := adjacency.Graph{Offsets: w.Offsets, Targets: make([]int32, len(w.Targets))}
	next := slices.Clone(w.Offsets)
	for u := range int32(w.Vertices()) {
		for _, v := range w.Neighbors(u) {
			g.Targets[next[v]] = u
			next[v]++
		}
	}
	return g
}
