package reduce

import (
	"context"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

const (
	// Missing a dominator only prunes less, so the effort on a vertex is capped.
	maxDominators = 3
	maxCandidates = 16

	verticesInPiece = 512
)

// Ends decides which vertices can end a diagonal.
//
// Take the first quadruple, as package search defines it. At an end b of its diagonal ab:
//
//   - No neighbour of b is farther from a ("far-apart", Soto 2011). Moving b there
//     would add 1 to the diagonal and at most 1 to each side.
//   - No dominator of b is as far from a. A dominator has a smaller number than b
//     and is within one step of all b's neighbours, so moving b there would keep
//     the diagonal and lengthen no side.
//
// Testing one end only is safe too: it keeps more pairs.
type Ends struct {
	graph      adjacency.Graph
	dominators [][maxDominators]int32
	counts     []uint8
}

// NewEnds looks for dominators in a connected graph, until ctx ends.
func NewEnds(ctx context.Context, g adjacency.Graph, team *parallel.Team) *Ends {
	n := g.Vertices()
	e := &Ends{g, make([][maxDominators]int32, n), make([]uint8, n)}
	signatures := make([]uint64, n)
	team.Ranges(n, verticesInPiece, func(from, to int) {
		for v := int32(from); v < int32(to); v++ {
			signature := bitOf(v)
			for _, w := range g.Neighbors(v) {
				signature |= bitOf(w)
			}
			signatures[v] = signature
		}
	})
	team.Ranges(n, verticesInPiece, func(from, to int) {
		for b := int32(from); b < int32(to) && ctx.Err() == nil; b++ {
			e.findDominators(b, signatures)
		}
	})
	return e
}

// bitOf stands for v in the signature of each vertex within one step of it.
func bitOf(v int32) uint64 { return 1 << (v & 63) }

func (e *Ends) findDominators(b int32, signatures []uint64) {
	g := e.graph
	neighbors := g.Neighbors(b)
	// A dominator is within one step of every neighbour; the last has the fewest.
	pivot, others := neighbors[len(neighbors)-1], neighbors[:len(neighbors)-1]
	// The signatures rule out most candidates without a search in any row.
	possible := ^uint64(0)
	for _, x := range others {
		possible &= signatures[x]
	}
	try := func(w int32) {
		if possible&bitOf(w) != 0 && w < b && all(others, func(x int32) bool { return x == w || g.Adjacent(x, w) }) {
			e.dominators[b][e.counts[b]] = w
			e.counts[b]++
		}
	}
	try(pivot)
	for i, w := range g.Neighbors(pivot) {
		if w >= b || i == maxCandidates || e.counts[b] == maxDominators {
			break
		}
		try(w)
	}
}

// Keep sets lanes to the sources of a sweep that are within limits of v and for
// which v can end a diagonal, and reports whether there are any.
func (e *Ends) Keep(lanes *simd.Mask, planes *simd.Planes, v int32, limits simd.Limits) bool {
	return planes.Within(lanes, int(v), limits) &&
		planes.KeepFarthest(lanes, int(v), e.graph.Neighbors(v), e.Dominators(v))
}

// Dominators returns those of v that were found.
func (e *Ends) Dominators(v int32) []int32 { return e.dominators[v][:e.counts[v]] }
