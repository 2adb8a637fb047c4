package matrixfree

import (
	"context"
	"slices"

	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/graph/sweep"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// depthClasses is the most sets of limits made for a sweep. Tests lower it.
var depthClasses = 64

// mostSurplus is where runs stop telling surpluses apart.
const mostSurplus = 6

// run is pairs of one star to which the same masks apply.
type run struct {
	star
	// surplus is half of G(a,b), rounded up, and at most mostSurplus.
	surplus int
	// needsLonger says that the pairs are as long as an odd target, so that the other
	// diagonal must be longer: see blocks.DiameterCeiling.
	needsLonger bool
}

// appendRuns sorts the pairs of a star into runs, and leaves out the short ones.
func (t *tightened) appendRuns(runs []run, s star) []run {
	// moveUp moves to the front the pairs for which a number is positive.
	moveUp := func(pairs []simd.Pair, number func(simd.Pair) int32) (front, back []simd.Pair) {
		count := 0
		for i, p := range pairs {
			// Swapping every pair is quicker than a branch, which would often be mispredicted.
			pairs[i], pairs[count] = pairs[count], p
			count += int(uint32(-number(p)) >> 31)
		}
		return pairs[:count], pairs[count:]
	}
	target, depthA := int32(t.target), t.depth[s.a]
	long, _ := moveUp(s.pairs, func(p simd.Pair) int32 { return p.Length - target + 1 })
	var byLength [2][]simd.Pair
	byLength[0] = long
	if target%2 == 1 {
		byLength[0], byLength[1] = moveUp(long, func(p simd.Pair) int32 { return p.Length - target })
	}
	for i, pairs := range byLength {
		for surplus := 0; len(pairs) > 0; surplus++ {
			var same []simd.Pair
			if surplus < mostSurplus {
				most := int32(2 * surplus)
				same, pairs = moveUp(pairs, func(p simd.Pair) int32 { return 1 + most + 2*p.Length - depthA - t.depth[p.Vertex] })
			} else {
				same, pairs = pairs, nil
			}
			for pairs := range slices.Chunk(same, pairsInPiece) {
				runs = append(runs, run{star{s.a, pairs}, surplus, i == 1})
			}
		}
	}
	return runs
}

// match is a pair, and the lanes of the apexes that pass every lemma with it.
type match struct {
	a, b  int32
	lanes simd.Mask
}

// sides applies the lemmas to pairs and to the apexes of one sweep: first to all
// apexes at once, by masks, and then to each that is left.
type sides struct {
	*tightened
	planes *simd.Planes
	apexes []int32
	// limits are those of canBeSide, by classes of depth from the deepest up.
	limits        []simd.Limits
	deepest, step int32
	// masks[k][v] is what canBeSide gives for the surpluses 0 and 1.
	masks [2][]simd.Mask
	// beyond is nil unless the apexes have many triples.
	beyond *beyond
	// longer has the apexes with a pair longer than the target.
	longer simd.Mask
}

// limitSides returns sides that are ready for canBeSide, but have no masks yet.
func limitSides(t *tightened, sw *sweep.Sweeper, apexes []int32) *sides {
	s := &sides{tightened: t, planes: &sw.Planes, apexes: apexes, masks: sw.Scratch()}
	for lane, c := range apexes {
		if int(t.longest[c]) > t.target {
			s.longer.Set(lane)
		}
	}
	// The limits are the same for all vertices of one depth. If there are many
	// depths they are rounded up, which only lets more through.
	s.deepest = slices.Max(t.depth)
	s.step = s.deepest/int32(depthClasses) + 1
	s.limits = make([]simd.Limits, (s.deepest+mostSurplus)/s.step+1)
	for class := range s.limits {
		depth := int(s.deepest) - class*int(s.step)
		s.limits[class] = sw.Limits(len(apexes), func(lane int) (int, int) {
			return (t.target + 1) / 2, (depth + int(t.depth[apexes[lane]]) - t.target) / 2
		})
	}
	return s
}

func newSides(ctx context.Context, team *parallel.Team, t *tightened, sw *sweep.Sweeper, apexes []int32) *sides {
	s := limitSides(t, sw, apexes)
	team.Ranges(len(t.depth), sweep.Grain, func(from, to int) {
		for v := from; v < to && ctx.Err() == nil; v++ {
			if t.longest[v] > 0 {
				for surplus, masks := range s.masks {
					s.canBeSide(&masks[v], int32(v), surplus)
				}
			}
		}
	})
	return s
}

// canBeSide sets lanes to the apexes c for which vc can be a side, and reports whether
// there are any: 2·vc ≥ t by the sides lemma, and G(v,c) ≥ t + surplus by the apex lemma.
func (s *sides) canBeSide(lanes *simd.Mask, v int32, surplus int) bool {
	return s.planes.Within(lanes, int(v), s.limits[(s.deepest+int32(surplus)-s.depth[v])/s.step])
}

func (s *sides) matches(runs []run) (found []match) {
	var (
		buffer       [512]simd.Pair
		fromA, fromB simd.Mask
	)
	sieve := sieve{sides: s, a: -1}
	for _, r := range runs {
		masks := s.masks[min(r.surplus, 1)]
		fromA = masks[r.a]
		if fromA == (simd.Mask{}) || r.surplus > 1 && !s.canBeSide(&fromA, r.a, r.surplus) {
			continue
		}
		if r.needsLonger {
			fromA = fromA.And(&s.longer)
		}
		if fromA == (simd.Mask{}) {
			continue
		}
		for pairs := range slices.Chunk(r.pairs, len(buffer)) {
			for _, p := range fromA.Overlapping(masks, pairs, buffer[:]) {
				fromB = masks[p.Vertex]
				if r.surplus > 1 && !s.canBeSide(&fromB, p.Vertex, r.surplus) {
					continue
				}
				m, both := match{a: r.a, b: p.Vertex}, fromA.And(&fromB)
				if !sieve.keeps(&both, r.a, p) {
					continue
				}
				for lane := range simd.Bits(both[:]) {
					if s.admits(r.a, p, lane) {
						m.lanes.Set(lane)
					}
				}
				if m.lanes != (simd.Mask{}) {
					found = append(found, m)
				}
			}
		}
	}
	return found
}

// admits applies the lemmas to a pair and one apex c. The unknown fourth corner d
// is at its most favourable: G(c,d) = 0, f(d) = 0, and cd is c's longest pair.
func (s *sides) admits(a int32, p simd.Pair, lane int) bool {
	ab, ac, bc := int(p.Length), s.planes.At(int(a), lane), s.planes.At(int(p.Vertex), lane)
	depthA, depthB, depthC := int(s.depth[a]), int(s.depth[p.Vertex]), int(s.depth[s.apexes[lane]])
	if 2*(depthC+min(depthA-2*ac, depthB-2*bc)) < 2*s.target+depthA+depthB-2*ab {
		return false
	}
	low, high := s.otherSide(a, ab, ac, lane)
	return low <= bc && bc <= high && (s.beyond == nil || ac+s.beyond.at(p.Vertex, lane) <= ab-s.target)
}

// otherSide returns the range that bc must lie in: by the balance and excess lemmas, and by beyond.
func (s *sides) otherSide(a int32, ab, ac, lane int) (low, high int) {
	spare := ab - s.target
	high = min(ac+spare, ab-ac+2*(int(s.longest[s.apexes[lane]])-s.target))
	if s.beyond != nil {
		high = min(high, spare-s.beyond.at(a, lane))
	}
	return ac - spare, high
}
