package hgcn

import (
	"context"
	"strconv"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/nn"
)

// design says which network to build. All its settings are given.
type design struct {
	Model    string `json:"model"`
	Task     string `json:"task"`
	Settings `json:"settings"`
	// DoubledDistances makes a GCN score links by twice its distances, as HypGCN does in a nearly
	// flat ball. Every new GCN of links has it, and a stored one may not.
	DoubledDistances bool `json:"doubled_distances,omitempty"`
}

func (d *design) hasBall() bool { return d.Model == hypGCN || d.Head == hypMLR }

// dropUnusedSettings makes the settings say what the network has.
func (d *design) dropUnusedSettings() {
	if !d.hasBall() {
		d.Curvature = 0
		d.LearnCurvature = new(false)
	}
	if d.Model == mlp {
		d.Bias, d.Aggregate = "", ""
		d.LearnAlpha = new(false)
	}
}

func (d *design) ball() nn.Ball {
	if *d.LearnCurvature {
		return nn.Ball{Curvature: d.Curvature, LearnedAs: "log_curvature"}
	}
	return nn.Ball{Curvature: d.Curvature}
}

// view is what a network needs to give a row for each of some nodes.
type view struct {
	features matrix
	// hops has the neighbourhoods of each layer, which are nil for an MLP.
	hops []*nn.Neighborhood
}

func (d *design) view(ctx context.Context, g *csr.Graph, features rowSource, nodes []int32) (*view, error) {
	if d.Model == mlp {
		return &view{features: features(nodes), hops: make([]*nn.Neighborhood, d.Layers)}, nil
	}
	inputs, hops, err := nn.Neighborhoods(ctx, g, nodes, d.Layers)
	if err != nil {
		return nil, err
	}
	return &view{features: features(inputs), hops: hops}, nil
}

// forward returns the logits of the classes, and the embedding: the last hidden layer. A model
// of links has no classes, and returns its embedding as both. The two have the same rows only if
// the view is of all nodes.
func (d *design) forward(p *nn.Pass, v *view, classes int) (output, embedding nn.Tensor) {
	layers := d.layers(p, v, classes)
	last := layers[d.Layers-1]
	switch d.Head {
	case softmax:
		return last, layers[max(d.Layers-2, 0)]
	case mlr:
		return nn.Linear{Name: "head", Out: classes}.Apply(nn.Dropout(last, *d.Dropout)), last
	case hypMLR:
		return nn.HypMLR{Name: "head", Classes: classes, Ball: d.ball()}.Apply(nn.Dropout(last, *d.Dropout)), last
	}
	return last, last
}

// layers returns the output of each layer before the head.
func (d *design) layers(p *nn.Pass, v *view, classes int) (outputs []nn.Tensor) {
	x := v.features.tensor(p)
	for layer, hop := range v.hops {
		// The logits of softmax, and the points that links are scored by, get no activation.
		isOutput := layer == d.Layers-1 && (d.Head == softmax || d.Task == link)
		width := d.Dim
		if isOutput && d.Head == softmax {
			width = classes
		}
		x = d.convolve(nn.Dropout(x, *d.Dropout), hop, layerName(layer), width)
		if d.Activation == relu && !isOutput {
			x = nn.ReLU(x)
		}
		outputs = append(outputs, x)
	}
	return outputs
}

func layerName(layer int) string { return "layer" + strconv.Itoa(layer+1) }

func (d *design) convolve(x nn.Tensor, hop *nn.Neighborhood, name string, width int) nn.Tensor {
	biasesMessages := d.Bias == onMessages || d.Bias == onBoth
	biasesOutput := d.Bias == onOutput || d.Bias == onBoth
	switch d.Model {
	case mlp:
		return nn.Linear{Name: name, Out: width}.Apply(x)
	case gcn:
		conv := nn.GCNConv{Name: name, Out: width, DivideByTotal: d.Aggregate == byMean, MessageBias: biasesMessages}
		x = conv.Apply(x, hop)
		if *d.LearnAlpha {
			x = nn.Gain{Name: name}.Apply(x)
		}
		if biasesOutput {
			x = nn.Bias{Name: name}.Apply(x)
		}
		return x
	}
	x = nn.HypGCNConv{
		Name: name, Out: width, Ball: d.ball(),
		ScaleByTotal: d.Aggregate == bySum, FixedAlpha: !*d.LearnAlpha, MessageBias: biasesMessages,
	}.Apply(x, hop)
	if biasesOutput {
		x = nn.MobiusBias{Name: name, Ball: d.ball()}.Apply(x)
	}
	return x
}

// linkLogits scores the pairs of rows of an embedding.
func (d *design) linkLogits(embedding nn.Tensor, first, second nn.Indices) nn.Tensor {
	a, b := nn.Select(embedding, first), nn.Select(embedding, second)
	// The usual radius and temperature are 2 and 1. A flat ball's squared distances are four times
	// those of its tangent vectors, so here both are too.
	decoder := nn.FermiDirac{Name: "head", Radius: 8, Temperature: 4}
	switch {
	case d.Model == hypGCN:
		return decoder.Apply(nn.HypSquaredDistance(a, b, d.ball()))
	case d.DoubledDistances:
		squared := nn.SquaredDistance(a, b)
		twice := nn.Add(squared, squared)
		return decoder.Apply(nn.Add(twice, twice))
	}
	return nn.FermiDirac{Name: "head", Radius: 2, Temperature: 1}.Apply(nn.SquaredDistance(a, b))
}
