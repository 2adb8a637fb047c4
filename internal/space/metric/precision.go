package metric

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

const (
	// fewestDigits is the coarsest rounding that is allowed for. Numbers with fewer digits,
	// such as 2.5, are taken to be what was meant.
	fewestDigits = 6
	// float32Digits tell any two float32 apart.
	float32Digits = 9
	// float32Error is that of a few operations.
	float32Error = 0x1p-22
)

// precision says how far a number may be from what it was before it was stored: by a share
// of itself, and by a fixed amount.
type precision struct{ relative, absolute float64 }

func (p precision) errorAt(size float64) float64 { return p.relative*size + p.absolute }

// precisionOf tells from a sample of some numbers whether they were stored as float32, or
// as text with so many digits or decimal places. Otherwise it is that of float64.
func precisionOf(count int, number func(i int) float64) precision {
	const sample = 4096
	isFloat32, digits, places, largest := true, fewestDigits, 0, 0.0
	// An odd step does not keep to one column of a matrix as readily.
	for i := 0; i < count; i += count/sample | 1 {
		x := math.Abs(number(i))
		mantissa, power, _ := strings.Cut(strconv.FormatFloat(x, 'e', -1, 64), "e")
		exponent, _ := strconv.Atoi(power) // FormatFloat wrote it.
		own := len(strings.Replace(mantissa, ".", "", 1))
		isFloat32 = isFloat32 && float64(float32(x)) == x
		digits = max(digits, own)
		places = max(places, own-1-exponent)
		largest = max(largest, x)
	}
	p := precision{relative: 5 * math.Pow10(-digits)}
	if isFloat32 || digits <= float32Digits {
		p.relative = max(p.relative, float32Error)
	}
	p.absolute = min(math.Pow10(-places)/2, 5*math.Pow10(-fewestDigits)*largest)
	return p
}

// InputError returns how far the rounding of the input, to float32 or to six or more digits,
// may have moved a distance of a space with the given diameter.
func InputError(space Space, diameter float64) float64 {
	switch s := space.(type) {
	case Subset:
		return InputError(s.Whole, diameter)
	case *Distances:
		n := s.Len()
		return precisionOf(n*n, func(i int) float64 { return s.At(i/n, i%n) }).errorAt(diameter)
	case *Paths:
		p := precisionOf(len(s.Lengths), func(i int) float64 { return s.Lengths[i] })
		// Fixed errors add up along a path, but few paths have an edge for each vertex.
		return p.relative*diameter + min(p.absolute*float64(s.Len()), 5*math.Pow10(-fewestDigits)*diameter)
	case *Points:
		return s.inputError()
	}
	return 0
}

func (p *Points) inputError() float64 {
	dimensions := p.Dimensions()
	stored := precisionOf(p.Len()*dimensions, func(i int) float64 { return p.Coordinates.At(i/dimensions, i%dimensions) })
	moves := make([]float64, p.Len())
	for i := range moves {
		for _, x := range p.Coordinates.RawRowView(i) {
			moves[i] = math.Hypot(moves[i], stored.errorAt(math.Abs(x)))
		}
		switch p.Geometry {
		case Angular:
			moves[i] *= p.factor[i]
		case Poincare:
			moves[i] *= 2 * p.factor[i] * p.factor[i]
		}
	}
	return 2 * slices.Max(moves)
}
