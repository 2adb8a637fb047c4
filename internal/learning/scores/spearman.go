package scores

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Spearman returns the rank correlation of two lists, or NaN if one of them is constant.
func Spearman(x, y []float64) float64 {
	return max(-1, min(stat.Correlation(ranks(x), ranks(y), nil), 1))
}

// ranks gives equal values the mean of their ranks.
func ranks(values []float64) []float64 {
	type item struct {
		value    float64
		position int
	}
	sorted := make([]item, len(values))
	for position, value := range values {
		sorted[position] = item{value: value, position: position}
	}
	slices.SortFunc(sorted, func(a, b item) int { return cmp.Compare(a.value, b.value) })
	ranks := make([]float64, len(values))
	for first := 0; first < len(sorted); {
		beyond := first + 1
		for beyond < len(sorted) && sorted[beyond].value == sorted[first].value {
			beyond++
		}
		for _, equal := range sorted[first:beyond] {
			ranks[equal.position] = float64(first+beyond+1) / 2
		}
		first = beyond
	}
	return ranks
}
