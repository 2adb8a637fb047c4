package realvalued

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/resume/ledger"
	"github.com/hyptool/hyptool/internal/space/metric"
)

// HyperbolicCeiling bounds every value in hyperbolic space of curvature −1: see shape.
const HyperbolicCeiling = 2 * math.Ln2

// shape is what a quadruple in hyperbolic space must be like to have a value above t. Among
// points that are spread widely nearly every triple has a fourth that comes close to the
// ceiling, so the tests of the apex prune little. But the closer t is, the tighter these are.
//
// In the Poincaré ball, s(x,y) = sinh(xy/2) is |x − y| times a factor for each end. So it obeys
// Ptolemy's inequality, s(a,b)·s(c,d) ≤ s(a,c)·s(b,d) + s(a,d)·s(b,c). Let g₁ and g₂ be what
// ac + bd and ad + bc fall short of ab + cd. Moving b away from a and d away from c lowers
// neither, and as they go to infinity the inequality becomes
//
//	1 ≤ (1 − e^(−ac))·e^(−g₁/2) + e^(−g₂/2).
//
// So that holds where they were, too; it sharpens the strong hyperbolicity of Nica and Špakula.
// As h = min(g₁, g₂), it gives the ceiling, the side and the window.
//
// For the diagonal, move c and d to infinity instead. If a and b are at distances r and r′
// from that line, and their feet on it are w apart, then h = ab − ln(cosh r·cosh r′) − w. And
// cosh ab ≤ cosh r·cosh r′·cosh w + sinh r·sinh r′ ≤ cosh r·cosh r′·(cosh w + 1) − 1, so
//
//	h ≤ ab − 2·ln cosh(ab/2).
type shape struct {
	// No side is shorter than side, and no diagonal than diagonal.
	side, diagonal float64
	// window is the most by which the two sums of sides differ.
	window float64
}

// shapeAbove is for a t from 0 to the ceiling. It allows for distances that are off by noise/4.
func shapeAbove(t, noise float64) shape {
	short := max(HyperbolicCeiling-t, 0) + noise
	// This is 2 − e^(t/2), without the cancellation.
	room := min(-2*math.Expm1(-short/2), 1)
	return shape{
		side:     -math.Log(room) - noise,
		diagonal: -math.Log(math.Expm1(short/2)) - noise,
		window:   -2*math.Log1p(-room) + noise,
	}
}

// windowSearch takes a diagonal ab, and gives each other point x the offset ax − bx. The sums
// of sides differ as the offsets of c and d do, so a hash table of the offsets finds the few
// cd within the window in O(n) time.
type windowSearch struct {
	table *metric.Table
	noise float64
	// wanted and shape follow best.
	wanted float64
	shape  shape
	best   Candidate

	// beside lists the points that are a side's length from a, and corners those that are from b too.
	beside, corners []corner
	// Each bucket has the last corner put into it, and chain the one before each. They count
	// from the start of the search, so that those of other diagonals need no clearing.
	buckets, chain []uint32
	entered        uint32
}

// corner is a point with its distance from a, or its offset.
type corner struct {
	point  int32
	length float64
}

func newWindowSearch(table *metric.Table, noise float64) *windowSearch {
	// So many buckets are mostly empty, and the branch that says so is well predicted.
	const bucketsPerPoint = 16
	return &windowSearch{
		table:   table,
		noise:   noise,
		corners: make([]corner, table.N),
		buckets: make([]uint32, 1<<bits.Len(uint(bucketsPerPoint*table.N))),
		chain:   make([]uint32, table.N),
		entered: 1,
	}
}

// run returns the best quadruple of a and three of the others, if it is above wanted.
func (s *windowSearch) run(ctx context.Context, a int32, others []int32, wanted float64) Candidate {
	s.best, s.wanted, s.shape = Candidate{}, wanted, shapeAbove(wanted, s.noise)
	fromA := s.table.Row(int(a))
	s.beside = s.beside[:0]
	for _, x := range slices.Sorted(slices.Values(others)) {
		if fromA[x] >= s.shape.side {
			s.beside = append(s.beside, corner{x, fromA[x]})
		}
	}
	for _, b := range others {
		if fromA[b] >= s.shape.diagonal && ctx.Err() == nil {
			s.cross(a, b, s.listCorners(b))
		}
	}
	return s.best
}

func (s *windowSearch) listCorners(b int32) []corner {
	fromB, side := s.table.Row(int(b)), s.shape.side
	corners, count := s.corners, 0
	for _, x := range s.beside {
		if bx := fromB[x.point]; bx >= side {
			corners[count] = corner{x.point, x.length - bx}
			count++
		}
	}
	return corners[:count]
}

