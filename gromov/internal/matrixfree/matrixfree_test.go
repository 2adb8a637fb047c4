package matrixfree

import (
	"context"
	"slices"
	"testing"

	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/gromov/internal/searchtest"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/graph/sweep"
	"github.com/hyptool/hyptool/internal/system/parallel"
	"github.com/hyptool/hyptool/internal/testkit/graphtest"
)

func check[T simd.Cell](count, most int) func(*testing.T) {
	return func(t *testing.T) {
		searchtest.Check(t, count, most, func(ctx context.Context, p *search.Problem) {
			if most > 50 {
				p.Tuning.Batch = max(p.Tuning.Batch, 70)
				p.Tuning.MaxPairs, p.Tuning.MaxRows = max(p.Tuning.MaxPairs, 500), max(p.Tuning.MaxRows, 70)
			}
			if err := Solve[T](ctx, p, false); err != nil {
				t.Fatal(err)
			}
		})
	}
}

func TestAgainstBruteForce(t *testing.T) {
	t.Run("8 bits", check[uint8](500, 32))
	t.Run("16 bits", check[uint16](100, 32))
	t.Run("32 bits", check[uint32](100, 32))
	t.Run("parts", func(t *testing.T) {
		searchtest.CheckParts(t, 200, 32, func(ctx context.Context, p *search.Problem) {
			if err := Solve[uint8](ctx, p, false); err != nil {
				t.Fatal(err)
			}
		})
	})
	t.Run("several vectors", check[uint8](20, 150))
}

// eachRound prepares a round for every target up to the answer, with all its pairs
// in one group.
func eachRound(t *testing.T, test func(c graphtest.Case, m graphtest.Matrix, s *solver[uint8], list *listing)) {
	t.Helper()
	for c := range graphtest.Cases(300, 26) {
		m := graphtest.Distances(c.Graph)
		p := searchtest.Problem(c, m.Diameter())
		p.Tuning.MaxPairs = 1 << 20
		p.Tuning.NoGuessing = true
		s, err := newSolver[uint8](p, false)
		if err != nil {
			t.Fatal(err)
		}
		s.survey(t.Context())
		for target := range m.Best() {
			list := s.newListing(t.Context(), target+1)
			if !list.start(t.Context(), 1<<20) {
				t.Fatalf("seed %d: the pairs did not fit", c.Seed)
			}
			test(c, m, s, list)
		}
	}
}

func TestPotentialsHoldOnAllPairs(t *testing.T) {
	eachRound(t, func(c graphtest.Case, m graphtest.Matrix, s *solver[uint8], _ *listing) {
		for i, p := range s.potentials {
			for x, row := range m {
				for y, distance := range row {
					if int(p.depth[x]+p.depth[y]) < 2*distance {
						t.Fatalf("seed %d: potential %d fails on %d, %d", c.Seed, i, x, y)
					}
				}
			}
		}
	})
}

func unordered(a, b int32) [2]int32 { return [2]int32{min(a, b), max(a, b)} }

type listedPair struct{ a, b, length int32 }

func pairsOf(list *listing) (pairs []listedPair) {
	for _, s := range list.held {
		for _, p := range s.pairs {
			pairs = append(pairs, listedPair{s.a, p.Vertex, p.Length})
		}
	}
	return pairs
}

func listed(list *listing) map[[2]int32]int {
	times := map[[2]int32]int{}
	for _, p := range pairsOf(list) {
		times[unordered(p.a, p.b)]++
	}
	return times
}

func TestListingHoldsABestQuadrupleAndNoPairTwice(t *testing.T) {
	eachRound(t, func(c graphtest.Case, m graphtest.Matrix, _ *solver[uint8], list *listing) {
		times, found := listed(list), false
		for _, p := range pairsOf(list) {
			if int(p.length) != m[p.a][p.b] || int(p.length) < list.target || times[unordered(p.a, p.b)] != 1 {
				t.Fatalf("seed %d: bad pair %v", c.Seed, p)
			}
		}
		for q := range m.Reaching(m.Best()) {
			found = found || times[unordered(q[0], q[1])]+times[unordered(q[2], q[3])] == 2
		}
		if !found {
			t.Fatalf("seed %d: no best quadruple is listed at target %d", c.Seed, list.target)
		}
	})
}

// canBeDiagonal applies the rules of reduce.Ends to both ends of a pair.
func canBeDiagonal(m graphtest.Matrix, s *solver[uint8], pair [2]int32) bool {
	for end, b := range pair {
		row := m[pair[1-end]]
		if slices.ContainsFunc(s.Graph.Neighbors(b), func(w int32) bool { return row[w] > row[b] }) ||
			slices.ContainsFunc(s.ends.Dominators(b), func(w int32) bool { return row[w] == row[b] }) {
			return false
		}
	}
	return true
}

func TestTestingCentresDropsOnlyWhatCannotBeADiagonal(t *testing.T) {
	dropped := 0
	eachRound(t, func(c graphtest.Case, m graphtest.Matrix, s *solver[uint8], list *listing) {
		before := list.held.pairs()
		list.testCentres(t.Context())
		dropped += before - list.held.pairs()
		times := listed(list)
		for a := range int32(len(m)) {
			for b := range a {
				if pair := unordered(a, b); m[a][b] >= list.target && canBeDiagonal(m, s, pair) && times[pair] != 1 {
					t.Fatalf("seed %d, target %d: %v is not listed", c.Seed, list.target, pair)
				}
			}
		}
	})
	if dropped < 100 {
		t.Errorf("only %d pairs were dropped", dropped)
	}
}

