// Package nn builds and trains small Euclidean and hyperbolic networks.
//
// A network is a function that describes one [Pass]: it makes tensors from data and
// applies layers to them. A [Model] holds the parameters, each made when a layer
// first asks for it by name, so passes over other data share them. The model compiles
// a pass once into kernel calls, and then only replays those.
//
// A [Tensor] is a float32 matrix with a row for each node, sample or pixel. For the same
// geometry as nodes of a gorgonia graph, see package hypgorgonia.
//
// # Hyperbolic layers
//
// A point x of the Poincaré [Ball] is always held as its tangent vector at the origin,
// u = log₀(x). So inputs need no mapping, and the Möbius forms of a matrix product, an
// activation and dropout (Ganea, Bécigneul and Hofmann, "Hyperbolic Neural Networks",
// 2018), each exp₀ ∘ f ∘ log₀, are the ordinary operations: [ReLU] and [Dropout] serve
// both geometries, and plain [Adam] trains every parameter.
//
// Other layers treat a point with √c·|u| > 15 as if it were at 15. The midpoint of points that
// lie close together is within 0.01% up to √c·|u| = 6. From about 8 on, neighbouring float32
// vectors are a whole radius of curvature apart, so no layer can tell what is close.
// [HypBatchNorm] stays within 1% at 5.
//
// [LorentzLinear] and [LorentzCentroid] are the exception: they hold a point by its
// coordinates on the hyperboloid.
//
// # Errors
//
// A layer that is given the wrong shapes does not return: the call of [Model.Compile]
// or [Model.Train] that is building the pass returns the error.
package nn
