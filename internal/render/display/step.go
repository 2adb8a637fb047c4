package display

import "math"

// RoundStep returns the least of 1, 2 and 5 times a power of ten that is at least x: the step of a scale.
func RoundStep(x float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(x)))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= x {
			return factor * power
		}
	}
	return 10 * power
}
