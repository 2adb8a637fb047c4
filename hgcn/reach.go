package hgcn

import (
	"cmp"
	"context"
	"math"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/nn"
)

// reach computes Run.Reach over each layer's outputs and its messages. The outputs alone could
// call a curved model flat, since the midpoint of points that lie far apart is near the origin.
func (n *network) reach(ctx context.Context, task task, curvature float64) (float64, error) {
	v, err := task.trainingView(ctx, n)
	if err != nil {
		return 0, err
	}
	var (
		points      []nn.Tensor
		errIsolated error
	)
	values, err := evaluate(n.model, func(p *nn.Pass) []nn.Tensor {
		points = nil // A pass is described again if the model moves to another device.
		input := v.features.tensor(p)
		for layer, output := range n.layers(p, v, n.classes) {
			rows, _ := input.Shape()
			_, width := output.Shape()
			alone, err := isolated(ctx, rows)
			if err != nil {
				errIsolated = err
				return []nn.Tensor{output}
			}
			messages := nn.GCNConv{Name: layerName(layer), Out: width}.Apply(input, alone)
			points = append(points, output, messages)
			input = output
		}
		return points
	})
	if err := cmp.Or(errIsolated, err); err != nil {
		return 0, err
	}
	largest := 0.0
	for i, tangents := range values {
		rows, _ := points[i].Shape()
		largest = max(largest, sumOfSquares(tangents)/float64(rows))
	}
	// A point is twice as far from the origin as its tangent vector is long.
	return 2 * math.Sqrt(curvature*largest), nil
}

func sumOfSquares(values []float32) (sum float64) {
	for _, x := range values {
		sum += float64(x) * float64(x)
	}
	return sum
}

// isolated returns neighbourhoods over which a convolution gives each node's own message.
func isolated(ctx context.Context, nodes int) (*nn.Neighborhood, error) {
	g, err := csr.Numbered(nodes, nil)
	if err != nil {
		return nil, err
	}
	_, hops, err := nn.Neighborhoods(ctx, g, adjacency.Identity(nodes), 1)
	if err != nil {
		return nil, err
	}
	return hops[0], nil
}
