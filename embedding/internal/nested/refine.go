package nested

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/hyptool/hyptool/embedding/internal/ancestry"
	"github.com/hyptool/hyptool/embedding/internal/hierarchy"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
)

// The plane has no room to spare, and so a recipe of its own. Both were chosen on WordNet's hierarchies.
var (
	inPlane = ancestry.Recipe{Epochs: 150, Sharpness: 1, RankWeight: 0.005, Rate: 0.15, HeightRate: 0.3}
	inSpace = ancestry.Recipe{Epochs: 100, Sharpness: 2, RankWeight: 0.02, Rate: 0.1, HeightRate: 0.1}
)

const (
	// A node that starts narrower than this moves with its parent: floats could not place it.
	narrowest = 1e-11
	// leafWidth, as a share of the parent's, keeps a leaf from being anybody's rival.
	leafWidth = 1e-8
)

// refiner holds the nodes that move.
type refiner struct {
	ancestry.Nodes
	recipe ancestry.Recipe
	// nodeOf has their numbers in the hierarchy.
	nodeOf []int32
}

// Refine returns a layout that is fitted to all the ancestors, and how many nodes were too deep to
// take part. If ctx ends, it returns the layout as it then stands, and ctx's error.
func Refine(
	ctx context.Context, line *Layout, closure adjacency.Graph, settings ancestry.Settings,
) (*Layout, int, error) {
	r := newRefiner(line, closure, rand.New(rand.NewPCG(settings.Seed, 0)))
	ancestry.Descend(ctx, &r.Nodes, r.recipe, settings)
	return r.layout(line), len(line.tree.Order) - len(r.nodeOf), ctx.Err()
}

func newRefiner(line *Layout, closure adjacency.Graph, rng *rand.Rand) *refiner {
	tree := line.tree
	start := line
	r := &refiner{recipe: inPlane, Nodes: ancestry.Nodes{Axes: line.axes}}
	// A further parent is an inner node though it may have no children in the tree.
	isInner := make([]bool, len(tree.Parent))
	isInner[tree.Order[0]] = true
	for _, ancestor := range closure.Targets {
		isInner[ancestor] = true
	}
	if line.axes > 1 {
		r.recipe = inSpace
		start = balls(tree, isInner, line.axes, rng)
	}
	widths := make([]float64, len(tree.Parent))
	var leaves []int32
	for i, node := range tree.Order {
		widths[node] = 1
		if i > 0 {
			widths[node] = widths[tree.Parent[node]] * start.ratios[node]
		}
		switch {
		case isInner[node] && widths[node] >= narrowest:
			r.nodeOf = append(r.nodeOf, node)
		case !isInner[node] && widths[tree.Parent[node]] >= narrowest:
			leaves = append(leaves, node)
		}
	}
	r.Inner = len(r.nodeOf)
	r.nodeOf = append(r.nodeOf, leaves...)
	r.startFrom(start, widths, closure)
	return r
}

// startFrom takes over a layout's places, with its widths as shares of the root's, and the nodes' relatives.
func (r *refiner) startFrom(start *Layout, widths []float64, closure adjacency.Graph) {
	tree := start.tree
	numberOf := slices.Repeat([]int32{-1}, len(tree.Parent))
	for number, node := range r.nodeOf {
		numberOf[node] = int32(number)
	}
	r.Parent = make([]int32, len(r.nodeOf))
	r.Ancestors = make([][]int32, len(r.nodeOf))
	r.Places = make([]float64, len(r.nodeOf)*(r.Axes+1))
	r.Places[r.Axes] = 1
	for number := int32(1); int(number) < len(r.nodeOf); number++ {
		node := r.nodeOf[number]
		parent := numberOf[tree.Parent[node]]
		place := r.Place(number)
		for i, offset := range start.offset(node) {
			place[i] = r.Place(parent)[i] + offset*widths[tree.Parent[node]]
		}
		place[r.Axes] = widths[node] * widths[node]
		r.Parent[number] = parent
		for _, ancestor := range closure.Neighbors(node) {
			if numberOf[ancestor] >= 0 {
				r.Ancestors[number] = append(r.Ancestors[number], numberOf[ancestor])
			}
		}
	}
}

// balls is the start above dimension 2: each child has its share of its parent's volume, in a random direction.
func balls(tree hierarchy.Tree, isInner []bool, axes int, rng *rand.Rand) *Layout {
	// A child is a little narrower than its share, and starts so many of its parent's widths from it.
	const shrink, innerAway, leafAway = 0.8, 0.6, 0.25
	l := newLayout(tree, axes)
	// sizes counts the inner nodes of each subtree.
	sizes := make([]float64, len(tree.Parent))
	for _, node := range slices.Backward(tree.Order[1:]) {
		if isInner[node] {
			sizes[node]++
		}
		sizes[tree.Parent[node]] += sizes[node]
	}
	sizes[tree.Order[0]]++
	for _, node := range tree.Order[1:] {
		away := leafAway
		if isInner[node] {
			l.ratios[node] = shrink * math.Pow(sizes[node]/sizes[tree.Parent[node]], 1/float64(axes))
			away = innerAway
		}
		ancestry.RandomOffset(l.offset(node), away, rng)
	}
	return l
}

// layout makes each place relative to its parent's again. Nodes that did not move have those of the line.
func (r *refiner) layout(line *Layout) *Layout {
	// The loss left out the heights' part in the distance, so they are kept low.
	const flatness = 64
	l := newLayout(line.tree, r.Axes)
	l.flatness = flatness
	copy(l.offsets, line.offsets)
	copy(l.ratios, line.ratios)
	widths := make([]float64, len(r.nodeOf))
	// The root reaches the farthest node.
	for number := range int32(len(widths)) {
		widths[0] = max(widths[0], narrowest, floats.Distance(r.Place(number)[:r.Axes], r.Places[:r.Axes], 2))
	}
	for number := int32(1); int(number) < len(widths); number++ {
		node, parent := r.nodeOf[number], r.Parent[number]
		place := r.Place(number)
		widths[number] = math.Sqrt(place[r.Axes])
		if int(number) >= r.Inner {
			widths[number] = leafWidth * min(widths[parent], widths[0])
		}
		l.ratios[node] = widths[number] / widths[parent]
		floats.Scale(1/widths[parent], floats.SubTo(l.offset(node), place[:r.Axes], r.Place(parent)[:r.Axes]))
		if r.Axes == 1 && int(number) >= r.Inner {
			// Floats can merge the leaves of a narrow node on the line. This parts them, by too little to change a rank.
			l.offset(node)[0] += 1e-7 * math.Mod(float64(number)*math.Phi, 1)
		}
	}
	return l
}
