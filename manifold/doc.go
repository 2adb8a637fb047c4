// Package manifold is hyperbolic geometry in float64. Each model of the space is a type:
// Poincare is the ball of Ungar's gyrovector spaces ("Analytic Hyperbolic Geometry", 2005),
// with the maps of Ganea, Bécigneul and Hofmann ("Hyperbolic Neural Networks", 2018).
//
// # Conventions
//
// Points and tangent vectors are slices of coordinates. A method that gives one writes it to
// dst and returns dst; a nil dst is allocated. dst may be one of the arguments. Slices of
// different lengths cause a panic, as they do in gonum. A point outside the ball gives NaN.
//
// # Accuracy
//
// The textbook formulas subtract nearly equal numbers near the boundary, and divide by zero
// in flat space. They are rearranged here to do neither, and nothing is clipped to a margin.
// For the coordinates as given, distances and tangent vectors have a relative error of a few
// times 1e-15, and points are that close as a share of the radius, right up to the boundary.
//
// What remains is the limit of the model itself. At curvature −1, a change in the last digit
// moves a point at distance r from the origin by about 1e-16·eʳ/2, so points merge by r = 37;
// a result further out is put at the last coordinates inside. Likewise the last digit of a
// direction moves the end of a step of length r by that much, and Exp is no more exact.
package manifold
