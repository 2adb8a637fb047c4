// Package tiny solves blocks of a few vertices, of which a graph may have
// millions, with no set-up cost.
package tiny

import (
	"math/bits"
	"slices"

	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/graph/simd"
)

// MaxVertices lets a set of vertices fit in a word.
const MaxVertices = 64

type pair struct{ a, b, length uint8 }

// Solver holds buffers that are reused from block to block.
type Solver struct {
	distance [MaxVertices][MaxVertices]uint8
	pairs    []pair
}

// Solve settles the bounds of a connected graph. It tries each far-apart pair
// against the longer ones, longest first (Cohen, Coudert and Lancin, 2015).
func (s *Solver) Solve(g adjacency.Graph, bounds *search.Bounds) {
	s.listPairs(g)
	slices.SortStableFunc(s.pairs, func(p, q pair) int { return int(q.length) - int(p.length) })
	for i, p := range s.pairs {
		// By the balance lemma, no value exceeds the shorter diagonal.
		bounds.Cap(int(p.length))
		if bounds.Settled() {
			return
		}
		a, b := &s.distance[p.a], &s.distance[p.b]
		for _, q := range s.pairs[:i] {
			value := simd.Gap(int(p.length+q.length), int(a[q.a]+b[q.b]), int(a[q.b]+b[q.a]))
			if value > bounds.Best.Value {
				bounds.Offer(search.Candidate{Value: value, Quad: search.Quad{int32(p.a), int32(p.b), int32(q.a), int32(q.b)}})
			}
		}
	}
	bounds.Cap(0)
}

// listPairs finds all distances, and the pairs in which neither end has a
// neighbour farther from the other. reduce.Ends says why those are enough.
func (s *Solver) listPairs(g adjacency.Graph) {
	n := g.Vertices()
	var neighbors, farthest [MaxVertices]uint64
	for v := range n {
		for _, w := range g.Neighbors(int32(v)) {
			neighbors[v] |= 1 << w
		}
	}
	s.pairs = s.pairs[:0]
	for a := range n {
		seen := uint64(1) << a
		for frontier, length := seen, uint8(0); frontier != 0; length++ {
			next := uint64(0)
			for ; frontier != 0; frontier &= frontier - 1 {
				b := bits.TrailingZeros64(frontier)
				s.distance[a][b] = length
				next |= neighbors[b]
				if neighbors[b]&^seen != 0 {
					continue
				}
				farthest[a] |= 1 << b
				if b < a && farthest[b]>>a&1 == 1 {
					s.pairs = append(s.pairs, pair{uint8(a), uint8(b), length})
				}
			}
			frontier, seen = next&^seen, seen|next
		}
	}
}
