// Package kernel has the loops of a tree fit that touch every pair of points.
//
// Each has a plain Go twin, named with the suffix Go, which defines its meaning. On amd64 a version
// for AVX2 is chosen at run time. Most wait for memory, so AVX-512 would add little.
package kernel

import "math"

//go:generate go run -C ../../../tools/assembly ./treefit -pkg kernel -out ../../treefit/internal/kernel/kernels_amd64.s -stubs ../../treefit/internal/kernel/kernels_amd64.go

// LeastDifference returns the least a[i] − b[i]. b is at least as long as a.
func LeastDifference(a, b []float64) float64 { return leastDifference(a, b[:len(a)]) }

func leastDifferenceGo(a, b []float64) float64 {
	least := math.Inf(1)
	for i, x := range a {
		if x-b[i] < least {
			least = x - b[i]
		}
	}
	return least
}

// Columns has some numbers for each point that rows are compared with.
type Columns struct {
	// Reach is the point's distance in the tree from some place, and Mass is how much it counts.
	Reach, Mass []float64
	// A, B and C gather the point's terms over the rows.
	A, B, C []float64
}

// NewColumns returns zeros for as many points as there are masses.
func NewColumns(mass []float64) *Columns {
	zeros := func() []float64 { return make([]float64, len(mass)) }
	return &Columns{Reach: zeros(), Mass: mass, A: zeros(), B: zeros(), C: zeros()}
}

// Clear sets the sums to 0.
func (c *Columns) Clear() {
	clear(c.A)
	clear(c.B)
	clear(c.C)
}

// Row is one point with its distances in the data. Its error with column j is
// Reach + Columns.Reach[j] − Data[j].
type Row struct {
	Data        []float64
	Reach, Mass float64
}

// Totals are sums over the pairs of a row.
type Totals struct{ A, B, C, Error float64 }

// AddSquares goes over the columns from … to−1. With e the error of a pair, m the product of its
// masses, and w = m / max(|e|, floor), it adds w to A, w·e to B and w·e² to C. Totals.Error is the
// sum of m·|e|.
func (c *Columns) AddSquares(row *Row, from, to int, floor float64) Totals {
	return addSquares(c, row, from, to, floor)
}

func addSquaresGo(c *Columns, row *Row, from, to int, floor float64) (t Totals) {
	for j := from; j < to; j++ {
		e := row.Reach + c.Reach[j] - row.Data[j]
		m := row.Mass * c.Mass[j]
		w := m / max(math.Abs(e), floor)
		c.A[j] += w
		c.B[j] += w * e
		c.C[j] += w * e * e
		t.A += w
		t.B += w * e
		t.C += w * e * e
		t.Error += m * math.Abs(e)
	}
	return t
}

// MostExponent keeps sums of powers, and the product of two such sums, finite.
const MostExponent = 330

// AddPowers is AddSquares that adds exp(sharpness·e) to A, and its inverse to B, to about six
// digits. It ignores the masses, and cuts exponents off at ±MostExponent. Totals.Error is the largest |e|.
func (c *Columns) AddPowers(row *Row, from, to int, sharpness float64) Totals {
	return addPowers(c, row, from, to, sharpness)
}

func addPowersGo(c *Columns, row *Row, from, to int, sharpness float64) (t Totals) {
	for j := from; j < to; j++ {
		e := row.Reach + c.Reach[j] - row.Data[j]
		power := math.Exp(min(max(sharpness*e, -MostExponent), MostExponent))
		c.A[j] += power
		c.B[j] += 1 / power
		t.A += power
		t.B += 1 / power
		t.Error = max(t.Error, math.Abs(e))
	}
	return t
}
