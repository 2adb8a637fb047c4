package matrixfree

import (
	"sort"

	"github.com/hyptool/hyptool/internal/graph/simd"
)

// sieve applies most of sides.admits to all apexes at once. For one end a and one length ab,
// the lemmas are ranges of the distances from b. It pays where the apex lemma is weak, as it
// is for a small target.
type sieve struct {
	*sides
	a int32
	// apexes counts those to which a can have a side.
	apexes int
	// byLength begins at the target.
	byLength []ranges
	// bySpare has the apexes that beyond allows with a, if ab is so much longer than the target.
	bySpare [mostSpare + 1]simd.Mask
	// The rest is room to work in.
	toApex, pastApex [simd.Lanes]uint16
}

type ranges struct {
	// tried counts the apexes that were left to admits. The limits are made when that has
	// cost as much as they do.
	tried        int
	side, beyond simd.Limits
}

// narrow sets lanes to the apexes to which the centre of a run can have a side, and returns the pairs
// that may go with one of them.
func (s *sieve) narrow(lanes *simd.Mask, r run) []simd.Pair {
	*lanes = s.masks[min(r.surplus, 1)][r.a]
	if r.needsLonger {
		*lanes = lanes.And(&s.longer)
	}
	if *lanes == (simd.Mask{}) {
		return nil
	}
	s.turnTo(r.a)
	if s.beyond != nil {
		*lanes = s.allowed(lanes, r.pairs[0])
	}
	if r.surplus > 1 && *lanes != (simd.Mask{}) {
		var fewer simd.Mask
		s.canBeSide(&fewer, r.a, r.surplus)
		*lanes = lanes.And(&fewer)
	}
	switch {
	case *lanes == simd.Mask{}:
		return nil
	case s.beyond == nil:
		return r.pairs
	}
	long := sort.Search(len(r.pairs), func(i int) bool { return s.allowed(lanes, r.pairs[i]) == simd.Mask{} })
	return r.pairs[:long]
}

// turnTo makes a the end of the pairs that follow.
func (s *sieve) turnTo(a int32) {
	if a == s.a {
		return
	}
	lanes := s.masks[0][a]
	s.a = a
	s.apexes = lanes.Count()
	s.byLength = s.byLength[:0]
	if s.beyond == nil {
		return
	}
	clear(s.bySpare[:])
	lanes = lanes.And(&s.beyond.lanes)
	simd.Expand(s.toApex[:], 64, len(lanes), s.planes, int(a))
	simd.Expand(s.pastApex[:], 64, len(lanes), &s.beyond.sweeper.Planes, int(a))
	for lane := range simd.Bits(lanes[:]) {
		// By otherSide, bc is at most spare − E(a,c). It is at least ac − spare, and half the target.
		ac, e := int(s.toApex[lane]), int(s.pastApex[lane])-s.beyond.longest
		needed := max((ac+e+1)/2, (s.target+1)/2+e)
		s.bySpare[min(needed, mostSpare)].Set(lane)
	}
	for spare := range mostSpare {
		s.bySpare[spare+1].Add(&s.bySpare[spare])
	}
}

// allowed returns the lanes that beyond allows with a, given the length of its pair.
func (s *sieve) allowed(lanes *simd.Mask, p simd.Pair) simd.Mask {
	return lanes.And(&s.bySpare[min(int(p.Length)-s.target, mostSpare)])
}

// fewPairs returns, as a prefix of out, the pairs less most of those whose other end has none of the
// lanes. With beyond the lanes are few, and folded masks stay in the cache.
func fewPairs(lanes *simd.Mask, folded []uint32, pairs, out []simd.Pair) []simd.Pair {
	wanted, count := lanes.Fold(), uint32(0)
	for _, p := range pairs {
		out[count] = p
		count += min(folded[p.Vertex]&wanted, 1)
	}
	return out[:count]
}

// keeps clears some of the lanes that admits would refuse, and reports whether any may be left.
func (s *sieve) keeps(lanes *simd.Mask, p simd.Pair) bool {
	spare := int(p.Length) - s.target
	if missing := spare + 1 - len(s.byLength); missing > 0 {
		s.byLength = append(s.byLength, make([]ranges, missing)...)
	}
	r := &s.byLength[spare]
	if r.side == nil {
		r.tried += lanes.Count()
		if r.tried < s.apexes {
			return true
		}
		*r = s.rangesFor(int(p.Length))
	}
	var within simd.Mask
	if !s.planes.Within(&within, int(p.Vertex), r.side) {
		return false
	}
	*lanes = lanes.And(&within)
	if r.beyond != nil {
		s.beyond.sweeper.Within(&within, int(p.Vertex), r.beyond)
		*lanes = lanes.And(&within)
	}
	return true
}

func (s *sieve) rangesFor(ab int) (r ranges) {
	lanes := &s.masks[0][s.a]
	r.side = s.planes.LimitsAmong(lanes, func(lane int) (low, high int) {
		return s.otherSide(s.a, ab, s.planes.At(int(s.a), lane), lane)
	})
	if s.beyond != nil {
		r.beyond = s.beyond.sweeper.LimitsAmong(lanes, func(lane int) (low, high int) {
			return 0, ab - s.target - s.planes.At(int(s.a), lane) + s.beyond.longest
		})
	}
	return r
}
