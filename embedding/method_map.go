package embedding

import (
	"context"
	"math"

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
	err := checkMemory(netmap.Bytes(g), options.Memory, "making the map", "take rsgd, which needs less")
	if err != nil {
		return err
	}
	if e.graph.Lengths() != nil {
		e.noticef("a map ignores the lengths of edges: the distortion loss fits them")
	}
	points, err := netmap.Place(ctx, g, netmap.Settings{
		Epochs:   options.Epochs,
		Seed:     options.Seed,
		Progress: options.trainingProgress(),
	})
	e.points = pointset.New(shape.Space, shape.Points, shape.Dim)
	vector := make([]float64, shape.Dim)
	for node, point := range points {
		sin, cos := math.Sincos(point.Angle)
		vector[0], vector[1] = point.Radius*cos, point.Radius*sin
		pointset.Place(e.points, int32(node), vector)
	}
	return err
}
