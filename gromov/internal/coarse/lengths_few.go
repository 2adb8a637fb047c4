package coarse

import (
	"cmp"
	"context"
	"slices"

	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/gromov/internal/shortcuts"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/resume/ledger"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// span is a pair of vertices that may be a diagonal.
type span struct {
	a, b   int32
	length int
}

const (
	// spanBytes allows for a slice that grows.
	spanBytes = 48
	// spansInStrip take a lane for each end.
	spansInStrip = simd.LongStrip / 2
)

// crossAll tries each pair with every longer one, and holds no table. It suits long cycles
// and chains: their vertices all stay live, but each is far apart from only a few.
//
// No value is above its shorter diagonal. So with the longest pairs first, the next one
// bounds all that is left, and the search ends at the first that is short of the target.
func crossAll(ctx context.Context, s *solver[uint64], network *shortcuts.Network[int64], spans []span, memory int64) error {
	var ends []int32
	for _, pair := range spans {
		ends = append(ends, pair.a, pair.b)
	}
	searches, fits := newLongSearches(s.Team, network.Around(ends, s.Diameter.Upper), memory)
	if !fits {
		return fault.ErrMemoryLimit
	}
	s.Team.Ranges(len(spans), simd.LongStrip, func(first, last int) {
		var sources []int32
		for _, pair := range spans[first:last] {
			sources = append(sources, pair.a)
		}
		searches.from(ctx, sources, func(from *shortcuts.LongSearches) {
			for i := first; i < last; i++ {
				spans[i].length = int(from.At(spans[i].b)[i-first])
			}
		})
	})
	slices.SortStableFunc(spans, func(x, y span) int { return cmp.Compare(y.length, x.length) })
	for i, pair := range spans {
		ends[2*i], ends[2*i+1] = pair.a, pair.b
	}

	// The parts keep their target, so that no thread sees another's luck.
	target := s.Target()
	subject := func() []any { return []any{"coarse few pairs", s.Key(), ends, target} }
	work := func(part int) (best search.Candidate) {
		first, last := part*spansInStrip, min(len(spans), (part+1)*spansInStrip)
		searches.from(ctx, ends[2*first:2*last], func(from *shortcuts.LongSearches) {
			best = highestCrossing(ctx, from, spans[first:last], spans[:last], target)
		})
		return best
	}
	commit := func(part int, best search.Candidate) bool {
		if ctx.Err() != nil {
			return false
		}
		s.Offer(best)
		if next := (part + 1) * spansInStrip; next < len(spans) {
			s.Cap(max(spans[next].length, target-1))
		}
		return !s.Settled()
	}
	if ctx.Err() == nil {
		ledger.Ordered(ctx, s.Ledger, s.Team, subject, parallel.Chunks(len(spans), spansInStrip), 8*s.Team.Size(), work, commit)
	}
	if ctx.Err() == nil && !s.Settled() {
		s.Cap(target - 1)
	}
	return nil
}

// highestCrossing returns the best quadruple of one of own and one of others, if it reaches
// target. The searches are from the ends of own.
func highestCrossing(ctx context.Context, from *shortcuts.LongSearches, own, others []span, target int) (best search.Candidate) {
	for chunk := range slices.Chunk(others, 1<<16) {
		if ctx.Err() != nil {
			break
		}
		for _, other := range chunk {
			c, d := from.At(other.a), from.At(other.b)
			for i, pair := range own {
				a, b := 2*i%simd.LongStrip, (2*i+1)%simd.LongStrip
				if value := pair.length + other.length - int(max(c[a]+d[b], d[a]+c[b])); value >= target {
					best = search.Candidate{Value: value, Quad: search.Quad{pair.a, pair.b, other.a, other.b}}
					target = value + 1
				}
			}
		}
	}
	return best
}
