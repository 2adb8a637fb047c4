// Command gen writes the AVX2 and AVX-512 kernels of package simd.
//
// Each kernel is described once, against the isa type, and emitted for both
// instruction sets. Its meaning is defined by its Go twin in package simd.
package main

import . "github.com/mmcloughlin/avo/build"

func main() {
	ConstraintExpr("amd64,!purego")
	for _, set := range []isa{avx2, avx512} {
		pull(set)
		push(set)
		settle(set)
		overlapping(set)
		within(set)
		nearest(set)
		keepFarthest(set)
		transpose(set)
		realFourth(set)
		violation(set)
		squares(set)
		minPlus(set)
		profile(set)
		screen(set)
		reaching(set)
		relax(set)
		relaxWide(set)
		relaxLong(set)
		keepAbove(set)
		bothWithin(set)
		leastSum(set)
		shortfall(set)
		keepWinners(set)
		for _, width := range []cell{cell8, cell16} {
			expand(set, width)
			fourth(set, width)
			between(set, width)
		}
	}
	Generate()
}
