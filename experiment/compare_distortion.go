package experiment

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/learning/pointset"
	"github.com/hyptool/hyptool/internal/learning/rsgd"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

const (
	// leastPoints give 28 pairs, and so two each for validation and testing.
	leastPoints, leastPairs = 8, 28
	// pairsPerPoint bounds the work. A point is in twice as many pairs.
	pairsPerPoint = 64
	// embeddingEpochs is fixed here, since a job's result must outlast a change of defaults.
	embeddingEpochs = 50
)

// dividedPairs are distinct pairs of a sample's points. A fit sees only those for training.
type dividedPairs struct {
	points                  int
	train, validation, test []rsgd.Pair
	// longest and spread are the largest distance in training, and the root mean square.
	longest, spread float64
}

func (s *subject) checkEmbedding(ctx context.Context, settings compareSettings) error {
	d := settings.measured(s.Data)
	pairs, err := d.dividePairs(ctx, settings.Sample, uint64(settings.Seed))
	if err != nil {
		return err
	}
	if at := slices.IndexFunc(settings.Dims, func(dim int) bool { return dim*pairs.points > len(pairs.train) }); at >= 0 {
		s.notef("from dimension %d on, an embedding has more coordinates than distances to fit, so its held-out distances are guesses", settings.Dims[at])
	}
	if d.Nodes == nil {
		return nil
	}
	space, err := d.space()
	if err == nil && space.Len() < s.stored.Size {
		s.notef("distortion is that of the largest component, with %d of the %d nodes", space.Len(), s.stored.Size)
	}
	return err
}

// dividePairs holds out a tenth of the pairs for validation, and another for testing.
// Points that coincide make no pair, since an error is relative to the distance.
func (d Data) dividePairs(ctx context.Context, sample int, seed uint64) (*dividedPairs, error) {
	space, err := d.space()
	if err != nil {
		return nil, err
	}
	rng := rand.New(rand.NewPCG(seed, 0))
	table := space.Table(ctx, parallel.NewTeam(1), metric.Draw(rng, space.Len(), sample))
	if table == nil {
		return nil, ctx.Err()
	}
	var pairs []rsgd.Pair
	// Pairs are numbered through the lower triangle, and drawn in rising order.
	a, first := int32(0), int32(0)
	for _, number := range metric.Draw(rng, table.N*(table.N-1)/2, pairsPerPoint*table.N) {
		for ; number >= first+a; a++ {
			first += a
		}
		if distance := table.Row(int(a))[number-first]; distance > 0 {
			pairs = append(pairs, rsgd.Pair{A: a, B: number - first, Distance: distance})
		}
	}
	if len(pairs) < leastPairs {
		return nil, fault.Unusablef("distortion needs %d different points, or nodes in one component", leastPoints)
	}
	rng.Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })
	tenth := len(pairs) / 10
	p := &dividedPairs{points: table.N, validation: pairs[:tenth], test: pairs[tenth : 2*tenth], train: pairs[2*tenth:]}
	for _, pair := range p.train {
		p.longest, p.spread = max(p.longest, pair.Distance), p.spread+pair.Distance*pair.Distance
	}
	p.spread = math.Sqrt(p.spread / float64(len(p.train)))
	return p, nil
}

var spaces = map[string]pointset.Space{hyperbolic: pointset.HTiling, euclidean: pointset.Euclidean}

// embed starts each trial from other random points, which is all that sets the first
// Euclidean trials apart.
func (p *dividedPairs) embed(ctx context.Context, j compareJob, t trial, number, threads int) (r jobResult, err error) {
	points := pointset.New(spaces[j.Model], p.points, j.Dim)
	scale, err := rsgd.Fit(ctx, points, p.train, rsgd.FitSettings{
		Epochs: embeddingEpochs, Rate: t.rate, Scale: math.Sqrt(t.curvature) / p.longest, Seed: jobSeed(j.Seed, number), Threads: threads,
	})
	if err != nil {
		return r, err
	}
	r.Validation, r.Test = distortionOf(points, scale, p.validation), distortionOf(points, scale, p.test)
	if j.Model == hyperbolic {
		// Far from the origin of a curved space, points are twice their radius apart.
		r.Curvature, r.Reach = scale*scale, scale*p.spread/2
	}
	return r, nil
}

// distortionOf returns the mean relative error of some distances. An error counts as 1 at
// most, so that a few points that nearly coincide cannot decide it.
func distortionOf(points pointset.Set, scale float64, pairs []rsgd.Pair) float64 {
	sum := 0.0
	for _, pair := range pairs {
		if miss := math.Abs(points.Distance(pair.A, pair.B)/(scale*pair.Distance) - 1); miss < 1 {
			sum += miss
		} else {
			sum++
		}
	}
	return sum / float64(len(pairs))
}
