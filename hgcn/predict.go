package hgcn

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/learning/classifier"
	"github.com/hyptool/hyptool/internal/learning/scores"
	"github.com/hyptool/hyptool/internal/render/spreadsheet"
	"github.com/hyptool/hyptool/nn"
)

// PredictOptions say what to predict, and where. The zero value works.
type PredictOptions struct {
	// Pairs are the nodes between which a model of links gives the probability of one.
	Pairs [][2]int32
	// Coordinates are those of the embedding, if the model has a ball of curvature −c:
	//
	//	"ball"      points of that ball, whose radius is 1/√c; the default
	//	"poincare"  those times √c, in the unit Poincaré ball of curvature −1; also spelled "unit-ball"
	//	"tangent"   their tangent vectors at the origin, which no rounding spoils
	Coordinates string
	// Threads, Device and Memory are those of nn.Options.
	Threads int
	Device  string
	Memory  int64
}

// Validate refuses unknown coordinates. The error is ErrUnusable.
func (o PredictOptions) Validate() error {
	if o.Coordinates == inUnitBall {
		return nil
	}
	return oneOf("PredictOptions.Coordinates", o.Coordinates, inBall, poincare, tangent)
}

// Answers is all of a Prediction but the embedding. Its fields are:
//
//	Labels         each node's likeliest class, as a position in the model's Classes
//	Probabilities  a row for each node, and a column for each class; for links, one for each pair
//	Kind, Curvature, IsPartial
//	               those of the model
//	Rows           the number of nodes or pairs
//	Accuracy, BalancedAccuracy, MacroF1, MajorityAccuracy and, for two classes, ROCAUC
//	               the scores of so many Scored items of the ScoredSet, "test" or "labelled"
//	Notices        what the user should know, and Caveats: why the scores may mislead
type Answers = classifier.Prediction

// Prediction is what a model says of some data.
type Prediction struct {
	Answers
	// Embedding has a row for each node, and Dim columns: the last hidden layer, before its activation.
	Embedding []float32
	Dim       int
	// Precise is Embedding in float64. It is set only if some points are too near the ball's
	// boundary for float32 to keep their distances.
	Precise []float64
	// Test lists the nodes that a classifier is scored on: the test nodes of the data's split, and of
	// several splits, of the one that it was trained on. It is empty if the data has no split.
	Test []int32

	graph *csr.Graph
	pairs [][2]int32
}

// Predict applies the model to all nodes of the data, which may be another graph with the
// same features. Messages pass along all its edges. Its labels serve only to score the
// prediction: on its test nodes or, if it has none, on all that are labelled.
func (m *Model) Predict(ctx context.Context, data *dataset.Nodes, options PredictOptions) (*Prediction, error) {
	if err := cmp.Or(options.Validate(), checkData(data)); err != nil {
		return nil, err
	}
	about := &m.about
	if about.Task != link && len(options.Pairs) > 0 {
		return nil, fault.Unusablef("the model classifies nodes, and cannot judge pairs")
	}
	features, notices, err := about.Inputs.featuresFor(data)
	if err := cmp.Or(err, checkScaling(features, about.Scaling)); err != nil {
		return nil, err
	}
	nodes := data.Graph.NodeCount()
	v, err := about.view(ctx, data.Graph, about.Inputs.scaled(features, about.Scaling), adjacency.Identity(nodes))
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	logits, embedding, err := m.evaluate(v, options)
	if err != nil {
		return nil, err
	}

	p := &Prediction{Embedding: embedding, Dim: len(embedding) / nodes, graph: data.Graph}
	if about.Task == link {
		p.judgePairs(logits, options.Pairs, about.Calibration)
	} else {
		test, doubts := testNodes(data, about.SplitSum)
		items := classifier.Items{Name: p.name, Labels: data.Labels, Classes: data.Classes, Test: test}
		p.Answers = classifier.Predict(logits, about.Classes, items)
		p.Test = test
		notices = append(notices, doubts...)
	}
	p.Kind, p.Curvature, p.IsPartial = m.Kind(), m.Curvature(), m.IsPartial()
	p.Notices = notices
	if about.hasBall() && options.Coordinates != tangent {
		p.mapToBall(m.curvatures[about.embeddingLayer()], options.Coordinates == poincare || options.Coordinates == inUnitBall)
	}
	return p, nil
}

func (m *Model) evaluate(v *view, options PredictOptions) (logits, embedding []float32, err error) {
	where := nn.Options{Threads: options.Threads, Device: options.Device, Memory: options.Memory}
	parameters, err := nn.Load(bytes.NewReader(m.stored), nil, where)
	if err != nil {
		return nil, nil, err
	}
	defer parameters.Close()
	asked := pairsOf(options.Pairs, nil)
	results, err := evaluate(parameters, func(p *nn.Pass) []nn.Tensor {
		logits, embedding := m.about.forward(p, v, len(m.about.Classes))
		if m.about.Task == link {
			logits = m.about.linkLogits(embedding, nn.FixedIndices(asked.first), nn.FixedIndices(asked.second))
		}
		return []nn.Tensor{logits, embedding}
	})
	if err != nil {
		return nil, nil, err
	}
	return results[0], results[1], nil
}

func (p *Prediction) judgePairs(logits []float32, pairs [][2]int32, calibration *scores.Calibration) {
	p.Answers = classifier.Unscored()
	p.Rows = len(pairs)
	p.pairs = slices.Clone(pairs)
	for _, logit := range logits {
		p.Probabilities = append(p.Probabilities, float32(calibration.Probability(logit)))
	}
}

func (p *Prediction) name(node int) string { return p.graph.Name(int64(node)) }

// WriteCSV writes a row for each node, with the columns id, label, probability, and p_CLASS for
// each class. For links it writes a row for each pair, with id1, id2 and probability.
func (p *Prediction) WriteCSV(w io.Writer) error {
	if p.Labels != nil {
		return p.Answers.WriteCSV(w)
	}
	headings := []string{"id1", "id2", "probability"}
	return spreadsheet.WriteTable(w, headings, len(p.pairs), func(i int) ([]string, []float32) {
		u, v := int(p.pairs[i][0]), int(p.pairs[i][1])
		return []string{p.name(u), p.name(v)}, p.Probabilities[i : i+1]
	})
}
