package hierarchy

// Tree is a forest made one by a virtual root, whose number follows those of the nodes.
type Tree struct {
	Parent   []int32
	Children [][]int32
	// Order has every node right before its descendants. It starts with the virtual root, or with the
	// only real one.
	Order []int32
}

// NewTree takes each node's parent, or −1 for a root. Nodes on or below a cycle are left out of Order.
func NewTree(parents []int32) Tree {
	virtual := int32(len(parents))
	t := Tree{Parent: make([]int32, virtual+1)}
	rows := make([][2]int32, virtual)
	for node, parent := range parents {
		if parent < 0 {
			parent = virtual
		}
		t.Parent[node] = parent
		rows[node] = [2]int32{int32(node), parent}
	}
	t.Children = group(len(parents)+1, rows, 1)
	root := virtual
	if len(t.Children[virtual]) == 1 {
		root = t.Children[virtual][0]
	}
	t.Parent[virtual], t.Parent[root] = -1, -1
	for stack := []int32{root}; len(stack) > 0; {
		node := stack[len(stack)-1]
		t.Order = append(t.Order, node)
		stack = append(stack[:len(stack)-1], t.Children[node]...)
	}
	return t
}

// Nodes returns the number of real nodes.
func (t Tree) Nodes() int { return len(t.Parent) - 1 }
