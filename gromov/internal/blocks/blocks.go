// Package blocks splits a graph into connected components and biconnected blocks.
//
// Shortest paths between vertices of a block stay inside it. Four vertices have
// the same four-point value as the vertices through which they enter some one
// block, or else the value 0. So δ is the maximum over the blocks (Cohen, Coudert
// and Lancin, "On computing the Gromov hyperbolicity", 2015).
package blocks

import (
	"math"
	"slices"
	"sort"
	"sync"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// Component is a connected component. Its blocks are FirstBlock … EndBlock−1.
type Component struct {
	Vertices, Edges      int32
	FirstBlock, EndBlock int32
}

// Decomposition lists the blocks of a graph. Seen as a tree, each block hangs
// from its first vertex, its top, and comes after all that hang below it.
type Decomposition struct {
	Components []Component

	graph   Subgraph
	team    *parallel.Team
	members []int32
	starts  []int32

	mu        sync.Mutex
	position  []int32
	extracted map[int32]Subgraph
}

// Split decomposes g in linear time (Hopcroft and Tarjan, 1973).
func Split(g Subgraph, team *parallel.Team) *Decomposition { return SplitWithout(g, nil, team) }

// SplitWithout decomposes g less the marked vertices. The Edges of its components are too many,
// since they include half of those that lead to marked vertices.
func SplitWithout(g Subgraph, removed []bool, team *parallel.Team) *Decomposition {
	n := g.Vertices()
	d := &Decomposition{graph: g, team: team, members: make([]int32, 0, n), starts: []int32{0}}
	s := splitter{Decomposition: d, arrival: make([]int32, n)}
	for v, gone := range removed {
		if gone {
			// The search does not enter such a vertex, and it is never the earliest.
			s.arrival[v] = math.MaxInt32
		}
	}
	for root := range int32(n) {
		if s.arrival[root] == 0 {
			s.component(root)
		}
	}
	clear(s.arrival)
	d.position = s.arrival
	return d
}

// Len returns the number of blocks.
func (d *Decomposition) Len() int32 { return int32(len(d.starts) - 1) }

// Members returns the vertices of a block, its top first.
func (d *Decomposition) Members(block int32) []int32 {
	return d.members[d.starts[block]:d.starts[block+1]]
}

// ComponentOf returns the position in Components of the one that holds a block.
func (d *Decomposition) ComponentOf(block int32) int {
	return sort.Search(len(d.Components), func(i int) bool { return d.Components[i].EndBlock > block })
}

// LargestFirst returns the blocks that have a quadruple, by falling size.
func (d *Decomposition) LargestFirst() []int32 {
	sizes := make([]int32, d.Len())
	for block := range sizes {
		sizes[block] = d.starts[block+1] - d.starts[block]
	}
	return slices.DeleteFunc(adjacency.SortByKey(sizes), func(block int32) bool { return sizes[block] < 4 })
}

// splitter is a depth-first search with its own stack, since paths can be as
// long as the graph.
type splitter struct {
	*Decomposition
	arrival []int32 // from 1, in order of discovery
	clock   int32
	path    []frame
	waiting []int32 // discovered, and not yet in a block
}

type frame struct {
	vertex, arc int32
	low         int32 // the earliest arrival adjacent to the subtree
	waitingFrom int32
}

func (s *splitter) enter(v int32) {
	s.clock++
	s.arrival[v] = s.clock
	s.path = append(s.path, frame{v, s.graph.Offsets[v], s.clock, int32(len(s.waiting))})
	s.waiting = append(s.waiting, v)
}

func (s *splitter) component(root int32) {
	firstBlock, firstClock, arcs := s.Len(), s.clock, 0
	offsets, targets, arrival := s.graph.Offsets, s.graph.Targets, s.arrival
	s.waiting = s.waiting[:0]
	s.enter(root)
	for len(s.path) > 0 {
		top := &s.path[len(s.path)-1]
		arc, end, low := top.arc, offsets[top.vertex+1], top.low
		for ; arc < end && arrival[targets[arc]] != 0; arc++ {
			low = min(low, arrival[targets[arc]])
		}
		if arc < end {
			top.arc, top.low = arc+1, low
			s.enter(targets[arc])
			continue
		}
		arcs += s.graph.Degree(top.vertex)
		s.path = s.path[:len(s.path)-1]
		if len(s.path) == 0 {
			break
		}
		parent := &s.path[len(s.path)-1]
		parent.low = min(parent.low, low)
		if low >= arrival[parent.vertex] {
			s.members = append(append(s.members, parent.vertex), s.waiting[top.waitingFrom:]...)
			s.starts = append(s.starts, int32(len(s.members)))
			s.waiting = s.waiting[:top.waitingFrom]
		}
	}
	s.Components = append(s.Components, Component{s.clock - firstClock, int32(arcs / 2), firstBlock, s.Len()})
}

// SizeCeiling bounds 2δ of a block with n vertices. Any two of them lie on a
// common cycle, so the diameter is at most n/2.
func SizeCeiling(n int) int { return DiameterCeiling(n / 2) }

// DiameterCeiling bounds 2δ when neither diagonal is longer than diameter. The
// value h is at most each diagonal and twice each side. If h equalled an odd
// diameter, two opposite sides would add up to more than h, and the diagonals
// less those sides would come to less than h.
func DiameterCeiling(diameter int) int { return diameter &^ 1 }

// Ceiling bounds 2δ of a block from its counts alone.
func Ceiling(block adjacency.Graph) int {
	n := block.Vertices()
	switch {
	case int64(block.Edges()) == int64(n)*int64(n-1)/2:
		return 0 // in a clique, all three sums are 2
	case block.Edges() == n && n%4 == 1:
		// A cycle reaches the bound only with four sides of n/4 or, if the
		// diameter is odd, with longer ones. 4k+1 vertices allow neither.
		return SizeCeiling(n) - 1
	}
	return SizeCeiling(n)
}
