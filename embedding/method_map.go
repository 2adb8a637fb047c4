package embedding

import (
	"context"

	"github.com/hyptool/hyptool/embedding/internal/netmap"
	"github.com/hyptool/hyptool/internal/learning/pointset"
)

// hasOneCurvedSpace reports whether the space is hyperbolic, and no product.
func (o Options) hasOneCurvedSpace() bool {
	space := pointset.Space(o.Space)
	return space != pointset.Euclidean && (space != pointset.LTiling || o.Dim <= 2)
}

// chart makes a map of the graph.
func (e *Embedding) chart(ctx context.Context, shape pointset.Shape, options Options) error {
	g := adjacencyOf(e.graph)
	err := checkMemory(netmap.Bytes(g, shape.Dim), options.Memory, "making the map", "take rsgd, which needs less")
	if err != nil {
		return err
	}
	if e.graph.Lengths() != nil {
		e.noticef("a map ignores the lengths of edges: the distortion loss fits them")
	}
	vectors, err := netmap.Place(ctx, g, shape.Dim, netmap.Settings{
		Epochs:   options.Epochs,
		Seed:     options.Seed,
		Progress: options.trainingProgress(),
	})
	e.points = pointset.New(shape.Space, shape.Points, shape.Dim)
	for node := range shape.Points {
		pointset.Place(e.points, int32(node), vectors.RawRowView(node))
	}
	return err
}
