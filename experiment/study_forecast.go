package experiment

import (
	"math"
	"slices"

	"github.com/hyptool/hyptool/experiment/internal/inference"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/report"
)

// Forecast scores a statistic by how well it foretells the hyperbolic advantage of a graph that
// was left out. A skill of 1 is perfect, and one of 0 or less is no better than the mean of the others.
type Forecast struct {
	Task string `json:"task"`
	Dim  int    `json:"dim"`
	// Statistic is one of Correlation's, "geometry", "tree_error" or "curvature_gain": see StudyGraph.
	// The geometry counts only as tree or hyperbolic, or else as neither.
	Statistic string `json:"statistic"`
	Graphs    int    `json:"graphs"`
	Sources   int    `json:"sources"`
	// Skill leaves out one graph at a time, and SourceSkill all graphs of a source, which is the
	// test for data of a new kind. Each is NaN for fewer than three graphs or sources.
	Skill       float64 `json:"skill"`
	SourceSkill float64 `json:"source_skill"`
}

// predictor is a statistic that might foretell the advantage. It is NaN for a graph that lacks it.
type predictor struct {
	key, label string
	of         func(advantageRow) float64
	hasUnit    bool
}

// deltaPredictors are also plotted and correlated.
var deltaPredictors = []predictor{
	{key: "delta", label: "δ", of: func(r advantageRow) float64 { return r.Delta }, hasUnit: true},
	{key: "relative_delta", label: "relative δ", of: func(r advantageRow) float64 { return r.RelativeDelta }},
	{key: "mean_delta", label: "mean δ", of: func(r advantageRow) float64 { return r.MeanDelta }, hasUnit: true},
}

var allPredictors = slices.Concat(deltaPredictors, []predictor{
	{key: "geometry", label: "geometry", of: isTreeLike},
	{key: "tree_error", label: "tree error", of: func(r advantageRow) float64 { return r.TreeError }},
	{key: "curvature_gain", label: "curvature gain", of: func(r advantageRow) float64 { return r.CurvatureGain }},
})

func isTreeLike(r advantageRow) float64 {
	switch report.Geometry(r.Geometry) {
	case "":
		return math.NaN()
	case report.Tree, report.Hyperbolic:
		return 1
	}
	return 0
}

// sample has a predictor and the advantage, for each graph that counts.
type sample struct {
	x, advantages []float64
	sources       []string
}

// sample takes one value from each graph, since its runs are not independent of each other.
func (r *StudyResult) sample(task string, dim int, p predictor) (s sample) {
	for _, row := range r.advantages(task, dim) {
		isInOtherUnit := p.hasUnit && row.hasOwnUnit
		if !row.Degenerate && !isInOtherUnit && !math.IsNaN(p.of(row)) {
			s.x = append(s.x, p.of(row))
			s.advantages = append(s.advantages, row.Advantage)
			s.sources = append(s.sources, row.Source)
		}
	}
	return s
}

func (r *StudyResult) correlate(settings compareSettings) {
	for _, task := range settings.Tasks {
		for _, dim := range settings.Dims {
			for _, p := range deltaPredictors {
				s := r.sample(task, dim, p)
				if rho, exists := inference.Spearman(s.x, s.advantages, confidence); exists {
					r.Correlations = append(r.Correlations, Correlation{
						Task: task, Dim: dim, Statistic: p.key, Graphs: len(s.x),
						Rho: rho.Value, Low: rho.Low, High: rho.High,
					})
				}
			}
		}
	}
}

func (r *StudyResult) forecast(settings compareSettings) {
	for _, task := range settings.Tasks {
		for _, dim := range settings.Dims {
			for _, p := range allPredictors {
				s := r.sample(task, dim, p)
				if len(s.x) == 0 {
					continue
				}
				r.Forecasts = append(r.Forecasts, Forecast{
					Task: task, Dim: dim, Statistic: p.key, Graphs: len(s.x), Sources: inference.Distinct(s.sources),
					Skill:       inference.Skill(s.x, s.advantages, adjacency.Identity(len(s.x))),
					SourceSkill: inference.Skill(s.x, s.advantages, s.sources),
				})
			}
		}
	}
}
