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
// pairs to pay for itself, as when δ is not far above the radius.
package coarse

import (
	"context"
	"slices"

	"github.com/hyptool/hyptool/gromov/internal/climb"
	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/gromov/internal/shortcuts"
	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/graph/sweep"
)

const (
	// bookkeepingBytes covers the arrays of one number a vertex.
	bookkeepingBytes = 96
	climbStarts      = 256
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
}

// Solve settles the problem, unless ctx ends. It returns fault.ErrMemoryLimit, with the bounds
// so far, at a level that does not fit.
func Solve(ctx context.Context, p *search.Problem) error {
	// The sums of a scan reach three diameters, and stay below simd.Infinite.
	if p.Diameter.Upper <= p.Tuning.ShortDiameter/4 {
		return solve[uint16](ctx, p)
	}
	return solve[uint32](ctx, p)
}

func solve[T simd.Cell](ctx context.Context, p *search.Problem) error {
	n := p.Graph.Vertices()
	s := &solver[T]{Problem: p, memory: p.Memory - bookkeepingBytes*int64(n)}
	var network *shortcuts.Network[int32]
	p.Team.Do(func() {
		network = shortcuts.New(ctx, p.Graph, p.Tuning.EliminationSteps*int64(n), s.memory/4)
	}, func() {
		s.coverer = newCoverer(p.Graph, p.Center)
	})
	s.ground = hops[T]{p, network}
	s.memory -= network.Bytes()
	s.cover = s.coverer.whole()
	for radius := p.Diameter.Upper / 8; s.goesOn(ctx); radius = radius * 2 / 3 {
		fresh, overlaps := s.coverer.refine(s.cover, radius)
		if radius == 0 {
			return s.finish(ctx, fresh, overlaps)
		}
		if err := s.descend(ctx, fresh, overlaps); err != nil {
			return err
		}
	}
	return nil
}

func (s *solver[T]) goesOn(ctx context.Context) bool { return !s.Settled() && ctx.Err() == nil }

// descend works through the level of a fresh cover, as far as that pays.
func (s *solver[T]) descend(ctx context.Context, fresh *cover, overlaps [][]int32) error {
	if s.pairs == nil {
		// Even a cover that is not used puts the vertices in a better order.
		s.cover = fresh
	}
	plan, balls := s.ground.plan(s), len(fresh.centers)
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
	if s.guess(ctx, l); !s.goesOn(ctx) || 2*l.widest() >= s.Target() {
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

// finish settles the problem on a cover by single vertices.
func (s *solver[T]) finish(ctx context.Context, fresh *cover, overlaps [][]int32) error {
	ends, pairs, err := s.farApart(ctx, fresh, overlaps)
	if err != nil || ctx.Err() != nil {
		return err
	}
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
	if s.guess(ctx, l); s.goesOn(ctx) {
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
	// Padding is no vertex.
	among := *l.distances
	among.Columns = among.Rows
	if best := climb.Matrix(ctx, &among, min(climbStarts, among.Rows/4), s.Upper); best.Value > 0 {
		s.ground.improve(ctx, l.centersOf(best.Quad))
	}
}

// bound caps the problem at the highest quadruple of balls, and uses up the level's pairs.
func (s *solver[T]) bound(ctx context.Context, l *level[T]) {
	floor, isExact := s.Target(), l.widest() == 0 && s.Shift == 0
	var highest search.Candidate
	l.rise(ctx, floor, func(found search.Candidate) int {
		if highest, floor = found, found.Value+1; isExact {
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
	if !isExact && highest.Value > 0 && !s.Tuning.NoGuessing {
		s.ground.improve(ctx, l.centersOf(highest.Quad))
	}
}
