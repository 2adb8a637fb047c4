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

const (
	// farthestSarkar is a radius at which one distance takes milliseconds.
	farthestSarkar = 100_000

	usualEpsilon, mostEpsilon = 0.1, 1
)

// construct is Sarkar's construction: of the deepest parents in a hierarchy, of a graph that is a forest,
// and else of the nearest tree.
func (e *Embedding) construct(ctx context.Context, options Options) error {
	p, err := e.planToBuild(ctx, options)
	if err != nil {
		return err
	}
	tree, lengths := p.stretch()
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
	points, err := sarkar.Build(ctx, team, tree, lengths, p.forest.DataNodes)
	if err != nil {
		return err
	}
	e.points = points
	if pointset.Space(options.Space) == pointset.HTiling {
		converted := pointset.New(pointset.HTiling, p.forest.DataNodes, 2).(*pointset.HTiles)
		converted.Points = pointset.InHTiles(points, team)[0]
		e.points = converted
	}
	return nil
}

// sarkarPlan is a forest, and how far to stretch it. An edgeLength other than 0 overrides epsilon.
type sarkarPlan struct {
	forest              sarkar.Forest
	epsilon, edgeLength float64
}

func newSarkarPlan(forest sarkar.Forest, options Options) sarkarPlan {
	return sarkarPlan{forest: forest, epsilon: cmp.Or(options.Epsilon, usualEpsilon), edgeLength: options.EdgeLength}
}

// planToBuild also sets e.tree, if the forest's edges are the graph's.
func (e *Embedding) planToBuild(ctx context.Context, options Options) (sarkarPlan, error) {
	if e.hierarchy != nil {
		e.tree = e.hierarchy.Tree()
		if left := e.graph.EdgeCount() - len(e.treeEdges()); left > 0 {
			e.noticef("the hierarchy is no tree: each node's deepest parent was embedded, which leaves out %s of the %s edges",
				display.Count(left), display.Count(e.graph.EdgeCount()))
		}
		return newSarkarPlan(forestOf(e.graph, e.tree), options), nil
	}
	e.tree = spanningForest(e.graph)
	if e.data == nil && len(e.treeEdges()) == e.graph.EdgeCount() {
		return newSarkarPlan(forestOf(e.graph, e.tree), options), nil
	}
	e.tree = nil
	return e.planNearest(ctx, options)
}

func forestOf(g *csr.Graph, parents []int32) sarkar.Forest {
	forest := sarkar.Forest{Parents: parents, Lengths: make([]float64, len(parents)), DataNodes: len(parents)}
	for node, parent := range parents {
		if parent >= 0 {
			forest.Lengths[node] = lengthOf(g, [2]int32{int32(node), parent})
		}
	}
	return forest
}

// stretch returns the forest as one tree, and the lengths that its edges get in the plane.
func (p sarkarPlan) stretch() (hierarchy.Tree, []float64) {
	forest := p.forest
	shortest := math.Inf(1)
	for _, length := range forest.Lengths {
		if length > 0 {
			shortest = min(shortest, length)
		}
	}
	tree := hierarchy.NewTree(skipZeroEdges(forest.Parents, forest.Lengths))
	unit := cmp.Or(p.edgeLength, sarkar.EdgeLength(tree, p.epsilon))
	lengths := make([]float64, len(forest.Lengths))
	for node, length := range forest.Lengths {
		lengths[node] = unit * (length / shortest)
		if forest.Parents[node] < 0 {
			// The roots of a forest hang from the origin by the shortest edge.
			lengths[node] = unit
		}
	}
	return tree, lengths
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
