package simd

import (
	"iter"
	"math/bits"
)

// Strip is the number of searches that Relax advances at once.
const Strip = 128

// Infinite returns the largest cell that the kernels of this file take, so that no
// sum of two overflows.
func Infinite[T Cell]() T { return ^T(0) >> 1 }

// Pulls is a list of rows, each with the arcs that lead into it.
type Pulls[L Length] struct {
	// Rows has each row's number and, as its Length, how many of the Arcs are its own.
	Rows []Pair
	Arcs []Arc[L]
}

// Relax lowers each listed row in turn to the least of its arcs' rows, each with the
// arc's length added. A row is Strip cells. It reports whether any cell has changed.
func Relax[T Cell](cells []T, p *Pulls[int32]) bool { return len(p.Arcs) > 0 && relax(cells, p) }

func relaxGo[T Cell](cells []T, p *Pulls[int32]) (changed bool) {
	arcs := p.Arcs
	for _, r := range p.Rows {
		row := (*[Strip]T)(cells[int(r.Vertex)*Strip:])
		before := *row
		for _, arc := range arcs[:r.Length] {
			for i, cell := range (*[Strip]T)(cells[int(arc.Vertex)*Strip:]) {
				row[i] = min(row[i], cell+T(arc.Length))
			}
		}
		arcs, changed = arcs[r.Length:], changed || before != *row
	}
	return changed
}

// LongStrip is the number of searches that RelaxLong advances at once.
const LongStrip = 32

// LongRow is a row of RelaxLong.
type LongRow [LongStrip]uint64

// LongInfinite is the largest cell that RelaxLong takes, and twice the largest length. AVX2
// has no minimum of 64-bit integers, but sums this small are in order as float64 too.
const LongInfinite = 1 << 62

// RelaxLong is Relax for lengths of 64 bits.
func RelaxLong(rows []LongRow, p *Pulls[int64]) bool { return len(p.Arcs) > 0 && relaxLong(rows, p) }

func relaxLongGo(rows []LongRow, p *Pulls[int64]) (changed bool) {
	arcs := p.Arcs
	for _, r := range p.Rows {
		row := &rows[r.Vertex]
		before := *row
		for _, arc := range arcs[:r.Length] {
			for i, cell := range &rows[arc.Vertex] {
				row[i] = min(row[i], cell+uint64(arc.Length))
			}
		}
		arcs = arcs[r.Length:]
		changed = changed || before != *row
	}
	return changed
}

// KeepAbove clears each bit i of dst unless high[i] ≥ low[i]+margin. The rows have 64
// cells for each word.
func KeepAbove[T Cell](dst []uint64, high, low []T, margin T) {
	keepAbove(dst, high[:64*len(dst)], low[:64*len(dst)], margin)
}

func keepAboveGo[T Cell](dst []uint64, high, low []T, margin T) {
	for i := range Bits(dst) {
		if high[i] < low[i]+margin {
			dst[i>>6] &^= 1 << (i & 63)
		}
	}
}

// Sums is two rows that are added cell by cell.
type Sums[T Cell] [2][]T

// BothWithin returns, as a prefix of out, the cells at which both sums are at most limit.
// The rows have GroupCells cells for each element of out.
func BothWithin[T Cell](out []Hits, x, y Sums[T], limit T) Marked {
	n := len(out) * GroupCells
	return out[:bothWithin(out, x[0][:n], x[1][:n], y[0][:n], y[1][:n], limit)]
}

func bothWithinGo[T Cell](out []Hits, x0, x1, y0, y1 []T, limit T) (count int) {
	for first := 0; first < len(x0); first += GroupCells {
		hits := Hits{First: uint32(first)}
		for bit := range GroupCells {
			if i := first + bit; x0[i]+x1[i] <= limit && y0[i]+y1[i] <= limit {
				hits.Bits |= 1 << bit
			}
		}
		if hits.Bits != 0 {
			out[count] = hits
			count++
		}
	}
	return count
}

// Marked is some cells of a row, as groups in rising order, none of them empty.
type Marked []Hits

// Cells yields the marked cells.
func (m Marked) Cells() iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, group := range m {
			for rest := group.Bits; rest != 0; rest &= rest - 1 {
				if !yield(int(group.First) + bits.TrailingZeros32(rest)) {
					return
				}
			}
		}
	}
}

// LeastSum returns the first marked cell with the least sum. There must be one.
func LeastSum[T Cell](m Marked, x Sums[T]) int { return leastSum(m, x[0], x[1]) }

func leastSumGo[T Cell](m Marked, x0, x1 []T) int {
	least := -1
	for i := range m.Cells() {
		if least < 0 || x0[i]+x1[i] < x0[least]+x1[least] {
			least = i
		}
	}
	return least
}

// Contest sets C + Slack + Lead against A + BesideA and B + BesideB, cell by cell. None
// of the three may overflow.
type Contest[T Cell] struct {
	A, B, C, Slack         []T
	BesideA, BesideB, Lead T
}

// Shortfall returns the least by which a marked cell falls short of beating or tying
// both. If that is 0, it also returns the first such cell. There must be a marked cell.
func (x *Contest[T]) Shortfall(m Marked) (least T, cell int) { return shortfall(x, m) }

func shortfallGo[T Cell](x *Contest[T], m Marked) (least T, cell int) {
	least = ^T(0)
	for i := range m.Cells() {
		own, rival := x.C[i]+x.Slack[i]+x.Lead, max(x.A[i]+x.BesideA, x.B[i]+x.BesideB)
		if own >= rival {
			return 0, i
		}
		least = min(least, rival-own)
	}
	return least, -1
}

// KeepWinners returns, as a prefix of m, the cells that beat or tie at least one.
func (x *Contest[T]) KeepWinners(m Marked) Marked { return m[:keepWinners(x, m)] }

func keepWinnersGo[T Cell](x *Contest[T], m Marked) (count int) {
	for _, group := range m {
		for i := range (Marked{group}).Cells() {
			if x.C[i]+x.Slack[i]+x.Lead < min(x.A[i]+x.BesideA, x.B[i]+x.BesideB) {
				group.Bits &^= 1 << (i % GroupCells)
			}
		}
		if group.Bits != 0 {
			m[count] = group
			count++
		}
	}
	return count
}
