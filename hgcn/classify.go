package hgcn

import (
	"context"
	"math"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/learning/classifier"
	"github.com/hyptool/hyptool/internal/learning/scores"
	"github.com/hyptool/hyptool/nn"
)

// classification is the task of labelling nodes. Each of its passes computes only the nodes
// that its result depends on.
type classification struct {
	data  *dataset.Nodes
	split dataset.Split
}

func (t *trainer) newClassification(seed uint64) (task, error) {
	data, split := t.data, t.data.Split
	switch {
	case data.Labels == nil:
		return nil, fault.Unusablef("the nodes have no labels to learn: give some, or predict links with Options.Task=link")
	case split.IsEmpty():
		split = dataset.SplitByClass(data.Labels, dataset.SplitOptions{Seed: seed})
		t.note("the data has no split, so each run divides every class 60/20/20 by its seed")
	case len(split.Validation) == 0:
		split = classifier.HoldOut(data.Labels, split, 5, seed)
		if len(split.Validation) > 0 {
			t.note("the split has no validation nodes, so a fifth of the training nodes serve")
		}
	}
	if len(split.Validation) == 0 {
		t.note("there are too few labelled nodes for validation, so the last epoch of the first preset is kept")
	}
	notices, err := classifier.CheckSplit(data.Labels, len(data.Classes), split, "node")
	t.note(notices...)
	return &classification{data: data, split: split}, err
}

// merit is ROC AUC where there is one. Of two classes one is often rare, and accuracy hardly moves.
func (c *classification) merit(s Scores) float64 {
	if math.IsNaN(s.ROCAUC) {
		return s.Accuracy
	}
	return s.ROCAUC
}

func (c *classification) keepSplit(run *Run) { run.Split = c.split }

func (c *classification) trainingView(ctx context.Context, n *network) (*view, error) {
	return n.view(ctx, c.data.Graph, n.rows, c.split.Train)
}

func (c *classification) logits(ctx context.Context, n *network, nodes []int32) (pass, error) {
	v, err := n.view(ctx, c.data.Graph, n.rows, nodes)
	return func(p *nn.Pass) nn.Tensor {
		logits, _ := n.forward(p, v, n.classes)
		return logits
	}, err
}

func (c *classification) loss(ctx context.Context, n *network, nodes []int32) (pass, error) {
	logits, err := c.logits(ctx, n, nodes)
	return func(p *nn.Pass) nn.Tensor {
		return nn.CrossEntropy(logits(p), nn.FixedIndices(classifier.LabelsOf(c.data.Labels, nodes)))
	}, err
}

// training chooses the epoch by the validation loss, which is steadier than accuracy.
func (c *classification) training(ctx context.Context, n *network) (t nn.Training, err error) {
	t.Loss, err = c.loss(ctx, n, c.split.Train)
	if err != nil || len(c.split.Validation) == 0 {
		return t, err
	}
	loss, err := c.loss(ctx, n, c.split.Validation)
	if err != nil {
		return t, err
	}
	t.Validate, err = validator(n.model, loss, func(values []float32) float64 { return float64(values[0]) })
	return t, err
}

func (c *classification) score(ctx context.Context, n *network, on heldOut) (Scores, error) {
	nodes := c.split.Validation
	if on == testSet {
		nodes = c.split.Test
	}
	logits, err := c.logits(ctx, n, nodes)
	if err != nil {
		return Scores{}, err
	}
	results, err := evaluate(n.model, logits.asList)
	if err != nil {
		return Scores{}, err
	}
	truth := classifier.LabelsOf(c.data.Labels, nodes)
	s := Scores{
		Classification: scores.OfClasses(truth, scores.Guesses(results[0], n.classes), n.classes),
		Ranks:          scores.OfRanks(nil, nil),
	}
	s.ROCAUC, s.AveragePrecision = scores.OfTwoClasses(truth, results[0], n.classes)
	return s, nil
}
