package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func (s isa) emptyMask() mask {
	m := s.newMask()
	return apply(s.xor(), m, m, m)
}

// returnMask stores m at dst and returns whether any of its bits is set.
func returnMask(s isa, m mask, dst Register) {
	s.copy(m, s.at(dst, nil))
	found := GP8()
	MOVB(U8(0), found)
	s.jumpIfEmpty(m, "return")
	MOVB(U8(1), found)
	Label("return")
	Store(found, ReturnIndex(0))
	s.end()
}

// borrow carries x − y one bit higher. After the top bit, it says x < y.
func borrow(s isa, x, y, carry mask) {
	if s == avx512 {
		const majorityOfCarryNotXAndY = 0xB2
		VPTERNLOGQ(U8(majorityOfCarryNotXAndY), y[0], x[0], carry[0])
		return
	}
	apply(s.andNot(), carry, apply(s.andNot(), x, y, s.newMask()), carry)
	apply(s.or(), apply(s.andNot(), y, x, s.newMask()), carry, carry)
}

func within(s isa) {
	s.begin("within", "func(dst, planes *uint64, stride, count int, limits *uint64) bool")
	plane, stride, count, limit := param("planes"), param("stride"), param("count"), param("limits")
	below, above := s.emptyMask(), s.emptyMask()
	Label("plane")
	distance := s.load(s.at(plane, nil))
	borrow(s, distance, s.load(s.at(limit, nil)), below)
	ADDQ(U8(maskBytes), limit)
	borrow(s, s.load(s.at(limit, nil)), distance, above)
	ADDQ(U8(maskBytes), limit)
	ADDQ(stride, plane)
	DECQ(count)
	JNE(LabelRef("plane"))
	outside := apply(s.or(), below, above, below)
	ones := s.repeat(^uint64(0))
	returnMask(s, apply(s.xor(), mask{ones, ones}, outside, outside), param("dst"))
}

func overlapping(s isa) {
	const pairBytes = 8
	s.begin("overlapping", "func(lanes, masks *uint64, pairs *int32, n int, out *int32) int")
	lanes, masks := s.load(s.at(param("lanes"), nil)), param("masks")
	cursor, end, out, count := param("pairs"), param("n"), param("out"), GP64()
	LEAQ(Mem{Base: cursor, Index: end, Scale: pairBytes}, end)
	XORQ(count, count)
	walk("pair", cursor, end, pairBytes, func() {
		pair, shared := GP64(), GP64()
		MOVQ(Mem{Base: cursor}, pair)
		MOVQ(pair, Mem{Base: out, Index: count, Scale: pairBytes})
		XORL(shared.As32(), shared.As32())
		s.testEmpty(apply(s.and(), s.at(masks, loadRow(Mem{Base: cursor})), lanes, s.newMask()))
		SETNE(shared.As8())
		ADDQ(shared, count)
	})
	Store(count, ReturnIndex(0))
	s.end()
}

func nearest(s isa) {
	s.begin("nearest", "func(lanes, top *uint64, stride, count int) int")
	among := s.load(s.at(param("lanes"), nil))
	plane, stride, count, distance := param("top"), param("stride"), param("count"), GP64()
	XORQ(distance, distance)
	Label("plane")
	ADDQ(distance, distance)
	without := apply(s.andNot(), among, s.load(s.at(plane, nil)), s.newMask())
	s.jumpIfEmpty(without, "one")
	s.copy(without, among)
	JMP(LabelRef("next"))
	Label("one")
	INCQ(distance)
	Label("next")
	SUBQ(stride, plane)
	DECQ(count)
	JNE(LabelRef("plane"))
	Store(distance, ReturnIndex(0))
	s.end()
}

func keepFarthest(s isa) {
	s.begin("keepFarthest", "func(dst, ones, twos *uint64, v int, neighbors, dominators []int32) bool")
	dst, ones, twos := param("dst"), param("ones"), param("twos")
	keep := s.load(s.at(dst, nil))
	row := rowOf(param("v"))
	one, two := s.load(s.at(ones, row)), s.load(s.at(twos, row))
	twoAfterStep := apply(s.xor(), one, two, s.newMask())
	// differences compares the two low bits of a listed vertex with v's.
	differences := func(cursor Register, second mask) (mask, mask) {
		other := loadRow(Mem{Base: cursor})
		return apply(s.xor(), s.at(ones, other), one, s.newMask()),
			apply(s.xor(), s.at(twos, other), second, s.newMask())
	}

	cursor, end := span("dominators", 4)
	walk("dominator", cursor, end, 4, func() {
		low, high := differences(cursor, two)
		apply(s.and(), apply(s.or(), low, high, low), keep, keep)
	})
	cursor, end = span("neighbors", 4)
	walk("neighbor", cursor, end, 4, func() {
		s.jumpIfEmpty(keep, "neighbor_done")
		low, high := differences(cursor, twoAfterStep)
		apply(s.andNot(), keep, apply(s.andNot(), low, high, low), keep)
	})
	returnMask(s, keep, dst)
}

