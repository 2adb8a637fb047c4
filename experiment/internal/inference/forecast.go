package inference

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Skill says how well x forecasts y for items that were left out. Each group is left out in turn,
// and its items are forecast by a least-squares line through the others. The line is over the ranks
// of x, so that an outlier cannot tilt it.
//
// The skill is 1 less the ratio of two sums of squared errors: that of the forecasts, and that of
// guessing the others' mean. So 1 is perfect, and 0 or less is no use. It is NaN for fewer than
// three groups, or if y is constant.
func Skill[Group comparable](x, y []float64, groups []Group) float64 {
	const leastGroups = 3
	if Distinct(groups) < leastGroups || slices.Min(y) == slices.Max(y) {
		return math.NaN()
	}
	var ofLine, ofMean float64
	for item := range x {
		var otherX, otherY []float64
		for other := range x {
			if groups[other] != groups[item] {
				otherX, otherY = append(otherX, x[other]), append(otherY, y[other])
			}
		}
		mean := stat.Mean(otherY, nil)
		ofMean += (y[item] - mean) * (y[item] - mean)
		forecast := mean
		if slices.Min(otherX) < slices.Max(otherX) {
			forecast = byRank(otherX, otherY, x[item])
		}
		ofLine += (y[item] - forecast) * (y[item] - forecast)
	}
	return 1 - ofLine/ofMean
}

// byRank fits y to the ranks of x, and returns the line's value at the rank that a new value would have.
func byRank(x, y []float64, value float64) float64 {
	rank := func(value float64) (below float64) {
		for _, other := range x {
			switch {
			case other < value:
				below++
			case other == value:
				below += 0.5
			}
		}
		return below
	}
	ranks := make([]float64, len(x))
	for i := range x {
		ranks[i] = rank(x[i])
	}
	intercept, slope := stat.LinearRegression(ranks, y, nil, false)
	return intercept + slope*rank(value)
}

// Distinct counts the different values.
func Distinct[T comparable](values []T) int {
	isSeen := map[T]bool{}
	for _, value := range values {
		isSeen[value] = true
	}
	return len(isSeen)
}
