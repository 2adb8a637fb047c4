// Package netmap draws a network in the hyperbolic plane, with hubs near the middle and communities in sectors.
//
// It starts as the model of Krioukov, Papadopoulos, Kitsak, Vahdat and Boguñá has it ("Hyperbolic geometry of
// complex networks", 2010): radii fall with the logarithm of the degree, and angles are even, in the order that
// package ring finds. Each epoch then moves all points at once, to lower the sum of three losses:
//
//   - ranking: a node's neighbours should be nearer to it than other nodes are;
//   - contrast: an edge should be shorter than a random pair is, anywhere in the map;
//   - routing: each hop of a message should bring it nearer to its target.
//
// Each loss pulls some pairs together and pushes others apart. Far from the origin, a point cannot turn much
// without its neighbours, which is what stalls gradient descent. So besides moving each point, an epoch widens
// or narrows each gap between two angles, by the forces across it, and that turns whole groups.
//
// An epoch takes time nearly linear in the size of the graph. All work is on one thread.
package netmap

import (
	"cmp"
	"context"
	"math/rand/v2"

	"github.com/hyptool/hyptool/embedding/internal/ring"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
)

// Settings say how Place works.
type Settings struct {
	// Epochs is the effort, 100 by default. Ordering the nodes takes a further round for every five.
	Epochs int
	Seed   uint64
	// Progress, if not nil, is told after each round and epoch how many are done, of how many. The loss is
	// about the share of other nodes among those as near as a neighbour, or 0 before the first epoch.
	Progress func(done, planned int, loss float64)
}

// Point is in native polar coordinates: its distance from the origin, and an angle from 0 to 2π.
type Point struct{ Radius, Angle float64 }

const (
	defaultEpochs  = 100
	epochsPerRound = 5
	// Points move little in an epoch, so their rivals and the routing tree last for several.
	epochsPerRivals = 3
	epochsPerTree   = 10
)

// Bytes returns the most memory that Place takes.
func Bytes(g adjacency.Graph) float64 {
	const bytesPerNode, bytesPerEdge = 900, 200
	return bytesPerNode*float64(g.Vertices()) + bytesPerEdge*float64(g.Edges())
}

// Place returns a point for each node of a graph that has an edge. If ctx ends, it returns the points as they
// then stand, and ctx's error.
func Place(ctx context.Context, g adjacency.Graph, settings Settings) ([]Point, error) {
	epochs := cmp.Or(settings.Epochs, defaultEpochs)
	rounds := epochs / epochsPerRound
	done := 0
	report := func(loss float64) {
		done++
		if settings.Progress != nil {
			settings.Progress(done, rounds+epochs, loss)
		}
	}
	order := ring.Order(ctx, g, rounds, settings.Seed, func() { report(0) })

	// Numbering the nodes in that order keeps those that act on each other close in memory.
	p := newPlane(g.Induced(order), rand.New(rand.NewPCG(settings.Seed, 2)))
	ranks := newRanking(p)
	routes := newRouting(p)
	for epoch := 0; epoch < epochs && ctx.Err() == nil; epoch++ {
		p.prepare()
		if epoch%epochsPerRivals == 0 {
			ranks.findRivals()
		}
		if epoch%epochsPerTree == 0 {
			routes.growTree()
		}
		loss := ranks.act()
		p.contrast()
		routes.act()
		// The pace is full for half of the epochs, and then falls in a line.
		p.step(min(1, 2*float64(epochs-epoch)/float64(epochs)))
		report(loss)
	}
	points := make([]Point, len(order))
	for i, node := range order {
		points[node] = p.points[i]
	}
	if done < rounds+epochs {
		return points, ctx.Err()
	}
	return points, nil
}
