// Command gemm writes the AVX2 and AVX-512 kernels of package gemm. Their meaning
// is defined by their Go twins there.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func main() {
	ConstraintExpr("amd64,!purego")
	// A tile is as tall as the registers allow: one for each sum, and a row of B.
	for vectors, rows := range []int{12, 6} {
		strip{vectors: vectors + 1, rows: rows}.emit()
	}
	for vectors, rows := range []int{12, 12, 8, 6} {
		strip{wide: true, vectors: vectors + 1, rows: rows}.emit()
	}
	transpose()
	Generate()
}

func param(name string) Register { return Load(Param(name), GP64()) }

// slot is an argument left in memory, for want of registers.
func slot(name string) Mem {
	resolved, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return resolved.Addr
}
