// Package embedding places a graph, a hierarchy, points or distances in hyperbolic space, or in Euclidean
// space for comparison, and scores, stores and draws the result. docs/embedding.md helps to choose a method:
//
//   - "map" lays out a network for seeing it, routing on it and predicting links;
//   - "family" puts each node of a hierarchy nearest to its parents, children and siblings;
//   - "nested" lays out a hierarchy so that all ancestors can be read back from the distances;
//   - "rsgd" is Riemannian stochastic gradient descent, for any data and in any space;
//   - "sarkar" builds a tree in the plane with as little distortion as one likes.
//
// The spaces "htiling" and "ltiling" hold points in the exact tiles of package manifold, and are
// accurate at any distance from the origin. "poincare", "lorentz" and "halfspace" are plain floats,
// which fail some 35 units out. The curvature is always −1.
//
// The same seed gives the same result on any number of threads.
package embedding
