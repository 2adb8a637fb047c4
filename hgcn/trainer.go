package hgcn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/internal/learning/scores"
	"github.com/hyptool/hyptool/nn"
)

// task is one seed's division of the data.
type task interface {
	// training returns the loss and the hooks of a network.
	training(ctx context.Context, n *network) (nn.Training, error)
	// trainingView is that of the nodes that the loss is taken of.
	trainingView(ctx context.Context, n *network) (*view, error)
	// score rates the network on the validation or the test data.
	score(ctx context.Context, n *network, on heldOut) (Scores, error)
	// merit is the figure by which models are chosen.
	merit(Scores) float64
	// keepSplit puts the division into a run.
	keepSplit(*Run)
}

// heldOut names data that training does not see.
type heldOut int

const (
	validationSet heldOut = iota
	testSet
)

// trainer holds what the runs share.
type trainer struct {
	data       *dataset.Nodes
	options    Options
	candidates []candidate
	// fitted has the inputs for each scaling.
	fitted    map[string]fitted
	runNumber int
	notices   []string
}

// fitted is a scaling of the data's features.
type fitted struct {
	inputs
	rows rowSource
}

// network is a candidate with its parameters.
type network struct {
	candidate
	fitted
	classes int
	model   *nn.Model
	// calibration is that of a model of links, once it has been validated.
	calibration *scores.Calibration
}

// outcome is a trained network.
type outcome struct {
	Run
	merit           float64
	network         *network
	device, kernels string
	// model is set only for the winner of a run.
	model *Model
}

// beats reports whether the outcome is better than another, which may be nil.
func (o *outcome) beats(other *outcome) bool { return other == nil || o.merit > other.merit }

// note keeps each notice once, however many runs give it.
func (t *trainer) note(notices ...string) {
	for _, notice := range notices {
		if !slices.Contains(t.notices, notice) {
			t.notices = append(t.notices, notice)
		}
	}
}

// run trains each candidate, and tests the best. An error may come with the best so far.
func (t *trainer) run(ctx context.Context, seed uint64) (*outcome, error) {
	newTask := t.newClassification
	if t.options.Task == link {
		newTask = t.newLinks
	}
	task, err := newTask(seed)
	if err != nil {
		return nil, err
	}
	best, stopped := t.choose(ctx, task, seed)
	if best == nil {
		return nil, stopped
	}
	defer best.network.model.Close()
	best.Seed = seed
	task.keepSplit(&best.Run)
	best.BestEpoch = cmp.Or(best.BestEpoch, best.Epochs)

	// What was trained is scored and kept even after a stop.
	ctx = context.WithoutCancel(ctx)
	best.Test, err = task.score(ctx, best.network, testSet)
	if err != nil {
		return nil, err
	}
	best.model, err = best.network.store(t.data)
	if err != nil {
		return nil, err
	}
	if best.network.hasBall() {
		best.Curvature = best.model.Curvature()
		best.Curvatures = slices.Clone(best.model.curvatures)
		best.Reach, err = best.network.reach(ctx, task, best.Curvatures)
		if err != nil {
			return nil, err
		}
	}
	return best, stopped
}

// choose returns the candidate with the best validation score, whose network is still open.
// An error may come with the best so far.
func (t *trainer) choose(ctx context.Context, task task, seed uint64) (best *outcome, stopped error) {
	for _, c := range t.candidates {
		n, err := t.newNetwork(c, seed)
		if err != nil {
			return best, err
		}
		tried, err := t.fit(ctx, task, n)
		if tried != nil && tried.beats(best) {
			if best != nil {
				best.network.model.Close()
			}
			best = tried
		} else {
			n.model.Close()
		}
		if errors.Is(err, nn.ErrNotFinite) {
			const advice = "try a lower Options.LearningRate or Options.Curvature, or Options.Scaling=standard"
			return best, fmt.Errorf("%w of preset %s, seed %d; %s", err, c.preset, int64(seed), advice)
		}
		// Without validation data there is no best epoch, and nothing to choose a preset by.
		if err != nil || best.BestEpoch == 0 {
			return best, err
		}
	}
	return best, nil
}

