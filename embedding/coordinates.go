package embedding

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/learning/pointset"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// Coordinates returns a row of floats for each node, in the model "poincare", "lorentz" or "halfspace" of
// package manifold, or "euclidean" for an embedding in that space. The planes of a product stand side by side.
// The model "polar" has the distance from the origin, and then in a plane the angle, from 0 up to 2π, or in
// any other dimension a direction of length 1.
//
// Floats cannot hold points far from the origin. maxError is the largest error that was found in a distance
// worked out from the rows in float64, by the model's usual formula or by that of package manifold. It is
// +Inf if a distance is not finite. All pairs are tried among up to 1,448 nodes. Among more, it is the nodes
// that are neighbours or share one, and then the worst of those against all others.
func (e *Embedding) Coordinates(model string) (coordinates *mat.Dense, maxError float64, err error) {
	return coordinatesReadAs[float64](e, model)
}

// CoordinatesForFloat32 gives the same rows as Coordinates. Its maxError is for a program that rounds
// them to float32 and computes in that, as gensim does.
func (e *Embedding) CoordinatesForFloat32(model string) (coordinates *mat.Dense, maxError float64, err error) {
	return coordinatesReadAs[float32](e, model)
}

var errPastFloats = fault.Unusablef("some points are past the range of floats in that model")

// models lists those in which the embedding has coordinates, the one that most programs expect first.
func (e *Embedding) models() []string {
	if e.points.Shape().Space == pointset.Euclidean {
		return []string{"euclidean"}
	}
	return []string{"poincare", "halfspace", "lorentz", "polar"}
}

func coordinatesReadAs[F float32 | float64](e *Embedding, model string) (*mat.Dense, float64, error) {
	shape := e.points.Shape()
	space := pointset.Space(model)
	switch {
	case shape.Space == pointset.Euclidean && space != pointset.Euclidean:
		return nil, 0, fault.Unusablef("the embedding is Euclidean, and has no %s coordinates", model)
	case !slices.Contains(e.models(), model):
		return nil, 0, fault.Unusablef("the embedding has no %s coordinates: use poincare, polar, lorentz or halfspace",
			model)
	}
	factor := pointset.Shape{Space: space, Dim: shape.Dim / shape.Factors()}
	width := widthOf(factor)
	coordinates := mat.NewDense(shape.Points, width*shape.Factors(), nil)
	if space == shape.Space {
		plain := e.points.(*pointset.Floats)
		for node := range shape.Points {
			coordinates.SetRow(node, plain.Point(int32(node)))
		}
		return coordinates, e.largestError(readingError[F](coordinates, factor, e.points.Distance)), nil
	}
	team := parallel.NewTeam(0)
	factors := pointset.InHTiles(e.points, team)
	for i, points := range factors {
		team.Ranges(len(points), nodesPerTask, func(from, to int) {
			for node := from; node < to; node++ {
				x := coordinates.RawRowView(node)[i*width:][:width]
				if space == polar {
					roundToPolar(x, &points[node], factor.Dim)
				} else {
					pointset.Round(x, &points[node], space)
				}
			}
		})
	}
	for node := range shape.Points {
		for x := range slices.Chunk(coordinates.RawRowView(node), width) {
			if floats.HasNaN(x) || math.IsInf(floats.Norm(x, math.Inf(1)), 0) ||
				space == pointset.HalfSpace && x[width-1] == 0 {
				return nil, 0, errPastFloats
			}
		}
	}
	exact := func(a, b int32) (sum float64) {
		for _, points := range factors {
			sum += points[a].Distance(&points[b])
		}
		return sum
	}
	return coordinates, e.largestError(readingError[F](coordinates, factor, exact)), nil
}

// ofPair gives a figure for two nodes.
type ofPair func(a, b int32) float64

