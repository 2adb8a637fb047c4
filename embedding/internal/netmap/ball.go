package netmap

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
)

const (
	// These are like those of the radius.
	directionRate     = 0.5
	directionMomentum = 0.6
	// A node keeps so many rivals, and one more for every two neighbours. With fewer, dense groups collapse.
	leastRivals = 6
	// Each search tries so many new ones for each that is kept.
	triesPerRival = 3
)

// ball is a space of more than two dimensions.
type ball struct {
	radial
	graph adjacency.Graph
	rng   *rand.Rand
	dim   int
	// These have dim numbers for each node. Directions are unit vectors.
	directions, speeds, gradients []float64
	// rivals has for each node the nearest non-neighbours that are known, as terms of which it is u.
	rivals [][]term
	// seenBy has, for each node, the last one that could not take it as a new rival.
	seenBy []int32
}

// shrinkage is the factor on the radii of the plane. With more dimensions, a smaller sphere has room for all
// nodes, and on it they can still pass each other. The factors are the best of those tried from 3 to 32.
func shrinkage(dim int) float64 { return max(3/float64(dim), 0.3) }

// lift starts from a map in the plane.
func lift(ctx context.Context, p *plane, dim int) *ball {
	n := len(p.radii)
	b := &ball{
		radial:     newRadial(floats.ScaleTo(make([]float64, n), shrinkage(dim), p.starts), p.prior),
		graph:      p.graph,
		rng:        p.rng,
		dim:        dim,
		directions: make([]float64, n*dim),
		speeds:     make([]float64, n*dim),
		gradients:  make([]float64, n*dim),
		rivals:     make([][]term, n),
		seenBy:     make([]int32, n),
	}
	for node := range int32(n) {
		b.setRadius(int(node), shrinkage(dim)*p.radii[node])
		coil(b.direction(node), p.bearings[node].angle)
	}
	// In few dimensions, this loses more of the plane's order than it gains.
	for pass := 0; pass < min(2*(dim-3), 20) && ctx.Err() == nil; pass++ {
		b.smooth()
	}
	// Noise parts the points that have met, and opens the dimensions that the coil hardly uses.
	for node := range int32(n) {
		direction := b.direction(node)
		for i := range direction {
			direction[i] += 0.002 * b.rng.NormFloat64()
		}
		normalize(direction)
	}
	for _, t := range p.appendRivals(nil) {
		b.rivals[t.u] = append(b.rivals[t.u], t)
	}
	return b
}

// coil winds the circle through all dimensions: each further two turn twice as fast, in a smaller circle.
func coil(direction []float64, angle float64) {
	size := 1.0
	for pair := range slices.Chunk(direction, 2) {
		sin, cos := math.Sincos(angle)
		copy(pair, []float64{size * cos, size * sin})
		angle = math.Mod(2*angle, 2*math.Pi)
		size *= 0.7
	}
	normalize(direction)
}

// smooth turns each node towards its neighbours. That folds the circle where long edges span it, which the
// losses are too lenient to do.
func (b *ball) smooth() {
	n := int32(len(b.radii))
	mean := make([]float64, b.dim)
	for node := range n {
		sum := b.row(b.gradients, node)
		copy(sum, b.direction(node))
		for _, neighbor := range b.graph.Neighbors(node) {
			floats.AddScaled(sum, 1/math.Sqrt(float64(b.graph.Degree(neighbor))), b.direction(neighbor))
		}
		normalize(sum)
		floats.AddScaled(mean, 1/float64(n), sum)
	}
	// Without the mean, the nodes cannot all drift to one direction.
	for node := range n {
		normalize(floats.SubTo(b.direction(node), b.row(b.gradients, node), mean))
	}
}

// normalize leaves 0 as it is.
func normalize(x []float64) {
	length := math.Sqrt(floats.Dot(x, x))
	if length > 0 {
		floats.Scale(1/length, x)
	}
}

func (b *ball) row(matrix []float64, node int32) []float64 { return matrix[int(node)*b.dim:][:b.dim] }

func (b *ball) direction(node int32) []float64 { return b.row(b.directions, node) }

