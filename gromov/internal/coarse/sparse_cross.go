package coarse

import (
	"context"
	"slices"

	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/gromov/internal/shortcuts"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/resume/ledger"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// listedPair is a diagonal of a sparse level, with a < b.
type listedPair struct{ a, b, length int32 }

// triple is a corner that passes the filter of a listed pair, and its distances to the pair's ends.
type triple struct{ Pair, C, AC, BC int32 }

// crossing looks for the best quadruple of a sparse level.
//
// Its filter is that of scanner.cross: a corner c must pass each of the two inequalities in h ≥ target
// with some partner of its own. Two searches from a strip of corners tell that for every pair. Both
// ends of the other diagonal pass, so the triples of a pair hold all that its values depend on.
// A quadruple is met only from the diagonal that has its first vertex.
type crossing[T simd.Cell] struct {
	*sparse[T]
	// listed is by rising a.
	listed []listedPair
	target int
	// mostTriples is for one patch.
	mostTriples int
}

// cross settles the problem, unless ctx ends. It reports false if the triples are too many. Then the
// pivots of the tables are needed.
func (p *sparse[T]) cross(ctx context.Context) bool {
	const (
		tripleBytes = 2 * 16
		// Meshes have far less than one triple for each pair, rings a few, and road networks hundreds.
		triplesPerPair = 64
	)
	x := &crossing[T]{sparse: p, target: p.Target()}
	for a, partners := range p.partners {
		for _, b := range partners {
			if int(b.Vertex) > a {
				x.listed = append(x.listed, listedPair{a: int32(a), b: b.Vertex, length: b.Length})
			}
		}
	}
	if pairSetBytes(x.strips(), len(x.listed)) > p.memory/8 {
		return false
	}
	room := int(min(p.memory/16/tripleBytes, triplesPerPair*int64(len(x.listed))))
	x.mostTriples = min(room, int(p.memory/16/tripleBytes/mostAtOnce))
	near := x.nearPairs(ctx)

	var triples []triple
	subject := func() []any {
		return []any{"coarse triples", p.Key(), p.cover.live, p.cover.ball, p.pairs.words, x.target, x.mostTriples}
	}
	fits := ledger.Ordered(ctx, p.Ledger, p.Team, subject, p.patches(), p.atOnce, func(patch int) []triple {
		return x.triplesOf(ctx, patch, near)
	}, func(_ int, more []triple) bool {
		triples = append(triples, more...)
		return len(more) <= x.mostTriples && len(triples) <= room && ctx.Err() == nil
	})
	if fits {
		p.Offer(x.join(ctx, triples))
	}
	if fits && ctx.Err() == nil {
		p.Cap(p.Target() - 1)
	}
	return fits || ctx.Err() != nil
}

func (x *crossing[T]) strips() int { return parallel.Chunks(len(x.vertices), x.stripSize()) }

// filter holds, for a set of corners in each lane, the distances to the nearest of them and their least detours.
type filter[T simd.Cell] struct {
	*crossing[T]
	distances, detours *shortcuts.Searches[T]
	groups             [simd.Strip / simd.GroupCells]simd.Hits
}

func (x *crossing[T]) newFilter(region *shortcuts.Region[int32]) *filter[T] {
	return &filter[T]{crossing: x, distances: shortcuts.NewSearches[T](region), detours: shortcuts.NewSearches[T](region)}
}

// measure takes the corners from first up to end, so many in each lane.
func (f *filter[T]) measure(ctx context.Context, first, end, perLane int) {
	f.distances.Reset()
	f.detours.Reset()
	for c := first; c < end; c++ {
		lane := (c - first) / perLane
		f.distances.At(f.vertices[c])[lane] = 0
		for _, d := range f.partners[c] {
			start := &f.detours.At(f.vertices[d.Vertex])[lane]
			*start = min(*start, T(f.Diameter.Upper-int(d.Length)))
		}
	}
	f.distances.Run(ctx)
	f.detours.Run(ctx)
}

// passing returns the lanes that pass with a pair. They are valid until the next call.
func (f *filter[T]) passing(pair listedPair) simd.Marked {
	a, b := f.vertices[pair.a], f.vertices[pair.b]
	return simd.BothWithin(f.groups[:],
		simd.Sums[T]{f.distances.At(a), f.detours.At(b)}, simd.Sums[T]{f.distances.At(b), f.detours.At(a)},
		T(int(pair.length)-f.target+f.Diameter.Upper))
}

// pairsBefore returns the number of listed pairs whose first end is before a position.
func (x *crossing[T]) pairsBefore(position int) int {
	count, _ := slices.BinarySearchFunc(x.listed, position, func(pair listedPair, position int) int {
		return int(pair.a) - position
	})
	return count
}

// nearPairs returns a row for each strip, with the listed pairs that one of its corners may pass with.
// A whole strip in one lane passes whenever one of its corners does.
func (x *crossing[T]) nearPairs(ctx context.Context) *pairSet {
	near, size := newPairSet(x.strips(), len(x.listed)), x.stripSize()
	filters := make([]*filter[T], x.atOnce)
	parallel.Ordered(x.Team, parallel.Chunks(x.strips(), size), x.atOnce, func(i int) bool {
		if filters[i%x.atOnce] == nil {
			filters[i%x.atOnce] = x.newFilter(x.everywhere)
		}
		f, end := filters[i%x.atOnce], min(len(x.vertices), (i+1)*size*size)
		f.measure(ctx, i*size*size, end, size)
		for j, pair := range x.listed[:x.pairsBefore(end)] {
			if j%(1<<16) == 0 && ctx.Err() != nil {
				break
			}
			for lane := range f.passing(pair).Cells() {
				near.add(i*size+lane, j)
			}
		}
		return true
	}, func(int, bool) bool { return ctx.Err() == nil })
	return near
}

// triplesOf returns the triples whose corner is in a patch, or some more than mostTriples of them.
func (x *crossing[T]) triplesOf(ctx context.Context, patch int, near *pairSet) (triples []triple) {
	first, end := x.patch(patch)
	f := x.newFilter(x.regionOf(first, end, near))
	for ; first < end && ctx.Err() == nil; first += x.stripSize() {
		last := min(end, first+x.stripSize())
		f.measure(ctx, first, last, 1)
		for j := range simd.Bits(near.row(first / x.stripSize())) {
			pair := x.listed[j]
			if int(pair.a) >= last || len(triples) > x.mostTriples {
				break
			}
			for lane := range f.passing(pair).Cells() {
				if c := int32(first + lane); c > pair.a {
					fromA, fromB := f.distances.At(x.vertices[pair.a]), f.distances.At(x.vertices[pair.b])
					triples = append(triples, triple{Pair: int32(j), C: c, AC: int32(fromA[lane]), BC: int32(fromB[lane])})
				}
			}
		}
	}
	return triples
}

// regionOf returns the region around the corners of a patch, their partners, and the pairs near them.
func (x *crossing[T]) regionOf(first, end int, near *pairSet) *shortcuts.Region[int32] {
	pairs, isReached := make([]uint64, near.stride), make([]bool, len(x.vertices))
	for c := first; c < end; c++ {
		if c%x.stripSize() == 0 {
			addWords(pairs, near.row(c/x.stripSize()))
		}
		isReached[c] = true
		for _, d := range x.partners[c] {
			isReached[d.Vertex] = true
		}
	}
	for j := range simd.Bits(pairs) {
		if pair := x.listed[j]; int(pair.a) < end {
			isReached[pair.a], isReached[pair.b] = true, true
		}
	}
	var reached []int32
	for i, v := range x.vertices {
		if isReached[i] {
			reached = append(reached, v)
		}
	}
	return x.network.Around(reached, x.Diameter.Upper)
}

// join returns the best quadruple that two triples of one pair make, unless ctx ends.
func (x *crossing[T]) join(ctx context.Context, triples []triple) (best search.Candidate) {
	pairOf := make([]int32, len(triples))
	for i, t := range triples {
		pairOf[i] = t.Pair
	}
	// latest is the last triple of each corner so far.
	latest := slices.Repeat([]triple{{Pair: -1}}, len(x.vertices))
	for turn, i := range adjacency.SortByKey(pairOf) {
		if turn%(1<<12) == 0 && ctx.Err() != nil {
			break
		}
		c := triples[i]
		latest[c.C] = c
		for _, partner := range x.partners[c.C] {
			d, pair := latest[partner.Vertex], x.listed[c.Pair]
			value := int(pair.length + partner.Length - max(c.AC+d.BC, d.AC+c.BC))
			if d.Pair == c.Pair && value > best.Value {
				corners := search.Quad{x.vertices[pair.a], x.vertices[pair.b], x.vertices[c.C], x.vertices[d.C]}
				best = search.Candidate{Value: value, Quad: corners}
			}
		}
	}
	return best
}