// With over simd.Lanes vertices there are several batches of sources, and not all vertices are hubs.
func TestDetoursKeepTheLaterEndOfEveryLongPair(t *testing.T) {
	searchtest.SplitSweeps(t)
	dropped := 0
	for c := range graphtest.Cases(30, 1200) {
		m, team := graphtest.Distances(c.Graph), parallel.NewTeam(1+c.Seed%3)
		order := adjacency.Identity(len(m))
		c.Rand.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
		hubs := sweep.New(c.Graph, m.Diameter(), team)
		hubs.Run(t.Context(), adjacency.Identity(1+c.Rand.IntN(min(len(m), simd.Lanes))))
		target, others := max(1, m.Diameter()-c.Rand.IntN(4)), c.Rand.IntN(1+len(m)/4)
		kept := withLongPairs(t.Context(), team, &hubs.Planes, target, order[others:], order[:others])
		for i := others; i < len(order); i++ {
			if slices.Contains(kept, order[i]) {
				continue
			}
			dropped++
			if slices.ContainsFunc(order[:i], func(y int32) bool { return m[order[i]][y] >= target }) {
				t.Fatalf("seed %d, target %d: %d was dropped", c.Seed, target, order[i])
			}
		}
	}
	if dropped < 100 {
		t.Errorf("only %d sources were dropped", dropped)
	}
}

func TestTightenedPotentialHoldsOnTheList(t *testing.T) {
	eachRound(t, func(c graphtest.Case, _ graphtest.Matrix, _ *solver[uint8], list *listing) {
		for target := list.target; target < list.target+2; target++ {
			tight := tighten(t.Context(), list, target)
			for _, p := range pairsOf(list) {
				if int(p.length) >= target && (tight.depth[p.a]+tight.depth[p.b] < 2*p.length || min(tight.longest[p.a], tight.longest[p.b]) < p.length) {
					t.Fatalf("seed %d, target %d: pair %v is not covered", c.Seed, target, p)
				}
			}
		}
	})
}

func TestEveryPossibleQuadrupleLeavesATriple(t *testing.T) {
	eachRound(t, func(c graphtest.Case, m graphtest.Matrix, s *solver[uint8], list *listing) {
		defer func(old int) { depthClasses = old }(depthClasses)
		depthClasses = 1 + c.Seed%12
		type corners struct {
			diagonal [2]int32
			apex     int32
		}
		kept := map[corners]bool{}
		tight := tighten(t.Context(), list, list.target)
		if c.Seed%3 == 0 {
			tight = tight.withDepths(s.potentials[c.Rand.IntN(len(s.potentials))].depth)
		}
		apexes := s.newApexSearch(tight)
		apexes.walks = s.newWalks(list.target, c.Rand.IntN(list.target))
		apexes.take(t.Context(), list.held)
		for apexes.begin(list.apexes(t.Context(), tight)); !apexes.done(); {
			for _, found := range apexes.more(t.Context(), s.Tuning.MaxTriples) {
				kept[corners{unordered(found.a, found.b), found.c}] = true
			}
		}
		for q := range m.Reaching(list.target) {
			ab, cd := unordered(q[0], q[1]), unordered(q[2], q[3])
			if canBeDiagonal(m, s, ab) && canBeDiagonal(m, s, cd) && !kept[corners{ab, q[2]}] && !kept[corners{ab, q[3]}] && !kept[corners{cd, q[0]}] && !kept[corners{cd, q[1]}] {
				t.Fatalf("seed %d, target %d: %v was pruned", c.Seed, list.target, q)
			}
		}
	})
}

func TestEncircleReportsTrueValues(t *testing.T) {
	found := 0
	eachRound(t, func(c graphtest.Case, _ graphtest.Matrix, s *solver[uint8], list *listing) {
		best := s.encircle(t.Context(), int32(c.Rand.IntN(c.Graph.Vertices())), list.target)
		if best.Value == 0 {
			return
		}
		if found++; graphtest.Value(c.Graph, best.Quad) != best.Value {
			t.Fatalf("seed %d, target %d: %v is no witness", c.Seed, list.target, best)
		}
	})
	if found < 100 {
		t.Errorf("only %d guesses found anything", found)
	}
}

// A resumed search has another cache than a plain one, and must give the same witness.
func TestFinishingDoesNotDependOnTheCache(t *testing.T) {
	eachRound(t, func(c graphtest.Case, _ graphtest.Matrix, s *solver[uint8], list *listing) {
		n := c.Graph.Vertices()
		triples := make([]triple, 100)
		for i := range triples {
			triples[i] = triple{int32(c.Rand.IntN(n)), int32(c.Rand.IntN(n)), int32(c.Rand.IntN(n))}
		}
		var found [2]search.Candidate
		for i, capacity := range []int{3, n} {
			s.rows = newRowCache[uint8](n, capacity)
			found[i] = s.finish(t.Context(), triples, search.Candidate{}, list.target)
		}
		if found[0] != found[1] {
			t.Fatalf("seed %d, target %d: %v with a small cache, %v with a large one", c.Seed, list.target, found[0], found[1])
		}
	})
}
