package netmap

import (
	"math"
	"slices"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
)

// radiiByDegree follows r = R − 2 log(degree), as far as degrees differ by more than chance. It also says how
// firmly to keep to those radii.
func radiiByDegree(g adjacency.Graph) (radii []float64, prior float64) {
	const (
		// Even in a road network, a junction is a little more central than a dead end.
		leastTrust = 0.2
		// A weaker prior routes better, and a stronger one predicts links better.
		leastPrior = 0.08
		// To be listed at all, a node needs one edge, which says less about it than its others do.
		discount = 0.3
		// The start leaves room to move outwards.
		mostRim = mostRadius - 2.0
	)
	n := float64(g.Vertices())
	mean := float64(len(g.Targets)) / n
	var variance float64
	depths := make([]float64, g.Vertices())
	for node := range depths {
		degree := float64(g.Degree(int32(node)))
		variance += (degree - mean) * (degree - mean) / n
		depths[node] = 2 * math.Log((max(degree, 1)-discount)/(1-discount))
	}
	// Chance alone gives the degrees a variance equal to their mean.
	trust := max(math.Sqrt(max(1-mean/variance, 0)), leastTrust)
	// The denser a graph is, the more hubs it has, which need room to lie in different directions.
	innermost := min(1+2*math.Log(max(mean, 1)), mostRim/2)
	deepest := slices.Max(depths)
	scale := min(trust, (mostRim-innermost)/deepest)
	// The second bound makes the rim long enough for all nodes.
	rim := max(innermost+scale*deepest, math.Log(n)+1)
	for _, depth := range depths {
		radii = append(radii, rim-scale*depth)
	}
	// Where nodes are alike, radii that differ would only fit the noise.
	return radii, leastPrior / (trust * trust)
}
