// Package sarkar builds Sarkar's embedding of a tree ("Low distortion Delaunay embedding of trees in
// hyperbolic plane", 2011) directly in L-tiles, without floats of high precision.
//
// Each node's neighbours lie evenly around it. The construction walks along every edge in short steps,
// always in the frame of the tile that it is in. Rounding bends the edge by some 1e-16 a step. Far out
// that moves the points a long way from those of exact arithmetic, but not their distances.
package sarkar

import (
	"context"
	"math"

	"github.com/hyptool/hyptool/embedding/internal/hierarchy"
	"github.com/hyptool/hyptool/internal/learning/pointset"
	"github.com/hyptool/hyptool/internal/system/parallel"
	"github.com/hyptool/hyptool/manifold"
)

// EdgeLength returns a length for the shortest edge that keeps the worst distortion within 1 + epsilon
// (De Sa, Gu, Ré and Sala, "Representation tradeoffs for hyperbolic embeddings", 2018).
func EdgeLength(tree hierarchy.Tree, epsilon float64) float64 {
	mostNeighbours := 2
	for _, node := range tree.Order {
		mostNeighbours = max(mostNeighbours, degree(tree, node))
	}
	// Each neighbour has a cone of twice this angle, and the factor 1.2 keeps the cones apart.
	halfAngle := math.Pi / (1.2 * float64(mostNeighbours))
	return -2 * (1 + epsilon) / epsilon * math.Log(math.Tan(halfAngle/2))
}

func degree(tree hierarchy.Tree, node int32) int {
	if tree.Parent[node] < 0 {
		return len(tree.Children[node])
	}
	return len(tree.Children[node]) + 1
}

// Size returns about the radius of the embedding, and the memory that its tiles take.
func Size(tree hierarchy.Tree, lengths []float64) (radius, bytes float64) {
	radii := make([]float64, len(tree.Parent))
	for _, node := range tree.Order[1:] {
		radii[node] = radii[tree.Parent[node]] + lengths[node]
		radius = max(radius, radii[node])
		bytes += radii[node] * pointset.LTileBytesPerUnit
	}
	return radius, bytes
}

// Build takes the length of the edge above each node. The root is the origin. It returns the points of
// so many nodes, from the first.
func Build(
	ctx context.Context, team *parallel.Team, tree hierarchy.Tree, lengths []float64, nodes int,
) (*pointset.LTiles, error) {
	walkers := make([]walker, len(tree.Parent))
	walkers[tree.Order[0]].heading = [3]float64{0, -1, 0}
	for level := tree.Order[:1]; len(level) > 0 && ctx.Err() == nil; {
		var next []int32
		for _, node := range level {
			first := degree(tree, node) - len(tree.Children[node])
			for i, child := range tree.Children[node] {
				// The way back to the parent is the first of the directions.
				walkers[child] = walkers[node]
				walkers[child].turn(math.Pi + 2*math.Pi*float64(first+i)/float64(degree(tree, node)))
			}
			next = append(next, tree.Children[node]...)
		}
		team.For(len(next), func(i int) { walkers[next[i]].walk(ctx, lengths[next[i]]) })
		level = next
	}
	points := pointset.New(pointset.LTiling, nodes, 2).(*pointset.LTiles)
	for node := range int32(nodes) {
		points.Point(node)[0] = walkers[node].at
	}
	return points, ctx.Err()
}

// walker is a point, and a tangent vector of length 1 there.
type walker struct {
	at      manifold.LPoint
	heading [3]float64
}

// turn turns anticlockwise.
func (w *walker) turn(angle float64) {
	t := w.heading
	u1, u2 := w.at.Offset[0], w.at.Offset[1]
	u0 := math.Sqrt(1 + u1*u1 + u2*u2)
	// Minkowski's cross product is at right angles to both.
	left := [3]float64{u2*t[1] - u1*t[2], u2*t[0] - u0*t[2], u0*t[1] - u1*t[0]}
	sin, cos := math.Sincos(angle)
	for i := range t {
		w.heading[i] = cos*t[i] + sin*left[i]
	}
}

// walk goes straight on, in equal steps of at most 1.
func (w *walker) walk(ctx context.Context, length float64) {
	// So many steps keep a tile and its products within int64.
	const leg = 16
	steps := int(math.Ceil(length))
	var way manifold.LTile
	for done := 0; done < steps && ctx.Err() == nil; done += leg {
		here := manifold.LPoint{Offset: w.at.Offset}
		for range min(leg, steps-done) {
			before := here
			step := w.heading
			for i := range step {
				step[i] *= length / float64(steps)
			}
			here.Move(step[:])
			// The new heading is straight away from the last place.
			here.Gradient(w.heading[:], step[:], before)
		}
		way = way.Mul(here.Tile)
		w.at.Offset = here.Offset
	}
	w.at.Tile = w.at.Tile.Mul(way)
}
