// Command vector writes the AVX2 and AVX-512 kernels of package vector, whose Go
// kernels define their meaning.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/reg"
)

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
		sparseProduct(set, "sparseProduct", 1)
		sparseProduct(set, "longSparseProduct", 4)
	}
	pick(avx2)
	narrowSparseProduct(avx2)
	sparseColumn(avx2)
	longSparseColumn(avx2, 4)
	scaleEights(avx2, "scaleEights", "a")
	scaleEights(avx2, "addScaledEights", "a", "b")
	fourRowDots(avx2)
	fourPairs(avx2, "fourPairDots", func(a, b, sum VecVirtual) { VFMADD231PS(a, b, sum) })
	fourPairs(avx2, "fourPairDistances", func(a, b, sum VecVirtual) {
		VSUBPS(b, a, a)
		VFMADD231PS(a, a, sum)
	})
	scaleGroups(avx512, "scaleGroups", "a")
	scaleGroups(avx512, "addScaledGroups", "a", "b")
	sixteenRowDots(avx512)
	for _, width := range []int{2, 4, 8, 16} {
		narrowDots(avx512, width)
	}
	Generate()
}
