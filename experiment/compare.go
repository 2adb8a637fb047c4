package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"time"

	"github.com/hyptool/hyptool/gromov"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/render/record"
	"github.com/hyptool/hyptool/internal/resume/jobs"
	"github.com/hyptool/hyptool/nn"
)

// The tasks, and the models that stand against each other. The first two models are verdicts too.
const (
	classify, link, distortion = "classify", "link", "distortion"
	hyperbolic, euclidean, mlp = "hyperbolic", "euclidean", "mlp"
	noDifference               = "no difference"
)

var tasks = []string{classify, link, distortion}

// CompareOptions says what to compare, and how thoroughly. The zero value works.
type CompareOptions struct {
	// Task is "classify", "link" or "distortion". If it is empty, it is "link" for data with
	// LinkSplits; else data with labels is classified, and other data is embedded.
	Task string
	// Dims are from 2 to 1024; none means 2, 4, 8 and 16.
	Dims []int
	// Runs is the number of seeds, each with its own split unless the data has one; 0 means 10.
	Runs int
	// Trials is the number of settings that each model tries in each run; 0 means 7 for classes,
	// 9 for links and 6 for distortion. In a folder of protocol 1 it means 4 for the networks.
	Trials int
	// Sample is the most points or nodes that are embedded for distortion, from 8 to 4096; 0
	// means 1024. Of points and distances, δ is measured on that sample too.
	Sample int
	// Gap is as in gromov.Options.
	Gap float64
	// Seed chooses the runs. The command line's default is 1.
	Seed uint64

	// Threads and Memory are for all jobs together, and change no result. Device is that
	// of nn.Options. They may differ when a comparison is resumed.
	Threads int
	Memory  int64
	Device  string
	// Slurm, if set, has the jobs done on a cluster.
	Slurm Slurm
	// Progress, if set, is called at the start and after each job. Calls do not overlap.
	Progress func(done, planned int)
}

// Validate reports an option that is out of range.
func (o CompareOptions) Validate() error {
	const mostDim, mostDims, mostRuns, mostTrials, mostSample = 1024, 32, 1000, 1000, 4096
	switch {
	case o.Task != "" && !slices.Contains(tasks, o.Task):
		return fault.Unusablef("task is %.40q: give classify, link or distortion", o.Task)
	case len(o.Dims) > mostDims || slices.ContainsFunc(o.Dims, func(dim int) bool { return dim < 2 || dim > mostDim }):
		return fault.Unusablef("dims are %.60s: give up to %d numbers from 2 to %d", fmt.Sprint(o.Dims), mostDims, mostDim)
	case o.Runs < 0 || o.Runs > mostRuns:
		return fault.Unusablef("runs is %d: give 1 to %d", o.Runs, mostRuns)
	case o.Trials < 0 || o.Trials > mostTrials:
		return fault.Unusablef("trials is %d: give 1 to %d", o.Trials, mostTrials)
	case o.Sample != 0 && (o.Sample < leastPoints || o.Sample > mostSample):
		return fault.Unusablef("sample is %d: give %d to %d", o.Sample, leastPoints, mostSample)
	case !(o.Gap >= 0 && o.Gap <= 1e300):
		return fault.Unusablef("gap is %v: give 0 or more", o.Gap)
	case o.Threads < 0 || o.Memory < 0:
		return fault.Unusablef("threads and memory are %d and %d: neither may be negative", o.Threads, o.Memory)
	}
	return nil
}

// CompareResult holds the jobs that are done, and what they say.
type CompareResult struct {
	// Measurement is nil until δ is measured, and has only bounds if that takes over 30 seconds.
	// Its witness has the data's node IDs or row numbers.
	Measurement *gromov.Result `json:"measurement"`
	// MeanDelta is the mean four-point value of all points, or of the largest component. It is
	// NaN until δ is measured.
	MeanDelta float64 `json:"mean_delta"`
	Comparison
	// Protocol numbers the method, which is that of the folder.
	Protocol int `json:"protocol"`
	// Rows are in the order of dimension, run and model.
	Rows []CompareRow `json:"-"`
	// Notices are what a user should know of the results.
	Notices []string `json:"notices"`
}

// MarshalJSON gives the keys of "hyptool compare --json".
func (r CompareResult) MarshalJSON() ([]byte, error) { return record.JSON(r) }

