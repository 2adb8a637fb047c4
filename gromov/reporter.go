package gromov

import (
	"math"

	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/internal/resume/checkpoint"
)

// reporter passes on the bounds when they have moved: to the user, and to the checkpoint.
type reporter struct {
	progress func(Progress)
	keeper   *checkpoint.Keeper
	// unit is the length that the search counts as 1.
	unit float64
	// diameter is NaN until it is known.
	diameter float64
	last     Progress
}

func newReporter(progress func(Progress)) *reporter {
	return &reporter{progress: progress, unit: 1, diameter: math.NaN(), last: Progress{UpperBound: math.Inf(1)}}
}

// report takes values of 2δ. inLargest is the best in the largest component.
func (r *reporter) report(lower, upper float64, witness search.Quad, inLargest float64) {
	delta := lower / 2 * r.unit
	now := Progress{delta, max(delta, min(upper/2*r.unit, r.last.UpperBound))}
	if r.keeper != nil {
		best := r.keeper.Note(checkpoint.Bounds{
			Delta: now.Delta, UpperBound: now.UpperBound, Witness: positions(lower, witness),
			LargestDelta: inLargest / 2 * r.unit, LargestUpperBound: now.UpperBound, Diameter: checkpoint.Figure(r.diameter),
		})
		now = Progress{best.Delta, best.UpperBound}
	}
	if r.progress != nil && now != r.last {
		r.progress(now)
	}
	r.last = now
}
