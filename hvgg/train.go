// Package hvgg trains VGG11 and its hyperbolic form, HypVGG11, to classify images.
//
// HypVGG11 is the network of Skliar's thesis, "Hyperbolic Convolutional Neural
// Networks" (2019), built from the layers of package nn. docs/images.md describes both.
//
// The best epoch is chosen on images held out of training. The test images are scored
// once, at the end.
package hvgg

import (
	"cmp"
	"context"
	"io"
	"math"
	"slices"
	"time"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/nn"
)

// Snapshot is the state of training after an epoch. It is valid only within Options.AfterEpoch.
type Snapshot struct {
	Epoch
	// Number counts the epochs from 1. IsBest says that none so far was better.
	Number int
	IsBest bool
	t      *trainer
}

// SaveModel writes the weights as they are now, as Model.Save does, and marks them as partial.
func (s Snapshot) SaveModel(w io.Writer) error { return s.t.parameters.Save(w, s.t.about.asPartial()) }

// SaveCheckpoint writes all that Options.Resume needs.
func (s Snapshot) SaveCheckpoint(w io.Writer) error {
	return s.t.parameters.SaveCheckpoint(w, checkpoint{description: s.t.about.asPartial(), History: s.t.history})
}

// Train fits a network to labelled images. If the split is empty, each class is divided
// 80/10/10. If it has no validation images, a tenth of each class's training images serve.
//
// If training ends early, by the context or an error, the error comes with a result if an
// epoch had finished. Its model is then marked as partial.
func Train(ctx context.Context, images *dataset.Images, split dataset.Split, options Options) (*Result, error) {
	t, err := newTrainer(images, split, options)
	if err != nil {
		return nil, err
	}
	defer t.parameters.Close()
	if options.Prepared != nil {
		options.Prepared(t.notices)
	}
	progress, stopped := t.run(ctx)
	if progress.Epoch == 0 {
		return nil, stopped
	}
	t.about.Partial = stopped != nil
	result, err := t.result(cmp.Or(progress.BestEpoch, progress.Epoch))
	if err != nil {
		return nil, err
	}
	if stopped != nil {
		return result, stopped
	}
	logits, err := evaluate(ctx, t.parameters, t.test, t.about.logits)
	if err != nil {
		return result, err
	}
	result.Test = t.test.rate(logits)
	if result.TestImages > 0 {
		result.AccuracySD = 0
	}
	return result, nil
}

type trainer struct {
	parts
	options    Options
	about      description
	parameters *nn.Model
	batches    *batches
	history    []storedEpoch
	// correct counts the right guesses of the last validation.
	correct int

	// steps and stepTime leave out those before resuming. The first of them began at start.
	steps    int
	stepTime time.Duration
	start    time.Time
	// stepStart is zero unless a step is under way.
	stepStart time.Time
}

const defaultEpochs = 30

func newTrainer(images *dataset.Images, split dataset.Split, options Options) (*trainer, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	options.Epochs = cmp.Or(options.Epochs, defaultEpochs)
	data, err := divide(images, split, options.Seed)
	if err != nil {
		return nil, err
	}
	t := &trainer{parts: data, options: options}
	t.about.network = network{
		architecture: options.architecture(),
		Height:       images.Height,
		Width:        images.Width,
		Classes:      slices.Clone(images.Classes),
	}
	if err := t.about.validate(); err != nil {
		return nil, err
	}
	t.about.Recipe = options.recipe()
	t.about.Recipe.Data = data.checksum()
	t.batches = newBatches(t.train.items, t.about.Recipe.BatchSize, options.Seed)

	where := nn.Options{Seed: options.Seed, Threads: options.Threads, Device: options.Device, Memory: options.Memory}
	if options.Resume != nil {
		t.parameters, t.history, err = resume(options, &t.about, where)
	} else {
		t.parameters, err = nn.NewModel(where)
	}
	return t, err
}

func (t *trainer) run(ctx context.Context) (nn.Progress, error) {
	recipe, images := t.about.Recipe, t.train.Images
	views := make([]nn.View, t.batches.size)
	labels := make([]int32, t.batches.size)
	training := nn.Training{
		Loss: func(p *nn.Pass) nn.Tensor {
			return nn.CrossEntropy(t.about.logits(feed(p, images, views)), nn.FedIndices(labels))
		},
		Optimizer: nn.Adam{
			LearningRate: recipe.LearningRate,
			WeightDecay:  recipe.WeightDecay,
			Warmup:       recipe.Warmup * t.batches.steps(),
		},
		Epochs: t.options.Epochs,
		Steps:  t.batches.steps(),
		BeforeStep: func(epoch, step int) error {
			t.beginStep(epoch, step)
			for place, image := range t.batches.next(epoch, step) {
				labels[place] = images.Labels[image]
				views[place] = nn.View{Picture: image}
				if recipe.Augmentation {
					views[place] = randomView(t.batches.rng, image)
				}
			}
			return nil
		},
		AfterEpoch: t.afterEpoch,
	}
	if len(t.validation.items) > 0 {
		validator, err := newEvaluator(t.parameters, t.validation, t.about.logits)
		if err != nil {
			return nn.Progress{}, err
		}
		defer validator.Close()
		training.Validate = func() (score float64, err error) {
			t.endStep()
			logits, err := validator.run(ctx)
			if err == nil {
				t.correct, score = t.validation.judge(logits)
			}
			return score, err
		}
	}
	return t.parameters.Train(ctx, training)
}

func (t *trainer) beginStep(epoch, step int) {
	t.endStep()
	t.stepStart = time.Now()
	if t.steps == 0 {
		t.start = t.stepStart
	}
	t.report(epoch, step-1)
}

func (t *trainer) endStep() {
	if !t.stepStart.IsZero() {
		t.steps++
		t.stepTime += time.Since(t.stepStart)
		t.stepStart = time.Time{}
	}
}

func (t *trainer) report(epoch, step int) {
	if t.options.Progress == nil {
		return
	}
	p := Progress{Epoch: epoch, Epochs: t.options.Epochs, Step: step, Steps: t.batches.steps()}
	if t.steps > 0 {
		stepsLeft := float64(p.Epochs-epoch+1)*float64(p.Steps) - float64(step)
		pace := float64(time.Since(t.start)) / float64(t.steps)
		// Very many epochs would overflow a Duration.
		p.Remaining = time.Duration(min(stepsLeft*pace, math.MaxInt64/2))
	}
	t.options.Progress(p)
}

func (t *trainer) afterEpoch(p nn.Progress) error {
	t.endStep()
	last := storedEpoch{Loss: p.Loss, Correct: t.correct}
	t.history = append(t.history, last)
	t.report(p.Epoch, t.batches.steps())
	if t.options.AfterEpoch == nil {
		return nil
	}
	// Without validation there is no best epoch, and the last is kept.
	isBest := p.BestEpoch == p.Epoch || p.BestEpoch == 0
	return t.options.AfterEpoch(Snapshot{Epoch: t.epoch(last), Number: p.Epoch, IsBest: isBest, t: t})
}

func (t *trainer) epoch(e storedEpoch) Epoch {
	return Epoch{Loss: e.Loss, ValidationAccuracy: float64(e.Correct) / float64(len(t.validation.items))}
}
