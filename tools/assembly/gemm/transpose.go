package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// transpose turns eight rows into eight columns, a square at a time. Strides are in bytes.
func transpose() {
	const side, floatBytes = 8, 4
	TEXT("transposeAVX2", NOSPLIT, "func(dst, src *float32, dstRow, srcRow, squares int)")
	Pragma("noescape")
	dst, src, dstRow, srcRow, squares := param("dst"), param("src"), param("dstRow"), param("srcRow"), param("squares")
	Label("square")
	from := GP64()
	MOVQ(src, from)
	var rows [side]VecVirtual
	for i := range rows {
		rows[i] = YMM()
		VMOVUPS(Mem{Base: from}, rows[i])
		ADDQ(srcRow, from)
	}
	// exchange replaces each two rows that are a distance apart by two mixtures of them.
	exchange := func(distance int, mix func(x, y, low, high VecVirtual)) {
		for i := range rows {
			if i&distance == 0 {
				low, high := YMM(), YMM()
				mix(rows[i], rows[i+distance], low, high)
				rows[i], rows[i+distance] = low, high
			}
		}
	}
	exchange(1, func(x, y, low, high VecVirtual) { VUNPCKLPS(y, x, low); VUNPCKHPS(y, x, high) })
	exchange(2, func(x, y, low, high VecVirtual) { VUNPCKLPD(y, x, low); VUNPCKHPD(y, x, high) })
	exchange(4, func(x, y, low, high VecVirtual) { VPERM2F128(U8(0x20), y, x, low); VPERM2F128(U8(0x31), y, x, high) })
	for _, i := range []int{0, 2, 1, 3, 4, 6, 5, 7} {
		VMOVUPS(rows[i], Mem{Base: dst})
		ADDQ(dstRow, dst)
	}
	ADDQ(U8(side*floatBytes), src)
	DECQ(squares)
	JNE(LabelRef("square"))
	VZEROUPPER()
	RET()
}
