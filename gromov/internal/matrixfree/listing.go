package matrixfree

import (
	"context"
	"iter"
	"math"
	"math/bits"
	"runtime"
	"slices"

	"github.com/hyptool/hyptool/gromov/internal/reduce"
	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/graph/sweep"
	"github.com/hyptool/hyptool/internal/system/hugepage"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// star is the possible diagonals between a deep vertex a and vertices of lower rank.
type star struct {
	a     int32
	pairs []simd.Pair
}

const (
	pairBytes = 8
	// noCorner is a rank above every source's, so that the vertex gets no pair.
	noCorner = math.MaxInt32
)

// group is as many stars as fit in memory, by rising rank.
type group []star

func (g group) pairs() (count int) {
	for _, s := range g {
		count += len(s.pairs)
	}
	return count
}

// listing makes the pairs that can be diagonals at a target. If they do not all
// fit in memory, it makes them anew, a group at a time, whenever they are needed.
type listing struct {
	graph    adjacency.Graph
	pool     *sweep.Pool
	team     *parallel.Team
	ends     *reduce.Ends
	target   int
	maxPairs int
	// With more than manySources, testCentres saves more than it costs.
	manySources int
	// corners go from the most central outward, and sources, the deep ones, roughly so.
	corners, sources []int32
	// rank is each vertex's position in sources, or −1, or noCorner.
	rank []int32
	// guess proposes a quadruple among the sources of a sweep, which is offered to bounds.
	guess  func(sw *sweep.Sweeper, batch []int32) search.Candidate
	bounds *search.Bounds

	held             group
	heldFrom, next   int // held covers sources[heldFrom:next]
	areCentresTested bool
}

func (s *solver[T]) newListing(ctx context.Context, target int) *listing {
	l := &listing{
		graph: s.Graph, pool: s.pool, team: s.Team, ends: s.ends, target: target, maxPairs: s.maxPairs,
		rank: slices.Repeat([]int32{noCorner}, s.Graph.Vertices()), corners: s.outward, bounds: &s.Bounds,
	}
	l.manySources = s.Tuning.SweepsForCentres * s.Tuning.Batch
	ceiling := s.Upper
	l.guess = func(sw *sweep.Sweeper, batch []int32) search.Candidate {
		return s.guess(ctx, sw, batch, ceiling)
	}
	depth := s.potentialFor(target).depth
	for _, v := range s.outward {
		l.rank[v] = -1
		if int(depth[v]) >= target {
			l.sources = append(l.sources, v)
		}
	}
	if len(l.sources) > s.Tuning.SweepsForDetours*s.Tuning.Batch && len(l.sources) <= s.maxDetours {
		shallow := slices.DeleteFunc(slices.Clone(s.AllCorners()), func(v int32) bool { return int(depth[v]) >= target })
		s.withHubs(ctx, func(hubs *simd.Planes) {
			l.sources = withLongPairs(ctx, s.Team, hubs, target, l.sources, shallow)
		})
	}
	s.pool.Cluster(ctx, l.sources)
	for i, v := range l.sources {
		l.rank[v] = int32(i)
	}
	return l
}

// start lists the first group. It reports false if there are more than tooMany
// pairs in it, or ctx ends. If a guess settles the problem, the list is cut short.
func (l *listing) start(ctx context.Context, tooMany int) bool {
	l.load(ctx, 0, min(tooMany, l.maxPairs))
	return ctx.Err() == nil && (l.next == len(l.sources) || tooMany > l.maxPairs)
}

// groups yields all the pairs, unless ctx ends.
func (l *listing) groups(ctx context.Context) iter.Seq[group] {
	return func(yield func(group) bool) {
		for from := 0; from < len(l.sources); from = l.next {
			if from != l.heldFrom {
				l.load(ctx, from, l.maxPairs)
			}
			if !l.areCentresTested && len(l.sources) > l.manySources {
				l.testCentres(ctx)
				l.areCentresTested = true
			}
			if ctx.Err() != nil || !yield(l.held) {
				return
			}
		}
	}
}

// marked is the outcome of one sweep, whose scratch masks hold the pairs.
type marked struct {
	vertices []int32 // those with a pair
	counts   [simd.Lanes]int
	guessed  search.Candidate
	// stars is nil until the pairs are collected.
	stars []star
}

func (m *marked) pairs() (total int) {
	for _, count := range &m.counts {
		total += count
	}
	return total
}

// load lists the pairs of the sources from the given one on, for as many sources
// as keep within room, and at least one.
func (l *listing) load(ctx context.Context, from, room int) {
	l.held, l.heldFrom, l.next = nil, from, from
	l.areCentresTested = false
	l.collectGarbage()
	sweep.Each(ctx, l.pool, l.sources[from:], func(sw *sweep.Sweeper, first int, batch []int32) *marked {
		var (
			m       *marked
			guessed search.Candidate
		)
		l.team.Do(func() { m = l.mark(sw, from+first, len(batch)) }, func() { guessed = l.guess(sw, batch) })
		m.guessed = guessed
		// Few pairs are written out while their masks are in this core's cache, though they may not be kept.
		const fewPairs = 1 << 20
		if m.pairs() <= fewPairs {
			m.stars = l.collect(sw, batch, m)
		}
		return m
	}, func(sw *sweep.Sweeper, _ int, batch []int32, m *marked) bool {
		lanes := 0
		for ; lanes < len(batch) && (m.counts[lanes] <= room || l.next == from); lanes++ {
			room -= m.counts[lanes]
			l.next++
		}
		if m.stars == nil || lanes < len(batch) {
			m.stars = l.collect(sw, batch[:lanes], m)
		}
		l.held = append(l.held, m.stars...)
		l.bounds.Offer(m.guessed)
		return lanes == len(batch) && !l.bounds.Settled()
	})
}

// collectGarbage keeps the peak memory of a long round near what is in use. Left alone, the
// collector would let it double. It takes milliseconds, since little holds pointers.
func (l *listing) collectGarbage() {
	const largeRound = 1 << 32
	if int64(len(l.sources))*int64(len(l.rank)) >= largeRound {
		runtime.GC()
	}
}

func (l *listing) mark(sw *sweep.Sweeper, first, lanes int) *marked {
	long := sw.Limits(lanes, func(int) (int, int) { return l.target, sw.Longest })
	masks := sw.Scratch()[0]
	pieces := make([]marked, parallel.Chunks(len(masks), 4*sweep.Grain))
	l.team.RangesFromBothEnds(len(masks), 4*sweep.Grain, func(from, to int) {
		piece := &pieces[from/(4*sweep.Grain)]
		for v := int32(from); v < int32(to); v++ {
			// A pair is listed once, from its end of higher rank.
			ownLane := int(l.rank[v]) - first
			if ownLane >= lanes || !l.ends.Keep(&masks[v], &sw.Planes, v, long) {
				continue
			}
			if ownLane > 0 {
				clear(masks[v][:ownLane/64])
				masks[v][ownLane/64] &= ^uint64(0) << (ownLane % 64)
			}
			piece.vertices = append(piece.vertices, v)
			for lane := range simd.Bits(masks[v][:]) {
				piece.counts[lane]++
			}
		}
	})
	all := &pieces[0]
	for i := 1; i < len(pieces); i++ {
		all.vertices = append(all.vertices, pieces[i].vertices...)
		for lane, count := range &pieces[i].counts {
			all.counts[lane] += count
		}
	}
	return all
}

// collect writes out the marked pairs of the first lanes.
func (l *listing) collect(sw *sweep.Sweeper, batch []int32, m *marked) []star {
	stars := make([]star, len(batch))
	masks := sw.Scratch()[0]
	l.team.Ranges(len(batch), 64, func(from, to int) {
		var next [64]int
		total := 0
		for i, count := range m.counts[from:to] {
			next[i], total = total, total+count
		}
		pairs := hugepage.MakeArbitrary[simd.Pair](total)
		for i, count := range m.counts[from:to] {
			stars[from+i] = star{batch[from+i], pairs[next[i]:][:count]}
		}
		used := ^uint64(0) >> (64 - (to - from))
		for _, v := range m.vertices {
			// Nearly all lanes have one of very few lengths, so go by length.
			for rest := masks[v][from/64] & used; rest != 0; {
				length, lanes := sw.Least(int(v), from/64, rest)
				for rest &^= lanes; lanes != 0; lanes &= lanes - 1 {
					i := bits.TrailingZeros64(lanes) & 63
					pairs[next[i]] = simd.Pair{Vertex: v, Length: int32(length)}
					next[i]++
				}
			}
		}
	})
	return stars
}
