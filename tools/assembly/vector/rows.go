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
			storeFourSums(sums, dst)
		})
	})
}

// storeFourSums adds up the lanes of each of four vectors, stores the results and moves past them.
func storeFourSums(sums []VecVirtual, dst Register) {
	VHADDPS(sums[1], sums[0], sums[0])
	VHADDPS(sums[3], sums[2], sums[2])
	VHADDPS(sums[2], sums[0], sums[0])
	high := XMM()
	VEXTRACTF128(U8(1), sums[0], high)
	VADDPS(sums[0].AsX(), high, high)
	VMOVUPS(high, Mem{Base: dst})
	ADDQ(U8(4*floatBytes), dst)
}

// fourPairs is fourRowDots for rows that two lists name, and any term.
func fourPairs(s isa, name string, addTerm func(a, b, sum VecVirtual)) {
	s.kernel(name, "dst []float32, first, second []int32, a, b []float32, width int", func() {
		dst, end := bounds("dst")
		first, second := base("first"), base("second")
		row := s.span(Load(Param("width"), GP64()))
		while(dst, end, func() {
			sums := []VecVirtual{s.zero(), s.zero(), s.zero(), s.zero()}
			row.each(func(l lanes, i Register) {
				a, b := base("a"), base("b")
				advance(i, a, b)
				for pair, sum := range sums {
					load := func(matrix, indices Register) VecVirtual {
						place := GP64()
						MOVLQSX(Mem{Base: indices, Disp: pair * floatBytes}, place)
						IMULQ(row.length, place)
						return l.load(at(matrix, place))
					}
					addTerm(load(a, first), load(b, second), sum)
				}
			})
			ADDQ(U8(len(sums)*floatBytes), first)
			ADDQ(U8(len(sums)*floatBytes), second)
			storeFourSums(sums, dst)
		})
	})
}

// pick copies single floats, eight in a round. A gather instruction is slower on many processors.
func pick(s isa) {
	s.kernel("pickEights", "dst []float32, indices []int32, from []float32", func() {
		dst, end := bounds("dst")
		indices, from := base("indices"), base("from")
		while(dst, end, func() {
			for i := range s.lanes {
				place, value := GP64(), GP32()
				MOVLQSX(Mem{Base: indices, Disp: i * floatBytes}, place)
				MOVL(at(from, place), value)
				MOVL(value, Mem{Base: dst, Disp: i * floatBytes})
			}
			ADDQ(U8(s.lanes*floatBytes), indices)
			ADDQ(U8(s.lanes*floatBytes), dst)
		})
	})
}

// scaleEights is scaleRows for eight rows at a time. They fill as many whole vectors as a row has
// floats, so nothing is stored under a mask, which is slow on some processors with AVX2.
// owners has the row of each of their floats.
func scaleEights(s isa, name string, matrices ...string) {
	s.kernel(name, "dst, scales, "+strings.Join(matrices, ", ")+" []float32, owners []int32", func() {
		dst, end := bounds("dst")
		scales, owners, floats := base("scales"), base("owners"), Load(Param("owners").Len(), GP64())
		var sources []Register
		for _, matrix := range matrices {
			sources = append(sources, base(matrix))
		}
		whole := lanes{isa: s}
		while(dst, end, func() {
			eight, i := whole.load(Mem{Base: scales}), GP64()
			XORQ(i, i)
			while(i, floats, func() {
				scale, x := s.vec(), whole.load(at(sources[0], i))
				VPERMPS(eight, whole.load(at(owners, i)), scale)
				if len(sources) == 1 {
					VMULPS(scale, x, x)
				} else {
					VFMADD213PS(at(sources[1], i), scale, x)
				}
				whole.store(x, at(dst, i))
				ADDQ(U8(s.lanes), i)
			})
			ADDQ(U8(s.lanes*floatBytes), scales)
			advance(floats, append(sources, dst)...)
		})
	})
}
