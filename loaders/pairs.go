package loaders

import (
	"context"
	"io"

	"github.com/hyptool/hyptool/csr"
)

// ReadPairs reads a file with two nodes of a graph in each row, in any form that an edge
// list may have. Unlike ReadGraph, it keeps the rows' order, and loops and repeats.
func ReadPairs(ctx context.Context, path string, g *csr.Graph) ([][2]int32, error) {
	return orNoPairs(readFile(ctx, path, Options{As: "graph"}, pairsReader(g)))
}

// ReadPairsFrom is ReadPairs for a stream.
func ReadPairsFrom(ctx context.Context, r io.Reader, g *csr.Graph) ([][2]int32, error) {
	return orNoPairs(readStream(ctx, r, Options{As: "graph"}, pairsReader(g)))
}

func orNoPairs(pairs *[][2]int32, err error) ([][2]int32, error) {
	if err != nil {
		return nil, err
	}
	return *pairs, nil
}

func pairsReader(g *csr.Graph) contentReader[[][2]int32] {
	ids := make(map[string]int32, g.NodeCount())
	for id := range g.NodeCount() {
		ids[g.Name(int64(id))] = int32(id)
	}
	return func(s source) (*[][2]int32, error) {
		var pairs [][2]int32
		c := newCollector(s)
		c.divert = func(line int, from, to []byte) error {
			var pair [2]int32
			for end, name := range [2][]byte{from, to} {
				id, isKnown := ids[view(name)]
				if !isKnown {
					id, isKnown = ids[withoutZeroFraction(view(name))]
				}
				if !isKnown && len(name) > 1 && name[0] == '\'' {
					// Our own tables guard a name that a spreadsheet would run.
					id, isKnown = ids[view(name[1:])]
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
	}
}
