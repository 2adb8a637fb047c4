// Package family embeds a hierarchy so that a node's nearest are its parents, children and siblings, its other
// ancestors come before strangers, distances rise with the number of steps, and floats can hold the points.
//
// It works in the half-space, with the root at the origin, and in four stages:
//
//  1. Each node gets a radius, by its mean number of steps from the others. A distance is mostly the sum of
//     two radii, so this is what makes distances follow steps. The radii end where floats do.
//  2. The hubs, which are the nodes with children or with several parents, get nested shares of the boundary.
//     Each lies above its share, at a height of about the square of its width, as in package nested.
//  3. Package ancestry moves the hubs, none further out than its radius, to put ancestors first.
//  4. The other nodes are leaves with one parent, and most of a taxonomy. They go on a lattice right below
//     the parent, from where they see the hubs as it does. So they need no training.
package family

import (
	"context"
	"math"
	"slices"

	"github.com/hyptool/hyptool/embedding/internal/ancestry"
	"github.com/hyptool/hyptool/embedding/internal/hierarchy"
	"github.com/hyptool/hyptool/internal/learning/pointset"
)

// recipe is what differs between the plane, where there is no room to spare, and higher dimensions.
type recipe struct {
	ancestry.Recipe
	// spare is the radius that a typical node gets beyond what the size and depth of the hierarchy ask for.
	spare float64
	// margin is how much nearer to the origin a hub stays than a single leaf of it.
	margin float64
	// huddle is how far a hub's leaves may spread, as a share of the reach within which it is their nearest.
	huddle float64
	// The term that puts a hub's parent first grows with this power of the size of its subtree, whose nodes
	// all pull at the hub for their own sake.
	parentPower float64
}

// These were chosen on WordNet's hierarchies and on generated ones. In the plane, ancestors cannot all come
// first without strangers among them, so there the leaves huddle, and siblings pass the remoter ancestors.
var (
	inPlane = recipe{
		Recipe: ancestry.Recipe{
			Epochs: 60, Sharpness: 2, Rate: 0.07, HeightRate: 0.14,
			RankWeight: 0.001, OrderWeight: 0.5, Leniency: 0.6,
		},
		spare: 0.8, margin: 2.8, huddle: 0.48, parentPower: 0.7,
	}
	inSpace = recipe{
		Recipe: ancestry.Recipe{
			Epochs: 60, Sharpness: 3, Rate: 0.13, HeightRate: 0.16,
			RankWeight: 0.005, OrderWeight: 0.5, Leniency: 0.5,
		},
		spare: 5, margin: 3, huddle: 0.8, parentPower: 0.45,
	}
)

const (
	// MostAncestors is how many of its ancestors a node is trained on, the nearest. It keeps the time linear
	// at any depth. WordNet's nouns have up to 34.
	MostAncestors = 64
	// BytesPerNode is the most memory that a node takes, apart from what grows with the dimension.
	BytesPerNode = 4*MostAncestors + 400
)

// layout holds the hubs. The root is the first of them, and may be virtual.
type layout struct {
	ancestry.Nodes
	recipe
	hierarchy *hierarchy.Hierarchy
	// nodeOf has the hubs' numbers in the hierarchy.
	nodeOf []int32
	// children lists the hubs below each hub, and leaves the other nodes, by their numbers in the hierarchy.
	children, leaves [][]int32
	// radii are by the numbers in the hierarchy.
	radii   []float64
	lattice lattice
	// underRoot is the position of the root's leaves. The root itself is equally near to all directions.
	underRoot []float64
}

// Embed returns the points, and how many nodes have more than MostAncestors. If ctx ends during training,
// it returns the points as they then stand, and ctx's error.
func Embed(
	ctx context.Context, h *hierarchy.Hierarchy, dim int, settings ancestry.Settings,
) (points *pointset.HTiles, deep int, err error) {
	l := &layout{Nodes: ancestry.Nodes{Axes: dim - 1}, recipe: inSpace, hierarchy: h}
	if dim == 2 {
		l.recipe = inPlane
	}
	tree := hierarchy.NewTree(h.Tree())
	excess, deviation, err := remoteness(ctx, h, tree)
	if err != nil {
		return nil, 0, err
	}
	l.setRadii(excess, deviation)
	l.findHubs(tree)
	l.makeRoomForLeaves()
	l.weigh()
	deep = l.findAncestors()
	l.start(settings.Seed)
	favourites := ancestry.Descend(ctx, &l.Nodes, l.Recipe, settings)
	return l.points(favourites), deep, ctx.Err()
}

