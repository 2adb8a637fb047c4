package matrixfree

import (
	"github.com/hyptool/hyptool/internal/graph/adjacency"
)

// walks looks for a triple's fourth corner without rows. Those cost a sweep for every few hundred
// triples, if the graph is too large to keep them.
//
// A fourth corner d that gives h ≥ goal has bd − cd ≤ ab − goal − ac. With the E of beyond, each v on a
// shortest path from b to d then has bv + E(v,c) ≤ ab − goal − ac. So a breadth-first search from b
// that visits only such vertices finds d at its true distance. The same holds for a.
type walks struct {
	graph adjacency.Graph
	// goal is at most the target.
	goal int
	// A search gives up after mostArcs.
	mostArcs int
}

// newWalks returns nil if rows are the cheaper. known is the best value so far.
func (s *solver[T]) newWalks(target, known int) *walks {
	// Near misses supply most witnesses, but those that fall further short would make the searches long.
	const mostShortfall = 2
	// So many arcs take about as long as a pass over three rows. A walk on com-amazon has a tenth as many.
	const verticesPerArc, leastArcs = 64, 64
	n := s.Graph.Vertices()
	if s.rows.capacity >= n {
		return nil
	}
	return &walks{
		graph:    s.Graph,
		goal:     min(target, max(known+1, target-mostShortfall)),
		mostArcs: max(n/verticesPerArc, leastArcs),
	}
}

// mayHaveFourth reports whether a triple has a fourth corner that reaches the goal, or the search gave up.
func (w *walks) mayHaveFourth(s *sides, a, b int32, ab, lane int) bool {
	ac, bc := s.planes.At(int(a), lane), s.planes.At(int(b), lane)
	fromA := w.from(a, ab-w.goal-bc, s.beyond, lane)
	if fromA == nil {
		return true
	}
	fromB := w.from(b, ab-w.goal-ac, s.beyond, lane)
	for d, bd := range fromB {
		if ad, ok := fromA[d]; ok && ab+s.planes.At(int(d), lane)-max(ac+bd, ad+bc) >= w.goal {
			return true
		}
	}
	return fromB == nil
}

// from returns the distances from start that are at most limit − E, or nil if it gives up.
func (w *walks) from(start int32, limit int, beyond *beyond, lane int) map[int32]int {
	distance, arcs := map[int32]int{start: 0}, 0
	for queue := []int32{start}; len(queue) > 0; queue = queue[1:] {
		arcs += w.graph.Degree(queue[0])
		if arcs > w.mostArcs {
			return nil
		}
		next := distance[queue[0]] + 1
		for _, v := range w.graph.Neighbors(queue[0]) {
			if next+beyond.at(v, lane) > limit {
				continue
			}
			if _, isKnown := distance[v]; !isKnown {
				distance[v] = next
				queue = append(queue, v)
			}
		}
	}
	return distance
}
