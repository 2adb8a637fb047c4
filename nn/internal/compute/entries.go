package compute

import (
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/nn/internal/device"
	"github.com/hyptool/hyptool/nn/internal/formula"
)

// This file has the operations on columns with a row for each entry of a pattern, which in a
// graph is an edge.

// rowSelector returns the pattern that selects each entry's row.
func (p *Pattern) rowSelector() *Pattern {
	if p.entryRows == nil {
		rows := make([]int32, 0, len(p.indices))
		for row := range int32(p.Rows) {
			for range p.offsets[row+1] - p.offsets[row] {
				rows = append(rows, row)
			}
		}
		p.entryRows = p.graph.NewPattern(p.Rows, adjacency.Identity(len(rows)+1), rows)
	}
	return p.entryRows
}

// columnSelector returns the pattern that selects each entry's column.
func (p *Pattern) columnSelector() *Pattern {
	if p.entryColumns == nil {
		p.entryColumns = p.graph.NewPattern(p.Columns, adjacency.Identity(len(p.indices)+1), p.indices)
	}
	return p.entryColumns
}

// AtRows gives each entry the row of x that has the number of its row.
func (p *Pattern) AtRows(x Value) Value {
	Require(x.Rows == p.Rows, "a %v matrix has no row for each of a sparse %v one", x.Shape, p.Shape)
	return p.rowSelector().Select(x)
}

// AtColumns gives each entry the row of x that has the number of its column.
func (p *Pattern) AtColumns(x Value) Value {
	Require(x.Rows == p.Columns, "a sparse %v matrix cannot multiply a %v one", p.Shape, x.Shape)
	return p.columnSelector().Select(x)
}

// SumRows adds up the entries' values in each row.
func (p *Pattern) SumRows(values Value) Value {
	return p.rowSelector().scatter(values).withGradient(func(g Value) []Value { return []Value{p.AtRows(g)} })
}

// Variable returns the matrix with a column of computed values.
func (p *Pattern) Variable(values Value) Sparse {
	return Sparse{Pattern: p, Values: values, isVariable: true, transposedValues: func() Value {
		return gather(values, values.Rows, p.transposed().storedOrigins)
	}}
}

// pairSums is device.PairSums over the entries, without a gradient.
func (p *Pattern) pairSums(ofRows, ofColumns Value, isDistance bool) Value {
	first := p.rowSelector().stored.Indices
	return kernel("pair sums", Shape{len(p.indices), 1}, func(in []device.Floats, out device.Floats) device.Call {
		return device.PairSums{
			Pairs: len(p.indices), Width: ofRows.Columns, IsDistance: isDistance,
			First: first, Second: p.stored.Indices, A: in[0], B: in[1], Out: out,
		}
	}, ofRows, ofColumns)
}

// distanceSlope is Σ 2g(x − y), from Σg and Σgy.
var distanceSlope = formula.New("slope of distances", func(b *builder) []expr {
	x, total, others := b.Vector(), b.Scalar(), b.Vector()
	return []expr{x.Mul(total).Sub(others).Times(2)}
})

// SquaredDistances gives each entry |x − y|², for the rows of x and y that have the numbers of
// its row and its column.
func (p *Pattern) SquaredDistances(x, y Value) Value {
	Require(x.Rows == p.Rows && y.Rows == p.Columns && x.Columns == y.Columns,
		"a sparse %v matrix cannot pair a %v matrix with a %v one", p.Shape, x.Shape, y.Shape)
	return p.pairSums(x, y, true).withGradient(func(g Value) []Value {
		slopes := p.Variable(g)
		return []Value{
			Map(distanceSlope, x, p.SumRows(g), slopes.Times(y))[0],
			Map(distanceSlope, y, p.columnSelector().scatter(g), slopes.transposeTimes(x))[0],
		}
	})
}

// MidpointGaps is device.MidpointGap, for the sums s·t and s·points. No gradient passes.
func (s Sparse) MidpointGaps(points, sumOfTimes, sumOfPoints Value) Value {
	return kernel("midpoint gap", Shape{s.Rows, 1}, func(in []device.Floats, out device.Floats) device.Call {
		return device.MidpointGap{
			Pattern: s.stored, Width: points.Columns, Weights: in[0], Points: in[1], T: in[2], N: in[3], Gaps: out,
		}
	}, s.Values, points, sumOfTimes, sumOfPoints)
}
