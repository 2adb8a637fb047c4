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
	return n.part(slices.DeleteFunc(adjacency.Identity(n.Vertices()), func(v int32) bool { return !isKept[v] }))
}

// part takes whole components, their members in rising order.
func (n Network) part(members []int32) Network {
	number, arcs := make([]int32, n.Vertices()), 0
	for i, v := range members {
		number[v], arcs = int32(i), arcs+n.Degree(v)
	}
	part := Network{Graph: adjacency.Graph{Offsets: make([]int32, 1, len(members)+1), Targets: make([]int32, 0, arcs)}}
	for _, v := range members {
		for _, w := range n.Neighbors(v) {
			part.Targets = append(part.Targets, number[w])
		}
		part.Offsets, part.IDs = append(part.Offsets, int32(len(part.Targets))), append(part.IDs, n.ID(v))
		if n.Lengths != nil {
			part.Lengths = append(part.Lengths, n.Lengths[n.Offsets[v]:n.Offsets[v+1]]...)
		}
	}
	return part
}
