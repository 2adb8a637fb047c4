package hvgg

import (
	"context"
	"math"
	"slices"

	"github.com/hyptool/hyptool/internal/learning/scores"
	"github.com/hyptool/hyptool/nn"
)

// evaluator passes images through the network, which gives a row for each.
type evaluator struct {
	*nn.Function
	part
	views   []nn.View
	outputs []float32
}

// evaluationPixels make a batch: 128 of the smallest images.
const evaluationPixels = 128 * leastSide * leastSide

func newEvaluator(parameters *nn.Model, images part, network func(nn.Tensor) nn.Tensor) (*evaluator, error) {
	e := &evaluator{part: images, views: make([]nn.View, max(1, min(len(images.items), evaluationPixels/(images.Height*images.Width))))}
	var err error
	e.Function, err = parameters.Compile(func(p *nn.Pass) []nn.Tensor { return []nn.Tensor{network(feed(p, e.Images, e.views))} })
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
		e.outputs = append(e.outputs, results[0][:len(results[0])/len(e.views)*len(batch)]...)
	}
	return e.outputs, nil
}

func evaluate(ctx context.Context, parameters *nn.Model, images part, network func(nn.Tensor) nn.Tensor) ([]float32, error) {
	e, err := newEvaluator(parameters, images, network)
	if err != nil {
		return nil, err
	}
	defer e.Close()
	return e.run(ctx)
}

// Scores are fractions from 0 to 1, and NaN where there is nothing to score.
type Scores struct {
	Accuracy float64
	// BalancedAccuracy is the mean recall of the classes, and MacroF1 their mean F1.
	BalancedAccuracy, MacroF1 float64
	// MajorityAccuracy is that of always guessing the commonest class of the scored images.
	MajorityAccuracy float64
}

func rate(truth []int32, logits []float32, classes int) Scores {
	return Scores(scores.OfClasses(truth, scores.Guesses(logits, classes), classes))
}

// judge counts the right guesses, and gives a score for which lower is better: the
// number of wrong ones, plus a fraction that lets the loss break ties. It overwrites the logits.
func judge(truth []int32, logits []float32) (correct int, score float64) {
	classes, loss := len(logits)/len(truth), 0.0
	guesses := scores.Guesses(logits, classes)
	scores.Softmax(logits, classes)
	for i, class := range truth {
		if guesses[i] == class {
			correct++
		}
		loss -= math.Log(float64(max(logits[i*classes+int(class)], math.SmallestNonzeroFloat32))) / float64(len(truth))
	}
	return correct, float64(len(truth)-correct) + loss/(1+loss)
}
