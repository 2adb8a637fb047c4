// Package nested embeds a hierarchy for reconstruction: so that every node's ancestors are nearer to it
// than all other nodes.
//
// Each node gets a position x and a width w on the boundary of the half-space, and lies above x at a
// height proportional to w². Seen from a low point at x′, the distance of a node then rises with
// |x − x′|/w. So if the interval x ± w holds the positions of the node's descendants and of nothing
// else, ancestors come first. Line nests such intervals, which is perfect for a tree. Refine descends
// a ranking loss from there, for the nodes that have further parents.
package nested

import (
	"cmp"
	"math"
	"math/big"
	"slices"

	"github.com/hyptool/hyptool/embedding/internal/hierarchy"
	"github.com/hyptool/hyptool/internal/learning/pointset"
)

// Layout holds each node relative to its parent in a tree, so that depth costs no digits.
type Layout struct {
	tree hierarchy.Tree
	// axes is the dimension of the boundary.
	axes int
	// offsets has a row for each node: its position less its parent's, in the parent's widths.
	offsets []float64
	// ratios are widths over the parents'.
	ratios []float64
	// A node's height is its squared width over flatness. The root's width is 1, and so is its reach.
	flatness float64
}

func newLayout(tree hierarchy.Tree, axes int) *Layout {
	count := len(tree.Parent)
	return &Layout{tree: tree, axes: axes, offsets: make([]float64, count*axes), ratios: make([]float64, count)}
}

func (l *Layout) offset(node int32) []float64 { return l.offsets[int(node)*l.axes:][:l.axes] }

const (
	// margin widens every interval, for the terms of the distance that |x − x′|/w leaves out.
	margin = 1 + 1.0/32
	// thinnest is the least width of a node as a share of its widest sibling's, so that floats tell them apart.
	thinnest = 0x1p-20
)

// Line returns the layout of the deepest parents, along the first axis.
func Line(h *hierarchy.Hierarchy, dim int) *Layout {
	tree := hierarchy.NewTree(h.Tree())
	l := newLayout(tree, dim-1)
	l.flatness = 4
	// Widths can double with every level, so they are held as logarithms. A leaf's is 1.
	logWidths := make([]float64, len(tree.Parent))
	for _, node := range slices.Backward(tree.Order) {
		children := slices.Clone(tree.Children[node])
		if len(children) == 0 {
			continue
		}
		slices.SortStableFunc(children, func(a, b int32) int { return cmp.Compare(logWidths[b], logWidths[a]) })
		// widthOf is in units of the widest child.
		widthOf := func(logWidth float64) float64 { return max(math.Exp(logWidth-logWidths[children[0]]), thinnest) }
		// Each child, widest first, goes on the shorter side of the node, which takes a leaf's room itself.
		sides := [2]float64{widthOf(0), widthOf(0)}
		for _, child := range children {
			width := widthOf(logWidths[child])
			side, direction := 0, 1.0
			if sides[1] < sides[0] {
				side, direction = 1, -1
			}
			l.ratios[child] = width
			l.offset(child)[0] = direction * (sides[side] + margin*width)
			sides[side] += 2 * margin * width
		}
		width := max(sides[0], sides[1])
		for _, child := range children {
			l.ratios[child] /= width
			l.offset(child)[0] /= width
		}
		logWidths[node] = logWidths[children[0]] + math.Log(width)
	}
	return l
}

// Bytes returns about the memory that the tiles of Points take.
func (l *Layout) Bytes() (bytes float64) {
	bits := make([]float64, len(l.ratios))
	for _, node := range l.tree.Order[1:] {
		bits[node] = bits[l.tree.Parent[node]] - 2*math.Log2(l.ratios[node])
		bytes += bits[node] / 8
	}
	return bytes
}

// Points sums the offsets exactly. The root is the origin.
func (l *Layout) Points() *pointset.HTiles {
	type place struct {
		node  int32
		x     []*big.Float
		width *big.Float
	}
	points := pointset.New(pointset.HTiling, l.tree.Nodes(), l.axes+1).(*pointset.HTiles)
	one := big.NewFloat(1)
	divisor := big.NewFloat(2 * l.flatness)
	// With a width of 2, a root at height 1 is nearer to every node than any that is not its ancestor.
	root := place{node: l.tree.Order[0], x: slices.Repeat([]*big.Float{new(big.Float)}, l.axes), width: big.NewFloat(2)}
	path := []place{root}
	for _, node := range l.tree.Order[1:] {
		for path[len(path)-1].node != l.tree.Parent[node] {
			path = path[:len(path)-1]
		}
		parent := path[len(path)-1]
		times := func(factor float64) *big.Float { return new(big.Float).Mul(parent.width, big.NewFloat(factor)) }
		here := place{node: node, x: make([]*big.Float, l.axes, l.axes+1), width: times(l.ratios[node])}
		for i, offset := range l.offset(node) {
			here.x[i] = pointset.ExactSum(parent.x[i], times(offset))
		}
		height := new(big.Float).Mul(here.width, here.width)
		height.Quo(height, divisor)
		if height.Cmp(one) > 0 {
			height = one
		}
		points.Points[node] = *pointset.PointAt(append(here.x, height))
		path = append(path, here)
	}
	return points
}