// CompareRow is one model in one run, with the trial that did best on validation data.
type CompareRow struct {
	// Graph is "data:" and the name of given data, or says how a study generated the graph.
	Graph string `json:"graph"`
	Task  string `json:"task"`
	Dim   int    `json:"dim"`
	// Run and Trial count from 1.
	Run  int    `json:"run"`
	Seed uint64 `json:"seed"`
	// Model is "hyperbolic", "euclidean" or "mlp".
	Model string `json:"model"`
	Trial int    `json:"trial"`
	// FailedTrials had a loss that was not finite.
	FailedTrials int `json:"failed_trials"`
	// Validation and Test are the score that the task's Comparison names.
	Validation float64 `json:"validation"`
	Test       float64 `json:"test"`
	// Balanced is the balanced accuracy on the test nodes, and Majority that of guessing
	// their commonest class. Both are 0 for other tasks.
	Balanced float64 `json:"balanced_accuracy,omitzero"`
	Majority float64 `json:"majority_accuracy,omitzero"`
	// Curvature and Reach are as in DimComparison, and 0 unless the model is hyperbolic.
	Curvature float64 `json:"curvature,omitzero"`
	Reach     float64 `json:"reach,omitzero"`
}

// WriteCSV writes the rows as results.csv has them.
func (r *CompareResult) WriteCSV(w io.Writer) error { return record.WriteCSV(w, r.Rows) }

// Compare measures δ of the data, and sets a hyperbolic model against its Euclidean twin
// at each dimension. Once every job is done, it writes results.csv and report.html into
// the folder, which keeps a copy of the data. docs/compare.md gives the method.
//
// If ctx ends or a job fails, it returns what is done along with the error, and no
// verdict while a model is missing. If the options, the data (ErrUnusable) or the folder
// are refused, the result is nil.
func Compare(ctx context.Context, folder string, data Data, options CompareOptions) (*CompareResult, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	options.Task = cmp.Or(options.Task, data.usualTask())
	if len(data.LinkSplits) > 0 && options.Task != link {
		return nil, fault.Unusablef("a split of links is for the task link, not %s", options.Task)
	}
	protocol := protocolOf(compareKind, folder)
	// The usual number is one plan, whether or not it is spelt out.
	if options.Trials == (compareSettings{Protocol: protocol}).trials(options.Task) {
		options.Trials = 0
	}
	settings := options.settings(protocol, []string{options.Task})
	s, err := newSubject(ctx, data, givenFamily, settings)
	if err != nil {
		return nil, err
	}
	if len(s.tasks) == 0 {
		return nil, s.unsuited[0]
	}
	outcome, err := runSubjects(ctx, compareKind, folder, []*subject{s}, settings, options)
	if outcome == nil {
		return nil, err
	}
	result := &CompareResult{
		Protocol:   protocol,
		MeanDelta:  math.NaN(),
		Comparison: s.comparison(options.Task, settings),
		Rows:       s.rows,
		Notices:    slices.Concat(s.notices, outcome.Notices),
	}
	if s.measures != nil {
		result.Measurement, result.MeanDelta = s.measurement(), s.measures.MeanDelta
		if m := s.measures; m.UpperBound-m.Delta > settings.Gap {
			result.Notices = append(result.Notices, "the search for δ was ended after 30 seconds, so δ is given as proven bounds: hyptool delta searches to the end")
		}
	}
	if err != nil {
		return result, err
	}
	return result, errors.Join(
		outcome.WriteFile("results.csv", result.WriteCSV),
		outcome.WriteFile("report.html", func(w io.Writer) error { return result.writePage(w, s, settings) }),
	)
}

func (d Data) usualTask() string {
	switch {
	case len(d.LinkSplits) > 0:
		return link
	case d.Nodes != nil && d.Nodes.Labels != nil:
		return classify
	}
	return distortion
}

// protocolOf lets a folder finish as it began.
func protocolOf(kind *jobs.Kind[compareSettings, compareJob, jobResult], folder string) int {
	if stored, exists := kind.SettingsIn(folder); exists && stored.Protocol == firstProtocol {
		return firstProtocol
	}
	return latestProtocol
}

func (o CompareOptions) settings(protocol int, tasks []string) compareSettings {
	s := compareSettings{
		Protocol: protocol, Tasks: tasks, Dims: slices.Compact(slices.Sorted(slices.Values(o.Dims))),
		Runs: cmp.Or(o.Runs, 10), Trials: o.Trials, Sample: cmp.Or(o.Sample, 1024), Gap: o.Gap, Seed: int64(o.Seed),
	}
	if len(s.Dims) == 0 {
		s.Dims = []int{2, 4, 8, 16}
	}
	return s
}

// compareSearchTime keeps δ, which is a side figure in a comparison, from holding it up. Tests lower it.
var compareSearchTime = 30 * time.Second

var compareKind = declareComparisons("compare", &compareSearchTime)

func declareComparisons(name string, searchTime *time.Duration) *jobs.Kind[compareSettings, compareJob, jobResult] {
	return jobs.Declare(jobs.Kind[compareSettings, compareJob, jobResult]{
		Kernels: nn.CPUKernels(),
		Name:    name,
		Start: func(_ context.Context, site jobs.Site[compareSettings]) (jobs.Worker[compareJob, jobResult], error) {
			return startComparisons(site, *searchTime)
		},
		Device: func(r jobResult) string { return r.device },
	})
}
