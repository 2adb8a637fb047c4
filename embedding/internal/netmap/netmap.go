// Package netmap maps a network in hyperbolic space, with hubs near the middle and communities in sectors.
//
// It starts in the plane, as the model of Krioukov, Papadopoulos, Kitsak, Vahdat and Boguñá has it ("Hyperbolic
// geometry of complex networks", 2010): radii fall with the logarithm of the degree, and angles are even, in the
// order that package ring finds. Each epoch then moves all points at once, to lower the sum of three losses:
//
//   - ranking: a node's neighbours should be nearer to it than other nodes are;
//   - contrast: an edge should be shorter than a random pair is, anywhere in the map;
//   - routing: each hop of a message should bring it nearer to its target.
//
// A loss gives terms, each of which pulls two nodes together or pushes them apart. A step divides the force on a
// point by the sum of its terms' sizes, so that it suits a hub as well as a leaf whose angle matters to a millionth.
// For more dimensions, the finished map is lifted out of the plane, and as many epochs follow there.
//
// An epoch takes time nearly linear in the size of the graph. All work is on one thread.
package netmap

import (
	"cmp"
	"context"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/embedding/internal/ring"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
)

// Settings say how Place works.
type Settings struct {
	// Epochs is the effort, 80 by default. Ordering the nodes takes a further round for every four.
	Epochs int
	Seed   uint64
	// Progress, if not nil, is told after each round and epoch how many are done, of how many. The loss is
	// about the share of other nodes among those as near as a neighbour, or 0 before the first epoch.
	Progress func(done, planned int, loss float64)
}

const (
	defaultEpochs  = 80
	epochsPerRound = 4
	// Points move little in an epoch, so their rivals and the routing tree last for several.
	epochsPerRivals = 4
	epochsPerTree   = 10
)

// Bytes returns the most memory that Place takes.
func Bytes(g adjacency.Graph, dim int) float64 {
	const bytesPerNode, bytesPerCoordinate, bytesPerEdge = 1200, 32, 200
	return float64(bytesPerNode+bytesPerCoordinate*dim)*float64(g.Vertices()) + bytesPerEdge*float64(g.Edges())
}

// Place maps a graph that has an edge. It returns a row of dim numbers for each node: a vector that points to it
// from the origin, and is as long as its distance. If ctx ends, it returns the map as it then stands, and ctx's error.
func Place(ctx context.Context, g adjacency.Graph, dim int, settings Settings) (*mat.Dense, error) {
	epochs := cmp.Or(settings.Epochs, defaultEpochs)
	rounds := epochs / epochsPerRound
	planned := rounds + epochs
	if dim > 2 {
		planned += epochs
	}
	done := 0
	report := func(loss float64) {
		done++
		if settings.Progress != nil {
			settings.Progress(done, planned, loss)
		}
	}
	order := ring.Order(ctx, g, rounds, settings.Seed, func() { report(0) })

	// Numbering the nodes in that order keeps those that act on each other close in memory.
	g = g.Induced(order)
	r := refinement{graph: g, epochs: epochs, rng: rand.New(rand.NewPCG(settings.Seed, 2)), report: report}
	flat := newPlane(g, r.rng)
	r.run(ctx, flat, balance{contrast: 3.5})
	var final space = flat
	if dim > 2 && ctx.Err() == nil {
		final = lift(ctx, flat, dim)
		r.run(ctx, final, balance{contrast: 2 * float32(shrinkage(dim)), isSharp: true})
	}

	vectors := mat.NewDense(len(order), dim, nil)
	for i, node := range order {
		vector := vectors.RawRowView(int(node))
		copy(vector, final.direction(int32(i)))
		floats.Scale(final.radius(int32(i)), vector)
	}
	if done < planned {
		return vectors, ctx.Err()
	}
	return vectors, nil
}

// components are those of a graph in the order of package ring, where the nodes of each have consecutive numbers.
type components struct {
	labels []int32
	// A component reaches from its first node to that of the next. The last entry is the number of nodes.
	firsts []int32
}

func componentsOf(g adjacency.Graph) components {
	labels, count := g.Components()
	firsts := make([]int32, count+1)
	for node, label := range labels {
		firsts[label+1] = int32(node) + 1
	}
	return components{labels: labels, firsts: firsts}
}

// term is a part of the loss as it now slopes: strength × log farness of two nodes. A positive strength pulls
// them together, and a negative one pushes them apart.
type term struct {
	u, v              int32
	farness, strength float32
}

// space holds the points, each as a radius and a direction.
type space interface {
	radius(node int32) float64
	direction(node int32) []float64
	// measure sets the farness of the terms.
	measure(terms []term)
	// nearest returns the one of the nodes that is nearest to the target, and its farness.
	nearest(nodes []int32, target int32) (int32, float64)
	// appendRivals appends pairs that are no edges, so that every node has those that are nearest to it.
	appendRivals(rivals []term) []term
	// step moves all points down the slope of the terms, at a pace from 0 to 1.
	step(lists [][]term, pace float64)
}

// balance has what differs in the losses between the plane and more dimensions.
type balance struct {
	// contrast is the weight of that loss. More predicts links better, and ranks and routes worse.
	contrast float32
	// isSharp squares farness in the ranking loss, as the number of nodes within it grows faster above the plane.
	isSharp bool
}

type refinement struct {
	graph  adjacency.Graph
	epochs int
	rng    *rand.Rand
	report func(loss float64)
}

func (r refinement) run(ctx context.Context, s space, b balance) {
	g := r.graph
	edges := make([]term, g.Edges())
	for i, edge := range g.EdgeList() {
		edges[i] = term{u: edge[0], v: edge[1]}
	}
	var rivals []term
	ranks := newRanking(g, b.isSharp)
	contrasts := newContrast(g, b.contrast, r.rng)
	routes := newRouting(s, g, r.rng)
	for epoch := 0; epoch < r.epochs && ctx.Err() == nil; epoch++ {
		if epoch%epochsPerRivals == 0 {
			rivals = s.appendRivals(rivals[:0])
		}
		if epoch%epochsPerTree == 0 {
			routes.growTree()
		}
		s.measure(edges)
		s.measure(rivals)
		loss := ranks.weigh(edges, rivals)
		pairs := contrasts.weigh(s, edges)
		// The pace is full for half of the epochs, and then falls in a line.
		pace := min(1, 2*float64(r.epochs-epoch)/float64(r.epochs))
		s.step([][]term{edges, rivals, pairs, routes.weigh()}, pace)
		r.report(loss)
	}
}
