// Package reduce finds vertices that the δ search can do without.
//
// Every rule lets a vertex yield only to one with a smaller number. So deleting
// from the largest number down, each vertex's reason is still present at its
// turn, and no two vertices justify each other. Any numbering is correct; one by
// falling degree deletes the most.
//
// It is not safe to delete a vertex merely because another has all its
// neighbours: that can change δ.
package reduce

import (
	"github.com/hyptool/hyptool/internal/graph/adjacency"
)

// Rule marks the vertices of a connected graph that can be deleted together.
type Rule func(adjacency.Graph) []bool

// Lost is the largest value of 2δ that Lossy can hide.
const Lost = 2

// Lossy marks vertices whose deletion keeps all other distances, and keeps
// max(2δ, Lost).
func Lossy(g adjacency.Graph) []bool {
	removed := make([]bool, g.Vertices())
	// A twin can stand in for its sibling in any quadruple that does not hold
	// both. One that does has a value of at most their distance, 2.
	markTwins(g, 1, removed)
	markShadowed(g, removed)
	return removed
}

// Lossless marks vertices whose deletion keeps all other distances, and keeps δ.
func Lossless(g adjacency.Graph) []bool {
	removed := make([]bool, g.Vertices())
	// With three twins in a quadruple its sums are equal, so two of a kind do.
	markTwins(g, 2, removed)
	return removed
}

// scramble is the SplitMix64 finaliser.
func scramble(v int32) uint64 {
	x := uint64(v+1) * 0x9E3779B97F4A7C15
	x = (x ^ x>>30) * 0xBF58476D1CE4E5B9
	x = (x ^ x>>27) * 0x94D049BB133111EB
	return x ^ x>>31
}

// markTwins marks all but the first few of each class of twins: vertices with
// the same neighbours, apart from each other.
func markTwins(g adjacency.Graph, keep int32, removed []bool) {
	type class struct {
		check uint32
		first int32 // plus one; 0 marks a free slot
	}
	n := g.Vertices()
	classes, members := make([]class, 3*n), make([]int32, n)
	// join finds v's class among those with this hash, or starts it.
	join := func(v int32, hash uint64) (joined bool) {
		for i := uint64(uint32(hash)) * uint64(len(classes)) >> 32; ; i++ {
			if i == uint64(len(classes)) {
				i = 0
			}
			c := &classes[i]
			if c.first == 0 {
				*c = class{uint32(hash >> 32), v + 1}
				return false
			}
			if first := c.first - 1; c.check == uint32(hash>>32) && first != v && areTwins(g, first, v) {
				members[first]++
				removed[v] = members[first] >= keep
				return true
			}
		}
	}
	for v := range int32(n) {
		hash := uint64(0)
		for _, w := range g.Neighbors(v) {
			hash += scramble(w)
		}
		// Adjacent twins agree once each counts itself among its neighbours.
		if !join(v, hash) {
			join(v, hash+scramble(v))
		}
	}
}

func areTwins(g adjacency.Graph, u, v int32) bool {
	if g.Degree(u) != g.Degree(v) {
		return false
	}
	ofU, ofV := g.Neighbors(u), g.Neighbors(v)
	for len(ofU) > 0 && len(ofV) > 0 {
		switch {
		case ofU[0] == v:
			ofU = ofU[1:]
		case ofV[0] == u:
			ofV = ofV[1:]
		case ofU[0] != ofV[0]:
			return false
		default:
			ofU, ofV = ofU[1:], ofV[1:]
		}
	}
	return true
}

// markShadowed marks each vertex a whose first neighbour w is within one step of
// everything within two steps of a. Then w is one step nearer than a to whatever
// is not next to a, so putting w for a lowers all three sums alike. A quadruple
// with a neighbour of a has a value of at most 2.
func markShadowed(g adjacency.Graph, removed []bool) {
	n := g.Vertices()
	// Each array holds w+1 where its fact is true of the current w.
	near, inner, outer := make([]int32, n), make([]int32, n), make([]int32, n)
	// enclosed reports whether all neighbours of x are within one step of w.
	enclosed := func(x, stamp int32) bool {
		if inner[x] == stamp || outer[x] == stamp {
			return inner[x] == stamp
		}
		if !all(g.Neighbors(x), func(y int32) bool { return near[y] == stamp }) {
			outer[x] = stamp
			return false
		}
		inner[x] = stamp
		return true
	}
	// The vertices whose first neighbour is w form a list that starts at first[w]. Vertex 0 is in none.
	first, next := make([]int32, n), make([]int32, n)
	for a := range int32(n) {
		if neighbors := g.Neighbors(a); !removed[a] && len(neighbors) > 0 && neighbors[0] < a {
			next[a] = first[neighbors[0]]
			first[neighbors[0]] = a
		}
	}
	for w := range int32(n) {
		if first[w] == 0 {
			continue
		}
		stamp := w + 1
		near[w], inner[w] = stamp, stamp
		for _, x := range g.Neighbors(w) {
			near[x] = stamp
		}
		for a := first[w]; a != 0; a = next[a] {
			removed[a] = enclosed(a, stamp) && all(g.Neighbors(a), func(x int32) bool { return enclosed(x, stamp) })
		}
	}
}

// all tries the vertices from the last, since low degrees fail soonest.
func all(vertices []int32, holds func(int32) bool) bool {
	for i := len(vertices) - 1; i >= 0; i-- {
		if !holds(vertices[i]) {
			return false
		}
	}
	return true
}
