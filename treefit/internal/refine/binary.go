package refine

import (
	"slices"

	"github.com/hyptool/hyptool/treefit/internal/shape"
)

const none = shape.None

// binary is a rooted tree in which each inner node has two children. Its leaves are the first nodes.
// A node with more children is a chain of branches of length 0.
type binary struct {
	leaves int
	root   int32
	nodes  []node

	// The rest is what survey has found. inner has each inner node after its parent, and order
	// the leaves from left to right.
	inner, order []int32
	depths       []float64
}

type node struct {
	parent   int32
	children [2]int32
	// The leaves below the node are order[from:to].
	from, to int32
	length   float64
}

// newBinary takes a tree of that form, and raises its negative lengths to 0.
func newBinary(t shape.Tree) *binary {
	b := &binary{leaves: t.Points, nodes: make([]node, len(t.Parents)), depths: make([]float64, len(t.Parents))}
	children := make([]int, len(t.Parents))
	for v, parent := range t.Parents {
		b.nodes[v].parent = parent
		if parent == none {
			b.root = int32(v)
			continue
		}
		b.nodes[v].length = max(t.Lengths[v], 0)
		b.nodes[parent].children[children[parent]] = int32(v)
		children[parent]++
	}
	b.survey()
	return b
}

// relabelled returns the tree, with leaf i as the point points[i].
func (b *binary) relabelled(points []int32) shape.Tree {
	own := shape.New(len(b.nodes))
	own.Points = b.leaves
	for v, n := range b.nodes {
		own.Hang(int32(v), n.parent, n.length)
	}
	t := shape.New(b.leaves)
	t.Include(own, points)
	return t
}

func (b *binary) isLeaf(v int32) bool { return int(v) < b.leaves }

func (b *binary) sibling(v int32) int32 {
	children := b.nodes[b.nodes[v].parent].children
	return children[0] + children[1] - v
}

func (b *binary) leavesBelow(v int32) []int32 { return b.order[b.nodes[v].from:b.nodes[v].to] }

// survey brings the orders, ranges and depths up to date.
func (b *binary) survey() {
	b.inner, b.order = b.inner[:0], b.order[:0]
	b.visit(b.root, 0)
}

func (b *binary) visit(v int32, depth float64) {
	n := &b.nodes[v]
	b.depths[v] = depth
	n.from = int32(len(b.order))
	if b.isLeaf(v) {
		b.order = append(b.order, v)
	} else {
		b.inner = append(b.inner, v)
		for _, child := range n.children {
			b.visit(child, depth+b.nodes[child].length)
		}
	}
	n.to = int32(len(b.order))
}

// replace puts a node in the place that another has among its parent's children.
func (b *binary) replace(old, v int32) {
	parent := b.nodes[old].parent
	children := b.nodes[parent].children[:]
	children[slices.Index(children, old)] = v
	b.nodes[v].parent = parent
}

func (b *binary) setChildren(parent, first, second int32) {
	b.nodes[parent].children = [2]int32{first, second}
	b.nodes[first].parent = parent
	b.nodes[second].parent = parent
}

// centre moves the root until none of its grandchildren has more than half the mass below it.
// Distances stay as they are.
func (b *binary) centre(leafMass []float64) {
	mass := make([]float64, len(b.nodes))
	copy(mass, leafMass)
	for _, v := range slices.Backward(b.inner) {
		mass[v] = mass[b.nodes[v].children[0]] + mass[b.nodes[v].children[1]]
	}
	heavierFirst := func(v int32) (heavy, light int32) {
		heavy, light = b.nodes[v].children[0], b.nodes[v].children[1]
		if mass[light] > mass[heavy] {
			return light, heavy
		}
		return heavy, light
	}
	for {
		heavy, light := heavierFirst(b.root)
		if b.isLeaf(heavy) {
			break
		}
		next, aside := heavierFirst(heavy)
		if mass[next] <= mass[light]+mass[aside] {
			break
		}
		b.nodes[light].length += b.nodes[heavy].length
		b.nodes[heavy].length = 0
		b.setChildren(heavy, light, aside)
		b.setChildren(b.root, heavy, next)
		mass[heavy] = mass[light] + mass[aside]
	}
	b.survey()
}

// reachFrom fills reach with each leaf's distance from the point that lies so far above a node.
func (b *binary) reachFrom(reach []float64, v int32, rise float64) {
	fill := func(v int32, offset float64) {
		for _, leaf := range b.leavesBelow(v) {
			reach[leaf] = b.depths[leaf] + offset
		}
	}
	depth := b.depths[v] - rise
	fill(v, -depth)
	for ; v != b.root; v = b.nodes[v].parent {
		fill(b.sibling(v), depth-2*b.depths[b.nodes[v].parent])
	}
}
