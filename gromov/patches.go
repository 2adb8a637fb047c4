package gromov

import (
	"context"
	"slices"

	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/graph/community"
)

// solveInPatches is solveBySweeps for a long search. Where the block has communities and outgrows the
// caches, it numbers the vertices patch by patch, so that a sweep finds most neighbours in the cache.
// The solvers are right under any numbering, and the new problem has a first quadruple of its own.
func solveInPatches(ctx context.Context, p *search.Problem) error {
	// Finding communities takes several times the graph's memory, and the new graph stays.
	const copiesInPassing = 8
	g := p.Graph
	if g.Vertices() < p.Tuning.PatchesFrom || p.Memory < copiesInPassing*g.Bytes() || !hasManyTriangles(g) {
		return solveBySweeps(ctx, p)
	}
	order := patchOrder(ctx, g, p.Tuning)
	if ctx.Err() != nil {
		return nil
	}
	renumbered := p.Renumbered(order)
	err := solveBySweeps(ctx, renumbered)
	p.NarrowDiameter(renumbered.Diameter.Lower, renumbered.Diameter.Upper)
	return err
}

// hasManyTriangles is a quick sign of communities: a quarter of some edges lie in a triangle.
// In a large random graph next to none do.
func hasManyTriangles(g adjacency.Graph) bool {
	const samples = 1024
	closed, tried := 0, 0
	for v := int32(g.Vertices() - 1); v >= 0; v -= int32(g.Vertices()/samples + 1) {
		neighbors := g.Neighbors(v)
		last := neighbors[len(neighbors)-1]
		if slices.ContainsFunc(neighbors, func(w int32) bool { return g.Adjacent(w, last) }) {
			closed++
		}
		tried++
	}
	return 4*closed >= tried
}

// patchOrder lists the hubs, and then patches of whole communities, as far as they fit. Within
// a patch the degrees still fall, as the rule of the dominators needs in order to drop much.
func patchOrder(ctx context.Context, g adjacency.Graph, tuning *search.Tuning) []int32 {
	n := g.Vertices()
	order, keys := adjacency.Identity(n), make([]int32, n)
	// Each sort is stable, so the communities of one level stay together within those of the next.
	for _, labels := range community.Levels(ctx, g, 0)[1:] {
		for i, v := range order {
			keys[i] = labels[v]
		}
		sorted := adjacency.SortByKey(keys)
		for i, at := range sorted {
			sorted[i] = order[at]
		}
		order = sorted
	}
	hubs := int32(min(tuning.Batch, n))
	rest := slices.DeleteFunc(order, func(v int32) bool { return v < hubs })
	for patch := range slices.Chunk(rest, tuning.PatchVertices) {
		slices.Sort(patch)
	}
	return append(adjacency.Identity(int(hubs)), rest...)
}
