package fit

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Star gives each of three or more points one number r, for how remote it is, and knows
// of no relation between them.
//
// It is the best of three forms, which noise in many dimensions takes under the norms
// L1, L2 and L∞: d = r + r′, d² = r + r′ and d = max(r, r′). Random graphs take the first.
func Star(d Pairs) Fit {
	forms := []Fit{
		newFit(d, nearestSums(d), d.N),
		newFit(d, nearestSums(d.Map(square)).Map(root), d.N),
		newFit(d, nearestMaxima(d), d.N),
	}
	return slices.MinFunc(forms, func(a, b Fit) int { return cmp.Compare(a.Error, b.Error) })
}

// nearestSums returns the numbers of the form r + r′ that are nearest to p.
func nearestSums(p Pairs) Pairs {
	n, radii := float64(p.N), p.sums()
	sumOfRadii := floats.Sum(p.Values) / (n - 1)
	for i, sum := range radii {
		radii[i] = (sum - sumOfRadii) / (n - 2)
	}
	return PairsOf(p.N, func(i, j int) float64 { return radii[i] + radii[j] })
}

// nearestMaxima gives each pair to its more remote point, whose r is the mean over its pairs.
func nearestMaxima(p Pairs) Pairs {
	remoteness := p.sums()
	owner := func(i, j int) int {
		if remoteness[j] > remoteness[i] {
			return j
		}
		return i
	}
	sums, counts := make([]float64, p.N), make([]float64, p.N)
	for i := range p.N {
		for j, value := range p.Row(i) {
			sums[owner(i, j)] += value
			counts[owner(i, j)]++
		}
	}
	return PairsOf(p.N, func(i, j int) float64 { return sums[owner(i, j)] / counts[owner(i, j)] })
}
