package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func testScreen(t *testing.T) {
	rng := newRand()
	for trial := range 400 {
		groups, longest := 1+rng.IntN(70), []int{60, Never}[trial%2]
		n := groups * GroupCells
		via := randomRow[uint16](rng, n, longest)
		var rows [2]Screened
		for i := range rows {
			r := Screened{randomRow[uint16](rng, n, longest), slices.Repeat([]uint16{Never}, (groups+GroupCells-1)/GroupCells*GroupCells)}
			want := slices.Clone(r.Profile)
			for cell, x := range r.Row {
				want[cell/GroupCells] = uint16(min(int(want[cell/GroupCells]), int(x)+int(via[cell])))
			}
			if least := Profile(r.Profile[:groups], r.Row, via); least != int(slices.Min(want)) || !slices.Equal(r.Profile, want) {
				t.Fatalf("got %d and %v, want %v", least, r.Profile, want)
			}
			rows[i] = r
		}
		limitA, limitB := rng.IntN(longest), rng.IntN(longest)
		var got, want []int
		for cell, shared := range via {
			if int(rows[0].Row[cell])+int(shared) <= limitA && int(rows[1].Row[cell])+int(shared) <= limitB {
				want = append(want, cell)
			}
		}
		for _, hits := range Screen(make([]Hits, groups), &rows[0], &rows[1], via, limitA, limitB) {
			for bit := range Bits([]uint64{uint64(hits.Bits)}) {
				got = append(got, int(hits.First)+bit)
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

func testReaching(t *testing.T) {
	rng := newRand()
	for trial := range 400 {
		n, longest := 1+rng.IntN(200), []int{5, math.MaxInt16}[trial%2]
		row, x, y := randomRow[uint16](rng, n, longest), randomRow[uint16](rng, n, longest), randomRow[uint16](rng, n, longest)
		alone, withX, withY := rng.IntN(longest), rng.IntN(2*longest), rng.IntN(2*longest)
		var want []int
		for i, cell := range row {
			if int(cell) >= alone && int(cell)+int(x[i]) >= withX && int(cell)+int(y[i]) >= withY {
				want = append(want, i)
			}
		}
		dst := slices.Repeat([]uint64{^uint64(0)}, (n+63)/64)
		Reaching(dst, row, x, y, Floors{uint16(alone), uint16(withX), uint16(withY)})
		if got := slices.Collect(Bits(dst)); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

// randomReals are eighths from low to high, so that sums are exact and often tie.
func randomReals(rng *rand.Rand, n, low, high int) []float64 {
	row := make([]float64, n)
	for i := range row {
		row[i] = float64(low+rng.IntN(high-low+1)) / 8
	}
	return row
}

func testRealFourth(t *testing.T) {
	rng := newRand()
	for range 2000 {
		n, sides := 1+rng.IntN(70), randomReals(rng, 4, 0, 20)
		tri := RealTriangle{randomReals(rng, n, 0, 20), randomReals(rng, n, 0, 20), randomReals(rng, n, 0, 20), sides[0], sides[1], sides[2]}
		from, want := rng.IntN(n+1), -1
		for d := n - 1; d >= from; d-- {
			sums := []float64{tri.AB + tri.C[d], tri.AC + tri.B[d], tri.BC + tri.A[d]}
			if slices.Sort(sums); sums[2]-sums[1] > sides[3] {
				want = d
			}
		}
		if got := tri.Fourth(from, sides[3]); got != want {
			t.Fatalf("got %d, want %d", got, want)
		}
	}
}

func testViolation(t *testing.T) {
	rng := newRand()
	for range 2000 {
		n := rng.IntN(70)
		a, b, ab := randomReals(rng, n, 8, 19), randomReals(rng, n, 8, 19), randomReals(rng, 1, 8, 19)[0]
		tolerance, want := float64(rng.IntN(2))/16, -1
		for c := n - 1; c >= 0; c-- {
			sides := []float64{a[c], b[c], ab}
			if slices.Sort(sides); sides[2]-sides[1]-sides[0] > tolerance*sides[2] {
				want = c
			}
		}
		if got := Violation(a, b, ab, tolerance); got != want {
			t.Fatalf("got %d, want %d", got, want)
		}
	}
}

func testSquares(t *testing.T) {
	rng := newRand()
	for dimensions := 1; dimensions < 40; dimensions++ {
		panel, point := make([]PanelRow, dimensions), make([]float64, dimensions)
		var got, want PanelRow
		for k := range panel {
			point[k] = rng.NormFloat64()
			for lane := range PanelWidth {
				panel[k][lane] = rng.NormFloat64()
				gap := panel[k][lane] - point[k]
				want[lane] += float64(gap * gap)
			}
		}
		if Squares(&got, panel, point); got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

func testMinPlus(t *testing.T) {
	rng := newRand()
	for range 100 {
		lengths := randomReals(rng, 1+rng.IntN(20), 0, 99)
		lengths[0] = math.Inf(1)
		got := PanelRow(randomReals(rng, PanelWidth, 0, 99))
		want, panel := got, make([]PanelRow, len(lengths))
		for k, length := range lengths {
			panel[k] = PanelRow(randomReals(rng, PanelWidth, 0, 99))
			for lane := range want {
				want[lane] = min(want[lane], length+panel[k][lane])
			}
		}
		if MinPlus(&got, panel, lengths); got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}
