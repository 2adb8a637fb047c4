package rsgd

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"

	"github.com/hyptool/hyptool/internal/learning/pointset"
)

// Pair is two different points, and the distance, above 0, that they should have.
type Pair struct {
	A, B     int32
	Distance float64
}

// FitSettings say how Fit works. The zero value works.
type FitSettings struct {
	// Epochs is the number of passes over the pairs in a descent: by default 30, or more for under 10,000 pairs.
	Epochs int
	// Rate multiplies the first epoch's steps, which at 1, the default, satisfy each pair in turn.
	Rate float64
	// Scale is the length among the points of a unit of distance, so the curvature is −Scale² in the
	// pairs' own units. At 0, descents at several scales are tried, and the least stress wins.
	// Euclidean space has no scale to find, and then takes 1.
	Scale float64
	Seed  uint64
	// Threads below 1 means all cores.
	Threads int
	// Progress, if not nil, is told after each epoch how many are done, of how many or 0 if that is
	// not known, and the stress.
	Progress func(done, planned int, stress float64)
}

// Fit places the points, from a random start, so that their distances are near scale times those of
// the pairs. It minimises the stress, the mean squared relative error, as Zheng, Pawar and Goodman do
// in the plane ("Graph drawing by stochastic gradient descent", 2019).
func Fit(ctx context.Context, c pointset.Set, pairs []Pair, settings FitSettings) (scale float64, err error) {
	f := &fitter{FitSettings: settings, pairs: pairs, shortest: math.Inf(1)}
	f.Epochs, f.Rate = cmp.Or(f.Epochs, defaultEpochs(len(pairs))), cmp.Or(f.Rate, 1)
	for _, pair := range pairs {
		f.shortest, f.longest = min(f.shortest, pair.Distance), max(f.longest, pair.Distance)
	}
	if settings.Scale == 0 && c.Shape().Space != pointset.Euclidean && len(pairs) > 0 {
		return f.findScale(ctx, c)
	}
	scale, f.planned = cmp.Or(settings.Scale, 1), f.Epochs
	_, err = f.descend(ctx, c, scale)
	return scale, err
}

// defaultEpochs are more for few pairs, where each point gets few steps in an epoch.
func defaultEpochs(pairs int) int { return min(max(300_000/max(pairs, 1), 30), 3000) }

// findScale tries lengths for the longest distance: one that is all but flat, and then ever
// longer ones, until two in a row are no gain. c gets the best points so far, even after a stop.
func (f *fitter) findScale(ctx context.Context, c pointset.Set) (best float64, err error) {
	shape, least := c.Shape(), math.Inf(1)
	trial := pointset.New(shape.Space, shape.Points, shape.Dim)
	for span, misses := 0.125, 0; misses < 2 && span < 500 && err == nil; span = max(1.45*span, 3) {
		var stress float64
		stress, err = f.descend(ctx, trial, span/f.longest)
		if misses++; best == 0 || err == nil && stress < least {
			best, least, misses = span/f.longest, stress, 0
			pointset.Swap(c, trial)
		}
	}
	return best, err
}

type fitter struct {
	FitSettings
	pairs             []Pair
	shortest, longest float64
	done, planned     int
}

// descend starts afresh, and returns the stress at the end.
func (f *fitter) descend(ctx context.Context, c pointset.Set, scale float64) (stress float64, err error) {
	shape, rng := c.Shape(), rand.New(rand.NewPCG(f.Seed, 0))
	pointset.Scatter(c, rng, min(scale*f.shortest, 1))
	if len(f.pairs) == 0 {
		return 0, ctx.Err()
	}
	plan := newSchedule(shape.Points, f.pairs, func(p Pair) (a, b int32) { return p.A, p.B }, rng, f.Threads)
	defer plan.crew.Close()
	// A long step in a curved space magnifies the error of its direction.
	longestStep := 8.0
	if shape.Space == pointset.Euclidean {
		longestStep = math.Inf(1)
	}
	// A pair of length d takes the share η/d² of its correction. η falls geometrically.
	first, last := f.Rate*f.longest*f.longest, 0.3*f.shortest*f.shortest
	for epoch := range f.Epochs {
		elapsed := float64(epoch+1) / float64(f.Epochs)
		eta := first * math.Pow(last/first, elapsed)
		if elapsed > 0.9 {
			eta *= math.Pow(0.03, 10*(elapsed-0.9))
		}
		// Far out, points can no longer pass each other, so they find their order at a smaller scale.
		// It must be full before η is too small to move the longest pairs.
		unit := scale * min(0.4+1.2*max(elapsed, math.Log(first/eta)/8), 1)
		plan.deal()
		sum, err := plan.play(ctx, func(m match[Pair]) (sum float64) {
			room, perEnd := newTangents(shape.Width()), 0.5/float64(shape.Factors())
			for _, pair := range m.items {
				want := unit * pair.Distance
				excess := c.Gradient(room.atA, room.atB, pair.A, pair.B) - want
				sum += excess * excess / (want * want)
				step := max(min(min(eta/(pair.Distance*pair.Distance), 1)*excess*perEnd, longestStep), -longestStep)
				c.Move(pair.A, times(room.atA, -step))
				c.Move(pair.B, times(room.atB, -step))
			}
			return sum
		})
		if err != nil {
			return 0, err
		}
		stress = sum / float64(len(f.pairs))
		if f.done++; f.Progress != nil {
			f.Progress(f.done, f.planned, stress)
		}
	}
	return stress, nil
}
