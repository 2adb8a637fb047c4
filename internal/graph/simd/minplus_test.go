package simd

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// cellsNear returns cells that lie close together, either low or just below Infinite.
func cellsNear[T Cell](rng *rand.Rand, n int, high bool) []T {
	cells := make([]T, n)
	for i := range cells {
		if cells[i] = T(rng.IntN(12)); high {
			cells[i] = Infinite[T]() - cells[i]
		}
	}
	return cells
}

func testRelax[T Cell](t *testing.T) {
	rng := newRand()
	for trial := range 200 {
		n := 1 + rng.IntN(6)
		cells := cellsNear[T](rng, n*Strip, trial%2 == 0)
		before, want, p := slices.Clone(cells), slices.Clone(cells), Pulls[int32]{}
		for range rng.IntN(5) {
			row := Pair{rng.Int32N(int32(n)), rng.Int32N(4)}
			p.Rows = append(p.Rows, row)
			for range row.Length {
				arc := Pair{rng.Int32N(int32(n)), 1 + rng.Int32N(16)}
				p.Arcs = append(p.Arcs, arc)
				for i := range Strip {
					cell := &want[int(row.Vertex)*Strip+i]
					*cell = T(min(int(*cell), int(want[int(arc.Vertex)*Strip+i])+int(arc.Length)))
				}
			}
		}
		if changed := Relax(cells, &p); !slices.Equal(cells, want) || changed == slices.Equal(before, want) {
			t.Fatalf("trial %d: wrong cells, or changed = %v", trial, changed)
		}
	}
}

func testRelaxLong(t *testing.T) {
	rng := newRand()
	// Of every size, since the smallest are subnormal as float64.
	number := func() uint64 { return rng.Uint64N(1 << rng.IntN(62)) }
	for trial := range 200 {
		rows := make([]LongRow, 1+rng.IntN(6))
		for i := range len(rows) * LongStrip {
			rows[i/LongStrip][i%LongStrip] = []uint64{number(), LongInfinite}[rng.IntN(2)]
		}
		before, want, p := slices.Clone(rows), slices.Clone(rows), Pulls[int64]{}
		for range rng.IntN(5) {
			row := Pair{rng.Int32N(int32(len(rows))), rng.Int32N(4)}
			p.Rows = append(p.Rows, row)
			for range row.Length {
				arc := Arc[int64]{rng.Int32N(int32(len(rows))), int64(number())}
				p.Arcs = append(p.Arcs, arc)
				for i, cell := range want[arc.Vertex] {
					want[row.Vertex][i] = min(want[row.Vertex][i], cell+uint64(arc.Length))
				}
			}
		}
		if changed := RelaxLong(rows, &p); !slices.Equal(rows, want) || changed == slices.Equal(before, want) {
			t.Fatalf("trial %d: wrong cells, or changed = %v", trial, changed)
		}
	}
}

func testKeepAbove[T Cell](t *testing.T) {
	rng := newRand()
	for trial := range 100 {
		before, n, margin := randomMasks(rng, 1)[0], 64*(1+rng.IntN(8)), rng.IntN(3)
		got, high, low := before, cellsNear[T](rng, n, trial%2 == 0), cellsNear[T](rng, n, trial%4 < 2)
		KeepAbove(got[:n/64], high, low, T(margin))
		for i := range Lanes {
			if has(&got, i) != (has(&before, i) && (i >= n || int(high[i]) >= int(low[i])+margin)) {
				t.Fatalf("trial %d: bit %d is wrong", trial, i)
			}
		}
	}
}

func testBothWithin[T Cell](t *testing.T) {
	rng := newRand()
	for trial := range 200 {
		out, high := make([]Hits, 1+rng.IntN(8)), trial%2 == 0
		row := func(high bool) []T { return cellsNear[T](rng, len(out)*GroupCells, high) }
		x, y, limit := Sums[T]{row(high), row(false)}, Sums[T]{row(trial%8 == 0), row(high)}, row(high)[0]
		var want []int
		for i := range x[0] {
			if max(int(x[0][i])+int(x[1][i]), int(y[0][i])+int(y[1][i])) <= int(limit) {
				want = append(want, i)
			}
		}
		if got := BothWithin(out, x, y, limit); !marksOnly(got, want) {
			t.Fatalf("trial %d: got %v, want %v", trial, got, want)
		}
	}
}

func testContest[T Cell](t *testing.T) {
	rng := newRand()
	for trial := range 1000 {
		row := func(high bool) []T { return cellsNear[T](rng, Lanes, high) }
		high := trial%2 == 0
		x := Contest[T]{row(high), row(high), row(high), row(false), T(rng.IntN(24)), T(rng.IntN(24)), T(rng.IntN(4))}
		var marked Marked
		for group := rng.IntN(16); group < Lanes/GroupCells; group += 1 + rng.IntN(4) {
			marked = append(marked, Hits{rng.Uint32()&rng.Uint32()&rng.Uint32() | 1<<rng.IntN(32), uint32(group * GroupCells)})
		}
		own := func(i int) int { return int(x.C[i]) + int(x.Slack[i]) + int(x.Lead) }
		rivals := func(i int) []int { return []int{int(x.A[i]) + int(x.BesideA), int(x.B[i]) + int(x.BesideB)} }
		short := func(i int) int { return max(0, slices.Max(rivals(i))-own(i)) }
		cells := slices.Collect(marked.Cells())
		firstLeast := func(value func(int) int) int {
			return slices.MinFunc(cells, func(i, j int) int { return value(i) - value(j) })
		}

		if got, want := LeastSum(marked, Sums[T]{x.A, x.B}), firstLeast(func(i int) int { return int(x.A[i]) + int(x.B[i]) }); got != want {
			t.Fatalf("trial %d: the least sum is at %d, want %d", trial, got, want)
		}
		want := firstLeast(short)
		if least, cell := x.Shortfall(marked); int(least) != short(want) || least == 0 && cell != want {
			t.Fatalf("trial %d: shortfall %d at %d, want %d at %d", trial, least, cell, short(want), want)
		}
		cells = slices.DeleteFunc(cells, func(i int) bool { return own(i) < slices.Min(rivals(i)) })
		if got := x.KeepWinners(marked); !marksOnly(got, cells) {
			t.Fatalf("trial %d: kept %v, want %v", trial, got, cells)
		}
	}
}

func marksOnly(m Marked, cells []int) bool {
	return slices.Equal(slices.Collect(m.Cells()), cells) && !slices.ContainsFunc(m, func(g Hits) bool { return g.Bits == 0 })
}