// cross tries all pairs of corners whose offsets are within the window.
func (s *windowSearch) cross(a, b int32, corners []corner) {
	if s.entered > math.MaxInt32 {
		clear(s.buckets)
		s.entered = 1
	}
	buckets, chain, first := s.buckets, s.chain[:len(corners)], s.entered
	s.entered += uint32(len(corners))
	// No offset is beyond ±ab, and most lie within a few units.
	ab := s.table.Row(int(a))[b]
	window := min(s.shape.window, 4*ab+1)
	width := max(2*window, 2/float64(len(buckets)))
	// A position counts steps, and is positive. reach is the window, and two steps for rounding.
	const stepBits, steps = 16, 1 << 16
	scale, mask := steps/width, len(buckets)-1
	origin, reach := ab*scale+2*steps, int(window*scale)+2
	for i, c := range corners {
		position := int(c.length*scale + origin)
		own := &buckets[position>>stepBits&mask]
		from, to := (position-reach)>>stepBits, (position+reach)>>stepBits
		if *own >= first || from != to {
			s.tryBuckets(a, b, c, first, from, to)
		}
		chain[i] = *own
		*own = first + uint32(i)
	}
}

// tryBuckets tries c with the corners in a run of buckets, which were entered from first on.
func (s *windowSearch) tryBuckets(a, b int32, c corner, first uint32, from, to int) {
	for bucket := from; bucket <= to; bucket++ {
		for entry := s.buckets[bucket&(len(s.buckets)-1)]; entry >= first; entry = s.chain[entry-first] {
			if d := s.corners[entry-first]; math.Abs(c.length-d.length) <= s.shape.window {
				s.try(a, b, c.point, d.point)
			}
		}
	}
}

func (s *windowSearch) try(a, b, c, d int32) {
	fromA, fromB := s.table.Row(int(a)), s.table.Row(int(b))
	diagonals := fromA[b] + s.table.Row(int(c))[d]
	if value := diagonals - max(fromA[c]+fromB[d], fromA[d]+fromB[c]); value > s.wanted {
		s.best = Candidate{Value: value, Quad: search.Quad{a, b, c, d}}
		s.wanted = value + s.noise
		s.shape = shapeAbove(s.wanted, s.noise)
	}
}

// windowCost estimates the work of searchWindows from random quadruples, in about nanoseconds.
func (p *Problem) windowCost(table *metric.Table) float64 {
	const toList, toHash, toTry = 1, 3, 12
	shape, n := shapeAbove(p.wanted(), p.noise), float64(table.N)
	rng, draws, sum := rand.New(rand.NewPCG(2, uint64(table.N))), 16*table.N, 0.0
	for range draws {
		b, c, d := rng.IntN(table.N), rng.IntN(table.N), rng.IntN(table.N)
		fromA, fromB := table.Row(rng.IntN(table.N)), table.Row(b)
		if fromA[b] < shape.diagonal || fromA[c] < shape.side {
			continue
		}
		sum += toList * n * n * n / 3
		if fromB[c] < shape.side {
			continue
		}
		sum += toHash * n * n * n / 3
		if c != d && min(fromA[d], fromB[d]) >= shape.side && math.Abs(fromA[c]-fromB[c]-fromA[d]+fromB[d]) <= shape.window {
			sum += toTry * n * n * n * n / 8
		}
	}
	return sum / float64(draws)
}

// searchWindows settles a problem in hyperbolic space, unless ctx ends. Each quadruple is met
// from its most central corner. The outermost points go first: they give the best values.
func (p *Problem) searchWindows(ctx context.Context, table *metric.Table, tableKey func() ledger.Key) {
	remoteness := make([]float64, table.N)
	table.EachRow(ctx, p.Team, func(x int, row []float64) { remoteness[x] = floats.Sum(row) })
	order := adjacency.Identity(table.N)
	slices.SortStableFunc(order, func(x, y int32) int { return cmp.Compare(remoteness[y], remoteness[x]) })

	searches := sync.Pool{New: func() any { return newWindowSearch(table, p.noise) }}
	// As for the apexes, one loop runs over as many waves as have the same target.
	for next := 0; next < len(order) && !p.Settled(); {
		if ctx.Err() != nil {
			return
		}
		first, wanted := next, p.wanted()
		subject := func() []any { return []any{"windows", tableKey(), order, first, wanted, p.noise} }
		ledger.Ordered(ctx, p.Ledger, p.Team, subject, len(order)-first, apexesInWave, func(i int) Candidate {
			s := searches.Get().(*windowSearch)
			defer searches.Put(s)
			return s.run(ctx, order[first+i], order[:first+i], wanted)
		}, func(i int, found Candidate) bool {
			p.offer(found)
			next++
			return (i+1)%apexesInWave != 0 || ctx.Err() == nil && p.wanted() == wanted
		})
	}
	if ctx.Err() == nil {
		p.cap(p.good())
	}
}

// apexCost estimates the work of the search by apexes from a few of them, in about
// nanoseconds. It stops counting at enough.
func (p *Problem) apexCost(ctx context.Context, s *apexSearch, apexes []apex, enough float64) (cost float64) {
	const sample, perTriple = 4, 30
	floor := s.coarse.floor(p.wanted())
	open, _ := slices.BinarySearchFunc(apexes, floor-1, func(a apex, bound int) int { return cmp.Compare(bound, a.bound) })
	for i := 0; i < sample && open > 0 && cost <= enough; i++ {
		weight := perTriple * float64(open) / sample
		patience := int(min(enough/weight, math.MaxInt32))
		cost += weight * float64(s.run(ctx, apexes[(2*i+1)*open/(2*sample)].point, p.wanted(), patience).Triples)
	}
	return cost
}
