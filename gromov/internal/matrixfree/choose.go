package matrixfree

import (
	"context"

	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/graph/sweep"
)

// choosePotential returns the tightened potential, or that of a core if a sample shows that it lets
// fewer triples through the apex lemma.
//
// Tightening makes few vertices deep by making those very deep. Around a clique of hubs, as in a
// hyperbolic random graph, that can give seventy times the triples of an even potential.
func (s *solver[T]) choosePotential(ctx context.Context, list *listing, tight *tightened) *tightened {
	// With fewer pairs a round takes hardly longer than the sample's sweep.
	if 4*list.held.pairs() < s.Tuning.PairsPerVertex*len(list.corners) {
		return tight
	}
	apexes := make([]int32, min(s.Tuning.Batch, len(list.corners)))
	for i := range apexes {
		apexes[i] = list.corners[i*len(list.corners)/len(apexes)]
	}
	best := tight
	s.pool.All(ctx, apexes, func(sw *sweep.Sweeper, _ int, _ []int32) {
		passed, sampled := limitSides(tight, sw, apexes).sampleTriples(list.held)
		// Below one triple for each pair, listing the pairs has taken longer than the triples will.
		if passed*len(list.corners) < sampled*len(apexes) {
			return
		}
		// Another potential has more deep vertices to sweep from, so it must be clearly better.
		least := passed / 2
		for _, p := range s.potentials {
			even := tight.withDepths(p.depth)
			passed, _ := limitSides(even, sw, apexes).sampleTriples(list.held)
			if passed < least {
				best, least = even, passed
			}
		}
	})
	return best
}

// withDepths takes a potential that holds on all pairs.
func (t *tightened) withDepths(depth []uint32) *tightened {
	other := *t
	other.depth = make([]int32, len(depth))
	for v, d := range depth {
		other.depth[v] = int32(d)
	}
	return &other
}

// sampleTriples counts the apexes that pass the apex lemma with each of some pairs.
func (s *sides) sampleTriples(g group) (passed, sampled int) {
	const samples = 1 << 14
	step, next := g.pairs()/samples+1, 0
	var fromA, fromB simd.Mask
	for _, star := range g {
		for ; next < len(star.pairs); next += step {
			p := star.pairs[next]
			if int(p.Length) < s.target {
				continue
			}
			sampled++
			surplus := min(mostSurplus, int(s.depth[star.a]+s.depth[p.Vertex]-2*p.Length+1)/2)
			if s.canBeSide(&fromA, star.a, surplus) && s.canBeSide(&fromB, p.Vertex, surplus) {
				both := fromA.And(&fromB)
				passed += both.Count()
			}
		}
		next -= len(star.pairs)
	}
	return passed, sampled
}
