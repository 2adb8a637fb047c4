package treefit

import "github.com/hyptool/hyptool/internal/render/record"

// Result is a tree, and how near it is to the data. A figure that is unknown is NaN. As JSON it has the
// keys of "hyptool tree --json", and null for NaN.
type Result struct {
	Tree *Tree `json:"-"`

	Nodes      int `json:"nodes"`
	Components int `json:"components"`
	InnerNodes int `json:"inner_nodes"`
	// PlacedNodes were not in the sample that was fitted, and were placed on its tree afterwards.
	PlacedNodes int `json:"placed_nodes"`
	// Objective is empty for plain neighbour joining.
	Objective Objective `json:"objective" record:"nullzero"`

	// Errors cover the pairs of nodes that are in one component.
	Errors
	// Sampled says that they come from only some of those pairs: those of random nodes with all others.
	// MaxError is then a lower bound. Pairs counts the pairs that were measured.
	Sampled bool  `json:"sampled"`
	Pairs   int64 `json:"pairs"`

	// Floor is Delta/2. No tree has a smaller MaxError: errors of up to ε move each sum of two
	// distances by up to 2ε, and in a tree the two largest sums of any four nodes are equal.
	Floor float64 `json:"max_error_floor"`
	// Delta is the data's δ if DeltaIsExact. Otherwise it is the largest four-point value that a short
	// search has found, and so a lower bound.
	Delta        float64 `json:"delta"`
	DeltaIsExact bool    `json:"delta_exact"`

	// Joining has the errors of plain neighbour joining, unless a component is too large for that.
	Joining Errors `json:"neighbour_joining"`
	// IsPartial says that the context ended before all was done.
	IsPartial bool `json:"partial"`
}

// MarshalJSON implements json.Marshaler.
func (r Result) MarshalJSON() ([]byte, error) { return record.JSON(r) }

// Errors measure the gaps between distances in a tree and in the data. Without any pair they are 0.
type Errors struct {
	MeanError float64 `json:"mean_error"`
	RMSError  float64 `json:"rms_error"`
	MaxError  float64 `json:"max_error"`
	// Distortion is the mean of the gap over the data's distance, where that is not 0.
	Distortion float64 `json:"distortion"`
}

// MarshalJSON implements json.Marshaler.
func (e Errors) MarshalJSON() ([]byte, error) { return record.JSON(e) }

// Of returns the error that an objective makes small.
func (e Errors) Of(objective Objective) float64 {
	switch objective {
	case RMS:
		return e.RMSError
	case Max:
		return e.MaxError
	}
	return e.MeanError
}
