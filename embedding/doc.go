// Package embedding places the nodes of a graph or a hierarchy in hyperbolic space, or in Euclidean
// space for comparison, and scores, stores and draws the result. docs/embedding.md has the figures.
//
// There are three methods. "rsgd" is Riemannian stochastic gradient descent, for any graph and in any
// space. "nested" lays out a hierarchy so that it can be read back from the distances. "sarkar" builds a
// tree in the plane with as little distortion as one likes.
//
// The spaces "htiling" and "ltiling" hold points in the exact tiles of package manifold, and are
// accurate at any distance from the origin. "poincare", "lorentz" and "halfspace" are plain floats,
// which fail some 35 units out. The curvature is always −1.
//
// The same seed gives the same result on any number of threads.
package embedding
