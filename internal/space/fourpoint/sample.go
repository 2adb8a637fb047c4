package fourpoint

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

const (
	// tableSize is the most points in a table of a space too large for one: 8 MB.
	tableSize = 1024
	// enoughBatches keeps Student's t close to the normal quantile.
	enoughBatches = 64
)

// batch is a number of sets to draw from some rows of a table.
type batch struct {
	rows    []int32
	samples int
	rng     *rand.Rand
}

// share returns part i of a total that is split as evenly as can be.
func share(total, parts, i int) int {
	if i < total%parts {
		return total/parts + 1
	}
	return total / parts
}

// sampleTable draws sets independently from the whole space.
func sampleTable(ctx context.Context, team *parallel.Team, t *metric.Table, halves bool, samples int, rng *rand.Rand) *Survey {
	all, batches := adjacency.Identity(t.N), make([]batch, min(samples, enoughBatches))
	for i := range batches {
		batches[i] = batch{all, share(samples, len(batches), i), fork(rng)}
	}
	s := &Survey{Histogram: newHistogram(halves)}
	s.draw(ctx, team, t, batches)
	s.independent = int(s.Total().Count)
	if s.independent == 0 {
		return nil
	}
	return s
}

// sampleBatches is for a space whose distances cannot all be had. It draws batches of
// points independently, and sets within each. Every set is still equally likely, but
// sets that share points are correlated, so only the batches count as independent.
// Several batches share a table, since a graph's rows are cheaper in bulk.
func sampleBatches(ctx context.Context, team *parallel.Team, space metric.Space, effort Effort, rng *rand.Rand) *Survey {
	// No table is counted as free, so that cheap spaces stop at a few.
	const leastCost, leastBatch, mostBatch = 1e9, 8, 128
	points := Affordable(space, min(tableSize, effort.TableUpTo), effort.Work)
	_, cost := space.Cost(points)
	tables := max(1, int(effort.Work/max(cost, leastCost)))
	size := min(max(tables*points/enoughBatches, leastBatch), mostBatch, points)
	inTable := points / size
	total := min(tables*inTable, effort.Samples)

	s := &Survey{Histogram: newHistogram(hasHalves(space))}
	for first := 0; first < total && ctx.Err() == nil; first += inTable {
		var members []int32
		batches := make([]batch, min(inTable, total-first))
		for i := range batches {
			batches[i] = batch{metric.Draw(rng, space.Len(), size), share(effort.Samples, total, first+i), fork(rng)}
			members = append(members, batches[i].rows...)
		}
		slices.Sort(members)
		members = slices.Compact(members)
		for _, b := range batches {
			for i, point := range b.rows {
				row, _ := slices.BinarySearch(members, point)
				b.rows[i] = int32(row)
			}
		}
		if t := space.Table(ctx, team, members); t != nil {
			s.draw(ctx, team, t, batches)
		}
	}
	s.independent = min(len(s.batchMeans)*size/4, int(s.Total().Count))
	if s.independent == 0 {
		return nil
	}
	return s
}

// draw adds the batches that were begun before ctx ended.
func (s *Survey) draw(ctx context.Context, team *parallel.Team, t *metric.Table, batches []batch) {
	histograms := make([]*Histogram, len(batches))
	team.For(len(batches), func(i int) {
		histograms[i] = newHistogram(s.Halves)
		values := make([]float64, 1024)
		for left := batches[i].samples; left > 0 && ctx.Err() == nil; left -= len(values) {
			values = values[:min(left, len(values))]
			for k := range values {
				values[k] = batches[i].next(t)
			}
			histograms[i].add(values)
		}
	})
	for _, h := range histograms {
		if total := h.Total(); total.Count > 0 {
			s.Merge(h)
			s.batchMeans = append(s.batchMeans, total.Mean())
		}
	}
}

// next returns the value of a random set.
func (b batch) next(t *metric.Table) float64 {
	pick := func() int { return int(b.rows[b.rng.IntN(len(b.rows))]) }
	for {
		w, x, y, z := pick(), pick(), pick(), pick()
		if w != x && w != y && w != z && x != y && x != z && y != z {
			fromW, fromX := t.Row(w), t.Row(x)
			return value(fromW[x]+t.Row(y)[z], fromW[y]+fromX[z], fromW[z]+fromX[y])
		}
	}
}
