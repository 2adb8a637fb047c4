// Package inference gives estimates with confidence intervals. All their numbers are finite.
package inference

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/hyptool/hyptool/internal/learning/scores"
)

// Estimate lies between −1 and 1, as does its interval from Low to High.
type Estimate struct{ Value, Low, High float64 }

// Paired returns the mean of some differences of fractions, with Student's interval. One
// difference says nothing of the spread, so its interval is all that is possible.
//
// The fractions are multiples of step, or it is 0. Runs can then agree by rounding alone, so
// the standard deviation counts as at least that of two roundings, step/√6.
func Paired(differences []float64, confidence, step float64) Estimate {
	n := float64(len(differences))
	if n == 1 {
		return Estimate{differences[0], -1, 1}
	}
	mean, deviation := stat.MeanStdDev(differences, nil)
	reach := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile((1+confidence)/2) * max(deviation, step/math.Sqrt(6)) / math.Sqrt(n)
	return Estimate{mean, max(mean-reach, -1), min(mean+reach, 1)}
}

// Bonferroni returns the confidence of each of several intervals that must all hold at once.
func Bonferroni(confidence float64, intervals int) float64 {
	return 1 - (1-confidence)/float64(intervals)
}

// Spearman returns the rank correlation ρ of independent pairs. Its interval is Fisher's, with
// the variance (1 + ρ²/2)/(n − 3) of Bonett and Wright (2000). There is none of fewer than
// four pairs, or if x or y is constant.
func Spearman(x, y []float64, confidence float64) (_ Estimate, exists bool) {
	n := float64(len(x))
	if n < 4 || slices.Min(x) == slices.Max(x) || slices.Min(y) == slices.Max(y) {
		return Estimate{}, false
	}
	rho := scores.Spearman(x, y)
	// At ±1 the interval would be a point. It is taken from one swap of neighbours short of that.
	nearest := 1 - 12/(n*(n*n-1))
	z := math.Atanh(max(-nearest, min(rho, nearest)))
	reach := distuv.UnitNormal.Quantile((1+confidence)/2) * math.Sqrt((1+rho*rho/2)/(n-3))
	return Estimate{rho, min(math.Tanh(z-reach), rho), max(math.Tanh(z+reach), rho)}, true
}
