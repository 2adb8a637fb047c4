package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// A group of 32 two-byte cells is as large as a mask.

func profile(s isa) {
	s.begin("profile", "func(dst []uint16, row, via *uint16) int")
	dst, end := span("dst", 2)
	row, via, overall := param("row"), param("via"), XMM()
	VPCMPEQW(overall, overall, overall)
	walk("group", dst, end, 2, func() {
		sums := s.load(s.at(row, nil))
		apply(VPADDUSW, s.at(via, nil), sums, sums)
		if s == avx2 {
			VPMINUW(sums[1], sums[0], sums[0])
		}
		upper := s.leastCell(sums[0].(VecVirtual))
		VPEXTRW(U8(0), upper, Mem{Base: dst})
		VPMINUW(upper, overall, overall)
		ADDQ(U8(maskBytes), row)
		ADDQ(U8(maskBytes), via)
	})
	result := GP64()
	VPEXTRW(U8(0), overall, result.As32())
	Store(result, ReturnIndex(0))
	s.end()
}

func screen(s isa) {
	s.begin("screen", "func(out *uint64, a, b, via, profileA, profileB *uint16, groups, limitA, limitB int) int")
	limitA, limitB := cell16.repeatParam(s, "limitA"), cell16.repeatParam(s, "limitB")
	out, rowA, rowB, via := param("out"), param("a"), param("b"), param("via")
	first, count, perVector := GP64(), GP64(), s.vecBytes/2
	XORQ(first, first)
	XORQ(count, count)
	within := func(x, y VecVirtual) GPVirtual {
		both := cell16.atLeast(s, limitA, x)
		ANDQ(cell16.atLeast(s, limitB, y), both)
		return both
	}
	walk("profiles", first, param("groups"), perVector, func() {
		x, y := s.vec(), s.vec()
		s.move(cell16.at(param("profileA"), first), x)
		s.move(cell16.at(param("profileB"), first), y)
		open := within(x, y)
		JEQ(LabelRef("profiles_next"))

		Label("group")
		offset, cells := GP64(), GP64()
		BSFQ(open, offset)
		ADDQ(first, offset)
		SHLQ(U8(maskShift), offset)
		XORQ(cells, cells)
		shared := s.load(s.at(via, offset))
		sumsA, sumsB := apply(VPADDUSW, s.at(rowA, offset), shared, s.newMask()), apply(VPADDUSW, s.at(rowB, offset), shared, s.newMask())
		for i := range shared {
			part := within(sumsA[i].(VecVirtual), sumsB[i].(VecVirtual))
			SHLQ(U8(i*perVector), part)
			ORQ(part, cells)
		}
		JEQ(LabelRef("group_next"))
		Comment("The group's first cell, half its byte offset, goes above its bits.")
		SHLQ(U8(31), offset)
		ORQ(offset, cells)
		MOVQ(cells, Mem{Base: out, Index: count, Scale: 8})
		INCQ(count)
		Label("group_next")
		LEAQ(Mem{Base: open, Disp: -1}, offset)
		ANDQ(offset, open)
		JNE(LabelRef("group"))
	})
	Store(count, ReturnIndex(0))
	s.end()
}

func reaching(s isa) {
	s.begin("reaching", "func(dst *uint64, row, x, y *uint16, n, alone, withX, withY int)")
	row, x, y := param("row"), param("x"), param("y")
	alone, withX, withY := cell16.repeatParam(s, "alone"), cell16.repeatParam(s, "withX"), cell16.repeatParam(s, "withY")
	cell16.storeBits(s, func(i Register) GPVirtual {
		cells, sum := s.vec(), s.vec()
		s.move(cell16.at(row, i), cells)
		passed := cell16.atLeast(s, cells, alone)
		VPADDW(cell16.at(x, i), cells, sum)
		ANDQ(cell16.atLeast(s, sum, withX), passed)
		VPADDW(cell16.at(y, i), cells, sum)
		ANDQ(cell16.atLeast(s, sum, withY), passed)
		return passed
	})
}
