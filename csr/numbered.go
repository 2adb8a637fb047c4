package csr

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// Numbered returns the graph of so many nodes, each named by its ID, with the given
// edges less loops and repeats. It is quicker than a Builder, and takes less memory.
func Numbered(nodes int, edges [][2]int32) (*Graph, error) {
	if nodes < 0 || max(nodes, len(edges)) > limit {
		return nil, fmt.Errorf("csr: a graph holds 0 to %d nodes and edges, not %d and %d", limit, nodes, len(edges))
	}
	for _, edge := range edges {
		if min(edge[0], edge[1]) < 0 || int(max(edge[0], edge[1])) >= nodes {
			return nil, fmt.Errorf("csr: the edge %v has an end that is not among the %d nodes", edge, nodes)
		}
	}
	// Threads share the edges by pieces.
	const pieceSize = 1 << 14
	pieces := slices.Collect(slices.Chunk(edges, pieceSize))
	rows := adjacency.FromEdgesInPlace(parallel.NewTeam(0), nodes, pieces...)
	return numbered(rows), nil
}

// FromAdjacency returns the graph whose Adjacency is these arrays, which it keeps, with each node named by
// its ID. It fails unless each row rises, lacks its own node, and has every edge that another has to it.
func FromAdjacency(offsets, neighbors []int32) (*Graph, error) {
	nodes := len(offsets) - 1
	if nodes < 0 || nodes > limit || offsets[0] != 0 || int(offsets[nodes]) != len(neighbors) || !slices.IsSorted(offsets) {
		return nil, errors.New("csr: the offsets do not divide the neighbours into rows")
	}
	// Going through the nodes in order, each is the next unmatched neighbour of all its higher ones.
	unmatched := slices.Clone(offsets[:nodes])
	for node := range int32(nodes) {
		previous := node
		for _, higher := range neighbors[unmatched[node]:offsets[node+1]] {
			if higher <= previous || int(higher) >= nodes ||
				unmatched[higher] == offsets[higher+1] || neighbors[unmatched[higher]] != node {
				return nil, fmt.Errorf("csr: the row of node %d is out of order, or does not match the others", node)
			}
			unmatched[higher]++
			previous = higher
		}
	}
	return numbered(adjacency.Graph{Offsets: offsets, Targets: neighbors}), nil
}

func numbered(rows adjacency.Graph) *Graph {
	nodes := rows.Vertices()
	names := nameList{make([]byte, 0, nodes*len(strconv.Itoa(nodes))), make([]int, nodes)}
	for id := range nodes {
		names.text = strconv.AppendInt(names.text, int64(id), 10)
		names.ends[id] = len(names.text)
	}
	return &Graph{rows: rows, names: names, isNumbered: true}
}

// IsNumbered reports whether the graph came from Numbered or FromAdjacency, so that each node's name is its ID.
func (g *Graph) IsNumbered() bool { return g.isNumbered }
