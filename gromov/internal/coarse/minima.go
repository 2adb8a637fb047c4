package coarse

import (
	"context"
	"math/bits"
	"slices"

	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/graph/sweep"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// hasMinima reports whether a level keeps the least cell of each group in its tables. The
// balls of a group lie near each other, so on a large level the minima rule out most groups
// at a 32nd of the cost. On road-NY that pays from some 8,000 balls on.
func (l *level[T]) hasMinima() bool { return len(l.centers) >= 6*l.problem.Tuning.DenseVertices }

// findMinima fills dst with those of a table. They mean nothing if ctx ends.
func (l *level[T]) findMinima(ctx context.Context, dst, table *sweep.Table[T]) {
	if !l.hasMinima() {
		return
	}
	groups := table.Columns / simd.GroupCells
	dst.Resize(table.Rows, parallel.Chunks(groups, simd.GroupCells)*simd.GroupCells)
	l.problem.Team.Ranges(table.Rows, rowsInPiece, func(from, to int) {
		for i := from; i < to && ctx.Err() == nil; i++ {
			least, row := dst.Row(i), table.Row(i)
			if short, ok := any(row).([]uint16); ok {
				simd.Profile(any(least[:groups]).([]uint16), short, any(l.zeros).([]uint16))
			} else {
				for group := range groups {
					least[group] = slices.Min(row[group*simd.GroupCells:][:simd.GroupCells])
				}
			}
			for group := groups; group < len(least); group++ {
				least[group] = simd.Infinite[T]()
			}
		}
	})
}

// cornersOf returns the balls c for which ac plus the detour from b, and bc plus the detour
// from a, are both within a limit. No sum in a group is below that of its minima.
func (s *scanner[T]) cornersOf(a, b int, limit T) simd.Marked {
	x := simd.Sums[T]{s.distances.Row(a), s.detours.Row(b)}
	y := simd.Sums[T]{s.distances.Row(b), s.detours.Row(a)}
	if !s.hasMinima() {
		return simd.BothWithin(s.groups, x, y, limit)
	}
	open := simd.BothWithin(s.open,
		simd.Sums[T]{s.leastDistances.Row(a), s.leastDetours.Row(b)},
		simd.Sums[T]{s.leastDistances.Row(b), s.leastDetours.Row(a)}, limit)
	count := 0
	for _, some := range open {
		// A call costs as much as a few groups, so runs of open ones with short gaps are joined.
		rest := uint64(some.Bits)
		for joined := rest | rest>>1 | rest>>2 | rest>>3; rest != 0; {
			skipped := bits.TrailingZeros64(rest)
			groups := bits.TrailingZeros64(^(joined >> skipped))
			rest &= ^uint64(0) << (skipped + groups)
			first := (int(some.First) + skipped) * simd.GroupCells
			found := simd.BothWithin(s.groups[count:][:groups],
				simd.Sums[T]{x[0][first:], x[1][first:]},
				simd.Sums[T]{y[0][first:], y[1][first:]}, limit)
			for i := range found {
				found[i].First += uint32(first)
			}
			count += len(found)
		}
	}
	return s.groups[:count]
}
