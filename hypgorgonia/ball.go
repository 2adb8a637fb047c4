package hypgorgonia

import "gorgonia.org/gorgonia"

// Ball is the Poincaré ball of curvature −c: the points x with c|x|² < 1. The zero value has
// c = 1, as in package nn. Unlike in package manifold, 0 is not flat.
type Ball struct {
	// Curvature is c.
	Curvature float64
	// Learned, if not nil, is a scalar node that gives c in place of Curvature, and gets its
	// gradient. It must stay positive, as gorgonia.Exp of a parameter does.
	Learned *gorgonia.Node
}

// Project leaves the rows of x that are inside the ball, and moves the others in to its margin.
func (b Ball) Project(x *gorgonia.Node) (*gorgonia.Node, error) {
	return b.build("Project", gorgonia.Nodes{x}, func(c *call) *gorgonia.Node {
		return c.giveVectors(c.points(x))
	})
}

// Exp0 gives the points that the tangent vectors v lead to from the origin, at distance 2|v|.
func (b Ball) Exp0(v *gorgonia.Node) (*gorgonia.Node, error) {
	return b.build("Exp0", gorgonia.Nodes{v}, func(c *call) *gorgonia.Node {
		return c.givePoints(exp0(c.vectors(v)))
	})
}

// Log0 is the inverse of Exp0.
func (b Ball) Log0(x *gorgonia.Node) (*gorgonia.Node, error) {
	return b.build("Log0", gorgonia.Nodes{x}, func(c *call) *gorgonia.Node {
		return c.giveVectors(log0(c.points(x)))
	})
}

// Exp gives the points that the tangent vectors v lead to from x, at distance 2|v|/(1 − c|x|²).
func (b Ball) Exp(x, v *gorgonia.Node) (*gorgonia.Node, error) {
	return b.build("Exp", gorgonia.Nodes{x, v}, func(c *call) *gorgonia.Node {
		from, step := c.points(x), c.vectors(v)
		requirePairs(from, step)
		return c.givePoints(mobiusAdd(from, exp0(step.div(gap(from)))))
	})
}

// Log is the inverse of Exp: the tangent vectors at x that lead to y.
func (b Ball) Log(x, y *gorgonia.Node) (*gorgonia.Node, error) {
	return b.build("Log", gorgonia.Nodes{x, y}, func(c *call) *gorgonia.Node {
		return c.giveVectors(logAt(c.points(x), c.points(y)))
	})
}

// Add gives the Möbius sum x ⊕ y: where y goes when the origin is moved to x.
func (b Ball) Add(x, y *gorgonia.Node) (*gorgonia.Node, error) {
	return b.build("Add", gorgonia.Nodes{x, y}, func(c *call) *gorgonia.Node {
		return c.givePoints(mobiusAdd(c.points(x), c.points(y)))
	})
}

// Scale gives the Möbius product r ⊗ x, which is r times as far from the origin as x. The factor
// r is a scalar, or a vector or column with a number for each row.
func (b Ball) Scale(r, x *gorgonia.Node) (*gorgonia.Node, error) {
	return b.build("Scale", gorgonia.Nodes{x, r}, func(c *call) *gorgonia.Node {
		factors, points := c.matrix(r), c.points(x)
		if r.Shape().Dims() == 1 {
			factors.size = factors.transposed()
		}
		require(factors.columns == 1 && (factors.rows == points.rows || factors.rows == 1 || points.rows == 1),
			"%v factors do not fit %d points", factors.size, points.rows)
		return c.givePoints(exp0(log0(points).mul(factors)))
	})
}

// Mul gives the Möbius matrix product Exp0(Log0(x)·w). The matrix w has a row for each column of x.
func (b Ball) Mul(x, w *gorgonia.Node) (*gorgonia.Node, error) {
	return b.build("Mul", gorgonia.Nodes{x, w}, func(c *call) *gorgonia.Node {
		return c.givePoints(c.mobiusProduct(x, w))
	})
}

func (c *call) mobiusProduct(x, w *gorgonia.Node) term {
	return exp0(log0(c.points(x)).product(c.matrix(w)))
}

// Distance gives a vector with the length of the geodesic between each pair of rows. Where the
// two are equal, its gradient is 0.
func (b Ball) Distance(x, y *gorgonia.Node) (*gorgonia.Node, error) {
	return b.build("Distance", gorgonia.Nodes{x, y}, func(c *call) *gorgonia.Node {
		distances := sinhSquared(c.points(x), c.points(y)).sqrt().asinh().affine(2, 0).div(c.root())
		return c.giveShape(distances, distances.rows)
	})
}

// Midpoint gives Ungar's weighted gyromidpoint of the rows of x, for each row of weights. That has
// a column for each point; nil weights are one row of ones. Weights must not be negative, and a
// row of zeros gives NaN.
//
// Points that lie close together far out lose accuracy: at the distance d from the origin, the
// midpoint is off by about 1e-16·exp(2d√c)/√c.
func (b Ball) Midpoint(x, weights *gorgonia.Node) (*gorgonia.Node, error) {
	return b.build("Midpoint", gorgonia.Nodes{x, weights}, func(c *call) *gorgonia.Node {
		points := c.points(x)
		var w term
		if weights == nil {
			w = points.constant(size{rows: 1, columns: points.rows}, 1)
		} else {
			w = c.matrix(weights)
		}
		require(w.columns == points.rows, "%v weights do not have a column for each of %d points", w.size, points.rows)
		result, _ := midpoints(points, w.product)
		return c.givePoints(result)
	})
}
