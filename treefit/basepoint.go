package treefit

import (
	"cmp"
	"context"
	"slices"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/space/graphmetric"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/treefit/internal/shape"
)

// link says that the paths from the base point to two points run together so far: their Gromov product.
type link struct {
	a, b   int32
	shared float64
}

// basePointTree is Gromov's tree (1987). It keeps all distances from a central point, and lets two paths
// from there run together as far as any chain of links says. It is far rougher than a fit. But it is
// exact for a tree metric, needs no table, and for a graph takes little more than linear time.
//
// If ctx ends, it still returns a tree.
func basePointTree(ctx context.Context, p piece) shape.Tree {
	base, heights := centralRow(p.space)
	var links []link
	if p.network != nil {
		links = linksOfEdges(*p.network, heights)
	} else {
		links = strongestLinks(ctx, p.space, base, heights)
	}
	slices.SortFunc(links, func(x, y link) int { return cmp.Compare(y.shared, x.shared) })

	tree := shape.New(len(heights))
	// Following these leads to the root above a node.
	toRoot := adjacency.Identity(len(heights))
	rootOf := func(v int32) int32 {
		for toRoot[v] != v {
			toRoot[v] = toRoot[toRoot[v]]
			v = toRoot[v]
		}
		return v
	}
	for _, l := range links {
		a, b := rootOf(l.a), rootOf(l.b)
		if a == b {
			continue
		}
		fork := tree.Add()
		heights = append(heights, min(l.shared, heights[a], heights[b]))
		toRoot = append(toRoot, fork)
		for _, child := range [2]int32{a, b} {
			tree.Hang(child, fork, heights[child]-heights[fork])
			toRoot[child] = fork
		}
	}
	return tree
}

// centralRow returns the point that is nearest to both ends of a long path, and its distances.
func centralRow(space metric.Space) (centre int32, row []float64) {
	row = make([]float64, space.Len())
	space.Row(row, 0)
	end, _ := metric.Farthest(row)
	space.Row(row, int32(end))
	otherEnd, _ := metric.Farthest(row)
	otherRow := make([]float64, space.Len())
	space.Row(otherRow, int32(otherEnd))
	for point := range row {
		if max(row[point], otherRow[point]) < max(row[centre], otherRow[centre]) {
			centre = int32(point)
		}
	}
	space.Row(row, centre)
	return centre, row
}

// linksOfEdges are enough, since no link along a shortest path is weaker than that of its ends.
func linksOfEdges(g graphmetric.Network, heights []float64) (links []link) {
	for v := range int32(g.Vertices()) {
		for i, w := range g.Neighbors(v) {
			if v < w {
				links = append(links, link{a: v, b: w, shared: (heights[v] + heights[w] - lengthAt(g, v, i)) / 2})
			}
		}
	}
	return links
}

// strongestLinks is Prim's algorithm. If ctx ends, each remaining point keeps its best link so far.
func strongestLinks(ctx context.Context, space metric.Space, base int32, heights []float64) []link {
	links := make([]link, 0, space.Len())
	for point := range int32(space.Len()) {
		if point != base {
			links = append(links, link{a: point, b: base})
		}
	}
	row := make([]float64, space.Len())
	for open := links; len(open) > 1 && ctx.Err() == nil; open = open[1:] {
		strongest := 0
		for i := range open {
			if open[i].shared > open[strongest].shared {
				strongest = i
			}
		}
		open[0], open[strongest] = open[strongest], open[0]
		newest := open[0].a
		space.Row(row, newest)
		for i := 1; i < len(open); i++ {
			if shared := (heights[newest] + heights[open[i].a] - row[open[i].a]) / 2; shared > open[i].shared {
				open[i].b, open[i].shared = newest, shared
			}
		}
	}
	return links
}
