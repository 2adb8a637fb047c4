package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const (
	maskBytes = 64
	maskShift = 6
)

// isa is an instruction set. Its methods hide the differences between the two.
type isa struct {
	name     string
	vecBytes int
}

var (
	avx2   = isa{"AVX2", 32}
	avx512 = isa{"AVX512", 64}
)

// instruction is a three-operand vector instruction; the result comes last.
type instruction func(...Op)

func (s isa) begin(name, signature string) {
	TEXT(name+s.name, NOSPLIT, signature)
	Pragma("noescape")
}

func (s isa) end() {
	VZEROUPPER()
	RET()
}

func (s isa) vec() VecVirtual {
	if s == avx512 {
		return ZMM()
	}
	return YMM()
}

func (s isa) move(from, to Op) {
	if s == avx512 {
		VMOVDQU64(from, to)
	} else {
		VMOVDQU(from, to)
	}
}

func (s isa) either(narrow func(Op, Op, Op), wide instruction) instruction {
	if s == avx512 {
		return wide
	}
	return func(ops ...Op) { narrow(ops[0], ops[1], ops[2]) }
}

func (s isa) or() instruction  { return s.either(VPOR, VPORQ) }
func (s isa) and() instruction { return s.either(VPAND, VPANDQ) }
func (s isa) xor() instruction { return s.either(VPXOR, VPXORQ) }

// andNot computes its first operand with the bits of its second cleared.
func (s isa) andNot() instruction { return s.either(VPANDN, VPANDNQ) }

// repeat returns a vector with the word in every 64-bit lane.
func (s isa) repeat(word uint64) VecVirtual {
	scalar, low, v := GP64(), XMM(), s.vec()
	MOVQ(U64(word), scalar)
	VMOVQ(scalar, low)
	VPBROADCASTQ(low, v)
	return v
}

// mask is 512 bits in registers or in memory, one operand a vector.
type mask []Op

func (s isa) newMask() mask {
	m := make(mask, maskBytes/s.vecBytes)
	for i := range m {
		m[i] = s.vec()
	}
	return m
}

// at is the mask at base plus the byte offset in row, which may be nil.
func (s isa) at(base, row Register) mask {
	m := make(mask, maskBytes/s.vecBytes)
	for i := range m {
		mem := Mem{Base: base, Disp: i * s.vecBytes}
		if row != nil {
			mem = mem.Idx(row, 1)
		}
		m[i] = mem
	}
	return m
}

func (s isa) copy(from, to mask) {
	for i := range from {
		s.move(from[i], to[i])
	}
}

func (s isa) load(from mask) mask {
	m := s.newMask()
	s.copy(from, m)
	return m
}

// apply runs op on whole masks. Only x may be in memory.
func apply(op instruction, x, y, result mask) mask {
	for i := range result {
		op(x[i], y[i], result[i])
	}
	return result
}

// orInto sets the bits of m in the mask in memory.
func (s isa) orInto(m, memory mask) {
	s.copy(apply(s.or(), memory, m, s.newMask()), memory)
}

// testEmpty sets the zero flag if m has no bit set.
func (s isa) testEmpty(m mask) {
	if s == avx512 {
		k := K()
		VPTESTMQ(m[0], m[0], k)
		KORTESTB(k, k)
	} else {
		both := YMM()
		VPOR(m[0], m[1], both)
		VPTEST(both, both)
	}
}

func (s isa) jumpIfEmpty(m mask, label string) {
	s.testEmpty(m)
	JEQ(LabelRef(label))
}

func (s isa) jumpIfFull(m mask, ones VecVirtual, label string) {
	if s == avx512 {
		k := K()
		VPCMPEQQ(ones, m[0], k)
		KORTESTB(k, k)
	} else {
		both := YMM()
		VPAND(m[0], m[1], both)
		VPTEST(ones, both)
	}
	JCS(LabelRef(label))
}

func param(name string) Register { return Load(Param(name), GP64()) }

// span returns the addresses of the start and end of a slice argument.
func span(name string, elementBytes uint8) (start, end Register) {
	start = Load(Param(name).Base(), GP64())
	end = Load(Param(name).Len(), GP64())
	LEAQ(Mem{Base: start, Index: end, Scale: elementBytes}, end)
	return start, end
}

// walk emits a loop that steps cursor up to end. The body may jump to
// name+"_next" and name+"_done".
func walk(name string, cursor, end Register, step int, body func()) {
	CMPQ(cursor, end)
	JAE(LabelRef(name + "_done"))
	Label(name)
	body()
	Label(name + "_next")
	ADDQ(U32(step), cursor)
	CMPQ(cursor, end)
	JB(LabelRef(name))
	Label(name + "_done")
}

func loadVertex(from Mem) GPVirtual {
	v := GP64()
	MOVL(from, v.As32())
	return v
}

// rowOf returns the byte offset of a vertex in an array of masks.
func rowOf(v Register) Register {
	row := GP64()
	MOVQ(v, row)
	SHLQ(U8(maskShift), row)
	return row
}

// loadRow is rowOf for a vertex in memory.
func loadRow(from Mem) Register {
	row := loadVertex(from)
	SHLQ(U8(maskShift), row)
	return row
}
