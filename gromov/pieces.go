package gromov

import (
	"context"
	"slices"

	"github.com/hyptool/hyptool/gromov/internal/blocks"
	"github.com/hyptool/hyptool/gromov/internal/probe"
	"github.com/hyptool/hyptool/gromov/internal/reduce"
	"github.com/hyptool/hyptool/gromov/internal/search"
)

// piece is a block, or a block of what is left of one after reduction.
type piece struct {
	search.Problem
	component int
	labels    []int32
}

// openBlocks gives every block its first bounds, and leaves pending the pieces
// that those do not settle. Large blocks go first, since their values let small
// ones be skipped.
func (m *measurement) openBlocks(ctx, lingering context.Context, largestFirst []int32) {
	for _, block := range largestFirst {
		if m.open(ctx, lingering, block, blocks.SizeCeiling(len(m.blocks.Members(block))), reduce.Lossy) {
			m.reduced = append(m.reduced, block)
		}
	}
}

// reopenReduced looks again at the blocks whose reduction may have hidden the
// component's best value.
func (m *measurement) reopenReduced(ctx, lingering context.Context) {
	reduced := m.reduced
	m.reduced = nil
	for _, block := range reduced {
		m.open(ctx, lingering, block, reduce.Lost, reduce.Lossless)
	}
}

// open looks for values up to ceiling in a block, less the vertices that
// removable marks. It reports whether there were any of those.
func (m *measurement) open(ctx, lingering context.Context, index int32, ceiling int, removable reduce.Rule) bool {
	component := m.blocks.ComponentOf(index)
	if m.skip(lingering, component, ceiling) {
		return false
	}
	// Social networks lose up to a third of their vertices, and little more in a second pass.
	// Hyperbolic random graphs lose half.
	const firstGain = 0.4
	r := reduction{component: component, removable: removable, leastGain: firstGain}
	return m.reduce(ctx, lingering, m.blocks.Subgraph(index), ceiling, r)
}

// reduction is a rule for the blocks of one component.
type reduction struct {
	component int
	removable reduce.Rule
	// One deletion can allow another. So what is left is reduced again, if this share has gone.
	leastGain float64
}

// reduce admits what a rule leaves of a block, and reports whether it has deleted anything.
func (m *measurement) reduce(ctx, lingering context.Context, block blocks.Subgraph, ceiling int, r reduction) bool {
	ceiling = min(ceiling, blocks.Ceiling(block.Graph))
	var removed []bool
	if block.Vertices() > m.tuning.TinyVertices && ceiling > 0 && ctx.Err() == nil {
		removed = r.removable(block.Graph)
	}
	gone := 0
	for _, isRemoved := range removed {
		if isRemoved {
			gone++
		}
	}
	if gone == 0 || ctx.Err() != nil {
		m.admit(lingering, r.component, block, ceiling)
		return false
	}

	isRepeated := float64(gone) > r.leastGain*float64(block.Vertices())
	// The passes that follow take sixteen times the first at most.
	r.leastGain = 1.0 / 16
	parts := blocks.SplitWithout(block, removed, m.team)
	for _, i := range parts.LargestFirst() {
		upper := min(ceiling, blocks.SizeCeiling(len(parts.Members(i))))
		if m.skip(lingering, r.component, upper) {
			continue
		}
		part := parts.Subgraph(i)
		if isRepeated {
			m.reduce(ctx, lingering, part, upper, r)
		} else {
			m.admit(lingering, r.component, part, min(upper, blocks.Ceiling(part.Graph)))
		}
	}
	return true
}

// skip closes a block unseen, if its upper bound is of no interest or time is up.
// Time is never up before there is a witness.
func (m *measurement) skip(ctx context.Context, component int, upper int) bool {
	bounds := m.boundsIn(component, upper)
	if !bounds.Settled() && (ctx.Err() == nil || m.best.Value == 0) {
		return false
	}
	m.close(component, upper)
	return true
}

// boundsIn returns the bounds with which to start on a block.
func (m *measurement) boundsIn(component int, upper int) search.Bounds {
	bounds := search.Bounds{Best: search.Candidate{Value: int(m.components[component].lower)}, Upper: upper, Slack: m.slack}
	if m.slack > 0 {
		// The gap is about the whole graph. Without one, each component needs its own δ.
		bounds.Elsewhere = m.best.Value
	}
	return bounds
}

func (m *measurement) close(component int, upper int) {
	c := &m.components[component]
	c.upper, m.upper = max(c.upper, int32(upper)), max(m.upper, upper)
}

// admit solves a tiny piece, and probes any other.
func (m *measurement) admit(ctx context.Context, component int, sub blocks.Subgraph, upper int) {
	p := &piece{
		Problem:   search.Problem{Graph: sub.Graph, Bounds: m.boundsIn(component, upper), Team: m.team, Tuning: m.tuning, Ledger: m.ledger},
		component: component, labels: sub.Labels,
	}
	switch {
	case p.Settled():
	case sub.Vertices() <= m.tuning.TinyVertices:
		m.tiny.Solve(p.Graph, &p.Bounds)
	default:
		probe.Run(ctx, &p.Problem)
	}
	m.record(p)
	if p.Settled() {
		m.close(component, p.Upper)
	} else {
		m.pending = append(m.pending, p)
	}
}

// record takes over what a piece has found.
func (m *measurement) record(p *piece) {
	c := &m.components[p.component]
	c.lower = max(c.lower, int32(p.Best.Value))
	if p.Best.Value > m.best.Value {
		m.best.Value = p.Best.Value
		for i, v := range p.Best.Quad {
			m.best.Quad[i] = p.labels[v]
		}
	}
}

// solvePending takes the small pieces first, so that an early stop in the large
// one is not left with their loose bounds.
func (m *measurement) solvePending(ctx context.Context) {
	pending := m.pending
	m.pending = nil
	slices.SortStableFunc(pending, func(p, q *piece) int { return p.Graph.Vertices() - q.Graph.Vertices() })
	// waiting[i] bounds whatever is still open once piece i−1 has been closed.
	waiting := make([]int, len(pending)+1)
	if len(m.reduced) > 0 {
		waiting[len(pending)] = reduce.Lost
	}
	for i, p := range slices.Backward(pending) {
		waiting[i] = max(waiting[i+1], p.Upper)
	}

	m.report(waiting[0])
	for i, p := range pending {
		even := p.Even
		p.Bounds, p.Memory = m.boundsIn(p.component, p.Upper), m.memory
		p.Even = even
		p.Changed = func() {
			m.record(p)
			m.report(max(p.Upper, waiting[i+1]))
		}
		if !p.Settled() && ctx.Err() == nil && solve(ctx, &p.Problem) != nil {
			m.outOfMemory = true
		}
		m.close(p.component, p.Upper)
		if p.component == m.largest && p.Graph.Vertices() == int(m.blocks.Components[m.largest].Vertices) {
			m.diameter.Narrow(p.Diameter)
		}
	}
}
