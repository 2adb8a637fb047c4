package embedding

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/learning/pointset"
	"github.com/hyptool/hyptool/internal/learning/rsgd"
	"github.com/hyptool/hyptool/internal/render/display"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/system/parallel"
	"github.com/hyptool/hyptool/internal/system/sysmem"
)

// floatRadius is where plain coordinates hold a distance of 1 to some three digits.
const floatRadius = 30

func (e *Embedding) descend(ctx context.Context, shape pointset.Shape, options Options) (err error) {
	if options.Loss == lossDistortion {
		err = e.fit(ctx, shape, options)
	} else {
		err = e.rank(ctx, shape, options)
	}
	if e.points != nil && !shape.Space.Tiled() && shape.Space != pointset.Euclidean {
		radius := pointset.Reach(e.points)
		if radius > floatRadius {
			e.noticef("points lie up to %.0f from the origin, where the floats of %s lose them: htiling does not",
				radius, shape.Space)
		}
	}
	return err
}

func (e *Embedding) rank(ctx context.Context, shape pointset.Shape, options Options) error {
	// A pair stands in the closure, in the list of pairs and in the epoch's deal.
	const pairBytes = 24
	related := adjacencyOf(e.graph)
	if e.hierarchy != nil {
		limit := min(cmp.Or(options.Memory, sysmem.DefaultLimit())/pairBytes, math.MaxInt32)
		closure, fits := e.hierarchy.Closure(int(limit))
		if !fits {
			return fault.MemoryLimitf("not enough memory: there are more pairs of a node and an ancestor than "+
				"the %s that fit: take the nested layout", display.Count(limit))
		}
		related = closure
	}
	if e.graph.Lengths() != nil {
		e.noticef("the ranking loss ignores the lengths of edges: the distortion loss fits them")
	}
	e.points = pointset.New(shape.Space, shape.Points, shape.Dim)
	return rsgd.Rank(ctx, e.points, related, rsgd.RankSettings{
		BurnIn:    max(cmp.Or(options.BurnIn, 20), 0),
		Epochs:    cmp.Or(options.Epochs, 300),
		Negatives: cmp.Or(options.Negatives, 50),
		Rate:      cmp.Or(options.Rate, defaultRate(shape)),
		Seed:      options.Seed,
		Threads:   options.Threads,
		Progress:  options.trainingProgress(),
	})
}

// defaultRate is the best of those tried on WordNet's mammals, for each geometry.
func defaultRate(shape pointset.Shape) float64 {
	switch {
	case shape.Dim == 2:
		return 0.15
	case shape.Space == pointset.Euclidean:
		return 2
	}
	// Noise drives hyperbolic points outwards, and more so with every dimension.
	return 0.1
}

func (e *Embedding) fit(ctx context.Context, shape pointset.Shape, options Options) error {
	pairs := e.pairsToFit(ctx, options)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	g := adjacencyOf(e.graph)
	if len(new(adjacency.BFS).Run(g, make([]uint32, shape.Points), 0)) < shape.Points {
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
		// A search takes a step for each node and each end of an edge.
		searchSteps  = 1_000_000_000
		leastSources = 100
	)
	nodes := e.graph.NodeCount()
	wanted := max(leastPairs, pairsPerNode*nodes)
	takesAll := nodes*(nodes-1)/2 <= wanted
	sources := adjacency.Identity(nodes)
	if !takesAll {
		sources = metric.Sample(options.Seed, nodes, max(searchSteps/(nodes+2*e.graph.EdgeCount()), leastSources))
	}
	// Each source has a list, and the last is for the edges.
	lists := make([][]rsgd.Pair, len(sources)+1)
	crew := parallel.NewCrew(options.Threads)
	defer crew.Close()
	graph := peel(e.graph)
	searches := make([]*search, crew.Size())
	crew.Run(len(sources), func(i, member int) {
		if ctx.Err() != nil {
			return
		}
		if searches[member] == nil {
			searches[member] = graph.newSearch()
		}
		a := sources[i]
		row := searches[member].from(a)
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
