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
	settings := options.rankSettings(shape, e.hierarchy != nil)
	if options.Checkpoint != "" {
		return e.rankWithCheckpoint(ctx, options.Checkpoint, shape, related, settings)
	}
	e.points = pointset.New(shape.Space, shape.Points, shape.Dim)
	return rsgd.Rank(ctx, e.points, related, settings)
}

// rankSettings fills in the defaults of the ranking loss.
func (o Options) rankSettings(shape pointset.Shape, forHierarchy bool) rsgd.RankSettings {
	settings := rsgd.RankSettings{
		IsAnnealed: o.Schedule == scheduleAnnealed,
		Epochs:     cmp.Or(o.Epochs, 300),
		Seed:       o.Seed,
		Threads:    o.Threads,
		Progress:   o.trainingProgress(),
	}
	if o.Schedule == "" {
		settings.IsAnnealed = forHierarchy && shape.Dim == 2 && shape.Space != pointset.Euclidean && o.BurnIn == 0
	}
	if settings.IsAnnealed {
		settings.Negatives = cmp.Or(o.Negatives, 10)
		settings.Rate = cmp.Or(o.Rate, 0.5)
		return settings
	}
	settings.BurnIn = max(cmp.Or(o.BurnIn, 20), 0)
	settings.Negatives = cmp.Or(o.Negatives, 50)
	settings.Rate = cmp.Or(o.Rate, defaultRate(shape))
	return settings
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
