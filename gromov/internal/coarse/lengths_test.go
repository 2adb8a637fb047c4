package coarse

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/gromov/internal/searchtest"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/testkit/graphtest"
)

// withLengths returns lengths that tie, nearly tie or differ widely, and the distances by
// Floyd and Warshall.
func withLengths(rng *rand.Rand, g adjacency.Graph) (lengths []int64, distances [][]int) {
	length := []func() int{
		func() int { return 1 + rng.IntN(3) },
		func() int { return 1 + rng.IntN(300) },
		func() int { return 1 + rng.IntN(1<<50) },
		func() int { return 1<<40 + rng.IntN(3) },
		func() int { return 1 << rng.IntN(50) },
	}[rng.IntN(5)]
	n := g.Vertices()
	for v := range n {
		distances = append(distances, make([]int, n))
		for w := range v {
			distances[v][w] = 1 << 60
			if g.Adjacent(int32(v), int32(w)) {
				distances[v][w] = length()
			}
			distances[w][v] = distances[v][w]
		}
	}
	for v := range int32(n) {
		for _, w := range g.Neighbors(v) {
			lengths = append(lengths, int64(distances[v][w]))
		}
	}
	for via := range n {
		for _, row := range distances {
			for w, rest := range distances[via] {
				row[w] = min(row[w], row[via]+rest)
			}
		}
	}
	return lengths, distances
}

func valueIn(d [][]int, a, b, c, e int32) int {
	return simd.Gap(d[a][b]+d[c][e], d[a][c]+d[b][e], d[a][e]+d[b][c])
}

func TestLengthsAgainstBruteForce(t *testing.T) {
	for c := range graphtest.Cases(160, 50) {
		if c.Seed%16 == 0 {
			c.Graph = graphtest.Wide(c.Rand, 70+c.Rand.IntN(70))
		}
		lengths, d := withLengths(c.Rand, c.Graph)
		want, diameter := 0, 0
		for a := range int32(len(d)) {
			for b := range a {
				diameter = max(diameter, d[a][b])
				for x := range b {
					for y := range x {
						want = max(want, valueIn(d, a, b, x, y))
					}
				}
			}
		}
		// As in searchtest.Check, and with little memory.
		for mode, known := range []int{0, max(want-1, 0), want, 0, 0, 0} {
			p, ctx := searchtest.Problem(c, diameter), t.Context()
			p.Lengths, p.Best.Value = lengths, known
			switch mode {
			case 3:
				p.Slack = c.Rand.IntN(want + 1)
			case 4:
				ctx = searchtest.EndAfter(c.Rand.IntN(1 << c.Rand.IntN(12)))
			case 5:
				p.Memory = c.Rand.Int64N(400_000)
			}
			p.Changed = func() {
				quad := p.Best.Quad
				isAttained := p.Best.Value <= known || valueIn(d, quad[0], quad[1], quad[2], quad[3]) == p.Best.Value
				if max(p.Upper, p.Best.Value) < want || !isAttained {
					t.Fatalf("seed %d, mode %d, %+v: %v to %d, want %d", c.Seed, mode, *p.Tuning, p.Best, p.Upper, want)
				}
			}
			err := SolveLengths(ctx, p)
			if mayStop := mode == 4 || mode == 5 && errors.Is(err, fault.ErrMemoryLimit); !mayStop && (err != nil || !p.Settled()) {
				t.Fatalf("seed %d, mode %d: ended with bounds %d to %d, and %v", c.Seed, mode, p.Best.Value, p.Upper, err)
			}
		}
	}
}

func TestCellsLoseNoQuadrupleThatReachesTheTarget(t *testing.T) {
	for c := range graphtest.Cases(100, 12) {
		_, d := withLengths(c.Rand, c.Graph)
		shift, cells := 1+c.Rand.IntN(1+c.Rand.IntN(50)), make([][]int, len(d))
		for v, row := range d {
			for _, distance := range row {
				cells[v] = append(cells[v], int(roundUp(uint64(distance), shift)))
			}
		}
		for range 200 {
			q := c.Rand.Perm(len(d))
			a, b, x, y := int32(q[0]), int32(q[1]), int32(q[2]), int32(q[3])
			value, rough := valueIn(d, a, b, x, y), valueIn(cells, a, b, x, y)
			if value > 0 && rough <= bestInCells(new(search.Problem), value-1, shift) {
				t.Fatalf("seed %d: %d ticks are only %d cells of 2^%d", c.Seed, value, rough, shift)
			}
		}
	}
}

func TestOutermostEndsALongestPath(t *testing.T) {
	for c := range graphtest.Cases(60, 120) {
		lengths, d := withLengths(c.Rand, c.Graph)
		among, diameter := []int32{0}, 0
		for v, row := range d[1:] {
			diameter = max(diameter, slices.Max(row))
			if c.Rand.IntN(3) > 0 {
				among = append(among, int32(v+1))
			}
		}
		reach := func(v int32) (farthest int) {
			for _, w := range among {
				farthest = max(farthest, d[v][w])
			}
			return farthest
		}
		p := searchtest.Problem(c, diameter)
		p.Lengths = lengths
		got, err := Outermost(t.Context(), p, among)
		if err != nil || slices.ContainsFunc(among, func(v int32) bool { return reach(v) > reach(got) }) {
			t.Fatalf("seed %d: vertex %d is not outermost, %v", c.Seed, got, err)
		}
	}
}
