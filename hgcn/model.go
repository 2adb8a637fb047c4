package hgcn

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/learning/scores"
	"github.com/hyptool/hyptool/internal/learning/verbatim"
	"github.com/hyptool/hyptool/nn"
)

// Model is a trained network, with all that it needs to predict. It is on no device
// between calls, and is safe for concurrent use.
type Model struct {
	about     description
	curvature float64
	stored    []byte
}

// description is stored beside the parameters. docs/models.md gives the format.
type description struct {
	design
	Classes verbatim.Names `json:"classes,omitempty"`
	Inputs  inputs         `json:"inputs"`
	Partial bool           `json:"partial,omitempty"`
	// SplitSum is the splitSum of the fixed split that it was trained on, or 0.
	SplitSum uint32 `json:"split_crc32,omitempty"`
}

func (n *network) store(data *dataset.Nodes) (*Model, error) {
	d := description{design: n.design, Inputs: n.inputs}
	if n.Task != link {
		d.Classes = data.Classes
		d.SplitSum = splitSum(data.Split)
	}
	var file bytes.Buffer
	if err := n.model.Save(&file, d); err != nil {
		return nil, err
	}
	return newModel(d, n.model, file.Bytes())
}

func newModel(d description, parameters *nn.Model, stored []byte) (m *Model, err error) {
	m = &Model{about: d, stored: stored}
	if d.hasBall() {
		m.curvature, err = parameters.Curvature(d.ball())
	}
	return m, err
}

func (m *Model) markAsPartial() error {
	parameters, err := nn.Load(bytes.NewReader(m.stored), nil, nn.Options{Threads: 1, Device: "cpu"})
	if err != nil {
		return err
	}
	defer parameters.Close()
	var file bytes.Buffer
	m.about.Partial = true
	err = parameters.Save(&file, m.about)
	m.stored = file.Bytes()
	return err
}

// IsPartial reports whether the model's training was cut short.
func (m *Model) IsPartial() bool { return m.about.Partial }

// Save writes the model as a safetensors file.
func (m *Model) Save(w io.Writer) error {
	_, err := w.Write(m.stored)
	return err
}

// Load reads what Save wrote. For any other file, the error is nn.ErrNotAModel.
func Load(r io.Reader) (*Model, error) {
	var (
		d    description
		file bytes.Buffer
	)
	parameters, err := nn.Load(io.TeeReader(r, &file), &d, nn.Options{Threads: 1, Device: "cpu"})
	if err != nil {
		return nil, err
	}
	defer parameters.Close()
	if !d.isWhole() {
		return nil, fmt.Errorf("%w: it describes no graph network", nn.ErrNotAModel)
	}
	return newModel(d, parameters, file.Bytes())
}

func (d *description) isWhole() bool {
	in := d.Inputs
	fits := func(length int) bool { return length == 0 || length == in.Columns }
	return d.Model != "" && d.Task != "" && Options{Model: d.Model, Task: d.Task, Settings: d.Settings}.Validate() == nil &&
		d.Layers > 0 && d.Dropout != nil && d.LearnAlpha != nil && d.LearnCurvature != nil &&
		(d.Task == link) == (len(d.Classes) == 0) && in.Columns > 0 &&
		fits(len(in.Names)) && (in.Mean == nil || len(in.Mean) == in.Columns) && (in.Deviation == nil || len(in.Deviation) == in.Columns)
}

// Classes returns the names of the classes; none, if the model predicts links.
func (m *Model) Classes() []string { return slices.Clone(m.about.Classes) }

// Curvature returns c, for curvature −c; 0 for a model without a ball.
func (m *Model) Curvature() float64 { return m.curvature }

// PredictOptions say what to predict, and where. The zero value works.
type PredictOptions struct {
	// Pairs are the nodes between which a model of links gives the probability of one.
	Pairs [][2]int32
	// Coordinates are those of the embedding of a model with a ball: "ball" (if empty) for
	// points of the Poincaré ball of radius 1/√c, "unit-ball" for those times √c, or
	// "tangent" for their tangent vectors at the origin, which no rounding spoils.
	Coordinates string
	// Threads and Device are as in Options.
	Threads int
	Device  string
}

