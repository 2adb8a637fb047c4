package gromov

import (
	"context"
	"math"
	"slices"

	"github.com/hyptool/hyptool/internal/resume/checkpoint"
)

// resume runs a search that is kept in a place, from where it last stopped.
func resume(ctx context.Context, s subject, run *run, place checkpoint.Place) (Result, error) {
	input := s.describe()
	keeper, err := checkpoint.Open(place, input, run.Gap)
	if err != nil {
		return Result{}, err
	}
	if stored := keeper.Result(); stored != nil {
		return resultOf(stored, input.Size), nil
	}

	var r Result
	run.reporter.keeper = keeper
	run.ledger = keeper.Ledger()
	unsaved := keeper.During(ctx, func(ctx context.Context) {
		r, err = s.search(ctx, run)
		// A search that was hurried may settle δ, but with another witness than a plain one.
		if err == nil && ctx.Err() == nil {
			keeper.Finish(r.stored())
		} else if r.Nodes > 0 {
			keeper.Note(r.stored().Bounds)
		}
	})
	if stored := keeper.Result(); stored != nil {
		return resultOf(stored, input.Size), unsaved
	}
	if r.Nodes == 0 {
		return r, err
	}
	r.tighten(*keeper.Bounds())
	if unsaved != nil || keeper.IsAnswered() {
		return r, unsaved
	}
	return r, err
}

func (r *Result) stored() checkpoint.Result {
	return checkpoint.Result{
		Bounds: checkpoint.Bounds{
			Delta: r.Delta, UpperBound: r.UpperBound, Witness: r.Witness,
			LargestDelta: r.Largest.Delta, LargestUpperBound: r.Largest.UpperBound, Diameter: checkpoint.Figure(r.Largest.Diameter),
		},
		Edges: r.Edges, Components: r.Components, LargestNodes: r.Largest.Nodes, LargestEdges: r.Largest.Edges,
		RelativeDelta: checkpoint.Figure(r.Largest.RelativeDelta), SizeWeightedDelta: checkpoint.Figure(r.SizeWeightedDelta),
	}
}

func resultOf(s *checkpoint.Result, nodes int) Result {
	r := Result{
		Nodes: nodes, Edges: s.Edges, Components: s.Components, SizeWeightedDelta: float64(s.SizeWeightedDelta),
		Largest: Component{Nodes: s.LargestNodes, Edges: s.LargestEdges},
	}
	r.tighten(s.Bounds)
	r.Largest.RelativeDelta = float64(s.RelativeDelta)
	return r
}

// tighten replaces the bounds with ones that are at least as good.
func (r *Result) tighten(b checkpoint.Bounds) {
	r.Delta, r.UpperBound = b.Delta, b.UpperBound
	r.Exact = b.Delta == b.UpperBound
	r.Witness = slices.Clone(b.Witness)
	r.Largest = newComponent(r.Largest.Nodes, r.Largest.Edges, 2*b.LargestDelta, 2*b.LargestUpperBound, float64(b.Diameter))
	if r.Exact && r.Components == 1 && math.IsNaN(r.SizeWeightedDelta) {
		r.SizeWeightedDelta = r.Delta
	}
}
