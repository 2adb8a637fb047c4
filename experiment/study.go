package experiment

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/render/page"
	"github.com/hyptool/hyptool/internal/render/record"
)

// StudyOptions sizes a study. The zero value gives the full one.
type StudyOptions struct {
	// Quick takes 8 of the 33 graphs, and has smaller defaults.
	Quick bool
	// Nodes is the size of the generated graphs, from 64 to 2¹⁶; 0 means 512, or 128 if Quick.
	Nodes int
	// Data joins the generated graphs, in each task that it suits.
	Data []Data
	// OnlyData generates no graphs.
	OnlyData bool
	// Tasks are those of CompareOptions.Task; none means all three.
	Tasks []string
	// Dims, Runs and Trials are as in CompareOptions. The defaults are 2, 4 and 16, with 5
	// runs and 7 trials; if Quick, 2 and 8, with 3 runs and 2 trials.
	Dims         []int
	Runs, Trials int

	// The rest is as in CompareOptions.
	Seed     uint64
	Threads  int
	Memory   int64
	Device   string
	Slurm    Slurm
	Progress func(done, planned int)
}

// Validate reports an option that is out of range.
func (o StudyOptions) Validate() error {
	const leastNodes, mostNodes = 64, 1 << 16
	if o.Nodes != 0 && (o.Nodes < leastNodes || o.Nodes > mostNodes) {
		return fault.Unusablef("nodes is %d: give %d to %d", o.Nodes, leastNodes, mostNodes)
	}
	for _, task := range o.Tasks {
		if !slices.Contains(tasks, task) {
			return fault.Unusablef("a task is %.40q: give classify, link or distortion", task)
		}
	}
	if o.OnlyData && (len(o.Data) == 0 || o.Nodes != 0) {
		return fault.Unusablef("a study of given data alone needs some, and takes no number of nodes")
	}
	each, _ := o.plan(latestProtocol)
	return each.Validate()
}

// studySample is the most nodes that are embedded, so that given graphs are of one size too.
const studySample = 256

func (o StudyOptions) plan(protocol int) (CompareOptions, compareSettings) {
	nodes, dims, runs, trials := 512, []int{2, 4, 16}, 5, compareSettings{Protocol: protocol}.trials(classify)
	if o.Quick {
		nodes, dims, runs, trials = 128, []int{2, 8}, 3, 2
	}
	if len(o.Dims) > 0 {
		dims = o.Dims
	}
	each := CompareOptions{
		Dims: dims, Runs: cmp.Or(o.Runs, runs), Trials: cmp.Or(o.Trials, trials), Sample: studySample,
		Seed: o.Seed, Threads: o.Threads, Memory: o.Memory, Device: o.Device, Slurm: o.Slurm, Progress: o.Progress,
	}
	settings := each.settings(protocol, slices.DeleteFunc(slices.Clone(tasks), func(task string) bool {
		return len(o.Tasks) > 0 && !slices.Contains(o.Tasks, task)
	}))
	settings.Nodes, settings.Quick, settings.OnlyData = cmp.Or(o.Nodes, nodes), o.Quick, o.OnlyData
	return each, settings
}

// StudyResult holds the jobs that are done, and what they say.
type StudyResult struct {
	// Graphs are those that have been measured: the generated ones, and then the given ones.
	Graphs []StudyGraph `json:"graphs"`
	// Correlations are in the order of task, dimension and statistic. There are none until every job is done.
	Correlations []Correlation `json:"correlations"`
	// Forecasts are in that order too.
	Forecasts []Forecast `json:"forecasts"`
	// Sources counts the different ones of the graphs: the independent pieces of evidence.
	Sources int `json:"sources"`
	// Protocol is as in CompareResult.
	Protocol int `json:"protocol"`
	// Rows are in the order of graph, task, dimension, run and model.
	Rows []CompareRow `json:"-"`
	// Notices are what a user should know of the results.
	Notices []string `json:"notices"`
}

// MarshalJSON gives the keys of "hyptool study --json".
func (r StudyResult) MarshalJSON() ([]byte, error) { return record.JSON(r) }

