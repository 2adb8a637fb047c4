package embedding

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/embedding/internal/hierarchy"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/graph/nodename"
	"github.com/hyptool/hyptool/internal/learning/pointset"
	"github.com/hyptool/hyptool/internal/space/graphmetric"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// Embedding is a point for each node of a graph, together with the graph. It is safe for concurrent
// use. Nodes have the IDs of the graph, and any other ID causes a panic.
type Embedding struct {
	// Notices say what was doubtful or left out in making it, for the user to read. They are not stored.
	Notices []string

	method string
	graph  *csr.Graph
	points pointset.Set
	// hierarchy, if it is one, has the edges of the graph.
	hierarchy *hierarchy.Hierarchy
	// tree has each node's parent in the forest that Sarkar's construction followed, or −1.
	tree []int32
	// data is the points or distances, if those were embedded. The graph then has only their names.
	data metric.Space
	// hidden is what Options.Holdout took out of the graph. It is not stored.
	hidden    *hidden
	isPartial bool
}

// nodesPerTask is how many nodes, or pairs of them, a thread takes at a time. It changes no result.
const nodesPerTask = 256

// Description says what an embedding is, in the words of Options.
type Description struct {
	Method      string `json:"method"`
	Space       string `json:"space"`
	Dim         int    `json:"dim"`
	IsHierarchy bool   `json:"hierarchy"`
	Nodes       int    `json:"nodes"`
	Edges       int    `json:"edges"`
	// Radius is the distance of the farthest point from the origin.
	Radius float64 `json:"radius"`
}

// Describe takes time linear in the number of nodes.
func (e *Embedding) Describe() Description {
	shape := e.points.Shape()
	return Description{
		Method:      e.method,
		Space:       string(shape.Space),
		Dim:         shape.Dim,
		IsHierarchy: e.hierarchy != nil,
		Nodes:       e.graph.NodeCount(),
		Edges:       e.graph.EdgeCount(),
		Radius:      pointset.Reach(e.points),
	}
}

// IsPartial reports whether its training was cut short.
func (e *Embedding) IsPartial() bool { return e.isPartial }

// Graph returns the graph, which has the nodes' names. That of a hierarchy joins children to their
// parents, and not to further ancestors. That of points or distances has no edges.
func (e *Embedding) Graph() *csr.Graph { return e.graph }

// Node returns the ID of the node with that name, or an error that suggests some. It takes linear time.
// Another spelling will do, as for the readers: one that differs in NFC or blanks, or 3.0 for 3.
func (e *Embedding) Node(name string) (int64, error) {
	const mostSuggested = 5
	var alike []string
	for id := range int64(e.graph.NodeCount()) {
		other := e.graph.Name(id)
		if other == name {
			return id, nil
		}
		if len(alike) < mostSuggested && len(other) >= len(name) && strings.EqualFold(other[:len(name)], name) {
			alike = append(alike, other)
		}
	}
	if id, found := nodename.NewIndex(e.graph.NodeCount(), e.graph.Name).Find(name); found {
		return int64(id), nil
	}
	if len(alike) > 0 {
		return 0, fault.Unusablef("there is no node %.60q, but there are %.60q", name, alike)
	}
	return 0, fault.Unusablef("there is no node %.60q", name)
}

// Distance returns the distance between the points of two nodes.
func (e *Embedding) Distance(a, b int64) float64 { return e.points.Distance(int32(a), int32(b)) }

// Neighbor is a node at a distance from another.
type Neighbor struct {
	Node     int64
	Distance float64
}

// Nearest returns so many of the other nodes, or all if there are fewer, the nearest first.
func (e *Embedding) Nearest(node int64, count int) []Neighbor {
	all := make([]Neighbor, e.graph.NodeCount())
	parallel.NewTeam(0).Ranges(len(all), nodesPerTask, func(from, to int) {
		for other := int64(from); other < int64(to); other++ {
			all[other] = Neighbor{Node: other, Distance: e.Distance(node, other)}
		}
	})
	all = slices.Delete(all, int(node), int(node)+1)
	slices.SortFunc(all, func(a, b Neighbor) int {
		return cmp.Or(cmp.Compare(a.Distance, b.Distance), cmp.Compare(a.Node, b.Node))
	})
	return all[:min(max(count, 0), len(all))]
}

func adjacencyOf(g *csr.Graph) adjacency.Graph {
	offsets, targets := g.Adjacency()
	return adjacency.Graph{Offsets: offsets, Targets: targets}
}

// lengthOf is 1 in a graph without lengths.
func lengthOf(g *csr.Graph, edge [2]int32) float64 {
	length, _ := g.Weight(int64(edge[0]), int64(edge[1]))
	return length
}

// subgraph returns the nodes of g with those edges, which keep their lengths.
func subgraph(g *csr.Graph, edges [][2]int32) (*csr.Graph, error) {
	var lengths []float64
	if g.Lengths() != nil {
		for _, edge := range edges {
			lengths = append(lengths, lengthOf(g, edge))
		}
	}
	return newGraph(g.NodeCount(), g.Name, edges, lengths)
}

// newGraph takes nil lengths for a graph without. It refuses repeated names, and ends that are no nodes.
func newGraph(nodes int, name func(id int64) string, edges [][2]int32, lengths []float64) (*csr.Graph, error) {
	g, err := csr.Numbered(nodes, edges)
	if err == nil {
		g, err = g.Renamed(name)
	}
	if err != nil || lengths == nil {
		return g, err
	}
	return graphmetric.WithLengths(nodes, name, edges, lengths)
}

// edges lists each edge once: child first in a hierarchy.
func (e *Embedding) edges() [][2]int32 {
	if e.hierarchy != nil {
		return e.hierarchy.Rows()
	}
	return adjacencyOf(e.graph).EdgeList()
}

// treeEdges lists the edges of e.tree, child first.
func (e *Embedding) treeEdges() (edges [][2]int32) {
	for child, parent := range e.tree {
		if parent >= 0 {
			edges = append(edges, [2]int32{int32(child), parent})
		}
	}
	return edges
}
