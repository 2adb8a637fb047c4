package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const floatBytes = 4

// isa is an instruction set. Its methods hide the differences between the two.
type isa struct {
	name  string
	lanes int
}

var (
	avx2   = isa{"AVX2", 8}
	avx512 = isa{"AVX512", 16}
)

// kernel emits a function around its body.
func (s isa) kernel(name, parameters string, body func()) {
	TEXT(name+s.name, NOSPLIT, "func("+parameters+")")
	Pragma("noescape")
	body()
	VZEROUPPER()
	RET()
}

func (s isa) vec() VecVirtual {
	if s == avx512 {
		return ZMM()
	}
	return YMM()
}

// apply returns a ∘ b in a new register.
func (s isa) apply(instruction func(...Op), a, b Op) VecVirtual {
	result := s.vec()
	instruction(b, a, result)
	return result
}

func (s isa) zero() VecVirtual {
	v := s.vec()
	VXORPS(v, v, v)
	return v
}

var tables = map[string]Mem{}

// table returns read-only words, stored once under their name.
func table(name string, words ...uint32) Mem {
	if _, exists := tables[name]; !exists {
		tables[name] = GLOBL(name, RODATA|NOPTR)
		for i, word := range words {
			DATA(i*floatBytes, U32(word))
		}
	}
	return tables[name]
}

func (s isa) broadcast(from Op) VecVirtual {
	v := s.vec()
	VBROADCASTSS(from, v)
	return v
}

func (s isa) bits(word uint32) VecVirtual {
	return s.broadcast(table(fmt.Sprintf("bits%08x", word), word))
}

func (s isa) constant(value float32) VecVirtual { return s.bits(math.Float32bits(value)) }

// argument spreads a 32-bit argument over a register.
func (s isa) argument(name string) VecVirtual {
	low := XMM()
	VMOVD(Load(Param(name), GP32()), low)
	return s.broadcast(low)
}

func base(name string) Register { return Load(Param(name).Base(), GP64()) }

func at(base, index Register) Mem { return Mem{Base: base, Index: index, Scale: floatBytes} }

// lanes moves whole vectors or, given a mask, their first few lanes.
type lanes struct {
	isa
	mask Op
}

func (l lanes) load(from Mem) VecVirtual {
	v := l.vec()
	switch {
	case l.mask == nil:
		VMOVUPS(from, v)
	case l.isa == avx512:
		VMOVUPS_Z(from, l.mask, v)
	default:
		VMASKMOVPS(from, l.mask, v)
	}
	return v
}

func (l lanes) store(v Op, to Mem) {
	switch {
	case l.mask == nil:
		VMOVUPS(v, to)
	case l.isa == avx512:
		VMOVUPS(v, l.mask, to)
	default:
		VMASKMOVPS(v, l.mask, to)
	}
}

// span is a number of floats, cut into whole vectors and a tail.
type span struct {
	length, whole Register
	tail          lanes
}

func (s isa) span(length Register) span {
	whole, rest := GP64(), GP64()
	MOVQ(length, whole)
	ANDQ(I8(-s.lanes), whole)
	MOVQ(length, rest)
	SUBQ(whole, rest)
	if s == avx512 {
		return span{length, whole, s.firstLanes(rest)}
	}
	const on = math.MaxUint32
	window, mask := GP64(), YMM()
	LEAQ(table("window", on, on, on, on, on, on, on, on, 0, 0, 0, 0, 0, 0, 0, 0), window)
	NEGQ(rest)
	VMOVUPS(at(window, rest).Offset(s.lanes*floatBytes), mask)
	return span{length, whole, lanes{s, mask}}
}

// each emits the body for the whole vectors, and again for the tail.
func (p span) each(body func(l lanes, i Register)) {
	i := GP64()
	XORQ(i, i)
	while(i, p.whole, func() {
		body(lanes{isa: p.tail.isa}, i)
		ADDQ(U8(p.tail.lanes), i)
	})
	done := newLabel()
	CMPQ(i, p.length)
	JGE(LabelRef(done))
	body(p.tail, i)
	Label(done)
}

var labels int

func newLabel() string {
	labels++
	return fmt.Sprint("label", labels)
}

// while repeats the body as long as i < limit.
func while(i, limit Register, body func()) {
	again, done := newLabel(), newLabel()
	CMPQ(i, limit)
	JGE(LabelRef(done))
	Label(again)
	body()
	CMPQ(i, limit)
	JL(LabelRef(again))
	Label(done)
}
