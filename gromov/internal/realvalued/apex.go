package realvalued

import (
	"context"
	"math/bits"
	"slices"

	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// apexSearch looks at the quadruples of one apex, c, at a time. Its points are numbered
// as in the coarse table.
//
// The vector tests only add, so what they subtract is taken from a constant first.
type apexSearch struct {
	table  *metric.Table
	coarse *coarse
	noise  float64

	apex int
	// wanted and floor are the true and the coarse threshold. They rise with Best.
	wanted float64
	floor  int
	apexResult

	// via holds maxCell − cd for each d.
	via []uint16
	// For each corner x seen so far, leads holds maxCell + lead(c, x), nearness holds
	// nearby − xc, and screened its row and the profile of that with via.
	leads, nearness []uint16
	screened        []simd.Screened
	// These are scratch space.
	corners, partners []uint64
	profiles          []uint16
	hits              []simd.Hits
}

type apexResult struct {
	Best    Candidate
	Triples int
}

// nearby is so high that a point not yet seen, whose nearness is 0, fails.
const nearby = 2*maxCell + 2*roundingCells

func newApexSearch(table *metric.Table, coarse *coarse, noise float64) *apexSearch {
	n, groups := table.N, parallel.Chunks(table.N, simd.GroupCells)
	return &apexSearch{
		table: table, coarse: coarse, noise: noise,
		via:   slices.Repeat([]uint16{simd.Never}, groups*simd.GroupCells),
		leads: make([]uint16, n, n+simd.RowSlack), nearness: make([]uint16, n, n+simd.RowSlack),
		screened: make([]simd.Screened, n), partners: make([]uint64, parallel.Chunks(n, 64)), hits: make([]simd.Hits, groups),
	}
}

func clampCell(value int) uint16 { return uint16(min(max(value, 0), simd.Never)) }

// run takes the possible neighbouring corners nearest first, each as a, with those
// before it as b. So ac is the longer of the two sides. It gives up once it has tried more
// triples than patience.
func (s *apexSearch) run(ctx context.Context, c int, wanted float64, patience int) apexResult {
	s.apex, s.wanted, s.floor, s.apexResult = c, wanted, s.coarse.floor(wanted), apexResult{}
	s.listCorners()
	clear(s.nearness)
	for d, cd := range s.coarse.diagonalsAt(c) {
		s.via[d] = maxCell - cd
	}
	s.via[c] = simd.Never
	stride := parallel.Chunks(len(s.hits), simd.GroupCells) * simd.GroupCells
	if len(s.profiles) < len(s.corners)*stride {
		s.profiles = slices.Repeat([]uint16{simd.Never}, min(2*len(s.corners), s.table.N)*stride)
	}

	for i := 0; i < len(s.corners) && s.Triples <= patience && ctx.Err() == nil; i++ {
		a, ac := int(uint32(s.corners[i])), int(s.corners[i]>>32)
		lead := s.measureLead(a, s.profiles[i*stride:][:stride])
		simd.Reaching(s.partners, s.coarse.diagonalsAt(a), s.leads, s.nearness, simd.Floors{
			Alone: clampCell(s.floor + 2*ac - s.coarse.top[c]),
			WithX: clampCell(s.floor + ac + maxCell),
			WithY: clampCell(s.floor + nearby - lead),
		})
		s.tryPartners(a, ac)
		s.leads[a], s.nearness[a] = clampCell(maxCell+lead), uint16(nearby-ac)
	}
	return s.apexResult
}

// listCorners lists the points that pass the apex test, as their side to the apex above
// their number, in rising order.
func (s *apexSearch) listCorners() {
	s.corners = s.corners[:0]
	for a, side := range s.coarse.row(s.apex) {
		if s.coarse.reach(s.apex, a, side) >= s.floor && a != s.apex {
			s.corners = append(s.corners, uint64(side)<<32|uint64(a))
		}
	}
	slices.Sort(s.corners)
}

func (s *apexSearch) measureLead(a int, profile []uint16) int {
	row, kept := s.coarse.row(a)[:len(s.via)], s.via[a]
	s.screened[a], s.via[a] = simd.Screened{Row: row, Profile: profile}, simd.Never
	least := simd.Profile(profile[:len(s.hits)], row, s.via)
	s.via[a] = kept
	return maxCell - least
}

func (s *apexSearch) tryPartners(a, ac int) {
	fromA, fromC := s.coarse.row(a), s.coarse.row(s.apex)
	for b := range simd.Bits(s.partners) {
		s.Triples++
		spare := maxCell + int(fromA[b]) - s.floor
		if spare < ac {
			continue
		}
		if hits := simd.Screen(s.hits, &s.screened[a], &s.screened[b], s.via, spare-int(fromC[b]), spare-ac); len(hits) > 0 {
			s.confirm(a, b, hits)
		}
	}
}

// confirm measures in the true table what the coarse one could not rule out.
func (s *apexSearch) confirm(a, b int, hits []simd.Hits) {
	points := s.coarse.points
	exact := triangleIn(s.table, points[a], points[b], points[s.apex])
	if s.allFallShort(&exact, hits) {
		return
	}
	if found := exact.bestFourth(s.wanted); found.Value > 0 {
		s.Best, s.wanted = found, found.Value+s.noise
		s.floor = s.coarse.floor(s.wanted)
	}
}

// allFallShort gives up, with false, once a pass over the whole rows would be cheaper.
func (s *apexSearch) allFallShort(exact *triangle, hits []simd.Hits) bool {
	const cellsPerLookup = 32
	lookups := s.table.N / cellsPerLookup
	for _, group := range hits {
		for rest := group.Bits; rest != 0; rest &= rest - 1 {
			d := s.coarse.points[int(group.First)+bits.TrailingZeros32(rest)]
			lookups--
			if lookups < 0 || exact.Gap(int(d)) > s.wanted {
				return false
			}
		}
	}
	return true
}
