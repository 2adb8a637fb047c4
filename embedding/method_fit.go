package embedding

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/learning/pointset"
	"github.com/hyptool/hyptool/internal/learning/rsgd"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// fit is RSGD with the distortion loss.
func (e *Embedding) fit(ctx context.Context, shape pointset.Shape, options Options) error {
	pairs := e.pairsToFit(ctx, options)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	g := adjacencyOf(e.graph)
	if e.data == nil && len(new(adjacency.BFS).Run(g, make([]uint32, shape.Points), 0)) < shape.Points {
		e.noticef("the graph is not connected: its components are fitted each by itself, and lie on top of each other")
	}
	e.points = pointset.New(shape.Space, shape.Points, shape.Dim)
	_, err := rsgd.Fit(ctx, e.points, pairs, rsgd.FitSettings{
		Epochs:   options.Epochs,
		Seed:     options.Seed,
		Threads:  options.Threads,
		Progress: options.trainingProgress(),
	})
	return err
}

// pairsToFit returns all connected pairs of a small graph. Of a large one it returns the edges, and
// random pairs from as many sources as there is time to search from. A pair at distance 0 has no
// relative error, and is left out.
func (e *Embedding) pairsToFit(ctx context.Context, options Options) []rsgd.Pair {
	const (
		// This takes in all pairs of some 1,400 nodes.
		leastPairs   = 1_000_000
		pairsPerNode = 40
		searchSteps  = 1_000_000_000
		leastSources = 100
	)
	nodes := e.graph.NodeCount()
	wanted := max(leastPairs, pairsPerNode*nodes)
	takesAll := nodes*(nodes-1)/2 <= wanted
	sources := adjacency.Identity(nodes)
	if !takesAll {
		sources = metric.Sample(options.Seed, nodes, max(searchSteps/e.stepsPerRow(), leastSources))
	}
	// Each source has a list, and the last is for the edges.
	lists := make([][]rsgd.Pair, len(sources)+1)
	crew := parallel.NewCrew(options.Threads)
	defer crew.Close()
	newYardstick(e.graph, e.data, crew, options.Memory).each(ctx, sources, func(i, _ int, row []float64) {
		a := sources[i]
		var targets []int32
		if takesAll {
			targets = adjacency.Identity(int(a))
		} else {
			targets = metric.Draw(rand.New(rand.NewPCG(options.Seed, uint64(a)+1)), nodes, wanted/len(sources))
		}
		for _, b := range targets {
			if isPair(row[b]) {
				lists[i] = append(lists[i], rsgd.Pair{A: a, B: b, Distance: row[b]})
			}
		}
	})
	if !takesAll {
		for _, edge := range e.edges() {
			length := lengthOf(e.graph, edge)
			if isPair(length) {
				lists[len(sources)] = append(lists[len(sources)], rsgd.Pair{A: edge[0], B: edge[1], Distance: length})
			}
		}
	}
	return slices.Concat(lists...)
}

// stepsPerRow is the work of finding one node's distances in the data. A search takes a step for each
// node and each end of an edge, and a step some 4 ns.
func (e *Embedding) stepsPerRow() int {
	if e.data == nil {
		return e.graph.NodeCount() + 2*e.graph.EdgeCount()
	}
	nanoseconds, _ := e.data.Cost(0)
	return 1 + int(nanoseconds/4)
}
