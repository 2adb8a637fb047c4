package simd

import "math"

// RealTriangle is Triangle for real-valued distances. Its rows need no slack.
type RealTriangle struct {
	A, B, C    []float64
	AB, AC, BC float64
}

// Gap is like Triangle.Gap.
func (t *RealTriangle) Gap(d int) float64 { return RealGap(t.AB+t.C[d], t.AC+t.B[d], t.BC+t.A[d]) }

// Fourth returns the first d ≥ from with Gap(d) > above, or −1.
func (t *RealTriangle) Fourth(from int, above float64) int {
	if d := realFourth(t, from, above); d < len(t.A) {
		return d
	}
	return -1
}

// RealGap is Gap for sums that are not negative. Those are ordered as their bits
// are, and integers compare without branches or care for NaN.
func RealGap(x, y, z float64) float64 {
	i, j, k := math.Float64bits(x), math.Float64bits(y), math.Float64bits(z)
	high := max(i, j)
	return math.Float64frombits(max(high, k)) - math.Float64frombits(max(min(i, j), min(high, k)))
}

func realFourthGo(t *RealTriangle, from int, above float64) int {
	for from < len(t.A) && t.Gap(from) <= above {
		from++
	}
	return from
}

// Violation returns the first c for which one of a[c], b[c] and ab exceeds the sum
// of the other two by more than tolerance times itself, or −1.
func Violation(a, b []float64, ab, tolerance float64) int {
	if c := violation(a, b[:len(a)], ab, 2-tolerance); c < len(a) {
		return c
	}
	return -1
}

func violationGo(a, b []float64, c int, ab, factor float64) int {
	for c < len(a) && max(a[c], b[c], ab)*factor <= a[c]+b[c]+ab {
		c++
	}
	return c
}

// PanelWidth is the number of points in a panel.
const PanelWidth = 32

// PanelRow is one number for each point of a panel. A panel has a row a dimension.
type PanelRow [PanelWidth]float64

// Squares sets dst to the squared Euclidean distances from point to those of the
// panel. Each lane adds up in order, so every processor gives the same bits.
func Squares(dst *PanelRow, panel []PanelRow, point []float64) {
	squares(dst, panel[:len(point)], point)
}

func squaresGo(dst *PanelRow, panel []PanelRow, point []float64) {
	*dst = PanelRow{}
	for k, x := range point {
		for lane, y := range &panel[k] {
			// The conversion forbids a fused multiply-add.
			dst[lane] += float64((x - y) * (x - y))
		}
	}
}

// MinPlus lowers dst to the least of the panel's rows, each with its length added. No
// number is negative or NaN, and there is at least one length.
func MinPlus(dst *PanelRow, panel []PanelRow, lengths []float64) {
	minPlus(dst, panel[:len(lengths)], lengths)
}

func minPlusGo(dst *PanelRow, panel []PanelRow, lengths []float64) {
	for k, length := range lengths {
		for lane, rest := range &panel[k] {
			if through := length + rest; through < dst[lane] {
				dst[lane] = through
			}
		}
	}
}
