package graphmetric

import (
	"slices"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
)

// LargestComponent returns the component with the most vertices, in their order. Ties
// go to the most edges, then to the lowest vertex.
func (n Network) LargestComponent() Network {
	return n.LargestComponentWith(func(int, int) bool { return false })
}

// LargestComponentWith adds the other components whose sizes pass a test.
func (n Network) LargestComponentWith(passes func(vertices, edges int) bool) Network {
	var largest []int32
	seen, isKept, largestArcs := make([]bool, n.Vertices()), make([]bool, n.Vertices()), 0
	keep := func(members []int32) {
		for _, v := range members {
			isKept[v] = true
		}
	}
	// Each component is a stretch of one queue.
	queue := make([]int32, 0, n.Vertices())
	for root := range int32(n.Vertices()) {
		if seen[root] {
			continue
		}
		first, arcs := len(queue), 0
		queue, seen[root] = append(queue, root), true
		for head := first; head < len(queue); head++ {
			arcs += n.Degree(queue[head])
			for _, w := range n.Neighbors(queue[head]) {
				if !seen[w] {
					queue, seen[w] = append(queue, w), true
				}
			}
		}
		size := len(queue) - first
		if size > len(largest) || size == len(largest) && arcs > largestArcs {
			largest, largestArcs = queue[first:], arcs
		}
		if passes(size, arcs/2) {
			keep(queue[first:])
		}
	}
	keep(largest)
	if !slices.Contains(isKept, false) {
		return n
	}
	return n.Part(slices.DeleteFunc(adjacency.Identity(n.Vertices()), func(v int32) bool { return !isKept[v] }))
}

// Part returns some vertices, which are given in rising order, with the edges among them. Its time
// does not grow with the rest of the graph.
func (n Network) Part(members []int32) Network {
	number := numbering(members, n.Vertices())
	arcs := 0
	for _, v := range members {
		arcs += n.Degree(v)
	}
	part := Network{Graph: adjacency.Graph{Offsets: make([]int32, 1, len(members)+1), Targets: make([]int32, 0, arcs)}}
	for _, v := range members {
		for i, w := range n.Neighbors(v) {
			position, isMember := number(w)
			if !isMember {
				continue
			}
			part.Targets = append(part.Targets, int32(position))
			if n.Lengths != nil {
				part.Lengths = append(part.Lengths, n.Lengths[int(n.Offsets[v])+i])
			}
		}
		part.Offsets = append(part.Offsets, int32(len(part.Targets)))
		part.IDs = append(part.IDs, n.ID(v))
	}
	return part
}

// numbering returns a function that finds a vertex among the members.
func numbering(members []int32, vertices int) func(v int32) (position int, isMember bool) {
	// An array is quicker than a search, unless it is nearly all waste.
	const mostWaste = 64
	if vertices > mostWaste*len(members) {
		return func(v int32) (int, bool) { return slices.BinarySearch(members, v) }
	}
	fromOne := make([]int32, vertices)
	for i, v := range members {
		fromOne[v] = int32(i + 1)
	}
	return func(v int32) (int, bool) { return int(fromOne[v] - 1), fromOne[v] > 0 }
}
