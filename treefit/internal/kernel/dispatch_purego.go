//go:build !amd64 || purego

package kernel

func leastDifference(a, b []float64) float64 { return leastDifferenceGo(a, b) }

func addSquares(c *Columns, row *Row, from, to int, floor float64) Totals {
	return addSquaresGo(c, row, from, to, floor)
}

func addPowers(c *Columns, row *Row, from, to int, sharpness float64) Totals {
	return addPowersGo(c, row, from, to, sharpness)
}
