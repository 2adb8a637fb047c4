package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// neighborsOf returns the addresses of the start and end of v's neighbours.
func neighborsOf(v Register) (start, end Register) {
	offsets, neighbors := param("offsets"), param("neighbors")
	start = loadVertex(Mem{Base: offsets, Index: v, Scale: 4})
	end = loadVertex(Mem{Base: offsets, Index: v, Scale: 4, Disp: 4})
	LEAQ(Mem{Base: neighbors, Index: start, Scale: 4}, start)
	LEAQ(Mem{Base: neighbors, Index: end, Scale: 4}, end)
	return start, end
}

func appendVertex(v GPVirtual, cursor Register) {
	MOVL(v.As32(), Mem{Base: cursor})
	ADDQ(U8(4), cursor)
}

// returnCount returns the number of vertices between start and cursor.
func returnCount(result string, start, cursor Register) {
	SUBQ(start, cursor)
	SHRQ(U8(2), cursor)
	Store(cursor, Return(result))
}

// record sets the fresh lanes in the given row of every plane.
func record(s isa, fresh mask, row Register) {
	plane, end := span("planes", 8)
	walk("plane", plane, end, 8, func() {
		base := GP64()
		MOVQ(Mem{Base: plane}, base)
		s.orInto(fresh, s.at(base, row))
	})
}

func pull(s isa) {
	const unroll = 4
	// A vertex's neighbours lie all over memory, so those of the next few vertices are fetched early.
	const aheadBytes = 4 * 32
	s.begin("pull", "func(seen, next *uint64, offsets, neighbors *int32, arcs int, planes []*uint64, list []int32, out *int32) (kept, changed int)")
	seen := param("seen")
	cursor, end := span("list", 4)
	kept, changed := Load(Param("list").Base(), GP64()), param("out")
	ones := s.repeat(^uint64(0))
	lastWithAhead := param("arcs")
	LEAQ(Mem{Base: param("neighbors"), Index: lastWithAhead, Scale: 4, Disp: -aheadBytes}, lastWithAhead)
	walk("vertex", cursor, end, 4, func() {
		v := loadVertex(Mem{Base: cursor})
		old := s.load(s.at(seen, rowOf(v)))
		all := s.load(old)
		s.jumpIfFull(old, ones, "store")
		appendVertex(v, kept)

		arc, last := neighborsOf(v)
		ahead := GP64()
		MOVQ(U32(aheadBytes), ahead)
		CMPQ(last, lastWithAhead)
		JBE(LabelRef("gather"))
		XORQ(ahead, ahead)
		Label("gather")
		gather := func(i int) {
			PREFETCHT0(Mem{Base: seen, Index: loadRow(Mem{Base: arc, Index: ahead, Scale: 1, Disp: 4 * i}), Scale: 1})
			apply(s.or(), s.at(seen, loadRow(Mem{Base: arc, Disp: 4 * i})), all, all)
		}
		SUBQ(U8(4*(unroll-1)), last)
		walk("many", arc, last, 4*unroll, func() {
			for i := range unroll {
				gather(i)
			}
			s.jumpIfFull(all, ones, "store")
		})
		ADDQ(U8(4*(unroll-1)), last)
		walk("one", arc, last, 4, func() { gather(0) })

		Label("store")
		row := rowOf(v)
		s.copy(all, s.at(param("next"), row))
		fresh := apply(s.xor(), old, all, all)
		s.jumpIfEmpty(fresh, "vertex_next")
		appendVertex(v, changed)
		record(s, fresh, row)
	})
	returnCount("kept", Load(Param("list").Base(), GP64()), kept)
	returnCount("changed", param("out"), changed)
	s.end()
}

func push(s isa) {
	s.begin("push", "func(seen, next *uint64, offsets, neighbors *int32, queued *uint8, list []int32, out *int32) (touched int)")
	next, queued, touched := param("next"), param("queued"), param("out")
	cursor, end := span("list", 4)
	walk("vertex", cursor, end, 4, func() {
		v := loadVertex(Mem{Base: cursor})
		lanes := s.load(s.at(param("seen"), rowOf(v)))
		arc, last := neighborsOf(v)
		walk("arc", arc, last, 4, func() {
			w := loadVertex(Mem{Base: arc})
			s.orInto(lanes, s.at(next, rowOf(w)))
			Comment("Append without a branch: the cursor moves on only for a new vertex.")
			flag, isNew := Mem{Base: queued, Index: w, Scale: 1}, GP64()
			MOVBQZX(flag, isNew)
			MOVB(U8(1), flag)
			XORQ(U8(1), isNew)
			MOVL(w.As32(), Mem{Base: touched})
			LEAQ(Mem{Base: touched, Index: isNew, Scale: 4}, touched)
		})
	})
	returnCount("touched", param("out"), touched)
	s.end()
}

func settle(s isa) {
	s.begin("settle", "func(seen, next *uint64, queued *uint8, planes []*uint64, list []int32) (changed int)")
	seen, next, queued := param("seen"), param("next"), param("queued")
	cursor, end := span("list", 4)
	changed := Load(Param("list").Base(), GP64())
	walk("vertex", cursor, end, 4, func() {
		v := loadVertex(Mem{Base: cursor})
		MOVB(U8(0), Mem{Base: queued, Index: v, Scale: 1})
		row := rowOf(v)
		old := s.load(s.at(seen, row))
		fresh := apply(s.andNot(), s.at(next, row), old, s.newMask())
		s.jumpIfEmpty(fresh, "vertex_next")
		s.copy(apply(s.or(), fresh, old, old), s.at(seen, row))
		appendVertex(v, changed)
		record(s, fresh, row)
	})
	returnCount("changed", Load(Param("list").Base(), GP64()), changed)
	s.end()
}
