package coarse

import (
	"context"
	"slices"

	"github.com/hyptool/hyptool/gromov/internal/shortcuts"
	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// sparse is the last level for when many vertices are live but each has few partners. That is so
// where the best quadruples form a long family: around a ring, or in a mesh that is nearly round.
//
// It holds lists instead of tables. The vertices are taken in patches of near numbers, and the
// searches from a patch visit only the vertices that it has to do with.
type sparse[T simd.Cell] struct {
	*solver[T]
	// vertices is in the order of a cover. All else calls them by their positions here.
	vertices []int32
	// partners has the diagonals of each vertex, by rising position.
	partners [][]simd.Pair
	// everywhere is a region around all vertices and their neighbours.
	everywhere *shortcuts.Region[int32]
	// atOnce is how many patches fit in half the memory.
	atOnce int
}

const (
	// stripsInPatch share the cost of a region, which is that of about two searches in it.
	stripsInPatch = 8
	// mostAtOnce bounds what patches that run ahead may hold.
	mostAtOnce = 16
	// partnerBytes allows for a list that grows, and for the list of pairs.
	partnerBytes = 24
)

// isSparse reports whether the last level should begin with lists.
func (s *solver[T]) isSparse() bool {
	return s.pairs != nil && len(s.cover.live) > s.Tuning.MostBalls && s.shareOfPairs() <= s.Tuning.SparseShare
}

// isRing reports whether the pairs lie along a line. Further levels would then drop few vertices, and
// the lists of the last one are short as it is.
func (s *solver[T]) isRing() bool {
	// A cycle has one pair for each ball, and a mesh a dozen or more.
	const pairsPerBall = 4
	return s.isSparse() && s.pairs.size() <= pairsPerBall*s.pairs.rows
}

// newSparse lists the pairs of live vertices that farApart would. It returns nil if they do not fit
// in memory, or ctx ends.
func (s *solver[T]) newSparse(ctx context.Context) *sparse[T] {
	p := &sparse[T]{solver: s, vertices: s.cover.live, partners: make([][]simd.Pair, len(s.cover.live))}
	p.everywhere = s.network.Around(s.withSurroundings(p.vertices), s.Diameter.Upper)
	// A patch has two searches at a time.
	p.atOnce = int(min(s.memory/2/(2*shortcuts.SearchBytes[T](p.everywhere)), int64(s.Team.Size()), mostAtOnce))
	if p.atOnce <= 0 {
		return nil
	}
	// The members of ball i have the positions from starts[i] up to starts[i+1].
	starts := make([]int, len(s.cover.centers)+1)
	for i, ball := range s.cover.ball {
		starts[ball+1] = i + 1
	}
	room := s.memory / 4 / partnerBytes
	isListed := parallel.Ordered(s.Team, p.patches(), p.atOnce, func(patch int) int64 {
		return p.listPatch(ctx, patch, starts)
	}, func(_ int, listed int64) bool {
		room -= listed
		return room >= 0 && ctx.Err() == nil
	})
	if !isListed {
		return nil
	}
	p.keepMutual(ctx)
	if ctx.Err() != nil {
		return nil
	}
	return p
}

func (p *sparse[T]) stripSize() int { return min(simd.Strip, p.Tuning.Batch) }

func (p *sparse[T]) patches() int {
	return parallel.Chunks(len(p.vertices), stripsInPatch*p.stripSize())
}

func (p *sparse[T]) patch(number int) (first, end int) {
	size := stripsInPatch * p.stripSize()
	return number * size, min(len(p.vertices), (number+1)*size)
}

// listPatch gives each vertex of a patch the partners that can end a diagonal from it, and counts them.
func (p *sparse[T]) listPatch(ctx context.Context, patch int, starts []int) (listed int64) {
	first, end := p.patch(patch)
	paired := make([]uint64, p.pairs.stride)
	for ball := p.cover.ball[first]; ball <= p.cover.ball[end-1]; ball++ {
		addWords(paired, p.pairs.row(int(ball)))
	}
	var reached []int32
	for ball := range simd.Bits(paired) {
		reached = append(reached, p.vertices[starts[ball]:starts[ball+1]]...)
	}
	from := p.SearchesAround(append(p.withSurroundings(reached), p.vertices[first:end]...))

	shortest := slices.Repeat([]T{T(p.Target())}, simd.Strip)
	for ; first < end && ctx.Err() == nil; first += p.stripSize() {
		sources := p.vertices[first:min(end, first+p.stripSize())]
		from.From(ctx, sources)
		for ball := range simd.Bits(paired) {
			var candidates [simd.Strip / 64]uint64
			for lane, own := range p.cover.ball[first:][:len(sources)] {
				if p.pairs.has(ball, int(own)) {
					candidates[lane/64] |= 1 << (lane % 64)
				}
			}
			for i := starts[ball]; i < starts[ball+1] && simd.Count(candidates[:]) > 0; i++ {
				lanes := candidates
				p.keepEnds(lanes[:], from, p.vertices[i], shortest)
				for lane := range simd.Bits(lanes[:]) {
					partner := simd.Pair{Vertex: int32(i), Length: int32(from.At(p.vertices[i])[lane])}
					p.partners[first+lane] = append(p.partners[first+lane], partner)
					listed++
				}
			}
		}
	}
	return listed
}

func (p *sparse[T]) SearchesAround(vertices []int32) *shortcuts.Searches[T] {
	return shortcuts.NewSearches[T](p.network.Around(vertices, p.Diameter.Upper))
}

// keepMutual keeps the pairs that are listed from both ends, and the vertices that have any,
// unless ctx ends.
func (p *sparse[T]) keepMutual(ctx context.Context) {
	mutual := make([][]simd.Pair, len(p.partners))
	p.Team.Ranges(len(p.partners), rowsInPiece, func(from, to int) {
		for a := from; a < to && ctx.Err() == nil; a++ {
			for _, b := range p.partners[a] {
				_, isMutual := slices.BinarySearchFunc(p.partners[b.Vertex], a, func(other simd.Pair, a int) int {
					return int(other.Vertex) - a
				})
				if isMutual {
					mutual[a] = append(mutual[a], b)
				}
			}
		}
	})
	if ctx.Err() != nil {
		return
	}
	all, number := p.vertices, make([]int32, len(mutual))
	p.vertices, p.partners = nil, nil
	for a, partners := range mutual {
		if len(partners) > 0 {
			number[a] = int32(len(p.vertices))
			p.vertices = append(p.vertices, all[a])
			p.partners = append(p.partners, partners)
		}
	}
	for _, partners := range p.partners {
		for i, b := range partners {
			partners[i].Vertex = number[b.Vertex]
		}
	}
}

// asLevel returns the vertices and their pairs as the tables take them.
func (p *sparse[T]) asLevel() (*cover, *pairSet) {
	pairs := newPairSet(len(p.vertices), len(p.vertices))
	for a, partners := range p.partners {
		for _, b := range partners {
			pairs.add(a, int(b.Vertex))
		}
	}
	return &cover{centers: p.vertices, radii: make([]int32, len(p.vertices))}, pairs
}
