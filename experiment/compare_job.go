package experiment

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/hgcn"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/resume/jobs"
	"github.com/hyptool/hyptool/nn"
)

// jobResult is stored in folders, which later releases must resume. It has either the
// measures or the rest, which is as in CompareRow.
type jobResult struct {
	Measures *measures `json:"measures,omitzero"`

	Trial        int     `json:"trial,omitzero"`
	FailedTrials int     `json:"failed_trials,omitzero"`
	Validation   float64 `json:"validation,omitzero"`
	Test         float64 `json:"test,omitzero"`
	Balanced     float64 `json:"balanced_accuracy,omitzero"`
	Majority     float64 `json:"majority_accuracy,omitzero"`
	Curvature    float64 `json:"curvature,omitzero"`
	Reach        float64 `json:"reach,omitzero"`

	device string
}

// comparer does the jobs of one process.
type comparer struct {
	jobs.Site[compareSettings]
	data []*jobData
	// threads are those of one job.
	threads int
	// searchTime ends the search for δ with bounds, unless it is 0.
	searchTime time.Duration
	// gpu lets a GPU that was asked for by name take one job at a time, since a full card then has no way out.
	gpu sync.Mutex
}

func startComparisons(site jobs.Site[compareSettings], searchTime time.Duration) (worker jobs.Worker[compareJob, jobResult], err error) {
	if protocol := site.Settings.Protocol; protocol < firstProtocol || protocol > latestProtocol {
		return worker, fmt.Errorf("the jobs follow protocol %d, and this release has protocols up to %d", protocol, latestProtocol)
	}
	c, largest := &comparer{Site: site, searchTime: searchTime}, int64(0)
	for number := range site.Settings.DataSets {
		text, err := site.Input(dataFile(number))
		if err != nil {
			return worker, err
		}
		data, err := readData(text)
		if err != nil {
			return worker, err
		}
		c.data, largest = append(c.data, data), max(largest, data.jobBytes(site.Settings))
	}
	atOnce := int(min(max(site.Memory/largest, 1), int64(site.Threads)))
	c.threads = site.Threads / atOnce
	return jobs.Worker[compareJob, jobResult]{AtOnce: atOnce, Do: c.do}, nil
}

// jobBytes is a rough measure of what the largest job takes.
func (d *jobData) jobBytes(settings compareSettings) int64 {
	const besides, perCell, perFeature = 32 << 20, 100, 16
	bytes := besides + 8*int64(settings.Sample)*int64(settings.Sample)
	if d.Nodes != nil {
		bytes += perCell * int64(d.Nodes.Graph.NodeCount()+d.Nodes.Graph.EdgeCount()) * int64(slices.Max(settings.Dims))
		if d.Nodes.Features != nil {
			bytes += perFeature * int64(len(d.Nodes.Features.Values))
		}
	}
	return bytes
}

func (c *comparer) do(ctx context.Context, j compareJob) (jobResult, error) {
	data := c.data[j.Data]
	switch j.Task {
	case "":
		m, err := c.measure(ctx, c.Settings.measured(data.Data), j.Seed)
		return jobResult{Measures: m}, err
	case distortion:
		pairs, err := c.Settings.measured(data.Data).dividePairs(ctx, c.Settings.Sample, j.Seed)
		if err != nil {
			return jobResult{}, err
		}
		return c.tune(j.Task, func(number int) (jobResult, error) {
			return pairs.embed(ctx, j, c.Settings.trial(distortion, data.Data, number), number, c.threads)
		})
	}
	if strings.HasPrefix(c.Device, "cuda") {
		c.gpu.Lock()
		defer c.gpu.Unlock()
	}
	nodes := data.Nodes.ForRun(j.Run - 1)
	if j.Task == link && data.featuresOfLabels {
		nodes.Features = nil
	}
	return c.tune(j.Task, func(number int) (jobResult, error) {
		options := c.Settings.trial(j.Task, data.Data, number).network(j.Task, j.Model, j.Dim)
		options.LinkSplits = data.linkSplitOf(j.Task, j.Run-1)
		options.Seed, options.Threads, options.Device = j.Seed, c.threads, c.Device
		options.FirstRounding = c.Settings.Protocol == firstProtocol
		return trainNetwork(ctx, nodes, options, j.Model, c.Settings.score(j.Task, nodes))
	})
}

// linkSplitOf returns the given split of links whose turn it is, if any. Runs count from 0.
func (d Data) linkSplitOf(task string, run int) []dataset.LinkSplit {
	if task != link || len(d.LinkSplits) == 0 {
		return nil
	}
	return []dataset.LinkSplit{d.LinkSplits[run%len(d.LinkSplits)]}
}

// tune returns the first trial with the best validation score. Each run chooses for itself,
// since one run's validation items are another's test items.
func (c *comparer) tune(task string, try func(number int) (jobResult, error)) (best jobResult, err error) {
	failed := 0
	for number := range c.Settings.trials(task) {
		switch tried, err := try(number); {
		case errors.Is(err, nn.ErrNotFinite):
			failed++
		case err != nil:
			return best, err
		case best.Trial == 0 || lead(task, tried.Validation, best.Validation) > 0:
			best, best.Trial = tried, number+1
		}
	}
	best.FailedTrials = failed
	if best.Trial == 0 {
		return best, fmt.Errorf("%w in any trial: scale the features down, or give more trials", nn.ErrNotFinite)
	}
	return best, nil
}

// lead returns by how much the first score is the better one.
func lead(task string, first, second float64) float64 {
	if task == distortion {
		return second - first
	}
	return first - second
}

func trainNetwork(ctx context.Context, nodes *dataset.Nodes, options hgcn.Options, model, score string) (jobResult, error) {
	trained, err := hgcn.Train(ctx, nodes, options)
	if err != nil {
		return jobResult{}, err
	}
	run := trained.Runs[0]
	r := jobResult{Validation: scoreOf(run.Validation, score), Test: scoreOf(run.Test, score), device: trained.Device}
	if trained.Device != "cpu" {
		// A folder records the CPU's kernels with every job.
		r.device += ", " + trained.Kernels
	}
	if options.Task == classify {
		r.Balanced, r.Majority = run.Test.BalancedAccuracy, run.Test.MajorityAccuracy
	}
	if model == hyperbolic {
		r.Curvature, r.Reach = run.Curvature, run.Reach
	}
	if math.IsNaN(r.Validation + r.Test) {
		return r, fault.Unusablef("a run has no labelled nodes for validation or for testing")
	}
	return r, nil
}

func scoreOf(s hgcn.Scores, score string) float64 {
	if score == rocAUC {
		return s.ROCAUC
	}
	return s.Accuracy
}
