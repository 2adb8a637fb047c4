package display

import (
	"math"
	"testing"
)

func TestRound(t *testing.T) {
	for x, want := range map[float64]string{
		0: "0", 2.5: "2.5", 0.123456: "0.1235", 0.00012345678: "0.0001235", 9999.7: "10000", 1234567.8: "1234568",
		1.23456e-7: "1.235e-07", 1e100: "1e+100", math.NaN(): "unknown",
	} {
		if got := Round(x, 4); got != want {
			t.Errorf("%v is %s, want %s", x, got, want)
		}
	}
}
