package rsgd

import (
	"context"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/learning/pointset"
)

// RankSettings say how Rank works.
type RankSettings struct {
	// IsPlaced starts from the points as they are, and not at random. Such a start needs no burn-in.
	IsPlaced bool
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
}

// leastPush is the least weight with which a negative is moved. One of a smaller weight is moved
// so much less often instead, which leaves the expected step as it was and saves most of the work.
const leastPush = 1.0 / 8

// Rank places the points so that each is nearer to those in its row of
// related than to others. For every such pair it draws negatives, and descends the cross-entropy of
// softmax(−distance) (Nickel and Kiela, "Poincaré embeddings for learning hierarchical representations", 2017).
func Rank(ctx context.Context, c pointset.Set, related adjacency.Graph, settings RankSettings) error {
	points := c.Shape().Points
	rng := rand.New(rand.NewPCG(settings.Seed, 0))
	if !settings.IsPlaced {
		pointset.Scatter(c, rng, 1e-4)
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
	// The burn-in draws as word2vec does, which spreads out the general nodes first.
	for point, count := range popularity {
		popularity[point] = math.Pow(count, 0.75)
	}
	plan := newSchedule(points, pairs, func(p [2]int32) (a, b int32) { return p[0], p[1] }, rng, settings.Threads)
	defer plan.crew.Close()
	sketch := pointset.NewSketch(c)
	rankers := make([]*ranker, plan.crew.Size())
	for epoch := -settings.BurnIn; epoch < settings.Epochs; epoch++ {
		plan.deal()
		// Negatives are drawn from the urns of a match's two buckets.
		urns := plan.members
		rate := settings.Rate * (1 - float64(epoch)/float64(settings.Epochs))
		if epoch < 0 {
			urns = weightedUrns(plan.members, popularity, rng)
			rate = settings.Rate / 100
		}
		sum, err := plan.play(ctx, func(m match[[2]int32]) (loss float64) {
			if rankers[m.member] == nil {
				rankers[m.member] = newRanker(sketch, related, settings.Negatives)
			}
			r := rankers[m.member]
			r.rng = *m.rng
			r.urn = append(append(r.urn[:0], urns[m.sides[0]]...), urns[m.sides[1]]...)
			for _, pair := range m.items {
				if ctx.Err() != nil {
					break
				}
				loss += r.step(pair[0], r.draw(pair[0], pair[1]), rate)
			}
			return loss
		})
		if err != nil {
			return err
		}
		if settings.Progress != nil {
			settings.Progress(settings.BurnIn+epoch+1, settings.BurnIn+settings.Epochs, sum/float64(len(pairs)))
		}
	}
	return nil
}

// weightedUrns repeats each member, on average, in proportion to its weight.
func weightedUrns(members [][]int32, weights []float64, rng *rand.Rand) [][]int32 {
	var total float64
	for _, weight := range weights {
		total += weight
	}
	urns := make([][]int32, len(members))
	// The urns hold two copies a point in all. A fraction of a copy is owed to the next point.
	copies := 2 * float64(len(weights)) / total
	owed := rng.Float64()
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

// ranker is one thread's part of Rank.
type ranker struct {
	tangents
	points  *pointset.Sketch
	related adjacency.Graph
	rng     rand.PCG
	// urn holds the points to draw from, and barred has a bit for each point that may not be drawn.
	urn      []int32
	barred   []uint64
	rivals   []int32
	nearness []float64
}

func newRanker(points *pointset.Sketch, related adjacency.Graph, negatives int) *ranker {
	shape := points.Shape()
	return &ranker{
		tangents: newTangents(shape.Width()),
		points:   points,
		related:  related,
		barred:   make([]uint64, shape.Points/64+1),
		rivals:   make([]int32, negatives+1),
		nearness: make([]float64, negatives+1),
	}
}

// draw returns the positive and then the negatives: fewer if nearly all points are related to a.
func (r *ranker) draw(a, positive int32) []int32 {
	// Relatives are barred by their bits, unless there are more of them than draws: then each draw searches them.
	mostDraws := 4 * len(r.rivals)
	marked := r.related.Neighbors(a)
	var searched []int32
	if len(marked) > mostDraws {
		marked, searched = nil, marked
	}
	barred, urn, rivals := r.barred, r.urn, r.rivals
	barred[a>>6] |= 1 << (a & 63)
	for _, b := range marked {
		barred[b>>6] |= 1 << (b & 63)
	}
	rivals[0] = positive
	count := 1
	var random uint64
	for tries := 0; count < len(rivals) && tries < mostDraws && len(urn) > 0; tries++ {
		// The low word of the product is nearly as random as before, and serves a second time.
		if tries&1 == 0 {
			random = r.rng.Uint64()
		}
		var at uint64
		at, random = bits.Mul64(random, uint64(len(urn)))
		b := urn[at]
		if barred[b>>6]>>(b&63)&1 != 0 {
			continue
		}
		if searched != nil {
			if _, found := slices.BinarySearch(searched, b); found {
				continue
			}
		}
		rivals[count] = b
		count++
	}
	barred[a>>6] = 0
	for _, b := range marked {
		barred[b>>6] = 0
	}
	return rivals[:count]
}

// step pulls a and the first rival together, pushes the others away, and returns the loss.
func (r *ranker) step(a int32, rivals []int32, rate float64) float64 {
	weights := r.nearness[:len(rivals)]
	r.points.Nearness(weights, a, rivals)
	// This is close to where floats underflow.
	if weights[0] < 1e-280 {
		r.relativeNearness(weights, a, rivals)
	}
	var total float64
	for _, weight := range weights {
		total += weight
	}
	share := 1 / total
	// A fused multiply-add can take this below 0.
	pull := max(1-weights[0]*share, 0)
	// The gradients have length 1, so this keeps every step to about that.
	rate = min(rate, 0.5/pull)
	clear(r.sum)
	r.push(a, rivals[0], -rate*pull)
	// Small weights add up, from a uniform start below leastPush, and the negative that fills it is pushed.
	owed := leastPush * float64(r.rng.Uint64()>>11) * 0x1p-53
	for i := 1; i < len(rivals); i++ {
		weight := weights[i] * share
		if weight >= leastPush {
			r.push(a, rivals[i], rate*weight)
			continue
		}
		owed += weight
		if owed >= leastPush {
			owed -= leastPush
			r.push(a, rivals[i], rate*leastPush)
		}
	}
	r.points.Move(a, r.sum)
	return -math.Log(max(1-pull, 1e-16))
}

// relativeNearness is for distances so long that e^−d is no float.
func (r *ranker) relativeNearness(weights []float64, a int32, rivals []int32) {
	for i, b := range rivals {
		weights[i] = r.points.Distance(a, b)
	}
	least := slices.Min(weights)
	for i, distance := range weights {
		weights[i] = math.Exp(least - distance)
	}
}

// push moves b away from a by that length, and adds a's like step to r.sum.
func (r *ranker) push(a, b int32, length float64) {
	r.points.Gradient(r.atA, r.atB, a, b)
	for i, part := range r.atA {
		r.sum[i] += length * part
	}
	r.points.Move(b, times(r.atB, length))
}
