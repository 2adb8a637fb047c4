// Package graphtest gives tests seeded graphs, and answers by brute force that
// share no code with the solvers.
package graphtest

import (
	"iter"
	"slices"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
)

// Row returns the distances from source, with −1 for other components.
func Row(g adjacency.Graph, source int32) []int {
	row := slices.Repeat([]int{-1}, g.Vertices())
	row[source] = 0
	for queue := []int32{source}; len(queue) > 0; queue = queue[1:] {
		for _, w := range g.Neighbors(queue[0]) {
			if row[w] < 0 {
				row[w] = row[queue[0]] + 1
				queue = append(queue, w)
			}
		}
	}
	return row
}

// Matrix holds all distances.
type Matrix [][]int

// Distances returns the matrix of g.
func Distances(g adjacency.Graph) Matrix {
	m := make(Matrix, g.Vertices())
	for v := range m {
		m[v] = Row(g, int32(v))
	}
	return m
}

// Value returns twice the four-point value of a quadruple, or −1 if it spans
// several components.
func Value(g adjacency.Graph, quad [4]int32) int {
	a, b, c := Row(g, quad[0]), Row(g, quad[1]), Row(g, quad[2])
	if min(a[quad[1]], a[quad[2]], a[quad[3]]) < 0 {
		return -1
	}
	sums := []int{a[quad[1]] + c[quad[3]], a[quad[2]] + b[quad[3]], a[quad[3]] + b[quad[2]]}
	slices.Sort(sums)
	return sums[2] - sums[1]
}

// Reaching yields each quadruple a, b, c, d within a component whose value, with
// diagonals ab and cd, is at least target > 0, along with that value.
func (m Matrix) Reaching(target int) iter.Seq2[[4]int32, int] {
	return func(yield func([4]int32, int) bool) {
		for a, fromA := range m {
			for b, fromB := range m[:a] {
				for c, fromC := range m[:a] {
					if fromA[b] < 0 || fromA[c] < 0 {
						continue
					}
					for d, cd := range fromC[:c] {
						value := fromA[b] + cd - max(fromA[c]+fromB[d], fromA[d]+fromB[c])
						if cd > 0 && value >= target && !yield([4]int32{int32(a), int32(b), int32(c), int32(d)}, value) {
							return
						}
					}
				}
			}
		}
	}
}

// Best returns 2δ, in O(n⁴) time.
func (m Matrix) Best() int {
	best := 0
	for _, value := range m.Reaching(1) {
		best = max(best, value)
	}
	return best
}

// Diameter returns the largest finite distance.
func (m Matrix) Diameter() int {
	longest := 0
	for _, row := range m {
		longest = max(longest, slices.Max(row))
	}
	return longest
}
