package hgcn

import (
	"context"
	"math"
	"slices"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/internal/learning/scores"
	"github.com/hyptool/hyptool/nn"
)

// classification gives each pass only the nodes that it can depend on.
type classification struct {
	data  *dataset.Nodes
	split dataset.Split
}

func (t *trainer) newClassification(seed uint64) (task, error) {
	data, split := t.data, t.data.Split
	if data.Labels == nil {
		return nil, unusablef("the nodes have no labels to learn: give some, or predict links with --task link")
	}
	if split.IsEmpty() {
		split = dataset.SplitByClass(data.Labels, dataset.SplitOptions{Seed: seed})
		t.notef("the data has no split, so each run divides every class 60/20/20 by its seed")
	} else if len(split.Validation) == 0 {
		labels := slices.Repeat([]int32{-1}, len(data.Labels))
		for _, node := range split.Train {
			labels[node] = data.Labels[node]
		}
		inner := dataset.SplitByClass(labels, dataset.SplitOptions{Train: 4, Validation: 1, Seed: seed})
		if split.Train, split.Validation = inner.Train, inner.Validation; len(split.Validation) > 0 {
			t.notef("the split has no validation nodes, so a fifth of the training nodes serve")
		}
	}
	c := &classification{data, split}
	seen := c.labels(split.Train)
	slices.Sort(seen)
	if seen = slices.Compact(seen); len(seen) < 2 {
		return nil, unusablef("the training nodes must have two classes or more, and have %d", len(seen))
	}
	if unseen := len(data.Classes) - len(seen); unseen > 0 {
		t.notef("%d of the %d classes have no training node", unseen, len(data.Classes))
	}
	if len(split.Validation) == 0 {
		t.notef("there are too few labelled nodes for validation, so the last epoch of the first preset is kept")
	}
	if len(split.Test) == 0 {
		t.notef("there are no test nodes, so there are no test scores")
	}
	return c, nil
}

func (c *classification) merit(s Scores) float64 { return s.Accuracy }

func (c *classification) labels(nodes []int32) []int32 {
	labels := make([]int32, len(nodes))
	for i, node := range nodes {
		labels[i] = c.data.Labels[node]
	}
	return labels
}

func (c *classification) trainingView(ctx context.Context, n *network) (*view, error) {
	return n.view(ctx, c.data.Graph, n.rows, c.split.Train)
}

func (c *classification) logits(ctx context.Context, n *network, nodes []int32) (func(p *nn.Pass) nn.Tensor, error) {
	v, err := n.view(ctx, c.data.Graph, n.rows, nodes)
	return func(p *nn.Pass) nn.Tensor {
		logits, _ := n.forward(p, v, n.classes)
		return logits
	}, err
}

func (c *classification) loss(ctx context.Context, n *network, nodes []int32) (func(p *nn.Pass) nn.Tensor, error) {
	logits, err := c.logits(ctx, n, nodes)
	return func(p *nn.Pass) nn.Tensor { return nn.CrossEntropy(logits(p), nn.FixedIndices(c.labels(nodes))) }, err
}

// training chooses the epoch by the validation loss, which is steadier than accuracy.
func (c *classification) training(ctx context.Context, n *network) (t nn.Training, err error) {
	if t.Loss, err = c.loss(ctx, n, c.split.Train); err != nil || len(c.split.Validation) == 0 {
		return t, err
	}
	loss, err := c.loss(ctx, n, c.split.Validation)
	if err == nil {
		t.Validate, err = validator(n.model, loss, func(values []float32) float64 { return float64(values[0]) })
	}
	return t, err
}

// validator returns a function that scores a tensor.
func validator(model *nn.Model, describe func(p *nn.Pass) nn.Tensor, score func([]float32) float64) (func() (float64, error), error) {
	f, err := model.Compile(func(p *nn.Pass) []nn.Tensor { return []nn.Tensor{describe(p)} })
	return func() (float64, error) {
		results, err := f.Run()
		if err != nil {
			return 0, err
		}
		return score(results[0]), nil
	}, err
}

func (c *classification) score(ctx context.Context, n *network, isTest bool) (Scores, error) {
	nodes := c.split.Validation
	if isTest {
		nodes = c.split.Test
	}
	logits, err := c.logits(ctx, n, nodes)
	if err != nil {
		return Scores{}, err
	}
	results, err := evaluate(n.model, func(p *nn.Pass) []nn.Tensor { return []nn.Tensor{logits(p)} })
	if err != nil {
		return Scores{}, err
	}
	return scoresOf(c.labels(nodes), scores.Guesses(results[0], n.classes), n.classes), nil
}

func scoresOf(truth, guesses []int32, classes int) Scores {
	s := scores.OfClasses(truth, guesses, classes)
	return Scores{s.Accuracy, s.BalancedAccuracy, s.MacroF1, s.MajorityAccuracy, math.NaN(), math.NaN()}
}
