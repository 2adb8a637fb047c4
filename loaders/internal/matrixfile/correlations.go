package matrixfile

import (
	"errors"
	"math"
	"strings"

	"github.com/hyptool/hyptool/loaders/internal/graphfile"
	"github.com/hyptool/hyptool/loaders/internal/nearest"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

// Read reads points or distances, as Options.As says. Correlations come as their distances.
func Read(s stream.Source) (*Matrix, error) {
	m, err := readChecked(s)
	if err != nil || s.Options.As != "correlations" {
		return m, err
	}
	m.Values.Apply(func(_, _ int, r float64) float64 { return nearest.OfCorrelation(r) }, m.Values)
	return m, nil
}

// readChecked leaves correlations as they are, but symmetric and with 1 on the diagonal.
func readChecked(s stream.Source) (*Matrix, error) {
	kind := s.Options.As
	if kind == "correlations" {
		// Both are laid out alike.
		s.Options.As = "distances"
	}
	m, err := readValues(s)
	switch {
	case err != nil && kind == "correlations":
		return nil, inTermsOfCorrelations(err)
	case err != nil:
	case m.groups != nil:
		return m.selected(s.Options)
	case kind == "correlations":
		err = m.settleCorrelations()
	case kind == "distances":
		err = m.doubtDistances()
	}
	if err != nil {
		return nil, err
	}
	return m, nil
}

func inTermsOfCorrelations(err error) error {
	bad, isBad := errors.AsType[*problem.Error](err)
	if !isBad {
		return err
	}
	terms := strings.NewReplacer("=distances", "=correlations", " distances", " correlations", " distance", " correlation")
	return problem.At(bad.Line, "%s", terms.Replace(bad.Problem))
}

// doubtDistances stops correlations that were given as distances.
func (m *Matrix) doubtDistances() error {
	var entries graphfile.Entries
	n := len(m.Names)
	for i := range n {
		for j, value := range m.Values.RawRowView(i) {
			entries.Observe(value, i == j)
		}
		if entries.IsOutOfRange {
			return nil
		}
	}
	if sign := entries.Sign(n); sign != "" {
		return problem.At(0, "these are no distances: %s: give Options.As=correlations", sign)
	}
	return nil
}

func (m *Matrix) settleCorrelations() error {
	const rounding = graphfile.CorrelationRounding
	n := len(m.Names)
	for i := range n {
		// Brain toolboxes clear the diagonal.
		if r := m.Values.At(i, i); math.Abs(r-1) > rounding && math.Abs(r) > rounding {
			return problem.At(0, "the correlation of %.60q with itself is %v, and must be 1, or else 0 or blank: "+
				"turn covariances or z-scores into correlations, or give Options.As=graph for strengths", m.Names[i], r)
		}
		m.Values.Set(i, i, 1)
	}
	m.fillBlankTriangle()
	// Two values that were equal may be rounded to either side, one unit of the last digit apart.
	asymmetry := rounding
	if m.hasTwoDecimals() {
		asymmetry = 10 * rounding
	}
	for i := range n {
		for j := range i {
			there, back := m.Values.At(i, j), m.Values.At(j, i)
			if err := m.checkPair(i, j, there, back, asymmetry); err != nil {
				return err
			}
			r := min(max((there+back)/2, -1), 1)
			m.Values.Set(i, j, r)
			m.Values.Set(j, i, r)
		}
	}
	return nil
}

func (m *Matrix) checkPair(i, j int, there, back, asymmetry float64) error {
	for _, r := range [2]float64{there, back} {
		if math.IsNaN(r) {
			return problem.At(0, "the correlation of %.60q and %.60q is missing: "+
				"fill it in, or drop one of them, as for a series that never changes", m.Names[j], m.Names[i])
		}
		if math.Abs(r) > 1+graphfile.CorrelationRounding {
			return problem.At(0, "the correlation of %.60q and %.60q is %v, and must be from -1 to 1: "+
				"turn z-scores back with tanh, or give Options.As=graph for strengths", m.Names[j], m.Names[i], r)
		}
	}
	if math.Abs(there-back) > asymmetry {
		return problem.At(0, "the correlation of %.60q and %.60q is %v one way and %v the other: "+
			"make the matrix symmetric", m.Names[j], m.Names[i], back, there)
	}
	return nil
}

// fillBlankTriangle mirrors a matrix of which only one half was saved, as Excel does.
func (m *Matrix) fillBlankTriangle() {
	n := len(m.Names)
	isLowerBlank, isUpperBlank := true, true
	for i := 1; i < n && (isLowerBlank || isUpperBlank); i++ {
		for j := range i {
			isLowerBlank = isLowerBlank && math.IsNaN(m.Values.At(i, j))
			isUpperBlank = isUpperBlank && math.IsNaN(m.Values.At(j, i))
		}
	}
	if isLowerBlank == isUpperBlank {
		return
	}
	for i := range n {
		for j := range n {
			if math.IsNaN(m.Values.At(i, j)) {
				m.Values.Set(i, j, m.Values.At(j, i))
			}
		}
	}
}

func (m *Matrix) hasTwoDecimals() bool {
	for i := range m.Names {
		for _, r := range m.Values.RawRowView(i) {
			// The margin is for numbers that went through float32.
			if math.Abs(100*r-math.Round(100*r)) > 1e-4 {
				return false
			}
		}
	}
	return true
}
