// Package shortcuts finds distances among chosen vertices of a graph that has small
// separators, without visiting the others.
//
// Vertices are eliminated, those of low degree first, and shortcuts between their neighbours
// keep all other distances. A shortest path then rises in the order of elimination and
// falls again, so two passes over fixed lists of arcs settle it, for many sources at once
// (PHAST: Delling, Goldberg, Nowatzyk and Werneck, 2011). Where elimination grows too
// dear it leaves a core, in which the passes repeat until nothing changes.
package shortcuts

import (
	"context"
	"slices"
	"unsafe"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/graph/simd"
)

// Network is a connected graph after elimination.
type Network[L simd.Length] struct {
	// arcs leads from each vertex to the neighbours that it had when it was eliminated,
	// or has in the core.
	arcs     [][]simd.Arc[L]
	arcCount int
	inCore   []bool
	// core lists its vertices in the order of a search, which passes follow well.
	core []int32
}

// New eliminates vertices until one is left, it has looked at so many arcs, the network
// has grown to so many bytes, or ctx ends.
func New(ctx context.Context, g adjacency.Graph, steps, bytes int64) *Network[int32] {
	return eliminated(ctx, g, func(int) int32 { return 1 }, steps, bytes)
}

// WithLengths is New for a graph with positive lengths, which are parallel to its Targets.
// They, and all distances, are at most simd.LongInfinite/4.
func WithLengths(ctx context.Context, g adjacency.Graph, lengths []int64, steps, bytes int64) *Network[int64] {
	return eliminated(ctx, g, func(arc int) int64 { return lengths[arc] }, steps, bytes)
}

func eliminated[L simd.Length](ctx context.Context, g adjacency.Graph, length func(arc int) L, steps, bytes int64) *Network[L] {
	e := newEliminator(g, length)
	// Where the arcs of the core multiply, as in a small world, its passes only get slower.
	const mostGrowth = 2
	for left := g.Vertices(); left > 1 && e.steps < steps && e.Bytes() < bytes; left-- {
		if e.arcCount-e.keptCount > mostGrowth*len(g.Targets) || left%256 == 0 && ctx.Err() != nil {
			break
		}
		e.eliminate(e.cheapest())
	}
	e.orderCore()
	return &e.Network
}

// CoreVertices returns the number of vertices that were not eliminated. Every search visits them.
func (n *Network[L]) CoreVertices() int { return len(n.core) }

// Bytes returns the memory that the network and a Region of it take.
func (n *Network[L]) Bytes() int64 {
	const perVertex, copies = 64, 4
	perArc := copies * int(unsafe.Sizeof(simd.Arc[L]{}))
	return int64(perVertex*len(n.arcs) + perArc*n.arcCount)
}

func (n *Network[L]) orderCore() {
	seen := make([]bool, len(n.arcs))
	first := slices.Index(n.inCore, true)
	n.core, seen[first] = []int32{int32(first)}, true
	for head := 0; head < len(n.core); head++ {
		for _, arc := range n.arcs[n.core[head]] {
			if !seen[arc.Vertex] {
				n.core, seen[arc.Vertex] = append(n.core, arc.Vertex), true
			}
		}
	}
}

type eliminator[L simd.Length] struct {
	Network[L]
	// byCost may also list a vertex under costs that it had earlier.
	byCost [][]int32
	least  int
	// height is the longest chain of eliminated vertices that leads up to each vertex.
	height []int32
	// length holds the arcs of the vertex being eliminated, and 0 elsewhere.
	length []L
	// visit is the last turn at which each vertex was met.
	visit       []int64
	turn, steps int64
	// keptCount counts the arcs of the vertices that have been eliminated.
	keptCount int
}

