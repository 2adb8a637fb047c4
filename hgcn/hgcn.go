// Package hgcn trains graph convolutional networks, Euclidean and hyperbolic, to
// classify nodes or predict links.
//
// GCN is the network of Kipf and Welling (2017). HypGCN is that of Skliar's thesis,
// "Hyperbolic Convolutional Neural Networks" (2019), with the corrections that
// docs/graph-networks.md lists. MLP ignores the edges, as a baseline.
//
// Epochs, presets and the model to keep are chosen on validation data. The test data
// is scored once, at the end of each run.
package hgcn

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/nn"
)

// ErrUnusable marks data that does not suit the task or the model.
var ErrUnusable = fault.ErrUnusable

type unusable struct{ error }

func (unusable) Is(target error) bool { return target == ErrUnusable }

func unusablef(format string, args ...any) error { return unusable{fmt.Errorf(format, args...)} }

// Result is the outcome of Train.
type Result struct {
	// Runs are in the order of their seeds.
	Runs []Run
	// Model is that of Runs[Best], the run with the best validation score.
	Model *Model
	Best  int
	// Device names where Model was trained, and Kernels with what code: see nn.Model.
	Device, Kernels string
	Notices         []string
}

// Run is one seed's model.
type Run struct {
	Seed     uint64
	Preset   string
	Settings Settings
	// Epochs were trained, and the weights are those after BestEpoch.
	Epochs, BestEpoch int
	// Curvature is c at the end, for curvature −c; 0 for a model without a ball.
	Curvature        float64
	Validation, Test Scores
	// EpochTime is the mean time of a training step and its validation.
	EpochTime time.Duration
	// Reach says how much of the curvature the model uses, whatever the scale of its weights:
	// √c times the root mean square distance of the training nodes from the origin, before
	// or after the aggregation where that is largest. Well below 1, the model is nearly flat.
	Reach float64
}

// Scores are fractions from 0 to 1, and NaN where there is nothing to score. For links
// the classes are edges and as many other pairs, and a link is guessed above probability ½.
type Scores struct {
	Accuracy float64
	// BalancedAccuracy is the mean recall of the classes, and MacroF1 their mean F1.
	BalancedAccuracy, MacroF1 float64
	// MajorityAccuracy is that of always guessing the commonest class of the scored items.
	MajorityAccuracy float64
	// ROCAUC and AveragePrecision are for links only.
	ROCAUC, AveragePrecision float64
}

// task is one seed's division of the data.
type task interface {
	// training returns the loss and the hooks of a network.
	training(ctx context.Context, n *network) (nn.Training, error)
	// trainingView is that of the nodes that the loss is taken of.
	trainingView(ctx context.Context, n *network) (*view, error)
	// score rates the network on the validation or the test data.
	score(ctx context.Context, n *network, isTest bool) (Scores, error)
	// merit is the figure by which models are chosen.
	merit(Scores) float64
}

// Train makes the runs, one after another. If the data has no split, each run draws its own;
// if it has several, they take turns as dataset.Nodes.ForRun says.
// If ctx ends or a run fails, Train returns the error with what there is: the finished runs
// or, failing those, the best of the first run so far. Its model is then marked as partial.
func Train(ctx context.Context, data *dataset.Nodes, options Options) (*Result, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	if err := checkData(data); err != nil {
		return nil, err
	}
	t := trainer{data: data, options: options, candidates: options.candidates(data), fitted: map[string]fitted{}}
	if notice := data.SplitNotice(options.Runs); notice != "" && options.Task != link {
		t.notef("%s", notice)
	}
	result, bestMerit := &Result{}, 0.0
	for i := range max(options.Runs, 1) {
		t.runNumber = i + 1
		t.data = data.ForRun(i)
		outcome, err := t.run(ctx, options.Seed+uint64(i))
		if outcome != nil && (err == nil || i == 0) {
			if i == 0 || outcome.merit > bestMerit {
				result.Model, result.Best, bestMerit = outcome.model, i, outcome.merit
				result.Device, result.Kernels = outcome.device, outcome.kernels
			}
			result.Runs, result.Notices = append(result.Runs, outcome.Run), t.notices
		}
		if err != nil && len(result.Runs) == 0 {
			return nil, err
		} else if err != nil {
			return result, cmp.Or(result.Model.markAsPartial(), err)
		}
	}
	return result, nil
}

func checkData(data *dataset.Nodes) error {
	if data == nil || data.Graph == nil || data.Graph.NodeCount() == 0 {
		return unusablef("the data has no nodes")
	}
	if err := data.Validate(); err != nil {
		return unusable{err}
	}
	return nil
}
