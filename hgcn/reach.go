package hgcn

import (
	"context"
	"math"

	"github.com/hyptool/hyptool/nn"
)

// FlatReach is the Run.Reach below which a model is in effect flat. There a circle is 4% longer
// than in the plane: sinh r / r = 1.04.
const FlatReach = 0.5

// reach computes Run.Reach over each layer's outputs and its messages. The outputs alone could
// call a curved model flat, since the midpoint of points that lie far apart is near the origin.
func (n *network) reach(ctx context.Context, task task, curvatures []float64) (float64, error) {
	v, err := task.trainingView(ctx, n)
	if err != nil {
		return 0, err
	}
	const tensorsOfALayer = 2
	var points []nn.Tensor
	values, err := evaluate(n.model, func(p *nn.Pass) []nn.Tensor {
		points = nil // A pass is described again if the model moves to another device.
		input := v.features.tensor(p)
		for layer, output := range n.layers(p, v, n.classes) {
			_, width := output.activated.Shape()
			points = append(points, n.tangents(output.activated), n.messages(input, layer, width))
			input = output.activated
		}
		return points
	})
	if err != nil {
		return 0, err
	}
	largest := 0.0
	for i, tangents := range values {
		rows, _ := points[i].Shape()
		largest = max(largest, curvatures[i/tensorsOfALayer]*(sumOfSquares(tangents)/float64(rows)))
	}
	// A point is twice as far from the origin as its tangent vector is long.
	return 2 * math.Sqrt(largest), nil
}

// messages returns the tangent vectors that a layer's weights make of its input.
func (d *design) messages(input nn.Tensor, layer, width int) nn.Tensor {
	if d.kind() == normed {
		return d.tangents(d.transform(input, layer, width))
	}
	return nn.Projection{Name: layerName(layer), Out: width}.Apply(input)
}

func sumOfSquares(values []float32) (sum float64) {
	for _, x := range values {
		sum += float64(x) * float64(x)
	}
	return sum
}
