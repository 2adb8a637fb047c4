// Package csr is hyptool's graph type: undirected, simple and immutable, with
// named nodes and optional edge lengths, stored as compressed sparse rows.
//
// A Graph is a gonum graph.Undirected whose node IDs run from 0, in the order in
// which the nodes were added. It takes 8 bytes an edge, or 24 with lengths.
package csr

import (
	"fmt"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
	"gonum.org/v1/gonum/graph/simple"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
)

// Graph is an undirected graph without loops or repeated edges. It is safe for
// concurrent use. The zero value has no nodes.
type Graph struct {
	rows  adjacency.Graph
	names nameList
	// lengths is nil, or parallel to rows.Targets.
	lengths []float64
	// isNumbered says that each name is known to be its node's ID.
	isNumbered bool
}

var (
	_ graph.Undirected         = (*Graph)(nil)
	_ graph.WeightedUndirected = (*Graph)(nil)
)

// NodeCount returns the number of nodes.
func (g *Graph) NodeCount() int { return g.rows.Vertices() }

// EdgeCount returns the number of edges.
func (g *Graph) EdgeCount() int { return g.rows.Edges() }

// Name returns the name of a node, or "" if there is no such node.
func (g *Graph) Name(id int64) string {
	if !g.has(id) {
		return ""
	}
	return string(g.names.at(int32(id)))
}

// Adjacency returns the graph's own arrays, which must not be changed. The
// neighbours of node v are neighbors[offsets[v]:offsets[v+1]], in rising order.
func (g *Graph) Adjacency() (offsets, neighbors []int32) { return g.rows.Offsets, g.rows.Targets }

func (g *Graph) has(id int64) bool { return 0 <= id && id < int64(g.NodeCount()) }

// Node returns the node with the given ID, or nil.
func (g *Graph) Node(id int64) graph.Node {
	if !g.has(id) {
		return nil
	}
	return simple.Node(id)
}

// Nodes returns all nodes, in the order of their IDs.
func (g *Graph) Nodes() graph.Nodes {
	if g.NodeCount() == 0 {
		return graph.Empty
	}
	return iterator.NewImplicitNodes(0, g.NodeCount(), func(id int) graph.Node { return simple.Node(id) })
}

// From returns the neighbours of a node, in the order of their IDs.
func (g *Graph) From(id int64) graph.Nodes {
	if !g.has(id) || g.rows.Degree(int32(id)) == 0 {
		return graph.Empty
	}
	neighbors := g.rows.Neighbors(int32(id))
	return iterator.NewImplicitNodes(0, len(neighbors), func(i int) graph.Node { return simple.Node(neighbors[i]) })
}

// HasEdgeBetween reports whether two nodes share an edge.
func (g *Graph) HasEdgeBetween(xid, yid int64) bool {
	return g.has(xid) && g.has(yid) && g.rows.Adjacent(int32(xid), int32(yid))
}

// Edge returns the edge between two nodes, or nil.
func (g *Graph) Edge(uid, vid int64) graph.Edge {
	if !g.HasEdgeBetween(uid, vid) {
		return nil
	}
	return simple.Edge{F: simple.Node(uid), T: simple.Node(vid)}
}

// EdgeBetween is the same as Edge.
func (g *Graph) EdgeBetween(xid, yid int64) graph.Edge { return g.Edge(xid, yid) }

// Renamed returns the same graph, sharing its arrays, with the name that the function
// gives each node. It fails if two nodes would have one name.
func (g *Graph) Renamed(name func(id int64) string) (*Graph, error) {
	var names nameIndex
	// A few scattered numbers would each get a page of their own.
	isSmall := g.NodeCount() < pageSize
	for id := range int64(g.NodeCount()) {
		text := bytesOf(name(id))
		var found int32
		if isSmall {
			found = names.idIn(names.textSlot(text), text)
		} else {
			found = names.id(text)
		}
		if int64(found) != id {
			return nil, fmt.Errorf("csr: two nodes are named %.60q", text)
		}
	}
	return &Graph{rows: g.rows, names: names.nameList, lengths: g.lengths}, nil
}
