package generators

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
)

// RandomTree draws uniformly from all labelled trees, by way of a Prüfer sequence, and
// then joins extraEdges more pairs, drawn uniformly from the rest. A seed gives the same
// tree beneath for any number of extra edges. All draws are integers.
func RandomTree(ctx context.Context, nodes, extraEdges int, options Options) (*csr.Graph, error) {
	if err := cmp.Or(atLeast("nodes", nodes, 1), atLeast("extra-edges", extraEdges, 0)); err != nil {
		return nil, err
	}
	extra := float64(extraEdges)
	if room := pairsOf(nodes - 1); extra > room {
		return nil, fault.Unusablef("extra-edges is %d: a tree of %d nodes has room for %.0f", extraEdges, nodes, max(room, 0))
	}
	d, err := options.begin(ctx, size{float64(nodes), float64(nodes-1) + extra, bytesPerMember * extra})
	if err != nil {
		return nil, err
	}
	rng := options.random("tree")
	if nodes > 1 {
		d.span(rng)
	}
	d.sprinkle(rng, extraEdges)
	return d.graph()
}

// span decodes a random Prüfer sequence: each entry is joined to the lowest leaf left.
func (d *draft) span(rng *rand.Rand) {
	sequence, toCome := make([]int32, d.nodes-2), make([]int32, d.nodes)
	for i := 0; i < len(sequence) && d.isAlive(); i++ {
		sequence[i] = int32(rng.IntN(d.nodes))
		toCome[sequence[i]]++
	}
	// A leaf that appears behind the scan is the lowest, so the scan never goes back.
	scanned := slices.Index(toCome, 0)
	leaf := scanned
	for i := 0; i < len(sequence) && d.isAlive(); i++ {
		v := int(sequence[i])
		d.join(leaf, v)
		toCome[v]--
		if toCome[v] == 0 && v < scanned {
			leaf = v
		} else {
			scanned += 1 + slices.Index(toCome[scanned+1:], 0)
			leaf = scanned
		}
	}
	d.join(leaf, d.nodes-1)
}

// BalancedTree returns the tree in which every node above the given depth has branching
// children. Nodes are numbered level by level: the root is 0, at depth 0, and the parent
// of v is ⌊(v − 1) / branching⌋. With a branching of 1 it is a path.
func BalancedTree(ctx context.Context, branching, depth int, options Options) (*csr.Graph, error) {
	if err := cmp.Or(atLeast("branching", branching, 1), atLeast("depth", depth, 0)); err != nil {
		return nil, err
	}
	nodes := balancedNodes(branching, depth)
	d, err := options.begin(ctx, size{nodes: nodes, edges: nodes - 1})
	if err != nil {
		return nil, err
	}
	for v := 1; v < d.nodes && d.isAlive(); v++ {
		d.join((v-1)/branching, v)
	}
	return d.graph()
}

// balancedNodes stops counting once it is past what a graph can hold.
func balancedNodes(branching, depth int) float64 {
	if branching == 1 {
		return float64(depth) + 1
	}
	nodes := 1.0
	for ; depth > 0 && nodes <= adjacency.MaxEdges; depth-- {
		nodes = nodes*float64(branching) + 1
	}
	return nodes
}