// Prediction is what a model says of some data.
type Prediction struct {
	// Labels has each node's likeliest class, as a position in the model's Classes.
	Labels []int32
	// Probabilities has a row for each node and a column for each class; for links, one value for each pair.
	Probabilities []float32
	// Embedding has a row for each node, and Dim columns: the last hidden layer.
	Embedding []float32
	Dim       int
	// Precise is Embedding in float64. It is set only if some points are too near the ball's
	// boundary for float32 to keep their distances.
	Precise []float64
	// Test lists the nodes to score a classifier on: the test nodes of the data's split, and of
	// several splits, of the one that it was trained on. It is empty if the data has no split.
	Test    []int32
	Notices []string
}

// Predict applies the model to all nodes of the data, which may be another graph with the
// same features. Messages pass along all its edges. Its labels are not used.
func (m *Model) Predict(ctx context.Context, data *dataset.Nodes, options PredictOptions) (*Prediction, error) {
	if err := cmp.Or(oneOf("--coordinates", options.Coordinates, inBall, inUnitBall, tangent), checkData(data)); err != nil {
		return nil, err
	}
	if m.about.Task != link && len(options.Pairs) > 0 {
		return nil, unusablef("the model classifies nodes, and cannot judge pairs")
	}
	features, notices, err := m.about.Inputs.featuresFor(data)
	if err != nil {
		return nil, err
	}
	v, err := m.about.view(ctx, data.Graph, m.about.Inputs.scaled(features, m.about.Scaling), adjacency.Identity(data.Graph.NodeCount()))
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	results, err := m.evaluate(v, options)
	if err != nil {
		return nil, err
	}
	p := &Prediction{Probabilities: results[0], Embedding: results[1], Dim: len(results[1]) / data.Graph.NodeCount(), Notices: notices}
	if m.about.Task == link {
		for i, logit := range p.Probabilities {
			p.Probabilities[i] = float32(1 / (1 + math.Exp(-float64(logit))))
		}
	} else {
		p.Labels = scores.Guesses(p.Probabilities, len(m.about.Classes))
		scores.Softmax(p.Probabilities, len(m.about.Classes))
		p.findTestNodes(data, m.about.SplitSum)
	}
	if m.about.hasBall() && options.Coordinates != tangent {
		p.mapToBall(m.curvature, options.Coordinates == inUnitBall)
	}
	return p, nil
}

// evaluate returns the logits and the embedding.
func (m *Model) evaluate(v *view, options PredictOptions) ([][]float32, error) {
	parameters, err := nn.Load(bytes.NewReader(m.stored), nil, nn.Options{Threads: options.Threads, Device: options.Device})
	if err != nil {
		return nil, err
	}
	defer parameters.Close()
	var asked pairs
	for _, pair := range options.Pairs {
		asked.add(pair[0], pair[1])
	}
	return evaluate(parameters, func(p *nn.Pass) []nn.Tensor {
		logits, embedding := m.about.forward(p, v, len(m.about.Classes))
		if m.about.Task == link {
			logits = m.about.linkLogits(embedding, nn.FixedIndices(asked.first), nn.FixedIndices(asked.second))
		}
		return []nn.Tensor{logits, embedding}
	})
}

const inBall, inUnitBall, tangent = "ball", "unit-ball", "tangent"

// mapToBall applies exp₀, keeping each point inside the ball.
func (p *Prediction) mapToBall(c float64, toUnit bool) {
	// Nearer to the boundary than the first two, rounding moves a point by over 0.01 of the
	// radius of curvature. The third is as near as a float32 can be told from it.
	const heldByFloat32, heldByFloat64, outermostFloat32 = 1 - 1e-5, 1 - 2e-14, 1 - 1e-6
	precise, needsPrecise, crowded := make([]float64, 0, len(p.Embedding)), false, 0
	for u := range slices.Chunk(p.Embedding, p.Dim) {
		square := 0.0
		for _, x := range u {
			square += float64(x) * float64(x)
		}
		radius := max(math.Sqrt(c*square), 1e-100)
		norm, unit := math.Tanh(radius), 1/radius
		needsPrecise = needsPrecise || norm > heldByFloat32
		if norm > heldByFloat64 {
			crowded++
		}
		if toUnit {
			unit *= math.Sqrt(c)
		}
		for i, x := range u {
			precise = append(precise, float64(x)*unit*min(norm, heldByFloat64))
			u[i] = float32(float64(x) * unit * min(norm, outermostFloat32))
		}
	}
	if needsPrecise {
		p.Precise = precise
	}
	if crowded > 0 {
		p.Notices = append(p.Notices, fmt.Sprintf("%d points of the embedding are too near the boundary for any float, and were moved in: --coordinates tangent keeps them", crowded))
	}
}
