package gromov

import (
	"math"
	"slices"

	"github.com/hyptool/hyptool/gromov/internal/search"
)

// Result is a measurement of δ. After an early stop, a figure that is not settled
// is NaN.
type Result struct {
	Nodes, Edges, Components int
	// SampledFrom is 0, unless all other fields describe a sample from that many
	// points. Then Delta is only a lower bound on δ of them all.
	SampledFrom int
	// Delta is the largest four-point value found in any component.
	Delta float64
	// Witness holds the IDs of four nodes that attain Delta, in rising order, or
	// none if it is 0. Another release may choose others.
	Witness []int64
	// UpperBound is a proven bound on δ, and Exact says that it equals Delta.
	UpperBound float64
	Exact      bool
	// Largest describes the component with the most nodes. Ties go to the most
	// edges, then to the lowest node ID.
	Largest Component
	// SizeWeightedDelta is the mean, over all nodes, of δ of the node's component.
	SizeWeightedDelta float64
}

// Component is the measurement of one connected component.
type Component struct {
	Nodes, Edges      int
	Delta, UpperBound float64
	Diameter          float64
	// RelativeDelta is 2δ / Diameter, from 0 to 1, and 0 if the diameter is.
	RelativeDelta float64
}

// Progress holds the bounds on δ during a search.
type Progress struct {
	Delta, UpperBound float64
}

// setBounds takes values of 2δ, as do the functions below.
func (r *Result) setBounds(lower, upper float64, witness search.Quad) {
	r.Delta, r.UpperBound, r.Exact, r.Witness = lower/2, max(lower, upper)/2, upper <= lower, positions(lower, witness)
}

// positions returns the witness of a value in rising order, or none for 0.
func positions(value float64, witness search.Quad) (sorted []int64) {
	if value > 0 {
		for _, v := range witness {
			sorted = append(sorted, int64(v))
		}
		slices.Sort(sorted)
	}
	return sorted
}

// identifyWitness turns positions into IDs, which rise with them.
func (r *Result) identifyWitness(id func(position int32) int64) {
	for i, position := range r.Witness {
		r.Witness[i] = id(int32(position))
	}
}

func newComponent(nodes, edges int, lower, upper, diameter float64) Component {
	c := Component{nodes, edges, lower / 2, max(lower, upper) / 2, diameter, math.NaN()}
	switch {
	case diameter == 0:
		c.RelativeDelta = 0
	case upper <= lower:
		c.RelativeDelta = min(lower/diameter, 1)
	}
	return c
}
