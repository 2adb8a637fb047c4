package coarse

import (
	"context"
	"errors"
	"runtime/debug"

	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/gromov/internal/shortcuts"
	"github.com/hyptool/hyptool/internal/fault"
)

// LengthBits is the size of the numbers that SolveLengths takes. It leaves room in 64 bits
// for the sums and products that a level makes of them.
const LengthBits = 58

// bytesPerVertex adds the climbs' rows and the coverer's distances to the bookkeeping.
const bytesPerVertex = bookkeepingBytes + 64

// SolveLengths is Solve for a problem with Lengths. They are positive whole numbers, called
// ticks, and they and Diameter.Upper are below 2^LengthBits.
//
// The levels of balls want distances of 16 bits. Rounding each edge would add up along a
// path, so the searches run in ticks, and only their results are rounded up, to cells of
// 2^Shift ticks. That leaves a metric, as ⌈x + y⌉ ≤ ⌈x⌉ + ⌈y⌉, and moves each value by less
// than two cells, as it adds less than two to each of the three sums. So the levels run
// unchanged, with a target two cells lower. The pairs that they leave are settled in ticks.
func SolveLengths(ctx context.Context, p *search.Problem) error {
	n := int64(p.Graph.Vertices())
	memory := p.Memory - bytesPerVertex*n
	if memory <= 0 {
		return fault.ErrMemoryLimit
	}
	rough := &solver[uint16]{Problem: problemInCells(p)}
	var network *shortcuts.Network[int64]
	p.Team.Do(func() {
		network = shortcuts.WithLengths(ctx, p.Graph, p.Lengths, p.Tuning.EliminationSteps*n, memory/4)
	}, func() {
		rough.coverer = newLengthCoverer(rough.Problem)
	})
	if ctx.Err() != nil {
		return nil
	}
	climber := newClimber(p, network)
	// The climber holds a second region.
	rough.memory = memory - 2*network.Bytes()
	rough.ground = inCells{inTicks{network, climber}, rough.Problem}
	link(ctx, rough.Problem, climber)

	rough.cover = rough.coverer.whole()
	for radius := rough.Diameter.Upper / 8; rough.goesOn(ctx) && !p.Settled(); radius = radius * 2 / 3 {
		fresh, overlaps := rough.coverer.refine(rough.cover, radius)
		if len(fresh.centers) > rough.distances.Rows {
			// Larger tables do not fit in the place of the old, so those go back to the system.
			rough.dropTables(debug.FreeOSMemory)
		}
		// The pairs may be few enough to settle without the level that does not fit.
		isLast := errors.Is(rough.descend(ctx, fresh, overlaps), fault.ErrMemoryLimit)
		if isLast || radius == 0 || rough.pairs != nil && len(rough.cover.live) == 0 {
			break
		}
		// Once most balls are single vertices, the levels to come all cost as much as the last.
		if 4*len(fresh.centers) > 3*len(fresh.live) {
			radius = 0
		}
	}
	if p.Settled() || ctx.Err() != nil {
		return nil
	}
	rough.dropTables(debug.FreeOSMemory)
	exact := &solver[uint64]{
		Problem: p,
		ground:  inTicks{network, climber},
		memory:  rough.memory,
		cover:   rough.cover,
		pairs:   rough.pairs,
	}
	return finishLengths(ctx, exact, network)
}

func roundUp(ticks uint64, shift int) uint64 { return (ticks + 1<<shift - 1) >> shift }

// problemInCells returns the problem as the levels of balls see it.
func problemInCells(p *search.Problem) *search.Problem {
	// The first is as in Solve. Far fewer cells than the second would leave no level to run.
	mostCells := uint64(max(p.Tuning.ShortDiameter/4, 100))
	shift := 1
	for roundUp(uint64(p.Diameter.Upper), shift) > mostCells {
		shift++
	}
	return &search.Problem{
		Graph:   p.Graph,
		Lengths: p.Lengths,
		Shift:   shift,
		Bounds: search.Bounds{
			Best: search.Candidate{Value: bestInCells(p, p.Best.Value, shift)},
			// Elsewhere is part of that value, which may be negative.
			Elsewhere: -roundingCells,
			Upper:     p.Upper>>shift + roundingCells,
		},
		Diameter: search.Range{Upper: int(roundUp(uint64(p.Diameter.Upper), shift))},
		Center:   p.Center,
		Team:     p.Team,
		Tuning:   p.Tuning,
		Ledger:   p.Ledger,
	}
}

// roundingCells is more than rounding can move a value.
const roundingCells = 2

// bestInCells returns the most cells at which a quadruple cannot reach the target that p
// has once it knows the given value.
func bestInCells(p *search.Problem, value, shift int) int {
	return (max(value, p.Elsewhere)+p.Slack+1)>>shift - roundingCells
}

// link has the bounds in ticks follow those in cells. Witnesses pass only this way, since a
// resumed search is given the bounds in cells and must come to the same ones in ticks.
func link(ctx context.Context, cells *search.Problem, c *climber) {
	var measured search.Quad
	cells.Changed = func() {
		if cells.Best.Quad != measured {
			measured = cells.Best.Quad
			c.problem.Offer(c.measure(ctx, measured))
		}
		if ctx.Err() == nil {
			c.problem.Cap((max(cells.Upper, cells.Best.Value)+roundingCells)<<cells.Shift - 1)
		}
	}
}