func transpose(s isa) {
	s.begin("transpose", "func(tile *uint64)")
	tile := param("tile")
	keep := uint64(0x00000000FFFFFFFF)
	for step := 32; step > 0; step, keep = step/2, keep^keep<<(step/2) {
		lowBits := s.repeat(keep)
		block, end := GP64(), GP64()
		MOVQ(tile, block)
		LEAQ(Mem{Base: tile, Disp: 64 * maskBytes}, end)
		walk(fmt.Sprint("block", step), block, end, 2*step*maskBytes, func() {
			row, half := GP64(), GP64()
			MOVQ(block, row)
			LEAQ(Mem{Base: block, Disp: step * maskBytes}, half)
			walk(fmt.Sprint("swap", step), row, half, s.vecBytes, func() {
				upper, lower := Mem{Base: row}, Mem{Base: row, Disp: step * maskBytes}
				x, y, delta := s.vec(), s.vec(), s.vec()
				s.move(upper, x)
				s.move(lower, y)
				VPSRLQ(U8(step), x, delta)
				s.xor()(y, delta, delta)
				s.and()(lowBits, delta, delta)
				s.xor()(delta, y, y)
				VPSLLQ(U8(step), delta, delta)
				s.xor()(delta, x, x)
				s.move(x, upper)
				s.move(y, lower)
			})
		})
	}
	s.end()
}

// bitSelector returns the constants that AVX2 needs to turn bits into cells:
// cell i tests bit i of a broadcast word, whose bytes are first spread out.
func bitSelector(c cell) (spread, bits VecVirtual) {
	table := GLOBL(fmt.Sprint("bitSelector", c.bits), RODATA|NOPTR)
	for i := range 32 / c.bytes() {
		if c.bits == 8 {
			DATA(i, U8(i/8))
		} else {
			DATA(2*i, U16(0x0100))
		}
	}
	for i := range 32 / c.bytes() {
		if c.bits == 8 {
			DATA(32+i, U8(1<<(i%8)))
		} else {
			DATA(32+2*i, U16(1<<i))
		}
	}
	spread, bits = YMM(), YMM()
	VMOVDQU(table, spread)
	VMOVDQU(table.Offset(32), bits)
	return spread, bits
}

func expand(s isa, c cell) {
	s.begin(c.name("expand"), "func(dst *byte, dstStride, words int, top *uint64, stride, count int)")
	dst, words, top, stride := param("dst"), param("words"), param("top"), param("stride")
	var ones, spread, bits VecVirtual
	if s == avx512 {
		ones = s.repeat(^uint64(0))
	} else {
		spread, bits = bitSelector(c)
	}
	perVector := s.vecBytes / c.bytes()
	sums := make([]VecVirtual, 64/perVector)

	Label("word")
	for i := range sums {
		sums[i] = s.vec()
		s.xor()(sums[i], sums[i], sums[i])
	}
	plane, count := GP64(), param("count")
	MOVQ(top, plane)
	Label("plane")
	for i, sum := range sums {
		source := Mem{Base: plane, Disp: i * perVector / 8}
		c.add(sum, sum, sum)
		if s == avx512 {
			k := K()
			c.loadBits(source, k)
			c.sub(ones, sum, k, sum)
			continue
		}
		set := YMM()
		if c.bits == 8 {
			VPBROADCASTD(source, set)
		} else {
			VPBROADCASTW(source, set)
		}
		VPSHUFB(spread, set, set)
		VPAND(bits, set, set)
		c.equal(bits, set, set)
		c.sub(set, sum, sum)
	}
	SUBQ(stride, plane)
	DECQ(count)
	JNE(LabelRef("plane"))
	for i, sum := range sums {
		s.move(sum, Mem{Base: dst, Disp: i * s.vecBytes})
	}
	ADDQ(param("dstStride"), dst)
	ADDQ(U8(8), top)
	DECQ(words)
	JNE(LabelRef("word"))
	s.end()
}
