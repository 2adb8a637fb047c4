// Package coarse solves a block from coarse to fine. It suits wide graphs with no core:
// road networks, power grids and meshes.
//
// Moving one corner by ρ changes h by at most 2ρ. So cover the vertices with balls, give
// each ball a slack of twice its radius, and write W(x,y) for the distance of two centres
// plus the slack of both. No quadruple in four balls has a value above
//
//	W(a,b) + W(c,d) − max(ac + bd, ad + bc).
//
// # A level
//
//  1. Cover the live vertices anew, with smaller balls. Two balls are a pair if some of
//     their members lay in a pair before.
//  2. Measure the distances between centres, and climb among them for a better witness.
//  3. Drop each pair that no other crosses, that is, reaches the target with it. A ball
//     that is left without a pair takes its vertices out of the search.
//  4. Find the highest quadruple of balls, which is a bound on h.
//
// On the last level each ball is one vertex, only far-apart pairs count (see reduce.Ends),
// and step 4 gives the answer. Shrinking covers go back to Coudert, Nusser and Viennot,
// "Computing graph hyperbolicity using dominating sets" (ALENEX 2022).
//
// A level takes two tables of its balls squared. It is left out if it would drop too few
// pairs to pay for itself, as when δ is not far above the radius. A large last level
// with few pairs does without tables: see sparse.
package coarse

import (
	"context"
	"runtime"
	"slices"
	"unsafe"

	"github.com/hyptool/hyptool/gromov/internal/climb"
	"github.com/hyptool/hyptool/gromov/internal/reduce"
	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/gromov/internal/shortcuts"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/graph/sweep"
)

const (
	// bookkeepingBytes covers the arrays of one number a vertex.
	bookkeepingBytes = 96
	climbStarts      = 256
	fewClimbStarts   = 8
)

type solver[T simd.Cell] struct {
	*search.Problem
	ground  ground[T]
	coverer *coverer
	// memory is what a level may take.
	memory int64
	// cover holds the live vertices. pairs has its pairs of balls, or is nil while all count.
	cover *cover
	pairs *pairSet
	// distances and detours are kept from level to level for their memory.
	distances, detours sweep.Table[T]
	// network and ends are for the last level of a graph whose distances count edges.
	network *shortcuts.Network[int32]
	ends    *reduce.Ends
}

// Terrain is what the solver knows of a graph. It serves the whole problem and all its parts.
type Terrain struct {
	Network *shortcuts.Network[int32]
	coverer *coverer
}

// NewTerrain prepares the graph of a problem. If ctx ends, the searches are slower but still right.
func NewTerrain(ctx context.Context, p *search.Problem) *Terrain {
	n := int64(p.Graph.Vertices())
	t := new(Terrain)
	p.Team.Do(func() {
		t.Network = shortcuts.New(ctx, p.Graph, p.Tuning.EliminationSteps*n, (p.Memory-bookkeepingBytes*n)/4)
	}, func() {
		t.coverer = newCoverer(p.Graph, p.Center)
	})
	return t
}

// Bytes returns the memory that the terrain takes, along with a solver's bookkeeping.
func (t *Terrain) Bytes() int64 {
	return t.Network.Bytes() + bookkeepingBytes*int64(t.coverer.graph.Vertices())
}

// Solve settles the problem, unless ctx ends. It returns fault.ErrMemoryLimit, with the bounds
// so far, at a level that does not fit.
//
// If the levels grow large while most vertices are still live, it first calls stalled, which
// may be nil, and may settle the problem in another way.
func (t *Terrain) Solve(ctx context.Context, p *search.Problem, stalled func()) error {
	// The sums of a scan reach three diameters, and stay below simd.Infinite.
	if p.Diameter.Upper <= p.Tuning.ShortDiameter/4 {
		return solve[uint16](ctx, t, p, stalled)
	}
	return solve[uint32](ctx, t, p, stalled)
}

func solve[T simd.Cell](ctx context.Context, t *Terrain, p *search.Problem, stalled func()) error {
	s := &solver[T]{
		Problem: p,
		network: t.Network,
		ground:  hops[T]{p, t.Network},
		coverer: t.coverer,
		memory:  p.Memory - t.Bytes(),
	}
	radius := p.Diameter.Upper / 8
	if p.Corners == nil {
		s.cover = t.coverer.whole()
	} else {
		s.cover = t.coverer.only(p.Corners)
		if len(p.Corners) <= p.Tuning.DenseVertices {
			// Each cover takes time for the whole graph.
			radius = 0
		}
	}
	for ; s.goesOn(ctx); radius = radius * 2 / 3 {
		var (
			fresh    *cover
			overlaps [][]int32
		)
		balls := len(s.cover.live)
		if radius > 0 {
			fresh, overlaps = s.coverer.refine(s.cover, radius)
			balls = len(fresh.centers)
		}
		if 2*balls > s.Tuning.MostBalls && s.isRing() {
			return s.finish(ctx)
		}
		if stalled != nil && s.hasStalled(balls) {
			s.dropTables(runtime.GC)
			stalled()
			stalled = nil
		}
		// Lists may still fit where a level does not.
		if s.goesOn(ctx) && (radius == 0 || s.descend(ctx, fresh, overlaps) != nil) {
			return s.finish(ctx)
		}
	}
	return nil
}

// hasStalled is asked before a level of so many balls.
func (s *solver[T]) hasStalled(balls int) bool {
	live, most := len(s.cover.live), s.Tuning.MostBalls
	// If nothing is pruned among some hundred balls, δ is small beside the diameter.
	isLate := balls > most || s.pairs == nil && 8*balls > most
	return isLate && live > most && 2*live > s.Graph.Vertices()
}

