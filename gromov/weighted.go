package gromov

import (
	"context"
	"math"
	"slices"

	"github.com/hyptool/hyptool/gromov/internal/blocks"
	"github.com/hyptool/hyptool/gromov/internal/realvalued"
	"github.com/hyptool/hyptool/internal/space/graphmetric"
	"github.com/hyptool/hyptool/internal/space/metric"
)

// weightedMeasurement is measurement for a graph with lengths. Blocks still hold,
// but no reduction does.
type weightedMeasurement struct {
	*run
	graph  graphmetric.Network
	blocks *blocks.Decomposition

	components []componentBounds[float64]
	largest    int
	best       realvalued.Candidate
	// upper covers every block that has been closed.
	upper float64
	// diameter is that of the largest component, if it is one block whose search has told it, or else 0.
	diameter float64
}

type weightedBlock struct {
	realvalued.Problem
	component int
}

func weightedDelta(ctx context.Context, g graphmetric.Network, run *run) (Result, error) {
	m := &weightedMeasurement{run: run, graph: g, blocks: blocks.Split(blocks.Subgraph{Graph: g.Graph}, run.team)}
	m.components = make([]componentBounds[float64], len(m.blocks.Components))
	m.largest = largestComponent(m.blocks)
	lingering, stop := linger(ctx)
	defer stop()
	err := m.solve(ctx, m.openBlocks(lingering))

	diameter := math.NaN()
	if run.Gap == 0 || m.upper <= m.best.Value {
		diameter = m.findDiameter(lingering)
	}
	r := summarize(m.blocks, m.components, diameter)
	r.setBounds(m.best.Value, m.upper, m.best.Quad)
	if err == nil && r.Exact && math.IsNaN(diameter) {
		err = ctx.Err()
	}
	return r, err
}

// findDiameter returns that of the largest component, or NaN if ctx ends.
func (m *weightedMeasurement) findDiameter(ctx context.Context) float64 {
	if m.diameter > 0 {
		return m.diameter
	}
	return realvalued.GraphDiameter(ctx, &realvalued.Problem{
		Space:  m.graph.LargestComponent().Space(0),
		Team:   m.team,
		Memory: searchMemory(m.Memory, m.graph),
		Tuning: m.tuning,
	})
}

// openBlocks solves the tiny blocks and probes the others, largest first, and returns
// those that are still open.
func (m *weightedMeasurement) openBlocks(ctx context.Context) (pending []*weightedBlock) {
	longestEdge := slices.Max(m.graph.Lengths)
	for _, index := range m.blocks.LargestFirst() {
		// No two vertices of a block are more than n/2 edges apart.
		b := &weightedBlock{component: m.blocks.ComponentOf(index)}
		b.Bounds = m.boundsIn(b.component, longestEdge*float64(len(m.blocks.Members(index))/2))
		if !b.Settled() && (ctx.Err() == nil || m.best.Value == 0 && len(pending) == 0) {
			m.extract(b, index)
			if b.IsTiny() {
				// A tiny block of a graph meets neither of Solve's errors.
				_ = realvalued.Solve(context.WithoutCancel(ctx), &b.Problem)
			} else {
				realvalued.Probe(ctx, &b.Problem)
			}
		}
		m.record(b)
		if b.Settled() || b.Space == nil {
			m.close(b)
		} else {
			pending = append(pending, b)
		}
	}
	return pending
}

func (m *weightedMeasurement) boundsIn(component int, upper float64) realvalued.Bounds {
	bounds := realvalued.Bounds{Best: realvalued.Candidate{Value: m.components[component].lower}, Upper: upper, Slack: slackFor(m.Gap)}
	if m.Gap > 0 {
		bounds.Elsewhere = m.best.Value
	}
	return bounds
}

func (m *weightedMeasurement) extract(b *weightedBlock, index int32) {
	sub := m.blocks.Subgraph(index)
	lengths := make([]float64, 0, len(sub.Targets))
	for v, label := range sub.Labels {
		for _, w := range sub.Neighbors(int32(v)) {
			lengths = append(lengths, m.graph.Length(label, sub.Labels[w]))
		}
	}
	b.Space = &metric.Paths{Graph: sub.Graph, Lengths: lengths}
	b.Labels = sub.Labels
	b.Team, b.Tuning, b.Ledger = m.team, m.tuning, m.ledger
	b.Memory = searchMemory(m.Memory, m.graph)
}

// solve takes the small blocks first, as measurement.solvePending does.
func (m *weightedMeasurement) solve(ctx context.Context, pending []*weightedBlock) (err error) {
	// waiting[i] bounds the blocks before position i.
	waiting := make([]float64, len(pending)+1)
	for i, b := range pending {
		waiting[i+1] = max(waiting[i], b.Upper)
	}
	for i, b := range slices.Backward(pending) {
		b.Bounds = m.boundsIn(b.component, b.Upper)
		b.Changed = func() {
			m.record(b)
			m.reporter.report(m.best.Value, max(m.upper, b.Upper, waiting[i]), m.best.Quad, m.components[m.largest].lower)
		}
		b.Changed()
		if !b.Settled() && ctx.Err() == nil && realvalued.Solve(ctx, &b.Problem) != nil {
			err = ErrMemoryLimit
		}
		m.close(b)
	}
	switch {
	case m.Gap > 0 && m.upper <= m.best.Value+slackFor(m.Gap), allSettled(m.components):
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	}
	return err
}

func (m *weightedMeasurement) record(b *weightedBlock) {
	c := &m.components[b.component]
	c.lower = max(c.lower, b.Best.Value)
	if b.Best.Value > m.best.Value {
		m.best.Value = b.Best.Value
		for i, v := range b.Best.Quad {
			m.best.Quad[i] = b.Labels[v]
		}
	}
}

func (m *weightedMeasurement) close(b *weightedBlock) {
	c := &m.components[b.component]
	c.upper, m.upper = max(c.upper, b.Upper), max(m.upper, b.Upper)
	if b.component == m.largest && len(b.Labels) == int(m.blocks.Components[m.largest].Vertices) {
		m.diameter = b.Diameter
	}
}

// scaledDelta measures a graph whose edges all have one length, by counting edges.
func scaledDelta(ctx context.Context, g graphmetric.Network, run *run) (Result, error) {
	length := g.Lengths[0]
	g.Lengths = nil
	run.Gap /= length
	run.reporter.unit = length
	r, err := hopDelta(ctx, g, run)
	figures := []*float64{
		&r.Delta, &r.UpperBound, &r.SizeWeightedDelta, &r.Largest.Delta, &r.Largest.UpperBound, &r.Largest.Diameter,
	}
	for _, figure := range figures {
		*figure *= length
	}
	return r, err
}
