// Package shape is the bare tree that the steps of a fit pass on, and the distances in it.
package shape

import "slices"

// None is the parent of a root.
const None = -1

// Tree is a rooted tree, or several. The data's points are its first nodes, and inner nodes follow.
type Tree struct {
	Points  int
	Parents []int32
	// Lengths has the length of the branch from each node to its parent.
	Lengths []float64
}

// New returns so many points, each a root.
func New(points int) Tree {
	return Tree{Points: points, Parents: slices.Repeat([]int32{None}, points), Lengths: make([]float64, points)}
}

// Add returns a new inner node, which is a root.
func (t *Tree) Add() int32 {
	t.Parents = append(t.Parents, None)
	t.Lengths = append(t.Lengths, 0)
	return int32(len(t.Parents) - 1)
}

// Hang gives a node its parent.
func (t *Tree) Hang(node, parent int32, length float64) {
	t.Parents[node] = parent
	t.Lengths[node] = length
}

// Include copies in a tree whose point i is the point points[i] here. It returns the number
// that each of its nodes gets.
func (t *Tree) Include(part Tree, points []int32) (numbers []int32) {
	numbers = slices.Clone(points)
	for range part.Parents[part.Points:] {
		numbers = append(numbers, t.Add())
	}
	for node, parent := range part.Parents {
		if parent != None {
			t.Hang(numbers[node], numbers[parent], part.Lengths[node])
		}
	}
	return numbers
}

// TopDown lists the nodes depth first: each is followed by all that hang below it.
func (t Tree) TopDown() []int32 {
	firstChild := slices.Repeat([]int32{None}, len(t.Parents))
	nextSibling := slices.Clone(firstChild)
	var pending []int32
	for node, parent := range t.Parents {
		if parent == None {
			pending = append(pending, int32(node))
			continue
		}
		nextSibling[node] = firstChild[parent]
		firstChild[parent] = int32(node)
	}
	order := make([]int32, 0, len(t.Parents))
	for len(pending) > 0 {
		node := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		order = append(order, node)
		for child := firstChild[node]; child != None; child = nextSibling[child] {
			pending = append(pending, child)
		}
	}
	return order
}
