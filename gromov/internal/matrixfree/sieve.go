package matrixfree

import (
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
}

type ranges struct {
	// tried counts the apexes that were left to admits. The limits are made when that has
	// cost as much as they do.
	tried        int
	side, beyond simd.Limits
}

// keeps clears some of the lanes that admits would refuse, and reports whether any may be left.
func (s *sieve) keeps(lanes *simd.Mask, a int32, p simd.Pair) bool {
	if a != s.a {
		s.a = a
		s.apexes = s.masks[0][a].Count()
		s.byLength = s.byLength[:0]
	}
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