// readingError returns a function that says how far off a distance is for a reader of the coordinates in F.
func readingError[F float32 | float64](coordinates *mat.Dense, factor pointset.Shape, exact ofPair) ofPair {
	rounded := mat.DenseCopyOf(coordinates)
	rounded.Apply(func(_, _ int, x float64) float64 { return float64(F(x)) }, rounded)
	carefulOf := func(x, y []float64) float64 { return polarDistance[float64](x, y, factor.Dim) }
	usualOf := func(x, y []float64) float64 { return polarDistance[F](x, y, factor.Dim) }
	if factor.Space != polar {
		carefulOf = pointset.New(factor.Space, 0, factor.Dim).(*pointset.Floats).Between
		usualOf = func(x, y []float64) float64 { return usualDistance[F](factor.Space, x, y) }
	}
	width := widthOf(factor)
	return func(a, b int32) float64 {
		rowA, rowB := rounded.RawRowView(int(a)), rounded.RawRowView(int(b))
		var careful, usual float64
		for at := 0; at < len(rowA); at += width {
			x, y := rowA[at:at+width], rowB[at:at+width]
			careful += carefulOf(x, y)
			usual += usualOf(x, y)
		}
		want := exact(a, b)
		off := max(math.Abs(careful-want), math.Abs(usual-want))
		if math.IsNaN(off) {
			return math.Inf(1)
		}
		return off
	}
}

// usualDistance is the formula of the textbooks, computed in F. It loses more digits than those of package
// manifold, but it is what other programs use.
func usualDistance[F float32 | float64](space pointset.Space, x, y []float64) float64 {
	gapSquared := squaredGap[F](x, y)
	// This is sinh²(d/2).
	var separation F
	switch space {
	case pointset.Euclidean:
		return math.Sqrt(float64(gapSquared))
	case pointset.Poincare:
		separation = gapSquared / (marginToRim[F](x) * marginToRim[F](y))
	case pointset.HalfSpace:
		last := len(x) - 1
		separation = gapSquared / (4 * F(x[last]) * F(y[last]))
	case pointset.Lorentz:
		cosh := times(F(x[0]), F(y[0]))
		for i := 1; i < len(x); i++ {
			cosh -= times(F(x[i]), F(y[i]))
		}
		separation = max(cosh-1, 0) / 2
	}
	return 2 * math.Asinh(math.Sqrt(float64(separation)))
}

func squaredGap[F float32 | float64](x, y []float64) (squares F) {
	for i := range x {
		gap := F(x[i]) - F(y[i])
		squares += times(gap, gap)
	}
	return squares
}

// times rounds its product, as NumPy does, where Go might fuse it with a later sum.
func times[F float32 | float64](a, b F) F {
	return F(a * b) //nolint:unconvert // The conversion is what forbids fusing.
}

// marginToRim is 1 − |x|². It squares the norm, as gensim does, which rounds more often than a dot product.
func marginToRim[F float32 | float64](x []float64) F {
	var squares F
	for _, coordinate := range x {
		squares += times(F(coordinate), F(coordinate))
	}
	norm := F(math.Sqrt(float64(squares)))
	return 1 - times(norm, norm)
}

// mostPairs bounds the work of trying nodes against all others. It covers all pairs of 1,448 nodes,
// and added half a second to the export of 300,000.
const mostPairs = 1 << 21

// largestError searches the pairs of nodes for the largest value of errorOf.
func (e *Embedding) largestError(errorOf ofPair) float64 {
	g := adjacencyOf(e.graph)
	team := parallel.NewTeam(0)
	nodes := g.Vertices()
	// Rounding shows most between points that are close, as neighbours are.
	nearby := make([]float64, nodes)
	team.Ranges(nodes, nodesPerTask, func(from, to int) {
		for node := int32(from); node < int32(to); node++ {
			// The next node stands in for a neighbour, so that every point is tried.
			previous := (node + 1) % int32(nodes)
			nearby[node] = errorOf(node, previous)
			for _, neighbor := range g.Neighbors(node) {
				nearby[node] = max(nearby[node], errorOf(node, neighbor))
				if previous != neighbor {
					nearby[node] = max(nearby[node], errorOf(previous, neighbor))
				}
				previous = neighbor
			}
		}
	})
	largest := slices.Max(nearby)
	if math.IsInf(largest, 1) {
		return largest
	}

	suspects := adjacency.Identity(nodes)
	slices.SortStableFunc(suspects, func(a, b int32) int { return cmp.Compare(nearby[b], nearby[a]) })
	count := min(nodes, max(mostPairs/nodes, 1))
	// Each node is tried against the suspects that come before it.
	against := make([]float64, nodes)
	team.Ranges(nodes, 64, func(from, to int) {
		for rank := from; rank < to; rank++ {
			for _, suspect := range suspects[:min(rank, count)] {
				against[rank] = max(against[rank], errorOf(suspect, suspects[rank]))
			}
		}
	})
	return max(largest, slices.Max(against))
}
