package rsgd

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/learning/pointset"
)

// These were tuned on WordNet's artifacts, a subtree of 10,699 nouns, and on its verbs and mammals.
const (
	// orderingShare of the epochs go to the first stage.
	orderingShare = 1.0 / 3
	// A negative is drawn in proportion to a power of its popularity plus 1. The power falls
	// geometrically during the first stage, and then stays.
	firstPower, lastPower = 2.0, 0.25
	// The negatives of a pair together stand for orderingCrowd points in the first stage, and then for
	// crowdPerPoint times all points. More than all asks for a margin.
	orderingCrowd, crowdPerPoint = 25.0, 4.0
	// With more buckets the few most popular points are absent from too many matches: 30 took the MAP
	// from 0.88 to 0.82. This many keep 8 threads busy.
	mostAnnealedBuckets = 16
)

// annealer is a schedule for the plane. There points cannot pass each other once they are far out,
// and uniform negatives are hardly ever near enough to matter. So it has two stages.
//
// The first settles the order round the circle, at the full rate. A spring ties each point to its
// least popular relatives, which in a hierarchy are its parents. The negatives are at first the most
// popular points, so large subtrees part before small ones, each in one piece.
//
// The second has no springs, and its rate falls to 0. It estimates the softmax over all points by
// importance sampling: half the negatives are drawn near in angle, and count for so much less.
type annealer struct {
	settings   RankSettings
	points     *pointset.Sketch
	related    adjacency.Graph
	popularity []float64
	// The spring from a to b has the strength springScale[a]/popularity[b]. Those of a point add up to 1.
	springScale []float64

	isOrdering bool
	rate       float64
	angles     []float64
	// copies says how often each point is in an urn, on average.
	copies []float64
	// rings lists the points of each bucket by angle.
	rings [][]int32
	// place is where a point stands in the urn of its current match.
	place []int
}

func newAnnealer(
	points *pointset.Sketch, related adjacency.Graph, popularity []float64, settings RankSettings,
) *annealer {
	count := len(popularity)
	n := &annealer{
		settings:    settings,
		points:      points,
		related:     related,
		popularity:  popularity,
		springScale: make([]float64, count),
		angles:      make([]float64, count),
		copies:      make([]float64, count),
		place:       make([]int, count),
	}
	for a := range int32(count) {
		var total float64
		for _, b := range related.Neighbors(a) {
			total += 1 / popularity[b]
		}
		n.springScale[a] = 1 / total
	}
	return n
}

func (n *annealer) prepare(epoch int, members [][]int32) {
	elapsed := float64(epoch-1) / float64(n.settings.Epochs)
	n.isOrdering = elapsed < orderingShare
	n.rate = n.settings.Rate * min((1-elapsed)/(1-orderingShare), 1)
	power := firstPower * math.Pow(lastPower/firstPower, min(elapsed/orderingShare, 1))
	for a, count := range n.popularity {
		n.copies[a] = math.Pow(count+1, power)
		n.angles[a] = n.points.Angle(int32(a))
	}
	floats.Scale(float64(len(n.copies))/floats.Sum(n.copies), n.copies)
	n.rings = n.rings[:0]
	for _, bucket := range members {
		n.rings = append(n.rings, slices.SortedFunc(slices.Values(bucket), n.byAngle))
	}
}

func (n *annealer) byAngle(a, b int32) int {
	return cmp.Or(cmp.Compare(n.angles[a], n.angles[b]), cmp.Compare(a, b))
}

func (*annealer) skip(int) {}

// fillUrn merges the two rings. A fraction of a copy is owed to the next point.
func (n *annealer) fillUrn(r *ranker, sides [2]int) {
	r.urn = r.urn[:0]
	owed := r.uniform()
	ring, other := n.rings[sides[0]], n.rings[sides[1]]
	for len(ring)+len(other) > 0 {
		if len(ring) == 0 || len(other) > 0 && n.angles[other[0]] < n.angles[ring[0]] {
			ring, other = other, ring
		}
		point := ring[0]
		ring = ring[1:]
		n.place[point] = len(r.urn)
		for owed += n.copies[point]; owed >= 1; owed-- {
			r.urn = append(r.urn, point)
		}
	}
}

func (n *annealer) teach(r *ranker, a, b int32) float64 {
	if n.isOrdering {
		return r.step(a, n.draw(r, a, b, orderingCrowd, 0), n.rate, n.springScale[a]/n.popularity[b])
	}
	crowd := crowdPerPoint * float64(len(n.place))
	// The octaves reach up to halfway round the ring.
	octaves := max(bits.Len(uint(len(r.urn)))-2, 0)
	return r.step(a, n.draw(r, a, b, crowd, octaves), n.rate, 0)
}

// draw returns the positive and then the negatives, and sets r.standsFor so that all the draws stand,
// on average, for a crowd of uniform ones. A draw of a relative is dropped.
//
// Half the draws are uniform. The others take a side of a's place in the urn and one of the octaves,
// where octave k is the 2ᵏ places from 2ᵏ away. With no octaves, all are uniform.
func (n *annealer) draw(r *ranker, a, positive int32, crowd float64, octaves int) []int32 {
	rivals := append(r.rivals[:0], positive)
	r.standsFor = append(r.standsFor[:0], 1)
	size := len(r.urn)
	if size == 0 {
		return rivals
	}
	relatives := n.related.Neighbors(a)
	// An urn that has caught a very popular point is larger than most, and counts for so much more.
	meanSize := 2 * float64(len(n.place)) / float64(len(n.rings))
	each := crowd / float64(n.settings.Negatives) * float64(size) / meanSize
	for range n.settings.Negatives {
		// The lowest two bits choose the kind of draw and the side, and the highest the place.
		random := r.rng.Uint64()
		var offset uint64
		if octaves > 0 && random&1 == 0 {
			octave, rest := bits.Mul64(random, uint64(octaves))
			offset = 1<<octave | rest>>(64-octave)
		} else {
			offset, _ = bits.Mul64(random, uint64(size))
		}
		steps := int(offset)
		if random&2 == 0 {
			steps = size - steps
		}
		at := n.place[a] + steps
		for at >= size {
			at -= size
		}
		b := r.urn[at]
		if b == a || isAmong(relatives, b) {
			continue
		}
		// chance is that of drawing this place, over that of a uniform draw.
		chance := 1.0
		if octaves > 0 {
			chance = 0.5
			octave := bits.Len(uint(min(steps, size-steps))) - 1
			if 0 <= octave && octave < octaves {
				chance += 0.5 * float64(size) / float64(2*octaves<<octave)
			}
		}
		rivals = append(rivals, b)
		r.standsFor = append(r.standsFor, each/chance)
	}
	return rivals
}

func isAmong(sorted []int32, b int32) bool {
	// Up to about this length, a scan beats a search with its mispredicted branches.
	const longestScan = 48
	if len(sorted) <= longestScan {
		return slices.Contains(sorted, b)
	}
	_, found := slices.BinarySearch(sorted, b)
	return found
}
