package main

import (
	"fmt"
	"strings"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// These kernels fill the lanes of AVX-512 with several rows at once. Each takes whole groups of rows.

func (s isa) firstLanes(count Register) lanes {
	ones, mask := GP64(), K()
	MOVQ(I32(-1), ones)
	BZHIQ(count, ones, ones)
	KMOVW(ones.As32(), mask)
	return lanes{s, mask}
}

// scaleGroups is scaleRows for groups of rows that fit a vector. owners has the row of each lane.
func scaleGroups(s isa, name string, matrices ...string) {
	s.kernel(name, "dst, scales, "+strings.Join(matrices, ", ")+" []float32, rows, length int, owners *int32", func() {
		dst, end := bounds("dst")
		scales, rows, length := base("scales"), Load(Param("rows"), GP64()), Load(Param("length"), GP64())
		perRow, perElement := s.firstLanes(rows), s.firstLanes(length)
		owners := lanes{isa: s}.load(Mem{Base: Load(Param("owners"), GP64())})
		var sources []Register
		for _, matrix := range matrices {
			sources = append(sources, base(matrix))
		}
		while(dst, end, func() {
			scale, x := s.apply(VPERMPS, owners, perRow.load(Mem{Base: scales})), perElement.load(Mem{Base: sources[0]})
			if len(sources) == 1 {
				VMULPS(scale, x, x)
			} else {
				VFMADD213PS(perElement.load(Mem{Base: sources[1]}), scale, x)
			}
			perElement.store(x, Mem{Base: dst})
			advance(rows, scales)
			advance(length, append(sources, dst)...)
		})
	})
}

// folder returns a function that reads n vectors as one array, and sums each run of n elements.
func (s isa) folder() func(vectors []VecVirtual) VecVirtual {
	var picks [2]VecVirtual
	for parity := range picks {
		positions := make([]uint32, s.lanes)
		for i := range positions {
			positions[i] = uint32(2*i + parity)
		}
		picks[parity] = lanes{isa: s}.load(table(fmt.Sprint("everyOther", parity), positions...))
	}
	var fold func(vectors []VecVirtual) VecVirtual
	fold = func(vectors []VecVirtual) VecVirtual {
		if len(vectors) == 1 {
			return vectors[0]
		}
		evens, second, odds := fold(vectors[:len(vectors)/2]), fold(vectors[len(vectors)/2:]), s.vec()
		VMOVAPS(evens, odds)
		VPERMT2PS(second, picks[0], evens)
		VPERMT2PS(second, picks[1], odds)
		return s.apply(VADDPS, evens, odds)
	}
	return fold
}

// narrowDots takes sixteen rows at a time, of a width that divides sixteen.
func narrowDots(s isa, width int) {
	s.kernel(fmt.Sprint("dotsOfWidth", width), "dst, a, b []float32", func() {
		dst, end := bounds("dst")
		a, b, fold, step := base("a"), base("b"), s.folder(), s.lanes*floatBytes
		while(dst, end, func() {
			products := make([]VecVirtual, width)
			for i := range products {
				products[i] = s.apply(VMULPS, lanes{isa: s}.load(Mem{Base: a, Disp: i * step}), Mem{Base: b, Disp: i * step})
			}
			VMOVUPS(fold(products), Mem{Base: dst})
			ADDQ(U32(step), dst)
			ADDQ(U32(width*step), a)
			ADDQ(U32(width*step), b)
		})
	})
}

// sixteenRowDots takes sixteen rows of any width at a time.
func sixteenRowDots(s isa) {
	s.kernel("sixteenRowDots", "dst, a, b []float32, width int", func() {
		dst, end := bounds("dst")
		a, b, row, fold := base("a"), base("b"), s.span(Load(Param("width"), GP64())), s.folder()
		while(dst, end, func() {
			sums := make([]VecVirtual, s.lanes)
			// Four rows at a time read memory nearly in order, and still hide the latency of the sums.
			for first := 0; first < len(sums); first += 4 {
				four := sums[first : first+4]
				for i := range four {
					four[i] = s.zero()
				}
				addRowProducts(four, a, b, row)
			}
			VMOVUPS(fold(sums), Mem{Base: dst})
			ADDQ(U8(s.lanes*floatBytes), dst)
		})
	})
}
