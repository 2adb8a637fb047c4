package simd

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// These tests hold the kernels of the current build to their definitions, lane
// by lane. dispatch_amd64_test.go repeats them for each instruction set.
var kernelTests = map[string]func(*testing.T){
	"Level":        testLevel,
	"Within":       testWithin,
	"Overlapping":  testOverlapping,
	"Nearest":      testNearest,
	"KeepFarthest": testKeepFarthest,
	"Transpose":    testTranspose,
	"Expand8":      testExpand[uint8],
	"Expand16":     testExpand[uint16],
	"Expand32":     testExpand[uint32],
	"Fourth8":      testFourth[uint8],
	"Fourth16":     testFourth[uint16],
	"Fourth32":     testFourth[uint32],
	"Between8":     testBetween[uint8],
	"Between16":    testBetween[uint16],
	"Between32":    testBetween[uint32],
	"Screen":       testScreen,
	"Reaching":     testReaching,
	"Relax16":      testRelax[uint16],
	"Relax32":      testRelax[uint32],
	"RelaxLong":    testRelaxLong,
	"KeepAbove16":  testKeepAbove[uint16],
	"KeepAbove32":  testKeepAbove[uint32],
	"BothWithin16": testBothWithin[uint16],
	"BothWithin32": testBothWithin[uint32],
	"Contest16":    testContest[uint16],
	"Contest32":    testContest[uint32],
	"RealFourth":   testRealFourth,
	"Violation":    testViolation,
	"MinPlus":      testMinPlus,
	"Squares":      testSquares,
}

func TestKernels(t *testing.T) {
	for name, test := range kernelTests {
		t.Run(name, test)
	}
}

func newRand() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func has(m *Mask, lane int) bool { return m[lane/64]>>(lane%64)&1 == 1 }

func randomMasks(rng *rand.Rand, n int) []Mask {
	masks := make([]Mask, n)
	for v := range masks {
		for i := range masks[v] {
			masks[v][i] = rng.Uint64()
		}
	}
	return masks
}

func randomPlanes(rng *rand.Rand, vertices, count int) *Planes {
	return &Planes{Masks: randomMasks(rng, vertices*count), Stride: vertices, Count: count}
}

// randomLevel has degrees from 0 to 11, and empty, full and nearly full masks.
func randomLevel(rng *rand.Rand, n int) *Level {
	l := &Level{Offsets: []int32{0}, Seen: randomMasks(rng, n), Next: make([]Mask, n), Queued: make([]uint8, n)}
	for v := range n {
		for range rng.IntN(12) {
			l.Neighbors = append(l.Neighbors, rng.Int32N(int32(n)))
		}
		l.Offsets = append(l.Offsets, int32(len(l.Neighbors)))
		switch rng.IntN(8) {
		case 0:
			l.Seen[v] = Mask{}
		case 1:
			l.Seen[v] = full
		case 2:
			l.Seen[v] = full
			l.Seen[v][rng.IntN(8)] ^= 1 << rng.IntN(64)
		}
	}
	for range rng.IntN(4) {
		l.Planes = append(l.Planes, make([]Mask, n))
	}
	return l
}

