package diameter

import (
	"testing"

	"github.com/hyptool/hyptool/gromov/internal/blocks"
	"github.com/hyptool/hyptool/gromov/internal/searchtest"
	"github.com/hyptool/hyptool/internal/system/parallel"
	"github.com/hyptool/hyptool/internal/testkit/graphtest"
)

func TestComponentMatchesAllPairs(t *testing.T) {
	team := parallel.NewTeam(2)
	for c := range graphtest.Cases(1000, 120) {
		d, tuning := blocks.Split(blocks.Subgraph{Graph: c.Graph}, team), searchtest.LowTuning(c.Rand)
		ctx, stopped := t.Context(), c.Seed%4 == 0
		if stopped {
			ctx = searchtest.EndAfter(c.Rand.IntN(60))
		}
		component := Start(ctx, d, d.Components[0], c.Graph.Vertices())
		component.Finish(ctx, team, int64(c.Seed%3)<<20, &tuning)
		got, settled := component.Value()
		if want := graphtest.Distances(c.Graph).Diameter(); settled && got != want || !settled && !stopped {
			t.Fatalf("seed %d: diameter %d, settled %v, want %d", c.Seed, got, settled, want)
		}
	}
}

func TestSweepsFindTheLongestSpan(t *testing.T) {
	team := parallel.NewTeam(2)
	for c := range graphtest.Cases(1000, 60) {
		weight, want := make([]int32, c.Graph.Vertices()), 0
		for u, row := range graphtest.Distances(c.Graph) {
			weight[u] = c.Rand.Int32N(int32(1 + c.Seed%5))
			for v, distance := range row[:u] {
				want = max(want, int(weight[u]+weight[v])+distance)
			}
		}
		s := NewSearch(c.Graph, weight, 0)
		s.Narrow(t.Context(), 1+c.Rand.IntN(3))
		if s.Lower > want || s.Upper < want {
			t.Fatalf("seed %d: bounds %d to %d exclude %d", c.Seed, s.Lower, s.Upper, want)
		}
		s.sweepOpen(t.Context(), team, 1<<30, 1+c.Rand.IntN(9))
		if s.Lower != want || s.Upper != want {
			t.Fatalf("seed %d: got %d to %d, want %d", c.Seed, s.Lower, s.Upper, want)
		}
	}
}
