package embedding

import (
	"cmp"
	"context"
	"math"

	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/learning/pointset"
	"github.com/hyptool/hyptool/internal/learning/rsgd"
	"github.com/hyptool/hyptool/internal/render/display"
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
