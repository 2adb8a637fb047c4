package matrixfree

import (
	"context"

	"github.com/hyptool/hyptool/gromov/internal/reduce"
	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/graph/sweep"
)

// beyond asks whether an apex has a fourth corner on the far side of a vertex. With
//
//	E(v,c) = min over c's diagonals cd of (vd − cd),
//
// h ≥ t needs ac + E(b,c) ≤ ab − t, and the same with a and b exchanged. This drops
// nearly all triples where the graph has chains of communities far from its core. The
// apex lemma is weak there: deep vertices of one chain are near each other by any potential.
type beyond struct {
	// sweeper holds E(v,c) + longest in the lane of c.
	sweeper *sweep.Sweeper
	ends    *reduce.Ends
	longest int
	// lanes has the apexes that have a diagonal.
	lanes simd.Mask
}

// beyondDiameter bounds what beyond's sweeper holds.
func beyondDiameter(diameter int) int { return 2*diameter + 1 }

// measure finds E for the apexes of a sweep. It is one more sweep, in which each d starts the later,
// the shorter cd is. The diagonals are those that reduce.Ends keeps at d, and the potential allows.
func (b *beyond) measure(ctx context.Context, t *tightened, from *sweep.Sweeper, apexes []int32) {
	b.longest = t.target
	deepest := 0
	for _, c := range apexes {
		deepest = max(deepest, int(t.depth[c]))
		b.longest = max(b.longest, int(t.longest[c]))
	}
	ofLength := make([]simd.Limits, b.longest-t.target+1)
	for delay := range ofLength {
		cd := b.longest - delay
		ofLength[delay] = from.Limits(len(apexes), func(lane int) (int, int) { return cd, min(cd, int(t.longest[apexes[lane]])) })
	}
	b.lanes = b.sweeper.RunStaggered(ctx, len(ofLength), func(lanes *simd.Mask, d, delay int) bool {
		cd := b.longest - delay
		return int(t.longest[d]) >= cd && int(t.depth[d])+deepest >= 2*cd &&
			b.ends.Keep(lanes, &from.Planes, int32(d), ofLength[delay])
	})
}

// at returns E(v,c), for one of the lanes.
func (b *beyond) at(v int32, lane int) int { return b.sweeper.At(int(v), lane) - b.longest }
