package coarse

import (
	"context"

	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// strips runs a search for each centre, a strip of them at a time.
type strips[T simd.Cell] struct {
	centers     []int32
	team        *parallel.Team
	newSearches func() searches[T]
	// idle holds as many searches as may run at once. They are nil until they are needed.
	idle chan searches[T]
}

// newStrips prepares searches that reach the given vertices, if one fits in memory.
func (s *solver[T]) newStrips(centers, reached []int32, memory int64) (_ *strips[T], fits bool) {
	if memory <= 0 {
		return nil, false
	}
	newSearches, bytes := s.ground.SearchesAround(reached)
	atOnce := min(int64(s.Team.Size()), memory/bytes)
	idle := make(chan searches[T], atOnce)
	for range atOnce {
		idle <- nil
	}
	return &strips[T]{centers, s.Team, newSearches, idle}, atOnce > 0
}

// each has start set the sources of the strip that begins at a centre, and use read the
// distances, until ctx ends.
func (p *strips[T]) each(ctx context.Context, start, use func(s searches[T], first int)) {
	p.lend(ctx, func(s searches[T], first int) {
		s.Reset()
		start(s, first)
		s.Run(ctx)
		use(s, first)
	})
}

// fromCenters is each with the centres themselves as sources.
func (p *strips[T]) fromCenters(ctx context.Context, use func(s searches[T], first int)) {
	p.lend(ctx, func(s searches[T], first int) {
		s.From(ctx, p.centers[first:min(len(p.centers), first+simd.Strip)])
		use(s, first)
	})
}

func (p *strips[T]) lend(ctx context.Context, work func(s searches[T], first int)) {
	p.team.Ranges(len(p.centers), simd.Strip, func(first, _ int) {
		if ctx.Err() != nil {
			return
		}
		s := <-p.idle
		if s == nil {
			s = p.newSearches()
		}
		work(s, first)
		p.idle <- s
	})
}
