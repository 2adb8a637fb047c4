package embedding

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/learning/pointset"
	"github.com/hyptool/hyptool/internal/learning/rsgd"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/space/scaling"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// fit is RSGD with the distortion loss.
func (e *Embedding) fit(ctx context.Context, shape pointset.Shape, options Options) error {
	crew := parallel.NewCrew(options.Threads)
	truth := newYardstick(e.graph, e.data, crew, options.Memory)
	pairs := e.pairsToFit(ctx, truth, options.Seed)
	landmarks := chooseLandmarks(ctx, truth, shape, options.Seed)
	crew.Close()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	farthest := slices.Max(landmarks.Rows[0])
	if math.IsInf(farthest, 1) {
		e.noticef("the graph is not connected: its components are fitted each by itself, and lie on top of each other")
	}
	e.points = pointset.New(shape.Space, shape.Points, shape.Dim)
	var startScale float64
	if isPair(farthest) && shape.Factors() == 1 && shape.Dim <= mostScaledDimensions {
		startScale = placeByScaling(e.points, landmarks)
	}
	_, err := rsgd.Fit(ctx, e.points, pairs, rsgd.FitSettings{
		StartScale: startScale,
		Epochs:     options.Epochs,
		Seed:       options.Seed,
		Threads:    options.Threads,
		Progress:   options.trainingProgress(),
	})
	return err
}

// Above this, the eigenvectors would take longer than the descent, which has room enough there.
const mostScaledDimensions = 64

func chooseLandmarks(ctx context.Context, truth *yardstick, shape pointset.Shape, seed uint64) scaling.Landmarks {
	// One more than the dimension would do for exact data. The others average out its errors.
	const spare = 40
	l := scaling.Landmarks{Points: metric.Sample(seed, shape.Points, min(shape.Dim, mostScaledDimensions)+spare)}
	l.Rows = make([][]float64, len(l.Points))
	truth.each(ctx, l.Points, func(i, _ int, row []float64) { l.Rows[i] = slices.Clone(row) })
	return l
}

// placeByScaling finds points of the space again exactly, where a descent from a random start gets stuck.
func placeByScaling(c pointset.Set, landmarks scaling.Landmarks) (scale float64) {
	dim := c.Shape().Dim
	var vectors [][]float64
	if c.Shape().Space == pointset.Euclidean {
		scale = 1
		vectors = landmarks.Flat(dim)
	} else {
		scale = landmarks.BestScale(dim)
		vectors = landmarks.Hyperbolic(dim, scale)
	}
	for node, vector := range vectors {
		pointset.Place(c, int32(node), vector)
	}
	return scale
}

// pairsToFit returns all connected pairs of a small graph. Of a large one it returns the edges, and
// random pairs from as many sources as there is time to search from. A pair at distance 0 has no
// relative error, and is left out.
func (e *Embedding) pairsToFit(ctx context.Context, truth *yardstick, seed uint64) []rsgd.Pair {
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
		sources = metric.Sample(seed, nodes, max(searchSteps/e.stepsPerRow(), leastSources))
	}
	// Each source has a list, and the last is for the edges.
	lists := make([][]rsgd.Pair, len(sources)+1)
	truth.each(ctx, sources, func(i, _ int, row []float64) {
		a := sources[i]
		var targets []int32
		if takesAll {
			targets = adjacency.Identity(int(a))
		} else {
			targets = metric.Draw(rand.New(rand.NewPCG(seed, uint64(a)+1)), nodes, wanted/len(sources))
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
