package matrixfree

import (
	"context"
	"math"
	"slices"
	"sync/atomic"

	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/graph/sweep"
	"github.com/hyptool/hyptool/internal/resume/ledger"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// triple is a diagonal ab and an apex c.
type triple struct{ a, b, c int32 }

const (
	pairsInPiece = 4096
	// sweepsInPart is how many batches of apexes are saved, or given to one task, together.
	sweepsInPart = 8
	// One piece in piecesPerSample is searched first, to tell how many triples a batch has.
	piecesPerSample = 64
)

// apexSearch finds the triples of one group of pairs and some apexes. It can pause when
// enough of them wait, and go on later.
type apexSearch struct {
	*tightened
	pool   *sweep.Pool
	team   *parallel.Team
	pieces [][]run
	// A batch with manyTriples is worth a sweep for beyond, which is nil if it does not fit.
	manyTriples int
	beyond      func() *beyond
	walks       *walks
	// The search is to go on with these apexes, from this piece for the first batch.
	apexes    []int32
	nextPiece int
}

func (s *solver[T]) newApexSearch(t *tightened) *apexSearch {
	// Triples are cheap while their rows stay in the cache, and a sweep is dear in a wide graph.
	const rowsPerLevel = 32
	many := s.Tuning.TriplesPerRow * max(s.rows.capacity, rowsPerLevel*s.Diameter.Upper)
	return &apexSearch{tightened: t, pool: s.pool, team: s.Team, manyTriples: many, beyond: s.beyond}
}

// isApex reports whether v is deep and has a pair.
func (t *tightened) isApex(v int32) bool { return int(t.depth[v]) >= t.target && t.longest[v] > 0 }

// apexes returns vertices that include all apexes: those, roughly deepest first, or else the sources.
func (l *listing) apexes(ctx context.Context, t *tightened) []int32 {
	apexes := slices.DeleteFunc(slices.Clone(l.corners), func(v int32) bool { return !t.isApex(v) })
	if l.sourcesServeAs(apexes) {
		return l.sources
	}
	slices.SortStableFunc(apexes, func(u, v int32) int { return int(t.depth[v] - t.depth[u]) })
	l.pool.Cluster(ctx, apexes)
	return apexes
}

// sourcesServeAs reports whether it is cheaper to take the sources than the apexes among them,
// since the pool still holds their sweeps.
func (l *listing) sourcesServeAs(apexes []int32) bool {
	batches := parallel.Chunks(len(l.sources), l.pool.Batch)
	if batches > sweep.Remembered || slices.ContainsFunc(apexes, func(v int32) bool { return l.rank[v] < 0 }) {
		return false
	}
	// A pass over so many pairs for each vertex takes as long as a sweep.
	const pairsPerSweep = 20
	needed := parallel.Chunks(len(apexes), l.pool.Batch)
	return (batches-needed)*l.held.pairs() < needed*pairsPerSweep*len(l.rank)
}

// take cuts a group into pieces of about pairsInPiece pairs.
func (a *apexSearch) take(ctx context.Context, g group) {
	const starsInPart = 16
	parts := make([][][]run, parallel.Chunks(len(g), starsInPart))
	a.team.Ranges(len(g), starsInPart, func(from, to int) {
		sorter := runSorter{tightened: a.tightened}
		for i := from; i < to && ctx.Err() == nil; i++ {
			sorter.add(g[i])
		}
		runs := sorter.runs
		first, size := 0, 0
		for i, r := range runs {
			size += len(r.pairs)
			if size >= pairsInPiece || i == len(runs)-1 {
				parts[from/starsInPart] = append(parts[from/starsInPart], runs[first:i+1])
				first, size = i+1, 0
			}
		}
	})
	a.pieces = slices.Concat(parts...)
}

func (a *apexSearch) begin(apexes []int32) { a.apexes, a.nextPiece = apexes, 0 }

func (a *apexSearch) done() bool { return len(a.apexes) == 0 || len(a.pieces) == 0 }

// finished is the outcome of some apexes.
type finished struct {
	Best    search.Candidate
	Triples int
}

// searchApexes finishes every triple, but stops at the first that reaches the target.
func (s *solver[T]) searchApexes(ctx context.Context, list *listing, t *tightened) ending {
	a, apexes, triples := s.newApexSearch(t), list.apexes(ctx, t), 0
	parts := slices.Collect(slices.Chunk(apexes, sweepsInPart*s.pool.Batch))
	// A near miss may be enough for the gap.
	enough := min(t.target, s.Upper-s.Slack)
	mostTriples := 0
	for g := range list.groups(ctx) {
		a.take(ctx, g)
		known := s.Best.Value
		mostTriples = s.mostTriples(g)
		if mostTriples == math.MaxInt {
			// Otherwise the triples that they drop must be counted.
			a.walks = s.newWalks(t.target, known)
		}
		goOn := ledger.Ordered(ctx, s.Ledger, s.Team, func() []any {
			return []any{"matrix-free apexes", s.Key(), list.sources, list.heldFrom, list.next, t.target, t.depth, apexes, known, enough, mostTriples}
		}, len(parts), 1, func(i int) (f finished) {
			f.Best.Value = known
			for a.begin(parts[i]); !a.done() && f.Best.Value < enough && f.Triples <= mostTriples && ctx.Err() == nil; {
				more := a.more(ctx, s.Tuning.MaxTriples)
				f.Best, f.Triples = s.finish(ctx, more, f.Best, enough), f.Triples+len(more)
				list.collectGarbage()
			}
			return f
		}, func(_ int, f finished) bool {
			s.Offer(f.Best)
			triples += f.Triples
			return s.Best.Value < enough && triples <= mostTriples && ctx.Err() == nil
		})
		if !goOn {
			break
		}
	}
	if s.Best.Value < enough && triples > mostTriples && ctx.Err() == nil {
		return tooLarge
	}
	return decided
}

// mostTriples returns the number of triples from which it pays to look for another way.
func (s *solver[T]) mostTriples(g group) int {
	if !s.denseFits && !s.MayStall {
		return math.MaxInt
	}
	// A triple takes one pass over a row. So does a pair in the dense solver, at the least.
	const pairsPerVertex = 20
	return s.Tuning.TriplesPerVertex * max(s.Graph.Vertices(), g.pairs()/pairsPerVertex)
}

// more returns the next triples: all that remain, or a little over enough.
func (a *apexSearch) more(ctx context.Context, enough int) (triples []triple) {
	sweep.Each(ctx, a.pool, a.apexes, func(sw *sweep.Sweeper, _ int, batch []int32) *sides {
		return newSides(ctx, a.team, a.tightened, sw, batch)
	}, func(sw *sweep.Sweeper, _ int, batch []int32, marked *sides) bool {
		if a.beyond != nil && a.estimateTriples(marked) >= a.manyTriples {
			a.beyond().measure(ctx, a.tightened, sw, batch)
			if ctx.Err() != nil {
				return false
			}
			marked.sift(a.team, a.beyond(), a.walks)
		}
		pieces := a.pieces[a.nextPiece:]
		parallel.Ordered(a.team, len(pieces), 32*a.team.Size(), func(i int) []match {
			return marked.matches(pieces[i])
		}, func(_ int, matches []match) bool {
			for i := range matches {
				m := &matches[i]
				for lane := range simd.Bits(m.lanes[:]) {
					triples = append(triples, triple{m.a, m.b, batch[lane]})
				}
			}
			a.nextPiece++
			return len(triples) < enough && ctx.Err() == nil
		})
		if a.nextPiece == len(a.pieces) {
			a.apexes, a.nextPiece = a.apexes[len(batch):], 0
		}
		return len(triples) < enough && a.nextPiece == 0
	})
	return triples
}

func (a *apexSearch) estimateTriples(marked *sides) int {
	var triples atomic.Int64
	a.team.For(len(a.pieces)/piecesPerSample, func(i int) {
		for _, m := range marked.matches(a.pieces[i*piecesPerSample]) {
			triples.Add(int64(m.lanes.Count()))
		}
	})
	return int(triples.Load()) * piecesPerSample
}
