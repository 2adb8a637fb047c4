package rsgd

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/learning/pointset"
)

// RankSettings say how Rank works.
type RankSettings struct {
	// IsAnnealed takes the schedule of anneal.go, which is for dimension 2 and has no burn-in.
	IsAnnealed bool
	// BurnIn epochs come before the others, at a hundredth of the rate.
	BurnIn, Epochs int
	Negatives      int
	// Rate is that of the first epoch after the burn-in. It falls in a line to 0.
	Rate float64
	Seed uint64
	// Threads below 1 means all cores.
	Threads int
	// Progress, if not nil, is told after each epoch how many are done, of how many, and the mean loss.
	Progress func(done, planned int, loss float64)

	// AfterEpoch, if not nil, may read the points after each whole epoch. An error ends the descent.
	AfterEpoch func(done int) error
	// Resumed, if not nil, has the points that AfterEpoch saw once Done epochs were done, with the same
	// settings. Rank takes them over, and ends where an unbroken descent would.
	Resumed pointset.Set
	Done    int
}

// RankVersion must rise with any change that makes Rank take other steps, so that no descent is
// resumed by rules other than those it began with.
const RankVersion = 1

// Rank places the points, from a random start, so that each is nearer to those in its row of related than to others.
// For every such pair it draws negatives, and descends the cross-entropy of softmax(−distance)
// (Nickel and Kiela, "Poincaré embeddings for learning hierarchical representations", 2017).
func Rank(ctx context.Context, c pointset.Set, related adjacency.Graph, settings RankSettings) error {
	points := c.Shape().Points
	rng := rand.New(rand.NewPCG(settings.Seed, 0))
	pointset.Scatter(c, rng, 1e-4)
	if settings.Resumed != nil {
		pointset.Swap(c, settings.Resumed)
	}
	pairs := make([][2]int32, 0, len(related.Targets))
	popularity := make([]float64, points)
	for a := range int32(points) {
		for _, b := range related.Neighbors(a) {
			pairs = append(pairs, [2]int32{a, b})
			popularity[b]++
		}
	}
	if len(pairs) == 0 {
		return ctx.Err()
	}
	sketch := pointset.NewSketch(c)
	var lessons teacher
	bucketLimit := mostBuckets
	if settings.IsAnnealed {
		lessons = newAnnealer(sketch, related, popularity, settings)
		bucketLimit = mostAnnealedBuckets
	} else {
		lessons = newPlain(popularity, rng, settings)
	}
	ends := func(p [2]int32) (a, b int32) { return p[0], p[1] }
	plan := newScheduleWithin(bucketLimit, points, pairs, ends, rng, settings.Threads)
	defer plan.crew.Close()
	rankers := make([]*ranker, plan.crew.Size())
	planned := settings.BurnIn + settings.Epochs
	for done := 1; done <= planned; done++ {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		plan.deal()
		// Epochs that are done are dealt again, which brings the random numbers to where they were.
		if done <= settings.Done {
			lessons.skip(done)
			plan.skip()
			continue
		}
		lessons.prepare(done, plan.members)
		sum, err := plan.play(ctx, func(m match[[2]int32]) (loss float64) {
			if rankers[m.member] == nil {
				rankers[m.member] = newRanker(sketch, related, settings.Negatives)
			}
			r := rankers[m.member]
			r.rng = *m.rng
			lessons.fillUrn(r, m.sides)
			for _, pair := range m.items {
				if ctx.Err() != nil {
					break
				}
				loss += lessons.teach(r, pair[0], pair[1])
			}
			return loss
		})
		if err == nil && settings.AfterEpoch != nil {
			err = settings.AfterEpoch(done)
		}
		if err != nil {
			return err
		}
		if settings.Progress != nil {
			settings.Progress(done, planned, sum/float64(len(pairs)))
		}
	}
	return nil
}

// teacher chooses the negatives and the rate of each epoch. Epochs count from 1.
type teacher interface {
	// prepare comes before an epoch's matches. members lists the points of each bucket.
	prepare(epoch int, members [][]int32)
	// skip uses up the random numbers that prepare would.
	skip(epoch int)
	// fillUrn comes before a match's pairs. Negatives are drawn from its two buckets.
	fillUrn(r *ranker, sides [2]int)
	// teach takes the step for one pair, and returns its loss.
	teach(r *ranker, a, b int32) float64
}

// plain is Nickel and Kiela's schedule, with a falling rate: a burn-in, and then uniform negatives.
type plain struct {
	settings      RankSettings
	rng           *rand.Rand
	burnInWeights []float64

	urns [][]int32
	rate float64
}

func newPlain(popularity []float64, rng *rand.Rand, settings RankSettings) *plain {
	p := &plain{settings: settings, rng: rng}
	// The burn-in draws as word2vec does, which spreads out the general nodes first.
	for _, count := range popularity {
		p.burnInWeights = append(p.burnInWeights, math.Pow(count, 0.75))
	}
	return p
}

func (p *plain) prepare(epoch int, members [][]int32) {
	if epoch <= p.settings.BurnIn {
		p.urns = weightedUrns(members, p.burnInWeights, p.rng.Float64())
		p.rate = p.settings.Rate / 100
		return
	}
	p.urns = members
	p.rate = p.settings.Rate * (1 - float64(epoch-1-p.settings.BurnIn)/float64(p.settings.Epochs))
}

func (p *plain) skip(epoch int) {
	if epoch <= p.settings.BurnIn {
		p.rng.Float64()
	}
}

func (p *plain) fillUrn(r *ranker, sides [2]int) {
	r.urn = append(append(r.urn[:0], p.urns[sides[0]]...), p.urns[sides[1]]...)
}

func (p *plain) teach(r *ranker, a, b int32) float64 { return r.step(a, r.draw(a, b), p.rate, 0) }

// weightedUrns repeats each member, on average, in proportion to its weight. owed is uniform below 1.
func weightedUrns(members [][]int32, weights []float64, owed float64) [][]int32 {
	var total float64
	for _, weight := range weights {
		total += weight
	}
	urns := make([][]int32, len(members))
	// The urns hold two copies a point in all. A fraction of a copy is owed to the next point.
	copies := 2 * float64(len(weights)) / total
	for bucket, points := range members {
		for _, point := range points {
			owed += copies * weights[point]
			for ; owed >= 1; owed-- {
				urns[bucket] = append(urns[bucket], point)
			}
		}
	}
	return urns
}
