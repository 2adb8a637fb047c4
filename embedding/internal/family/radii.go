package family

import (
	"context"
	"math"

	"github.com/hyptool/hyptool/embedding/internal/hierarchy"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// farthest returns the radius that no point passes. Up to there, Poincaré coordinates in float64 keep distances to
// within 0.01. So do those in float32 if the hierarchy is small enough to lose little by that.
func farthest(nodes, dim int) float64 {
	const inFloat64, inFloat32 = 31, 11.5
	// These are for dimensions 2, 3, 4, and above.
	small := [...]int{50, 150, 600, 2000}[min(dim, 5)-2]
	// Rounding errors add up over the coordinates.
	rounding := math.Log(float64(dim)) / 3
	if nodes <= small {
		return inFloat32 - rounding
	}
	return inFloat64 - rounding
}

// setRadii takes the results of remoteness. The last radius is for a virtual root.
func (l *layout) setRadii(excess []float64, deviation float64) {
	const (
		// Nesting takes this much of the radius at each level.
		perLevel = 0.7
		// A step adds perStep to the radius, or less if a standard deviation of steps would add over perDeviation.
		perStep, perDeviation = 2.2, 6
		// A typical node lies within this share of the limit, which leaves room for the remote ones.
		typicalShare = 0.8
		// Central nodes lie nearer to the origin by up to this share of the typical radius.
		centralShare = 0.35
	)
	h := l.hierarchy
	nodes := float64(len(h.Depth))
	var levels float64
	for _, depth := range h.Depth {
		levels += float64(depth) / nodes
	}
	// Levels beyond ln n hardly branch, and need no room of their own.
	levels = min(levels, math.Log(nodes))
	limit := farthest(len(h.Depth), l.Axes+1)
	// At radius r a node has the width e^(−r/2), and the boundary must hold all nodes side by side.
	typical := min(2*math.Log(nodes)/float64(l.Axes)+perLevel*levels+l.spare, typicalShare*limit)
	slope := min(perStep, perDeviation/deviation)
	l.radii = make([]float64, len(excess)+1)
	for node, steps := range excess {
		room := min(limit-typical, 10)
		if steps < 0 {
			room = centralShare * typical
		}
		l.radii[node] = typical + room*math.Tanh(slope*steps/room)
	}
}

// remoteness returns by how much each node's mean number of steps to the others of its component exceeds the
// component's mean, and the standard deviation of the steps of all connected pairs. Both come from samples.
func remoteness(
	ctx context.Context, h *hierarchy.Hierarchy, tree hierarchy.Tree,
) (excess []float64, deviation float64, err error) {
	const searches = 128
	g := adjacency.FromEdges(parallel.NewTeam(1), len(h.Depth), h.Rows())
	components := componentsOf(g, tree)
	var search adjacency.BFS
	sources := make([]int32, len(components))
	steps := make([]uint32, len(h.Depth))
	excess = make([]float64, len(h.Depth))
	var pairs, sum, squares float64
	for round := range searches {
		if ctx.Err() != nil {
			return nil, 0, ctx.Err()
		}
		// One search serves all components. Evenly spaced sources give each subtree its share of them.
		for i, members := range components {
			sources[i] = members[(2*round+1)*len(members)/(2*searches)]
		}
		search.Run(g, steps, sources...)
		for _, members := range components {
			size := float64(len(members))
			var total float64
			for _, node := range members {
				total += float64(steps[node])
				squares += size * float64(steps[node]) * float64(steps[node])
			}
			for _, node := range members {
				excess[node] += (float64(steps[node]) - total/size) / searches
			}
			sum += size * total
			pairs += size * size
		}
	}
	mean := sum / pairs
	return excess, math.Sqrt(max(squares/pairs-mean*mean, 0)), nil
}

// componentsOf lists the members of each component, in the tree's order.
func componentsOf(g adjacency.Graph, tree hierarchy.Tree) [][]int32 {
	labels, count := g.Components()
	components := make([][]int32, count)
	for _, node := range tree.Order {
		if int(node) < tree.Nodes() {
			components[labels[node]] = append(components[labels[node]], node)
		}
	}
	return components
}
