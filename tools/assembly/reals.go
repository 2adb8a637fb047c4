package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const (
	realBytes  = 8
	panelWidth = 32
)

// repeatReal spreads an argument that holds the bits of a float64. Passing it as a
// float would bring in SSE moves, which stall next to AVX.
func (s isa) repeatReal(name string) VecVirtual {
	low, v := XMM(), s.vec()
	VMOVQ(param(name), low)
	VPBROADCASTQ(low, v)
	return v
}

// greater returns a word with a bit for each float64, set where x > y.
func (s isa) greater(x, y VecVirtual) GPVirtual {
	const greaterQuiet = 0x1e
	word := GP64()
	if s == avx512 {
		k := K()
		VCMPPD(U8(greaterQuiet), y, x, k)
		KMOVQ(k, word)
		return word
	}
	holds := YMM()
	VCMPPD(U8(greaterQuiet), y, x, holds)
	VMOVMSKPD(holds, word.As32())
	return word
}

func realAt(base, index Register) Mem { return Mem{Base: base, Index: index, Scale: realBytes} }

func realFourth(s isa) {
	s.begin("realFourth", "func(a, b, c *float64, from, n int, ab, ac, bc, above uint64) int")
	rowA, rowB, rowC, i := param("a"), param("b"), param("c"), param("from")
	ab, ac, bc, above := s.repeatReal("ab"), s.repeatReal("ac"), s.repeatReal("bc"), s.repeatReal("above")
	s.returnFirst(i, s.vecBytes/realBytes, func() GPVirtual {
		x, y, z := s.vec(), s.vec(), s.vec()
		VADDPD(realAt(rowC, i), ab, x)
		VADDPD(realAt(rowB, i), ac, y)
		VADDPD(realAt(rowA, i), bc, z)
		return s.greater(s.gap(VMINPD, VMAXPD, VSUBPD, x, y, z), above)
	})
}

func violation(s isa) {
	s.begin("violation", "func(a, b *float64, n int, ab, factor uint64) int")
	rowA, rowB, i := param("a"), param("b"), GP64()
	ab, factor := s.repeatReal("ab"), s.repeatReal("factor")
	XORQ(i, i)
	s.returnFirst(i, s.vecBytes/realBytes, func() GPVirtual {
		x, y, perimeter := s.vec(), s.vec(), s.vec()
		s.move(realAt(rowA, i), x)
		s.move(realAt(rowB, i), y)
		VADDPD(y, x, perimeter)
		VADDPD(ab, perimeter, perimeter)
		VMAXPD(y, x, x)
		VMAXPD(ab, x, x)
		VMULPD(factor, x, x)
		return s.greater(x, perimeter)
	})
}

func squares(s isa) {
	s.begin("squares", "func(dst, panel *float64, point []float64)")
	dst, panel := param("dst"), param("panel")
	coordinate, end := span("point", realBytes)
	sums := make([]VecVirtual, panelWidth*realBytes/s.vecBytes)
	for i := range sums {
		sums[i] = s.vec()
		s.xor()(sums[i], sums[i], sums[i])
	}
	walk("dimension", coordinate, end, realBytes, func() {
		x := s.vec()
		VBROADCASTSD(Mem{Base: coordinate}, x)
		for i, sum := range sums {
			difference := s.vec()
			VSUBPD(Mem{Base: panel, Disp: i * s.vecBytes}, x, difference)
			VMULPD(difference, difference, difference)
			VADDPD(difference, sum, sum)
		}
		ADDQ(U32(panelWidth*realBytes), panel)
	})
	for i, sum := range sums {
		s.move(sum, Mem{Base: dst, Disp: i * s.vecBytes})
	}
	s.end()
}

func minPlus(s isa) {
	s.begin("minPlus", "func(dst, panel *float64, lengths []float64)")
	dst, panel := param("dst"), param("panel")
	cursor, end := span("lengths", realBytes)
	least := make([]VecVirtual, panelWidth*realBytes/s.vecBytes)
	for i := range least {
		least[i] = s.vec()
		s.move(Mem{Base: dst, Disp: i * s.vecBytes}, least[i])
	}
	walk("row", cursor, end, realBytes, func() {
		length := s.vec()
		VBROADCASTSD(Mem{Base: cursor}, length)
		for i := range least {
			sum := s.vec()
			VADDPD(Mem{Base: panel, Disp: i * s.vecBytes}, length, sum)
			VMINPD(sum, least[i], least[i])
		}
		ADDQ(U32(panelWidth*realBytes), panel)
	})
	for i := range least {
		s.move(least[i], Mem{Base: dst, Disp: i * s.vecBytes})
	}
	s.end()
}
