package hypgorgonia

import (
	"fmt"
	"math"
)

// These are the formulas of Ganea, Bécigneul and Hofmann, "Hyperbolic Neural Networks" (2018), for
// the unit ball. They are rearranged into sums of positive terms, which do not cancel near the
// boundary. Throughout, the gap of a point x is 1 − |x|², or 2/λ.

// Points stay inside the boundary by these shares of the radius.
const (
	// marginOfFloat32 is 16 times the rounding of a coordinate, so a rounded point is still inside.
	marginOfFloat32 = 1e-6
	// marginOfFloat64 leaves about four correct digits in a gap.
	marginOfFloat64 = 1e-12
)

func gap(x term) term { return x.square().affine(-1, 1) }

func project(x term, margin float64) term {
	limit := 1 - margin
	return x.mul(x.square().each(fmt.Sprint("projection ", margin), func(square float64) (factor, slope float64) {
		if square <= limit*limit {
			return 1, 0
		}
		factor = limit / math.Sqrt(square)
		return factor, -factor / (2 * square)
	}))
}

// exp0 keeps to the margin, since tanh rounds to 1 for a long vector.
func exp0(v term) term { return project(v.mul(v.square().overRoot(tanh)), marginOfFloat64) }

func log0(x term) term { return x.mul(x.square().overRoot(artanh)) }

// mobiusAdd is x ⊕ y = (gap(x)·(x + y) + |x + y|²x) / (gap(x)·gap(y) + |x + y|²).
func mobiusAdd(x, y term) term {
	requirePairs(x, y)
	sum := x.add(y)
	numerator := sum.mul(gap(x)).add(x.mul(sum.square()))
	return numerator.div(gap(x).mul(gap(y)).add(sum.square()))
}

// sinhSquared is sinh²(d/2) = |x − y|² / (gap(x)·gap(y)), for the distance d.
func sinhSquared(x, y term) term {
	requirePairs(x, y)
	return x.sub(y).square().div(gap(x).mul(gap(y)))
}

// logAt is gap(x)·log₀(−x ⊕ y). That sum has the length tanh(d/2), which rounds to 1 for points
// that are far apart, so its factor (d/2)/tanh(d/2) is found from sinh(d/2).
func logAt(x, y term) term {
	sinh2 := sinhSquared(x, y)
	cosh := sinh2.affine(1, 1).sqrt()
	return mobiusAdd(x.affine(-1, 0), y).mul(sinh2.overRoot(arsinh).mul(cosh).mul(gap(x)))
}

// midpoints gives Ungar's gyromidpoints, ½ ⊗ (N/T) = N/(T + √(T² − |N|²)), with N = Σwλx and
// T = Σw(λ − 1). weightedSums multiplies by the matrix of the weights. The totals are Σw.
func midpoints(x term, weightedSums func(term) term) (points, totals term) {
	column := size{rows: x.rows, columns: 1}
	lambda := x.constant(column, 2).div(gap(x))
	N := weightedSums(x.mul(lambda))
	T := weightedSums(lambda.affine(1, -1))
	totals = weightedSums(x.constant(column, 1))
	// In exact arithmetic the root is at least Σw. Far out, rounding can take it below.
	root := T.mul(T).sub(N.square()).sqrt().atLeast(totals)
	return project(N.div(T.add(root)), marginOfFloat64), totals
}
