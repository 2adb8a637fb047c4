package generators

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/system/hugepage"
)

// Gnm draws uniformly from all graphs with so many nodes and edges (Erdős and Rényi,
// "On random graphs I", 1959). Nodes may be isolated. All draws are integers.
func Gnm(ctx context.Context, nodes, edges int, options Options) (*csr.Graph, error) {
	if err := cmp.Or(atLeast("nodes", nodes, 1), atLeast("edges", edges, 0)); err != nil {
		return nil, err
	}
	if float64(edges) > pairsOf(nodes) {
		return nil, fault.Unusablef("edges is %d: %d nodes have room for %.0f", edges, nodes, pairsOf(nodes))
	}
	d, err := options.begin(ctx, size{float64(nodes), float64(edges), bytesPerMember * float64(edges)})
	if err != nil {
		return nil, err
	}
	d.sprinkle(options.random("gnm"), edges)
	return d.graph()
}

// sprinkle joins so many pairs that have no edge yet, each set of them being equally
// likely. It is Floyd's algorithm (Bentley, "A sample of brilliance", 1987) on the
// numbers of the free pairs, so that no draw is wasted however dense the graph.
func (d *draft) sprinkle(rng *rand.Rand, count int) {
	if count == 0 {
		return
	}
	taken := make([]int64, len(d.edges))
	for i, edge := range d.edges {
		taken[i] = rankOf(int(edge[0]), int(edge[1]))
	}
	slices.Sort(taken)
	free, drawn := rankOf(0, d.nodes)-int64(len(taken)), newNumberSet(count)
	for last := free - int64(count); last < free && d.isAlive(); last++ {
		if !drawn.add(rng.Int64N(last + 1)) {
			drawn.add(last)
		}
	}
	passed := 0
	for _, number := range drawn.sorted() {
		for passed < len(taken) && taken[passed] <= number+int64(passed) {
			passed++
		}
		d.join(pairAt(number + int64(passed)))
	}
}

// numberSet holds each member plus one, by open addressing. It takes one cache miss
// where a map takes several.
type numberSet []int64

// bytesPerMember is for a numberSet, which is half full.
const bytesPerMember = 16

func newNumberSet(members int) numberSet { return hugepage.Make[int64](2 * members) }

func (s numberSet) add(number int64) (isNew bool) {
	const goldenRatio = 0x9e3779b97f4a7c15
	slot, _ := bits.Mul64(uint64(number)*goldenRatio, uint64(len(s)))
	for s[slot] != 0 && s[slot] != number+1 {
		slot = (slot + 1) % uint64(len(s))
	}
	isNew, s[slot] = s[slot] == 0, number+1
	return isNew
}

// sorted returns the members, and uses up the set.
func (s numberSet) sorted() []int64 {
	members := s[:0]
	for _, slot := range s {
		if slot != 0 {
			members = append(members, slot-1)
		}
	}
	slices.Sort(members)
	return members
}

// rankOf numbers the pairs of nodes in the order 0-1, 0-2, 1-2, 0-3 and so on.
func rankOf(u, v int) int64 {
	low, high := int64(min(u, v)), int64(max(u, v))
	return high*(high-1)/2 + low
}

// pairAt is the inverse of rankOf.
func pairAt(rank int64) (low, high int) {
	// The root is a guess from above, so its rounding has no effect.
	high = int(math.Sqrt(2*float64(rank))) + 2
	for rankOf(0, high) > rank {
		high--
	}
	return int(rank - rankOf(0, high)), high
}
