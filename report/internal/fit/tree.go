package fit

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/hyptool/hyptool/treefit"
)

// Tree fits a tree with three or more points as its leaves. Its shape comes from
// neighbour joining, and its branches from least squares. A branch that would be
// negative is contracted, unless it leads to a leaf: that only shifts all distances
// of one point, which a star may do too. The verdicts rest on that fair match, and on
// many quick fits, so this takes only the start of what package treefit does.
func Tree(d Pairs) Fit {
	t := joinedTree(d)
	t.sumAcrossBranches(d)
	t.fitBranches()
	for t.contractNegativeBranches() {
		t.fitBranches()
	}
	return newFit(d, t.distances(), 2*d.N-3)
}

// tree has the leaves first. Each node comes before its parent, so the root is last.
type tree struct {
	leaves int
	nodes  []node
}

// node also describes the branch to its parent.
type node struct {
	// children is empty for a leaf, and for a node that was contracted into its parent.
	children []int
	// below lists the leaves under the node.
	below  []int
	length float64
	// across is the sum of the data's distances over the pairs that the branch parts.
	across float64
}

// joinedTree has the shape that neighbour joining gives, with a root of three branches.
func joinedTree(d Pairs) *tree {
	// This fails only without points, or if its context ends.
	joined, _ := treefit.Join(context.Background(), d.N, d.At)
	// The binary root is left out. The node before it is one of its children, and adopts the other.
	root := len(joined.Parents) - 2
	t := &tree{leaves: d.N, nodes: make([]node, root+1)}
	for v := range root {
		if v < d.N {
			t.nodes[v].below = []int{v}
		}
		parent := &t.nodes[min(int(joined.Parents[v]), root)]
		parent.children = append(parent.children, v)
		parent.below = append(parent.below, t.nodes[v].below...)
	}
	return t
}

// eachPairMeetingAt visits the pairs of leaves whose path turns at a node.
func (t *tree) eachPairMeetingAt(v int, visit func(i, j int)) {
	children := t.nodes[v].children
	for position, child := range children {
		for _, sibling := range children[:position] {
			for _, i := range t.nodes[child].below {
				for _, j := range t.nodes[sibling].below {
					visit(i, j)
				}
			}
		}
	}
}

func (t *tree) sumAcrossBranches(d Pairs) {
	for leaf, sum := range d.sums() {
		t.nodes[leaf].across = sum
	}
	for v := t.leaves; v < len(t.nodes); v++ {
		across := 0.0
		for _, child := range t.nodes[v].children {
			across += t.nodes[child].across
		}
		t.eachPairMeetingAt(v, func(i, j int) { across -= 2 * d.At(i, j) })
		t.nodes[v].across = across
	}
}

// fitBranches solves the least squares node by node (Bryant and Waddell, "Rapid
// evaluation of least-squares and minimum-evolution criteria on phylogenetic trees", 1998).
//
// At the optimum, the tree and the data agree in their sums across each branch. That
// gives the mean distance from each end of a branch to the leaves beyond the other end.
// Those two means count the branch twice, and the mean distance across it once.
func (t *tree) fitBranches() {
	for v := range t.nodes {
		n := &t.nodes[v]
		n.length = 0
		if v >= t.leaves && len(n.below) < t.leaves {
			n.length = -n.across / float64(len(n.below)*(t.leaves-len(n.below)))
		}
	}
	for v, n := range t.nodes {
		if len(n.children) == 0 {
			continue
		}
		branches := slices.Clone(n.children)
		var sides []side
		for _, child := range n.children {
			sides = append(sides, side{leaves: len(t.nodes[child].below), across: t.nodes[child].across})
		}
		if above := t.leaves - len(n.below); above > 0 {
			branches = append(branches, v)
			sides = append(sides, side{leaves: above, across: n.across})
		}
		for i, reach := range meanReaches(sides, t.leaves) {
			t.nodes[branches[i]].length += reach
		}
	}
}

// side is what lies beyond one branch of a node.
type side struct {
	leaves int
	across float64
}

// meanReaches returns the mean distance from a node to the leaves on each of its sides.
// With s the sum of those distances on a side of k leaves, and S the sum over all n
// leaves, across = (n − 2k)s + kS.
func meanReaches(sides []side, n int) []float64 {
	// A side with just half the leaves gives S by itself, and its own s is what remains.
	half := slices.IndexFunc(sides, func(s side) bool { return 2*s.leaves == n })
	var total float64
	if half >= 0 {
		total = sides[half].across / float64(sides[half].leaves)
	} else {
		weight := 1.0
		for _, s := range sides {
			total += s.across / float64(n-2*s.leaves)
			weight += float64(s.leaves) / float64(n-2*s.leaves)
		}
		total /= weight
	}
	reaches := make([]float64, len(sides))
	for i, s := range sides {
		if i != half {
			reaches[i] = (s.across - float64(s.leaves)*total) / float64(n-2*s.leaves)
		}
	}
	if half >= 0 {
		reaches[half] = total - floats.Sum(reaches)
	}
	for i, s := range sides {
		reaches[i] /= float64(s.leaves)
	}
	return reaches
}

// contractNegativeBranches reports whether there were any.
func (t *tree) contractNegativeBranches() (found bool) {
	for v := t.leaves; v < len(t.nodes); v++ {
		var children []int
		for _, child := range t.nodes[v].children {
			if child < t.leaves || t.nodes[child].length >= 0 {
				children = append(children, child)
				continue
			}
			children = append(children, t.nodes[child].children...)
			t.nodes[child].children = nil
			found = true
		}
		t.nodes[v].children = children
	}
	return found
}

func (t *tree) distances() Pairs {
	depths, d := make([]float64, len(t.nodes)), NewPairs(t.leaves)
	for v, n := range slices.Backward(t.nodes) {
		for _, child := range n.children {
			depths[child] = depths[v] + t.nodes[child].length
		}
	}
	for v := range t.nodes {
		t.eachPairMeetingAt(v, func(i, j int) { d.Set(i, j, depths[i]+depths[j]-2*depths[v]) })
	}
	return d
}
