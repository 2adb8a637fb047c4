package embedding

import (
	"context"

	"github.com/hyptool/hyptool/embedding/internal/ancestry"
	"github.com/hyptool/hyptool/embedding/internal/family"
	"github.com/hyptool/hyptool/internal/learning/pointset"
	"github.com/hyptool/hyptool/internal/render/display"
)

// gatherFamilies puts each node near its parents, children and siblings, within the reach of floats.
func (e *Embedding) gatherFamilies(ctx context.Context, shape pointset.Shape, options Options) error {
	bytes := pointBytes(shape) + family.BytesPerNode*float64(shape.Points)
	if err := checkMemory(bytes, options.Memory, "the layout", "lower the dimension, or embed a part"); err != nil {
		return err
	}
	if e.graph.Lengths() != nil {
		e.noticef("the family layout ignores the lengths of edges: sarkar and the distortion loss keep them")
	}
	points, deep, err := family.Embed(ctx, e.hierarchy, options.Dim, options.ancestrySettings())
	if points == nil {
		return err
	}
	e.points = points
	if deep > 0 {
		e.noticef("for %s of the nodes, only the nearest %d ancestors were fitted: at any depth, "+
			"Options.Method=nested puts all ancestors first, and Options.Method=sarkar keeps the steps of a tree",
			display.Count(deep), family.MostAncestors)
	}
	return err
}

func (o Options) ancestrySettings() ancestry.Settings {
	return ancestry.Settings{Epochs: o.Epochs, Seed: o.Seed, Threads: o.Threads, Progress: o.trainingProgress()}
}
