// Package realvalued finds δ of a finite metric space, exact to rounding. The notation is
// that of package search: values are h = 2δ.
//
// Wide graphs go to package coarse (wide.go). All else is searched in its table of distances:
// by apexes, as follows, or in hyperbolic space by windows (hyperbolic.go) if that is cheaper.
//
// # The apex
//
// In h = ab + cd − max(ac + bd, ad + bc), take the shorter side of each of the two
// sums. These two meet at a corner, the apex; call it c. Then bd ≥ ac and ad ≥ bc, so
//
//	h ≤ ab + cd − 2·max(ac, bc).
//
// With lead(c, x) the largest cd − xd over all d other than x, also
//
//	h ≤ ab − ac + lead(c, b)   and   h ≤ ab − bc + lead(c, a).
//
// The search takes each point as the apex, keeps the pairs ab that pass these three
// tests, and looks for each one's fourth corner. It keeps the leads for each group of
// 32 similar points d, and skips a group unless it passes both of the last two tests.
//
// # Shifting
//
// The tests need no triangle inequality, and h stays the same if each distance xy is
// lowered by r(x) + r(y), for any r. An r that makes the longest entry of every row
// equal makes the first test that of package matrixfree: few points are then near
// enough to an apex to matter.
//
// The shifted table is rounded to 14 bits, which quarters the work. Every test allows
// for that, and whatever passes is measured again in the true table.
package realvalued