func newEliminator[L simd.Length](g adjacency.Graph, length func(arc int) L) *eliminator[L] {
	n := g.Vertices()
	e := &eliminator[L]{
		Network: Network[L]{arcs: make([][]simd.Arc[L], n), arcCount: len(g.Targets), inCore: slices.Repeat([]bool{true}, n)},
		length:  make([]L, n), visit: make([]int64, n), height: make([]int32, n),
	}
	all := make([]simd.Arc[L], len(g.Targets))
	for i, w := range g.Targets {
		all[i] = simd.Arc[L]{Vertex: w, Length: length(i)}
	}
	for v := range int32(n) {
		e.arcs[v] = slices.Clip(all[g.Offsets[v]:g.Offsets[v+1]])
		e.file(v)
	}
	return e
}

// cost counts the height, since a search visits all that is above its source. By degree alone
// a ladder would be eliminated from its ends, in one long chain.
func (e *eliminator[L]) cost(v int32) int { return len(e.arcs[v]) + int(e.height[v]) }

func (e *eliminator[L]) file(v int32) {
	cost := e.cost(v)
	for len(e.byCost) <= cost {
		e.byCost = append(e.byCost, nil)
	}
	e.byCost[cost] = append(e.byCost[cost], v)
	e.least = min(e.least, cost)
}

// cheapest takes the vertex that has waited longest, which spreads the elimination
// evenly over the graph.
func (e *eliminator[L]) cheapest() int32 {
	for {
		for len(e.byCost[e.least]) == 0 {
			e.least++
		}
		v := e.byCost[e.least][0]
		e.byCost[e.least] = e.byCost[e.least][1:]
		if e.inCore[v] && e.cost(v) == e.least {
			return v
		}
	}
}

func (e *eliminator[L]) eliminate(v int32) {
	e.inCore[v] = false
	neighbors := e.arcs[v]
	for _, arc := range neighbors {
		e.length[arc.Vertex] = arc.Length
	}
	for _, arc := range neighbors {
		e.detach(v, arc)
	}
	kept := make([]simd.Arc[L], 0, len(neighbors))
	for _, arc := range neighbors {
		if e.length[arc.Vertex] > 0 {
			kept = append(kept, arc)
		}
	}
	for _, arc := range kept {
		e.bridge(arc, kept)
	}
	for _, arc := range neighbors {
		e.length[arc.Vertex] = 0
		e.height[arc.Vertex] = max(e.height[arc.Vertex], e.height[v]+1)
		e.file(arc.Vertex)
	}
	e.arcs[v] = kept
	e.keptCount += len(kept)
	e.arcCount += len(kept) - 2*len(neighbors)
}

// detach removes v from the arcs of a neighbour, and drops each arc of v that is no
// shorter than the way through that neighbour.
func (e *eliminator[L]) detach(v int32, to simd.Arc[L]) {
	arcs, back := e.arcs[to.Vertex], 0
	for i, next := range arcs {
		if next.Vertex == v {
			back = i
		} else if to.Length+next.Length <= e.length[next.Vertex] {
			e.length[next.Vertex] = 0
		}
	}
	arcs[back] = arcs[len(arcs)-1]
	e.arcs[to.Vertex] = arcs[:len(arcs)-1]
	e.steps += int64(len(arcs))
}

// tooLong is more than any distance, so a shortcut may be cut down to it. The sum of two
// does not overflow.
func tooLong[L simd.Length]() L { return 1<<(8*unsafe.Sizeof(L(0))-2) - 1 }

// bridge gives one neighbour of the eliminated vertex a shortcut to each other.
func (e *eliminator[L]) bridge(from simd.Arc[L], neighbors []simd.Arc[L]) {
	e.turn++
	arcs := e.arcs[from.Vertex]
	for i, old := range arcs {
		if length := e.length[old.Vertex]; length > 0 {
			arcs[i].Length, e.visit[old.Vertex] = min(old.Length, from.Length+length), e.turn
		}
	}
	for _, to := range neighbors {
		if to != from && e.visit[to.Vertex] != e.turn {
			arcs = append(arcs, simd.Arc[L]{Vertex: to.Vertex, Length: min(from.Length+to.Length, tooLong[L]())})
		}
	}
	e.arcCount += len(arcs) - len(e.arcs[from.Vertex])
	e.arcs[from.Vertex] = arcs
	e.steps += int64(len(arcs))
}
