package report

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/hyptool/hyptool/internal/space/fourpoint"
	"github.com/hyptool/hyptool/internal/space/metric"
)

const (
	// batchSize and batchCount are those of Khrulkov et al.
	batchSize, batchCount = 1500, 10
	// mostRooted is the most points for an exact δ_w, which takes O(n³) time.
	mostRooted = 3000
	// rootedWork is for the table of a δ_w, in the units of metric.Space.Cost.
	rootedWork = 4e9
)

// fixBasePoint finds δ_w at the first of the points whose δ was measured. If they are
// too many, the witness stands among those tried, so that still δ ≤ 2δ_w.
func (a *analysis) fixBasePoint(ctx context.Context) {
	a.Stage("base-point δ")
	measured := metric.Sample(a.Search.Seed, a.space.Len(), a.Search.Sample)
	members, base := measured, measured[0]
	if size := a.rootedSize(mostRooted); size < len(measured) {
		members = []int32{base}
		for _, i := range metric.Draw(a.random(forBasePoint), len(measured), min(size, batchSize)) {
			members = append(members, measured[i])
		}
		for _, id := range a.report.Measurement.Witness {
			if point, found := a.position(id); found {
				members = append(members, point)
			}
		}
		slices.Sort(members)
		members = slices.Compact(members)
	}
	if delta, _ := a.rootedDelta(ctx, members, 0); ctx.Err() == nil {
		exact := len(members) == a.space.Len()
		if !exact {
			// The largest component's own witness is not at hand, but this much is proven.
			delta = max(delta, a.report.Measurement.Largest.Delta/2)
		}
		// Where δ is known, a δ_w that reaches it is exact too.
		m := a.report.Measurement
		delta = a.withinDelta(delta)
		a.report.BasePoint = &BasePoint{ID: a.id(base), Delta: delta, Exact: exact || m.SampledFrom == 0 && delta == m.Largest.UpperBound}
	}
}

// rootedSize returns the most points, up to a limit, that time and memory allow.
func (a *analysis) rootedSize(limit int) int {
	const least = 256
	for limit > least && metric.TableBytes(min(limit, a.space.Len())) > a.memory {
		limit /= 2
	}
	return fourpoint.Affordable(a.space, limit, rootedWork)
}

// rootedDelta returns δ_w and the diameter among some members, with w at position base.
// They mean nothing if ctx ends.
func (a *analysis) rootedDelta(ctx context.Context, members []int32, base int) (delta, diameter float64) {
	table := a.space.Table(ctx, a.team, members)
	if table == nil {
		return 0, 0
	}
	rooted := table.Root(ctx, base)
	if rooted == nil {
		return 0, 0
	}
	diameter = table.Diameter(ctx, a.team)
	noise := metric.Rounding * diameter
	if gap := rooted.Largest(ctx, a.team, noise); gap > noise {
		delta = gap / 2
	}
	return delta, diameter
}

func (a *analysis) averageBatches(ctx context.Context) {
	m := a.report.Measurement
	if a.report.isOfGraph() || m.SampledFrom == 0 && m.Nodes <= batchSize {
		return
	}
	a.Stage("batches")
	rng, size := a.random(forBatches), a.rootedSize(min(batchSize, m.Nodes))
	var deltas, relatives [batchCount]float64
	for i := range batchCount {
		delta, diameter := a.rootedDelta(ctx, metric.Draw(rng, a.space.Len(), size), rng.IntN(size))
		deltas[i] = delta
		if delta > 0 {
			relatives[i] = 2 * delta / diameter
		}
	}
	if ctx.Err() == nil {
		a.report.Batches = &Batches{
			Count:          batchCount,
			Size:           size,
			BasePointDelta: spreadOf(deltas[:]),
			RelativeDelta:  spreadOf(relatives[:]),
		}
	}
}

func spreadOf(values []float64) Spread {
	mean, sd := stat.MeanStdDev(values, nil)
	return Spread{mean, sd}
}
