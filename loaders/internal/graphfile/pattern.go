package graphfile

import (
	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/loaders/internal/arrays"
	"github.com/hyptool/hyptool/loaders/internal/problem"
)

// readPattern is a short cut for a square matrix of compressed rows that has no values, as our Python
// package sends one. Those are the graph's own arrays, or nearly. It leaves all else to readSparseGraph.
func readPattern(c *collector, a *arrays.File, prefix string) (isRead bool, err error) {
	if c.Options.Weighted || c.isBipartite || c.divert != nil || c.lineage != nil {
		return false, nil
	}
	offsets, neighbors, err := a.LoadPattern(prefix)
	if offsets == nil || err != nil {
		return false, err
	}
	// The graph takes up to so many numbers for each node and each entry.
	const perNode, perEntry = 3, 2
	if err := a.Reserve(perNode*len(offsets) + perEntry*len(neighbors)); err != nil {
		return false, err
	}
	c.rows = len(neighbors)
	c.built, err = csr.FromAdjacency(offsets, neighbors)
	if err == nil {
		return true, nil
	}

	// The matrix is not symmetric, or has loops or repeats.
	edges := make([][2]int32, 0, len(neighbors))
	for row := range int32(len(offsets) - 1) {
		for _, column := range neighbors[offsets[row]:offsets[row+1]] {
			edges = append(edges, [2]int32{row, column})
			if row == column {
				c.loops++
			}
		}
	}
	c.built, err = csr.Numbered(len(offsets)-1, edges)
	if err != nil {
		return false, problem.At(0, "the arrays of the sparse matrix do not fit together: %v", err)
	}
	return true, nil
}
