package geometry

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/hyptool/hyptool/report/internal/fit"
)

// matchedNoise returns distances that share with d all that makes noise look like a
// tree, and are otherwise random. A copy keeps:
//
//   - the spread along each principal axis, or correlated noise would pass for a tree;
//   - each point's distance from the centroid, or noise with uneven norms would;
//   - the histogram of what a star leaves unexplained, or sparse noise and random graphs
//     would, in which a few pairs are much nearer than the rest;
//   - the histogram of the distances, with its ties.
//
// The histograms are restored by rank, as in the amplitude-adjusted surrogates of
// Theiler et al., "Testing for nonlinearity in time series" (1992).
func matchedNoise(d fit.Pairs, rng *rand.Rand) fit.Pairs {
	noise := rotated(d, rng)
	star := fit.Star(d).Distances.Values
	residuals := floats.SubTo(make([]float64, len(star)), d.Values, star)

	floats.Sub(noise.Values, fit.Star(noise).Distances.Values)
	replaceByRank(noise.Values, residuals)
	floats.Add(noise.Values, star)
	replaceByRank(noise.Values, d.Values)
	return noise
}

// rotated turns the principal axes of classical scaling at random among the points,
// and then moves each point back to its own distance from the centroid.
func rotated(d fit.Pairs, rng *rand.Rand) fit.Pairs {
	products := fit.Products(d)
	var eigen mat.EigenSym
	if !eigen.Factorize(products, false) {
		return d.Map(math.Abs) // a copy that can show no difference
	}
	// Distances that are not Euclidean have negative eigenvalues too, which have no axis.
	spreads := slices.DeleteFunc(eigen.Values(nil), func(value float64) bool { return value < 1e-5 })
	points := mat.NewDense(d.N, len(spreads), nil)
	for k, axis := range randomAxes(d.N, len(spreads), rng) {
		floats.Scale(math.Sqrt(spreads[k]), axis)
		points.SetCol(k, axis)
	}
	for i := range d.N {
		point := points.RawRowView(i)
		floats.Scale(math.Sqrt(max(products.At(i, i), 0))/floats.Norm(point, 2), point)
	}
	return fit.PairsOf(d.N, func(i, j int) float64 {
		squares := max(products.At(i, i), 0) + max(products.At(j, j), 0)
		return math.Sqrt(max(squares-2*floats.Dot(points.RawRowView(i), points.RawRowView(j)), 0))
	})
}

// randomAxes returns fewer than n orthonormal vectors of n numbers with a mean of 0.
func randomAxes(n, count int, rng *rand.Rand) (axes [][]float64) {
	for range count {
		axis := make([]float64, n)
		for i := range axis {
			axis[i] = rng.NormFloat64()
		}
		floats.AddConst(-stat.Mean(axis, nil), axis)
		for _, earlier := range axes {
			floats.AddScaled(axis, -floats.Dot(axis, earlier), earlier)
		}
		floats.Scale(1/floats.Norm(axis, 2), axis)
		axes = append(axes, axis)
	}
	return axes
}

// replaceByRank gives the smallest of the values the smallest of the model's, and so on.
func replaceByRank(values, model []float64) {
	order := make([]int32, len(values))
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Compare(values[a], values[b]) })
	sorted := slices.Clone(model)
	slices.Sort(sorted)
	for rank, at := range order {
		values[at] = sorted[rank]
	}
}
