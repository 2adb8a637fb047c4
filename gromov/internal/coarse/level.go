package coarse

import (
	"context"
	"runtime"

	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/graph/sweep"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// level is the tables for one cover. Their rows are padded to whole strips with
// simd.Infinite.
type level[T simd.Cell] struct {
	*cover
	problem  *search.Problem
	searches *strips[T]
	// pairs has the pairs of balls that may hold a diagonal.
	pairs *pairSet
	// distances is between centres.
	distances *sweep.Table[T]
	// detours has, in row b and column c, the least of bd + longest − W(c,d) over the
	// partners d of c. It stays valid, if less tight, when pairs are dropped.
	detours *sweep.Table[T]
	// leastDistances and leastDetours are empty unless it hasMinima.
	leastDistances, leastDetours sweep.Table[T]
	// groupPairs has the groups of balls, as package simd has them, that a pair joins.
	groupPairs *pairSet
	// tabulated is the number of pairs that those two were found for.
	tabulated int
	// longest is at least every W.
	longest int
	// slack is twice each radius, and zeros a row as long.
	slack, zeros []T
}

func padded(balls int) int { return parallel.Chunks(balls, simd.Strip) * simd.Strip }

func pairSetsBytes(balls int) int64 {
	const atOnce = 4
	return atOnce * pairSetBytes(balls, balls)
}

func tableBytes[T simd.Cell](balls int) int64 {
	cells := 2 * int64(balls) * sweep.RowBytes[T](padded(balls))
	minima := cells / simd.GroupCells
	return cells + minima + pairSetsBytes(balls)
}

// newLevel returns a level that is yet to be given its pairs, and measured.
func (s *solver[T]) newLevel(c *cover) (*level[T], error) {
	balls := len(c.centers)
	searches, fits := s.newStrips(c.centers, c.centers, s.memory-tableBytes[T](balls))
	if !fits {
		return nil, fault.ErrMemoryLimit
	}
	l := &level[T]{
		cover: c, problem: s.Problem, searches: searches, tabulated: -1,
		longest: s.Diameter.Upper + 4*c.widest(), slack: make([]T, padded(balls)), zeros: make([]T, padded(balls)),
	}
	for ball, radius := range c.radii {
		l.slack[ball] = T(2 * radius)
	}
	return l, nil
}

// measure fills the distances. The two tables lend their memory.
func (l *level[T]) measure(ctx context.Context, distances, detours *sweep.Table[T]) {
	l.distances, l.detours = distances, detours
	l.distances.Resize(len(l.centers), len(l.slack))
	l.searches.fromCenters(ctx, l.storeIn(l.distances))
	l.findMinima(ctx, &l.leastDistances, l.distances)
}

// storeIn returns a function that copies searches into their strip of columns.
func (l *level[T]) storeIn(table *sweep.Table[T]) func(searches[T], int) {
	return func(s searches[T], first int) {
		for ball, center := range l.centers {
			copy(table.Row(ball)[first:], s.At(center))
		}
	}
}

// dropShort clears the pairs of balls that hold no two vertices as far apart as target,
// which is over twice the widest radius.
func (l *level[T]) dropShort(target int) {
	widest := l.widest()
	narrower := make([]T, len(l.slack))
	for ball, radius := range l.radii {
		narrower[ball] = T(widest - int(radius))
	}
	l.problem.Team.Ranges(len(l.centers), rowsInPiece, func(from, to int) {
		for a := from; a < to; a++ {
			simd.KeepAbove(l.pairs.row(a)[:len(narrower)/64], l.distances.Row(a), narrower, T(target-widest-int(l.radii[a])))
		}
	})
}

// tabulate brings detours and groupPairs up to date. A column of detours is one search, from all partners of its
// ball at once.
func (l *level[T]) tabulate(ctx context.Context) {
	pairs := simd.Count(l.pairs.words)
	if pairs == l.tabulated {
		return
	}
	l.tabulated, l.groupPairs = pairs, l.pairs.byGroups(l.problem.Team)
	// Each band leaves pair sets behind, and the collector would wait for as much as the tables take.
	const muchGarbage = 64 << 20
	if pairSetsBytes(len(l.centers)) >= muchGarbage {
		runtime.GC()
	}
	l.detours.Resize(len(l.centers), len(l.slack))
	l.searches.each(ctx, func(s searches[T], first int) {
		slack := l.slack[first:][:simd.Strip]
		for d, center := range l.centers {
			starts, lengths, spare := s.At(center), l.distances.Row(d)[first:][:simd.Strip], T(l.longest)-l.slack[d]
			for c := range simd.Bits(l.pairs.strip(d, first)) {
				starts[c] = spare - lengths[c] - slack[c]
			}
		}
	}, l.storeIn(l.detours))
	l.findMinima(ctx, &l.leastDetours, l.detours)
}

// withSlack returns W.
func (l *level[T]) withSlack(a, b int) int {
	return int(l.distances.Row(a)[b]) + int(l.slack[a]) + int(l.slack[b])
}

// value returns the most that h can be in four balls, with diagonals ab and cd.
func (l *level[T]) value(a, b, c, d int) int {
	fromA, fromB := l.distances.Row(a), l.distances.Row(b)
	return l.withSlack(a, b) + l.withSlack(c, d) - int(max(fromA[c]+fromB[d], fromA[d]+fromB[c]))
}
