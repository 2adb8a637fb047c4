package loaders

import (
	"context"

	"github.com/hyptool/hyptool/csr"
)

// ReadPairs reads a file with two nodes of a graph in each row, in any form that an edge
// list may have. Unlike ReadGraph, it keeps the rows' order, and loops and repeats.
func ReadPairs(ctx context.Context, path string, g *csr.Graph) ([][2]int32, error) {
	ids := make(map[string]int32, g.NodeCount())
	for id := range g.NodeCount() {
		ids[g.Name(int64(id))] = int32(id)
	}
	pairs, err := readFile(ctx, path, Options{As: "graph"}, func(s source) (*[][2]int32, error) {
		var pairs [][2]int32
		c := newCollector(s)
		c.divert = func(line int, from, to []byte) error {
			var pair [2]int32
			for end, name := range [2][]byte{from, to} {
				id, isKnown := ids[view(name)]
				if !isKnown {
					id, isKnown = ids[withoutZeroFraction(view(name))]
				}
				if !isKnown {
					return errorAt(line, "the graph has no node %.60q", name)
				}
				pair[end] = id
			}
			pairs = append(pairs, pair)
			return c.hold(0)
		}
		if err := c.read(); err != nil {
			return nil, err
		}
		if len(pairs) == 0 {
			return nil, errorAt(0, "there are no pairs: give two nodes on each line")
		}
		return &pairs, nil
	})
	if err != nil {
		return nil, err
	}
	return *pairs, nil
}
