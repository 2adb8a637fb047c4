package embedding

import (
	"math"
	"slices"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/space/metric"
)

// peeled is a graph as its core and the trees that hang from it. What people embed is mostly such
// trees, and their distances need no search.
type peeled struct {
	core      metric.Paths
	coreNodes []int32
	// hanging has every node after its parent.
	hanging []branch
	// position is a node's index in coreNodes, or the complement of that in hanging.
	position []int32
}

type branch struct {
	node, parent int32
	length       float64
}

// peel takes leaves away until there are none.
func peel(g *csr.Graph) *peeled {
	graph := adjacencyOf(g)
	p := &peeled{position: make([]int32, g.NodeCount())}
	degrees := make([]int, g.NodeCount())
	isPeeled := make([]bool, g.NodeCount())
	for node := range degrees {
		degrees[node] = graph.Degree(int32(node))
	}
	for start := range int32(len(degrees)) {
		for node := start; degrees[node] == 1; {
			neighbors := graph.Neighbors(node)
			parent := neighbors[slices.IndexFunc(neighbors, func(other int32) bool { return !isPeeled[other] })]
			length := lengthOf(g, [2]int32{node, parent})
			p.hanging = append(p.hanging, branch{node: node, parent: parent, length: length})
			isPeeled[node] = true
			degrees[node] = 0
			degrees[parent]--
			node = parent
		}
	}
	slices.Reverse(p.hanging)
	for i, b := range p.hanging {
		p.position[b.node] = ^int32(i)
	}
	for node, isGone := range isPeeled {
		if !isGone {
			p.position[node] = int32(len(p.coreNodes))
			p.coreNodes = append(p.coreNodes, int32(node))
		}
	}
	p.core.Offsets = []int32{0}
	for _, node := range p.coreNodes {
		for i, other := range graph.Neighbors(node) {
			if isPeeled[other] {
				continue
			}
			p.core.Targets = append(p.core.Targets, p.position[other])
			if g.Lengths() != nil {
				p.core.Lengths = append(p.core.Lengths, g.Lengths()[int(graph.Offsets[node])+i])
			}
		}
		p.core.Offsets = append(p.core.Offsets, int32(len(p.core.Targets)))
	}
	return p
}

// entry returns the position in the core of the node from which the given one hangs, or its own.
func (p *peeled) entry(node int32) int32 {
	for p.position[node] < 0 {
		node = p.hanging[^p.position[node]].parent
	}
	return p.position[node]
}

// search finds distances in a graph, for one goroutine.
type search struct {
	*peeled
	bfs          adjacency.BFS
	hops         []uint32
	row, coreRow []float64
}

func (p *peeled) newSearch() *search {
	return &search{
		peeled:  p,
		hops:    make([]uint32, len(p.coreNodes)),
		row:     make([]float64, len(p.position)),
		coreRow: make([]float64, len(p.coreNodes)),
	}
}

// from returns the distances from a node, valid until the next call. Other components are at infinity.
// swept has the hops within the core from the node's entry, or is nil if they are not known.
func (s *search) from(source int32, swept []uint8) []float64 {
	// A hanging node is further than its parent by the edge between them, unless it is on the source's
	// way up to the core. way lists those exceptions by their falling positions, after the end of all.
	row := s.row
	way := []int{len(s.hanging)}
	var climbed float64
	for s.position[source] < 0 {
		at := int(^s.position[source])
		row[source] = climbed
		way = append(way, at)
		climbed += s.hanging[at].length
		source = s.hanging[at].parent
	}
	if swept != nil {
		for i, node := range s.coreNodes {
			row[node] = climbed + float64(swept[i])
		}
	} else {
		s.searchCore(s.position[source])
		for i, node := range s.coreNodes {
			row[node] = climbed + s.coreRow[i]
		}
	}
	next := 0
	for _, exception := range slices.Backward(way) {
		for _, b := range s.hanging[next:exception] {
			row[b.node] = row[b.parent] + b.length
		}
		next = exception + 1
	}
	return row
}

func (s *search) searchCore(source int32) {
	if s.core.Lengths != nil {
		s.core.Row(s.coreRow, source)
		return
	}
	s.bfs.Run(s.core.Graph, s.hops, source)
	for i, hops := range s.hops {
		s.coreRow[i] = float64(hops)
		if hops == adjacency.Unreached {
			s.coreRow[i] = math.Inf(1)
		}
	}
}
