package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// rowsPerPointer rows of A are reached from one pointer, by the addressing modes.
const rowsPerPointer = 4

// strip is a kernel for a product that is a few vectors wide, the last of them
// perhaps in part. It walks down the rows a tile at a time, with the sums of a tile
// in registers. Strides are in bytes.
type strip struct {
	wide          bool // AVX-512
	vectors, rows int

	mask, ahead                     Register
	a, c, aRow, aRow3, aStep, bStep Register
}

func (s strip) emit() {
	name := fmt.Sprintf("strip%dAVX2", s.vectors)
	if s.wide {
		name = fmt.Sprintf("strip%dAVX512", s.vectors)
	}
	TEXT(name, NOSPLIT, "func(c, a, b *float32, mask *int32, rows, depth, runs, cRow, aRow, aStep, aSkip, bStep, bSkip, add, ahead, aheadStep int)")
	Pragma("noescape")
	s.loadMask()
	s.a, s.c, s.aRow, s.aStep, s.bStep = param("a"), param("c"), param("aRow"), param("aStep"), param("bStep")
	s.ahead, s.aRow3 = param("ahead"), GP64()
	ADDQ(s.a, s.ahead)
	LEAQ(Mem{Base: s.aRow, Index: s.aRow, Scale: 2}, s.aRow3)
	rows := param("rows")

	Label("tiles")
	CMPQ(rows, U8(s.rows))
	JLT(LabelRef(fmt.Sprint("rest", s.rows-1)))
	s.tile(s.rows)
	height := GP64()
	IMUL3Q(U8(s.rows), s.aRow, height)
	ADDQ(height, s.a)
	SUBQ(U8(s.rows), rows)
	JNE(LabelRef("tiles"))
	JMP(LabelRef("rest0"))
	for rest := s.rows - 1; rest > 0; rest-- {
		Label(fmt.Sprint("rest", rest))
		CMPQ(rows, U8(rest))
		JNE(LabelRef(fmt.Sprint("rest", rest-1)))
		s.tile(rest)
		JMP(LabelRef("rest0"))
	}
	Label("rest0")
	VZEROUPPER()
	RET()
}

func (s *strip) loadMask() {
	lanes := s.vector()
	VMOVUPS(Mem{Base: param("mask")}, lanes)
	s.mask = lanes
	if s.wide {
		s.mask = K()
		VPTESTMD(lanes, lanes, s.mask)
	}
}

func (s strip) vector() VecVirtual {
	if s.wide {
		return ZMM()
	}
	return YMM()
}

func (s strip) at(base Register, vector int) Mem {
	return Mem{Base: base, Disp: vector * int(s.vector().Size())}
}

func (s strip) load(base Register, vector int) VecVirtual {
	v := s.vector()
	switch {
	case vector < s.vectors-1:
		VMOVUPS(s.at(base, vector), v)
	case s.wide:
		VMOVUPS_Z(s.at(base, vector), s.mask, v)
	default:
		VMASKMOVPS(s.at(base, vector), s.mask, v)
	}
	return v
}

func (s strip) tile(rows int) {
	sums := make([][]VecVirtual, rows)
	for i := range sums {
		for range s.vectors {
			sum := s.vector()
			VXORPS(sum, sum, sum)
			sums[i] = append(sums[i], sum)
		}
	}
	s.accumulate(sums)

	// All loads come before all stores: the vectors of narrow rows overlap.
	store := fmt.Sprint("store", rows)
	CMPQ(slot("add"), U8(0))
	JEQ(LabelRef(store))
	c := GP64()
	MOVQ(s.c, c)
	for _, row := range sums {
		for j, sum := range row {
			VADDPS(s.load(c, j), sum, sum)
		}
		ADDQ(slot("cRow"), c)
	}
	Label(store)
	if s.wide {
		s.store(sums, func(sum VecVirtual, to Mem) { VMOVUPS(sum, s.mask, to) })
		return
	}
	// Masked stores of AVX2 are slow on some processors.
	partial, stored, bits := fmt.Sprint("partial", rows), fmt.Sprint("stored", rows), GP32()
	VMOVMSKPS(s.mask, bits)
	CMPL(bits, U32(0xff))
	JNE(LabelRef(partial))
	s.store(sums, func(sum VecVirtual, to Mem) { VMOVUPS(sum, to) })
	JMP(LabelRef(stored))
	Label(partial)
	s.store(sums, func(sum VecVirtual, to Mem) { VMASKMOVPS(sum, s.mask, to) })
	Label(stored)
}

func (s strip) store(sums [][]VecVirtual, storeLast func(VecVirtual, Mem)) {
	last := s.vectors - 1
	for _, row := range sums {
		for j, sum := range row[:last] {
			VMOVUPS(sum, s.at(s.c, j))
		}
		storeLast(row[last], s.at(s.c, last))
		ADDQ(slot("cRow"), s.c)
	}
}

func (s strip) accumulate(sums [][]VecVirtual) {
	pointers := make([]Register, (len(sums)+rowsPerPointer-1)/rowsPerPointer)
	for i := range pointers {
		pointers[i] = GP64()
		if i == 0 {
			MOVQ(s.a, pointers[0])
		} else {
			LEAQ(Mem{Base: pointers[i-1], Index: s.aRow, Scale: rowsPerPointer}, pointers[i])
		}
	}
	b, runs := param("b"), param("runs")
	advance := func(aBy, bBy Op) {
		for _, p := range pointers {
			ADDQ(aBy, p)
		}
		ADDQ(bBy, b)
	}

	run, step := fmt.Sprint("run", len(sums)), fmt.Sprint("step", len(sums))
	Label(run)
	depth := param("depth")
	Label(step)
	bRow := make([]VecVirtual, s.vectors)
	for j := range bRow {
		bRow[j] = s.load(b, j)
	}
	for i, row := range sums {
		p := Mem{Base: pointers[i/rowsPerPointer]}
		element := []Mem{p, p.Idx(s.aRow, 1), p.Idx(s.aRow, 2), p.Idx(s.aRow3, 1)}[i%rowsPerPointer]
		if s.wide && s.vectors == 1 {
			VFMADD231PS_BCST(element, bRow[0], row[0])
			continue
		}
		factor := s.vector()
		VBROADCASTSS(element, factor)
		for j, sum := range row {
			VFMADD231PS(factor, bRow[j], sum)
		}
	}
	PREFETCHT1(Mem{Base: s.ahead})
	ADDQ(slot("aheadStep"), s.ahead)
	advance(s.aStep, s.bStep)
	DECQ(depth)
	JNE(LabelRef(step))
	advance(slot("aSkip"), slot("bSkip"))
	DECQ(runs)
	JNE(LabelRef(run))
}
