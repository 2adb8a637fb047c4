package gromov

import (
	"context"
	"errors"
	"math"

	"github.com/hyptool/hyptool/gromov/internal/blocks"
	"github.com/hyptool/hyptool/gromov/internal/diameter"
	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/gromov/internal/tiny"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/space/graphmetric"
)

// measurement is the state of Delta where distances count edges. Its values are 2δ.
type measurement struct {
	*run
	graph  adjacency.Graph
	blocks *blocks.Decomposition
	slack  int
	// memory is what a solver may take.
	memory int64

	components []componentBounds[int32]
	largest    int
	diameter   *diameter.Component
	// best is the largest value in any component, in the numbering of graph.
	best search.Candidate
	// upper covers every block that has been closed.
	upper int

	tiny    tiny.Solver
	pending []*piece
	// reduced lists the blocks that may hide a value of up to reduce.Lost.
	reduced     []int32
	outOfMemory bool
}

func hopDelta(ctx context.Context, g graphmetric.Network, run *run) (Result, error) {
	m := &measurement{
		run:    run,
		graph:  g.Graph,
		blocks: blocks.Split(blocks.Subgraph{Graph: g.Graph}, run.team),
		slack:  int(min(2*run.Gap, float64(g.Vertices()))),
		memory: searchMemory(run.Memory, g),
	}
	if len(m.blocks.Components) == 0 {
		return Result{Exact: true}, nil
	}
	m.components = make([]componentBounds[int32], len(m.blocks.Components))
	m.largest = largestComponent(m.blocks)
	err := m.solve(ctx)

	diameter := math.NaN()
	if length, settled := m.diameter.Value(); settled {
		diameter = float64(length)
	}
	r := summarize(m.blocks, m.components, diameter)
	r.setBounds(float64(m.best.Value), float64(m.upper), m.best.Quad)
	return r, err
}

func (m *measurement) solve(ctx context.Context) error {
	lingering, stop := linger(ctx)
	defer stop()

	largestFirst := m.blocks.LargestFirst()
	if len(largestFirst) > 0 {
		// Both tasks below need this block, so it is extracted by the whole team.
		m.blocks.Subgraph(largestFirst[0])
	}
	m.team.Do(func() {
		m.openBlocks(ctx, lingering, largestFirst)
	}, func() {
		m.diameter = diameter.Start(lingering, m.blocks, m.blocks.Components[m.largest], m.graph.Vertices())
	})
	m.solvePending(ctx)
	m.reopenReduced(ctx, lingering)
	m.solvePending(ctx)

	withinGap := m.upper <= m.best.Value+m.slack
	if m.slack > 0 && withinGap && m.upper > m.best.Value {
		return nil
	}
	m.diameter.Finish(ctx, m.team, m.memory, m.tuning)
	_, hasDiameter := m.diameter.Value()
	switch {
	case hasDiameter && withinGap && (m.slack > 0 || allSettled(m.components)):
		return nil
	case ctx.Err() == nil && m.outOfMemory:
		return ErrMemoryLimit
	case ctx.Err() == nil:
		return errors.New("gromov: internal error: the search ended with its bounds apart")
	}
	return ctx.Err()
}

// report passes on the bounds, given one on all the blocks that are still open.
func (m *measurement) report(open int) {
	m.reporter.report(float64(m.best.Value), float64(max(m.upper, open)), m.best.Quad, float64(m.components[m.largest].lower))
}
