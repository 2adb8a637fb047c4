package main

import (
	"sync"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// stripShift gives the bytes of a row of 128 two-byte cells, or 32 of eight bytes.
const stripShift = 8

func relax(s isa) {
	s.begin("relax", "func(cells *uint16, rows *int32, count int, arcs *int32) bool")
	s.relaxRows(stripShift, 4, VPBROADCASTW, VPADDW, VPMINUW)
}

// relaxWide takes the first half of each row of 128 four-byte cells, as many as the registers hold.
func relaxWide(s isa) {
	s.begin("relaxWide", "func(cells *uint32, rows *int32, count int, arcs *int32) bool")
	s.relaxRows(stripShift+1, 4, VPBROADCASTD, VPADDD, VPMINUD)
}

func relaxLong(s isa) {
	s.begin("relaxLong", "func(cells *uint64, rows *int32, count int, arcs *int32) bool")
	s.relaxRows(stripShift, 8, VPBROADCASTQ, VPADDQ, VMINPD)
}

// relaxRows is the body of all three. Rows begin 1<<rowShift bytes apart. An arc is a vertex and
// a length, in two fields of so many bytes.
func (s isa) relaxRows(rowShift uint8, fieldBytes int, broadcast, add, lesser instruction) {
	cells, rows, end, arcs := param("cells"), param("rows"), param("count"), param("arcs")
	LEAQ(Mem{Base: rows, Index: end, Scale: 8}, end)
	stripOf := func(pair Register) (strip mask) {
		row := loadVertex(Mem{Base: pair})
		SHLQ(U8(rowShift), row)
		ADDQ(cells, row)
		for offset := 0; offset < 1<<stripShift; offset += s.vecBytes {
			strip = append(strip, Mem{Base: row, Disp: offset})
		}
		return strip
	}
	changed := s.repeat(0)
	walk("row", rows, end, 8, func() {
		own, last := stripOf(rows), loadVertex(Mem{Base: rows, Disp: 4})
		if fieldBytes == 8 {
			ADDQ(last, last)
		}
		LEAQ(Mem{Base: arcs, Index: last, Scale: 8}, last)
		least := make(mask, len(own))
		for i := range least {
			least[i] = s.vec()
		}
		s.copy(own, least)
		walk("arc", arcs, last, 2*fieldBytes, func() {
			length := s.vec()
			broadcast(Mem{Base: arcs, Disp: fieldBytes}, length)
			for i, other := range stripOf(arcs) {
				sum := s.vec()
				add(other, length, sum)
				lesser(sum, least[i], least[i])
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

// appendGroup writes a simd.Hits in any case, and counts it only if it has a bit.
func appendGroup(out Register, count, first, hits GPVirtual) {
	MOVL(hits.As32(), Mem{Base: out, Index: count, Scale: 8})
	MOVL(first.As32(), Mem{Base: out, Index: count, Scale: 8, Disp: 4})
	NEGL(hits.As32())
	ADCQ(U8(0), count)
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
		appendGroup(out, count, first, hits)
	})
	Store(count, ReturnIndex(0))
	s.end()
}

// eachMarked emits a loop over the groups of the arguments groups and count. The body is
// given the first cell of each, and the place of its bits.
func eachMarked(name string, body func(first GPVirtual, bits Mem)) {
	groups, end := param("groups"), param("count")
	LEAQ(Mem{Base: groups, Index: end, Scale: 8}, end)
	walk(name, groups, end, 8, func() {
		body(loadVertex(Mem{Base: groups, Disp: 4}), Mem{Base: groups})
	})
}

// cellValues gives a vector of the group that starts at cell first.
type cellValues func(first Register, vector int) VecVirtual

// laneBits holds 1, 2, 4 … in sixteen cells.
var laneBits = sync.OnceValue(func() Mem {
	table := GLOBL("laneBits", RODATA|NOPTR)
	for lane := range 16 {
		DATA(2*lane, U16(1<<lane))
	}
	return table
})

// leastMarked returns the least value of the marked cells.
func (s isa) leastMarked(values cellValues) GPVirtual {
	least := s.repeat(1<<64 - 1)
	eachMarked("least", func(first GPVirtual, bits Mem) {
		if s == avx512 {
			k := K()
			KMOVD(bits, k)
			VPMINUW(values(first, 0), least, k, least)
			return
		}
		for vector := range 2 {
			unmarked := YMM()
			VPBROADCASTW(bits.Offset(2*vector), unmarked)
			VPANDN(laneBits(), unmarked, unmarked)
			VPCMPEQW(laneBits(), unmarked, unmarked)
			VPOR(values(first, vector), unmarked, unmarked)
			VPMINUW(unmarked, least, least)
		}
	})
	result := GP64()
	VPEXTRW(U8(0), s.leastCell(least), result.As32())
	return result
}

// leastCell returns the least cell of v in the first cell of the result.
func (s isa) leastCell(v VecVirtual) VecVirtual {
	half, quarter := YMM(), XMM()
	if s == avx512 {
		VEXTRACTI64X4(U8(1), v, half)
		VPMINUW(v.AsY(), half, half)
	} else {
		half = v
	}
	VEXTRACTI128(U8(1), half, quarter)
	VPMINUW(half.AsX(), quarter, quarter)
	VPHMINPOSUW(quarter, quarter)
	return quarter
}

// returnMarked ends a kernel by returning the first marked cell whose value is at most
// limit, as there must be one.
func (s isa) returnMarked(result int, limit Register, values cellValues) {
	low, limits, cell := XMM(), s.vec(), GP64()
	VMOVQ(limit, low)
	VPBROADCASTW(low, limits)
	XORQ(cell, cell)
	eachMarked("locate", func(first GPVirtual, bits Mem) {
		hits := s.groupBits(func(vector int) (VecVirtual, VecVirtual) { return limits, values(first, vector) })
		ANDL(bits, hits.As32())
		JEQ(LabelRef("locate_next"))
		BSFQ(hits, hits)
		LEAQ(Mem{Base: first, Index: hits, Scale: 1}, cell)
		JMP(LabelRef("locate_done"))
	})
	Store(cell, ReturnIndex(result))
	s.end()
}

func leastSum(s isa) {
	s.begin("leastSum", "func(groups *uint32, count int, x0, x1 *uint16) int")
	x0, x1 := param("x0"), param("x1")
	sums := func(first Register, vector int) VecVirtual {
		return s.sumAt(x0, first, vector, s.cellsAt(x1, first, vector))
	}
	s.returnMarked(0, s.leastMarked(sums), sums)
}

const contestArguments = "groups *uint32, count int, a, b, c, slack *uint16, besideA, besideB, lead int"

// contest loads the arguments of a simd.Contest, and returns its two sides. pick chooses
// between the rivals.
func (s isa) contest(pick instruction) func(first Register, vector int) (own, rival VecVirtual) {
	besideA, besideB, lead := cell16.repeatParam(s, "besideA"), cell16.repeatParam(s, "besideB"), cell16.repeatParam(s, "lead")
	a, b, c, slack := param("a"), param("b"), param("c"), param("slack")
	return func(first Register, vector int) (own, rival VecVirtual) {
		own, rival = s.sumAt(c, first, vector, lead), s.sumAt(a, first, vector, besideA)
		VPADDW(s.cellsAt(slack, first, vector), own, own)
		pick(s.sumAt(b, first, vector, besideB), rival, rival)
		return own, rival
	}
}

func shortfall(s isa) {
	s.begin("shortfall", "func("+contestArguments+") (least, cell int)")
	sides := s.contest(VPMAXUW)
	shortfalls := func(first Register, vector int) VecVirtual {
		own, rival := sides(first, vector)
		VPSUBUSW(own, rival, rival)
		return rival
	}
	least, none := s.leastMarked(shortfalls), GP64()
	Store(least, ReturnIndex(0))
	TESTQ(least, least)
	JEQ(LabelRef("tied"))
	MOVQ(I32(-1), none)
	Store(none, ReturnIndex(1))
	s.end()

	Label("tied")
	s.returnMarked(1, least, shortfalls)
}

func keepWinners(s isa) {
	s.begin("keepWinners", "func("+contestArguments+") int")
	sides, out, count := s.contest(VPMINUW), param("groups"), GP64()
	XORQ(count, count)
	eachMarked("group", func(first GPVirtual, bits Mem) {
		hits := s.groupBits(func(vector int) (VecVirtual, VecVirtual) { return sides(first, vector) })
		ANDL(bits, hits.As32())
		appendGroup(out, count, first, hits)
	})
	Store(count, ReturnIndex(0))
	s.end()
}
