package gromov

import (
	"math"
	"slices"

	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/internal/render/record"
)

// Result is a measurement of δ. After an early stop, a figure that is not settled
// is NaN. As JSON it has the keys of "hyptool delta --json", and null for NaN.
type Result struct {
	Nodes      int `json:"nodes"`
	Edges      int `json:"edges"`
	Components int `json:"components"`
	// Delta is the largest four-point value found in any component.
	Delta float64 `json:"delta"`
	// Witness holds the IDs of four nodes that attain Delta, in rising order, or
	// none if it is 0. Another release may choose others.
	Witness []int64 `json:"-"`
	// WitnessNames has their names: see Options.Name.
	WitnessNames []string `json:"witness"`
	// UpperBound is a proven bound on δ, and Exact says that it equals Delta.
	UpperBound float64 `json:"upper_bound"`
	Exact      bool    `json:"exact"`
	// WithinRounding says that the search ended by itself with bounds, overall or in Largest,
	// farther apart than Options.Gap. The data is then a tree metric but for its rounding to
	// float32 or to six or more digits: that alone could account for the upper bound.
	WithinRounding bool `json:"-"`
	// Largest describes the component with the most nodes. Ties go to the most
	// edges, then to the lowest node ID.
	Largest Component `json:"largest_component"`
	// SizeWeightedDelta is the mean, over all nodes, of δ of the node's component.
	SizeWeightedDelta float64 `json:"size_weighted_delta"`
	// SampledFrom is 0, unless all other fields describe a sample from that many
	// points. Then Delta is only a lower bound on δ of them all.
	SampledFrom int `json:"sampled_from,omitempty"`
}

// MarshalJSON implements json.Marshaler.
func (r Result) MarshalJSON() ([]byte, error) { return record.JSON(r) }

// Component is the measurement of one connected component.
type Component struct {
	Nodes      int     `json:"nodes"`
	Edges      int     `json:"edges"`
	Delta      float64 `json:"delta"`
	UpperBound float64 `json:"upper_bound"`
	Diameter   float64 `json:"diameter"`
	// RelativeDelta is 2δ / Diameter, from 0 to 1, and 0 if the diameter is.
	RelativeDelta float64 `json:"relative_delta"`
}

// MarshalJSON implements json.Marshaler.
func (c Component) MarshalJSON() ([]byte, error) { return record.JSON(c) }

// Progress holds the bounds on δ during a search.
type Progress struct {
	Delta, UpperBound float64
}

// setBounds takes values of 2δ, as do the functions below.
func (r *Result) setBounds(lower, upper float64, witness search.Quad) {
	r.Delta = lower / 2
	r.UpperBound = max(lower, upper) / 2
	r.Exact = upper <= lower
	r.Witness = positions(lower, witness)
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

// identifyWitness turns positions into IDs, which rise with them, and names them.
func (r *Result) identifyWitness(id func(position int32) int64, name func(id int64) string) {
	r.WitnessNames = make([]string, len(r.Witness))
	for i, position := range r.Witness {
		r.Witness[i] = id(int32(position))
		r.WitnessNames[i] = name(r.Witness[i])
	}
}

func newComponent(nodes, edges int, lower, upper, diameter float64) Component {
	c := Component{
		Nodes:         nodes,
		Edges:         edges,
		Delta:         lower / 2,
		UpperBound:    max(lower, upper) / 2,
		Diameter:      diameter,
		RelativeDelta: math.NaN(),
	}
	switch {
	case diameter == 0:
		c.RelativeDelta = 0
	case upper <= lower:
		c.RelativeDelta = min(lower/diameter, 1)
	}
	return c
}
