package main

import (
	"strings"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// bounds returns the start and the end of a slice.
func bounds(name string) (start, end Register) {
	start, end = base(name), Load(Param(name).Len(), GP64())
	LEAQ(at(start, end), end)
	return start, end
}

func advance(floats Register, pointers ...Register) {
	for _, pointer := range pointers {
		LEAQ(at(pointer, floats), pointer)
	}
}

// scaleRows scales the rows of the first matrix, and adds the second if there is one.
func scaleRows(s isa, name string, matrices ...string) {
	s.kernel(name, "dst, scales, "+strings.Join(matrices, ", ")+" []float32, width int", func() {
		dst, end := bounds("dst")
		scales, row := base("scales"), s.span(Load(Param("width"), GP64()))
		var sources []Register
		for _, matrix := range matrices {
			sources = append(sources, base(matrix))
		}
		while(dst, end, func() {
			scale := s.broadcast(Mem{Base: scales})
			row.each(func(l lanes, i Register) {
				x := l.load(at(sources[0], i))
				if len(sources) == 1 {
					VMULPS(scale, x, x)
				} else {
					VFMADD213PS(l.load(at(sources[1], i)), scale, x)
				}
				l.store(x, at(dst, i))
			})
			ADDQ(U8(floatBytes), scales)
			advance(row.length, append(sources, dst)...)
		})
	})
}

// addRowProducts adds the products of a row of a and b to each sum, and moves past those rows.
func addRowProducts(sums []VecVirtual, a, b Register, row span) {
	row.each(func(l lanes, i Register) {
		place := GP64()
		MOVQ(i, place)
		for _, sum := range sums {
			VFMADD231PS(l.load(at(a, place)), l.load(at(b, place)), sum)
			ADDQ(row.length, place)
		}
	})
	length := GP64()
	IMUL3Q(U8(len(sums)), row.length, length)
	advance(length, a, b)
}

// fourRowDots takes the rows four at a time, so that they share the sums across lanes.
func fourRowDots(s isa) {
	s.kernel("fourRowDots", "dst, a, b []float32, width int", func() {
		dst, end := bounds("dst")
		a, b, row := base("a"), base("b"), s.span(Load(Param("width"), GP64()))
		while(dst, end, func() {
			sums := []VecVirtual{s.zero(), s.zero(), s.zero(), s.zero()}
			addRowProducts(sums, a, b, row)
			VHADDPS(sums[1], sums[0], sums[0])
			VHADDPS(sums[3], sums[2], sums[2])
			VHADDPS(sums[2], sums[0], sums[0])
			high := XMM()
			VEXTRACTF128(U8(1), sums[0], high)
			VADDPS(sums[0].AsX(), high, high)
			VMOVUPS(high, Mem{Base: dst})
			ADDQ(U8(4*floatBytes), dst)
		})
	})
}

func sparseProduct(s isa) {
	s.kernel("sparseProduct", "dst []float32, offsets, indices []int32, values, dense []float32, width int", func() {
		dst, end := bounds("dst")
		offsets, indices, values := base("offsets"), base("indices"), base("values")
		row := s.span(Load(Param("width"), GP64()))
		while(dst, end, func() {
			row.each(func(l lanes, i Register) {
				entry, last, columns, sum := GP64(), GP64(), base("dense"), s.zero()
				MOVLQSX(Mem{Base: offsets}, entry)
				MOVLQSX(Mem{Base: offsets, Disp: floatBytes}, last)
				advance(i, columns)
				while(entry, last, func() {
					place := GP64()
					MOVLQSX(at(indices, entry), place)
					IMULQ(row.length, place)
					VFMADD231PS(l.load(at(columns, place)), s.broadcast(at(values, entry)), sum)
					INCQ(entry)
				})
				l.store(sum, at(dst, i))
			})
			ADDQ(U8(floatBytes), offsets)
			advance(row.length, dst)
		})
	})
}
