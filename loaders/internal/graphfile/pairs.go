package graphfile

import (
	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/internal/graph/nodename"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

// PairsReader reads pairs of the nodes of g, as loaders.ReadPairs does.
func PairsReader(g *csr.Graph) stream.ContentReader[[][2]int32] {
	nodes := nodename.NewIndex(g.NodeCount(), g.Name)
	return func(s stream.Source) (*[][2]int32, error) {
		var pairs [][2]int32
		c := newCollector(s)
		c.divert = func(line int, from, to []byte) error {
			var pair [2]int32
			for end, name := range [2][]byte{from, to} {
				id, isKnown := FindNode(nodes, name)
				if !isKnown {
					return problem.At(line, "the graph has no node %.60q", name)
				}
				pair[end] = id
			}
			pairs = append(pairs, pair)
			return c.hold(0)
		}
		if err := c.read(); err != nil {
			return nil, err
		}
		for _, row := range c.tagged {
			if _, isNode := nodes.Find(row.first); isNode {
				return nil, problem.At(row.line, "the node %.60q starts the line as a comment would: quote it", row.first)
			}
		}
		if len(pairs) == 0 {
			return nil, problem.At(0, "there are no pairs: give two nodes on each line")
		}
		return &pairs, nil
	}
}

// FindNode finds a node by its name as a table may spell it.
func FindNode(nodes *nodename.Index, name []byte) (id int32, isKnown bool) {
	id, isKnown = nodes.Find(stream.View(name))
	if !isKnown {
		id, isKnown = nodes.Find(table.WithoutZeroFraction(stream.View(name)))
	}
	if !isKnown && len(name) > 1 && name[0] == '\'' {
		// Our own tables guard a name that a spreadsheet would run.
		id, isKnown = nodes.Find(stream.View(name[1:]))
	}
	return id, isKnown
}
