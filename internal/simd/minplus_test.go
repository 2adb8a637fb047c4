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
		before, want, p := slices.Clone(cells), slices.Clone(cells), Pulls{}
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

func cellsOf(groups []Hits) (cells []int) {
	for _, g := range groups {
		for bit := range Bits([]uint64{uint64(g.Bits)}) {
			cells = append(cells, int(g.First)+bit)
		}
	}
	return cells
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
		if got := BothWithin(out, x, y, limit); !slices.Equal(cellsOf(got), want) || slices.ContainsFunc(got, func(g Hits) bool { return g.Bits == 0 }) {
			t.Fatalf("trial %d: got %v, want %v", trial, got, want)
		}
	}
}

func testCrossing[T Cell](t *testing.T) {
	rng := newRand()
	for trial := range 500 {
		row := func(high bool) []T { return cellsNear[T](rng, Lanes, high) }
		x := Crossing[T]{A: row(trial%2 == 0), B: row(trial%2 == 0), Slack: row(false), Lead: T(rng.IntN(4))}
		c, partners, besideA, besideB := row(trial%2 == 0), randomMasks(rng, 1)[0], rng.IntN(24), rng.IntN(24)
		var groups []Hits
		for first := rng.IntN(17); first < Lanes/GroupCells; first += 1 + rng.IntN(4) {
			groups = append(groups, Hits{rng.Uint32() & rng.Uint32(), uint32(first * GroupCells)})
		}
		want := -1
		for _, d := range slices.Backward(cellsOf(groups)) {
			if has(&partners, d) && int(c[d])+int(x.Slack[d])+int(x.Lead) >= max(int(x.A[d])+besideA, int(x.B[d])+besideB) {
				want = d
			}
		}
		if got := x.Find(groups, partners[:], c, T(besideA), T(besideB)); got != want {
			t.Fatalf("trial %d: got %d, want %d", trial, got, want)
		}
	}
}
