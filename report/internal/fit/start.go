package fit

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/internal/space/scaling"
)

// start returns the vector from which the descent sets out. For a curved space it is
// the best of a ladder of curvatures.
func (st *stress) start() []float64 {
	if !st.isCurved() {
		return st.spread(st.flatStart())
	}
	// The rungs are shares of the largest scale. A sphere whose diameter is the data's has 0.8.
	rungs, startAt := []float64{0.03, 0.1, 0.17, 0.25, 0.35, 0.5, 0.7, 0.9}, st.hyperbolicStart
	if st.Shape == Spherical {
		rungs, startAt = []float64{0.1, 0.4, 0.6, 0.8}, st.sphericalStart
	}
	var best []float64
	least := math.Inf(1)
	for _, rung := range rungs {
		x := startAt(rung * st.mostScale)
		st.setScale(x, rung*st.mostScale)
		st.spread(x)
		if value := st.evaluate(x, nil); best == nil || value < least {
			best, least = x, value
		}
	}
	return best
}

// spread shakes a start that is far from exact. Eigenvectors put twins, such as the leaves
// of one hub, on one spot, where no gradient parts them.
func (st *stress) spread(x []float64) []float64 {
	// Every call shakes alike, so that a fit follows from the distances alone.
	rng := rand.New(rand.NewPCG(1, 1))
	size := 0.1 * math.Sqrt(st.evaluate(x, nil)/float64(len(st.data.Values)))
	for i := range st.data.N {
		for k := range st.Dim {
			st.point(x, i)[k] += size * rng.NormFloat64()
		}
	}
	return x
}

func (st *stress) newVector() []float64 { return make([]float64, len(st.places)+1) }

// Products returns the inner products of points with these distances, about their
// centroid: the matrix of classical scaling (Torgerson, 1952).
func Products(d Pairs) *mat.SymDense {
	squares, n := d.Map(square), float64(d.N)
	means := squares.sums()
	floats.Scale(1/n, means)
	grandMean := floats.Sum(means) / n
	products := mat.NewSymDense(d.N, nil)
	for i := range d.N {
		for j := range i + 1 {
			products.SetSym(i, j, (means[i]+means[j]-grandMean-squares.At(i, j))/2)
		}
	}
	return products
}

func (st *stress) flatStart() []float64 {
	x, products := st.newVector(), Products(st.data)
	for i, coordinates := range factor(st.data.N, st.Dim, products.At) {
		point := st.point(x, i)
		copy(point, coordinates)
		if st.Shape == NoisyFlat {
			// Noise that started at 0 would have no gradient.
			point[st.Dim] = max(root(products.At(i, i)-floats.Dot(coordinates, coordinates)), 0.01)
		}
	}
	return x
}

// hyperbolicStart is exact for points of the space at that scale. The means of cosh d
// give the distances from the centroid, and the law of cosines then the angles there.
func (st *stress) hyperbolicStart(scale float64) []float64 {
	n := float64(st.data.N)
	coshes := st.data.Map(func(distance float64) float64 { return math.Cosh(scale*distance) - 1 })
	sums := coshes.sums()
	norm := math.Sqrt(1 + floats.Sum(sums)/n/n)
	cosh, sinh := make([]float64, st.data.N), make([]float64, st.data.N)
	for i, sum := range sums {
		// A point at the very centre would have no direction.
		cosh[i] = max((1+sum/n)/norm, 1+1e-9)
		sinh[i] = math.Sqrt(cosh[i]*cosh[i] - 1)
	}
	directions := factor(st.data.N, st.Dim, func(i, j int) float64 {
		cosine := (cosh[i]*cosh[j] - 1 - coshes.At(i, j)) / (sinh[i] * sinh[j])
		return min(max(cosine, -1), 1)
	})
	x := st.newVector()
	for i, direction := range directions {
		floats.ScaleTo(st.point(x, i)[:st.Dim], math.Asinh(sinh[i])/scale/radiusOf(direction), direction)
	}
	return x
}

// sphericalStart is exact too: on a sphere, cos d is the inner product.
func (st *stress) sphericalStart(scale float64) []float64 {
	places := factor(st.data.N, st.Dim+1, func(i, j int) float64 { return math.Cos(scale * st.data.At(i, j)) })
	// The main axis passes through the origin, which belongs on the side with the points.
	side := 0.0
	for _, place := range places {
		side += place[0]
	}
	x := st.newVector()
	for i, place := range places {
		sin := radiusOf(place[1:])
		angle := math.Atan2(sin, math.Copysign(1, side)*place[0])
		floats.ScaleTo(st.point(x, i)[:st.Dim], angle/scale/sin, place[1:])
	}
	return x
}

// landmarks keeps an eigendecomposition at a few evaluations of the error.
const landmarks = 40

// factor returns n vectors whose inner products are near those given, with their main axis first.
func factor(n, dim int, product func(i, j int) float64) [][]float64 {
	chosen := make([]int32, min(n, landmarks))
	for l := range chosen {
		chosen[l] = int32(l * n / len(chosen))
	}
	return scaling.Factor(n, dim, chosen, func(i, l int) float64 { return product(i, int(chosen[l])) })
}
