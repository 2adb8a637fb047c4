package pointset

import (
	"math"
	"math/big"
)

// wide is value·2^exponent: a number with no limit of size.
type wide struct {
	value    float64
	exponent int
}

// Exponents are multiples of wideStep, so that nearly all sums are of equal ones and need no scaling.
const wideStep = 256

// wideZero has so low an exponent that it is the smaller term of any sum.
var wideZero = wide{exponent: -wideStep << 21}

func split(x *big.Float) (mantissa float64, exponent int) {
	var m big.Float
	exponent = x.MantExp(&m)
	mantissa, _ = m.Float64()
	return mantissa, exponent
}

// wideOf gives a value from 2⁻¹⁹³ to 2⁶⁴.
func wideOf(x *big.Float) wide {
	if x.Sign() == 0 {
		return wideZero
	}
	mantissa, exponent := split(x)
	coarse := (exponent + 192) &^ (wideStep - 1)
	return wide{value: math.Ldexp(mantissa, exponent-coarse), exponent: coarse}
}

// stepsDown scales a term whose exponent is lower by so many steps. After four, nothing of it counts.
var stepsDown = [...]float64{1, 0x1p-256, 0x1p-512, 0x1p-768, 0}

func (w wide) plus(other wide) wide {
	if w.exponent == other.exponent {
		return wide{value: w.value + other.value, exponent: w.exponent}
	}
	if w.exponent < other.exponent {
		w, other = other, w
	}
	w.value += other.value * stepsDown[min(uint(w.exponent-other.exponent)/wideStep, 4)]
	return w
}

func (w wide) squared() wide { return wide{value: w.value * w.value, exponent: 2 * w.exponent} }

// logTable has, for each range of mantissas, the inverse of its middle and the logarithm that undoes that.
var logTable = func() (table [256]struct{ inverse, log float64 }) {
	for i := range table {
		table[i].inverse = 1 / (1 + (float64(i)+0.5)/256)
		table[i].log = -math.Log(table[i].inverse)
	}
	return table
}()

// quickLog is math.Log for normal floats, at a third of the cost and with an absolute error of 3e-16
// beside the last digit (Tang, "Table-driven implementation of the logarithm function", 1990).
func quickLog(x float64) float64 {
	bits := math.Float64bits(x)
	// The top 8 bits of the mantissa choose the entry, which leaves log(1 + r) for a short series.
	entry := &logTable[uint8(bits>>44)]
	r := math.Float64frombits(bits&(1<<52-1)|1023<<52)*entry.inverse - 1
	return float64(int(bits>>52)-1023)*math.Ln2 + (entry.log + (r + r*r*(-1.0/2+r*(1.0/3+r*(-1.0/4+r*(1.0/5))))))
}
