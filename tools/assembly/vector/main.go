// Command vector writes the AVX2 and AVX-512 kernels of package vector, whose Go
// kernels define their meaning.
package main

import . "github.com/mmcloughlin/avo/build"

func main() {
	ConstraintExpr("amd64,!purego")
	for _, set := range []isa{avx2, avx512} {
		arithmetic(set)
		exponential(set, "exp", 0)
		exponential(set, "expm1", 1)
		logarithm(set)
		dropout(set)
		scaleRows(set, "scaleRows", "a")
		scaleRows(set, "addScaledRows", "a", "b")
		sparseProduct(set)
	}
	fourRowDots(avx2)
	scaleGroups(avx512, "scaleGroups", "a")
	scaleGroups(avx512, "addScaledGroups", "a", "b")
	sixteenRowDots(avx512)
	for _, width := range []int{2, 4, 8, 16} {
		narrowDots(avx512, width)
	}
	Generate()
}