func testLevel(t *testing.T) {
	rng := newRand()
	for trial := range 200 {
		n := 1 + rng.IntN(30)
		l := randomLevel(rng, n)
		pulling := trial%2 == 0
		before, want := slices.Clone(l.Seen), slices.Clone(l.Seen)
		var list, wantKept, wantChanged []int32
		for v := range int32(n) {
			list = append(list, v)
			for _, w := range l.Neighbors[l.Offsets[v]:l.Offsets[v+1]] {
				if pulling {
					want[v].Add(&before[w])
				} else {
					want[w].Add(&before[v])
				}
			}
		}
		for _, v := range list {
			if before[v] != full {
				wantKept = append(wantKept, v)
			}
			if before[v] != want[v] {
				wantChanged = append(wantChanged, v)
			}
		}

		got, changed := l.Seen, make([]int32, n+1)
		if pulling {
			kept, count := l.Pull(list, changed)
			got, changed = l.Next, changed[:count]
			if !slices.Equal(list[:kept], wantKept) {
				t.Fatalf("trial %d: kept %v, want %v", trial, list[:kept], wantKept)
			}
		} else {
			changed = l.Push(list, changed)
			slices.Sort(changed)
		}
		if !slices.Equal(got, want) || !slices.Equal(changed, wantChanged) || slices.Max(l.Queued) != 0 {
			t.Fatalf("trial %d: wrong masks or queue, or changed %v is not %v", trial, changed, wantChanged)
		}
		for _, plane := range l.Planes {
			for v := range n {
				for i := range plane[v] {
					if plane[v][i] != want[v][i]&^before[v][i] {
						t.Fatalf("trial %d: wrong plane at vertex %d", trial, v)
					}
				}
			}
		}
	}
}

func testWithin(t *testing.T) {
	rng := newRand()
	for trial := range 200 {
		p := randomPlanes(rng, 3, 2+rng.IntN(9))
		lanes := []int{0, 1, rng.IntN(Lanes), Lanes}[trial%4]
		var low, high [Lanes]int
		for lane := range Lanes {
			low[lane], high[lane] = rng.IntN(4+1<<p.Count)-2, rng.IntN(4+1<<p.Count)-2
		}
		var got Mask
		found := p.Within(&got, 1, p.Limits(lanes, func(lane int) (int, int) { return low[lane], high[lane] }))
		for lane := range Lanes {
			if d := p.At(1, lane); has(&got, lane) != (lane < lanes && low[lane] <= d && d <= high[lane]) {
				t.Fatalf("lane %d of %d: %d against [%d, %d]", lane, lanes, d, low[lane], high[lane])
			}
		}
		if found != (got.Count() > 0) {
			t.Fatalf("found = %v with %d lanes", found, got.Count())
		}
	}
}

