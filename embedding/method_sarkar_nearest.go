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

// planNearest fits a tree to data that is none, and takes out the edges that are too short to build.
func (e *Embedding) planNearest(ctx context.Context, options Options) (sarkarPlan, error) {
	fit, err := e.fitTree(ctx, options)
	if err != nil {
		return sarkarPlan{}, err
	}
	g, err := fit.Tree.Graph()
	if err != nil {
		return sarkarPlan{}, err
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
	p, isRough := affordablePlan(fine, grain, height, isExact, options)
	if isExact && isRough {
		e.noticef("the data is a tree, but its branches differ too much in length for the bound of 1 + epsilon: " +
			"see the worst distortion")
	}
	return p, nil
}

// affordablePlan starts from the finest grain that is of use. isRough says that this was too costly.
func affordablePlan(fine sarkar.Forest, grain, height float64, keepsZeros bool, options Options,
) (p sarkarPlan, isRough bool) {
	// The work grows with the nodes times the radius. This much takes about ten seconds.
	affordable := min(1e8/float64(fine.DataNodes), farthestSarkar/4)
	isEpsilonFree := options.Epsilon == 0 && options.EdgeLength == 0
	p = newSarkarPlan(fine.Coarsen(grain, keepsZeros), options)
	for ; ; isRough = true {
		radius, _ := sarkar.Size(p.stretch())
		switch {
		case radius <= affordable:
			return p, isRough
		case isEpsilonFree && p.epsilon < mostEpsilon:
			// The bound is far from tight. On coalescent trees, to loosen it first gave a tenth of the distortion.
			p.epsilon = min(1.5*p.epsilon, mostEpsilon)
		case grain >= height/32:
			// A coarser grain would leave little of the tree.
			return p, isRough
		default:
			grain *= 1.5
			p.forest = fine.Coarsen(grain, keepsZeros)
		}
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
