package experiment

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/graph/topo"
	"gonum.org/v1/gonum/stat"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/experiment/internal/inference"
	"github.com/hyptool/hyptool/hgcn"
	"github.com/hyptool/hyptool/internal/render/display"
)

const (
	confidence = 0.95
	// leastLead is too little to matter, however well the runs agree on it.
	leastLead = 0.005
	// heldOut is the share of the edges that predicting links removes.
	heldOut = 0.15
)

// The scores, beside distortion.
const accuracy, rocAUC = "accuracy", "ROC AUC"

// Comparison sums up one task on one data set.
type Comparison struct {
	Task string `json:"task"`
	// Score is "accuracy", "ROC AUC" or "distortion". Only of the last is less better.
	Score string `json:"score"`
	// Verdict is "hyperbolic", "euclidean" or "no difference", and empty while a model is missing.
	Verdict     string `json:"verdict" record:"nullzero"`
	Explanation string `json:"explanation" record:"nullzero"`
	// BreakpointDim is the least dimension from which on the hyperbolic model never wins. It
	// is nil if that wins at the largest one, or if there is no verdict.
	BreakpointDim *int `json:"breakpoint_dim"`
	// Degenerate says that the graph has too few cycles for its links to be predicted from it.
	Degenerate bool `json:"degenerate"`
	// ByDim has the dimensions whose jobs are all done, in rising order.
	ByDim []DimComparison `json:"by_dim"`
}

// DimComparison has mean test scores over the runs at one dimension.
type DimComparison struct {
	Dim        int     `json:"dim"`
	Hyperbolic float64 `json:"hyperbolic"`
	Euclidean  float64 `json:"euclidean"`
	// MLP sees only the features, and Majority guesses. They are nil where there is no such thing.
	MLP      *float64 `json:"mlp"`
	Majority *float64 `json:"majority"`
	// Curvature is the median c, for curvature −c, that won the tuning. It depends on the scale
	// of the points, which Reach does not: that is the median of √c times their typical radius.
	Curvature float64 `json:"curvature"`
	Reach     float64 `json:"reach"`
	// NearlyFlat says that Reach is below ½. Then a lead is no evidence for curvature.
	NearlyFlat bool `json:"nearly_flat"`
	// Advantage is the mean paired difference; above 0 it favours the hyperbolic model. With
	// 95% confidence, the intervals of all dimensions hold at once.
	Advantage Estimate `json:"advantage"`
	// Verdict is as in Comparison.
	Verdict string `json:"verdict"`
	// HyperbolicNetwork and EuclideanNetwork are the model and the self weight that validation chose
	// most often, such as "hgcn separate". They are empty for distortion.
	HyperbolicNetwork string `json:"hyperbolic_network" record:"nullzero"`
	EuclideanNetwork  string `json:"euclidean_network" record:"nullzero"`

	// validation is the winner's mean validation score.
	validation float64
}

// Estimate is a value with a confidence interval.
type Estimate struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

func (s *subject) comparison(task string, settings compareSettings) Comparison {
	c := Comparison{Task: task, Score: settings.score(task, s.Nodes), Degenerate: task == link && hasFewCycles(s.Nodes.Graph), ByDim: []DimComparison{}}
	for _, dim := range settings.Dims {
		rows := slices.DeleteFunc(slices.Clone(s.rows), func(r CompareRow) bool { return r.Task != task || r.Dim != dim })
		if len(rows) == settings.Runs*len(s.models(task)) {
			d := compareRuns(rows, c.Score, len(settings.Dims), s.steps[task])
			if task != distortion {
				d.HyperbolicNetwork = s.commonestNetwork(rows, hyperbolic, settings)
				d.EuclideanNetwork = s.commonestNetwork(rows, euclidean, settings)
			}
			c.ByDim = append(c.ByDim, d)
		}
	}
	if len(c.ByDim) == len(settings.Dims) {
		c.conclude(settings.Runs)
	}
	return c
}

// commonestNetwork names the one that a side chose in the most runs; of equals, the first to get there.
func (s *subject) commonestNetwork(rows []CompareRow, model string, settings compareSettings) (commonest string) {
	counts := map[string]int{}
	for _, row := range rows {
		if row.Model != model || row.Trial < 1 {
			continue
		}
		name := settings.trial(row.Task, s.Data, row.Trial-1).networkName(model)
		counts[name]++
		if counts[name] > counts[commonest] {
			commonest = name
		}
	}
	return commonest
}

// hasFewCycles reports fewer independent cycles than edges to hold out, which must break the graph apart.
func hasFewCycles(g *csr.Graph) bool {
	cycles := g.EdgeCount() - g.NodeCount() + len(topo.ConnectedComponents(g))
	return float64(cycles) < heldOut*float64(g.EdgeCount())
}

