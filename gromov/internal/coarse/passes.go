package coarse

import (
	"context"
	"iter"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/resume/ledger"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// The rows of a tile stay in cache while their partners' rows pass by.
const rowsInTile = 16

// band is the pairs whose centres are at least from and less than to apart.
//
// A pass takes the bands shortest first, and finds the detours anew for the pairs that are
// left. So each quadruple is met from its shorter diagonal, where the filters are tight,
// and a long pair has few others to meet.
type band struct{ from, to int }

// bands returns some that hold all pairs. Each has enough pairs to pay for its detours, and
// lengths that set it apart from the next.
func (l *level[T]) bands() (bands []band) {
	const rowsSampled = 256
	step := parallel.Chunks(len(l.centers), rowsSampled)
	var lengths []int
	for a := step / 2; a < len(l.centers); a += step {
		for b := range simd.Bits(l.pairs.row(a)) {
			lengths = append(lengths, int(l.distances.Row(a)[b]))
		}
	}
	slices.Sort(lengths)
	enough, from := 2*l.problem.Tuning.PairsPerBall*len(l.centers)/step, 0
	for len(lengths) > enough {
		to := max(lengths[enough], lengths[0]*13/10) + 1
		next, _ := slices.BinarySearch(lengths, to)
		lengths = lengths[next:]
		if len(lengths) > enough/2 {
			bands, from = append(bands, band{from, to}), to
		}
	}
	return append(bands, band{from, l.longest + 1})
}

// parts returns the number of pieces in a pass. Each is a range of rows.
func (l *level[T]) parts() int { return parallel.Chunks(len(l.centers), l.problem.Tuning.RowsInPart) }

func (l *level[T]) rowsOf(part int) (from, to int) {
	rows := l.problem.Tuning.RowsInPart
	return part * rows, min(len(l.centers), (part+1)*rows)
}

// pairsOf yields each pair of a band whose larger ball is in a part, until ctx ends.
func (l *level[T]) pairsOf(ctx context.Context, part int, lengths band) iter.Seq2[int, int] {
	return func(yield func(a, b int) bool) {
		from, to := l.rowsOf(part)
		tile := newPairSet(rowsInTile, len(l.centers))
		for first := from; first < to; first += rowsInTile {
			rows, words := min(to-first, rowsInTile), (min(to, first+rowsInTile)-1)/64+1
			for i := range rows {
				l.selectBand(tile.row(i)[:words], first+i, lengths)
			}
			for word := 0; word < words && ctx.Err() == nil; word++ {
				var partners uint64
				for i := range rows {
					partners |= tile.row(i)[word]
				}
				for ; partners != 0; partners &= partners - 1 {
					b := 64*word + bits.TrailingZeros64(partners)
					for a := max(first, b+1); a < first+rows; a++ {
						if tile.has(a-first, b) && !yield(a, b) {
							return
						}
					}
				}
			}
		}
	}
}

// selectBand sets dst to the first words of the pairs of a that are in a band.
func (l *level[T]) selectBand(dst []uint64, a int, lengths band) {
	longer := slices.Clone(l.pairs.row(a)[:len(dst)])
	simd.KeepAbove(longer, l.distances.Row(a), l.zeros, T(lengths.from))
	copy(dst, longer)
	simd.KeepAbove(longer, l.distances.Row(a), l.zeros, T(lengths.to))
	removeWords(dst, longer)
}

// subject lists all that the results of a pass depend on.
func (l *level[T]) subject(pass string, more ...any) func() []any {
	return func() []any {
		return append([]any{pass, l.problem.Key(), l.centers, l.radii, l.pairs.words}, more...)
	}
}

// shareCrossed estimates the share of the pairs that prune would keep.
func (l *level[T]) shareCrossed(ctx context.Context, target int) float64 {
	const sample = 128
	l.tabulate(ctx)
	pairs := l.tabulated
	if pairs == 0 || ctx.Err() != nil {
		return 0
	}
	rng := rand.New(rand.NewPCG(1, uint64(pairs)))
	positions := make([]int, sample)
	for i := range positions {
		positions[i] = rng.IntN(pairs)
	}
	slices.Sort(positions)
	s, crossed := l.newScanner(), 0
	for a, b := range l.pairs.at(positions) {
		if ctx.Err() == nil && s.isCrossed(a, b, target) {
			crossed++
		}
	}
	return float64(crossed) / sample
}

// prune drops the pairs that are in no quadruple of at least target. If ctx ends, it drops fewer.
func (l *level[T]) prune(ctx context.Context, target int) {
	team := l.problem.Team
	for _, lengths := range l.bands() {
		dropped := newPairSet(len(l.centers), len(l.centers))
		l.tabulate(ctx)
		ledger.Ordered(ctx, l.problem.Ledger, team, l.subject("coarse prune", target, lengths.from, lengths.to), l.parts(), 16*team.Size(), func(part int) []uint64 {
			return l.uncrossed(ctx, part, lengths, target)
		}, func(part int, words []uint64) bool {
			from, _ := l.rowsOf(part)
			copy(dropped.words[from*dropped.stride:], words)
			return ctx.Err() == nil
		})
		if ctx.Err() != nil {
			return
		}
		removeWords(l.pairs.words, dropped.words)
		removeWords(l.pairs.words, dropped.transposed(team).words)
	}
}

// uncrossed returns the rows of a part, with the pairs of a band that can be dropped.
func (l *level[T]) uncrossed(ctx context.Context, part int, lengths band, target int) []uint64 {
	from, to := l.rowsOf(part)
	s, dropped := l.newScanner(), newPairSet(to-from, len(l.centers))
	for a, b := range l.pairsOf(ctx, part, lengths) {
		if !s.isCrossed(a, b, target) {
			dropped.add(a-from, b)
		}
	}
	return dropped.words
}

// rise hands ever higher quadruples of balls to found, which returns the next target, or 0
// to stop. Unless it does or ctx ends, none reaches the last target. No pairs are left.
func (l *level[T]) rise(ctx context.Context, target int, found func(search.Candidate) int) {
	team := l.problem.Team
	for _, lengths := range l.bands() {
		l.tabulate(ctx)
		// The parts keep their target, so that no thread sees another's luck. After a hit
		// the rest start again with a higher one.
		for next := 0; next < l.parts(); {
			first, fixed := next, target
			if target == 0 || ctx.Err() != nil {
				return
			}
			ledger.Ordered(ctx, l.problem.Ledger, team, l.subject("coarse rise", fixed, lengths.from, lengths.to, first), l.parts()-first, 2*team.Size(), func(i int) search.Candidate {
				return l.highest(ctx, first+i, lengths, fixed)
			}, func(_ int, best search.Candidate) bool {
				next++
				if best.Value > 0 {
					target = found(best)
				}
				return best.Value == 0 && ctx.Err() == nil
			})
		}
		team.Ranges(len(l.centers), rowsInPiece, func(from, to int) {
			for a := from; a < to; a++ {
				simd.KeepAbove(l.pairs.row(a)[:len(l.zeros)/64], l.distances.Row(a), l.zeros, T(lengths.to))
			}
		})
	}
}

// highest returns the best quadruple of balls on the pairs of a part and band, if it
// reaches target.
func (l *level[T]) highest(ctx context.Context, part int, lengths band, target int) (best search.Candidate) {
	s := l.newScanner()
	for a, b := range l.pairsOf(ctx, part, lengths) {
		for other, found := s.cross(a, b, target); found; other, found = s.cross(a, b, target) {
			best = search.Candidate{Value: l.value(a, b, other.c, other.d), Quad: search.Quad{int32(a), int32(b), int32(other.c), int32(other.d)}}
			target = best.Value + 1
		}
	}
	return best
}
