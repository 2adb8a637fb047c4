package experiment

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/gromov"
	"github.com/hyptool/hyptool/hgcn"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/render/page"
	"github.com/hyptool/hyptool/internal/resume/jobs"
	"github.com/hyptool/hyptool/internal/space/metric"
)

// compareSettings and compareJob are stored in folders, which later releases must resume.
type compareSettings struct {
	Protocol int      `json:"protocol"`
	Tasks    []string `json:"tasks"`
	Dims     []int    `json:"dims"`
	Runs     int      `json:"runs"`
	// Trials is 0 for each task's usual number.
	Trials int     `json:"trials,omitzero"`
	Sample int     `json:"sample"`
	Gap    float64 `json:"gap,omitzero"`
	// Seed is signed, as the command line takes it.
	Seed int64 `json:"seed"`
	// DataSets is the number of inputs.
	DataSets int `json:"data_sets"`
	// Nodes, Quick and OnlyData say which graphs a study generates.
	Nodes    int  `json:"nodes,omitzero"`
	Quick    bool `json:"quick,omitzero"`
	OnlyData bool `json:"only_data,omitzero"`
}

// findsGeometry says whether the job that measures δ also makes a report. Only a study has Nodes.
func (s compareSettings) findsGeometry() bool { return s.Protocol > firstProtocol && s.Nodes > 0 }

// score names what a task compares on some data.
func (s compareSettings) score(task string, nodes *dataset.Nodes) string {
	switch {
	case task == distortion:
		return distortion
	case task == link, len(nodes.Classes) == 2 && s.Protocol > firstProtocol:
		return rocAUC
	}
	return accuracy
}

// compareJob tunes and tests one model. Without a task, it measures δ.
type compareJob struct {
	Data  int    `json:"data"`
	Task  string `json:"task,omitzero"`
	Dim   int    `json:"dim,omitzero"`
	Run   int    `json:"run,omitzero"`
	Model string `json:"model,omitzero"`
	// Seed is the same for all models and dimensions of a run.
	Seed uint64 `json:"seed"`
}

// A subject is a data set on its way through a comparison or a study.
type subject struct {
	Data
	family string
	stored *storedData
	// takenAsPoints is as compareSettings.takesAsPoints says.
	takenAsPoints bool
	// tasks are those that the data suits, and unsuited says why it does not suit the others.
	tasks    []string
	unsuited []error
	notices  []string
	// steps has the least change in a task's score: one test node, or one pair of a positive and a negative.
	steps map[string]float64

	measures *measures
	rows     []CompareRow
}

// isGraph is false for points and distances, with or without labels.
func (s *subject) isGraph() bool { return s.Nodes != nil && !s.takenAsPoints }

// label is never a formula to a spreadsheet, whatever the name of given data.
func (s *subject) label() string {
	if s.family == givenFamily {
		return givenFamily + ":" + s.Name
	}
	return s.Name
}

func newSubject(ctx context.Context, data Data, family string, settings compareSettings) (s *subject, err error) {
	data.Name = page.Legible(data.Name)
	s = &subject{Data: data, family: family, takenAsPoints: settings.takesAsPoints(data.Nodes), steps: map[string]float64{}}
	s.stored, err = data.store(ctx, settings)
	if err != nil {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return nil, fault.Unusablef("%w", metric.NameFlaw(err, data.name))
	}
	s.stored.FeaturesOfLabels = family != givenFamily
	for _, task := range settings.Tasks {
		switch err := s.check(ctx, task, settings); {
		case errors.Is(err, ErrUnusable):
			s.unsuited = append(s.unsuited, err)
		case err != nil:
			return nil, err
		default:
			s.tasks = append(s.tasks, task)
		}
	}
	return s, nil
}

// check finds out before a folder is made whether the jobs of a task could be done.
func (s *subject) check(ctx context.Context, task string, settings compareSettings) error {
	switch {
	case task == distortion:
		return s.checkEmbedding(ctx, settings)
	case task == link && !s.isGraph():
		return fault.Unusablef("the task link needs a graph")
	case s.Nodes == nil:
		return fault.Unusablef("the task classify needs a graph, or points with labels")
	case task == classify && s.Nodes.Labels == nil:
		return fault.Unusablef("the nodes have no labels to classify: give some, or choose the task link or distortion")
	}
	splits := 1 + len(s.Nodes.MoreSplits)
	notice := s.Nodes.SplitNotice(settings.Runs)
	if task == link {
		splits = max(len(s.LinkSplits), 1)
		notice = dataset.LinkSplitNotice(s.LinkSplits, settings.Runs)
	}
	if notice != "" {
		s.notef("%s", notice)
	}
	for run := range min(settings.Runs, splits) {
		if err := s.checkTraining(ctx, task, run, settings); err != nil {
			return err
		}
	}
	return nil
}

