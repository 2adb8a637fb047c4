// Command pooling writes the AVX kernels of package pooling. Their meaning is
// defined by their Go twins there. They wait for memory, so AVX-512 would add nothing.
package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const floatBytes = 4

func main() {
	ConstraintExpr("amd64,!purego")
	maximum()
	route()
	Generate()
}

func param(name string) Register { return Load(Param(name), GP64()) }

// lanes is the number of channels that are handled at once.
type lanes int

func (n lanes) vector() VecVirtual {
	if n == 8 {
		return YMM()
	}
	return XMM()
}

func (n lanes) move(from, to Op) {
	switch n {
	case 1:
		VMOVSS(from, to)
	case 2:
		VMOVSD(from, to)
	default:
		VMOVUPS(from, to)
	}
}

func (n lanes) load(from Mem) VecVirtual {
	v := n.vector()
	n.move(from, v)
	return v
}

// cursor is a place in a row of windows. Strides are in bytes.
type cursor struct{ pixel, line, diagonal Register }

func (c cursor) window(base Register) []Mem {
	first := Mem{Base: base}
	return []Mem{first, first.Idx(c.pixel, 1), first.Idx(c.line, 1), first.Idx(c.diagonal, 1)}
}

// largest loads a window, and returns its pixels and their maximum.
func (c cursor) largest(n lanes, base Register) (pixels []VecVirtual, most VecVirtual) {
	for _, at := range c.window(base) {
		pixels = append(pixels, n.load(at))
	}
	most = n.vector()
	VMAXPS(pixels[0], pixels[1], most)
	VMAXPS(most, pixels[2], most)
	VMAXPS(most, pixels[3], most)
	return pixels, most
}

// eachWindow emits the loops over a row of windows and their channels. The large
// pointers are into images before pooling, and the small one into an image after it.
func eachWindow(large []Register, small Register, body func(cursor, lanes)) {
	c, windows, left := cursor{param("pixel"), param("line"), GP64()}, param("windows"), GP64()
	LEAQ(Mem{Base: c.line, Index: c.pixel, Scale: 1}, c.diagonal)
	Label("window")
	MOVQ(c.pixel, left)
	for _, n := range []lanes{8, 4, 2, 1} {
		again, done, step := fmt.Sprint("lanes", n), fmt.Sprint("done", n), U8(n*floatBytes)
		Label(again)
		CMPQ(left, step)
		JLT(LabelRef(done))
		body(c, n)
		for _, p := range large {
			ADDQ(step, p)
		}
		ADDQ(step, small)
		SUBQ(step, left)
		JNE(LabelRef(again))
		JMP(LabelRef("done1"))
		Label(done)
	}
	for _, p := range large {
		ADDQ(c.pixel, p)
	}
	DECQ(windows)
	JNE(LabelRef("window"))
	VZEROUPPER()
	RET()
}

func maximum() {
	TEXT("maximumAVX", NOSPLIT, "func(out, in *float32, windows, pixel, line int)")
	Pragma("noescape")
	out, in := param("out"), param("in")
	eachWindow([]Register{in}, out, func(c cursor, n lanes) {
		_, most := c.largest(n, in)
		n.move(most, Mem{Base: out})
	})
}

func route() {
	const equal = 0
	TEXT("routeAVX", NOSPLIT, "func(dIn, in, dOut *float32, windows, pixel, line int)")
	Pragma("noescape")
	dIn, in, dOut := param("dIn"), param("in"), param("dOut")
	eachWindow([]Register{dIn, in}, dOut, func(c cursor, n lanes) {
		pixels, most := c.largest(n, in)
		unclaimed := n.load(Mem{Base: dOut})
		for i, to := range c.window(dIn) {
			share := n.vector()
			VCMPPS(U8(equal), pixels[i], most, share)
			VANDPS(unclaimed, share, share)
			VXORPS(share, unclaimed, unclaimed)
			n.move(share, to)
		}
	})
}
