// Package adjacency is the bare graph that the algorithms work on: vertices
// numbered from 0, without names.
package adjacency

import (
	"math"
	"slices"
)

// MaxEdges keeps every offset within 32 bits.
const MaxEdges = math.MaxInt32 / 2

// Graph is a simple undirected graph in compressed sparse rows. The neighbours
// of v are Targets[Offsets[v]:Offsets[v+1]], in rising order.
type Graph struct {
	Offsets, Targets []int32
}

// Vertices returns the number of vertices.
func (g Graph) Vertices() int { return max(len(g.Offsets)-1, 0) }

// Edges returns the number of edges.
func (g Graph) Edges() int { return len(g.Targets) / 2 }

// EdgeList has each edge once, its lower end first, in rising order.
func (g Graph) EdgeList() [][2]int32 {
	edges := make([][2]int32, 0, g.Edges())
	for u := range int32(g.Vertices()) {
		for _, v := range g.Neighbors(u) {
			if u < v {
				edges = append(edges, [2]int32{u, v})
			}
		}
	}
	return edges
}

// Neighbors returns the neighbours of v. It and the next two take a pointer, since the compiler would
// copy the graph for each call, even when it inlines them.
func (g *Graph) Neighbors(v int32) []int32 { return g.Targets[g.Offsets[v]:g.Offsets[v+1]] }

// Degree returns the number of neighbours of v.
func (g *Graph) Degree(v int32) int { return int(g.Offsets[v+1] - g.Offsets[v]) }

// Adjacent reports whether u and v share an edge.
func (g *Graph) Adjacent(u, v int32) bool {
	if g.Degree(u) > g.Degree(v) {
		u, v = v, u
	}
	row := g.Neighbors(u)
	// This binary search has no branch to mispredict.
	first := 0
	for left := len(row); left > 1; left -= left / 2 {
		onesIfAbove := int(v-row[first+left/2]) >> 31
		first += left / 2 &^ onesIfAbove
	}
	return len(row) > 0 && row[first] == v
}

// Bytes returns the memory that the graph holds.
func (g Graph) Bytes() int64 { return 4 * int64(len(g.Offsets)+len(g.Targets)) }

// Identity returns the numbers from 0 to n−1.
func Identity(n int) []int32 {
	numbers := make([]int32, n)
	for i := range numbers {
		numbers[i] = int32(i)
	}
	return numbers
}

// SortByKey returns the numbers from 0 to len(keys)−1 by falling key, and equal
// keys in rising order. It takes time linear in len(keys) and the largest key.
// Keys are not negative.
func SortByKey(keys []int32) []int32 {
	if len(keys) == 0 {
		return nil
	}
	next := make([]int32, slices.Max(keys)+1)
	for _, key := range keys {
		next[key]++
	}
	start := int32(0)
	for key, count := range slices.Backward(next) {
		next[key], start = start, start+count
	}
	order := make([]int32, len(keys))
	for i, key := range keys {
		order[next[key]] = int32(i)
		next[key]++
	}
	return order
}
