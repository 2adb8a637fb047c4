package pointset

import (
	"cmp"
	"math"
	"math/big"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/system/parallel"
	"github.com/hyptool/hyptool/manifold"
)

// Rows gives the distances from one point to all, to within 1e-10, and in nanoseconds each however far
// out they lie.
//
// Most pairs differ enough for floats of the half-space. For the rest, subtracting exact coordinates
// would take a hundred times as long. So the points are sorted along each axis, and only neighbours are
// subtracted exactly. The difference of any two is then a sum of positive gaps, in which nothing cancels.
type Rows struct {
	flat    *Floats
	factors []factor
}

type factor struct {
	// rough has a row of floats for each point. They cannot give a difference below untrusted.
	rough     []float64
	untrusted float64
	// axes leaves out the height, and any axis on which all points agree.
	axes    []axis
	heights []wide
	// weights are the halves of the inverse heights.
	weights []wide
	// plainWeights are those as floats, or nil if a product with two of them might leave the range of floats.
	plainWeights []float64
}

type axis struct {
	// order lists the points by rising coordinate, and rank is its inverse.
	order, rank []int32
	// rough[k] is the coordinate of order[k], and gaps[k] lies between that and the next.
	rough []float64
	gaps  []wide
}

// NewRows takes the points as they are now.
func NewRows(c Set, team *parallel.Team) *Rows {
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
	count := len(points)
	// Between these, a squared difference times two weights stays well within the range of floats.
	const leastDifference, largestCoordinate = 1e-50, 1e30
	f := factor{
		rough:     make([]float64, count*dim),
		untrusted: leastDifference,
		axes:      make([]axis, dim-1),
		heights:   make([]wide, count),
		weights:   make([]wide, count),
	}
	exact := make([][]*big.Float, count)
	team.Ranges(count, pointsPerTask, func(from, to int) {
		for a := from; a < to; a++ {
			exact[a] = Coordinates(&points[a])
			for i, coordinate := range exact[a] {
				f.rough[a*dim+i], _ = coordinate.Float64()
			}
			height, exponent := split(exact[a][dim-1])
			f.heights[a] = wideOf(exact[a][dim-1])
			f.weights[a] = wide{value: 0.5 / height, exponent: -exponent}
		}
	})
	if floats.Norm(f.rough, math.Inf(1)) > largestCoordinate {
		f.untrusted = math.Inf(1)
	}
	// With a squared difference from 1e-100 to 1e63, a product stays between 1e-220 and 1e183.
	const largestExponent = 200
	if !slices.ContainsFunc(f.weights, func(w wide) bool { return max(w.exponent, -w.exponent) > largestExponent }) {
		for _, w := range f.weights {
			f.plainWeights = append(f.plainWeights, math.Ldexp(w.value, w.exponent))
		}
	}
	team.For(dim-1, func(i int) {
		f.axes[i] = newAxis(count, func(a int32) (float64, *big.Float) { return f.rough[int(a)*dim+i], exact[a][i] })
	})
	f.axes = slices.DeleteFunc(f.axes, func(x axis) bool {
		return !slices.ContainsFunc(x.gaps, func(gap wide) bool { return gap.value > 0 })
	})
	return f
}

