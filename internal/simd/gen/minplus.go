package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// stripShift gives the bytes of a row of 128 two-byte cells.
const stripShift = 8

func relax(s isa) {
	s.begin("relax", "func(cells *uint16, rows *int32, count int, arcs *int32) bool")
	cells, rows, end, arcs := param("cells"), param("rows"), param("count"), param("arcs")
	LEAQ(Mem{Base: rows, Index: end, Scale: 8}, end)
	stripOf := func(pair Register) (strip mask) {
		row := loadVertex(Mem{Base: pair})
		SHLQ(U8(stripShift), row)
		ADDQ(cells, row)
		for offset := 0; offset < 1<<stripShift; offset += s.vecBytes {
			strip = append(strip, Mem{Base: row, Disp: offset})
		}
		return strip
	}
	changed := s.repeat(0)
	walk("row", rows, end, 8, func() {
		own, last := stripOf(rows), loadVertex(Mem{Base: rows, Disp: 4})
		LEAQ(Mem{Base: arcs, Index: last, Scale: 8}, last)
		least := make(mask, len(own))
		for i := range least {
			least[i] = s.vec()
		}
		s.copy(own, least)
		walk("arc", arcs, last, 8, func() {
			length := s.vec()
			VPBROADCASTW(Mem{Base: arcs, Disp: 4}, length)
			for i, other := range stripOf(arcs) {
				sum := s.vec()
				VPADDW(other, length, sum)
				VPMINUW(sum, least[i], least[i])
			}
		})
		for i := range own {
			difference := s.vec()
			s.xor()(own[i], least[i], difference)
			s.or()(difference, changed, changed)
		}
		s.copy(least, own)
	})
	s.testEmpty(mask{changed, changed})
	result := GP8()
	SETNE(result)
	Store(result, ReturnIndex(0))
	s.end()
}

// groupBits returns the 32 bits of a group, given the two sides of a ≥ for each of its vectors.
func (s isa) groupBits(sides func(vector int) (high, low VecVirtual)) (all GPVirtual) {
	for i := range maskBytes / s.vecBytes {
		high, low := sides(i)
		if part := cell16.atLeast(s, high, low); i == 0 {
			all = part
		} else {
			SHLQ(U8(i*s.vecBytes/2), part)
			ORQ(part, all)
		}
	}
	return all
}

// cellsAt returns a vector of the group that starts at cell first.
func (s isa) cellsAt(row, first Register, vector int) Mem {
	return cell16.at(row, first).Offset(vector * s.vecBytes)
}

func (s isa) sumAt(row, first Register, vector int, addend Op) VecVirtual {
	sum := s.vec()
	s.move(s.cellsAt(row, first, vector), sum)
	VPADDW(addend, sum, sum)
	return sum
}

func keepAbove(s isa) {
	s.begin("keepAbove", "func(dst *uint64, high, low *uint16, n, margin int)")
	dst, high, low, margin := param("dst"), param("high"), param("low"), cell16.repeatParam(s, "margin")
	first := GP64()
	XORQ(first, first)
	walk("group", first, param("n"), 32, func() {
		ANDL(s.groupBits(func(i int) (VecVirtual, VecVirtual) {
			cells := s.vec()
			s.move(s.cellsAt(high, first, i), cells)
			return cells, s.sumAt(low, first, i, margin)
		}).As32(), Mem{Base: dst})
		ADDQ(U8(4), dst)
	})
	s.end()
}

func bothWithin(s isa) {
	s.begin("bothWithin", "func(out *uint32, x0, x1, y0, y1 *uint16, n, limit int) int")
	out, limit := param("out"), cell16.repeatParam(s, "limit")
	x0, x1, y0, y1 := param("x0"), param("x1"), param("y0"), param("y1")
	first, count := GP64(), GP64()
	XORQ(first, first)
	XORQ(count, count)
	walk("group", first, param("n"), 32, func() {
		hits := s.groupBits(func(i int) (VecVirtual, VecVirtual) {
			larger := s.sumAt(x0, first, i, s.cellsAt(x1, first, i))
			VPMAXUW(s.sumAt(y0, first, i, s.cellsAt(y1, first, i)), larger, larger)
			return limit, larger
		})
		Comment("Every group is written, and kept only if it has a hit.")
		MOVL(hits.As32(), Mem{Base: out, Index: count, Scale: 8})
		MOVL(first.As32(), Mem{Base: out, Index: count, Scale: 8, Disp: 4})
		NEGL(hits.As32())
		ADCQ(U8(0), count)
	})
	Store(count, ReturnIndex(0))
	s.end()
}

func crossing(s isa) {
	s.begin("crossing", "func(groups *uint32, count int, partners *uint64, a, b, c, slack *uint16, lead, besideA, besideB int) int")
	lead, besideA, besideB := cell16.repeatParam(s, "lead"), cell16.repeatParam(s, "besideA"), cell16.repeatParam(s, "besideB")
	groups, end, partners := param("groups"), param("count"), param("partners")
	a, b, c, slack := param("a"), param("b"), param("c"), param("slack")
	LEAQ(Mem{Base: groups, Index: end, Scale: 8}, end)
	first, open := GP64(), GP64()
	walk("group", groups, end, 8, func() {
		MOVL(Mem{Base: groups, Disp: 4}, first.As32())
		MOVQ(first, open)
		SHRQ(U8(3), open)
		MOVL(Mem{Base: partners, Index: open, Scale: 1}, open.As32())
		ANDL(Mem{Base: groups}, open.As32())
		JEQ(LabelRef("group_next"))
		ANDQ(s.groupBits(func(i int) (VecVirtual, VecVirtual) {
			diagonals, sides := s.sumAt(c, first, i, lead), s.sumAt(a, first, i, besideA)
			VPADDW(s.cellsAt(slack, first, i), diagonals, diagonals)
			VPMAXUW(s.sumAt(b, first, i, besideB), sides, sides)
			return diagonals, sides
		}), open)
		JNE(LabelRef("found"))
	})
	MOVQ(I32(-1), first)
	Store(first, ReturnIndex(0))
	s.end()

	Label("found")
	BSFQ(open, open)
	ADDQ(open, first)
	Store(first, ReturnIndex(0))
	s.end()
}
