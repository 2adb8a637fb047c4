package divide

import (
	"context"
	"slices"
	"testing"

	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/gromov/internal/searchtest"
	"github.com/hyptool/hyptool/gromov/internal/shortcuts"
	"github.com/hyptool/hyptool/internal/testkit/graphtest"
)

// The solver of the parts finds nothing here, so that every rule works at the same target throughout.
func TestSomePartHoldsTheFirstQuadruple(t *testing.T) {
	divided, onlyAcross := 0, 0
	for c := range graphtest.Cases(800, 36) {
		if c.Seed%2 == 0 {
			c.Graph = graphtest.Glued(c.Rand, 12+c.Rand.IntN(24), 10)
		}
		m := graphtest.Distances(c.Graph)
		first, p := searchtest.First(m), searchtest.Problem(c, m.Diameter())
		if first.Value == 0 {
			continue
		}
		p.Best.Value = max(0, first.Value-1-c.Rand.IntN(2))
		p.Tuning.CutVertices = 1 + c.Rand.IntN(6)
		network := shortcuts.New(t.Context(), c.Graph, p.Tuning.EliminationSteps*int64(len(m)), p.Memory)
		var holds []bool
		Solve(t.Context(), p, Tools{
			Network: func() *shortcuts.Network[int32] { return network },
			Solve: func(_ context.Context, part *search.Problem) error {
				isMissing := func(v int32) bool { return !slices.Contains(part.Corners, v) }
				holds = append(holds, !slices.ContainsFunc(first.Quad[:], isMissing))
				return nil
			},
		})
		if !p.Settled() {
			continue
		}
		divided++
		switch slices.Index(holds, true) {
		case -1:
			t.Fatalf("seed %d: none of %d parts holds %v", c.Seed, len(holds), first)
		case len(holds) - 1:
			onlyAcross++
		}
	}
	if divided < 350 || onlyAcross < 25 {
		t.Errorf("only %d graphs were divided, and %d needed their last part", divided, onlyAcross)
	}
}

func TestARingIsNotWorthDividing(t *testing.T) {
	for c := range graphtest.Cases(1, 4) {
		c.Graph = graphtest.Cycle(200).Graph()
		p := searchtest.Problem(c, 100)
		p.Tuning.CutVertices, p.Tuning.CutGain = 8, search.DefaultTuning().CutGain
		Solve(t.Context(), p, Tools{
			Network: func() *shortcuts.Network[int32] { return shortcuts.New(t.Context(), c.Graph, 1<<20, 1<<20) },
			Solve:   func(context.Context, *search.Problem) error { return nil },
		})
		if p.Settled() {
			t.Error("the ring was divided")
		}
	}
}
