package embedding

import (
	"cmp"
	"context"

	"github.com/hyptool/hyptool/embedding/internal/hierarchy"
	"github.com/hyptool/hyptool/embedding/internal/sarkar"
	"github.com/hyptool/hyptool/gromov"
	"github.com/hyptool/hyptool/internal/render/display"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/treefit"
)

// nearestForest fits a tree to data that is none, and takes out the edges that are too short to build.
func (e *Embedding) nearestForest(ctx context.Context, options Options) (sarkar.Forest, error) {
	fit, err := e.fitTree(ctx, options)
	if err != nil {
		return sarkar.Forest{}, err
	}
	g, err := fit.Tree.Graph()
	if err != nil {
		return sarkar.Forest{}, err
	}
	fine := forestOf(g, spanningForest(g))
	fine.DataNodes = fit.Tree.DataNodes
	height, _ := sarkar.Size(hierarchy.NewTree(fine.Parents), fine.Lengths)
	// If all lengths are 0, any grain will do.
	height = cmp.Or(height, 1)

	// Distances that were stored with six digits are a tree metric to within this.
	rounding := 1e-5 * height
	isExact := fit.MaxError <= rounding
	if !isExact {
		e.noticef("the data is no tree: the nearest tree that was found was embedded, whose own distortion is %s",
			display.Round(fit.Distortion, 3))
	}
	// Edges below half of the tree's own error add a few percent to that when they go.
	grain := max(fit.MeanError/2, rounding)
	// The work grows with the nodes times the radius. This much takes about ten seconds.
	affordable := min(1e8/float64(fine.DataNodes), farthestSarkar/4)
	for {
		coarse := fine.Coarsen(grain, isExact)
		radius, _ := sarkar.Size(stretch(coarse, options))
		// A coarser grain than this would leave little of the tree.
		if radius <= affordable || grain >= height/32 {
			return coarse, nil
		}
		grain *= 1.5
	}
}

func (e *Embedding) fitTree(ctx context.Context, options Options) (*treefit.Result, error) {
	fitting := treefit.Options{Seed: options.Seed, Threads: options.Threads, Memory: options.Memory}
	switch data := e.data.(type) {
	case *metric.Points:
		return treefit.OfPoints(ctx, data.Coordinates, gromov.Metric(data.Geometry), fitting)
	case *metric.Distances:
		return treefit.OfDistances(ctx, data.Matrix(), fitting)
	}
	fitting.Weighted = e.graph.Lengths() != nil
	return treefit.OfGraph(ctx, e.graph, fitting)
}
