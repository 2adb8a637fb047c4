package metric

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// Geometry says how the distance of two points follows from their coordinates.
type Geometry string

// The geometries. The Poincaré ball has curvature −1.
const (
	Euclidean Geometry = "euclidean"
	Angular   Geometry = "angular"
	Poincare  Geometry = "poincare"
)

// Points is a space of coordinates, one row a point.
type Points struct {
	Coordinates *mat.Dense
	Geometry    Geometry
	// factor is 1/‖x‖ for angles, and 1/√(1−‖x‖²) in the ball.
	factor []float64
}

// Tiniest and hugest bound the numbers that have squares, and sums of squares, that are normal floats.
const Tiniest, hugest = 1e-100, 1e100

// dense copies m only if it must.
func dense(m mat.Matrix) *mat.Dense {
	if d, ok := m.(*mat.Dense); ok {
		return d
	}
	return mat.DenseCopyOf(m)
}

// NewPoints checks the coordinates, and keeps them without a copy. A bad point
// gives a *Flaw.
func NewPoints(coordinates mat.Matrix, geometry Geometry) (*Points, error) {
	if geometry != Euclidean && geometry != Angular && geometry != Poincare {
		return nil, fault.Unusablef("unknown metric %q: use euclidean, angular or poincare", geometry)
	}
	n, dimensions := coordinates.Dims()
	if n == 0 || dimensions == 0 {
		return nil, flaw("there are no points")
	}
	p := &Points{dense(coordinates), geometry, make([]float64, n)}
	spread := 0.0
	for i := range n {
		x := p.Coordinates.RawRowView(i)
		if k := slices.IndexFunc(x, func(value float64) bool { return !(math.Abs(value) <= hugest) }); k >= 0 {
			return nil, flaw(fmt.Sprintf("coordinate %d of point {0} is %v, and must be a number of at most %g in size: mend or drop the point", k+1, x[k], hugest), i)
		}
		spread = max(spread, floats.Distance(x, p.Coordinates.RawRowView(0), math.Inf(1)))
		switch norm := floats.Norm(x, 2); {
		case geometry == Angular && norm < Tiniest:
			return nil, flaw("point {0} is the zero vector, which has no angle: drop it, or use the euclidean metric", i)
		case geometry == Angular:
			p.factor[i] = 1 / norm
		case geometry == Poincare && roomInBall(x) <= 0:
			return nil, flaw(fmt.Sprintf("point {0} has norm %v, so it is not inside the Poincaré ball: for curvature −c, multiply the points by √c", norm), i)
		case geometry == Poincare:
			p.factor[i] = 1 / math.Sqrt(roomInBall(x))
		}
	}
	if 0 < spread && spread < Tiniest {
		return nil, flaw(fmt.Sprintf("all points are within %g of one another: scale them up", Tiniest))
	}
	return p, nil
}

// roomInBall returns 1 − ‖x‖². Near the boundary that is all rounding error, unless the
// errors of each product and sum are carried along (Ogita, Rump and Oishi, "Accurate sum
// and dot product", 2005).
func roomInBall(x []float64) float64 {
	room, lost := 1.0, 0.0
	for _, coordinate := range x {
		square := float64(coordinate * coordinate)
		less := room - square
		taken := room - less
		lost += (room - (less + taken)) + (taken - square) - math.FMA(coordinate, coordinate, -square)
		room = less
	}
	return room + lost
}

// Len returns the number of points.
func (p *Points) Len() int { return len(p.factor) }

// Dimensions returns the number of coordinates of a point.
func (p *Points) Dimensions() int { return p.Coordinates.RawMatrix().Cols }

// Bytes returns the memory that the coordinates hold.
func (p *Points) Bytes() int64 { return 8 * int64(p.Len()) * int64(p.Dimensions()) }

// Cost is that of Space.
func (p *Points) Cost(members int) (row, table float64) {
	dimensions, m := float64(p.Dimensions()), float64(members)
	return float64(p.Len()) * (dimensions + 20), m * m * (dimensions/16 + 10)
}

// position returns point i, for angles moved to the unit sphere in scratch.
func (p *Points) position(i int32, scratch []float64) []float64 {
	if p.Geometry == Angular {
		return floats.ScaleTo(scratch, p.factor[i], p.Coordinates.RawRowView(int(i)))
	}
	return p.Coordinates.RawRowView(int(i))
}

// distance starts from the squared gap between two positions. Formulas with an
// inner product would lose half the digits of a short distance.
func (p *Points) distance(i, j int32, square float64) float64 {
	switch chord := math.Sqrt(square); {
	case p.Geometry == Euclidean:
		return chord
	case p.Geometry == Poincare:
		return 2 * math.Asinh(chord*p.factor[i]*p.factor[j])
	case chord < 0x1p-50:
		// Multiples of one vector come this far apart on the sphere through rounding.
		return 0
	case chord < 1.99:
		return 2 * math.Asin(chord/2)
	}
	// Nearly opposite points are measured from one's antipode, for the same reason.
	square = 0
	y := p.Coordinates.RawRowView(int(j))
	for k, x := range p.Coordinates.RawRowView(int(i)) {
		sum := float64(x*p.factor[i]) + float64(y[k]*p.factor[j])
		square += sum * sum
	}
	return math.Pi - 2*math.Asin(math.Sqrt(square)/2)
}

// Row is that of Space.
func (p *Points) Row(dst []float64, source int32) {
	x, gap := p.position(source, make([]float64, p.Dimensions())), make([]float64, p.Dimensions())
	for j := range int32(p.Len()) {
		floats.SubTo(gap, p.position(j, gap), x)
		dst[j] = p.distance(source, j, floats.Dot(gap, gap))
	}
}

// panel lays out the positions of up to PanelWidth members for simd.Squares.
func (p *Points) panel(members []int32) []simd.PanelRow {
	panel, scratch := make([]simd.PanelRow, p.Dimensions()), make([]float64, p.Dimensions())
	for lane, member := range members {
		for k, x := range p.position(member, scratch) {
			panel[k][lane] = x
		}
	}
	return panel
}

// Table is that of Space.
func (p *Points) Table(ctx context.Context, team *parallel.Team, members []int32) *Table {
	t := NewTable(len(members))
	team.Ranges(len(members), simd.PanelWidth, func(from, to int) {
		if ctx.Err() != nil {
			return
		}
		panel, scratch := p.panel(members[from:to]), make([]float64, p.Dimensions())
		var squares simd.PanelRow
		for i := from; i < len(members) && ctx.Err() == nil; i++ {
			simd.Squares(&squares, panel, p.position(members[i], scratch))
			for j, row := from, t.Row(i); j < min(to, i); j++ {
				row[j] = p.distance(members[i], members[j], squares[j-from])
			}
		}
	})
	return t.mirrored(ctx, team)
}
