package coarse

import (
	"context"
	"sync"

	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/gromov/internal/shortcuts"
	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/system/hugepage"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// inTicks is the ground of a graph with lengths, and inCells that for its levels of balls.
type inTicks struct {
	network *shortcuts.Network[int64]
	climber *climber
}

type inCells struct {
	inTicks
	problem *search.Problem
}

func (g inTicks) around(reached []int32) *shortcuts.Region[int64] {
	return g.network.Around(reached, g.climber.problem.Diameter.Upper)
}

func (g inTicks) SearchesAround(reached []int32) (func() searches[uint64], int64) {
	region := g.around(reached)
	position := make([]int32, g.climber.problem.Graph.Vertices())
	for i, v := range reached {
		position[v] = int32(i)
	}
	newSearches := func() searches[uint64] {
		return &tickSearches{
			long:     shortcuts.NewLongSearches(region),
			reached:  reached,
			position: position,
			cells:    hugepage.Make[uint64](len(reached) * simd.Strip),
		}
	}
	return newSearches, shortcuts.LongSearchBytes(region) + 8*simd.Strip*int64(len(reached))
}

func (g inCells) SearchesAround(reached []int32) (func() searches[uint16], int64) {
	region := g.around(reached)
	rounded := shortcuts.RoundedDown(region, g.problem.Shift)
	newSearches := func() searches[uint16] {
		return &cellSearches{
			Searches: shortcuts.NewSearches[uint16](rounded),
			long:     shortcuts.NewLongSearches(region),
			reached:  reached,
			shift:    g.problem.Shift,
		}
	}
	return newSearches, shortcuts.LongSearchBytes(region) + shortcuts.SearchBytes[uint16](rounded)
}

func (g inTicks) Improve(ctx context.Context, from search.Quad) {
	g.climber.problem.Offer(g.climber.climb(ctx, from))
}

func (g inCells) Improve(ctx context.Context, from search.Quad) {
	if best := g.climber.climb(ctx, from); best.Value > 0 {
		best.Value = bestInCells(g.climber.problem, best.Value, g.problem.Shift)
		g.problem.Offer(best)
	}
}

// Plan is never asked for, as the only level in ticks is the last.
func (inTicks) Plan(s *solver[uint64]) plan { return plan{Tuning: s.Tuning} }

func (g inCells) Plan(s *solver[uint16]) plan {
	live, peaks := float64(len(s.cover.live)), s.coverer.peakShare
	ends := live * min(1, 2*peaks)
	pairs := s.shareOfPairs() * live * live * peaks * peaks
	// A table of the last level has no vector code, and four times the bytes.
	const dearer = 16
	// Listing the far-apart pairs stores no table, and looks at few beyond those that are left.
	listing := live * live * min(1, 8*s.shareOfPairs()) / 4
	p := plan{Tuning: s.Tuning, costOfLast: listing + min(pairs*pairs/2, dearer*cost(ends, pairs))}
	// A bound takes a third of a level's time. On road networks the dearest levels have a ball
	// for every 5 to 15 vertices, and there only a gap repays that.
	if whole := g.climber.problem; whole.Slack>>s.Shift == 0 {
		p.mostBounded = max(s.Tuning.DenseVertices, s.Graph.Vertices()/20)
	}
	return p
}

// longSearches lends searches of one region to as many threads as the memory allows.
type longSearches struct {
	idle chan func() *shortcuts.LongSearches
}

func newLongSearches(team *parallel.Team, region *shortcuts.Region[int64], memory int64) (_ longSearches, fits bool) {
	atOnce := min(int64(team.Size()), max(memory, 0)/shortcuts.LongSearchBytes(region))
	idle := make(chan func() *shortcuts.LongSearches, atOnce)
	for range atOnce {
		idle <- sync.OnceValue(func() *shortcuts.LongSearches { return shortcuts.NewLongSearches(region) })
	}
	return longSearches{idle}, atOnce > 0
}

// from hands use the distances from some sources, unless ctx ends.
func (l longSearches) from(ctx context.Context, sources []int32, use func(*shortcuts.LongSearches)) {
	get := <-l.idle
	if ctx.Err() == nil {
		get().From(ctx, sources)
	}
	if ctx.Err() == nil {
		use(get())
	}
	l.idle <- get
}

// cellSearches finds the distances from centres in ticks, and rounds them up. The detours do
// with shortcuts that were rounded down beforehand, which takes a quarter of the work.
type cellSearches struct {
	*shortcuts.Searches[uint16]
	long    *shortcuts.LongSearches
	reached []int32
	shift   int
}

func (s *cellSearches) From(ctx context.Context, sources []int32) {
	if len(sources) < simd.Strip {
		s.Reset()
	}
	for first := 0; first < len(sources) && ctx.Err() == nil; first += simd.LongStrip {
		lanes := min(simd.LongStrip, len(sources)-first)
		s.long.From(ctx, sources[first:first+lanes])
		s.long.CopyRoundedUp(s.Searches, s.reached, first, lanes, s.shift)
	}
}

// tickSearches is a whole strip of searches, run a few lanes at a time.
type tickSearches struct {
	long *shortcuts.LongSearches
	// cells has a row for each vertex of reached, and position has the place of each in that.
	reached, position []int32
	cells             []uint64
}

func (s *tickSearches) Reset() {
	for i := range s.cells {
		s.cells[i] = simd.LongInfinite
	}
}

func (s *tickSearches) At(v int32) []uint64 {
	return s.cells[int(s.position[v])*simd.Strip:][:simd.Strip]
}

func (s *tickSearches) From(ctx context.Context, sources []int32) {
	s.Reset()
	for lane, source := range sources {
		s.At(source)[lane] = 0
	}
	s.Run(ctx)
}

func (s *tickSearches) Run(ctx context.Context) {
	for first := 0; first < simd.Strip && ctx.Err() == nil; first += simd.LongStrip {
		s.long.Reset()
		for _, v := range s.reached {
			copy(s.long.At(v)[:], s.At(v)[first:])
		}
		s.long.Run(ctx)
		for _, v := range s.reached {
			copy(s.At(v)[first:], s.long.At(v)[:])
		}
	}
}
