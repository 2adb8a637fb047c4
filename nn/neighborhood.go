package nn

import (
	"context"
	"math"
	"slices"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/nn/internal/compute"
)

// Neighborhood says from which input rows each output row of a graph convolution
// gathers: those of the node and its neighbours, with the weights 1/√(deg v · deg w)
// of Kipf and Welling (2017). Degrees count the node itself.
type Neighborhood struct {
	inputs           int
	offsets, indices []int32
	weights, totals  []float32
}

// Neighborhoods prepares so many layers of convolution to give a row for each of the
// nodes, in their order. The first layer takes a row for each of the inputs, which are
// in rising order, and include the nodes no more steps away than there are layers. The
// results are those on the whole graph.
func Neighborhoods(
	ctx context.Context, g *csr.Graph, nodes []int32, layers int,
) (inputs []int32, hops []*Neighborhood, err error) {
	if err := checkRange("node", nodes, 0, g.NodeCount()); err != nil {
		return nil, nil, err
	}
	hops = make([]*Neighborhood, max(layers, 0))
	for layer := layers - 1; layer >= 0; layer-- {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		// A deep network would hold one near copy of the graph for each layer. So once a layer
		// after the second needs most of the nodes, it takes all, and those before it share one.
		takesAll := layer >= 2 && len(nodes) > g.NodeCount()/2
		hop, inputs := newNeighborhood(g, nodes, takesAll)
		hops[layer] = hop
		if slices.Equal(inputs, nodes) {
			for earlier := range layer {
				hops[earlier] = hop
			}
			break
		}
		nodes = inputs
	}
	return nodes, hops, nil
}

// newNeighborhood gathers for the nodes. Its inputs are they and their neighbours, or all nodes.
func newNeighborhood(g *csr.Graph, nodes []int32, takesAll bool) (_ *Neighborhood, inputs []int32) {
	offsets, neighbors := g.Adjacency()
	degree := func(v int32) float64 { return float64(offsets[v+1] - offsets[v] + 1) }
	entries := 0
	for _, v := range nodes {
		entries += int(degree(v))
	}
	h := &Neighborhood{
		offsets: make([]int32, 1, len(nodes)+1),
		indices: make([]int32, 0, entries),
		weights: make([]float32, 0, entries),
		totals:  make([]float32, len(nodes)),
	}
	for row, v := range nodes {
		h.indices = append(h.indices, v)
		h.indices = append(h.indices, neighbors[offsets[v]:offsets[v+1]]...)
		total := 0.0
		for _, w := range h.indices[h.offsets[row]:] {
			weight := float32(1 / math.Sqrt(degree(v)*degree(w)))
			h.weights = append(h.weights, weight)
			total += float64(weight)
		}
		h.offsets = append(h.offsets, int32(len(h.indices)))
		h.totals[row] = float32(total)
	}

	// The indices are nodes so far, and become rows of the input. rowOf first marks those in use.
	rowOf := make([]int32, g.NodeCount())
	for _, w := range h.indices {
		rowOf[w] = 1
	}
	for w, isInput := range rowOf {
		if isInput == 1 || takesAll {
			rowOf[w] = int32(len(inputs))
			inputs = append(inputs, int32(w))
		}
	}
	for i, w := range h.indices {
		h.indices[i] = rowOf[w]
	}
	h.inputs = len(inputs)
	return h, inputs
}

func (h *Neighborhood) check() {
	compute.Require(h != nil && h.offsets != nil, "a graph convolution needs one of the results of Neighborhoods")
}

// centres returns each node's own input row, which comes first among its entries.
func (h *Neighborhood) centres() []int32 {
	h.check()
	rows := make([]int32, len(h.totals))
	for row := range rows {
		rows[row] = h.indices[h.offsets[row]]
	}
	return rows
}

func (h *Neighborhood) matrix(p *Pass) compute.Sparse {
	h.check()
	if _, isKnown := p.hops[h]; !isKnown {
		p.hops[h] = p.graph.NewPattern(h.inputs, h.offsets, h.indices).Constant(h.weights)
	}
	return p.hops[h]
}

// hasNeighbors returns a column that is 0 for a node that gathers only from itself, and else 1.
func (h *Neighborhood) hasNeighbors(p *Pass) compute.Value {
	flags := make([]float32, len(h.totals))
	for row := range flags {
		flags[row] = float32(min(1, h.offsets[row+1]-h.offsets[row]-1))
	}
	return p.Constant(1, flags).value
}
