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
	// StartScale, if above 0, says that the points are placed already, at that scale. They are refined, and
	// then kept unless a descent from a random start does better.
	StartScale float64
	Seed       uint64
	// Threads below 1 means all cores.
	Threads int
	// Progress, if not nil, is told after each epoch how many are done, of how many or 0 if that is
	// not known, and the stress.
	Progress func(done, planned int, stress float64)
}

// Fit places the points so that their distances are near scale times those of
// the pairs. It minimises the stress, the mean squared relative error, as Zheng, Pawar and Goodman do
// in the plane ("Graph drawing by stochastic gradient descent", 2019).
func Fit(ctx context.Context, c pointset.Set, pairs []Pair, settings FitSettings) (scale float64, err error) {
	f := &fitter{FitSettings: settings, pairs: pairs, shortest: math.Inf(1)}
	f.Epochs = cmp.Or(f.Epochs, defaultEpochs(len(pairs)))
	f.Rate = cmp.Or(f.Rate, 1)
	for _, pair := range pairs {
		f.shortest, f.longest = min(f.shortest, pair.Distance), max(f.longest, pair.Distance)
	}
	if f.StartScale == 0 || len(pairs) == 0 {
		return f.fromRandomStart(ctx, c)
	}
	stress, err := f.refine(ctx, c)
	// Distances that are right to a percent leave too little to gain for several more descents.
	const goodStress = 1e-4
	if err != nil || stress < goodStress {
		return f.StartScale, err
	}
	shape := c.Shape()
	trial := pointset.New(shape.Space, shape.Points, shape.Dim)
	scale, err = f.fromRandomStart(ctx, trial)
	if f.stress(trial, scale) < stress {
		pointset.Swap(c, trial)
		return scale, err
	}
	return f.StartScale, err
}

func (f *fitter) fromRandomStart(ctx context.Context, c pointset.Set) (scale float64, err error) {
	if f.Scale == 0 && c.Shape().Space != pointset.Euclidean && len(f.pairs) > 0 {
		return f.findScale(ctx, c)
	}
	scale = cmp.Or(f.Scale, 1)
	f.planned = f.done + f.Epochs
	_, err = f.descend(ctx, c, scale)
	return scale, err
}

// refine descends from where the points are, unless they are exact, and returns the stress at the end.
func (f *fitter) refine(ctx context.Context, c pointset.Set) (stress float64, err error) {
	// The noise of a descent would spoil distances that are right to three digits.
	const exactStress = 1e-6
	stress = f.stress(c, f.StartScale)
	if stress < exactStress {
		return stress, ctx.Err()
	}
	_, err = f.run(ctx, c, rand.New(rand.NewPCG(f.Seed, 1)), func(elapsed float64) (eta, scale float64) {
		// These points have their order, so the scale is full from the start.
		eta, _ = f.anneal(elapsed)
		return eta, f.StartScale
	})
	return f.stress(c, f.StartScale), err
}

// stress is measured on enough pairs to choose between two results.
func (f *fitter) stress(c pointset.Set, scale float64) float64 {
	const mostPairs = 100_000
	var sum, count float64
	for i := 0; i < len(f.pairs); i += 1 + len(f.pairs)/mostPairs {
		pair := f.pairs[i]
		excess := c.Distance(pair.A, pair.B)/(scale*pair.Distance) - 1
		sum += excess * excess
		count++
	}
	return sum / count
}

// defaultEpochs are more for few pairs, where each point gets few steps in an epoch.
func defaultEpochs(pairs int) int { return min(max(300_000/max(pairs, 1), 30), 3000) }

// findScale tries lengths for the longest distance: one that is all but flat, and then ever
// longer ones, until two in a row are no gain. c gets the best points so far, even after a stop.
func (f *fitter) findScale(ctx context.Context, c pointset.Set) (best float64, err error) {
	const (
		flatSpan        = 0.125
		firstCurvedSpan = 3
		growth          = 1.45
		longestSpan     = 500
	)
	shape := c.Shape()
	trial := pointset.New(shape.Space, shape.Points, shape.Dim)
	leastStress := math.Inf(1)
	misses := 0
	for span := flatSpan; span < longestSpan && misses < 2 && err == nil; span = max(growth*span, firstCurvedSpan) {
		var stress float64
		stress, err = f.descend(ctx, trial, span/f.longest)
		misses++
		if best == 0 || err == nil && stress < leastStress {
			best = span / f.longest
			leastStress = stress
			misses = 0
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
	rng := rand.New(rand.NewPCG(f.Seed, 0))
	pointset.Scatter(c, rng, min(scale*f.shortest, 1))
	if len(f.pairs) == 0 {
		return 0, ctx.Err()
	}
	return f.run(ctx, c, rng, func(elapsed float64) (float64, float64) {
		eta, grown := f.anneal(elapsed)
		return eta, scale * grown
	})
}

// run does the epochs of one descent. settings gives the step size and the scale for a share of them.
func (f *fitter) run(
	ctx context.Context, c pointset.Set, rng *rand.Rand, settings func(elapsed float64) (eta, scale float64),
) (stress float64, err error) {
	plan := newSchedule(c.Shape().Points, f.pairs, func(p Pair) (a, b int32) { return p.A, p.B }, rng, f.Threads)
	defer plan.crew.Close()
	for epoch := range f.Epochs {
		eta, scale := settings(float64(epoch+1) / float64(f.Epochs))
		plan.deal()
		sum, err := plan.play(ctx, func(m match[Pair]) float64 { return relax(c, m.items, scale, eta) })
		if err != nil {
			return 0, err
		}
		stress = sum / float64(len(f.pairs))
		f.done++
		if f.Progress != nil {
			f.Progress(f.done, f.planned, stress)
		}
	}
	return stress, nil
}

// anneal returns the step size η, and the share of the scale that applies, when a share of the
// epochs has elapsed. A pair of length d takes the share η/d² of its correction.
func (f *fitter) anneal(elapsed float64) (eta, grown float64) {
	// η falls geometrically, from where it moves the longest pairs in full to where it barely moves
	// the shortest. In the last tenth it falls by a further factor of 0.03.
	first := f.Rate * f.longest * f.longest
	last := 0.3 * f.shortest * f.shortest
	eta = first * math.Pow(last/first, elapsed)
	if elapsed > 0.9 {
		eta *= math.Pow(0.03, 10*(elapsed-0.9))
	}
	// Far out, points can no longer pass each other, so they find their order at 0.4 of the scale.
	// It is full halfway, or once η has fallen by e⁴, before the longest pairs stop moving.
	return eta, min(0.4+1.2*max(elapsed, math.Log(first/eta)/8), 1)
}

// relax moves the ends of each pair in turn towards scale times its distance, and returns the sum of
// the squared relative errors that it found.
func relax(c pointset.Set, pairs []Pair, scale, eta float64) (sum float64) {
	shape := c.Shape()
	// A long step in a curved space magnifies the error of its direction.
	longestStep := 8.0
	if shape.Space == pointset.Euclidean {
		longestStep = math.Inf(1)
	}
	room := newTangents(shape.Width())
	perEnd := 0.5 / float64(shape.Factors())
	for _, pair := range pairs {
		want := scale * pair.Distance
		excess := c.Gradient(room.atA, room.atB, pair.A, pair.B) - want
		sum += excess * excess / (want * want)
		share := min(eta/(pair.Distance*pair.Distance), 1)
		step := max(min(share*excess*perEnd, longestStep), -longestStep)
		c.Move(pair.A, times(room.atA, -step))
		c.Move(pair.B, times(room.atB, -step))
	}
	return sum
}
