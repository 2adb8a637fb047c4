// Package geometry says which geometry some data has, from its distances alone.
//
// It fits models to random samples. A contest between them is not enough: noise in many
// dimensions and random graphs are nearly stars, a star is a tree, and so a tree or a
// hyperbolic space would win on them and mean nothing. So each sample is also set against
// noise that is matched to it. decide.go has the rules, and docs/geometry.md their rates.
package geometry

import (
	"cmp"
	"context"
	"math/rand/v2"
	"sync"

	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// Evidence is what was measured.
type Evidence struct {
	// Points is the size of a sample. IsWhole says that it is all the usable data.
	Points  int
	IsWhole bool
	// Outliers is the share of the distinct points that were left out as outliers.
	Outliers float64
	// Fits is empty, and the comparisons have no copies, if there are under four points.
	Fits            []Fit
	Tree, Thickness Comparison
	// ExactNearby is the share of quadruples of near points that fit a tree exactly.
	ExactNearby float64

	// independent is the number of samples without a common point that the data holds.
	independent float64
	// rivals are fitted only to rule a tree out: a line, and noise around a line or a plane.
	rivals []Fit
	// hasPaths costs some rows of distances, and few decisions need it.
	hasPaths func() bool
}

const (
	// usualCopies is the number of samples, each with one copy of matched noise.
	usualCopies = 20
	// fittedSamples is the number to which the spaces are fitted, which takes far longer.
	fittedSamples = 5
	// exact is an error that rounding accounts for, as in a file with five digits.
	exact = 1e-4
)

// mostCopies bounds the copies of a close call, for which more are drawn. Those of few
// points vary more, and cost less.
func mostCopies(points int) int {
	const ofFullSamples = 120
	return ofFullSamples * SampleSize / points
}

// Find measures a space and decides. With 0 copies, it draws as many as the decision
// needs. It returns nil if ctx ends.
func Find(ctx context.Context, team *parallel.Team, space metric.Space, copies int, rng *rand.Rand) *Finding {
	s := &study{team: team, space: space, rng: rng}
	if !s.addSamples(ctx, cmp.Or(copies, usualCopies)) {
		return nil
	}
	if len(s.trials) == 0 {
		return &Finding{Evidence: s.Evidence, Geometry: None, Reason: TooSmall}
	}
	s.fitSpaces(ctx)
	seed := rng.Uint64()
	s.hasPaths = sync.OnceValue(func() bool { return hasPaths(ctx, space, rand.New(rand.NewPCG(seed, 0))) })
	finding := s.decide()
	for copies == 0 && finding.Rival != "" && len(s.trials) < mostCopies(s.Points) && s.addSamples(ctx, usualCopies) {
		finding = s.decide()
	}
	if ctx.Err() != nil {
		return nil
	}
	return finding
}

// study is evidence in the making.
type study struct {
	Evidence
	team  *parallel.Team
	space metric.Space
	rng   *rand.Rand

	pool *pool
	// fitted are the first samples.
	fitted    []sample
	trials    []trial
	spaceFits []Fit
}

// addSamples reports whether ctx lasted.
func (s *study) addSamples(ctx context.Context, count int) bool {
	for ; count > 0; count -= samplesInPool {
		if s.pool == nil || s.pool.table.N < s.space.Len() {
			s.pool = newPool(ctx, s.team, s.space, s.rng)
		}
		if s.pool == nil {
			return false
		}
		if s.trials == nil {
			s.describePool()
		}
		if len(s.pool.usable) < 4 {
			return true
		}
		samples, seed := s.pool.draw(s.rng, min(count, samplesInPool)), s.rng.Uint64()
		trials := make([]trial, len(samples))
		s.team.For(len(samples), func(i int) {
			trials[i] = newTrial(samples[i].Pairs, rand.New(rand.NewPCG(seed, uint64(i))))
		})
		if s.trials == nil {
			s.fitted = samples[:min(len(samples), fittedSamples)]
		}
		s.trials = append(s.trials, trials...)
		if ctx.Err() != nil {
			return false
		}
	}
	return true
}

func (s *study) describePool() {
	usable := len(s.pool.usable)
	s.Points = min(usable, SampleSize)
	s.IsWhole = usable <= SampleSize && s.pool.table.N == s.space.Len()
	s.Outliers = float64(s.pool.outliers) / float64(usable+s.pool.outliers)
	// A full pool stands for all the data. One that was cut down to save work limits what the
	// samples can show, and with many repeats the data holds hardly more points than the pool.
	s.independent = float64(usable) / float64(s.Points)
	if s.pool.table.N == samplesInPool*SampleSize && 2*usable > s.pool.table.N {
		s.independent *= float64(s.space.Len()) / float64(s.pool.table.N)
	}
}

// decide sums up the trials so far.
func (s *study) decide() *Finding {
	var starErrors, treeErrors []float64
	s.ExactNearby = 0
	for _, t := range s.trials {
		s.ExactNearby += t.exactNearby / float64(len(s.trials))
		starErrors = append(starErrors, t.starError)
		treeErrors = append(treeErrors, t.treeError)
	}
	s.Fits = append([]Fit{summarise(Fit{Model: Star}, starErrors), summarise(Fit{Model: Tree}, treeErrors)}, s.spaceFits...)
	s.Tree = compare(TreeOverStar, s.trials, s.independent)
	s.Thickness = compare(Thickness, s.trials, s.independent)
	return decide(s.Evidence)
}
