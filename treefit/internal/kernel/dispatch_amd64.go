//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

var useAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA

// lanes is the number of floats in a vector. The assembly takes whole vectors, and leaves the rest to its twin.
const lanes = 4

// whole returns how many of so many floats the assembly takes, in steps of the given size.
func whole(count, step int) int {
	if !useAVX2 {
		return 0
	}
	return count - count%step
}

func leastDifference(a, b []float64) float64 {
	end := whole(len(a), 4*lanes)
	least := leastDifferenceGo(a[end:], b[end:])
	if end == 0 {
		return least
	}
	var found [lanes]float64
	leastDifferenceAVX2(&found, &a[0], &b[0], end)
	return min(least, found[0], found[1], found[2], found[3])
}

func addSquares(c *Columns, row *Row, from, to int, floor float64) Totals {
	count := whole(to-from, lanes)
	t := addSquaresGo(c, row, from+count, to, floor)
	if count == 0 {
		return t
	}
	var found [4][lanes]float64
	addSquaresAVX2(&found, &row.Data[from:to][0], &c.Reach[from:to][0], &c.Mass[from], &c.A[from], &c.B[from], &c.C[from],
		count, row.Reach, row.Mass, floor)
	for lane := range lanes {
		t.A += found[0][lane]
		t.B += found[1][lane]
		t.C += found[2][lane]
		t.Error += found[3][lane]
	}
	return t
}

func addPowers(c *Columns, row *Row, from, to int, sharpness float64) Totals {
	count := whole(to-from, lanes)
	t := addPowersGo(c, row, from+count, to, sharpness)
	if count == 0 {
		return t
	}
	var found [3][lanes]float64
	addPowersAVX2(&found, &row.Data[from:to][0], &c.Reach[from:to][0], &c.A[from], &c.B[from],
		count, row.Reach, sharpness, MostExponent)
	for lane := range lanes {
		t.A += found[0][lane]
		t.B += found[1][lane]
		t.Error = max(t.Error, found[2][lane])
	}
	return t
}