// checkTraining tries one epoch of a run, which counts from 0.
func (s *subject) checkTraining(ctx context.Context, task string, run int, settings compareSettings) error {
	nodes := s.Nodes.ForRun(run)
	options := settings.trial(task, s.Data, 0).network(task, euclidean, 2)
	options.Epochs, options.Device = 1, "cpu"
	// Without a ball, the notices are about the data alone.
	options.Head, options.Curvature = "", 0
	options.LinkSplits = s.linkSplitOf(task, run)
	tried, err := hgcn.Train(ctx, nodes, options)
	switch {
	case errors.Is(err, hgcn.ErrUnusable):
		return fault.Unusablef("%w", err)
	case err != nil:
		return err
	}
	score, first := settings.score(task, nodes), tried.Runs[0]
	if math.IsNaN(scoreOf(first.Validation, score) + scoreOf(first.Test, score)) {
		return fault.Unusablef("a comparison needs labelled nodes for validation and for testing, and there are too few")
	}
	for _, notice := range tried.Notices {
		s.notef("%s", notice)
	}
	if task == classify {
		tested := float64(len(first.Split.Test))
		step := 1 / tested
		if score == rocAUC {
			step = 1 / (tested * first.Test.MajorityAccuracy * tested * (1 - first.Test.MajorityAccuracy))
		}
		s.steps[task] = max(s.steps[task], step)
		return nil
	}
	tested := first.LinkSplit.Test
	s.steps[task] = max(s.steps[task], 1/(float64(len(tested.Edges))*float64(len(tested.Negatives))))
	if s.Weighted {
		s.notef("the networks ignore the lengths of edges")
	}
	return nil
}

func (s *subject) notef(format string, args ...any) {
	if notice := fmt.Sprintf(format, args...); !slices.Contains(s.notices, notice) {
		s.notices = append(s.notices, notice)
	}
}

// models leaves out the MLP where it would have no features to see, or is the Euclidean side itself.
func (s *subject) models(task string) []string {
	if task == distortion || !s.isGraph() || !s.seesFeatures(task) {
		return []string{hyperbolic, euclidean}
	}
	return []string{hyperbolic, euclidean, mlp}
}

func (s *subject) seesFeatures(task string) bool {
	return s.Nodes.Features != nil && (task != link || !s.stored.FeaturesOfLabels)
}

// runSubjects gives the subjects their results. It measures first, since that can take longest.
func runSubjects(ctx context.Context, kind *jobs.Kind[compareSettings, compareJob, jobResult], folder string,
	subjects []*subject, settings compareSettings, o CompareOptions,
) (*jobs.Outcome[jobResult], error) {
	settings.DataSets = len(subjects)
	plan := jobs.Plan[compareSettings, compareJob]{Settings: settings, Inputs: map[string][]byte{}}
	for number, s := range subjects {
		text, err := json.Marshal(s.stored)
		if err != nil {
			return nil, err
		}
		plan.Inputs[dataFile(number)] = text
		plan.Jobs = append(plan.Jobs, compareJob{Data: number, Seed: jobSeed(o.Seed, number)})
	}
	for number, s := range subjects {
		for _, task := range s.tasks {
			for _, dim := range settings.Dims {
				for run := 1; run <= settings.Runs; run++ {
					for _, model := range s.models(task) {
						plan.Jobs = append(plan.Jobs, compareJob{
							Data: number, Task: task, Dim: dim, Run: run, Model: model,
							Seed: jobSeed(o.Seed, number, task, run),
						})
					}
				}
			}
		}
	}
	outcome, err := kind.Run(ctx, folder, plan, jobs.Options{
		Machine: jobs.Machine{Threads: o.Threads, Memory: o.Memory, Device: o.Device}, Slurm: jobs.Slurm(o.Slurm), Progress: o.Progress,
	})
	if outcome == nil {
		return nil, err
	}
	for i, result := range outcome.Results {
		if result != nil {
			subjects[plan.Jobs[i].Data].take(plan.Jobs[i], *result)
		}
	}
	return outcome, err
}

func (s *subject) take(j compareJob, r jobResult) {
	if j.Task == "" {
		s.measures = r.Measures
		return
	}
	s.rows = append(s.rows, CompareRow{
		Graph:        s.label(),
		Task:         j.Task,
		Dim:          j.Dim,
		Run:          j.Run,
		Seed:         j.Seed,
		Model:        j.Model,
		Trial:        r.Trial,
		FailedTrials: r.FailedTrials,
		Validation:   r.Validation,
		Test:         r.Test,
		Balanced:     r.Balanced,
		Majority:     r.Majority,
		Curvature:    r.Curvature,
		Reach:        r.Reach,
	})
	if r.FailedTrials > 0 {
		s.notef("the loss of some trials of the %s model was not finite: see failed_trials in results.csv", j.Model)
	}
}

// measurement is in terms of the data as it was given, and not of its sample.
func (s *subject) measurement() *gromov.Result {
	r := s.measures.result()
	if members := s.stored.members; members != nil {
		for i, point := range r.Witness {
			r.Witness[i] = int64(members[point])
		}
		if len(members) < s.stored.rows {
			r.SampledFrom = s.stored.rows
		}
	}
	r.WitnessNames = make([]string, len(r.Witness))
	for i, id := range r.Witness {
		r.WitnessNames[i] = s.name(id)
	}
	return &r
}
