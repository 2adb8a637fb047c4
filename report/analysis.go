package report

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/graph"

	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/space/fourpoint"
	"github.com/hyptool/hyptool/internal/space/graphmetric"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/system/parallel"
	"github.com/hyptool/hyptool/internal/system/sysmem"
)

// analysis is a report in the making.
type analysis struct {
	Options
	report *Report
	team   *parallel.Team
	// memory is what the data leaves of the limit.
	memory int64
	// stopped says why the search for δ ended early, if it did.
	stopped error

	space    metric.Space
	id       func(point int32) int64
	position func(id int64) (point int32, found bool)
	// unweighted is the whole graph, if its distances count edges.
	unweighted *graphmetric.Network

	survey *fourpoint.Survey
}

// Validate reports an option that is out of range.
func (o Options) Validate() error {
	switch {
	case o.Samples < 0:
		return fault.Unusablef("Options.Samples is %d: give 1 or more", o.Samples)
	case o.NullModels == 1:
		return fault.Unusablef("Options.NullModels is 1, and a spread needs at least 2")
	case o.SearchTime < 0:
		return fault.Unusablef("Options.SearchTime is %v, and must not be negative", o.SearchTime)
	}
	return o.Search.Validate()
}

// newAnalysis takes nil for g if the data is no graph.
func newAnalysis(g graph.Graph, options Options) (*analysis, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	options.Samples = cmp.Or(options.Samples, fourpoint.DefaultSamples)
	options.Search.Memory = cmp.Or(options.Search.Memory, sysmem.DefaultLimit())
	options.Search.Name = graphmetric.Namer(g, options.Search.Name)
	if options.Stage == nil {
		options.Stage = func(string) {}
	}
	return &analysis{Options: options, report: &Report{}, team: parallel.NewTeam(options.Search.Threads)}, nil
}

// Each use of randomness has its own stream, so that asking for one figure changes no other.
const (
	forSurvey = iota + 1
	forCopies
	forGeometry
	forBasePoint
	forBatches
	forNodes
	forCurve
)

func (a *analysis) random(stream uint64) *rand.Rand {
	return rand.New(rand.NewPCG(a.Search.Seed, stream))
}

// run takes the most telling figures first, in case ctx ends.
func (a *analysis) run(ctx context.Context) (*Report, error) {
	stages := []func(context.Context){a.describe, a.findGeometry, a.traceCurve, a.fixBasePoint, a.averageBatches, a.averageNodes, a.rewire}
	for _, stage := range stages {
		if ctx.Err() != nil {
			break
		}
		stage(ctx)
	}
	a.nameNodes()
	a.report.IsPartial = ctx.Err() != nil
	return a.report, cmp.Or(ctx.Err(), a.stopped)
}

// nameNodes puts names beside the IDs of the witness's pairs and of the base point.
func (a *analysis) nameNodes() {
	name := a.Search.Name
	for i := range a.report.WitnessPairs {
		pair := &a.report.WitnessPairs[i]
		pair.FromName, pair.ToName = name(pair.From), name(pair.To)
		for _, id := range pair.Path {
			pair.PathNames = append(pair.PathNames, name(id))
		}
	}
	if base := a.report.BasePoint; base != nil {
		base.Name = name(base.ID)
	}
}

func (a *analysis) describe(ctx context.Context) {
	a.Stage("four-point values")
	row := make([]float64, a.space.Len())
	a.space.Row(row, 0)
	a.survey = fourpoint.Take(ctx, a.team, a.space, fourpoint.EffortFor(a.Samples, a.memory), a.random(forSurvey))
	if a.survey == nil {
		return
	}
	total := a.survey.Total()
	d := &Distribution{
		Bins:     binsOf(a.survey.Histogram),
		Sets:     total.Count,
		Exact:    a.survey.Counted(),
		Estimate: Estimate{Mean: total.Mean()},
		Max:      a.withinDelta(a.survey.Max),
	}
	if !a.survey.Halves && a.survey.Max > 0 {
		d.BinWidth = a.survey.Width
	}
	// No value exceeds half the diameter, nor therefore an eccentricity.
	_, bound := metric.Farthest(row)
	if m := a.report.Measurement; m.SampledFrom == 0 {
		bound = min(bound, m.Largest.UpperBound)
	}
	d.Low, d.High = a.survey.Interval(0.95, bound)
	a.report.Distribution, a.report.halves = d, a.survey.Halves
}

func (a *analysis) traceCurve(ctx context.Context) {
	a.Stage("values by scale")
	for _, scale := range fourpoint.Curve(ctx, a.team, a.space, fourpoint.EffortFor(a.Samples, a.memory), a.random(forCurve)) {
		a.report.ScaleCurve = append(a.report.ScaleCurve, Scale(scale))
	}
}

func binsOf(h *fourpoint.Histogram) (bins []Bin) {
	total := float64(h.Total().Count)
	for _, bin := range h.Bins {
		if bin.Count > 0 {
			bins = append(bins, Bin{bin.Mean(), float64(bin.Count) / total})
		}
	}
	return bins
}

// withinDelta keeps rounding from putting a four-point value above the proven bound.
func (a *analysis) withinDelta(value float64) float64 {
	if largest := a.report.Measurement.Largest; value <= largest.UpperBound+metric.Rounding*largest.Diameter {
		return min(value, largest.UpperBound)
	}
	return value
}

func (a *analysis) averageNodes(ctx context.Context) {
	if !a.PerNode {
		return
	}
	a.Stage("each node's mean")
	means, standardErrors := a.survey.PointMeans, make([]float64, len(a.survey.PointMeans))
	if !a.survey.Counted() {
		means, standardErrors = fourpoint.EstimatePointMeans(ctx, a.team, a.space, fourpoint.EffortFor(a.Samples, a.memory).Work, a.random(forNodes))
	}
	for v, mean := range means {
		id := a.id(int32(v))
		a.report.PerNode = append(a.report.PerNode, NodeMean{ID: id, Name: a.Search.Name(id), Mean: mean, StandardError: standardErrors[v]})
	}
}

// suggestedCurvature is the heuristic of Khrulkov et al. (2020): 0.144 is the relative δ
// of the Poincaré ball of curvature −1, cut off 10⁻⁵ from its boundary.
func suggestedCurvature(relativeDelta float64) float64 {
	if relativeDelta == 0 {
		return math.NaN()
	}
	root := 0.144 / relativeDelta
	return root * root
}
