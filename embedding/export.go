package embedding

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/internal/cloud"
	"github.com/hyptool/hyptool/internal/metric"
	"github.com/hyptool/hyptool/internal/parallel"
	"github.com/hyptool/hyptool/manifold"
)

// Coordinates returns a row of floats for each node, in the model "poincare", "lorentz" or "halfspace" of
// package manifold, or "euclidean" for an embedding in that space. The planes of a product stand side by side.
//
// Floats cannot hold points far from the origin. maxError is the largest change that was found in a
// distance, among pairs of nodes that are neighbours or share one.
func (e *Embedding) Coordinates(model string) (coordinates *mat.Dense, maxError float64, err error) {
	shape, space := e.points.Shape(), cloud.Space(model)
	switch {
	case shape.Space == cloud.Euclidean && space != cloud.Euclidean:
		return nil, 0, fmt.Errorf("the embedding is Euclidean, and has no %s coordinates", model)
	case shape.Space != cloud.Euclidean && !slices.Contains([]cloud.Space{cloud.Poincare, cloud.Lorentz, cloud.HalfSpace}, space):
		return nil, 0, fmt.Errorf("the embedding has no %s coordinates: use poincare, lorentz or halfspace", model)
	}
	factor := cloud.Shape{Space: space, Dim: shape.Dim / shape.Factors()}
	width := factor.Width()
	coordinates = mat.NewDense(shape.Points, width*shape.Factors(), nil)
	if plain, ok := e.points.(*cloud.Floats); ok && space == shape.Space {
		for node := range shape.Points {
			coordinates.SetRow(node, plain.Point(int32(node)))
		}
		return coordinates, 0, nil
	}
	team := parallel.NewTeam(0)
	factors := cloud.InHTiles(e.points, team)
	for i, points := range factors {
		team.Ranges(len(points), 256, func(from, to int) {
			for node := from; node < to; node++ {
				cloud.Round(coordinates.RawRowView(node)[i*width:][:width], &points[node], space)
			}
		})
	}
	for node := range shape.Points {
		for x := range slices.Chunk(coordinates.RawRowView(node), width) {
			if math.IsInf(floats.Norm(x, math.Inf(1)), 0) || space == cloud.HalfSpace && x[width-1] == 0 {
				return nil, 0, errors.New("some points are past the range of floats in that model: poincare puts them on its rim")
			}
		}
	}
	return coordinates, e.errorOf(coordinates, factor, factors), nil
}

func (e *Embedding) errorOf(coordinates *mat.Dense, factor cloud.Shape, exact [][]manifold.HPoint) (largest float64) {
	const mostNodes = 100_000
	g, space, width := adjacencyOf(e.graph), cloud.New(factor.Space, 0, factor.Dim).(*cloud.Floats), factor.Width()
	check := func(a, b int32) {
		var change float64
		for i, points := range exact {
			change += space.Between(coordinates.RawRowView(int(a))[i*width:][:width], coordinates.RawRowView(int(b))[i*width:][:width])
			change -= points[a].Distance(&points[b])
		}
		if largest = max(largest, math.Abs(change)); math.IsNaN(largest) {
			largest = math.Inf(1)
		}
	}
	for _, node := range metric.Sample(0, g.Vertices(), mostNodes) {
		neighbors := g.Neighbors(node)
		for i, neighbor := range neighbors {
			if check(node, neighbor); i > 0 {
				check(neighbors[i-1], neighbor)
			}
		}
	}
	return largest
}