// dropTables frees their memory. Left alone, the collector would let the heap double first.
func (s *solver[T]) dropTables(collect func()) {
	const largeBytes = 64 << 20
	wasLarge := tableBytes[T](s.distances.Rows) >= largeBytes
	s.distances, s.detours = sweep.Table[T]{}, sweep.Table[T]{}
	if wasLarge {
		collect()
	}
}

func (s *solver[T]) goesOn(ctx context.Context) bool { return !s.Settled() && ctx.Err() == nil }

// descend works through the level of a fresh cover, as far as that pays.
func (s *solver[T]) descend(ctx context.Context, fresh *cover, overlaps [][]int32) error {
	if s.pairs == nil {
		// Even a cover that is not used puts the vertices in a better order.
		s.cover = fresh
	}
	plan, balls := s.ground.Plan(s), len(fresh.centers)
	if !plan.measures(balls) {
		return nil
	}
	l, err := s.newLevel(fresh)
	if err != nil {
		return err
	}
	l.pairs = s.pairsAmong(balls, overlaps)
	left := search.Step(ctx, s.Problem, l.subject("coarse level", plan.costOfLast, plan.isCramped), func() []uint64 {
		return s.work(ctx, l, plan)
	})
	if len(left) > 0 && ctx.Err() == nil {
		l.pairs.words = left
		s.cover, s.pairs = occupied(s.Team, fresh, l.pairs)
	}
	return nil
}

// work returns the words of the pairs that are left, or nil if it has not pruned them.
func (s *solver[T]) work(ctx context.Context, l *level[T], plan plan) (left []uint64) {
	l.measure(ctx, &s.distances, &s.detours)
	// If a diagonal could lie within one ball, pairs say nothing.
	s.guess(ctx, l)
	if !s.goesOn(ctx) || 2*l.widest() >= s.Target() {
		return nil
	}
	balls, given := len(l.centers), l.pairs.size()
	l.dropShort(s.Target())
	long := l.pairs.size()
	if plan.prunes(balls, long, 1-l.shareCrossed(ctx, s.Target())*float64(long)/float64(max(given, 1))) {
		l.prune(ctx, s.Target())
		left = slices.Clone(l.pairs.words)
	}
	if !plan.sparesBound(balls) && (left != nil || plan.bounds(balls, long)) {
		s.bound(ctx, l)
	}
	return left
}

// finish settles the problem on single vertices.
func (s *solver[T]) finish(ctx context.Context) error {
	s.ends = s.Ends(ctx)
	s.dropTables(runtime.GC)
	if !s.isSparse() {
		ends, pairs, err := s.farApart(ctx)
		if err != nil || ctx.Err() != nil {
			return err
		}
		return s.settle(ctx, ends, pairs)
	}
	lists := s.newSparse(ctx)
	switch {
	case ctx.Err() != nil:
		return nil
	case lists == nil:
		return fault.ErrMemoryLimit
	case len(lists.vertices) > s.Tuning.MostBalls && lists.cross(ctx):
		return nil
	case tableBytes[T](len(lists.vertices)) > s.memory:
		return fault.ErrMemoryLimit
	}
	ends, pairs := lists.asLevel()
	return s.settle(ctx, ends, pairs)
}

// settle is the last level, given all pairs of vertices that may be a diagonal.
func (s *solver[T]) settle(ctx context.Context, ends *cover, pairs *pairSet) error {
	if len(ends.centers) == 0 {
		s.Cap(s.Target() - 1)
		return nil
	}
	l, err := s.newLevel(ends)
	if err != nil {
		return err
	}
	l.pairs = pairs
	l.measure(ctx, &s.distances, &s.detours)
	s.guess(ctx, l)
	if s.goesOn(ctx) {
		s.bound(ctx, l)
	}
	return nil
}

// pairsAmong carries the pairs over to a fresh cover.
func (s *solver[T]) pairsAmong(balls int, overlaps [][]int32) *pairSet {
	if s.pairs == nil {
		return allPairs(balls)
	}
	return s.pairs.regrouped(s.Team, overlaps)
}

// guess climbs among the centres, and from there among all vertices.
func (s *solver[T]) guess(ctx context.Context, l *level[T]) {
	if s.Tuning.NoGuessing || ctx.Err() != nil {
		return
	}
	starts := climbStarts
	// Parts are many, and a climb among cells of four bytes is not vectorised.
	if s.Corners != nil || unsafe.Sizeof(T(0)) == 4 {
		starts = fewClimbStarts
	}
	// Padding is no vertex.
	among := *l.distances
	among.Columns = among.Rows
	best := climb.Matrix(ctx, &among, min(starts, among.Rows/4), s.Upper)
	// A climb among all vertices takes as long in a part as in the whole.
	if best.Value > 0 && (s.Corners == nil || best.Value > s.Best.Value) {
		s.ground.Improve(ctx, l.centersOf(best.Quad))
	}
}

// bound caps the problem at the highest quadruple of balls, and uses up the level's pairs.
func (s *solver[T]) bound(ctx context.Context, l *level[T]) {
	floor, isExact := s.Target(), l.widest() == 0 && s.Shift == 0
	var highest search.Candidate
	l.rise(ctx, floor, func(found search.Candidate) int {
		highest, floor = found, found.Value+1
		if isExact {
			s.Offer(search.Candidate{Value: found.Value, Quad: l.centersOf(found.Quad)})
			floor = s.Target()
		}
		if floor > s.Upper {
			return 0
		}
		return floor
	})
	if ctx.Err() != nil {
		return
	}
	s.Cap(floor - 1)
	if !isExact && highest.Value > 0 && !s.Tuning.NoGuessing && s.Corners == nil {
		s.ground.Improve(ctx, l.centersOf(highest.Quad))
	}
}
