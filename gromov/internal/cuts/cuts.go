// Package cuts finds a few vertices whose removal parts a graph into two large sides.
//
// The method is FlowCutter (Hamann and Strasser, "Graph bisection with Pareto optimization",
// 2018). Two sets of terminals start at two distant vertices. A maximum flow between them gives
// each a least cut. The set with less behind its cut takes all of that and one vertex of the cut,
// and the flow is made maximal again. So the cuts grow ever more even, and the time is that of
// two searches for each vertex in the largest.
package cuts

import (
	"context"
	"slices"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
)

// Side is where a vertex lies. No edge joins Left to Right.
type Side uint8

// The sides of a cut.
const (
	Right Side = iota
	Left
	Separator
)

// leastShare keeps a recursion shallow: each side has at least one vertex in so many.
const leastShare = 32

// Find returns the side of each vertex, for the cut with the most on its smaller side for each
// vertex of its separator. It returns nil if it finds no separator of up to most vertices, or ctx ends.
// The graph need not be connected.
func Find(ctx context.Context, g adjacency.Graph, most int) []Side {
	sides, start := byComponents(g)
	if sides != nil {
		return sides
	}
	c := newCutter(g, start)
	if c == nil {
		return nil
	}
	n := g.Vertices()
	var (
		best     cut
		bestGain float64
	)
	for ctx.Err() == nil && c.saturate(ctx, most) && float64(n/2) > bestGain*float64(c.flow) {
		grown := &c.ends[0]
		if len(c.ends[1].passed) < len(grown.passed) {
			grown = &c.ends[1]
		}
		grown.absorb()
		smaller := min(len(grown.passed), n-len(grown.passed)-len(grown.rim))
		if gain := float64(smaller) / float64(len(grown.rim)); smaller*leastShare >= n && gain > bestGain {
			// The terminals are only ever added to, so this prefix stays.
			best = cut{left: grown.terminals, separator: slices.Clone(grown.rim)}
			bestGain = gain
		}
		if 2*len(grown.passed) >= n || !grown.pierce() {
			break
		}
	}
	if bestGain == 0 || ctx.Err() != nil {
		return nil
	}
	return best.sides(n)
}

type cut struct{ left, separator []int32 }

func (c cut) sides(n int) []Side {
	sides := make([]Side, n)
	for _, v := range c.left {
		sides[v] = Left
	}
	for _, v := range c.separator {
		sides[v] = Separator
	}
	return sides
}

// byComponents parts a graph without a separator, if no component has nearly all of it. Otherwise
// it returns a vertex of that component.
func byComponents(g adjacency.Graph) (sides []Side, inLargest int32) {
	n := g.Vertices()
	seen, queue := make([]bool, n), make([]int32, 0, n)
	var components [][]int32
	for root := range int32(n) {
		if seen[root] {
			continue
		}
		first := len(queue)
		seen[root] = true
		queue = append(queue, root)
		for head := first; head < len(queue); head++ {
			for _, w := range g.Neighbors(queue[head]) {
				if !seen[w] {
					seen[w] = true
					queue = append(queue, w)
				}
			}
		}
		components = append(components, queue[first:])
	}
	slices.SortStableFunc(components, func(a, b []int32) int { return len(b) - len(a) })
	if largest := components[0]; 8*len(largest) > 7*n {
		return nil, largest[len(largest)-1]
	}
	var left, right []int32
	for _, members := range components {
		if len(left) <= len(right) {
			left = append(left, members...)
		} else {
			right = append(right, members...)
		}
	}
	return cut{left: left}.sides(n), 0
}
