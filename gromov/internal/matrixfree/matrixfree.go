// Package matrixfree solves a block without its distance matrix. It suits graphs
// with a core, in which few vertices are far enough out to matter.
//
// # Potentials
//
// A potential gives each vertex a depth, an integer, such that depth(x) + depth(y)
// ≥ 2·xy on every pair that can be a diagonal. Call the surplus
//
//	G(x,y) = depth(x) + depth(y) − 2·xy.
//
// A vertex is deep if its depth is at least the target t. Both diagonals are at
// least t long (the balance lemma of package search), so each has a deep end.
//
// Apex lemma: a quadruple with h ≥ t has a corner, call it c, with
//
//	2·min(G(a,c), G(b,c)) ≥ 2t + G(a,b) + G(c,d).
//
// Proof: the depths cancel in h ≥ t, leaving G(a,c) + G(b,d) and G(a,d) + G(b,c)
// each at least the right-hand side. The larger terms of the two sums are sides
// that meet, at c. Adding its two inequalities shows that c is deep.
//
// # A round
//
// Each round decides whether any value reaches t:
//
//  1. Sweep from the deep vertices and list the pairs that can be diagonals. Many
//     need no sweep: see detours.
//  2. Tighten the potential against that list alone, which leaves few vertices deep.
//     If that lets too many triples through, take another: see choosePotential.
//  3. Sweep from those, as apexes, and keep the triples (a, b, c) that pass the lemmas.
//     If they are many, sift them with one more sweep: see beyond and walks.
//  4. Get the rows of the triples' vertices and find each triple's best fourth corner.
//
// The apex may lie on either diagonal, so every pair must meet every apex.
//
// Targets descend from the upper bound. A round costs several times as much as
// the one above it, so the descent is nearly free, it keeps proven bounds for an
// early stop, and its near misses usually supply the witness.
//
// The ledger keeps each round's outcome, and steps 3 and 4 in parts. The list is too
// large to keep, so steps 1 and 2 are repeated by a resumed round and by every task.
package matrixfree

import (
	"context"
	"errors"
	"math"
	"sync"

	"github.com/hyptool/hyptool/gromov/internal/reduce"
	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/graph/sweep"
)

// ErrPreferDense says that the dense solver would be faster from here on.
var ErrPreferDense = errors.New("matrixfree: the dense solver would be faster")

const (
	// bookkeepingBytes covers the solver's arrays of one number a vertex.
	bookkeepingBytes = 96
	cachedRowBytes   = 256 << 20
)

type solver[T simd.Cell] struct {
	*search.Problem
	denseFits bool
	pool      *sweep.Pool
	ends      *reduce.Ends
	// hubs are the corners of highest degree. If keepsHubs, fromHubs holds their distances.
	hubs      []int32
	keepsHubs bool
	fromHubs  *simd.Planes
	// potentials hold on all pairs of vertices.
	potentials []potential
	// outward lists the corners from the most central outward.
	outward  []int32
	maxPairs int
	// maxDetours is the most sources whose detours are tried. They take the memory of the pairs, and
	// spare few sweeps if most vertices are deep.
	maxDetours int
	// beyond makes its sweeper on first use. It is nil if that does not fit.
	beyond func() *beyond
	rows   rowCache[T]
	// squares holds spare tables for the distances among a sweep's sources.
	squares sync.Pool
}

// Solve settles the problem, unless ctx ends. It returns fault.ErrMemoryLimit if it
// cannot start. It may return ErrPreferDense if denseFits, and search.ErrStalled if p.MayStall.
func Solve[T simd.Cell](ctx context.Context, p *search.Problem, denseFits bool) error {
	s, err := newSolver[T](p, denseFits)
	if err != nil {
		return err
	}
	s.survey(ctx)
	// Targets up to crowded are known to have very many pairs.
	crowded := 0
	for !p.Settled() && ctx.Err() == nil {
		target := s.nextTarget(crowded)
		if p.MayStall && (s.isFlat(target) || s.isFarFromDone(target)) {
			return search.ErrStalled
		}
		if denseFits && s.isFlat(target) {
			return ErrPreferDense
		}
		subject := func() []any { return []any{"matrix-free round", target, denseFits, p.MayStall, s.maxPairs} }
		end := search.Step(ctx, p, subject, func() ending { return s.round(ctx, target) })
		switch {
		case end == decided:
		case p.MayStall:
			return search.ErrStalled
		case end == overshot:
			crowded = target
		default:
			return ErrPreferDense
		}
	}
	return nil
}