func (b *ball) farness(u, v int32) float64 {
	x, y := b.direction(u), b.direction(v)
	var chordSquared float64
	for i := range x {
		gap := x[i] - y[i]
		chordSquared += gap * gap
	}
	return farness(&b.shells[u], &b.shells[v], chordSquared)
}

func (b *ball) measure(terms []term) {
	for i := range terms {
		terms[i].farness = float32(b.farness(terms[i].u, terms[i].v))
	}
}

func (b *ball) nearest(nodes []int32, target int32) (nearest int32, least float64) {
	least = math.Inf(1)
	for _, node := range nodes {
		far := b.farness(node, target)
		if far < least {
			nearest, least = node, far
		}
	}
	return nearest, least
}

// appendRivals lets each node try others two steps away, along edges or to rivals, and keep the nearest
// (after Dong, Charikar and Li, "Efficient k-nearest neighbor graph construction for generic similarity
// measures", 2011).
func (b *ball) appendRivals(rivals []term) []term {
	for node := range b.seenBy {
		b.seenBy[node] = int32(node)
	}
	var candidates []term
	for node := range int32(len(b.rivals)) {
		candidates = append(candidates[:0], b.rivals[node]...)
		b.seenBy[node] = node
		for _, neighbor := range b.graph.Neighbors(node) {
			b.seenBy[neighbor] = node
		}
		for _, t := range candidates {
			b.seenBy[t.v] = node
		}
		wanted := leastRivals + b.graph.Degree(node)/2
		for range triesPerRival * wanted {
			other := b.wander(b.wander(node))
			if b.seenBy[other] != node {
				b.seenBy[other] = node
				candidates = append(candidates, term{u: node, v: other})
			}
		}
		b.measure(candidates)
		slices.SortFunc(candidates, func(s, t term) int { return cmp.Compare(s.farness, t.farness) })
		b.rivals[node] = append(b.rivals[node][:0], candidates[:min(len(candidates), wanted)]...)
	}
	for _, own := range b.rivals {
		for _, t := range own {
			if !b.isRepeat(t) {
				rivals = append(rivals, t)
			}
		}
	}
	return rivals
}

// isRepeat lets a pair count once if each node keeps the other. It searches only the shorter of their lists.
func (b *ball) isRepeat(t term) bool {
	isShorter := cmp.Or(cmp.Compare(len(b.rivals[t.v]), len(b.rivals[t.u])), cmp.Compare(t.v, t.u)) < 0
	return isShorter && slices.ContainsFunc(b.rivals[t.v], func(s term) bool { return s.v == t.u })
}

// wander returns a random neighbour or rival, or the node itself if it has neither.
func (b *ball) wander(node int32) int32 {
	neighbors, rivals := b.graph.Neighbors(node), b.rivals[node]
	if len(neighbors)+len(rivals) == 0 {
		return node
	}
	choice := b.rng.IntN(len(neighbors) + len(rivals))
	if choice < len(neighbors) {
		return neighbors[choice]
	}
	return rivals[choice-len(neighbors)].v
}

func (b *ball) step(lists [][]term, pace float64) {
	clear(b.gradients)
	for _, terms := range lists {
		for i := range terms {
			t := &terms[i]
			stiffness := t.stiffness(&b.shells[t.u], &b.shells[t.v])
			x, y := b.direction(t.u), b.direction(t.v)
			atX, atY := b.row(b.gradients, t.u), b.row(b.gradients, t.v)
			for k := range x {
				part := stiffness * (x[k] - y[k])
				atX[k] += part
				atY[k] -= part
			}
		}
	}
	b.moveRadii(lists, pace)
	for node := range int32(len(b.radii)) {
		speed, direction := b.row(b.speeds, node), b.direction(node)
		floats.Scale(directionMomentum, speed)
		floats.AddScaled(speed, -b.loads[node].yield(), b.row(b.gradients, node))
		// Only the part across the direction turns it.
		floats.AddScaled(speed, -floats.Dot(speed, direction), direction)
		floats.AddScaled(direction, pace*directionRate, speed)
		normalize(direction)
	}
}
