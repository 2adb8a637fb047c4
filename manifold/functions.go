package manifold

import "math"

// distanceOf returns d from z = sinh²(d/2), which unlike cosh d keeps short distances.
func distanceOf(z float64) float64 {
	switch {
	case z < 0.25:
		return math.Log1p(2 * (z + math.Sqrt(z*(1+z))))
	case z < 0x1p60:
		return math.Log(1 + 2*(z+math.Sqrt(z*(1+z))))
	}
	return math.Log(z) + 2*math.Ln2
}

// overSinh returns 1/sinh d from z = sinh²(d/2). At d = 0 it is 0, and so is a gradient.
func overSinh(z float64) float64 {
	switch {
	case z == 0:
		return 0
	case z < 0x1p60:
		return 0.5 / math.Sqrt(z*(1+z))
	}
	return 0.5 / z
}

// coshAndSinhc returns cosh t and (sinh t)/t from t². Steps of training are short, and for
// them the series are quicker than the exponential.
func coshAndSinhc(s float64) (cosh, sinhOverLength float64) {
	if s <= 1.0/16 {
		return 1 + s*(1.0/2+s*(1.0/24+s*(1.0/720+s*(1.0/40320+s*(1.0/3628800+s*(1.0/479001600)))))),
			1 + s*(1.0/6+s*(1.0/120+s*(1.0/5040+s*(1.0/362880+s*(1.0/39916800)))))
	}
	t := math.Sqrt(s)
	return math.Cosh(t), math.Sinh(t) / t
}

// overArgument is f(x)/x, for a function that starts as x does.
func overArgument(f func(float64) float64, x float64) float64 {
	if math.Abs(x) < 1e-9 {
		return 1
	}
	return f(x) / x
}

// timesPowerOfTwo is math.Ldexp, quicker where the power is a float.
func timesPowerOfTwo(x float64, exponent int) float64 {
	if -1000 < exponent && exponent < 1000 {
		return x * math.Float64frombits(uint64(1023+exponent)<<52)
	}
	return math.Ldexp(x, exponent)
}

func resultLike(dst, x []float64) []float64 { return resultOfLength(dst, len(x)) }

func resultOfLength(dst []float64, length int) []float64 {
	if dst == nil {
		return make([]float64, length)
	}
	if len(dst) != length {
		panic(lengthsDiffer)
	}
	return dst
}

const lengthsDiffer = "manifold: the lengths of the slices differ"

func checkLengths(x, y []float64) {
	if len(x) != len(y) {
		panic(lengthsDiffer)
	}
}
