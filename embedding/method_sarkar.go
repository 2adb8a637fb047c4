package embedding

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/embedding/internal/hierarchy"
	"github.com/hyptool/hyptool/embedding/internal/sarkar"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/learning/pointset"
	"github.com/hyptool/hyptool/internal/render/display"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// farthestSarkar is a radius at which one distance takes milliseconds.
const farthestSarkar = 100_000

// construct is Sarkar's construction, of the graph or of a spanning forest.
func (e *Embedding) construct(ctx context.Context, options Options) error {
	if e.hierarchy != nil {
		e.tree = e.hierarchy.Tree()
	} else if e.graph.Lengths() == nil {
		e.tree = spanningForest(e.graph)
	} else {
		lightest, err := csr.Numbered(e.graph.NodeCount(), e.lightestForest())
		if err != nil {
			return err
		}
		e.tree = spanningForest(lightest)
	}
	edges := e.treeEdges()
	left := e.graph.EdgeCount() - len(edges)
	if left > 0 {
		e.noticef("the graph is no tree: a spanning tree was embedded, which leaves out %s of the %s edges",
			display.Count(left), display.Count(e.graph.EdgeCount()))
	}
	lengths := make([]float64, len(e.tree))
	shortest := math.Inf(1)
	for _, edge := range edges {
		length := lengthOf(e.graph, edge)
		lengths[edge[0]] = length
		if length > 0 {
			shortest = min(shortest, length)
		}
	}
	tree := hierarchy.NewTree(skipZeroEdges(e.tree, lengths))
	unit := cmp.Or(options.EdgeLength, sarkar.EdgeLength(tree, cmp.Or(options.Epsilon, 0.1)))
	for node, length := range lengths {
		lengths[node] = unit * (length / shortest)
		if e.tree[node] < 0 {
			// The roots of a forest hang from the origin by the shortest edge.
			lengths[node] = unit
		}
	}
	const remedy = "raise epsilon, give a shorter edge length, or take rsgd"
	radius, bytes := sarkar.Size(tree, lengths)
	if radius > farthestSarkar {
		return fault.Unusablef("points would lie %.3g from the origin, and the limit is %s: %s",
			radius, display.Count(farthestSarkar), remedy)
	}
	// Scoring and storing each hold the tiles again.
	if err := checkMemory(2*bytes, options.Memory, "the tiles of so deep a tree", remedy); err != nil {
		return err
	}
	team := parallel.NewTeam(options.Threads)
	points, err := sarkar.Build(ctx, team, tree, lengths)
	if err != nil {
		return err
	}
	e.points = points
	if pointset.Space(options.Space) == pointset.HTiling {
		converted := pointset.New(pointset.HTiling, len(e.tree), 2).(*pointset.HTiles)
		converted.Points = pointset.InHTiles(points, team)[0]
		e.points = converted
	}
	return nil
}

// skipZeroEdges hangs each node from the highest ancestor that lies where its parent does. Nodes in
// one place must share out the directions from it, or their subtrees would overlap.
func skipZeroEdges(parents []int32, lengths []float64) []int32 {
	highest := slices.Clone(parents)
	isOnParent := func(node int32) bool { return node >= 0 && parents[node] >= 0 && lengths[node] == 0 }
	// Each round doubles the number of edges that have been skipped.
	for isMoving := true; isMoving; {
		isMoving = false
		for node, parent := range highest {
			if isOnParent(parent) {
				highest[node] = highest[parent]
				isMoving = true
			}
		}
	}
	return highest
}

// lightestForest is Kruskal's minimum spanning forest, so no edge is left out for a longer one.
func (e *Embedding) lightestForest() [][2]int32 {
	edges := e.edges()
	slices.SortStableFunc(edges, func(a, b [2]int32) int {
		return cmp.Compare(lengthOf(e.graph, a), lengthOf(e.graph, b))
	})
	forest, _ := splitOffForest(e.graph.NodeCount(), edges)
	return forest
}

// spanningForest returns each node's parent on a path of fewest edges to the middle of its component,
// or −1 for the middle itself. That keeps the points near the origin.
func spanningForest(g *csr.Graph) []int32 {
	graph := adjacencyOf(g)
	parents := make([]int32, g.NodeCount())
	// visits has the number of the last search that reached each node.
	visits := make([]int, len(parents))
	visit := 0
	var queue []int32
	// grow hangs a component from a root, breadth first, and returns the farthest node.
	grow := func(root int32) int32 {
		visit++
		queue = append(queue[:0], root)
		parents[root] = -1
		visits[root] = visit
		for next := 0; next < len(queue); next++ {
			for _, node := range graph.Neighbors(queue[next]) {
				if visits[node] != visit {
					queue = append(queue, node)
					parents[node] = queue[next]
					visits[node] = visit
				}
			}
		}
		return queue[len(queue)-1]
	}
	for start := range int32(len(parents)) {
		if visits[start] > 0 {
			continue
		}
		// Two sweeps find a longest path, or nearly so where there are cycles.
		var path []int32
		for node := grow(grow(start)); node >= 0; node = parents[node] {
			path = append(path, node)
		}
		grow(path[len(path)/2])
	}
	return parents
}
