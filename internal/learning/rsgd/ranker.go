package rsgd

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/learning/pointset"
)

// leastPush is the least weight with which a negative is moved. One of a smaller weight is moved
// so much less often instead, which leaves the expected step as it was and saves most of the work.
const leastPush = 1.0 / 8

// longestPull keeps a spring from throwing two near points far past each other.
const longestPull = 0.7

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
	// standsFor, unless empty, says for how many points each rival counts in the softmax.
	standsFor []float64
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
// It descends the loss plus spring times their distance.
func (r *ranker) step(a int32, rivals []int32, rate, spring float64) float64 {
	weights := r.nearness[:len(rivals)]
	r.points.Nearness(weights, a, rivals)
	// This is close to where floats underflow.
	if weights[0] < 1e-280 {
		r.relativeNearness(weights, a, rivals)
	}
	for i, count := range r.standsFor {
		weights[i] *= count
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
	r.push(a, rivals[0], -min(rate*(pull+spring), longestPull))
	// Small weights add up, from a uniform start below leastPush, and the negative that fills it is pushed.
	owed := leastPush * r.uniform()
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

func (r *ranker) uniform() float64 { return float64(r.rng.Uint64()>>11) * 0x1p-53 }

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