func (t *trainer) newNetwork(c candidate, seed uint64) (*network, error) {
	if _, isFitted := t.fitted[c.Scaling]; !isFitted {
		in, features := fitInputs(t.data, c.Scaling)
		if in.OneHot {
			t.note("the nodes have no features, so each gets one of its own (one-hot)")
		}
		t.fitted[c.Scaling] = fitted{inputs: in, rows: in.scaled(features, c.Scaling)}
	}
	o := t.options
	model, err := nn.NewModel(nn.Options{
		Seed: seed, Threads: o.Threads, Device: o.Device, Memory: o.Memory, FirstRounding: o.FirstRounding,
	})
	return &network{candidate: c, fitted: t.fitted[c.Scaling], classes: len(t.data.Classes), model: model}, err
}

// fit trains and validates a network. If ctx ends after an epoch, it returns an outcome too.
func (t *trainer) fit(ctx context.Context, task task, n *network) (*outcome, error) {
	training, err := task.training(ctx, n)
	if err != nil {
		return nil, err
	}
	training.Optimizer = nn.Adam{LearningRate: n.LearningRate, WeightDecay: *n.WeightDecay}
	training.Epochs = n.Epochs
	training.Patience = *n.Patience
	// The clock starts with the first step, so that compiling is no part of an epoch's time.
	var start, end time.Time
	prepare := training.BeforeStep
	training.BeforeStep = func(epoch, step int) error {
		if epoch == 1 {
			start = time.Now()
		}
		if prepare != nil {
			return prepare(epoch, step)
		}
		return nil
	}
	training.AfterEpoch = func(p nn.Progress) error {
		end = time.Now()
		if t.options.Progress != nil {
			t.options.Progress(Progress{
				Run: t.runNumber, Epoch: p.Epoch, Preset: n.preset, SelfWeight: n.SelfWeight, Loss: p.Loss,
			})
		}
		return nil
	}
	progress, stopped := n.model.Train(ctx, training)
	t.note(n.model.Notices()...)
	hasFailed := stopped != nil && !errors.Is(stopped, ctx.Err())
	if progress.Epoch == 0 || hasFailed {
		return nil, stopped
	}

	o := &outcome{network: n, device: n.model.Device(), kernels: n.model.Kernels()}
	o.Run = Run{
		Preset:    n.preset,
		Settings:  n.Settings,
		Epochs:    progress.Epoch,
		BestEpoch: progress.BestEpoch,
		EpochTime: end.Sub(start) / time.Duration(progress.Epoch),
	}
	o.Validation, err = task.score(context.WithoutCancel(ctx), n, validationSet)
	if err != nil {
		return nil, err
	}
	o.merit = task.merit(o.Validation)
	return o, stopped
}

// pass describes how a network computes one tensor.
type pass func(p *nn.Pass) nn.Tensor

func (describe pass) asList(p *nn.Pass) []nn.Tensor { return []nn.Tensor{describe(p)} }

// validator returns an nn.Training's Validate, which scores the values of a pass.
func validator(model *nn.Model, describe pass, score func([]float32) float64) (func() (float64, error), error) {
	f, err := model.Compile(describe.asList)
	return func() (float64, error) {
		results, err := f.Run()
		if err != nil {
			return 0, err
		}
		return score(results[0]), nil
	}, err
}

// evaluate computes some tensors once. Their values must be finite.
func evaluate(model *nn.Model, describe func(p *nn.Pass) []nn.Tensor) ([][]float32, error) {
	f, err := model.Compile(describe)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	results, err := f.Run()
	for _, values := range results {
		if !scores.AreFinite(values) {
			return nil, errors.New("the model's output is not finite: " +
				"the features are far larger than those it was trained on")
		}
	}
	return results, err
}
