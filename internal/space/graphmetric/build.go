package graphmetric

import "github.com/hyptool/hyptool/csr"

// WithLengths returns the graph of so many nodes in which edges[i] has lengths[i]. The ends of the edges
// are the nodes' IDs, provided that the names differ.
func WithLengths(nodes int, name func(id int64) string, edges [][2]int32, lengths []float64) (*csr.Graph, error) {
	var builder csr.Builder
	for id := range int64(nodes) {
		if _, err := builder.AddNode(name(id)); err != nil {
			return nil, err
		}
	}
	for i, edge := range edges {
		if err := builder.AddEdgeWithLength(name(int64(edge[0])), name(int64(edge[1])), lengths[i]); err != nil {
			return nil, err
		}
	}
	return builder.Graph(), nil
}
