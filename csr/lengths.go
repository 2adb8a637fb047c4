package csr

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/simple"
)

// Lengths returns the graph's own array of edge lengths, which must not be changed,
// or nil if it has none. It is parallel to the neighbours that Adjacency returns.
// Every length is finite and not negative.
func (g *Graph) Lengths() []float64 { return g.lengths }

// Weight returns the length of the edge between two nodes, which is 1 in a graph
// without lengths. As gonum expects, it is 0 from a node to itself, and +Inf with
// ok false where there is no edge.
func (g *Graph) Weight(xid, yid int64) (length float64, ok bool) {
	if !g.has(xid) || !g.has(yid) {
		return math.Inf(1), false
	}
	switch at, found := g.arc(int32(xid), int32(yid)); {
	case xid == yid:
		return 0, true
	case !found:
		return math.Inf(1), false
	case g.lengths == nil:
		return 1, true
	default:
		return g.lengths[at], true
	}
}

// WeightedEdge returns the edge between two nodes with its length, or nil.
func (g *Graph) WeightedEdge(uid, vid int64) graph.WeightedEdge {
	length, ok := g.Weight(uid, vid)
	if !ok || uid == vid {
		return nil
	}
	return simple.WeightedEdge{F: simple.Node(uid), T: simple.Node(vid), W: length}
}

// WeightedEdgeBetween is the same as WeightedEdge.
func (g *Graph) WeightedEdgeBetween(xid, yid int64) graph.WeightedEdge {
	return g.WeightedEdge(xid, yid)
}

// arc returns the position of v in the row of u, among all rows.
func (g *Graph) arc(u, v int32) (at int, found bool) {
	at, found = slices.BinarySearch(g.rows.Neighbors(u), v)
	return int(g.rows.Offsets[u]) + at, found
}

// setLengths gives each edge the least of its lengths. Edges past the last have 1.
func (g *Graph) setLengths(pieces [][][2]int32, lengths []float64) {
	g.lengths = slices.Repeat([]float64{math.Inf(1)}, len(g.rows.Targets))
	for _, edges := range pieces {
		for _, e := range edges {
			length := 1.0
			if len(lengths) > 0 {
				length, lengths = lengths[0], lengths[1:]
			}
			if at, found := g.arc(e[0], e[1]); found && length < g.lengths[at] {
				back, _ := g.arc(e[1], e[0])
				g.lengths[at], g.lengths[back] = length, length
			}
		}
	}
}
