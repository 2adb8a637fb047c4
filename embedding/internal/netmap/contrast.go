package netmap

import (
	"math"
	"slices"
)

const (
	// contrastWeight sets this loss against that of ranking. More predicts links better, and routes worse.
	contrastWeight = 3.5
	// An edge counts as long from about the length that a tenth of all pairs fall short of.
	shortShare   = 0.1
	sampledPairs = 1000
)

// contrast adds the forces of the loss that makes distances comparable across the map, which ranking does not:
// log(1 + √(farness/scale)) for each edge. Random pairs push back, the nearer the harder, and
// together they push as hard as the edges pull. Like the likelihood of a hot hyperbolic random graph, this draws
// the ends of long edges inwards.
func (p *plane) contrast() {
	n := int32(len(p.points))
	sample := make([]float64, sampledPairs)
	for i := range sample {
		sample[i] = p.farness(p.randomPair(p.rng.Int32N(n)))
	}
	slices.Sort(sample)
	scale := sample[shortShare*sampledPairs]
	// length rises from 0 to 1 with the farness, and is the derivative of the loss by half its logarithm.
	length := func(far float64) float64 {
		root := math.Sqrt(far / scale)
		return root / (1 + root)
	}
	repulsion := func(far float64) float64 {
		l := length(far)
		return l * (1 - l) * (1 - l)
	}

	var pulled float64
	for u := range n {
		for _, v := range p.graph.Neighbors(u) {
			if v > u {
				break
			}
			far := p.farness(u, v)
			strength := contrastWeight * length(far)
			p.pull.add(u, v, strength, far)
			pulled += strength
		}
	}
	// With fewer pairs than half the edges, each would push so hard that a dense graph could not settle.
	pairsPerNode := 1 + p.graph.Edges()/int(2*n)
	var expected float64
	for _, far := range sample {
		expected += repulsion(far) * float64(pairsPerNode) * float64(n) / sampledPairs
	}
	for node := range n {
		for range pairsPerNode {
			u, v := p.randomPair(node)
			far := p.farness(u, v)
			p.push.add(u, v, repulsion(far)*pulled/expected, far)
		}
	}
}

// randomPair returns the node and any other.
func (p *plane) randomPair(node int32) (u, v int32) {
	other := p.rng.Int32N(int32(len(p.points) - 1))
	if other >= node {
		other++
	}
	return node, other
}
