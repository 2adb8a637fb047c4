package hypgorgonia

import (
	"fmt"
	"hash/fnv"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/graph"
	"gorgonia.org/gorgonia"
)

// Adjacency is the sparse matrix of a graph convolution (Kipf and Welling, 2017). It has
// 1/√(deg v · deg w) where v and w are neighbours or the same node. Degrees count the node itself.
type Adjacency struct {
	// neighborhoods has the columns of each row's entries.
	neighborhoods [][]int
	// name tells the matrix from those of other graphs.
	name string
}

// NewAdjacency returns the matrix of a graph, such as a csr.Graph. Its rows are the nodes in the
// rising order of their IDs. Loops and the weights of edges are ignored.
func NewAdjacency(g graph.Undirected) *Adjacency {
	var ids []int64
	for nodes := g.Nodes(); nodes.Next(); {
		ids = append(ids, nodes.Node().ID())
	}
	slices.Sort(ids)
	a := &Adjacency{}
	fingerprint := fnv.New64a()
	for row, id := range ids {
		columns := []int{row}
		for neighbors := g.From(id); neighbors.Next(); {
			column, _ := slices.BinarySearch(ids, neighbors.Node().ID())
			columns = append(columns, column)
		}
		slices.Sort(columns)
		columns = slices.Compact(columns)
		a.neighborhoods = append(a.neighborhoods, columns)
		fmt.Fprint(fingerprint, columns)
	}
	a.name = fmt.Sprintf("adjacency %x", fingerprint.Sum64())
	return a
}

// Mul gives the ordinary product of the matrix with x, as a Euclidean graph convolution needs.
func (a *Adjacency) Mul(x *gorgonia.Node) (*gorgonia.Node, error) {
	return Ball{}.build("Adjacency.Mul", gorgonia.Nodes{x}, func(c *call) *gorgonia.Node {
		return c.giveMatrix(a.product(c.matrix(x)))
	})
}

func (a *Adjacency) product(x term) term {
	require(a != nil, "the adjacency is nil")
	require(x.rows == len(a.neighborhoods), "there are %d rows for a graph of %d nodes", x.rows, len(a.neighborhoods))
	// The matrix is symmetric.
	return x.linear(a.name, x.size, func(m matrix) matrix {
		out := zeros(m.size)
		for v, neighborhood := range a.neighborhoods {
			for _, w := range neighborhood {
				degrees := float64(len(neighborhood)) * float64(len(a.neighborhoods[w]))
				floats.AddScaled(out.row(v), 1/math.Sqrt(degrees), m.row(w))
			}
		}
		return out
	}).apply()
}
