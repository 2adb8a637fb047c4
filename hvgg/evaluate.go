package hvgg

import (
	"context"
	"math"
	"slices"

	"github.com/hyptool/hyptool/internal/learning/scores"
	"github.com/hyptool/hyptool/nn"
)

// layers is the network, or its first part.
type layers func(images nn.Tensor) nn.Tensor

// evaluator passes images through the network, which gives a row for each.
type evaluator struct {
	*nn.Function
	part
	views   []nn.View
	outputs []float32
}

// evaluationPixels make a batch: 128 of the smallest images.
const evaluationPixels = 128 * leastSide * leastSide

func newEvaluator(parameters *nn.Model, images part, network layers) (*evaluator, error) {
	batch := min(len(images.items), evaluationPixels/(images.Height*images.Width))
	e := &evaluator{part: images, views: make([]nn.View, max(1, batch))}
	var err error
	e.Function, err = parameters.Compile(func(p *nn.Pass) []nn.Tensor {
		return []nn.Tensor{network(feed(p, e.Images, e.views))}
	})
	return e, err
}

// run returns rows that its next call overwrites.
func (e *evaluator) run(ctx context.Context) ([]float32, error) {
	e.outputs = e.outputs[:0]
	for batch := range slices.Chunk(e.items, len(e.views)) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for place, image := range batch {
			e.views[place].Picture = image
		}
		results, err := e.Run()
		if err != nil {
			return nil, err
		}
		// The last batch may be short, and its spare places hold images of the one before.
		width := len(results[0]) / len(e.views)
		e.outputs = append(e.outputs, results[0][:width*len(batch)]...)
	}
	return e.outputs, nil
}

func evaluate(ctx context.Context, parameters *nn.Model, images part, network layers) ([]float32, error) {
	e, err := newEvaluator(parameters, images, network)
	if err != nil {
		return nil, err
	}
	defer e.Close()
	return e.run(ctx)
}

// Scores has the fields Accuracy, BalancedAccuracy (the mean recall of the classes), MacroF1 and
// MajorityAccuracy (that of always guessing the commonest class of the scored images). They are
// fractions from 0 to 1, and NaN where there is nothing to score.
type Scores = scores.Classification

// rate scores the logits of a part's images.
func (p part) rate(logits []float32) Scores {
	return scores.OfClasses(p.labels(), scores.Guesses(logits, len(p.Classes)), len(p.Classes))
}

// judge counts the right guesses, and gives a score for which lower is better: the
// number of wrong ones, plus a fraction that lets the loss break ties. It overwrites the logits.
func (p part) judge(logits []float32) (correct int, score float64) {
	classes := len(p.Classes)
	guesses := scores.Guesses(logits, classes)
	scores.Softmax(logits, classes)
	loss := 0.0
	for i, class := range p.labels() {
		if guesses[i] == class {
			correct++
		}
		probability := max(logits[i*classes+int(class)], math.SmallestNonzeroFloat32)
		loss -= math.Log(float64(probability)) / float64(len(p.items))
	}
	return correct, float64(len(p.items)-correct) + loss/(1+loss)
}
