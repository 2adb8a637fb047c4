package sweep

import (
	"context"
	"slices"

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
	// swept holds the sources of each sweeper's last sweep, unless that was cut short.
	swept [][]int32
}

// Remembered is the most batches whose sweeps a pool keeps for the next call, if they are small.
const Remembered = 3

// NewPool returns a pool of as many sweepers as help and fit in memory bytes,
// and at least one. They are allocated on first use.
func NewPool(g adjacency.Graph, diameter, batch int, team *parallel.Team, memory int64) *Pool {
	const smallBytes = 16 << 20
	size, bytes := int64(team.Size()), Bytes(g.Vertices(), diameter)
	if bytes <= smallBytes {
		size = max(size, Remembered)
	}
	size = max(1, min(size, memory/bytes))
	return &Pool{
		Batch: batch, graph: g, diameter: diameter, team: team,
		sweepers: make([]*Sweeper, size), swept: make([][]int32, size),
	}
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
	batches, wave := parallel.Chunks(len(sources), p.Batch), len(p.sweepers)
	if batches > wave {
		wave = min(wave, p.team.Size())
	}
	return parallel.Ordered(p.team, batches, wave, func(i int) (result R) {
		s := p.run(ctx, i%wave, batch(i))
		if ctx.Err() != nil {
			return result
		}
		return work(s, i*p.Batch, batch(i))
	}, func(i int, result R) bool {
		return ctx.Err() == nil && commit(p.sweepers[i%wave], i*p.Batch, batch(i), result) && ctx.Err() == nil
	})
}

// run returns a sweeper with the distances from the sources, unless ctx ends.
func (p *Pool) run(ctx context.Context, slot int, sources []int32) *Sweeper {
	if p.sweepers[slot] == nil {
		p.sweepers[slot] = New(p.graph, p.diameter, p.team)
	}
	if !slices.Equal(p.swept[slot], sources) {
		p.swept[slot] = p.swept[slot][:0]
		p.sweepers[slot].Run(ctx, sources)
		if ctx.Err() == nil {
			p.swept[slot] = append(p.swept[slot], sources...)
		}
	}
	return p.sweepers[slot]
}

// All is Each for work that needs no commit.
func (p *Pool) All(ctx context.Context, sources []int32, work func(s *Sweeper, first int, batch []int32)) bool {
	return Each(ctx, p, sources, func(s *Sweeper, first int, batch []int32) bool {
		work(s, first, batch)
		return true
	}, func(*Sweeper, int, []int32, bool) bool { return true })
}
