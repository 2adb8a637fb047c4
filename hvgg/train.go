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

// Result is the outcome of Train.
type Result struct {
	// Model has the weights of BestEpoch.
	Model     *Model
	BestEpoch int
	// History has every finished epoch, those before resuming too.
	History []Epoch
	// Test has the scores of Model. They are NaN if training ended early.
	Test Scores
	// TrainImages, ValidationImages and TestImages are the sizes of the parts.
	TrainImages, ValidationImages, TestImages int
	// ImagesPerSecond is the pace of the steps of this call, augmentation included. It is
	// NaN if there were none.
	ImagesPerSecond float64
	// Device names where training took place, and Kernels with what code: see nn.Model.
	Device, Kernels string
	Notices         []string
}

// Epoch is the record of one pass through the training images.
type Epoch struct {
	// Loss is the mean cross-entropy of its steps.
	Loss float64
	// ValidationAccuracy is NaN if there were too few images to hold any out.
	ValidationAccuracy float64
}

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
	return s.t.parameters.SaveCheckpoint(w, checkpoint{s.t.about.asPartial(), s.t.history})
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
	result := &Result{
		BestEpoch: cmp.Or(progress.BestEpoch, progress.Epoch), Test: rate(nil, nil, 1),
		TrainImages: len(t.train.items), ValidationImages: len(t.validation.items), TestImages: len(t.test.items),
		ImagesPerSecond: float64(t.steps*t.batches.size) / t.stepTime.Seconds(),
		Device:          t.parameters.Device(), Kernels: t.parameters.Kernels(), Notices: slices.Concat(t.notices, t.parameters.Notices()),
	}
	for _, record := range t.history {
		result.History = append(result.History, t.epoch(record))
	}
	t.about.Partial = stopped != nil
	if result.Model, err = newModel(t.parameters, t.about); err != nil {
		return nil, err
	} else if stopped != nil {
		return result, stopped
	}
	logits, err := evaluate(ctx, t.parameters, t.test, t.about.logits)
	if err == nil {
		result.Test = rate(t.test.labels(), logits, len(t.about.Classes))
	}
	return result, err
}

type trainer struct {
	parts
	options    Options
	about      description
	parameters *nn.Model
	batches    *batches
	history    []record
	// correct is the count of the last validation.
	correct int

	// steps and stepTime are those of this process. A step that is under way began at stepStart.
	steps            int
	stepTime         time.Duration
	start, stepStart time.Time
}

const defaultEpochs = 30

func newTrainer(images *dataset.Images, split dataset.Split, options Options) (_ *trainer, err error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	t := &trainer{options: options}
	if t.parts, err = divide(images, split, options.Seed); err != nil {
		return nil, err
	}
	t.about = description{network: network{options.architecture(), images.Height, images.Width, slices.Clone(images.Classes)}, Recipe: options.recipe()}
	if err := t.about.validate(); err != nil {
		return nil, err
	}
	t.options.Epochs, t.about.Recipe.Data = cmp.Or(options.Epochs, defaultEpochs), t.checksum()
	t.batches = newBatches(t.train.items, t.about.Recipe.BatchSize, options.Seed)
	where := nn.Options{Seed: options.Seed, Threads: options.Threads, Device: options.Device}
	if options.Resume != nil {
		t.parameters, t.history, err = resume(options.Resume, t.about, t.options.Epochs, where)
	} else {
		t.parameters, err = nn.NewModel(where)
	}
	return t, err
}

func (t *trainer) run(ctx context.Context) (nn.Progress, error) {
	recipe, images := t.about.Recipe, t.train.Images
	views, labels := make([]nn.View, t.batches.size), make([]int32, t.batches.size)
	training := nn.Training{
		Loss: func(p *nn.Pass) nn.Tensor {
			return nn.CrossEntropy(t.about.logits(feed(p, images, views)), nn.FedIndices(labels))
		},
		Optimizer: nn.Adam{LearningRate: recipe.LearningRate, WeightDecay: recipe.WeightDecay, Warmup: recipe.Warmup * t.batches.steps()},
		Epochs:    t.options.Epochs,
		Steps:     t.batches.steps(),
		BeforeStep: func(epoch, step int) error {
			t.beginStep(epoch, step)
			for place, image := range t.batches.next(epoch, step) {
				views[place], labels[place] = nn.View{Picture: image}, images.Labels[image]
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
				t.correct, score = judge(t.validation.labels(), logits)
			}
			return score, err
		}
	}
	return t.parameters.Train(ctx, training)
}

func (t *trainer) beginStep(epoch, step int) {
	t.endStep()
	if t.stepStart = time.Now(); t.steps == 0 {
		t.start = t.stepStart
	}
	t.report(epoch, step-1)
}

func (t *trainer) endStep() {
	if !t.stepStart.IsZero() {
		t.steps, t.stepTime, t.stepStart = t.steps+1, t.stepTime+time.Since(t.stepStart), time.Time{}
	}
}

func (t *trainer) report(epoch, step int) {
	if t.options.Progress == nil {
		return
	}
	p := Progress{Epoch: epoch, Epochs: t.options.Epochs, Step: step, Steps: t.batches.steps()}
	if t.steps > 0 {
		left := float64(p.Epochs-epoch+1)*float64(p.Steps) - float64(step)
		p.Remaining = time.Duration(min(left*float64(time.Since(t.start))/float64(t.steps), math.MaxInt64/2))
	}
	t.options.Progress(p)
}

func (t *trainer) afterEpoch(p nn.Progress) error {
	t.endStep()
	last := record{p.Loss, t.correct}
	t.history = append(t.history, last)
	t.report(p.Epoch, t.batches.steps())
	if t.options.AfterEpoch == nil {
		return nil
	}
	return t.options.AfterEpoch(Snapshot{t.epoch(last), p.Epoch, cmp.Or(p.BestEpoch, p.Epoch) == p.Epoch, t})
}

func (t *trainer) epoch(r record) Epoch {
	return Epoch{r.Loss, float64(r.Correct) / float64(len(t.validation.items))}
}
