package treefit

import (
	"strconv"
	"strings"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/space/graphmetric"
	"github.com/hyptool/hyptool/treefit/internal/shape"
)

// Tree is a tree for each component of the data. Its first nodes are the data's, by rising ID, and they
// may lie inside it. The others are inner nodes, with three or more branches each. A branch has
// length 0 only between two of the data's nodes. Which node is the root means nothing.
type Tree struct {
	DataNodes int
	// Parents has −1 for a root. Lengths has the length of each node's branch to its parent.
	Parents []int32
	Lengths []float64

	// ids is nil if the data's IDs count from 0.
	ids  []int64
	name func(id int64) string
}

func newTree(t shape.Tree, ids []int64, name func(id int64) string) *Tree {
	return &Tree{DataNodes: t.Points, Parents: t.Parents, Lengths: t.Lengths, ids: ids, name: name}
}

// ID returns the ID that one of the first DataNodes nodes has in the data.
func (t *Tree) ID(node int) int64 {
	if t.ids == nil {
		return int64(node)
	}
	return t.ids[node]
}

// Graph returns the tree as a graph with lengths, whose IDs are the nodes' numbers. The data's nodes keep
// their names, which must differ. The others are inner1, inner2 and so on, with as many underscores
// before that as keep them apart from the data's.
func (t *Tree) Graph() (*csr.Graph, error) {
	names := t.names()
	var edges [][2]int32
	var lengths []float64
	for node, parent := range t.Parents {
		if parent != shape.None {
			edges = append(edges, [2]int32{int32(node), parent})
			lengths = append(lengths, t.Lengths[node])
		}
	}
	g, err := graphmetric.WithLengths(len(names), func(id int64) string { return names[id] }, edges, lengths)
	if err == nil && g.NodeCount() < len(names) {
		return nil, fault.Unusablef("two nodes have the same name: give each its own")
	}
	return g, err
}

func (t *Tree) names() []string {
	const inner = "inner"
	names := make([]string, len(t.Parents))
	underscores := 0
	for node := range t.DataNodes {
		names[node] = strconv.FormatInt(t.ID(node), 10)
		if t.name != nil {
			names[node] = t.name(t.ID(node))
		}
		if rest := strings.TrimLeft(names[node], "_"); strings.HasPrefix(rest, inner) {
			underscores = max(underscores, len(names[node])-len(rest)+1)
		}
	}
	prefix := strings.Repeat("_", underscores) + inner
	for i := range names[t.DataNodes:] {
		names[t.DataNodes+i] = prefix + strconv.Itoa(i+1)
	}
	return names
}
