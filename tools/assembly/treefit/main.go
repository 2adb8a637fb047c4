// Command treefit writes the AVX2 kernels of package kernel, under treefit. Their meaning is defined
// by their Go twins there. Each takes a positive number of whole steps, and leaves its totals lane by lane.
package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const (
	lanes       = 4
	floatBytes  = 8
	vectorBytes = lanes * floatBytes
)

func main() {
	ConstraintExpr("amd64,!purego")
	leastDifference()
	addSquares()
	addPowers()
	Generate()
}

// loop is a kernel's walk along its arrays.
type loop struct{ index Register }

func begin(name, signature string) loop {
	TEXT(name+"AVX2", NOSPLIT, signature)
	Pragma("noescape")
	index := GP64()
	XORQ(index, index)
	return loop{index}
}

// array is the current element of the array that an argument points to.
func (l loop) array(name string) Mem {
	return Mem{Base: Load(Param(name), GP64()), Index: l.index, Scale: floatBytes}
}

// run repeats the body, a step of elements at a time, and returns the totals.
func (l loop) run(step int, totals []VecVirtual, body func()) {
	count := Load(Param("count"), GP64())
	Label("again")
	body()
	ADDQ(U8(step), l.index)
	CMPQ(l.index, count)
	JLT(LabelRef("again"))

	out := Mem{Base: Load(Param("totals"), GP64())}
	for i, total := range totals {
		VMOVUPD(total, out.Offset(i*vectorBytes))
	}
	VZEROUPPER()
	RET()
}

func zero() VecVirtual {
	v := YMM()
	VXORPD(v, v, v)
	return v
}

func argument(name string) VecVirtual {
	v := YMM()
	VBROADCASTSD(Load(Param(name), XMM()), v)
	return v
}

func repeat(bits uint64) VecVirtual {
	scalar, v := GP64(), YMM()
	MOVQ(U64(bits), scalar)
	VMOVQ(scalar, v.AsX())
	VPBROADCASTQ(v.AsX(), v)
	return v
}

func constant(x float64) VecVirtual { return repeat(math.Float64bits(x)) }

// gather adds a term to a column's sum and to the row's total.
func gather(term VecVirtual, column Mem, total VecVirtual) {
	sum := YMM()
	VADDPD(column, term, sum)
	VMOVUPD(sum, column)
	VADDPD(term, total, total)
}

func leastDifference() {
	const unrolled = 4
	l := begin("leastDifference", "func(totals *[4]float64, a, b *float64, count int)")
	a, b := l.array("a"), l.array("b")
	least := constant(math.Inf(1))
	l.run(unrolled*lanes, []VecVirtual{least}, func() {
		var differences [unrolled]VecVirtual
		for i := range differences {
			differences[i] = YMM()
			VMOVUPD(a.Offset(i*vectorBytes), differences[i])
			VSUBPD(b.Offset(i*vectorBytes), differences[i], differences[i])
		}
		for _, difference := range differences[1:] {
			VMINPD(difference, differences[0], differences[0])
		}
		VMINPD(differences[0], least, least)
	})
}

// errors returns code that finds the errors of the current pairs, and their sizes.
func (l loop) errors() func() (signed, size VecVirtual) {
	data, reach := l.array("data"), l.array("reach")
	rowReach, allButSign := argument("rowReach"), repeat(math.MaxInt64)
	return func() (signed, size VecVirtual) {
		signed, size = YMM(), YMM()
		VADDPD(reach, rowReach, signed)
		VSUBPD(data, signed, signed)
		VANDPD(allButSign, signed, size)
		return signed, size
	}
}

func addSquares() {
	l := begin("addSquares",
		"func(totals *[4][4]float64, data, reach, mass, a, b, c *float64, count int, rowReach, rowMass, floor float64)")
	errors := l.errors()
	mass, a, b, c := l.array("mass"), l.array("a"), l.array("b"), l.array("c")
	rowMass, floor := argument("rowMass"), argument("floor")
	totals := []VecVirtual{zero(), zero(), zero(), zero()}
	l.run(lanes, totals, func() {
		signed, size := errors()
		term := YMM()
		VMULPD(mass, rowMass, term)
		VFMADD231PD(size, term, totals[3])
		VMAXPD(floor, size, size)
		VDIVPD(size, term, term)
		gather(term, a, totals[0])
		VMULPD(signed, term, term)
		gather(term, b, totals[1])
		VMULPD(signed, term, term)
		gather(term, c, totals[2])
	})
}

// addPowers takes exp(x) as 2ᵏ·exp(f), for a whole k and |f| ≤ ½ ln 2, and exp(f) from its series.
func addPowers() {
	// Adding this rounds a float to a whole number, and leaves that in its lowest bits.
	const rounder = 0x1.8p52
	const exponentShift = 52
	l := begin("addPowers",
		"func(totals *[3][4]float64, data, reach, a, b *float64, count int, rowReach, sharpness, most float64)")
	errors := l.errors()
	a, b := l.array("a"), l.array("b")
	sharpness, most, least := argument("sharpness"), argument("most"), zero()
	VSUBPD(most, least, least)
	totals := []VecVirtual{zero(), zero(), zero()}

	// The registers are too few for the other constants.
	values := []float64{rounder, math.Log2E, math.Ln2, 1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2, 1, 1}
	stack := AllocLocal(len(values) * vectorBytes)
	var stored []Mem
	for i, value := range values {
		stored = append(stored, stack.Offset(i*vectorBytes))
		VMOVUPD(constant(value), stored[i])
	}
	rounding, log2E, ln2, series := stored[0], stored[1], stored[2], stored[3:]

	l.run(lanes, totals, func() {
		x, size := errors()
		VMAXPD(size, totals[2], totals[2])
		VMULPD(sharpness, x, x)
		VMINPD(most, x, x)
		VMAXPD(least, x, x)

		bits, k, power := YMM(), YMM(), YMM()
		VMULPD(log2E, x, bits)
		VADDPD(rounding, bits, bits)
		VSUBPD(rounding, bits, k)
		VFNMADD231PD(ln2, k, x)
		VMOVUPD(series[0], power)
		for _, coefficient := range series[1:] {
			VFMADD213PD(coefficient, x, power)
		}
		VPSLLQ(U8(exponentShift), bits, bits)
		VPADDQ(bits, power, power)
		gather(power, a, totals[0])

		inverse := YMM()
		VMOVUPD(series[len(series)-1], inverse)
		VDIVPD(power, inverse, inverse)
		gather(inverse, b, totals[1])
	})
}
