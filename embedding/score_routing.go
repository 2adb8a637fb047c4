package embedding

import (
	"math"
	"slices"

	"github.com/hyptool/hyptool/csr"
)

// router follows greedy routes (Boguñá, Papadopoulos and Krioukov, "Sustaining the Internet with hyperbolic
// mapping", 2010). Routes to one goal soon merge, so it remembers where each node's route ends.
type router struct {
	// ahead is the length of a node's route: +Inf if that fails, and NaN if it is not known.
	ahead []float64
	hops  []hop
}

// hop is a node on a route, and the length of the edge by which the route leaves it.
type hop struct {
	node   int32
	length float64
}

// route tallies the routes from some connected nodes to the goal, whose rows the worker holds.
func (w *worker) route(g *csr.Graph, goal int32, starts []int32, t *tally) {
	r := &w.router
	if r.ahead == nil {
		r.ahead = slices.Repeat([]float64{math.NaN()}, len(w.row))
	}
	r.ahead[goal] = 0
	r.hops = append(r.hops[:0], hop{node: goal})
	for _, start := range starts {
		// A pair at distance 0 has no stretch.
		if !isPair(w.lengths[start]) {
			continue
		}
		t.routes++
		length := r.follow(g, w.row, start, goal)
		if !math.IsInf(length, 1) {
			t.arrivals++
			t.stretches += length / w.lengths[start]
		}
	}
	for _, h := range r.hops {
		r.ahead[h.node] = math.NaN()
	}
}

// follow returns the length of one route. toGoal has the distances in the embedding.
func (r *router) follow(g *csr.Graph, toGoal []float64, start, goal int32) float64 {
	rows := adjacencyOf(g)
	first := len(r.hops)
	at := start
	for math.IsNaN(r.ahead[at]) {
		// If the route comes back here, it finds that it fails.
		r.ahead[at] = math.Inf(1)
		neighbors := rows.Neighbors(at)
		best, least := 0, math.Inf(1)
		for i, neighbor := range neighbors {
			// The goal goes before a neighbour in the same place.
			if toGoal[neighbor] < least || neighbor == goal {
				best, least = i, toGoal[neighbor]
			}
		}
		h := hop{node: at, length: 1}
		if g.Lengths() != nil {
			h.length = g.Lengths()[int(rows.Offsets[at])+best]
		}
		r.hops = append(r.hops, h)
		at = neighbors[best]
	}
	length := r.ahead[at]
	for _, h := range slices.Backward(r.hops[first:]) {
		length += h.length
		r.ahead[h.node] = length
	}
	return length
}
