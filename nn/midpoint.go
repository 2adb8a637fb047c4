package nn

import (
	"github.com/hyptool/hyptool/nn/internal/compute"
	"github.com/hyptool/hyptool/nn/internal/formula"
)

// pointSum is the weighted sum (t, S) of some lifted points. Divided by its mass, √(t² − |S|²),
// it is Ungar's gyromidpoint of them, which is also the centroid of Law et al. (2019).
//
// For points that lie close together at the radius r, t and |S| agree to within e⁻⁴ʳ, so float32
// loses their difference by r = 4. For such rows, gap has it from the points themselves.
type pointSum[T any] struct {
	t, S T
	// gap is t − |S|, or 0 where subtracting serves.
	gap T
	// total is that of the weights, and hasNeighbors is 0 for a lone point, else 1.
	total, hasNeighbors T
}

func (h *Neighborhood) sumOf(p *Pass, points liftedMatrix) pointSums {
	weights := h.matrix(p)
	sum := pointSums{t: weights.Times(points.t), S: weights.Times(points.S)}
	sum.gap = p.scalar(0)
	if !p.model.options.FirstRounding {
		sum.gap = weights.MidpointGaps(points.S, sum.t, sum.S)
	}
	sum.total = p.Constant(1, h.totals).value
	sum.hasNeighbors = h.hasNeighbors(p)
	return sum
}

// pointSums has a sum in each row.
type pointSums pointSum[compute.Value]

// apply maps a formula that starts with pointSumInput, and has one output.
func (sum pointSums) apply(f formula.Definition, more ...compute.Value) compute.Value {
	return compute.Map(f, append([]compute.Value{sum.t, sum.S, sum.gap, sum.total, sum.hasNeighbors}, more...)...)[0]
}

// pointSumRow is one of them in a formula.
type pointSumRow pointSum[expr]

func pointSumInput(b *builder) pointSumRow {
	return pointSumRow{t: b.Scalar(), S: b.Vector(), gap: b.Scalar(), total: b.Scalar(), hasNeighbors: b.Scalar()}
}

func (sum pointSumRow) mass() expr {
	// A lone point is its own midpoint. With t at 0 the mass takes its floor, which gives exactly that.
	t := sum.t.Mul(sum.hasNeighbors)
	length := norm(sum.S)
	difference := t.Sub(length)
	// The gradient of the plain difference serves for training: it is within 1% at r = 4.
	gap := difference.Sub(difference.IfGreater(sum.gap, sum.gap.Times(0))).Add(sum.gap).WithSlopeOf(difference)
	// In exact arithmetic t² − |S|² is at least total².
	return gap.Mul(t.Add(length)).Max(sum.total.Square()).Sqrt()
}

// midpointScale times S is the tangent vector of the midpoint.
func (sum pointSumRow) midpointScale(s expr) expr {
	length := norm(sum.S)
	return asinh(length.Div(sum.mass())).Div(length.Mul(s.Times(2)))
}
