package csr

import (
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
	names := nameList{make([]byte, 0, nodes*len(strconv.Itoa(nodes))), make([]int, nodes)}
	for id := range nodes {
		names.text = strconv.AppendInt(names.text, int64(id), 10)
		names.ends[id] = len(names.text)
	}
	// Threads share the edges by pieces.
	const pieceSize = 1 << 14
	pieces := slices.Collect(slices.Chunk(edges, pieceSize))
	rows := adjacency.FromEdgesInPlace(parallel.NewTeam(0), nodes, pieces...)
	return &Graph{rows: rows, names: names, isNumbered: true}, nil
}

// IsNumbered reports whether the graph came from Numbered, so that each node's name is its ID.
func (g *Graph) IsNumbered() bool { return g.isNumbered }
