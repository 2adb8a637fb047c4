package ring

import (
	"cmp"
	"slices"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
)

// forest has the trees that hang from a graph.
type forest struct {
	// core lists the nodes that are left: the 2-core, and the centre of each component that is a tree.
	core []int32
	// children are by falling size, which counts a node and all that hangs from it.
	children [][]int32
	size     []int32
}

// peel takes off leaves until none is left.
func peel(g adjacency.Graph) *forest {
	n := g.Vertices()
	f := &forest{children: make([][]int32, n), size: slices.Repeat([]int32{1}, n)}
	degree := make([]int, n)
	var leaves []int32
	for node := range int32(n) {
		degree[node] = g.Degree(node)
		if degree[node] == 1 {
			leaves = append(leaves, node)
		}
	}
	isOff := make([]bool, n)
	for i := 0; i < len(leaves); i++ {
		leaf := leaves[i]
		// The last node of a tree finds no parent, and stays.
		for _, parent := range g.Neighbors(leaf) {
			if isOff[parent] {
				continue
			}
			isOff[leaf] = true
			f.children[parent] = append(f.children[parent], leaf)
			f.size[parent] += f.size[leaf]
			degree[parent]--
			if degree[parent] == 1 {
				leaves = append(leaves, parent)
			}
		}
	}
	for node := range int32(n) {
		if !isOff[node] {
			f.core = append(f.core, node)
		}
		slices.SortStableFunc(f.children[node], func(a, b int32) int { return cmp.Compare(f.size[b], f.size[a]) })
	}
	return f
}

// unfold appends a node of the core and all that hangs from it. Each node lies amid its children, with the
// largest of them outermost, on the side away from its own parent.
func (f *forest) unfold(order []int32, root int32) []int32 {
	// A span is the room for a subtree. It reaches from its outer end in a direction, 1 or −1.
	type span struct{ node, outer, direction int32 }
	stack := []span{{node: root, outer: int32(len(order)), direction: 1}}
	order = append(order, make([]int32, f.size[root])...)
	for len(stack) > 0 {
		s := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		// So much is taken at each end of the span.
		var outside, inside int32
		inner := s.outer + s.direction*(f.size[s.node]-1)
		for _, child := range f.children[s.node] {
			if outside <= inside {
				stack = append(stack, span{node: child, outer: s.outer + s.direction*outside, direction: s.direction})
				outside += f.size[child]
			} else {
				stack = append(stack, span{node: child, outer: inner - s.direction*inside, direction: -s.direction})
				inside += f.size[child]
			}
		}
		order[s.outer+s.direction*outside] = s.node
	}
	return order
}
