package coarse

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hyptool/hyptool/gromov/internal/dense"
	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/gromov/internal/searchtest"
	"github.com/hyptool/hyptool/gromov/internal/shortcuts"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/system/parallel"
	"github.com/hyptool/hyptool/internal/testkit/graphtest"
)

func mustSolve(t *testing.T) func(context.Context, *search.Problem) {
	return func(ctx context.Context, p *search.Problem) {
		if err := NewTerrain(ctx, p).Solve(ctx, p, nil); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAgainstBruteForce(t *testing.T) {
	t.Run("small", func(t *testing.T) { searchtest.Check(t, 400, 48, mustSolve(t)) })
	t.Run("parts", func(t *testing.T) { searchtest.CheckParts(t, 200, 40, mustSolve(t)) })
	t.Run("several strips", func(t *testing.T) { searchtest.Check(t, 16, 160, mustSolve(t)) })
}

// wideCases yields graphs large enough for several levels, and too large for brute force.
func wideCases(count int, each func(c graphtest.Case, diameter int)) {
	for c := range graphtest.Cases(count, 4) {
		c.Graph = graphtest.Wide(c.Rand, 200+c.Rand.IntN(700))
		each(c, graphtest.Distances(c.Graph).Diameter())
	}
}

func denseValue(t *testing.T, g adjacency.Graph, diameter int) int {
	tuning := search.DefaultTuning()
	p := &search.Problem{
		Graph: g, Bounds: search.Bounds{Upper: diameter}, Diameter: search.Range{Upper: diameter},
		Team: parallel.NewTeam(1), Memory: 1 << 30, Tuning: &tuning,
	}
	dense.Solve[uint16](t.Context(), p)
	return p.Best.Value
}

func TestAgainstTheDenseSolverOnAnyThreads(t *testing.T) {
	count := 30
	if testing.Short() {
		count = 6
	}
	wideCases(count, func(c graphtest.Case, diameter int) {
		want, p := denseValue(t, c.Graph, diameter), searchtest.Problem(c, diameter)
		p.Tuning.ShortDiameter, p.Tuning.RowsInPart = search.DefaultTuning().ShortDiameter, 8*p.Tuning.RowsInPart
		// Without guesses, only a bound that is close makes the levels prune.
		p.Best.Value = max(0, want-1-c.Rand.IntN(3))
		var found []search.Candidate
		for _, threads := range []int{1, 3} {
			q := *p
			q.Team, q.Changed = parallel.NewTeam(threads), func() {
				if max(q.Upper, q.Best.Value) < want {
					t.Fatalf("seed %d: the bound %d excludes %d", c.Seed, q.Upper, want)
				}
			}
			mustSolve(t)(t.Context(), &q)
			found = append(found, q.Best)
		}
		if best := found[0]; best != found[1] || best.Value != want || want > 0 && graphtest.Value(c.Graph, best.Quad) != want {
			t.Fatalf("seed %d, %+v: found %v, want %d", c.Seed, *p.Tuning, found, want)
		}
	})
}

func TestShortMemoryLeavesProvenBounds(t *testing.T) {
	narrowed := 0
	wideCases(10, func(c graphtest.Case, diameter int) {
		want, p := denseValue(t, c.Graph, diameter), searchtest.Problem(c, diameter)
		p.Memory, p.Tuning.NoGuessing = int64(100_000+400*c.Graph.Vertices()), false
		before := p.Upper
		err := NewTerrain(t.Context(), p).Solve(t.Context(), p, nil)
		if p.Best.Value > want || max(p.Upper, p.Best.Value) < want || !p.Settled() && !errors.Is(err, fault.ErrMemoryLimit) {
			t.Fatalf("seed %d: bounds %d to %d and error %v, want %d", c.Seed, p.Best.Value, p.Upper, err, want)
		}
		if err != nil && p.Upper < before {
			narrowed++
		}
	})
	if narrowed == 0 {
		t.Error("no search ran short of memory after a level")
	}
}

func TestCoversHoldEachLiveVertexOnce(t *testing.T) {
	wideCases(10, func(c graphtest.Case, _ int) {
		m, coverer := graphtest.Distances(c.Graph), newCoverer(c.Graph, 0)
		old := coverer.whole()
		for _, radius := range []int{7, 4, 2, 1, 0} {
			fresh, overlaps := coverer.refine(old, radius)
			if !slices.Equal(slices.Sorted(slices.Values(fresh.live)), slices.Sorted(slices.Values(old.live))) || fresh.widest() > radius {
				t.Fatalf("seed %d, radius %d: other vertices, or too wide", c.Seed, radius)
			}
			for i, v := range fresh.live {
				ball, former := fresh.ball[i], old.ball[slices.Index(old.live, v)]
				if m[v][fresh.centers[ball]] > int(fresh.radii[ball]) || !slices.Contains(overlaps[ball], former) {
					t.Fatalf("seed %d, radius %d: vertex %d is misplaced", c.Seed, radius, v)
				}
			}
			old, _ = occupied(parallel.NewTeam(1), fresh, randomPairs(c.Rand, len(fresh.centers), len(fresh.centers)))
		}
	})
}

func randomPairs(rng *rand.Rand, balls, pairs int) *pairSet {
	s := newPairSet(balls, balls)
	for range pairs {
		a, b := rng.IntN(balls), rng.IntN(balls)
		s.add(a, b)
		s.add(b, a)
	}
	return s
}

func TestRegroupedPairs(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, size := range [][2]int{{1, 1}, {70, 600}, {530, 65}, {1100, 520}} {
		old, lists := randomPairs(rng, size[0], 9*size[0]), make([][]int32, size[1])
		for i := range 2 * len(lists) {
			list := &lists[rng.IntN(len(lists))]
			*list = append(*list, int32(i%old.rows))
		}
		got := old.regrouped(parallel.NewTeam(2), lists)
		for x := range lists {
			for y := range lists {
				want := slices.ContainsFunc(lists[x], func(a int32) bool {
					return slices.ContainsFunc(lists[y], func(b int32) bool { return old.has(int(a), int(b)) })
				})
				if got.has(x, y) != want {
					t.Fatalf("%v: pair %d, %d is not %v", size, x, y, want)
				}
			}
		}
	}
}

func TestPruningKeepsEveryCrossedPair(t *testing.T) {
	wideCases(12, func(c graphtest.Case, diameter int) {
		p := searchtest.Problem(c, diameter)
		s := &solver[uint16]{Problem: p, memory: p.Memory, ground: hops[uint16]{p, shortcuts.New(t.Context(), c.Graph, 1<<20, 1<<20)}}
		coverer := newCoverer(c.Graph, 0)
		balls, _ := coverer.refine(coverer.whole(), 1+c.Rand.IntN(2))
		l, err := s.newLevel(balls)
		if err != nil {
			t.Fatal(err)
		}
		m, n, target := graphtest.Distances(c.Graph), len(balls.centers), 5+c.Rand.IntN(diameter)
		l.pairs = randomPairs(c.Rand, n, 1500)
		l.measure(t.Context(), &s.distances, &s.detours)
		l.dropShort(target)
		var pairs [][2]int
		for a, b := range l.pairs.at(indexes(simd.Count(l.pairs.words))) {
			pairs = append(pairs, [2]int{a, b})
		}
		l.prune(t.Context(), target)

		distance := func(x, y int) int { return m[balls.centers[x]][balls.centers[y]] }
		padded := func(p [2]int) int { return distance(p[0], p[1]) + 2*int(balls.radii[p[0]]+balls.radii[p[1]]) }
		for _, x := range pairs {
			for _, y := range pairs {
				sides := max(distance(x[0], y[0])+distance(x[1], y[1]), distance(x[0], y[1])+distance(x[1], y[0]))
				if padded(x)+padded(y)-sides >= target && !l.pairs.has(x[0], x[1]) {
					t.Fatalf("seed %d: %v was dropped, but %v crosses it", c.Seed, x, y)
				}
			}
		}
	})
}

func indexes(n int) (all []int) {
	for i := range n {
		all = append(all, i)
	}
	return all
}

// The lists must find a quadruple by themselves, with no climb and no table to fall back on.
func TestListsFindTheBestQuadruple(t *testing.T) {
	crossed := 0
	for c := range graphtest.Cases(300, 50) {
		m := graphtest.Distances(c.Graph)
		p, want := searchtest.Problem(c, m.Diameter()), m.Best()
		p.Best.Value = max(0, want-1-c.Rand.IntN(2))
		terrain := NewTerrain(t.Context(), p)
		s := &solver[uint16]{Problem: p, memory: p.Memory, network: terrain.Network, ends: p.Ends(t.Context())}
		s.cover, _ = terrain.coverer.refine(terrain.coverer.whole(), c.Rand.IntN(3))
		s.pairs = allPairs(len(s.cover.centers))
		if !s.newSparse(t.Context()).cross(t.Context()) {
			continue
		}
		crossed++
		if !p.Settled() || p.Best.Value != want || want > 0 && graphtest.Value(c.Graph, p.Best.Quad) != want {
			t.Fatalf("seed %d: found %v up to %d, want %d", c.Seed, p.Best, p.Upper, want)
		}
	}
	if crossed < 250 {
		t.Errorf("only %d searches had few enough triples", crossed)
	}
}
