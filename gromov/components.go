package gromov

import (
	"math"
	"slices"

	"github.com/hyptool/hyptool/gromov/internal/blocks"
)

// componentBounds holds bounds on 2δ of a component.
type componentBounds[T int32 | float64] struct{ lower, upper T }

func allSettled[T int32 | float64](components []componentBounds[T]) bool {
	return !slices.ContainsFunc(components, func(c componentBounds[T]) bool { return c.upper > c.lower })
}

// largestComponent returns the position of the one that Result.Largest describes.
func largestComponent(d *blocks.Decomposition) (largest int) {
	for i, c := range d.Components {
		if other := d.Components[largest]; c.Vertices > other.Vertices || c.Vertices == other.Vertices && c.Edges > other.Edges {
			largest = i
		}
	}
	return largest
}

// summarize returns a result but for its overall bounds. The diameter is that of the
// largest component.
func summarize[T int32 | float64](d *blocks.Decomposition, components []componentBounds[T], diameter float64) Result {
	r := Result{Components: len(components)}
	for i, c := range d.Components {
		r.Nodes, r.Edges = r.Nodes+int(c.Vertices), r.Edges+int(c.Edges)
		r.SizeWeightedDelta += float64(components[i].lower) / 2 * float64(c.Vertices)
	}
	r.SizeWeightedDelta /= float64(r.Nodes)
	if !allSettled(components) {
		r.SizeWeightedDelta = math.NaN()
	}
	largest := largestComponent(d)
	size, bounds := d.Components[largest], components[largest]
	r.Largest = newComponent(int(size.Vertices), int(size.Edges), float64(bounds.lower), float64(bounds.upper), diameter)
	return r
}
