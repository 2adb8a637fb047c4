package manifold

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Midpoint gives Ungar's weighted gyromidpoint, ½ ⊗ (Σwλx / Σw(λ − 1)), which minimises the
// weighted sum of cosh(√C·distance). It is quicker than FrechetMean, and
// agrees with it for two points of equal weight, but not in general.
//
// Nil weights are all 1. It gives NaN if a weight is negative or all are 0, and panics if
// there is no point.
func (b Poincare) Midpoint(dst []float64, points [][]float64, weights []float64) []float64 {
	// With the masses wλ, their sum Λ, their centre m and V = Σwλ|x − m|², the midpoint is
	// mΛ/(Λ − 1 + √(1 + cΛV)) if Σw = 1.
	masses := normalized(weights, len(points))
	for i, x := range points {
		masses[i] *= 2 / b.margin(x)
	}
	mass, heaviest := floats.Sum(masses), points[floats.MaxIdx(masses)]
	// Summing offsets keeps the digits of points that lie close together.
	center := make([]float64, len(heaviest))
	for i, x := range points {
		checkLengths(x, center)
		for j := range center {
			center[j] += masses[i] / mass * (x[j] - heaviest[j])
		}
	}
	floats.Add(center, heaviest)
	var spread float64
	for i, x := range points {
		gap := floats.Distance(x, center, 2)
		spread += masses[i] * (b.C * gap * gap)
	}
	floats.Scale(mass/(mass-1+math.Sqrt(1+mass*spread)), center)
	return b.Project(dst, center)
}

// normalized returns new weights whose sum is 1, or NaNs.
func normalized(weights []float64, points int) []float64 {
	if points == 0 {
		panic("manifold: there are no points")
	}
	if weights == nil {
		return slices.Repeat([]float64{1 / float64(points)}, points)
	}
	shares, sum := resultLike(make([]float64, points), weights), floats.Sum(weights)
	if floats.Min(weights) < 0 {
		sum = math.NaN()
	}
	for i, weight := range weights {
		shares[i] = weight / sum
	}
	return shares
}

// FrechetMean gives the point with the least weighted mean of squared distances to the
// points, and that mean, the Fréchet variance. Weights are as for Midpoint.
//
// It repeats Midpoint with each weight times d/sinh d, as Lou et al. do ("Differentiating
// through the Fréchet Mean", 2020), until only rounding moves it. Every round lowers the
// variance. It takes tens of rounds, or some hundreds for points near the boundary.
func (b Poincare) FrechetMean(dst []float64, points [][]float64, weights []float64) (mean []float64, variance float64) {
	const mostRounds, rounding = 10_000, 1e-13
	shares, extent := normalized(weights, len(points)), 0.0
	for _, x := range points {
		extent = max(extent, floats.Norm(x, 2))
	}
	mean, next, pulls := b.Midpoint(nil, points, shares), make([]float64, len(points[0])), make([]float64, len(points))
	for round, lastStep := 0, math.Inf(1); round < mostRounds; round++ {
		for i, x := range points {
			pulls[i] = shares[i] / overArgument(math.Sinh, math.Sqrt(b.C)*b.Distance(mean, x))
		}
		step := b.Distance(mean, b.Midpoint(next, points, pulls))
		if !(step > 0) || step >= lastStep && floats.Distance(mean, next, 2) < rounding*extent {
			break
		}
		mean, next, lastStep = next, mean, step
	}
	for i, x := range points {
		distance := b.Distance(mean, x)
		variance += shares[i] * distance * distance
	}
	return b.Project(dst, mean), variance
}
