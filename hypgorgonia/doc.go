// Package hypgorgonia has the operations of the Poincaré ball, and the hyperbolic layers, as nodes
// of a [gorgonia] graph. They mix with gorgonia's own operations, and work with [gorgonia.Grad],
// the tape and lisp machines, and the solvers.
//
// It is for networks of one's own design. Packages nn and hgcn train theirs much faster.
//
// # Conventions
//
// A matrix has a point, or a tangent vector, in each row. A vector stands for a matrix of one row,
// and one row is paired with every row of the other argument. Results are matrices, apart from
// distances. The nodes of one call are all float32 or all float64, and so is its result. Nodes
// that do not fit give an error, which [gorgonia.Must] turns into a panic.
//
// Points are in the coordinates of the [Ball], as in package manifold. The parameters of layers
// are tangent vectors at the origin, as in package nn, so that any solver can train them.
//
// # Accuracy
//
// Between its arguments and its result, each call computes in float64. A point that is outside
// the ball, or nearer to its boundary than 1e-6 of the radius (1e-12 for float64), is first moved
// in to there, and so is a result. Values and gradients are finite at the origin, at the boundary
// and for equal points. There are no second derivatives.
package hypgorgonia
