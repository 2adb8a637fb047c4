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

func (c *comparer) measure(ctx context.Context, d *jobData, seed uint64) (*measures, error) {
	search := ctx
	if c.searchTime > 0 {
		var cancel context.CancelFunc
		search, cancel = context.WithTimeout(ctx, c.searchTime)
		defer cancel()
	}
	r, err := Delta(search, d.Data, DeltaOptions{Search: gromov.Options{Threads: c.Threads, Memory: c.Memory, Gap: c.Settings.Gap}})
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
