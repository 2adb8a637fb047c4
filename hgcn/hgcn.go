// Package hgcn trains graph convolutional networks, Euclidean and hyperbolic, to
// classify nodes or predict links.
//
// GCN is the network of Kipf and Welling (2017). HypGCN is that of Skliar's thesis,
// "Hyperbolic Convolutional Neural Networks" (2019), with the corrections that
// docs/graph-networks.md lists. HGCN (Chami et al., 2019) and the Lorentz network (Chen et al.,
// 2022) each have a Euclidean twin too. MLP and HypMLP ignore the edges, and also classify points
// that have no graph.
//
// Epochs, presets and the model to keep are chosen on validation data. The test data
// is scored once, at the end of each run.
package hgcn

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/internal/fault"
)

// ErrUnusable marks options, data or a stored file that cannot be used as they are.
var ErrUnusable = fault.ErrUnusable

// Train makes the runs, one after another. If the data has no split, each run draws its own;
// if it has several, they take turns as dataset.Nodes.ForRun says.
// If ctx ends or a run fails, Train returns the error with what there is: the finished runs
// or, failing those, the best of the first run so far. Its model is then marked as partial.
func Train(ctx context.Context, data *dataset.Nodes, options Options) (*Result, error) {
	if err := cmp.Or(options.Validate(), checkData(data)); err != nil {
		return nil, err
	}
	if err := checkScaling(data.Features, options.Scaling); err != nil {
		return nil, err
	}
	for _, split := range options.LinkSplits {
		if err := split.Validate(data); err != nil {
			return nil, fault.Unusablef("%w", err)
		}
	}
	t := trainer{data: data, options: options, candidates: options.candidates(data), fitted: map[string]fitted{}}
	splitNotice := data.SplitNotice(options.Runs)
	if options.Task == link {
		splitNotice = dataset.LinkSplitNotice(options.LinkSplits, options.Runs)
	}
	if splitNotice != "" {
		t.note(splitNotice)
	}
	result := new(Result)
	var best *outcome
	for i := range max(options.Runs, 1) {
		t.runNumber = i + 1
		t.data = data.ForRun(i)
		run, err := t.run(ctx, options.Seed+uint64(i))
		// A run that was cut short would spoil the means of finished ones.
		if run != nil && (err == nil || i == 0) {
			result.Runs = append(result.Runs, run.Run)
			result.Notices = slices.Concat(t.notices, choiceNotices(result.Runs, options))
			if run.beats(best) {
				best = run
				result.Best = i
				result.Model = run.model
				result.Device, result.Kernels = run.device, run.kernels
			}
		}
		if err != nil && best == nil {
			return nil, err
		}
		if err != nil {
			return result, cmp.Or(result.Model.markAsPartial(), err)
		}
	}
	return result, nil
}

// choiceNotices tell where a model is not what its name suggests.
func choiceNotices(runs []Run, options Options) (notices []string) {
	tell := func(holds func(Run) bool, what string) {
		count := countOf(runs, holds)
		if len(runs) > 1 {
			what = fmt.Sprintf("in %d of %d runs, %s", count, len(runs), what)
		}
		if count > 0 {
			notices = append(notices, what)
		}
	}
	tell(Run.IsNearlyFlat, fmt.Sprintf("the model is in effect flat, with a reach below %v, "+
		"so its score is no evidence for curvature", FlatReach))
	if options.SelfWeight != selfOnly {
		tell(func(r Run) bool { return r.Settings.SelfWeight == selfOnly },
			"validation chose the network that passes no messages along the edges (Options.SelfWeight=only)")
	}
	return notices
}

func checkData(data *dataset.Nodes) error {
	if data == nil || data.Graph == nil || data.Graph.NodeCount() == 0 {
		return fault.Unusablef("the data has no nodes")
	}
	if err := data.Validate(); err != nil {
		return fault.Unusablef("%w", err)
	}
	return nil
}
