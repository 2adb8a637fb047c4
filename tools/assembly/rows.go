package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// cell holds the instructions for one width of unsigned distance.
type cell struct {
	bits                                          int
	add, sub, min, max, equal, compare, broadcast instruction
	loadBits                                      func(Op, Op)
}

var (
	cell8  = cell{8, VPADDB, VPSUBB, VPMINUB, VPMAXUB, VPCMPEQB, VPCMPUB, VPBROADCASTB, KMOVQ}
	cell16 = cell{16, VPADDW, VPSUBW, VPMINUW, VPMAXUW, VPCMPEQW, VPCMPUW, VPBROADCASTW, KMOVD}
)

func (c cell) bytes() int { return c.bits / 8 }

func (c cell) name(kernel string) string { return fmt.Sprint(kernel, c.bits) }

func (c cell) repeatParam(s isa, name string) VecVirtual {
	low, v := XMM(), s.vec()
	VMOVQ(param(name), low)
	c.broadcast(low, v)
	return v
}

// atLeast returns a word with a bit for each cell, set where x ≥ y.
func (c cell) atLeast(s isa, x, y VecVirtual) GPVirtual {
	word := GP64()
	if s == avx512 {
		const notLess = 5
		k := K()
		c.compare(U8(notLess), y, x, k)
		KMOVQ(k, word)
		return word
	}
	holds := YMM()
	c.max(y, x, holds)
	c.equal(x, holds, holds)
	if c.bits == 8 {
		VPMOVMSKB(holds, word.As32())
		return word
	}
	upper := XMM()
	VEXTRACTI128(U8(1), holds, upper)
	VPACKSSWB(upper, holds.AsX(), upper)
	VPMOVMSKB(upper, word.As32())
	return word
}

func (c cell) at(base, index Register) Mem {
	return Mem{Base: base, Index: index, Scale: uint8(c.bytes())}
}

// gap returns the largest of x, y and z less the middle one, and spoils x and y.
func (s isa) gap(least, most, sub instruction, x, y, z VecVirtual) VecVirtual {
	top := s.vec()
	most(x, y, top)
	least(x, y, x)
	least(top, z, y)
	most(top, z, top)
	most(x, y, x)
	sub(x, top, top)
	return top
}

// returnFirst ends a kernel with a loop of i up to the argument n. It returns the
// first position whose bit test sets, or one that is at least n.
func (s isa) returnFirst(i Register, step int, test func() GPVirtual) {
	var hits GPVirtual
	walk("cell", i, param("n"), step, func() {
		hits = test()
		TESTQ(hits, hits)
		JNE(LabelRef("found"))
	})
	Store(i, ReturnIndex(0))
	s.end()

	Label("found")
	BSFQ(hits, hits)
	ADDQ(hits, i)
	Store(i, ReturnIndex(0))
	s.end()
}

// storeBits ends a kernel with a loop over n cells that writes test's bits to dst.
func (c cell) storeBits(s isa, test func(i Register) GPVirtual) {
	dst, i, perVector := param("dst"), GP64(), s.vecBytes/c.bytes()
	XORQ(i, i)
	walk("cell", i, param("n"), perVector, func() {
		switch passed := test(i); perVector {
		case 64:
			MOVQ(passed, Mem{Base: dst})
		case 32:
			MOVL(passed.As32(), Mem{Base: dst})
		default:
			MOVW(passed.As16(), Mem{Base: dst})
		}
		ADDQ(U8(perVector/8), dst)
	})
	s.end()
}

func fourth(s isa, c cell) {
	s.begin(c.name("fourth"), "func(a, b, c *byte, from, n, ab, ac, bc, atLeast int) int")
	rowA, rowB, rowC, i := param("a"), param("b"), param("c"), param("from")
	ab, ac, bc := c.repeatParam(s, "ab"), c.repeatParam(s, "ac"), c.repeatParam(s, "bc")
	threshold := c.repeatParam(s, "atLeast")
	s.returnFirst(i, s.vecBytes/c.bytes(), func() GPVirtual {
		x, y, z := s.vec(), s.vec(), s.vec()
		c.add(c.at(rowC, i), ab, x)
		c.add(c.at(rowB, i), ac, y)
		c.add(c.at(rowA, i), bc, z)
		return c.atLeast(s, s.gap(c.min, c.max, c.sub, x, y, z), threshold)
	})
}

func between(s isa, c cell) {
	s.begin(c.name("between"), "func(dst *uint64, a, b, longest *byte, n, spread int)")
	rowA, rowB, longest := param("a"), param("b"), param("longest")
	spread := c.repeatParam(s, "spread")
	c.storeBits(s, func(i Register) GPVirtual {
		x, y, far, limit := s.vec(), s.vec(), s.vec(), s.vec()
		s.move(c.at(rowA, i), x)
		s.move(c.at(rowB, i), y)
		s.move(c.at(longest, i), limit)
		c.max(x, y, far)
		c.min(x, y, x)
		c.add(x, far, y)
		c.sub(x, far, far)
		passed := c.atLeast(s, limit, y)
		ANDQ(c.atLeast(s, spread, far), passed)
		return passed
	})
}
