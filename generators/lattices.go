package generators

import (
	"cmp"
	"context"

	"github.com/hyptool/hyptool/csr"
)

// Grid returns the square lattice, with no diagonals and no wrapping. Nodes are numbered
// row by row. Its δ is min(rows, columns) − 1.
func Grid(ctx context.Context, rows, columns int, options Options) (*csr.Graph, error) {
	if err := cmp.Or(atLeast("rows", rows, 1), atLeast("columns", columns, 1)); err != nil {
		return nil, err
	}
	nodes := float64(rows) * float64(columns)
	d, err := options.begin(ctx, size{nodes: nodes, edges: 2*nodes - float64(rows) - float64(columns)})
	if err != nil {
		return nil, err
	}
	for v := 0; v < d.nodes && d.isAlive(); v++ {
		if v%columns > 0 {
			d.join(v-1, v)
		}
		if v >= columns {
			d.join(v-columns, v)
		}
	}
	return d.graph()
}

// Cycle joins each node to the next, and the last to the first. Its δ is ⌊nodes/4⌋, less
// ½ if that division leaves 1.
func Cycle(ctx context.Context, nodes int, options Options) (*csr.Graph, error) {
	if err := atLeast("nodes", nodes, 3); err != nil {
		return nil, err
	}
	d, err := options.begin(ctx, size{nodes: float64(nodes), edges: float64(nodes)})
	if err != nil {
		return nil, err
	}
	for v := 0; v < nodes && d.isAlive(); v++ {
		d.join(v, (v+1)%nodes)
	}
	return d.graph()
}