// newSolver divides the memory: up to half for sweepers, or more if one needs it,
// and the rest equally for pairs and rows.
func newSolver[T simd.Cell](p *search.Problem, denseFits bool) (*solver[T], error) {
	n := p.Graph.Vertices()
	memory := p.Memory - int64(n)*bookkeepingBytes
	forSweepers := max(memory/2, sweep.Bytes(n, p.Diameter.Upper))
	share := (memory - forSweepers) / 2
	pairs, rows := share/pairBytes, share/sweep.RowBytes[T](n)
	if pairs < int64(n) || rows < 3 {
		return nil, fault.ErrMemoryLimit
	}
	// More rows than this cost more in fresh memory than they save in sweeps.
	rows = min(rows, max(cachedRowBytes/sweep.RowBytes[T](n), 2*simd.Lanes))
	s := &solver[T]{
		Problem: p, denseFits: denseFits,
		maxPairs:   int(min(pairs, int64(p.Tuning.MaxPairs))),
		maxDetours: int(min(share/detourBytes, int64(n/2))),
		rows:       newRowCache[T](n, int(min(rows, int64(p.Tuning.MaxRows)))),
	}
	diameter := beyondDiameter(p.Diameter.Upper)
	if diameter <= math.MaxUint16 && forSweepers >= 2*sweep.Bytes(n, diameter) {
		forSweepers -= sweep.Bytes(n, diameter)
		s.beyond = sync.OnceValue(func() *beyond {
			return &beyond{sweeper: sweep.New(p.Graph, diameter, p.Team), ends: s.ends}
		})
	}
	// Beside the sweeps of a larger graph, one more from the hubs does not count.
	const keptHubBytes = 32 << 20
	bytes := sweep.Bytes(n, p.Diameter.Upper)
	s.keepsHubs = bytes <= keptHubBytes && forSweepers >= (sweep.Remembered+1)*bytes
	if s.keepsHubs {
		forSweepers -= bytes
	}
	s.pool = sweep.NewPool(p.Graph, p.Diameter.Upper, p.Tuning.Batch, p.Team, forSweepers)
	return s, nil
}

// nextTarget goes down from the upper bound for as long as the sweeps are few or at most
// double, and at most halfway to a crowded target.
func (s *solver[T]) nextTarget(crowded int) int {
	lowest := s.Target()
	if crowded >= lowest {
		lowest = (crowded + s.Upper + 2) / 2
	}
	// A round takes two sweeps at the least, so one is skipped if the next is small too. Detours spare about
	// half of its sweeps. A target as low as 2δ has very many pairs, and on the reference graphs of this size
	// it makes a fifth of the vertices deep, or more.
	few := min(2*sweep.Remembered*s.Tuning.Batch, len(s.outward)/5)
	affordable := max(s.Tuning.Batch, few, 2*s.potentialFor(s.Upper+1).deep(s.Upper+1))
	target := s.Upper
	for target > lowest && s.potentialFor(target-1).deep(target-1) <= affordable {
		target--
	}
	if s.Even {
		target += target & 1
	}
	return target
}

// isFlat reports whether the graph is wide and has no core to speak of. Then a round
// sweeps as often as the matrix needs, and triples multiply.
func (s *solver[T]) isFlat(target int) bool {
	return s.Diameter.Lower > 2*s.Tuning.SmallDiameter && 4*s.potentialFor(target).deep(target) > s.Graph.Vertices()
}

// isFarFromDone reports whether a round is already as dear as a look for separators, with several
// dearer ones still to come.
func (s *solver[T]) isFarFromDone(target int) bool {
	const sweeps, rounds = 8, 4
	return target >= s.Target()+rounds && s.potentialFor(target).deep(target) >= sweeps*s.Tuning.Batch
}

// ending is how a round has ended.
type ending int

const (
	// decided also stands for the end of the context.
	decided ending = iota
	// overshot says that a round below the upper bound had too many pairs.
	overshot
	// tooLarge says that the round was given up for another solver.
	tooLarge
)

// round lists the diagonals for a target and searches them.
func (s *solver[T]) round(ctx context.Context, target int) ending {
	s.encircleOutermost(ctx, target)
	if s.Settled() {
		return decided
	}
	target = max(target, s.Target())
	tooMany := math.MaxInt
	switch {
	case target < s.Upper, s.MayStall:
		tooMany = min(s.maxPairs, s.Tuning.PairsPerVertex*s.Graph.Vertices())
	case s.denseFits:
		tooMany = s.maxPairs
	}
	list := s.newListing(ctx, target)
	if !list.start(ctx, tooMany) {
		switch {
		case ctx.Err() != nil, s.Settled():
			return decided
		case target < s.Upper:
			return overshot
		}
		return tooLarge
	}
	// A hit raises the target, and the same list serves again.
	for ; !s.Settled(); target = s.Target() {
		tight := tighten(ctx, list, target)
		if ctx.Err() != nil {
			return decided
		}
		// Some diametral pair is far-apart, so it is listed if it is long enough.
		s.NarrowDiameter(tight.longestPair, max(tight.longestPair, target-1))
		if s.Upper < target || s.Settled() {
			return decided
		}
		tight = s.choosePotential(ctx, list, tight)
		if end := s.searchApexes(ctx, list, tight); end != decided || ctx.Err() != nil {
			return end
		}
		// A search that a near miss cut short, within the gap, proves nothing.
		if s.Best.Value < target && !s.Settled() {
			s.Cap(target - 1)
			return decided
		}
	}
	return decided
}
