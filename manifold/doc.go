// Package manifold is hyperbolic geometry in float64, in five models of the space.
//
// [Poincare], [Lorentz] and [HalfSpace] hold a point as a slice of coordinates. Poincare is the
// ball of Ungar's gyrovector spaces ("Analytic Hyperbolic Geometry", 2005), with the maps of Ganea,
// Bécigneul and Hofmann ("Hyperbolic Neural Networks", 2018). Lorentz converts among the three.
//
// [LPoint] and [HPoint] hold an exact tile and a small offset, after Yu and De Sa ("Numerically
// Accurate Hyperbolic Embeddings Using Tiling-Based Models", 2019). Their integers are int64 until
// they might overflow, and big integers after that.
//
// # Conventions
//
// The curvature is −1, but for Poincare's own choice. A method that gives a point or a tangent
// vector writes it to dst and returns dst; a nil dst is allocated. dst may be one of the
// arguments. Slices of different lengths cause a panic, as they do in gonum. A point outside the
// ball gives NaN.
//
// The gradient of a distance is Riemannian: a tangent vector of length 1 that points away from the
// other point, or 0 if the points are equal. Its slices may not overlap the points.
//
// # Accuracy
//
// The textbook formulas subtract nearly equal numbers near the boundary, and divide by zero
// in flat space. They are rearranged here to do neither, and nothing is clipped to a margin.
// In the ball, for the coordinates as given, distances and tangent vectors have a relative error of
// a few times 1e-15, and points are that close as a share of the radius, right up to the boundary.
//
// What remains is the limit of coordinates themselves. A change in the last digit moves a point at
// distance r from the origin by about 1e-16·eʳ/2, so points merge by r = 37; a result further
// out in the ball is put at the last coordinates inside. Likewise the last digit of a direction
// moves the end of a step of length r by that much, in every model, and Exp and Move are no more
// exact.
//
// Tiles have no such limit: a distance d has an error of under 5e-15·max(1, d) anywhere.
package manifold
