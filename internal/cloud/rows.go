package cloud

import (
	"math"
	"math/big"
	"slices"

	"github.com/hyptool/hyptool/internal/adjacency"
	"github.com/hyptool/hyptool/internal/parallel"
	"github.com/hyptool/hyptool/manifold"
)

// Rows gives the distances from one point to all, in nanoseconds each however far out they lie.
//
// Subtracting exact coordinates for every pair would take a hundred times as long. So the points are
// sorted along each axis of the half-space, and only neighbours are subtracted exactly. The difference
// of any two is then a sum of gaps that are all positive, in which nothing cancels: its relative error
// is some 1e-16·√points.
type Rows struct {
	flat    *Floats
	factors []factor
}

type factor struct {
	axes []axis
	// weights are the halves of the inverse heights.
	weights []wide
}

type axis struct {
	// order lists the points by rising coordinate, and rank is its inverse.
	order, rank []int32
	// gaps[k] lies between order[k] and order[k+1].
	gaps []wide
}

// NewRows takes the points as they are now.
func NewRows(c Cloud, team *parallel.Team) *Rows {
	if c.Shape().Space == Euclidean {
		return &Rows{flat: c.(*Floats)}
	}
	r := new(Rows)
	for _, points := range InHTiles(c, team) {
		r.factors = append(r.factors, newFactor(points, c.Shape().Dim/c.Shape().Factors(), team))
	}
	return r
}

func newFactor(points []manifold.HPoint, dim int, team *parallel.Team) factor {
	f, coordinates := factor{make([]axis, dim), make([]wide, len(points))}, make([][]*big.Float, len(points))
	team.Ranges(len(points), 256, func(from, to int) {
		for a := from; a < to; a++ {
			coordinates[a] = Coordinates(&points[a])
			height, exponent := split(coordinates[a][dim-1])
			f.weights[a] = wide{0.5 / height, -exponent}
		}
	})
	team.For(dim, func(i int) { f.axes[i] = newAxis(coordinates, i) })
	// An axis on which all points agree adds nothing.
	f.axes = slices.DeleteFunc(f.axes, func(x axis) bool { return !slices.ContainsFunc(x.gaps, func(gap wide) bool { return gap.value > 0 }) })
	return f
}

func newAxis(coordinates [][]*big.Float, i int) axis {
	x := axis{order: adjacency.Identity(len(coordinates)), rank: make([]int32, len(coordinates))}
	rough := make([]float64, len(coordinates))
	for a := range rough {
		rough[a], _ = coordinates[a][i].Float64()
	}
	slices.SortFunc(x.order, func(a, b int32) int {
		switch {
		case rough[a] < rough[b]:
			return -1
		case rough[a] > rough[b]:
			return 1
		}
		return coordinates[a][i].Cmp(coordinates[b][i])
	})
	gap := new(big.Float).SetPrec(53)
	for k, a := range x.order {
		if x.rank[a] = int32(k); k > 0 {
			x.gaps = append(x.gaps, wideOf(gap.Sub(coordinates[a][i], coordinates[x.order[k-1]][i])))
		}
	}
	return x
}

// Reader returns a function, for one goroutine, that fills dst with the distances from a point.
func (r *Rows) Reader() func(dst []float64, source int32) {
	if r.flat != nil {
		return func(dst []float64, source int32) {
			x := r.flat.Point(source)
			for b := range dst {
				dst[b] = math.Sqrt(squaredGap(x, r.flat.Point(int32(b))))
			}
		}
	}
	squares := make([]wide, len(r.factors[0].weights))
	return func(dst []float64, source int32) {
		clear(dst)
		for _, f := range r.factors {
			f.addDistances(dst, squares, source)
		}
	}
}

func (f factor) addDistances(dst []float64, squares []wide, source int32) {
	for b := range squares {
		squares[b] = wideZero
	}
	for _, x := range f.axes {
		x.addSquares(squares, int(x.rank[source]))
	}
	own := f.weights[source]
	for b, weight := range f.weights {
		// sinh²(d/2) is z·2^exponent.
		z, exponent := squares[b].value*own.value*weight.value, squares[b].exponent+own.exponent+weight.exponent
		if exponent > 500 {
			dst[b] += quickLog(z) + float64(exponent+2)*math.Ln2
			continue
		}
		switch z *= math.Float64frombits(uint64(1023+max(exponent, -1023)) << 52); {
		case z > 0x1p60:
			dst[b] += quickLog(4 * z)
		case z > 0.25:
			dst[b] += quickLog(1 + 2*(z+math.Sqrt(z*(1+z))))
		default:
			dst[b] += 2 * math.Asinh(math.Sqrt(z))
		}
	}
}

func (x axis) addSquares(squares []wide, from int) {
	sum := wideZero
	for k := from; k < len(x.gaps); k++ {
		sum = sum.plus(x.gaps[k])
		total := &squares[x.order[k+1]]
		*total = total.plus(sum.squared())
	}
	sum = wideZero
	for k := from - 1; k >= 0; k-- {
		sum = sum.plus(x.gaps[k])
		total := &squares[x.order[k]]
		*total = total.plus(sum.squared())
	}
}
