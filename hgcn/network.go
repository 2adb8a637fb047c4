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
	// DoubledDistances makes a Euclidean graph network score links by twice its distances, as its
	// twin does in a nearly flat ball. Every new one has it, and a stored GCN may not.
	DoubledDistances bool `json:"doubled_distances,omitempty"`
}

func (d *design) kind() layerKind    { return architectures[d.Model].layer }
func (d *design) isHyperbolic() bool { return architectures[d.Model].isHyperbolic }
func (d *design) hasBall() bool      { return d.isHyperbolic() || d.Head == hypMLR }
func (d *design) usesEdges() bool    { return d.kind() != perceptron && d.SelfWeight != selfOnly }

// dropUnusedSettings makes the settings say what the network has.
func (d *design) dropUnusedSettings() {
	if !d.hasBall() {
		d.Curvature = 0
		d.LearnCurvature = new(false)
	}
	if d.kind() != convolution || !d.usesEdges() {
		d.Bias, d.Aggregate = "", ""
		d.LearnAlpha = new(false)
	}
	if d.kind() == perceptron {
		d.SelfWeight = ""
	}
}

// ball is that of the last layer and the head.
func (d *design) ball() nn.Ball { return d.ballOf(d.Layers - 1) }

// ballOf counts layers from 0. Only in HGCN do they differ. Its change of curvature between
// layers, exp₀ ∘ log₀, leaves a tangent vector as it is.
func (d *design) ballOf(layer int) nn.Ball {
	ball := nn.Ball{Curvature: d.Curvature}
	switch {
	case !*d.LearnCurvature:
	case d.Model == hGCN && layer < d.Layers-1:
		ball.LearnedAs = layerName(layer) + ".log_curvature"
	default:
		ball.LearnedAs = "log_curvature"
	}
	return ball
}

// view is what a network needs to give a row for each of some nodes.
type view struct {
	features matrix
	// hops has the neighbourhoods of each layer, which are nil if the network uses no edges.
	hops []*nn.Neighborhood
}

func (d *design) view(ctx context.Context, g *csr.Graph, features rowSource, nodes []int32) (*view, error) {
	if !d.usesEdges() {
		return &view{features: features(nodes), hops: make([]*nn.Neighborhood, d.Layers)}, nil
	}
	inputs, hops, err := nn.Neighborhoods(ctx, g, nodes, d.Layers)
	if err != nil {
		return nil, err
	}
	return &view{features: features(inputs), hops: hops}, nil
}

// embeddingLayer is the last hidden one, or the only one.
func (d *design) embeddingLayer() int {
	if d.Head == softmax {
		return max(d.Layers-2, 0)
	}
	return d.Layers - 1
}

// forward returns the logits of the classes, and the embedding. That is taken before the
// activation, which would fold it on to the positive half-axes. A model of links has no classes,
// and returns its embedding as both. The two have the same rows only if the view is of all nodes.
func (d *design) forward(p *nn.Pass, v *view, classes int) (output, embedding nn.Tensor) {
	layers := d.layers(p, v, classes)
	last := layers[d.Layers-1].activated
	embedding = d.tangents(layers[d.embeddingLayer()].gathered)
	switch d.Head {
	case softmax:
		return last, embedding
	case mlr:
		return nn.Linear{Name: "head", Out: classes}.Apply(nn.Dropout(last, *d.Dropout)), embedding
	case hypMLR:
		head := nn.HypMLR{Name: "head", Classes: classes, Ball: d.ball()}
		return head.Apply(d.tangents(nn.Dropout(last, *d.Dropout))), embedding
	}
	return embedding, embedding
}

// tangents turns a layer's points into tangent vectors, if they are not.
func (d *design) tangents(points nn.Tensor) nn.Tensor {
	if d.Model == lorentz {
		return nn.FromHyperboloid(points, d.ball())
	}
	return points
}

// layerOutput is a layer's result before and after its activation.
type layerOutput struct{ gathered, activated nn.Tensor }

// layers returns the output of each layer before the head.
func (d *design) layers(p *nn.Pass, v *view, classes int) (outputs []layerOutput) {
	x := v.features.tensor(p)
	for layer, hop := range v.hops {
		// The logits of softmax, and the points that links are scored by, get no activation.
		isOutput := layer == d.Layers-1 && (d.Head == softmax || d.Task == link)
		width := d.Dim
		if isOutput && d.Head == softmax {
			width = classes
		}
		gathered := d.gather(nn.Dropout(x, *d.Dropout), hop, layer, width)
		x = gathered
		if d.Activation == relu && !isOutput {
			x = nn.ReLU(x)
		}
		outputs = append(outputs, layerOutput{gathered: gathered, activated: x})
	}
	return outputs
}

