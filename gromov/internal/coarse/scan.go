package coarse

import (
	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// scanner looks for the second diagonal of one pair after another.
type scanner[T simd.Cell] struct {
	*level[T]
	// groups, open and present are scratch space.
	groups, open []simd.Hits
	present      []uint64
	// recent holds the last diagonals that were found. They often suit the next pair too.
	recent []diagonal
}

type diagonal struct{ c, d int }

func (l *level[T]) newScanner() *scanner[T] {
	return &scanner[T]{
		level:   l,
		groups:  make([]simd.Hits, len(l.slack)/simd.GroupCells),
		open:    make([]simd.Hits, l.leastDistances.Columns/simd.GroupCells),
		present: make([]uint64, parallel.Chunks(l.groupPairs.columns, 64)),
	}
}

// cross returns two balls that reach target as the other diagonal to ab. It finds some if
// any pair does.
//
// A corner c must pass each of the two inequalities in h ≥ target with some partner of its
// own, which the detours tell for all corners in one pass. The rest go by pivots. If
// corner p falls short by μ with every corner d, then so does each c with
//
//	pc + slack(c) − slack(p) + max(ap − ac, bp − bc) < μ,
//
// since cd ≤ cp + pd. The left side is about 0 for whatever lies behind p as seen from a
// and b. So the pivot is the corner with the least ap + bp, and a few pivots clear all.
func (s *scanner[T]) cross(a, b, target int) (diagonal, bool) {
	fromA, fromB := s.distances.Row(a), s.distances.Row(b)
	if int(fromA[b])+int(s.radii[a]+s.radii[b]) < target {
		return diagonal{}, false
	}
	lead := T(s.withSlack(a, b) - target)
	corners := s.cornersOf(a, b, lead+T(s.longest))
	x := simd.Contest[T]{A: fromA, B: fromB, Slack: s.slack}
	for pivots := 0; ; pivots++ {
		// Most pairs need only one pivot.
		if pivots == 1 {
			corners = s.paired(corners)
		}
		if len(corners) == 0 {
			return diagonal{}, false
		}
		p := simd.LeastSum(corners, simd.Sums[T]{fromA, fromB})
		ap, bp := fromA[p], fromB[p]
		x.C, x.BesideA, x.BesideB, x.Lead = s.distances.Row(p), bp, ap, lead+s.slack[p]
		shortfall, d := x.Shortfall(corners)
		if shortfall == 0 {
			return diagonal{p, d}, true
		}
		// The inequality above, with ap + bp added so that no side is negative.
		shortfall += s.slack[p]
		x.BesideA, x.BesideB, x.Lead = shortfall+bp, shortfall+ap, ap+bp
		corners = x.KeepWinners(corners)
	}
}

// paired keeps the groups of corners that a pair joins to one of them. Along a thin graph
// pivots clear little, but the corners lie too close together for the pairs that are left.
func (s *scanner[T]) paired(corners simd.Marked) simd.Marked {
	clear(s.present)
	for _, group := range corners {
		number := group.First / simd.GroupCells
		s.present[number/64] |= 1 << (number % 64)
	}
	kept := corners[:0]
	for _, group := range corners {
		for i, word := range s.groupPairs.row(int(group.First / simd.GroupCells))[:len(s.present)] {
			if word&s.present[i] != 0 {
				kept = append(kept, group)
				break
			}
		}
	}
	return kept
}

// isCrossed is cross, for when it does not matter by what.
func (s *scanner[T]) isCrossed(a, b, target int) bool {
	const remembered = 16
	for i, other := range s.recent {
		if s.value(a, b, other.c, other.d) >= target {
			s.moveUp(i, other)
			return true
		}
	}
	other, found := s.cross(a, b, target)
	if found {
		if len(s.recent) < remembered {
			s.recent = append(s.recent, other)
		}
		s.moveUp(len(s.recent)-1, other)
	}
	return found
}

// moveUp puts a diagonal first, in place of the one at position i.
func (s *scanner[T]) moveUp(i int, first diagonal) {
	copy(s.recent[1:], s.recent[:i])
	s.recent[0] = first
}
