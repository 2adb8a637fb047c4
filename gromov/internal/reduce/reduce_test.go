package reduce

import (
	"slices"
	"testing"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/graph/sweep"
	"github.com/hyptool/hyptool/internal/system/parallel"
	"github.com/hyptool/hyptool/internal/testkit/graphtest"
)

func alone(mark func(adjacency.Graph, []bool)) Rule {
	return func(g adjacency.Graph) []bool {
		removed := make([]bool, g.Vertices())
		mark(g, removed)
		return removed
	}
}

func TestEachDeletionRuleKeepsWhatItPromises(t *testing.T) {
	for name, test := range map[string]struct {
		rule Rule
		lost int
	}{
		"twins":    {alone(func(g adjacency.Graph, removed []bool) { markTwins(g, 1, removed) }), Lost},
		"shadowed": {alone(markShadowed), Lost},
		"Lossy":    {Lossy, Lost},
		"Lossless": {Lossless, 0},
	} {
		t.Run(name, func(t *testing.T) {
			fired := 0
			for c := range graphtest.Cases(1500, 22) {
				removed := test.rule(c.Graph)
				if !slices.Contains(removed, true) {
					continue
				}
				fired++
				rest, labels := graphtest.Without(c.Graph, removed)
				before, after := graphtest.Distances(c.Graph), graphtest.Distances(rest)
				for u, row := range after {
					for v, distance := range row {
						if distance != before[labels[u]][labels[v]] {
							t.Fatalf("seed %d: a distance changed", c.Seed)
						}
					}
				}
				if max(after.Best(), test.lost) != max(before.Best(), test.lost) {
					t.Fatalf("seed %d: value %d became %d", c.Seed, before.Best(), after.Best())
				}
			}
			if fired < 100 {
				t.Errorf("the rule applied to only %d graphs", fired)
			}
		})
	}
}

func TestEveryTwinIsFound(t *testing.T) {
	for c := range graphtest.Cases(300, 22) {
		g := c.Graph
		removed := make([]bool, g.Vertices())
		markTwins(g, 1, removed)
		for v := range int32(g.Vertices()) {
			hasTwin := false
			for u := range v {
				same := true
				for w := range int32(g.Vertices()) {
					same = same && (w == u || w == v || g.Adjacent(u, w) == g.Adjacent(v, w))
				}
				hasTwin = hasTwin || same
			}
			if removed[v] != hasTwin {
				t.Fatalf("seed %d: vertex %d removed: %v", c.Seed, v, removed[v])
			}
		}
	}
}

func TestSomeBestQuadrupleHasAllItsEndsKept(t *testing.T) {
	team, dominated := parallel.NewTeam(1), 0
	for c := range graphtest.Cases(1500, 24) {
		m, n := graphtest.Distances(c.Graph), c.Graph.Vertices()
		ends, s := NewEnds(t.Context(), c.Graph, team), sweep.New(c.Graph, m.Diameter(), team)
		s.Run(t.Context(), adjacency.Identity(n))
		kept, limits := make([]simd.Mask, n), s.Limits(n, func(int) (int, int) { return 1, n })
		for v := range kept {
			ends.Keep(&kept[v], &s.Planes, int32(v), limits)
			dominated += int(ends.counts[v])
		}
		mutual := func(a, b int32) bool { return (kept[a][0]>>b)&(kept[b][0]>>a)&1 == 1 }

		best := m.Best()
		found := best == 0
		for q := range m.Reaching(max(best, 1)) {
			found = found || mutual(q[0], q[1]) && mutual(q[2], q[3])
		}
		if !found {
			t.Fatalf("seed %d: every quadruple of value %d was pruned", c.Seed, best)
		}
	}
	if dominated < 1000 {
		t.Errorf("only %d dominators were found", dominated)
	}
}
