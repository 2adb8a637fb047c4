package main

import (
	"math"
	"strings"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// mapSlices emits a loop that stores f of the named slices in dst.
func (s isa) mapSlices(names []string, f func(x []VecVirtual) VecVirtual) {
	dst, sources := base("dst"), []Register{}
	for _, name := range names {
		sources = append(sources, base(name))
	}
	s.span(Load(Param("dst").Len(), GP64())).each(func(l lanes, i Register) {
		var x []VecVirtual
		for _, source := range sources {
			x = append(x, l.load(at(source, i)))
		}
		l.store(f(x), at(dst, i))
	})
}

func (s isa) elementwise(name string, arity int, f func(x []VecVirtual) VecVirtual) {
	names := []string{"a", "b", "c"}[:arity]
	s.kernel(name, "dst, "+strings.Join(names, ", ")+" []float32", func() { s.mapSlices(names, f) })
}

func arithmetic(s isa) {
	binary := func(name string, instruction func(...Op), first, second int) {
		s.elementwise(name, 2, func(x []VecVirtual) VecVirtual { return s.apply(instruction, x[first], x[second]) })
	}
	binary("add", VADDPS, 0, 1)
	binary("sub", VSUBPS, 0, 1)
	binary("mul", VMULPS, 0, 1)
	binary("div", VDIVPS, 0, 1)
	// These two return their second operand if either is NaN.
	binary("min", VMINPS, 1, 0)
	binary("max", VMAXPS, 1, 0)
	s.elementwise("sqrt", 1, func(x []VecVirtual) VecVirtual {
		VSQRTPS(x[0], x[0])
		return x[0]
	})
	s.elementwise("mulAdd", 3, func(x []VecVirtual) VecVirtual {
		VFMADD231PS(x[0], x[1], x[2])
		return x[2]
	})
	s.elementwise("ifGreater", 3, func(x []VecVirtual) VecVirtual {
		const greaterQuiet = 0x1e
		if s == avx2 {
			VCMPPS(U8(greaterQuiet), x[1], x[0], x[0])
			return s.apply(VANDPS, x[0], x[2])
		}
		holds := K()
		VCMPPS(U8(greaterQuiet), x[1], x[0], holds)
		VMOVAPS_Z(x[2], holds, x[2])
		return x[2]
	})
}

// polynomial returns c₀ + c₁x + … by Horner's rule.
func (s isa) polynomial(x VecVirtual, coefficients ...float32) VecVirtual {
	sum := s.constant(coefficients[len(coefficients)-1])
	for i := len(coefficients) - 2; i >= 0; i-- {
		VFMADD213PS(s.constant(coefficients[i]), x, sum)
	}
	return sum
}

const mantissaBits = 23

// exponential gives eˣ − less as 2ⁿ(eʳ − 1) + (2ⁿ − less), where x = n ln 2 + r.
func exponential(s isa, name string, less float32) {
	// The high part of ln 2 is short enough for its multiples to be exact (Cody and Waite).
	const ln2High = 355.0 / 512
	s.elementwise(name, 1, func(x []VecVirtual) VecVirtual {
		r := s.apply(VMINPS, s.constant(88), s.apply(VMAXPS, s.constant(-87), x[0]))
		n, power := s.apply(VMULPS, r, s.constant(math.Log2E)), s.vec()
		VCVTPS2DQ(n, power)
		VCVTDQ2PS(power, n)
		VFNMADD231PS(s.constant(ln2High), n, r)
		VFNMADD231PS(s.constant(math.Ln2-ln2High), n, r)
		VPSLLD(U8(mantissaBits), power, power)
		VPADDD(s.constant(1), power, power)
		series := s.apply(VMULPS, r, s.polynomial(r, 1, 1.0/2, 1.0/6, 1.0/24, 1.0/120, 1.0/720, 1.0/5040))
		VFMADD213PS(s.apply(VSUBPS, power, s.constant(less)), power, series)
		return series
	})
}

// logarithm gives ln(1 + x) as n ln 2 + 2 artanh((m−1)/(m+1)), where 1 + x = 2ⁿm with m
// near 1, and puts back what the rounding of 1 + x lost.
func logarithm(s isa) {
	s.elementwise("log1p", 1, func(x []VecVirtual) VecVirtual {
		one := s.constant(1)
		u := s.apply(VADDPS, x[0], one)
		sum := s.apply(VDIVPS, s.apply(VSUBPS, x[0], s.apply(VSUBPS, u, one)), u)
		n, m := s.apply(VPSUBD, u, s.constant(math.Sqrt2/2)), s.vec()
		VPSRAD(U8(mantissaBits), n, n)
		VPSLLD(U8(mantissaBits), n, m)
		VPSUBD(m, u, m)
		VCVTDQ2PS(n, n)
		z := s.apply(VDIVPS, s.apply(VSUBPS, m, one), s.apply(VADDPS, m, one))
		VFMADD231PS(z, s.polynomial(s.apply(VMULPS, z, z), 2, 2.0/3, 2.0/5, 2.0/7, 2.0/9), sum)
		VFMADD231PS(n, s.constant(math.Ln2), sum)
		return sum
	})
}

// dropout emits a kernel that counts positions from first, and one that reads them.
func dropout(s isa) {
	const maskParameters = "key0, key1, threshold uint32"
	s.kernel("dropout", "dst, a []float32, scale, first, "+maskParameters, func() {
		drop := s.dropper()
		position := s.apply(VPADDD, s.argument("first"), table("counting", 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))
		s.mapSlices([]string{"a"}, func(x []VecVirtual) VecVirtual {
			kept := drop(x[0], position)
			VPADDD(s.bits(uint32(s.lanes)), position, position)
			return kept
		})
	})
	s.kernel("dropoutAt", "dst, a []float32, positions []int32, scale, "+maskParameters, func() {
		drop := s.dropper()
		s.mapSlices([]string{"a", "positions"}, func(x []VecVirtual) VecVirtual { return drop(x[0], x[1]) })
	})
}

func (s isa) dropper() func(x, position VecVirtual) VecVirtual {
	scale, key0, key1, threshold := s.argument("scale"), s.argument("key0"), s.argument("key1"), s.argument("threshold")
	fold := func(h VecVirtual, shift uint8) VecVirtual { return s.apply(VXORPS, h, s.apply(VPSRLD, h, U8(shift))) }
	return func(x, position VecVirtual) VecVirtual {
		h := s.apply(VPMULLD, s.apply(VXORPS, position, key0), s.bits(0x9e3779b1))
		h = s.apply(VPMULLD, s.apply(VPADDD, fold(h, 16), key1), s.bits(0x85ebca6b))
		h = s.apply(VPMULLD, fold(h, 13), s.bits(0xc2b2ae35))
		dropped := s.apply(VPSRAD, s.apply(VPSUBD, s.apply(VPSRLD, h, U8(1)), threshold), U8(31))
		return s.apply(VANDNPS, dropped, s.apply(VMULPS, x, scale))
	}
}
