package refine

import (
	"math"

	"github.com/hyptool/hyptool/treefit/internal/kernel"
)

// Objective is the measure of the errors to make small.
type Objective int

// The objectives.
const (
	Mean Objective = iota
	RMS
	Max
)

// loss is a smooth stand-in for an objective. It has two forms, which share a property: three sums
// over a set of pairs tell what the set loses if all its distances in the tree change by one amount.
//
// Weighted squares serve for Mean and RMS. With the weights 1/max(|e|, floor) they touch Huber's loss
// from above, so what lowers them lowers that too: iteratively reweighted least squares. A floor
// above all errors gives plain squares.
//
// For Max it is the sum of exp(sharpness·e) + exp(−sharpness·e), which the largest errors rule.
type loss struct {
	// Only one of the two is not 0.
	floor, sharpness float64
}

// sums are those of a set of pairs, as kernel.Columns gathers them.
type sums struct{ a, b, c float64 }

func (s sums) plus(t sums) sums { return sums{a: s.a + t.a, b: s.b + t.b, c: s.c + t.c} }

func (l loss) isSquares() bool { return l.sharpness == 0 }

// add gathers the pairs of a row with some columns.
func (l loss) add(columns *kernel.Columns, row *kernel.Row, from, to int) kernel.Totals {
	if l.isSquares() {
		return columns.AddSquares(row, from, to, l.floor)
	}
	return columns.AddPowers(row, from, to, l.sharpness)
}

func (l loss) value(s sums) float64 {
	if l.isSquares() {
		return s.c
	}
	return s.a + s.b
}

// curvature is in proportion to the second derivative of the value, by a shift.
func (l loss) curvature(s sums) float64 {
	if l.isSquares() {
		return s.a
	}
	return s.a + s.b
}

// shifted returns the sums after each distance has grown by so much.
func (l loss) shifted(s sums, by float64) sums {
	if l.isSquares() {
		b := s.b + by*s.a
		return sums{a: s.a, b: b, c: s.c + by*(s.b+b)}
	}
	return scaled(s, l.sharpness*by)
}

func scaled(s sums, exponent float64) sums {
	if exponent == 0 {
		return s
	}
	factor := math.Exp(exponent)
	return sums{a: s.a * factor, b: s.b / factor}
}

// mirrored returns the sums of the opposite errors.
func (l loss) mirrored(s sums) sums {
	if l.isSquares() {
		return sums{a: s.a, b: -s.b, c: s.c}
	}
	return sums{a: s.b, b: s.a}
}

// bestShift returns the shift that leaves the least value.
func (l loss) bestShift(s sums) float64 {
	if l.isSquares() {
		return -s.b / s.a
	}
	return math.Log(s.b/s.a) / (2 * l.sharpness)
}

// least is the value after the best shift. It is NaN or +Inf if a shift has overflowed.
func (l loss) least(s sums) float64 {
	if l.isSquares() {
		return s.c - s.b*s.b/s.a
	}
	return 2 * math.Sqrt(s.a*s.b)
}