func layerName(layer int) string { return "layer" + strconv.Itoa(layer+1) }

// gather is a layer without its activation.
func (d *design) gather(x nn.Tensor, hop *nn.Neighborhood, layer, width int) nn.Tensor {
	name, ball := layerName(layer), d.ballOf(layer)
	if !d.usesEdges() {
		return d.transform(x, layer, width)
	}
	var y nn.Tensor
	switch d.Model {
	case gcn, hypGCN:
		y = d.convolve(x, hop, name, width)
	case hGCN:
		y = nn.HypAttention{Name: name, Ball: ball}.Apply(d.transform(x, layer, width), hop)
	case flatHGCN:
		y = nn.Attention{Name: name}.Apply(d.transform(x, layer, width), hop)
	case lorentz:
		y = nn.LorentzCentroid(d.transform(x, layer, width), hop, ball)
	case flatLorentz:
		y = nn.Mean(d.transform(x, layer, width), hop)
	}
	if d.SelfWeight == selfSeparate {
		// On tangent vectors, this is the Möbius form of one linear map of a node and its neighbourhood.
		y = nn.Add(y, nn.Own(nn.Projection{Name: name + ".self", Out: width}.Apply(x), hop))
	}
	switch {
	case d.Bias != onOutput && d.Bias != onBoth:
		return y
	case d.isHyperbolic():
		return nn.MobiusBias{Name: name, Ball: ball}.Apply(y)
	}
	return nn.Bias{Name: name}.Apply(y)
}

// transform is what a layer does to a node alone.
func (d *design) transform(x nn.Tensor, layer, width int) nn.Tensor {
	name, ball := layerName(layer), d.ballOf(layer)
	switch {
	case d.Model == lorentz:
		return nn.LorentzLinear{Name: name, Out: width, Ball: ball, OfFeatures: layer == 0}.Apply(x)
	case d.Model == flatLorentz:
		return nn.NormedLinear{Name: name, Out: width, OfFeatures: layer == 0}.Apply(x)
	case d.isHyperbolic():
		return nn.HypLinear{Name: name, Out: width, Ball: ball}.Apply(x)
	}
	return nn.Linear{Name: name, Out: width}.Apply(x)
}

func (d *design) convolve(x nn.Tensor, hop *nn.Neighborhood, name string, width int) nn.Tensor {
	biasesMessages := d.Bias == onMessages || d.Bias == onBoth
	if d.Model == hypGCN {
		return nn.HypGCNConv{
			Name: name, Out: width, Ball: d.ball(),
			ScaleByTotal: d.Aggregate == bySum, FixedAlpha: !*d.LearnAlpha, MessageBias: biasesMessages,
		}.Apply(x, hop)
	}
	conv := nn.GCNConv{Name: name, Out: width, DivideByTotal: d.Aggregate == byMean, MessageBias: biasesMessages}
	x = conv.Apply(x, hop)
	if *d.LearnAlpha {
		x = nn.Gain{Name: name}.Apply(x)
	}
	return x
}

// linkLogits scores the pairs of rows of an embedding.
func (d *design) linkLogits(embedding nn.Tensor, first, second nn.Indices) nn.Tensor {
	a, b := nn.Select(embedding, first), nn.Select(embedding, second)
	if d.Head == innerProduct {
		return nn.InnerProduct{Name: "head"}.Apply(a, b)
	}
	// The usual radius and temperature are 2 and 1. A flat ball's squared distances are four times
	// those of its tangent vectors, so here both are too.
	decoder := nn.FermiDirac{Name: "head", Radius: 8, Temperature: 4}
	switch {
	case d.isHyperbolic():
		return decoder.Apply(nn.HypSquaredDistance(a, b, d.ball()))
	case d.DoubledDistances:
		squared := nn.SquaredDistance(a, b)
		twice := nn.Add(squared, squared)
		return decoder.Apply(nn.Add(twice, twice))
	}
	return nn.FermiDirac{Name: "head", Radius: 2, Temperature: 1}.Apply(nn.SquaredDistance(a, b))
}