func testOverlapping(t *testing.T) {
	rng := newRand()
	for range 200 {
		m, masks := randomMasks(rng, 1)[0], make([]Mask, rng.IntN(30))
		var pairs, want []Pair
		for _, v := range rng.Perm(len(masks)) {
			lane, p := rng.IntN(Lanes), Pair{int32(v), rng.Int32()}
			masks[v].Set(lane)
			if pairs = append(pairs, p); has(&m, lane) {
				want = append(want, p)
			}
		}
		if got := m.Overlapping(masks, pairs, make([]Pair, len(pairs))); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

func testNearest(t *testing.T) {
	rng := newRand()
	for range 200 {
		p := randomPlanes(rng, 3, 2+rng.IntN(9))
		var lanes Mask
		want := 1 << p.Count
		for range 1 + rng.IntN(6) {
			lane := rng.IntN(Lanes)
			lanes.Set(lane)
			want = min(want, p.At(1, lane))
		}
		if got := p.Nearest(1, &lanes); got != want {
			t.Fatalf("got %d, want %d", got, want)
		}
	}
}

func testKeepFarthest(t *testing.T) {
	rng := newRand()
	const n = 40
	others := make([]int32, n-1)
	for i := range others {
		others[i] = int32(i + 1)
	}
	for range 200 {
		p := randomPlanes(rng, n, 3)
		split := rng.IntN(3)
		dominators, neighbors := others[:split], others[split:][:rng.IntN(n-3)]
		start := randomMasks(rng, 1)[0]
		got := start
		found := p.KeepFarthest(&got, 0, neighbors, dominators)
		for lane := range Lanes {
			ahead := func(steps int) func(int32) bool {
				return func(w int32) bool { return p.At(int(w), lane)%4 == (p.At(0, lane)+steps)%4 }
			}
			want := has(&start, lane) && !slices.ContainsFunc(neighbors, ahead(1)) && !slices.ContainsFunc(dominators, ahead(0))
			if has(&got, lane) != want {
				t.Fatalf("lane %d: want %v", lane, want)
			}
		}
		if found != (got.Count() > 0) {
			t.Fatalf("found = %v with %d lanes", found, got.Count())
		}
	}
}

func testTranspose(t *testing.T) {
	before := [64]Mask(randomMasks(newRand(), 64))
	after := before
	Transpose(&after)
	for row := range 64 {
		for lane := range Lanes {
			if has(&after[lane%64], lane/64*64+row) != has(&before[row], lane) {
				t.Fatalf("row %d, lane %d", row, lane)
			}
		}
	}
}

// longestIn is the largest distance of which a cell holds two.
func longestIn[T Cell]() int { return int(^T(0) / 2) }

func testExpand[T Cell](t *testing.T) {
	rng := newRand()
	for count := 2; 1<<count-1 <= longestIn[T](); count++ {
		const stride, untouched = 70, 99
		p, words := randomPlanes(rng, 3, count), 1+rng.IntN(8)
		dst := slices.Repeat([]T{untouched}, 8*stride)
		Expand(dst, stride, words, p, 2)
		for i, got := range dst {
			want := untouched
			if i/stride < words && i%stride < 64 {
				want = p.At(2, i/stride*64+i%stride)
			}
			if int(got) != want {
				t.Fatalf("%d planes, cell %d = %d, want %d", count, i, got, want)
			}
		}
	}
}

// randomRow has garbage in its slack, which the kernels must ignore.
func randomRow[T Cell](rng *rand.Rand, n, longest int) []T {
	row := make([]T, n+RowSlack)
	for i := range row {
		row[i] = T(rng.IntN(longest + 1))
	}
	return row[:n]
}

func testFourth[T Cell](t *testing.T) {
	rng := newRand()
	for trial := range 400 {
		n, longest := 1+rng.IntN(200), []int{5, longestIn[T]()}[trial%2]
		sides := randomRow[T](rng, 3, longest)
		tri := Triangle[T]{randomRow[T](rng, n, longest), randomRow[T](rng, n, longest), randomRow[T](rng, n, longest), sides[0], sides[1], sides[2]}
		gaps := make([]int, n)
		for d := range gaps {
			sums := []T{tri.AB + tri.C[d], tri.AC + tri.B[d], tri.BC + tri.A[d]}
			slices.Sort(sums)
			gaps[d] = int(sums[2] - sums[1])
		}
		best := slices.Max(gaps)
		if d, gap := tri.BestFourth(0); gap != best || d != slices.Index(gaps, best) {
			t.Fatalf("BestFourth = %d, %d; gaps %v", d, gap, gaps)
		}
		from, atLeast := rng.IntN(n+1), rng.IntN(best+2)
		want := slices.IndexFunc(gaps[from:], func(gap int) bool { return gap >= atLeast })
		if want >= 0 {
			want += from
		}
		if got := tri.Fourth(from, atLeast); got != want {
			t.Fatalf("Fourth(%d, %d) = %d; gaps %v", from, atLeast, got, gaps)
		}
		if got := tri.Fourth(0, 2*longestIn[T]()+2); got != -1 {
			t.Fatalf("a threshold too wide for a cell found %d", got)
		}
	}
}

func testBetween[T Cell](t *testing.T) {
	rng := newRand()
	for trial := range 400 {
		n, longest := 1+rng.IntN(200), []int{5, longestIn[T]()}[trial%2]
		a, b, limit := randomRow[T](rng, n, longest), randomRow[T](rng, n, longest), randomRow[T](rng, n, 2*longest)
		spread := rng.IntN(longest)
		var want []int
		for c := range n {
			if x, y := int(a[c]), int(b[c]); x+y <= int(limit[c]) && x-y <= spread && y-x <= spread {
				want = append(want, c)
			}
		}
		dst := slices.Repeat([]uint64{^uint64(0)}, (n+63)/64)
		Between(dst, a, b, limit, T(spread))
		if got := slices.Collect(Bits(dst)); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}