// StudyGraph is one data set, with a comparison for each task that it suits.
type StudyGraph struct {
	// Graph is as in CompareRow. Family is its first word.
	Graph  string `json:"graph"`
	Family string `json:"family"`
	Nodes  int    `json:"nodes"`
	Edges  int    `json:"edges"`
	// The three statistics describe the largest component.
	Delta         float64      `json:"delta"`
	RelativeDelta float64      `json:"relative_delta"`
	MeanDelta     float64      `json:"mean_delta"`
	Comparisons   []Comparison `json:"comparisons"`
	// Source is a generated graph's family, or Data.Source, or else Graph.
	Source string `json:"source"`
	// Geometry is the one that package report names. TreeError is the error of its fit of a tree, and
	// CurvatureGain that of the flat plane less that of the hyperbolic one. They are empty and NaN
	// in a folder of protocol 1, and for data that is too small.
	Geometry      string  `json:"geometry" record:"nullzero"`
	TreeError     float64 `json:"tree_error"`
	CurvatureGain float64 `json:"curvature_gain"`

	// hasOwnUnit says that its distances do not count edges.
	hasOwnUnit bool
}

// Correlation is Spearman's ρ of a statistic and the hyperbolic advantage, over graphs. Below
// 0, a low value goes with a gain. Degenerate comparisons are left out, and there is no
// correlation of fewer than four graphs or of a constant.
type Correlation struct {
	Task string `json:"task"`
	Dim  int    `json:"dim"`
	// Statistic is "delta", "relative_delta" or "mean_delta".
	Statistic string  `json:"statistic"`
	Graphs    int     `json:"graphs"`
	Rho       float64 `json:"rho"`
	// Low and High are the 95% interval of this correlation alone.
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// WriteCSV writes the rows as results.csv has them.
func (r *StudyResult) WriteCSV(w io.Writer) error { return record.WriteCSV(w, r.Rows) }

// A study is about δ, so its search has no limit.
var studyKind = declareComparisons("study", new(time.Duration))

// Study does what Compare does for graphs of one size and of many values of δ, and correlates
// the hyperbolic advantage with δ, relative δ and mean δ. It scores those, and the geometry and fits
// of package report, as forecasts. Once every job is done, it writes
// results.csv, advantages.csv, correlations.csv, forecasts.csv, figure.svg and report.html into the folder.
// It stops and refuses as Compare does.
func Study(ctx context.Context, folder string, options StudyOptions) (*StudyResult, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	each, settings := options.plan(protocolOf(studyKind, folder))
	subjects, err := studySubjects(ctx, options.Data, settings)
	if err != nil {
		return nil, err
	}
	outcome, err := runSubjects(ctx, studyKind, folder, subjects, settings, each)
	if outcome == nil {
		return nil, err
	}
	result := &StudyResult{Graphs: []StudyGraph{}, Correlations: []Correlation{}, Forecasts: []Forecast{}, Protocol: settings.Protocol}
	for _, s := range subjects {
		result.add(s, settings)
	}
	if err == nil {
		result.correlate(settings)
		result.forecast(settings)
		err = result.publish(outcome.Folder, settings)
	}
	// These are about the machines, and so no part of the page.
	result.Notices = append(result.Notices, outcome.Notices...)
	return result, err
}

func studySubjects(ctx context.Context, given []Data, settings compareSettings) (subjects []*subject, err error) {
	var (
		all      []Data
		families []string
	)
	if !settings.OnlyData {
		all, families, err = generateStudy(ctx, settings.Nodes, settings.Quick, uint64(settings.Seed))
	}
	if err != nil {
		return nil, err
	}
	families = append(families, slices.Repeat([]string{givenFamily}, len(given))...)
	for i, data := range append(all, given...) {
		s, err := newSubject(ctx, data, families[i], settings)
		if err == nil && len(s.tasks) == 0 {
			err = s.unsuited[0]
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", data.Name, err)
		}
		if at := slices.IndexFunc(subjects, func(other *subject) bool { return reflect.DeepEqual(other.stored, s.stored) }); at >= 0 {
			return nil, fault.Unusablef("%s is the same data as %s, and would count twice", s.Name, subjects[at].Name)
		}
		subjects = append(subjects, s)
	}
	return subjects, nil
}

func (r *StudyResult) add(s *subject, settings compareSettings) {
	r.Rows = append(r.Rows, s.rows...)
	hasOwnUnit := !s.isGraph() || s.Weighted
	if s.family == givenFamily {
		for _, reason := range s.unsuited {
			r.Notices = append(r.Notices, fmt.Sprintf("%s is left out of a task: %v", s.Name, reason))
		}
		if hasOwnUnit {
			s.notef("its δ and mean δ are in its own units, so it counts only in the correlations of relative δ")
		}
		for _, notice := range s.notices {
			r.Notices = append(r.Notices, s.Name+": "+notice)
		}
	} else if slices.ContainsFunc(s.rows, func(row CompareRow) bool { return row.FailedTrials > 0 }) {
		r.Notices = append(r.Notices, s.Name+": the loss of some trials was not finite: see failed_trials in results.csv")
	}
	m := s.measures
	if m == nil {
		return
	}
	g := StudyGraph{
		Graph: s.label(), Family: s.family, Nodes: m.Nodes, Edges: m.Edges,
		Delta: m.LargestDelta, RelativeDelta: orNaN(m.RelativeDelta), MeanDelta: m.MeanDelta, hasOwnUnit: hasOwnUnit,
		Source: s.family, TreeError: math.NaN(), CurvatureGain: math.NaN(),
	}
	if s.family == givenFamily {
		g.Source = cmp.Or(page.Legible(s.Source), g.Graph)
	}
	if m.Shape != nil {
		g.Geometry = string(m.Shape.Geometry)
		g.TreeError, g.CurvatureGain = orNaN(m.Shape.TreeError), orNaN(m.Shape.CurvatureGain)
	}
	if !slices.ContainsFunc(r.Graphs, func(other StudyGraph) bool { return other.Source == g.Source }) {
		r.Sources++
	}
	for _, task := range s.tasks {
		g.Comparisons = append(g.Comparisons, s.comparison(task, settings))
	}
	r.Graphs = append(r.Graphs, g)
}

// advantageRow is a row of advantages.csv.
type advantageRow struct {
	Graph         string  `json:"graph"`
	Family        string  `json:"family"`
	Nodes         int     `json:"nodes"`
	Edges         int     `json:"edges"`
	Delta         float64 `json:"delta"`
	RelativeDelta float64 `json:"relative_delta"`
	MeanDelta     float64 `json:"mean_delta"`
	Task          string  `json:"task"`
	Dim           int     `json:"dim"`
	Hyperbolic    float64 `json:"hyperbolic"`
	Euclidean     float64 `json:"euclidean"`
	Advantage     float64 `json:"advantage"`
	Low           float64 `json:"low"`
	High          float64 `json:"high"`
	Reach         float64 `json:"reach"`
	Verdict       string  `json:"verdict"`
	Degenerate    bool    `json:"degenerate"`

	Source            string   `json:"source"`
	Geometry          string   `json:"geometry"`
	TreeError         float64  `json:"tree_error"`
	CurvatureGain     float64  `json:"curvature_gain"`
	Score             string   `json:"score"`
	MLP               *float64 `json:"mlp"`
	HyperbolicNetwork string   `json:"hyperbolic_network"`
	EuclideanNetwork  string   `json:"euclidean_network"`

	hasOwnUnit bool
}

func newAdvantageRow(g StudyGraph, c Comparison, d DimComparison) advantageRow {
	return advantageRow{
		Graph:         g.Graph,
		Family:        g.Family,
		Nodes:         g.Nodes,
		Edges:         g.Edges,
		Delta:         g.Delta,
		RelativeDelta: g.RelativeDelta,
		MeanDelta:     g.MeanDelta,
		Task:          c.Task,
		Dim:           d.Dim,
		Hyperbolic:    d.Hyperbolic,
		Euclidean:     d.Euclidean,
		Advantage:     d.Advantage.Value,
		Low:           d.Advantage.Low,
		High:          d.Advantage.High,
		Reach:         d.Reach,
		Verdict:       d.Verdict,
		Degenerate:    c.Degenerate,

		Source:            g.Source,
		Geometry:          g.Geometry,
		TreeError:         g.TreeError,
		CurvatureGain:     g.CurvatureGain,
		Score:             c.Score,
		MLP:               d.MLP,
		HyperbolicNetwork: d.HyperbolicNetwork,
		EuclideanNetwork:  d.EuclideanNetwork,
		hasOwnUnit:        g.hasOwnUnit,
	}
}

// advantages returns the rows of a task at a dimension; "" and 0 stand for all.
func (r *StudyResult) advantages(task string, dim int) (rows []advantageRow) {
	for _, g := range r.Graphs {
		for _, c := range g.Comparisons {
			for _, d := range c.ByDim {
				if cmp.Or(task, c.Task) == c.Task && cmp.Or(dim, d.Dim) == d.Dim {
					rows = append(rows, newAdvantageRow(g, c, d))
				}
			}
		}
	}
	return rows
}
