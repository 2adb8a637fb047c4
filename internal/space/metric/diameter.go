package metric

import (
	"context"
	"math"
)

// Rounding is the share of a space's size below which two sums of distances cannot
// be told apart: about a thousand units in the last place, since a path adds up many.
const Rounding = 0x1p-43

// Diameter returns the largest distance in a space, or NaN if ctx ends. It bounds each
// point's eccentricity through the rows seen so far, and takes in turn the point that
// may be the farthest out and the one that may be most central (Takes and Kosters,
// "Determining the diameter of small world networks", 2011).
func Diameter(ctx context.Context, space Space) float64 {
	n, diameter := space.Len(), 0.0
	row, lower, upper := make([]float64, n), make([]float64, n), make([]float64, n)
	for v := range upper {
		upper[v] = math.Inf(1)
	}
	for source, turn := 0, 0; ctx.Err() == nil; turn++ {
		space.Row(row, int32(source))
		_, eccentricity := Farthest(row)
		diameter, lower[source] = max(diameter, eccentricity), math.Inf(1)
		outer, central := 0, 0
		for v, distance := range row {
			lower[v], upper[v] = max(lower[v], distance, eccentricity-distance), min(upper[v], eccentricity+distance)
			if upper[v] > upper[outer] {
				outer = v
			}
			if lower[v] < lower[central] {
				central = v
			}
		}
		if upper[outer] <= diameter*(1+Rounding) {
			return diameter
		}
		source = [2]int{outer, central}[turn%2]
	}
	return math.NaN()
}
