package embedding

import (
	"math"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/hyptool/hyptool/internal/learning/pointset"
	"github.com/hyptool/hyptool/manifold"
)

// polar is a model for export only: the distance from the origin, and then the angle in a plane, or a
// direction of length 1 in any other dimension.
const polar pointset.Space = "polar"

// widthOf returns the number of coordinates that a point has in one factor.
func widthOf(factor pointset.Shape) int {
	if factor.Space == polar && factor.Dim != 2 {
		return 1 + factor.Dim
	}
	return factor.Width()
}

// roundToPolar goes by the hyperboloid, whose coordinates are cosh r and the direction times sinh r.
// Each of those is rounded only once, so the direction has all its digits however far out the point is.
func roundToPolar(dst []float64, p *manifold.HPoint, dim int) {
	lorentz := make([]float64, 1+dim)
	pointset.Round(lorentz, p, pointset.Lorentz)
	direction := lorentz[1:]
	sinh := floats.Norm(direction, 2)
	dst[0] = math.Asinh(sinh)
	switch {
	case dim == 2:
		dst[1] = math.Atan2(direction[1], direction[0])
		if dst[1] < 0 {
			// The sum may round up to a full turn.
			dst[1] = math.Mod(dst[1]+2*math.Pi, 2*math.Pi)
		}
	case sinh == 0:
		// At the origin any direction will do.
		dst[1] = 1
	default:
		for i, coordinate := range direction {
			dst[1+i] = coordinate / sinh
		}
	}
}

// polarDistance is the law of cosines in the form in which nothing cancels, computed in F:
// sinh²(d/2) = sinh²((r − s)/2) + sinh r · sinh s · sin²(θ/2).
func polarDistance[F float32 | float64](x, y []float64, dim int) float64 {
	sinh := func(r F) F { return F(math.Sinh(float64(r))) }
	var squaredSine F
	if dim == 2 {
		sine := F(math.Sin(float64(F(x[1])-F(y[1])) / 2))
		squaredSine = sine * sine
	} else {
		// The chord between two directions is 2 sin(θ/2).
		squaredSine = squaredGap[F](x[1:], y[1:]) / 4
	}
	radial := sinh((F(x[0]) - F(y[0])) / 2)
	separation := times(radial, radial) + times(sinh(F(x[0]))*sinh(F(y[0])), squaredSine)
	return 2 * math.Asinh(math.Sqrt(float64(separation)))
}

// polarHeadings names the columns of a table. Those of a product of planes are numbered by plane.
func polarHeadings(shape pointset.Shape) []string {
	if shape.Dim == 2 {
		return []string{"r", "theta"}
	}
	var headings []string
	if shape.Factors() > 1 {
		for plane := range shape.Factors() {
			headings = append(headings, "r"+strconv.Itoa(plane+1), "theta"+strconv.Itoa(plane+1))
		}
		return headings
	}
	headings = append(headings, "r")
	for axis := range shape.Dim {
		headings = append(headings, "u"+strconv.Itoa(axis+1))
	}
	return headings
}
