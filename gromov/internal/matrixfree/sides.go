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

// mostSurplus is where runs stop telling surpluses apart, and mostSpare is where their order stops
// telling lengths above the target apart.
const mostSurplus, mostSpare = 6, 7

// run is pairs of one star to which the same masks apply, by falling length.
type run struct {
	star
	// surplus is half of G(a,b), rounded up, and at most mostSurplus.
	surplus int
	// needsLonger says that the pairs are as long as an odd target, so that the other
	// diagonal must be longer: see blocks.DiameterCeiling.
	needsLonger bool
}

// runSorter holds the runs of some stars, and the room to sort the next.
type runSorter struct {
	*tightened
	runs  []run
	pairs []simd.Pair
	keys  []uint8
}

// add sorts the pairs of a star into runs, and leaves out the short ones.
func (r *runSorter) add(s star) {
	const lengths = mostSpare + 1
	const shortKey = (mostSurplus + 1) * lengths
	r.pairs = append(r.pairs[:0], s.pairs...)
	r.keys = slices.Grow(r.keys[:0], len(s.pairs))[:len(s.pairs)]
	keys, depth := r.keys, r.depth
	target, depthA := int32(r.target), depth[s.a]
	// ends[key] is first a count, then the place of the key's next pair, and at last the end of its pairs.
	var ends [64]int32
	for i, p := range s.pairs {
		surplus := min((depthA+depth[p.Vertex]+1)>>1-p.Length, mostSurplus)
		key := surplus*lengths + mostSpare - min(p.Length-target, mostSpare)
		if p.Length < target {
			key = shortKey
		}
		keys[i] = uint8(key)
		ends[key]++
	}
	start := int32(0)
	for key, count := range ends {
		ends[key] = start
		start += count
	}
	for i, key := range keys {
		s.pairs[ends[key]] = r.pairs[i]
		ends[key]++
	}

	start = 0
	for surplus := range mostSurplus + 1 {
		end := ends[surplus*lengths+mostSpare]
		middle := end
		if target%2 == 1 {
			middle = ends[surplus*lengths+mostSpare-1]
		}
		r.addRuns(run{star: star{s.a, s.pairs[start:middle]}, surplus: surplus})
		r.addRuns(run{star: star{s.a, s.pairs[middle:end]}, surplus: surplus, needsLonger: true})
		start = end
	}
}

// addRuns cuts a run so that each fits in a piece.
func (r *runSorter) addRuns(whole run) {
	for pairs := range slices.Chunk(whole.pairs, pairsInPiece) {
		whole.pairs = pairs
		r.runs = append(r.runs, whole)
	}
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
	// These are nil unless the apexes have many triples. folded has the simd.Mask.Fold of each of masks.
	beyond *beyond
	walks  *walks
	folded [2][]uint32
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
			if !t.isApex(apexes[lane]) {
				return 1, 0
			}
			return (t.target + 1) / 2, (depth + int(t.depth[apexes[lane]]) - t.target) / 2
		})
	}
	return s
}

func newSides(ctx context.Context, team *parallel.Team, t *tightened, sw *sweep.Sweeper, apexes []int32) *sides {
	s := limitSides(t, sw, apexes)
	team.RangesFromBothEnds(len(t.depth), sweep.Grain, func(from, to int) {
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

// sift makes matches apply beyond, which holds these apexes, and walks, which may be nil.
func (s *sides) sift(team *parallel.Team, beyond *beyond, walks *walks) {
	s.beyond, s.walks = beyond, walks
	team.For(len(s.masks), func(surplus int) {
		s.folded[surplus] = make([]uint32, len(s.depth))
		for v := range s.folded[surplus] {
			s.folded[surplus][v] = s.masks[surplus][v].Fold()
		}
	})
}

func (s *sides) matches(runs []run) (found []match) {
	var (
		buffer       [512]simd.Pair
		fromA, fromB simd.Mask
	)
	sieve := sieve{sides: s, a: -1}
	for _, r := range runs {
		masks := s.masks[min(r.surplus, 1)]
		for pairs := range slices.Chunk(sieve.narrow(&fromA, r), len(buffer)) {
			if s.beyond != nil {
				pairs = fewPairs(&fromA, s.folded[min(r.surplus, 1)], pairs, buffer[:])
			}
			for _, p := range fromA.Overlapping(masks, pairs, buffer[:]) {
				fromB = masks[p.Vertex]
				if r.surplus > 1 && !s.canBeSide(&fromB, p.Vertex, r.surplus) {
					continue
				}
				m, both := match{a: r.a, b: p.Vertex}, fromA.And(&fromB)
				if !sieve.keeps(&both, p) {
					continue
				}
				for lane := range simd.Bits(both[:]) {
					if s.admits(r.a, p, lane) && (s.walks == nil || s.walks.mayHaveFourth(s, r.a, p.Vertex, int(p.Length), lane)) {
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
