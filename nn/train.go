package nn

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/nn/internal/compute"
)

// Training describes a run of the training loop. An error from a hook ends the run.
type Training struct {
	// Loss describes a step, with dropout on, and returns the 1×1 tensor to minimise.
	Loss      func(p *Pass) Tensor
	Optimizer Adam
	Epochs    int
	// Steps is the number of steps in an epoch: 1 if 0.
	Steps int
	// BeforeStep may change what the pass is fed. Epochs and steps count from 1.
	BeforeStep func(epoch, step int) error
	// Validate scores the model after each epoch; lower is better. The model then ends
	// with the parameters of its best epoch.
	Validate func() (float64, error)
	// Patience is the number of epochs without a better score that ends training, if not 0.
	Patience int
	// AfterEpoch follows validation. A checkpoint saved in it resumes with the next epoch.
	AfterEpoch func(Progress) error
}

// Progress is where training stands.
type Progress struct {
	// Epoch counts the finished epochs. Loss is the mean over the steps of the last.
	Epoch int     `json:"epoch"`
	Loss  float64 `json:"loss"`
	// Score is the last result of Validate, and BestScore that of BestEpoch.
	Score     float64 `json:"score"`
	BestScore float64 `json:"best_score"`
	BestEpoch int     `json:"best_epoch"`
}

// ErrNotFinite ends training whose loss or score is NaN or infinite.
var ErrNotFinite = errors.New("training diverged")

// trainingState, with the variables under statePrefix, is all that resuming needs.
type trainingState struct {
	Progress
	Steps int64 `json:"steps"`
}

const statePrefix = "training/"

func isTrainingState(name string) bool { return strings.HasPrefix(name, statePrefix) }

// stateOf returns a variable that training keeps beside a parameter, at first zeros.
func (p *Pass) stateOf(kind, parameter string) compute.Value {
	v := p.model.variable(statePrefix+kind+"/"+parameter, p.model.variables[parameter].Shape, zeros)
	return p.graph.Leaf(v.buffer, v.Shape)
}

// Train runs the loop; from where it stood, if the model was loaded from a checkpoint.
// Whatever ends it, the model is left with the parameters of the best epoch so far, or
// without Validate, of the last that finished.
func (m *Model) Train(ctx context.Context, t Training) (Progress, error) {
	if t.Loss == nil || t.Epochs < 0 || t.Steps < 0 || t.Patience < 0 {
		return Progress{}, fault.Unusablef("training needs a loss, and no count may be negative")
	}
	step, err := m.compileStep(t)
	if err != nil {
		return Progress{}, err
	}
	defer step.Close()
	keepBest, err := m.compileCopy(func(parameter, best compute.Value) { compute.Assign(best, parameter) })
	if err != nil {
		return Progress{}, err
	}
	defer keepBest.Close()
	restoreBest, err := m.compileCopy(compute.Assign)
	if err != nil {
		return Progress{}, err
	}
	defer restoreBest.Close()

	m.plannedSteps = float64(t.Epochs-m.state.Epoch) * float64(max(t.Steps, 1))
	for err == nil && m.state.Epoch < t.Epochs && !t.isOutOfPatience(m.state.Progress) {
		err = m.trainEpoch(ctx, t, step, keepBest)
	}
	progress := m.state.Progress
	if progress.Epoch > 0 {
		_, restoreErr := restoreBest.Run()
		err = errors.Join(err, restoreErr)
	}
	m.removeVariables(isTrainingState)
	m.state = trainingState{}
	m.isTrained = true
	return progress, err
}

func (t Training) isOutOfPatience(p Progress) bool {
	return t.Patience > 0 && p.BestEpoch > 0 && p.Epoch-p.BestEpoch >= t.Patience
}

func (m *Model) compileStep(t Training) (*Function, error) {
	return m.compile(forTraining, func(p *Pass) []compute.Value {
		// The dropout key follows from the seed and the step, so a resumed run drops the same.
		key := make([]int32, 2)
		source := new(rand.PCG)
		p.dropoutKey = p.graph.NewInts(key)
		p.feeds = append(p.feeds, func() error {
			source.Seed(m.options.Seed, uint64(m.state.Steps))
			key[0], key[1] = int32(source.Uint64()), int32(source.Uint64())
			return p.dropoutKey.Write(key)
		})
		loss := t.Loss(p).dense()
		t.Optimizer.update(p, loss)
		return []compute.Value{loss}
	})
}

// compileCopy returns a function that copies between each parameter and its best value.
func (m *Model) compileCopy(assign func(parameter, best compute.Value)) (*Function, error) {
	return m.compile(forEvaluation, func(p *Pass) []compute.Value {
		for _, name := range m.parameterNames() {
			assign(p.graph.Leaf(m.variables[name].buffer, m.variables[name].Shape), p.stateOf("best", name))
		}
		return nil
	})
}

func (m *Model) trainEpoch(ctx context.Context, t Training, step, keepBest *Function) error {
	now := m.state.Progress
	now.Epoch++
	now.Loss = 0
	steps := max(t.Steps, 1)
	for i := 1; i <= steps; i++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		if t.BeforeStep != nil {
			if err := t.BeforeStep(now.Epoch, i); err != nil {
				return err
			}
		}
		results, err := step.Run()
		if err != nil {
			return err
		}
		m.state.Steps++
		now.Loss += float64(results[0][0]) / float64(steps)
		if err := checkFinite("loss", now.Loss, now.Epoch); err != nil {
			return err
		}
	}
	isBest, err := now.validate(t.Validate)
	if err == nil && isBest {
		_, err = keepBest.Run()
	}
	if err != nil {
		return err
	}
	m.state.Progress = now
	if t.AfterEpoch != nil {
		return t.AfterEpoch(now)
	}
	return nil
}

// validate scores the epoch. Without a score, the latest epoch counts as the best.
func (p *Progress) validate(score func() (float64, error)) (isBest bool, err error) {
	if score == nil {
		return true, nil
	}
	p.Score, err = score()
	if err != nil {
		return false, err
	}
	isBest = p.BestEpoch == 0 || p.Score < p.BestScore
	if isBest {
		p.BestEpoch = p.Epoch
		p.BestScore = p.Score
	}
	return isBest, checkFinite("validation score", p.Score, p.Epoch)
}

func checkFinite(what string, value float64, epoch int) error {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return fmt.Errorf("%w: the %s is %v in epoch %d", ErrNotFinite, what, value, epoch)
	}
	return nil
}
