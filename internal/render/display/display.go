// Package display writes numbers for people.
package display

import (
	"math"
	"strconv"

	"github.com/dustin/go-humanize"
)

// Round keeps so many significant digits, and all of the whole part. Only very small
// and very large numbers get an exponent. NaN is "unknown".
func Round(x float64, digits int) string {
	size := math.Abs(x)
	switch {
	case math.IsNaN(x):
		return "unknown"
	case size < 1e-4 || size >= 1e15:
		return strconv.FormatFloat(x, 'g', digits, 64)
	}
	digits = max(digits, int(math.Log10(size))+1)
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

// Range writes proven bounds, or one number if they meet.
func Range(lower, upper float64, digits int) string {
	if lower == upper {
		return Round(lower, digits)
	}
	return Round(lower, digits) + " to " + Round(upper, digits)
}

// Count writes a whole number with commas between its thousands.
func Count[N int | int64](n N) string { return humanize.Comma(int64(n)) }