// compareRuns takes the rows of one dimension out of so many, in the order of their runs.
func compareRuns(rows []CompareRow, score string, dims int, step float64) DimComparison {
	task := rows[0].Task
	column := func(model string, of func(CompareRow) float64) (values []float64) {
		for _, row := range rows {
			if row.Model == model {
				values = append(values, of(row))
			}
		}
		return values
	}
	test, validation := func(r CompareRow) float64 { return r.Test }, func(r CompareRow) float64 { return r.Validation }
	curved, flat := column(hyperbolic, test), column(euclidean, test)
	leads := make([]float64, len(curved))
	for run := range leads {
		leads[run] = lead(task, curved[run], flat[run])
	}
	d := DimComparison{
		Dim: rows[0].Dim, Hyperbolic: stat.Mean(curved, nil), Euclidean: stat.Mean(flat, nil),
		Curvature: median(column(hyperbolic, func(r CompareRow) float64 { return r.Curvature })),
		Reach:     median(column(hyperbolic, func(r CompareRow) float64 { return r.Reach })),
		Advantage: Estimate(inference.Paired(leads, inference.Bonferroni(confidence, dims), step)),
		Verdict:   noDifference,
	}
	if scores := column(mlp, test); scores != nil {
		d.MLP = new(stat.Mean(scores, nil))
	}
	switch score {
	case accuracy:
		d.Majority = new(stat.Mean(column(euclidean, func(r CompareRow) float64 { return r.Majority }), nil))
	case rocAUC:
		d.Majority = new(0.5)
	}
	d.NearlyFlat = d.Reach < hgcn.FlatReach
	switch {
	case d.isMatchedBy(d.Majority):
		// To be less bad than the other side is no win.
	case d.isAhead() && !d.NearlyFlat:
		d.Verdict, d.validation = hyperbolic, stat.Mean(column(hyperbolic, validation), nil)
	case d.Advantage.High < 0 && d.Advantage.Value <= -leastLead:
		d.Verdict, d.validation = euclidean, stat.Mean(column(euclidean, validation), nil)
	}
	return d
}

func (d DimComparison) isAhead() bool { return d.Advantage.Low > 0 && d.Advantage.Value >= leastLead }

func (d DimComparison) isMatchedBy(baseline *float64) bool {
	return baseline != nil && *baseline >= max(d.Hyperbolic, d.Euclidean)
}

// median takes the lower of two middle values, so it is one that occurred.
func median(values []float64) float64 {
	return stat.Quantile(0.5, stat.Empirical, slices.Sorted(slices.Values(values)), nil)
}

// conclude gives the verdict to the side that wins somewhere. If both do, it goes to the one
// whose win has the best validation score.
func (c *Comparison) conclude(runs int) {
	var best *DimComparison
	c.BreakpointDim = new(c.ByDim[0].Dim)
	for i, d := range c.ByDim {
		if d.Verdict != noDifference && (best == nil || lead(c.Task, d.validation, best.validation) > 0) {
			best = &c.ByDim[i]
		}
		if d.Verdict == hyperbolic {
			c.BreakpointDim = nil
		} else if c.BreakpointDim == nil {
			c.BreakpointDim = new(d.Dim)
		}
	}
	c.Verdict = noDifference
	if best != nil {
		c.Verdict = best.Verdict
	}
	c.Explanation = strings.Join(slices.Concat(c.findings(runs), c.caveats()), " ")
}

// where returns the dimensions that pass a test, and those in words.
func (c *Comparison) where(passes func(DimComparison) bool) (found []DimComparison, words string) {
	var dims []string
	for _, d := range c.ByDim {
		if passes(d) {
			found, dims = append(found, d), append(dims, fmt.Sprint(d.Dim))
		}
	}
	if last := len(dims) - 1; last > 0 {
		return found, "dimensions " + strings.Join(dims[:last], ", ") + " and " + dims[last]
	}
	return found, "dimension " + strings.Join(dims, "")
}

func (c *Comparison) findings(runs int) (sentences []string) {
	if runs == 1 {
		return []string{"One run cannot tell a lead from chance: give more runs."}
	}
	for _, side := range [][2]string{{hyperbolic, "hyperbolic"}, {euclidean, "Euclidean"}} {
		wins, dims := c.where(func(d DimComparison) bool { return d.Verdict == side[0] })
		if wins == nil {
			continue
		}
		most := 0.0
		for _, d := range wins {
			most = max(most, d.Advantage.Value, -d.Advantage.Value)
		}
		by := "by"
		if len(wins) > 1 {
			by = "by up to"
		}
		sentences = append(sentences, fmt.Sprintf("The %s model has the better %s at %s, %s %s.", side[1], c.Score, dims, by, display.Round(most, 2)))
		if side[0] == hyperbolic && c.BreakpointDim == nil {
			sentences = append(sentences, "The Euclidean model has not caught up at the largest dimension tried.")
		} else if side[0] == hyperbolic {
			sentences = append(sentences, fmt.Sprintf("From dimension %d on it has no clear lead.", *c.BreakpointDim))
		}
	}
	if sentences != nil {
		return sentences
	}
	low, high := 0.0, 0.0
	for _, d := range c.ByDim {
		low, high = min(low, d.Advantage.Low), max(high, d.Advantage.High)
	}
	return []string{fmt.Sprintf("Neither geometry has a clearly better %s. The %d runs leave room for a hyperbolic lead of %s, or a Euclidean one of %s.",
		c.Score, runs, display.Round(high, 2), display.Round(0-low, 2))}
}

func (c *Comparison) caveats() (sentences []string) {
	if found, dims := c.where(func(d DimComparison) bool { return d.isAhead() && d.NearlyFlat }); found != nil {
		sentences = append(sentences, fmt.Sprintf("The hyperbolic model leads at %s while it is nearly flat, which is no evidence for curvature.", dims))
	}
	if found, dims := c.where(func(d DimComparison) bool { return d.isMatchedBy(d.Majority) }); found != nil {
		sentences = append(sentences, fmt.Sprintf("At %s neither beats a blind guess.", dims))
	}
	if found, dims := c.where(func(d DimComparison) bool { return d.isMatchedBy(d.MLP) }); found != nil {
		sentences = append(sentences, fmt.Sprintf("At %s neither beats an MLP that ignores the edges.", dims))
	}
	if c.Degenerate {
		sentences = append(sentences, "The graph is a tree or nearly one, so holding out edges breaks it apart: only features can tell where they were, and the scores say little about its shape.")
	}
	return sentences
}
