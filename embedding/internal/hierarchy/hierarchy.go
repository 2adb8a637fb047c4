// Package hierarchy is a directed graph without cycles, from children to their parents.
package hierarchy

import (
	"cmp"
	"context"
	"slices"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
)

// Hierarchy holds the transitive reduction: no parent of a node is an ancestor of another.
type Hierarchy struct {
	// Parents lists each node's deepest first.
	Parents [][]int32
	// Order has every node after its parents.
	Order []int32
	// Depth is the length of the longest chain above a node.
	Depth []int32
}

// Cycle lists nodes of which each has the next as an ancestor, and the last the first.
type Cycle []int32

func (Cycle) Error() string { return "the hierarchy has a cycle" }

// New takes rows of a child and any ancestor, and ignores loops and repeats. An error is a Cycle or ctx's.
func New(ctx context.Context, nodes int, rows [][2]int32) (*Hierarchy, error) {
	h := &Hierarchy{Parents: group(nodes, rows, 0), Depth: make([]int32, nodes)}
	if err := h.sort(group(nodes, rows, 1)); err != nil {
		return nil, err
	}
	walker := h.NewWalker()
	for _, node := range h.Order {
		if len(h.Parents[node]) > 1 {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			h.reduce(node, walker)
		}
	}
	return h, nil
}

// group lists for each node the other ends of the rows that have it at that end, but for loops.
func group(nodes int, rows [][2]int32, end int) [][]int32 {
	counts := make([]int, nodes)
	for _, row := range rows {
		counts[row[end]]++
	}
	// The lists are cut from one block of memory.
	lists := make([][]int32, nodes)
	all := make([]int32, len(rows))
	for node, count := range counts {
		lists[node], all = all[:0:count], all[count:]
	}
	for _, row := range rows {
		if row[0] != row[1] {
			lists[row[end]] = append(lists[row[end]], row[1-end])
		}
	}
	return lists
}

// sort is Kahn's algorithm.
func (h *Hierarchy) sort(children [][]int32) error {
	waiting := make([]int, len(children))
	for node, parents := range h.Parents {
		waiting[node] = len(parents)
		if len(parents) == 0 {
			h.Order = append(h.Order, int32(node))
		}
	}
	for next := 0; next < len(h.Order); next++ {
		parent := h.Order[next]
		for _, child := range children[parent] {
			h.Depth[child] = max(h.Depth[child], h.Depth[parent]+1)
			waiting[child]--
			if waiting[child] == 0 {
				h.Order = append(h.Order, child)
			}
		}
	}
	if len(h.Order) == len(children) {
		return nil
	}
	return h.findCycle(waiting)
}

// findCycle climbs among the nodes that sort left waiting, each of which has such a parent, until one repeats.
func (h *Hierarchy) findCycle(waiting []int) Cycle {
	isLeft := func(node int32) bool { return waiting[node] > 0 }
	node := int32(slices.IndexFunc(waiting, func(count int) bool { return count > 0 }))
	var path Cycle
	// steps has each node's position on the path, from 1.
	steps := map[int32]int{}
	for steps[node] == 0 {
		path = append(path, node)
		steps[node] = len(path)
		node = h.Parents[node][slices.IndexFunc(h.Parents[node], isLeft)]
	}
	return path[steps[node]-1:]
}

// reduce drops the parents that lie above others.
func (h *Hierarchy) reduce(node int32, w *Walker) {
	listed := h.Parents[node]
	slices.SortFunc(listed, func(a, b int32) int {
		return cmp.Or(cmp.Compare(h.Depth[b], h.Depth[a]), cmp.Compare(a, b))
	})
	kept := listed[:0]
	shallowest := h.Depth[listed[len(listed)-1]]
	w.forget()
	for _, parent := range listed {
		if !w.isFound[parent] {
			kept = append(kept, parent)
			w.climb(parent, shallowest)
		}
	}
	h.Parents[node] = kept
}

// Rows lists each child with each of its parents.
func (h *Hierarchy) Rows() (rows [][2]int32) {
	for child, parents := range h.Parents {
		for _, parent := range parents {
			rows = append(rows, [2]int32{int32(child), parent})
		}
	}
	return rows
}

// Tree returns each node's deepest parent, or −1 for a root.
func (h *Hierarchy) Tree() []int32 {
	tree := slices.Repeat([]int32{-1}, len(h.Parents))
	for node, parents := range h.Parents {
		if len(parents) > 0 {
			tree[node] = parents[0]
		}
	}
	return tree
}

// IsForest reports whether no node has several parents.
func (h *Hierarchy) IsForest() bool {
	return !slices.ContainsFunc(h.Parents, func(parents []int32) bool { return len(parents) > 1 })
}

// Ends counts the nodes that have only children, and those that have only parents.
func (h *Hierarchy) Ends() (roots, leaves int) {
	isParent := make([]bool, len(h.Parents))
	for _, row := range h.Rows() {
		isParent[row[1]] = true
	}
	for node, parents := range h.Parents {
		if isParent[node] && len(parents) == 0 {
			roots++
		} else if !isParent[node] && len(parents) > 0 {
			leaves++
		}
	}
	return roots, leaves
}

// Closure returns a row of each node's ancestors, in rising order, unless there are more pairs than the limit.
func (h *Hierarchy) Closure(limit int) (closure adjacency.Graph, ok bool) {
	// A node has at least as many ancestors as its depth.
	least := 0
	for _, depth := range h.Depth {
		least += int(depth)
		if least > limit {
			return closure, false
		}
	}
	walker := h.NewWalker()
	closure.Offsets = make([]int32, len(h.Parents)+1)
	closure.Targets = make([]int32, 0, least)
	for node := range h.Parents {
		ancestors := walker.Ancestors(int32(node))
		if len(closure.Targets)+len(ancestors) > limit {
			return adjacency.Graph{}, false
		}
		slices.Sort(ancestors)
		closure.Targets = append(closure.Targets, ancestors...)
		closure.Offsets[node+1] = int32(len(closure.Targets))
	}
	return closure, true
}

// Walker finds ancestors, for one goroutine.
type Walker struct {
	h       *Hierarchy
	found   []int32
	isFound []bool
}

// NewWalker takes a byte for each node.
func (h *Hierarchy) NewWalker() *Walker { return &Walker{h: h, isFound: make([]bool, len(h.Parents))} }

// Ancestors are valid until the next call.
func (w *Walker) Ancestors(node int32) []int32 {
	w.forget()
	w.climb(node, 0)
	return w.found[1:]
}

// Nearest returns up to so many ancestors, those of fewest steps first. They are valid until the next call.
func (w *Walker) Nearest(node int32, count int) []int32 {
	w.forget()
	w.add(node)
	for next := 0; next < len(w.found); next++ {
		for _, parent := range w.h.Parents[w.found[next]] {
			if len(w.found) > count {
				return w.found[1:]
			}
			if !w.isFound[parent] {
				w.add(parent)
			}
		}
	}
	return w.found[1:]
}

func (w *Walker) add(node int32) {
	w.found = append(w.found, node)
	w.isFound[node] = true
}

func (w *Walker) forget() {
	for _, node := range w.found {
		w.isFound[node] = false
	}
	w.found = w.found[:0]
}

// climb finds a node, and its ancestors up to that depth.
func (w *Walker) climb(node, shallowest int32) {
	next := len(w.found)
	w.add(node)
	for ; next < len(w.found); next++ {
		for _, parent := range w.h.Parents[w.found[next]] {
			if !w.isFound[parent] && w.h.Depth[parent] >= shallowest {
				w.add(parent)
			}
		}
	}
}
