package sweep

import (
	"context"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// Pool runs many sweeps of one graph, several at a time.
type Pool struct {
	// Batch is the number of sources in a sweep: simd.Lanes, except in tests.
	Batch int

	graph    adjacency.Graph
	diameter int
	team     *parallel.Team
	sweepers []*Sweeper
}

// NewPool returns a pool of as many sweepers as help and fit in memory bytes,
// and at least one. They are allocated on first use.
func NewPool(g adjacency.Graph, diameter, batch int, team *parallel.Team, memory int64) *Pool {
	size := min(int64(team.Size()), memory/Bytes(g.Vertices(), diameter))
	return &Pool{Batch: batch, graph: g, diameter: diameter, team: team, sweepers: make([]*Sweeper, max(1, size))}
}

// Each sweeps from the sources, a batch at a time; first is the position of the
// batch in sources. Calls of work run side by side, and calls of commit in order,
// as in parallel.Ordered. Both may use the sweeper. Each reports whether it came
// to the end, neither stopped by commit nor by ctx.
func Each[R any](ctx context.Context, p *Pool, sources []int32,
	work func(s *Sweeper, first int, batch []int32) R,
	commit func(s *Sweeper, first int, batch []int32, result R) bool,
) bool {
	batch := func(i int) []int32 { return sources[i*p.Batch : min(len(sources), (i+1)*p.Batch)] }
	wave := len(p.sweepers)
	return parallel.Ordered(p.team, parallel.Chunks(len(sources), p.Batch), wave, func(i int) (result R) {
		if p.sweepers[i%wave] == nil {
			p.sweepers[i%wave] = New(p.graph, p.diameter, p.team)
		}
		s := p.sweepers[i%wave]
		s.Run(ctx, batch(i))
		if ctx.Err() != nil {
			return result
		}
		return work(s, i*p.Batch, batch(i))
	}, func(i int, result R) bool {
		return ctx.Err() == nil && commit(p.sweepers[i%wave], i*p.Batch, batch(i), result) && ctx.Err() == nil
	})
}

// All is Each for work that needs no commit.
func (p *Pool) All(ctx context.Context, sources []int32, work func(s *Sweeper, first int, batch []int32)) bool {
	return Each(ctx, p, sources, func(s *Sweeper, first int, batch []int32) bool {
		work(s, first, batch)
		return true
	}, func(*Sweeper, int, []int32, bool) bool { return true })
}