// findHubs numbers the hubs down the tree of deepest parents, and gives each its leaves.
func (l *layout) findHubs(tree hierarchy.Tree) {
	isHub := make([]bool, len(tree.Parent))
	for node, parents := range l.hierarchy.Parents {
		isHub[node] = isHub[node] || len(parents) > 1
		for _, parent := range parents {
			isHub[parent] = true
		}
	}
	hubOf := make([]int32, len(tree.Parent))
	add := func(node, parent int32) {
		hubOf[node] = int32(len(l.nodeOf))
		l.nodeOf = append(l.nodeOf, node)
		l.Parent = append(l.Parent, parent)
		l.children = append(l.children, nil)
		l.leaves = append(l.leaves, nil)
	}
	add(tree.Order[0], 0)
	for _, node := range tree.Order[1:] {
		parent := hubOf[tree.Parent[node]]
		if isHub[node] {
			add(node, parent)
			l.children[parent] = append(l.children[parent], hubOf[node])
		} else {
			l.leaves[parent] = append(l.leaves[parent], node)
		}
	}
	l.Inner = len(l.nodeOf)
}

// makeRoomForLeaves keeps each hub near enough to the origin to be wider than the lattice of its leaves.
func (l *layout) makeRoomForLeaves() {
	mostLeaves := 0
	for _, leaves := range l.leaves {
		mostLeaves = max(mostLeaves, len(leaves))
	}
	l.lattice = newLattice(l.Axes, mostLeaves)
	l.Radii = make([]float64, l.Inner)
	for hub, leaves := range l.leaves {
		l.Radii[hub] = l.radii[l.nodeOf[hub]]
		if len(leaves) > 0 {
			// Half a unit keeps a hub off the root.
			l.Radii[hub] = max(l.radii[leaves[0]]-l.margin-2*math.Log(l.lattice.extent(len(leaves))), 0.5)
		}
	}
}

// weigh lets each hub judge for its leaves too.
func (l *layout) weigh() {
	const parentWeight = 1.6
	l.Weights = make([]float64, l.Inner)
	l.ParentWeights = make([]float64, l.Inner)
	sizes := make([]float64, l.Inner)
	for hub, leaves := range slices.Backward(l.leaves) {
		l.Weights[hub] = float64(1 + len(leaves))
		sizes[hub] += l.Weights[hub]
		l.ParentWeights[hub] = parentWeight * math.Pow(sizes[hub], l.parentPower)
		sizes[l.Parent[hub]] += sizes[hub]
	}
}

// findAncestors returns how many nodes have more than are listed.
func (l *layout) findAncestors() (deep int) {
	hubOf := make([]int32, len(l.radii))
	for hub, node := range l.nodeOf {
		hubOf[node] = int32(hub)
	}
	walker := l.hierarchy.NewWalker()
	l.Ancestors = make([][]int32, l.Inner)
	for hub := 1; hub < l.Inner; hub++ {
		ancestors := walker.Nearest(l.nodeOf[hub], MostAncestors+1)
		if len(ancestors) >= MostAncestors {
			deep += len(l.leaves[hub])
		}
		if len(ancestors) > MostAncestors {
			deep++
		}
		// A root of a forest gets the virtual root, hub 0, so that it too keeps its rivals away.
		l.Ancestors[hub] = make([]int32, min(max(len(ancestors), 1), MostAncestors))
		for i, ancestor := range ancestors[:min(len(ancestors), MostAncestors)] {
			l.Ancestors[hub][i] = hubOf[ancestor]
		}
	}
	return deep
}
