package hgcn

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/nn"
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

type fitted struct {
	inputs
	rows func(nodes []int32) matrix
}

// network is a candidate with its parameters.
type network struct {
	candidate
	fitted
	classes int
	model   *nn.Model
}

// outcome is a trained network.
type outcome struct {
	Run
	merit           float64
	model           *Model
	device, kernels string
}

func (t *trainer) notef(format string, args ...any) {
	if notice := fmt.Sprintf(format, args...); !slices.Contains(t.notices, notice) {
		t.notices = append(t.notices, notice)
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
	var (
		best    *outcome
		winner  *network
		stopped error
	)
	for _, c := range t.candidates {
		n, err := t.newNetwork(c, seed)
		if stopped = err; err != nil {
			break
		}
		tried, err := t.fit(ctx, task, n)
		if errors.Is(err, nn.ErrNotFinite) {
			err = fmt.Errorf("%w of preset %s, seed %d; try a lower --lr or --curvature, or --scaling standard", err, c.preset, int64(seed))
		}
		if tried != nil && (best == nil || tried.merit > best.merit) {
			best, winner, n = tried, n, winner
		}
		if n != nil {
			n.model.Close()
		}
		// Without validation data there is nothing to choose by.
		if stopped = err; err != nil || best.BestEpoch == 0 {
			break
		}
	}
	if winner == nil {
		return nil, stopped
	}
	defer winner.model.Close()
	best.Seed = seed
	if best.BestEpoch == 0 {
		best.BestEpoch = best.Epochs
	}
	if best.Test, err = task.score(context.WithoutCancel(ctx), winner, true); err == nil {
		best.model, err = winner.store(t.data)
	}
	if err == nil && winner.hasBall() {
		best.Curvature = best.model.Curvature()
		best.Reach, err = winner.reach(context.WithoutCancel(ctx), task, best.Curvature)
	}
	if err != nil {
		return nil, err
	}
	return best, stopped
}

func (t *trainer) newNetwork(c candidate, seed uint64) (*network, error) {
	if _, isFitted := t.fitted[c.Scaling]; !isFitted {
		in, features := fitInputs(t.data, c.Scaling)
		if in.OneHot {
			t.notef("the nodes have no features, so each gets one of its own (one-hot)")
		}
		t.fitted[c.Scaling] = fitted{in, in.scaled(features, c.Scaling)}
	}
	model, err := nn.NewModel(nn.Options{Seed: seed, Threads: t.options.Threads, Device: t.options.Device})
	return &network{c, t.fitted[c.Scaling], len(t.data.Classes), model}, err
}

// fit trains and validates a network. If ctx ends after an epoch, it returns an outcome too.
func (t *trainer) fit(ctx context.Context, task task, n *network) (*outcome, error) {
	training, err := task.training(ctx, n)
	if err != nil {
		return nil, err
	}
	training.Optimizer = nn.Adam{LearningRate: n.LearningRate, WeightDecay: *n.WeightDecay}
	training.Epochs, training.Patience = n.Epochs, *n.Patience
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
		if end = time.Now(); t.options.Progress != nil {
			t.options.Progress(Progress{Run: t.runNumber, Epoch: p.Epoch, Preset: n.preset, Loss: p.Loss})
		}
		return nil
	}
	progress, stopped := n.model.Train(ctx, training)
	for _, notice := range n.model.Notices() {
		t.notef("%s", notice)
	}
	device, kernels := n.model.Device(), n.model.Kernels()
	if progress.Epoch == 0 || stopped != nil && !errors.Is(stopped, ctx.Err()) {
		return nil, stopped
	}
	validation, err := task.score(context.WithoutCancel(ctx), n, false)
	if err != nil {
		return nil, err
	}
	return &outcome{merit: task.merit(validation), device: device, kernels: kernels, Run: Run{
		Preset: n.preset, Settings: n.Settings, Epochs: progress.Epoch, BestEpoch: progress.BestEpoch,
		Validation: validation, EpochTime: end.Sub(start) / time.Duration(progress.Epoch),
	}}, stopped
}

// evaluate runs a pass once. Its results must be finite.
func evaluate(model *nn.Model, describe func(p *nn.Pass) []nn.Tensor) ([][]float32, error) {
	f, err := model.Compile(describe)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	results, err := f.Run()
	for _, values := range results {
		if slices.ContainsFunc(values, func(x float32) bool { return x-x != 0 }) {
			return nil, errors.New("the model's output is not finite: the features are far larger than those it was trained on")
		}
	}
	return results, err
}
