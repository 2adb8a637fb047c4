package geometry

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/hyptool/hyptool/internal/space/fourpoint"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/system/parallel"
	"github.com/hyptool/hyptool/report/internal/fit"
)

const (
	// SampleSize is the number of points that a model is fitted to, if there are so many.
	// The thresholds of this package were measured at this size.
	SampleSize = 128
	// samplesInPool share a table of distances, since a graph's rows are cheaper in bulk.
	samplesInPool = 10
	// poolWork is for that table, in the units of metric.Space.Cost.
	poolWork = 2.5e9
)

// sample is the distances among some points, in units of their mean.
type sample struct {
	fit.Pairs
	unit float64
}

// newSample rounds the distances as a float32 would. Data that was rotated or scaled
// then gives the very same numbers, and so the very same fits.
func newSample(table *metric.Table, points []int) sample {
	const steps = 1 << 24
	d := fit.PairsOf(len(points), func(i, j int) float64 { return table.Row(points[i])[points[j]] })
	unit := d.Mean()
	return sample{Pairs: d.Map(func(distance float64) float64 { return math.Round(steps*distance/unit) / steps }), unit: unit}
}

// pool is the distances among random points, from which samples are drawn.
type pool struct {
	table *metric.Table
	// usable lists the points that are neither repeats nor outliers.
	usable []int
	// outliers counts the latter.
	outliers int
}

// newPool returns nil if ctx ends.
func newPool(ctx context.Context, team *parallel.Team, space metric.Space, rng *rand.Rand) *pool {
	size := max(fourpoint.Affordable(space, samplesInPool*SampleSize, poolWork), SampleSize)
	table := space.Table(ctx, team, metric.Draw(rng, space.Len(), size))
	if table == nil {
		return nil
	}
	distinct := distinctPoints(table)
	usable := withoutOutliers(table, distinct)
	return &pool{table: table, usable: usable, outliers: len(distinct) - len(usable)}
}

// distinctPoints keeps the first of each set of equal points. Repeats would pass for twigs.
func distinctPoints(table *metric.Table) (points []int) {
	for i := range table.N {
		_, longest := metric.Farthest(table.Row(i))
		isRepeat := slices.ContainsFunc(table.Row(i)[:i], func(d float64) bool { return d <= metric.Rounding*longest })
		if !isRepeat {
			points = append(points, i)
		}
	}
	return points
}

// outlierFactor is how many times as remote as the typical point an outlier is. Under
// heavy tails a handful of such points would hold most of every squared error. Part of
// a tree or a space is still one, so leaving them out hides no geometry.
const outlierFactor = 2.5

func withoutOutliers(table *metric.Table, points []int) []int {
	// A point's remoteness is its median distance to so many others.
	const others = 63
	count := min(others, len(points))
	remoteness, distances := make([]float64, len(points)), make([]float64, count)
	for i, point := range points {
		for k := range distances {
			distances[k] = table.Row(point)[points[k*len(points)/count]]
		}
		remoteness[i] = median(distances)
	}
	// The margin keeps rounding from deciding about whole-numbered distances.
	limit := (1 + 1e-6) * outlierFactor * median(slices.Clone(remoteness))
	var kept []int
	for i, point := range points {
		if remoteness[i] <= limit {
			kept = append(kept, point)
		}
	}
	return kept
}

// median sorts the values.
func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}

// draw returns samples that share no points, as far as the pool allows.
func (p *pool) draw(rng *rand.Rand, count int) (samples []sample) {
	var unused []int
	for range count {
		if len(unused) < SampleSize {
			unused = slices.Clone(p.usable)
			rng.Shuffle(len(unused), func(i, j int) { unused[i], unused[j] = unused[j], unused[i] })
		}
		size := min(SampleSize, len(unused))
		// In the data's order, so that the fits of a small set do not follow the seed.
		points := slices.Sorted(slices.Values(unused[:size]))
		samples = append(samples, newSample(p.table, points))
		unused = unused[size:]
	}
	return samples
}