import (
	"context"
	"math"
	"sync"

	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/graph/sweep"
	"github.com/hyptool/hyptool/internal/resume/ledger"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// Problem is one space to solve. Upper must start as a true bound, or +Inf.
type Problem struct {
	Space metric.Space
	// Labels holds each point's number in the user's data.
	Labels []int32
	// Unchecked says that the distances may break the triangle inequality.
	Unchecked bool
	// Hyperbolic says that the points lie in hyperbolic space of curvature −1.
	Hyperbolic bool
	Bounds
	// Diameter is set if the search comes to know it.
	Diameter float64

	Team   *parallel.Team
	Memory int64
	Tuning *search.Tuning
	// Ledger is nil unless the search is kept or shared.
	Ledger *ledger.Ledger
}

// Bytes returns the memory that Solve takes.
func (p *Problem) Bytes() int64 {
	n, coarseTables := p.Space.Len(), int64(1)
	if _, isGraph := p.Space.(*metric.Paths); isGraph {
		coarseTables++
	}
	return metric.TableBytes(n) + coarseTables*int64(n)*sweep.RowBytes[uint16](n)
}

// IsTiny reports whether Solve is as quick as Probe, and needs no memory to speak of.
func (p *Problem) IsTiny() bool { return p.Space.Len() <= max(3, p.Tuning.TinyVertices) }

// Solve settles the problem, unless ctx ends or it is a tree metric to within the rounding
// of the input. It returns fault.ErrMemoryLimit if what it needs does not fit, and a
// *metric.Flaw if the distances are no metric.
func Solve(ctx context.Context, p *Problem) error {
	g, isGraph := p.Space.(*metric.Paths)
	if !isGraph || p.IsTiny() {
		return p.solveTable(ctx)
	}
	// Only the table shows that a graph is a tree metric. Probe has bounded the diameter.
	tableFits := p.Bytes() <= p.Memory
	if tableFits && (!p.isWide(g) || !p.Tuning.NoGuessing && p.mayBeRoundedTree(p.Best.Value, p.noise/metric.Rounding)) {
		return p.solveTable(ctx)
	}
	err := p.solveWide(ctx, g)
	if err != nil && tableFits {
		return p.solveTable(ctx)
	}
	return err
}

func (p *Problem) solveTable(ctx context.Context) error {
	if !p.IsTiny() && p.Bytes() > p.Memory {
		return fault.ErrMemoryLimit
	}
	table := p.Space.Table(ctx, p.Team, adjacency.Identity(p.Space.Len()))
	if table == nil {
		return nil
	}
	diameter, stretch := table.Diameter(ctx, p.Team), 1.0
	key := sync.OnceValue(func() ledger.Key { return tableKey(ctx, p.Team, table) })
	if p.Unchecked {
		if err := p.checkTriangles(ctx, table, key); err != nil {
			return err
		}
		stretch += 2 * metric.AxiomTolerance
	}
	if ctx.Err() != nil {
		return nil
	}
	p.Diameter, p.noise = diameter, metric.Rounding*diameter
	// By the balance lemma, no value exceeds a diagonal.
	p.cap(diameter * stretch)
	if p.IsTiny() {
		p.tryAll(table, diameter)
		return nil
	}
	if !p.Tuning.NoGuessing {
		p.climb(ctx, table)
	}
	if !p.Settled() {
		p.prune(ctx, table, key)
	}
	return nil
}

// checkTriangles takes O(n³) time, so a ledger remembers that a table has passed.
func (p *Problem) checkTriangles(ctx context.Context, table *metric.Table, key func() ledger.Key) (flaw error) {
	passes := func() bool {
		flaw = table.CheckTriangles(ctx, p.Team, p.Labels)
		return flaw == nil
	}
	if !ledger.Once(ctx, p.Ledger, func() []any { return []any{"triangles", key()} }, passes) && flaw == nil {
		// Only the verdict was remembered.
		passes()
	}
	return flaw
}

// tryAll skips the triangles that no fourth point can complete to a better set. If ab + cd is the largest
// sum, the triangle inequality puts it at most ab + bc − ac above one of the others, and ab + ac − bc above
// the other. So no gap exceeds a triangle's longest side plus its shortest, less the middle one.
func (p *Problem) tryAll(table *metric.Table, diameter float64) {
	// A matrix obeys the inequality only to this much.
	leeway := 4 * metric.AxiomTolerance * diameter
	for a := range int32(table.N) {
		fromA := table.Row(int(a))
		for b := range a {
			ab, fromB := fromA[b], table.Row(int(b))
			for c := range b {
				ac, bc := fromA[c], fromB[c]
				if shortest := min(ab, ac, bc); shortest+simd.RealGap(ab, ac, bc)+leeway <= p.Best.Value {
					continue
				}
				corners := triangleIn(table, a, b, c)
				corners.A = corners.A[:c]
				p.offer(corners.bestFourth(p.Best.Value))
			}
		}
	}
	p.cap(0)
}

// apexesInWave share a target, so that no thread sees another's luck.
const apexesInWave = 64

func (p *Problem) prune(ctx context.Context, table *metric.Table, tableKey func() ledger.Key) {
	windowCost := math.Inf(1)
	if p.Hyperbolic {
		windowCost = p.windowCost(table)
	}
	// The coarse table alone takes about so many nanoseconds for a cell.
	const setUp = 30
	if windowCost < setUp*float64(table.N*table.N) {
		p.searchWindows(ctx, table, tableKey)
		return
	}
	coarse, rooted := newCoarse(ctx, p.Team, table, p.Space)
	if ctx.Err() != nil {
		return
	}
	// This settles tree metrics, in which every quadruple ties and none can be pruned.
	ceiling := 2 * rooted.Ceiling(ctx, p.Team)
	apexes := coarse.apexes(ctx, p.Team)
	if ctx.Err() != nil {
		return
	}
	p.cap(ceiling)
	patience := math.MaxInt
	switch {
	case p.Settled():
		return
	case p.mayBeRoundedTree(p.Upper, p.Diameter) && isTreeAtEveryScale(table):
		patience = patienceWithRounding(table.N)
	case p.Hyperbolic && windowCost < p.apexCost(ctx, newApexSearch(table, coarse, p.noise), apexes, windowCost):
		p.searchWindows(ctx, table, tableKey)
		return
	}

	key := sync.OnceValue(func() ledger.Key { return ledger.Hash(tableKey(), coarse.key(ctx, p.Team, table), p.noise) })
	searches := sync.Pool{New: func() any { return newApexSearch(table, coarse, p.noise) }}
	isOver := func() bool {
		if len(apexes) == 0 {
			return true
		}
		p.cap(max(p.good(), coarse.ceiling(apexes[0].bound)))
		return p.Settled() || apexes[0].bound < coarse.floor(p.wanted())
	}
	// One loop runs over as many waves as have the same target, which suits a ledger's tasks.
	for triples := 0; !isOver(); {
		todo, wanted, hasGivenUp := apexes, p.wanted(), false
		subject := func() []any {
			if patience < math.MaxInt {
				return []any{"apexes with patience", key(), wanted, patience}
			}
			return []any{"apexes", key(), wanted}
		}
		ledger.Ordered(ctx, p.Ledger, p.Team, subject, len(todo), apexesInWave, func(i int) apexResult {
			s := searches.Get().(*apexSearch)
			defer searches.Put(s)
			return s.run(ctx, todo[i].point, wanted, patience)
		}, func(i int, found apexResult) bool {
			p.offer(found.Best)
			if found.Triples > patience {
				hasGivenUp = true
				return false
			}
			triples += found.Triples
			if (i+1)%apexesInWave != 0 && i+1 < len(todo) {
				return true
			}
			apexes = todo[i+1:]
			if rooted != nil && triples > table.N*table.N {
				// The search is proving long, so a bound for an early stop is worth its cost.
				p.capByBasePoint(ctx, rooted, key)
				rooted = nil
			}
			return ctx.Err() == nil && p.wanted() == wanted && !isOver()
		})
		if hasGivenUp || ctx.Err() != nil {
			return
		}
	}
	p.cap(p.good())
}

func (p *Problem) capByBasePoint(ctx context.Context, rooted *metric.Rooted, key func() ledger.Key) {
	floor := p.Best.Value / 2
	largest := ledger.Once(ctx, p.Ledger, func() []any { return []any{"base point", key(), floor} }, func() float64 {
		return rooted.Largest(ctx, p.Team, floor)
	})
	if ctx.Err() == nil {
		p.cap(2 * largest)
	}
}
