package netmap

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
)

const (
	// An edge counts as long from the length that this share of all pairs fall short of, in a sample of them.
	shortShare   = 0.1
	sampledPairs = 500
)

// contrast is the loss that makes distances comparable across the map, which ranking does not. For an edge it is
// log(1 + √(farness/scale)). Random pairs push back, the nearer the harder, and together as hard as the edges
// pull. Like the likelihood of a hot hyperbolic random graph, this draws the ends of long edges inwards.
type contrast struct {
	weight float32
	rng    *rand.Rand
	nodes  int
	pairs  []term
}

func newContrast(g adjacency.Graph, weight float32, rng *rand.Rand) *contrast {
	// Every node gets a pair. With no more than that, each would push so hard that a dense graph could not settle.
	count := max(g.Vertices()+g.Edges()/2, sampledPairs)
	return &contrast{weight: weight, rng: rng, nodes: g.Vertices(), pairs: make([]term, count)}
}

// weigh adds to the strengths of measured edges, and returns the pairs that push.
func (c *contrast) weigh(s space, edges []term) []term {
	for i := range c.pairs {
		u := i % c.nodes
		c.pairs[i] = term{u: int32(u), v: int32((u + 1 + c.rng.IntN(c.nodes-1)) % c.nodes)}
	}
	s.measure(c.pairs)
	sample := make([]float32, sampledPairs)
	for i := range sample {
		sample[i] = c.pairs[c.rng.IntN(len(c.pairs))].farness
	}
	slices.Sort(sample)
	scale := sample[shortShare*sampledPairs]
	// length rises from 0 to 1, and is the derivative of the loss by half the logarithm of the farness.
	length := func(t *term) float32 {
		root := float32(math.Sqrt(float64(t.farness / scale)))
		return root / (1 + root)
	}

	var pull, push float64
	for i := range edges {
		strength := c.weight * length(&edges[i])
		edges[i].strength += strength
		pull += float64(strength)
	}
	for i := range c.pairs {
		l := length(&c.pairs[i])
		c.pairs[i].strength = l * (1 - l) * (1 - l)
		push += float64(c.pairs[i].strength)
	}
	for i := range c.pairs {
		c.pairs[i].strength *= float32(-pull / push)
	}
	return c.pairs
}
