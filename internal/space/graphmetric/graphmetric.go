// Package graphmetric turns any gonum graph into the bare form that the algorithms take, and bare edges into a graph.
package graphmetric

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/graph"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// Network is a graph, or part of one, with the lengths and IDs that its user gave.
type Network struct {
	adjacency.Graph
	// Lengths is parallel to Targets, or nil if distances count edges.
	Lengths []float64
	// IDs holds each vertex's node ID, or is nil if they are the same.
	IDs []int64
}

// ID returns the node ID of v.
func (n Network) ID(v int32) int64 {
	if n.IDs == nil {
		return int64(v)
	}
	return n.IDs[v]
}

// Vertex is the inverse of ID.
func (n Network) Vertex(id int64) (v int32, found bool) {
	if n.IDs == nil {
		return int32(id), 0 <= id && id < int64(n.Vertices())
	}
	position, found := slices.BinarySearch(n.IDs, id)
	return int32(position), found
}

// From numbers the nodes by rising ID, so that the order in which a graph lists them
// does not matter. A bad length gives a *metric.Flaw.
func From(g graph.Undirected, weighted bool, team *parallel.Team) (n Network, err error) {
	compact, isCompact := g.(*csr.Graph)
	switch {
	case g == nil || isCompact && compact == nil:
		return n, errors.New("the graph is nil")
	case isCompact:
		n.Offsets, n.Targets = compact.Adjacency()
		if weighted {
			n.Lengths = compact.Lengths()
		}
	default:
		n, err = copyOf(g, team)
		if err == nil && weighted {
			n.Lengths, err = n.lengthsIn(g)
		}
	}
	if err != nil || n.Lengths == nil {
		return n, err
	}
	return n, metric.CheckLengths(n.Graph, n.Lengths, n.ID)
}

// Namer returns the function that names the nodes of g, which may be nil: the given one if
// there is one, or else the graph's own, or else one that writes IDs.
func Namer(g graph.Graph, given func(id int64) string) func(id int64) string {
	if given != nil {
		return given
	}
	if named, ok := g.(*csr.Graph); ok && named != nil {
		return named.Name
	}
	return func(id int64) string { return strconv.FormatInt(id, 10) }
}

func copyOf(g graph.Undirected, team *parallel.Team) (n Network, err error) {
	for nodes := g.Nodes(); nodes.Next(); {
		n.IDs = append(n.IDs, nodes.Node().ID())
	}
	slices.Sort(n.IDs)
	number := make(map[int64]int32, len(n.IDs))
	for v, id := range n.IDs {
		number[id] = int32(v)
	}
	var edges [][2]int32
	for v, id := range n.IDs {
		for neighbors := g.From(id); neighbors.Next(); {
			other := neighbors.Node().ID()
			w, known := number[other]
			if !known {
				return n, fmt.Errorf("node %d has a neighbour, %d, that is not in the graph", id, other)
			}
			if int32(v) < w {
				edges = append(edges, [2]int32{int32(v), w})
			}
		}
		if max(len(n.IDs), len(edges)) > adjacency.MaxEdges {
			return n, fmt.Errorf("the graph has more than %d nodes or edges", adjacency.MaxEdges)
		}
	}
	n.Graph = adjacency.FromEdges(team, len(n.IDs), edges)
	return n, nil
}

func (n Network) lengthsIn(g graph.Undirected) ([]float64, error) {
	weighted, ok := g.(graph.Weighted)
	if !ok {
		return nil, fmt.Errorf("lengths were asked for, but a %T has no weights", g)
	}
	lengths := make([]float64, 0, len(n.Targets))
	for v := range int32(n.Vertices()) {
		for _, w := range n.Neighbors(v) {
			length, _ := weighted.Weight(n.ID(min(v, w)), n.ID(max(v, w)))
			lengths = append(lengths, length)
		}
	}
	return lengths, nil
}

// Length returns the length of the edge between v and w.
func (n Network) Length(v, w int32) float64 {
	position, _ := slices.BinarySearch(n.Neighbors(v), w)
	return n.Lengths[int(n.Offsets[v])+position]
}

// Space returns the distances of a connected network. See metric.NewHops for memory.
func (n Network) Space(memory int64) metric.Space {
	if n.Lengths == nil {
		return metric.NewHops(n.Graph, memory)
	}
	return &metric.Paths{Graph: n.Graph, Lengths: n.Lengths}
}
