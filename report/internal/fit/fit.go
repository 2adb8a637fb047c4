// Package fit lays models of a geometry over the distances among a few hundred points:
// a star, a tree, and spaces of constant curvature. Each fit is by least squares, and
// uses no randomness.
package fit

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Pairs holds a number for each pair of N points: a lower triangle, row by row.
type Pairs struct {
	N      int
	Values []float64
}

// NewPairs returns zeros for n points.
func NewPairs(n int) Pairs { return Pairs{N: n, Values: make([]float64, n*(n-1)/2)} }

// PairsOf calls value(i, j) for each j < i < n.
func PairsOf(n int, value func(i, j int) float64) Pairs {
	p := NewPairs(n)
	for i := range n {
		row := p.Row(i)
		for j := range row {
			row[j] = value(i, j)
		}
	}
	return p
}

// Row returns the numbers of point i with the points before it.
func (p Pairs) Row(i int) []float64 { return p.Values[i*(i-1)/2:][:i] }

// At returns the number of two points, or 0 if they are one.
func (p Pairs) At(i, j int) float64 {
	if i == j {
		return 0
	}
	return p.Row(max(i, j))[min(i, j)]
}

// Set changes the number of two points, unless they are one.
func (p Pairs) Set(i, j int, value float64) {
	if i != j {
		p.Row(max(i, j))[min(i, j)] = value
	}
}

// Mean returns the mean over the pairs.
func (p Pairs) Mean() float64 { return floats.Sum(p.Values) / float64(len(p.Values)) }

// Map returns f of each number.
func (p Pairs) Map(f func(float64) float64) Pairs {
	mapped := NewPairs(p.N)
	for i, value := range p.Values {
		mapped.Values[i] = f(value)
	}
	return mapped
}

// sums returns each point's sum over its pairs.
func (p Pairs) sums() []float64 {
	sums := make([]float64, p.N)
	for i := range p.N {
		sums[i] += floats.Sum(p.Row(i))
		floats.Add(sums[:i], p.Row(i))
	}
	return sums
}

// Fit is a model laid over some distances.
type Fit struct {
	// Distances are the model's.
	Distances Pairs
	// Error is the root-mean-square error, as a share of the mean distance. As in a
	// regression, the pairs are counted less the model's free numbers, so that a model
	// gains nothing by having more of them.
	Error float64
	// Curvature is the sectional curvature of a space, in the units of the distances.
	Curvature float64
	// Points are the tangent coordinates of a space's points, one a row.
	Points [][]float64
}

func newFit(data, model Pairs, parameters int) Fit {
	freedom := float64(max(len(data.Values)-parameters, 1))
	residual := floats.Distance(data.Values, model.Values, 2) / math.Sqrt(freedom)
	return Fit{Distances: model, Error: residual / data.Mean()}
}

func square(x float64) float64 { return x * x }

// root takes a number that rounding or a poor fit made negative for 0.
func root(x float64) float64 { return math.Sqrt(max(x, 0)) }