func newAxis(count int, coordinate func(a int32) (rough float64, exact *big.Float)) axis {
	x := axis{
		order: adjacency.Identity(count),
		rank:  make([]int32, count),
		rough: make([]float64, count),
		gaps:  make([]wide, 0, count),
	}
	slices.SortFunc(x.order, func(a, b int32) int {
		roughA, exactA := coordinate(a)
		roughB, exactB := coordinate(b)
		if roughA != roughB {
			return cmp.Compare(roughA, roughB)
		}
		return exactA.Cmp(exactB)
	})
	var previous *big.Float
	gap := new(big.Float).SetPrec(53)
	for k, a := range x.order {
		rough, exact := coordinate(a)
		if k > 0 {
			x.gaps = append(x.gaps, wideOf(gap.Sub(exact, previous)))
		}
		x.rank[a] = int32(k)
		x.rough[k] = rough
		previous = exact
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
	squares := slices.Repeat([]wide{wideZero}, len(r.factors[0].weights))
	return func(dst []float64, source int32) {
		clear(dst)
		for _, f := range r.factors {
			f.addDistances(dst, squares, source)
		}
	}
}

// addDistances adds those within this factor. squares is room for the exact squared differences
// of near points: it must be all zero, and is left so.
func (f *factor) addDistances(dst []float64, squares []wide, source int32) {
	dim := len(f.rough) / len(f.weights)
	x := f.rough[int(source)*dim:][:dim]
	own := f.weights[source]
	below := wide{value: -f.heights[source].value, exponent: f.heights[source].exponent}
	// Beyond this, the floats give a difference to 11 digits.
	trusted := 1e-5*floats.Norm(x, 2) + f.untrusted
	windows := make([][]int32, len(f.axes))
	for i, axis := range f.axes {
		windows[i] = axis.addSquares(squares, source, 2*trusted)
	}
	least := trusted * trusted
	for b := f.addFar(dst, source, 0, least); b < len(dst); b = f.addFar(dst, source, b+1, least) {
		weight := f.weights[b]
		apart := wide{value: squaredGap(x, f.rough[b*dim:])}
		if !(apart.value > least) {
			apart = squares[b].plus(f.heights[b].plus(below).squared())
		}
		// sinh²(d/2) is z·2^exponent.
		z := apart.value * own.value * weight.value
		exponent := apart.exponent + own.exponent + weight.exponent
		if exponent > 500 {
			// The product might overflow, and so far apart d is ln(4 sinh²(d/2)).
			dst[b] += quickLog(z) + float64(exponent+2)*math.Ln2
			continue
		}
		// This is math.Ldexp, without its cost.
		z *= math.Float64frombits(uint64(1023+max(exponent, -1023)) << 52)
		if z > shortDistance {
			dst[b] += quickLog(expOfDistance(z))
		} else {
			dst[b] += 2 * math.Asinh(math.Sqrt(z))
		}
	}
	for _, window := range windows {
		for _, b := range window {
			squares[b] = wideZero
		}
	}
}

// Up to this sinh²(d/2), eᵈ is so near 1 that its logarithm would lose digits of d.
const shortDistance = 0.25

// expOfDistance returns cosh d + sinh d, given z = sinh²(d/2).
func expOfDistance(z float64) float64 {
	// Here z² might overflow. A lower bound would save a root, but often be mispredicted.
	if z > 0x1p500 {
		return 4 * z
	}
	return 1 + 2*(z+math.Sqrt(z*(1+z)))
}

// addFar is the loop for most pairs. It adds the distances to the points from b on, and returns the first
// that needs more care: one that is near, or whose squared difference is not above least.
func (f *factor) addFar(dst []float64, source int32, b int, least float64) int {
	if f.plainWeights == nil {
		return b
	}
	dim := len(f.rough) / len(dst)
	x := f.rough[int(source)*dim:][:dim]
	own := f.plainWeights[source]
	// Two short loops let the processor overlap more pairs than one long one.
	var exps [64]float64
	for {
		weights := f.plainWeights[b:min(b+len(exps), len(dst))]
		rough := f.rough[b*dim:]
		count := 0
		for i, weight := range weights {
			var apart float64
			if dim == 2 {
				across, up := x[0]-rough[2*i], x[1]-rough[2*i+1]
				apart = across*across + up*up
			} else {
				apart = squaredGap(x, rough[i*dim:])
			}
			z := apart * own * weight
			if !(apart > least && z > shortDistance) {
				break
			}
			exps[i] = expOfDistance(z)
			count++
		}
		addLogs(dst[b:], exps[:count])
		b += count
		if count < len(exps) {
			return b
		}
	}
}

func addLogs(dst, values []float64) {
	dst = dst[:len(values)]
	for i, value := range values {
		dst[i] += quickLog(value)
	}
}

// addSquares adds the squared differences from the source for the points that are within reach of it
// along the axis, and returns those.
func (x axis) addSquares(squares []wide, source int32, reach float64) []int32 {
	from := int(x.rank[source])
	first, last := from, from
	for sum := wideZero; last+1 < len(x.order) && !(x.rough[last+1]-x.rough[from] > reach); last++ {
		sum = sum.plus(x.gaps[last])
		total := &squares[x.order[last+1]]
		*total = total.plus(sum.squared())
	}
	for sum := wideZero; first > 0 && !(x.rough[from]-x.rough[first-1] > reach); first-- {
		sum = sum.plus(x.gaps[first-1])
		total := &squares[x.order[first-1]]
		*total = total.plus(sum.squared())
	}
	return x.order[first : last+1]
}
