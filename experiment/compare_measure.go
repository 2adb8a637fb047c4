package experiment

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/hyptool/hyptool/gromov"
	"github.com/hyptool/hyptool/internal/space/fourpoint"
	"github.com/hyptool/hyptool/internal/system/parallel"
	"github.com/hyptool/hyptool/report"
)

// measures is a gromov.Result as folders store it, with null for what is not settled.
type measures struct {
	Nodes        int      `json:"nodes"`
	Edges        int      `json:"edges"`
	Components   int      `json:"components"`
	Delta        float64  `json:"delta"`
	UpperBound   float64  `json:"upper_bound"`
	Witness      []int64  `json:"witness"`
	SizeWeighted *float64 `json:"size_weighted_delta"`

	// The rest is of the largest component.
	LargestNodes      int      `json:"largest_nodes"`
	LargestEdges      int      `json:"largest_edges"`
	LargestDelta      float64  `json:"largest_delta"`
	LargestUpperBound float64  `json:"largest_upper_bound"`
	Diameter          *float64 `json:"diameter"`
	RelativeDelta     *float64 `json:"relative_delta"`
	MeanDelta         float64  `json:"mean_delta"`
	// Shape is nil unless a study has asked for it.
	Shape *shape `json:"shape,omitzero"`
}

// shape is what a study keeps of a report. The figures are those of StudyGraph.
type shape struct {
	Geometry      report.Geometry `json:"geometry"`
	TreeError     *float64        `json:"tree_error"`
	CurvatureGain *float64        `json:"curvature_gain"`
}

// studyNullModels is report.Options.NullModels. Tests lower it.
var studyNullModels = 0

// shapeOf returns nil for data that is too small for a report.
func (c *comparer) shapeOf(ctx context.Context, d Data) (*shape, error) {
	// The fits do not need δ, which has been measured, so any bounds will do.
	const anyGap = 1e300
	options := report.Options{NullModels: studyNullModels, Search: gromov.Options{
		Threads: c.Threads, Memory: c.Memory, Weighted: d.Weighted, Seed: uint64(c.Settings.Seed), Gap: anyGap,
	}}
	var (
		r   *report.Report
		err error
	)
	switch {
	case d.Points != nil:
		r, err = report.OfPoints(ctx, d.Points, d.Metric, options)
	case d.Distances != nil:
		r, err = report.OfDistances(ctx, d.Distances, options)
	default:
		r, err = report.OfGraph(ctx, d.Nodes.Graph, options)
	}
	if errors.Is(err, report.ErrTooSmall) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	errorOf := func(model string, dim int) float64 {
		at := slices.IndexFunc(r.Fits, func(fit report.Fit) bool { return fit.Model == model && fit.Dim == dim })
		if at < 0 {
			return math.NaN()
		}
		return r.Fits[at].Error
	}
	return &shape{
		Geometry:      r.Geometry,
		TreeError:     settled(errorOf("tree", 0)),
		CurvatureGain: settled(errorOf("flat", 2) - errorOf("hyperbolic", 2)),
	}, nil
}

func settled(x float64) *float64 {
	if math.IsNaN(x) {
		return nil
	}
	return &x
}

func orNaN(x *float64) float64 {
	if x == nil {
		return math.NaN()
	}
	return *x
}

func (m *measures) result() gromov.Result {
	return gromov.Result{
		Nodes: m.Nodes, Edges: m.Edges, Components: m.Components, Delta: m.Delta, Witness: slices.Clone(m.Witness),
		UpperBound: m.UpperBound, Exact: m.Delta == m.UpperBound, SizeWeightedDelta: orNaN(m.SizeWeighted),
		Largest: gromov.Component{
			Nodes: m.LargestNodes, Edges: m.LargestEdges, Delta: m.LargestDelta, UpperBound: m.LargestUpperBound,
			Diameter: orNaN(m.Diameter), RelativeDelta: orNaN(m.RelativeDelta),
		},
	}
}

func (c *comparer) measure(ctx context.Context, d Data, seed uint64) (*measures, error) {
	search := ctx
	if c.searchTime > 0 {
		var cancel context.CancelFunc
		search, cancel = context.WithTimeout(ctx, c.searchTime)
		defer cancel()
	}
	r, err := Delta(search, d, DeltaOptions{Search: gromov.Options{Threads: c.Threads, Memory: c.Memory, Gap: c.Settings.Gap}})
	boundsWillDo := errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil
	if err != nil && !boundsWillDo {
		return nil, err
	}
	largest := r.Largest
	m := &measures{
		Nodes:             r.Nodes,
		Edges:             r.Edges,
		Components:        r.Components,
		Delta:             r.Delta,
		UpperBound:        r.UpperBound,
		Witness:           r.Witness,
		SizeWeighted:      settled(r.SizeWeightedDelta),
		LargestNodes:      largest.Nodes,
		LargestEdges:      largest.Edges,
		LargestDelta:      largest.Delta,
		LargestUpperBound: largest.UpperBound,
		Diameter:          settled(largest.Diameter),
		RelativeDelta:     settled(largest.RelativeDelta),
	}
	if c.Settings.findsGeometry() {
		m.Shape, err = c.shapeOf(ctx, d)
		if err != nil {
			return nil, err
		}
	}
	if largest.UpperBound == 0 || largest.Nodes < 4 {
		return m, nil
	}
	space, err := d.space()
	if err != nil {
		return nil, err
	}
	if values := fourpoint.Take(ctx, parallel.NewTeam(c.Threads), space, meanEffort, rand.New(rand.NewPCG(seed, 0))); values != nil {
		m.MeanDelta = values.Total().Mean()
	}
	return m, ctx.Err()
}
