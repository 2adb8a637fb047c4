package coarse

import (
	"context"
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/hyptool/hyptool/gromov/internal/shortcuts"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// finishLengths settles the pairs that the levels have left, by a table of their ends or,
// if they are few, without one.
func finishLengths(ctx context.Context, s *solver[uint64], network *shortcuts.Network[int64]) error {
	peaks, err := listPeaks(ctx, s, network)
	if err != nil || ctx.Err() != nil {
		return err
	}
	live := len(s.cover.live)
	pairs, ends := peaks.count(ctx)
	memory := s.memory - peaks.bytes
	tableFits := pairSetsBytes(live) < memory && tableBytes[uint64](ends) < s.memory*3/4
	// A table costs as much for each pair as trying some 4 pairs for each end.
	isFew := pairs <= ends*s.Tuning.PairsPerBall/8
	switch {
	case ctx.Err() != nil:
		return nil
	case tableFits && !isFew:
		single := &cover{centers: s.cover.live, radii: make([]int32, live), live: s.cover.live, ball: adjacency.Identity(live)}
		cover, set := occupied(s.Team, single, peaks.pairSet(s.Team, live))
		return s.settle(ctx, cover, set)
	case int64(pairs)*spanBytes < memory/2:
		return crossAll(ctx, s, network, peaks.spans(ctx, s.cover.live), memory/2)
	}
	return fault.ErrMemoryLimit
}

// peakList has the pairs that are left, long enough and far apart at one end: no edge there
// makes their shortest path longer. Some best quadruple has diagonals that are far apart at
// both, since moving an end out by an edge adds its length to the diagonal, and no more to
// any side. Vertices go by their positions among the live ones.
type peakList struct {
	// strips has a list for each simd.LongStrip sources, by rising end.
	strips [][]peak
	bytes  int64
}

// peak is an end, with a bit for each source of a strip from which it cannot be moved out.
type peak struct {
	end     int32
	sources uint32
}

// listPeaks takes the sources in batches, whose searches reach only their partners. Sources
// that stand together lie near each other, and have much the same ones.
func listPeaks(ctx context.Context, s *solver[uint64], network *shortcuts.Network[int64]) (*peakList, error) {
	live := s.cover.live
	list := &peakList{strips: make([][]peak, parallel.Chunks(len(live), simd.LongStrip))}
	// Each batch takes time for the whole graph.
	const mostBatches = 48
	batch := simd.LongStrip * max(parallel.Chunks(len(list.strips), mostBatches), s.Tuning.RowsInPart/2)
	var bytes atomic.Int64
	for start := 0; start < len(live) && ctx.Err() == nil; start += batch {
		sources := live[start:min(start+batch, len(live))]
		ends := partnersOf(s, start, start+len(sources))
		around := slices.Clone(sources)
		for _, end := range ends {
			around = append(append(around, live[end]), s.Graph.Neighbors(live[end])...)
		}
		searches, fits := newLongSearches(s.Team, network.Around(around, s.Diameter.Upper), s.memory/2)
		if !fits {
			return nil, fault.ErrMemoryLimit
		}
		s.Team.Ranges(len(sources), simd.LongStrip, func(first, last int) {
			if bytes.Load() > s.memory/2 {
				return
			}
			searches.from(ctx, sources[first:last], func(from *shortcuts.LongSearches) {
				peaks := slices.Clone(peaksOf(s, from, start+first, start+last, ends))
				list.strips[(start+first)/simd.LongStrip] = peaks
				bytes.Add(8 * int64(len(peaks)))
			})
		})
		list.bytes = bytes.Load()
		if list.bytes > s.memory/2 {
			return nil, fault.ErrMemoryLimit
		}
	}
	return list, nil
}

// partnersOf returns the live vertices that are in a pair with one between first and last.
func partnersOf(s *solver[uint64], first, last int) (partners []int32) {
	if s.pairs == nil {
		return adjacency.Identity(len(s.cover.live))
	}
	balls := slices.Compact(slices.Clone(s.cover.ball[first:last]))
	union := s.pairs.unions(s.Team, [][]int32{balls})
	for position, ball := range s.cover.ball {
		if union.has(0, int(ball)) {
			partners = append(partners, int32(position))
		}
	}
	return partners
}

// peaksOf is given the searches from the live vertices between first and last.
func peaksOf(s *solver[uint64], from *shortcuts.LongSearches, first, last int, ends []int32) (peaks []peak) {
	g, shortest := s.Graph, uint64(s.Target())
	// The members of a ball stand together, and share their pairs.
	ball, paired := int32(-1), uint32(1<<(last-first)-1)
	for _, end := range ends {
		v := s.cover.live[end]
		if s.pairs != nil && s.cover.ball[end] != ball {
			ball, paired = s.cover.ball[end], 0
			for lane, other := range s.cover.ball[first:last] {
				if s.pairs.has(int(other), int(ball)) {
					paired |= 1 << lane
				}
			}
		}
		here, sources := from.At(v), paired
		for rest := sources; rest != 0; rest &= rest - 1 {
			if lane := bits.TrailingZeros32(rest); here[lane] < shortest {
				sources &^= 1 << lane
			}
		}
		for arc := g.Offsets[v]; arc < g.Offsets[v+1] && sources != 0; arc++ {
			beyond, length := from.At(g.Targets[arc]), uint64(s.Lengths[arc])
			for rest := sources; rest != 0; rest &= rest - 1 {
				if lane := bits.TrailingZeros32(rest); beyond[lane] == here[lane]+length {
					sources &^= 1 << lane
				}
			}
		}
		if sources != 0 {
			peaks = append(peaks, peak{end, sources})
		}
	}
	return peaks
}

// eachMutual visits once each pair that is far apart at both ends, until ctx ends.
func (l *peakList) eachMutual(ctx context.Context, visit func(a, b int32)) {
	// read[i] is the first peak of strip i whose end is not before the strip at hand.
	read := make([]int, len(l.strips))
	for strip, peaks := range l.strips {
		first := int32(strip * simd.LongStrip)
		for _, p := range peaks {
			if ctx.Err() != nil || p.end >= first+simd.LongStrip {
				break
			}
			other := p.end / simd.LongStrip
			mirrors := l.strips[other]
			for read[other] < len(mirrors) && mirrors[read[other]].end < first {
				read[other]++
			}
			for _, mirror := range mirrors[read[other]:] {
				if mirror.end >= first+simd.LongStrip {
					break
				}
				isMutual := (p.sources>>(mirror.end-first))&(mirror.sources>>(p.end%simd.LongStrip))&1 == 1
				if isMutual && p.end < mirror.end {
					visit(p.end, mirror.end)
				}
			}
		}
	}
}

// count returns the number of pairs that are far apart at both ends, and of those ends.
func (l *peakList) count(ctx context.Context) (pairs, ends int) {
	isEnd := make([]uint64, parallel.Chunks(len(l.strips)*simd.LongStrip, 64))
	l.eachMutual(ctx, func(a, b int32) {
		pairs++
		isEnd[a/64] |= 1 << (a % 64)
		isEnd[b/64] |= 1 << (b % 64)
	})
	return pairs, simd.Count(isEnd)
}

func (l *peakList) pairSet(team *parallel.Team, live int) *pairSet {
	set := newPairSet(live, live)
	for strip, peaks := range l.strips {
		first := strip * simd.LongStrip
		for _, p := range peaks {
			set.row(int(p.end))[first/64] |= uint64(p.sources) << (first % 64)
		}
	}
	set.keepMutual(team)
	return set
}

func (l *peakList) spans(ctx context.Context, live []int32) (spans []span) {
	l.eachMutual(ctx, func(a, b int32) { spans = append(spans, span{a: live[a], b: live[b]}) })
	return spans
}
