package checkpoint

import (
	"encoding/json"
	"math"
	"slices"
)

// summary is the part of a file that every later release can use.
type summary struct {
	Input Input `json:"input"`
	// Method is the ledger.Method of the entries.
	Method int `json:"method"`
	// LeastGap is the least that any run has asked for.
	LeastGap float64 `json:"least_gap"`
	Bounds   *Bounds `json:"bounds"`
	Result   *Result `json:"result"`
}

// Bounds is what has been proven of δ, overall and of the largest component.
type Bounds struct {
	Delta      float64 `json:"delta"`
	UpperBound float64 `json:"upper_bound"`
	// Witness has positions among the nodes or the sampled points, in rising order.
	Witness           []int64 `json:"witness"`
	LargestDelta      float64 `json:"largest_delta"`
	LargestUpperBound float64 `json:"largest_upper_bound"`
	Diameter          Figure  `json:"diameter"`
}

// Result is that of a search which came to its end, given its gap.
type Result struct {
	Gap float64 `json:"gap"`
	Bounds
	Edges             int    `json:"edges"`
	Components        int    `json:"components"`
	LargestNodes      int    `json:"largest_nodes"`
	LargestEdges      int    `json:"largest_edges"`
	RelativeDelta     Figure `json:"relative_delta"`
	SizeWeightedDelta Figure `json:"size_weighted_delta"`
}

// Figure is NaN, or null in JSON, until it is settled.
type Figure float64

func (f Figure) isSettled() bool { return !math.IsNaN(float64(f)) }

// MarshalJSON is that of json.Marshaler.
func (f Figure) MarshalJSON() ([]byte, error) {
	if !f.isSettled() {
		return json.Marshal(nil)
	}
	return json.Marshal(float64(f))
}

// UnmarshalJSON is that of json.Unmarshaler.
func (f *Figure) UnmarshalJSON(text []byte) error {
	*f = Figure(math.NaN())
	return json.Unmarshal(text, (*float64)(f))
}

func (s *summary) isSound() bool {
	hasWitness := func(b *Bounds) bool {
		return len(b.Witness) == 0 && b.Delta == 0 || len(b.Witness) == 4 && slices.Min(b.Witness) >= 0 && slices.Max(b.Witness) < int64(s.Input.Size)
	}
	return (s.Bounds == nil || hasWitness(s.Bounds)) && (s.Result == nil || hasWitness(&s.Result.Bounds))
}

// merge takes in what another run has found of the same input.
func (s *summary) merge(other summary) {
	s.LeastGap = min(s.LeastGap, other.LeastGap)
	if other.Bounds != nil {
		s.tighten(*other.Bounds)
	}
	if other.Result != nil && (s.Result == nil || other.Result.Gap < s.Result.Gap) {
		s.Result = other.Result
	}
}

// tighten keeps the better of each pair of bounds. Both are proven, whatever the gap,
// memory or release that they came from.
func (s *summary) tighten(b Bounds) {
	if old := s.Bounds; old != nil {
		if old.Delta >= b.Delta {
			b.Delta, b.Witness = old.Delta, old.Witness
		}
		if old.Diameter.isSettled() {
			b.Diameter = old.Diameter
		}
		b.LargestDelta = max(b.LargestDelta, old.LargestDelta)
		// Real values can cross by a rounding error.
		b.UpperBound = max(b.Delta, min(b.UpperBound, old.UpperBound))
		b.LargestUpperBound = max(b.LargestDelta, min(b.LargestUpperBound, old.LargestUpperBound, b.UpperBound))
	}
	s.Bounds = &b
}

// resultFor returns the result, if its search was at least as strict.
func (s *summary) resultFor(gap float64) *Result {
	if s.Result == nil || s.Result.Gap > gap {
		return nil
	}
	return s.Result
}

// boundsSuffice reports whether a stricter search has come within the gap already. One of
// the same gap goes on instead, to end as a plain run does.
func (s *summary) boundsSuffice(gap float64) bool {
	b := s.Bounds
	// A matrix has its diameter only once it is known to be a metric.
	return b != nil && s.LeastGap < gap && b.UpperBound-b.Delta <= gap && (s.Input.Kind != ofDistances || b.Diameter.isSettled())
}
