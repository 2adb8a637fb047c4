package hgcn

import (
	"context"
	"math"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/nn"
)

// reach is that of Run. A point is twice as far from the origin as its tangent vector is long.
func (n *network) reach(ctx context.Context, task task, curvature float64) (float64, error) {
	v, err := task.trainingView(ctx, n)
	if err != nil {
		return 0, err
	}
	var points []nn.Tensor
	var failed error
	values, err := evaluate(n.model, func(p *nn.Pass) []nn.Tensor {
		input := v.features.tensor(p)
		for layer, output := range n.layers(p, v, n.classes) {
			// The midpoint of points that lie far apart is near the origin, so the messages count too.
			rows, _ := input.Shape()
			_, width := output.Shape()
			alone, err := isolated(ctx, rows)
			if failed = err; err != nil {
				return []nn.Tensor{output}
			}
			points, input = append(points, output, nn.GCNConv{Name: layerName(layer), Out: width}.Apply(input, alone)), output
		}
		return points
	})
	if failed != nil {
		return 0, failed
	}
	largest := 0.0
	for i, tensor := range values {
		squares := 0.0
		for _, x := range tensor {
			squares += float64(x) * float64(x)
		}
		rows, _ := points[i].Shape()
		largest = max(largest, squares/float64(rows))
	}
	return 2 * math.Sqrt(curvature*largest), err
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
