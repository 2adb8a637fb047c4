package manifold

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Add gives the Möbius sum x ⊕ y: where y goes when the origin is moved to x. It is neither
// commutative nor associative. The inverse of x is −x.
func (b Poincare) Add(dst, x, y []float64) []float64 {
	return b.add(dst, x, b.margin(x), y, 1, b.margin(y))
}

// add gives x ⊕ y for y = scale·v. With s = x + y, it is (αs + c|s|²x)/(αβ + c|s|²).
func (b Poincare) add(dst, x []float64, alpha float64, v []float64, scale, beta float64) []float64 {
	checkLengths(x, v)
	var squares float64
	for i := range x {
		s := x[i] + scale*v[i]
		squares += b.C * s * s
	}
	dst = resultLike(dst, x)
	for i := range dst {
		dst[i] = (alpha*(x[i]+scale*v[i]) + squares*x[i]) / (alpha*beta + squares)
	}
	return b.Project(dst, dst)
}

// Scale gives the Möbius product r ⊗ x, which is r times as far from the origin as x.
func (b Poincare) Scale(dst []float64, r float64, x []float64) []float64 {
	dst = b.Log0(dst, x)
	floats.Scale(r, dst)
	return b.Exp0(dst, dst)
}

// MulVec gives the Möbius product m ⊗ x = Exp0(m·Log0(x)), which has a coordinate for each row of m.
func (b Poincare) MulVec(dst []float64, m mat.Matrix, x []float64) []float64 {
	var product mat.VecDense
	product.MulVec(m, mat.NewVecDense(len(x), b.Log0(nil, x)))
	return b.Exp0(dst, product.RawVector().Data)
}

// Gyrate gives gyr[x, y]v, the rotation for which x ⊕ (y ⊕ v) = (x ⊕ y) ⊕ gyr[x, y]v.
// It is linear, so v may be any vector.
func (b Poincare) Gyrate(dst, x, y, v []float64) []float64 { return b.gyrate(dst, x, y, 1, v) }

// gyrate gives gyr[x, sign·y]v. In the plane of x and y, that is (1 + c·xȳ)/(1 + c·x̄y) as a
// complex number. With s = x + y, the skew map Kv = c((s·v)x − (x·v)s) and the real part
// a = (α + β + c|s|²)/2, it is v + 2(aKv + K²v)/(αβ + c|s|²).
func (b Poincare) gyrate(dst, x, y []float64, sign float64, v []float64) []float64 {
	checkLengths(x, y)
	checkLengths(x, v)
	var xx, xs, ss, xv, sv float64
	for i := range x {
		s := x[i] + sign*y[i]
		xx, xs, ss, xv, sv = xx+x[i]*x[i], xs+x[i]*s, ss+s*s, xv+x[i]*v[i], sv+s*v[i]
	}
	c, alpha, beta := b.C, b.margin(x), b.margin(y)
	a, scale := (alpha+beta+c*ss)/2, 2*c/(alpha*beta+c*ss)
	ofX, ofS := scale*(a*sv+c*xs*sv-c*ss*xv), scale*(a*xv+c*xx*sv-c*xs*xv)
	dst = resultLike(dst, v)
	for i := range dst {
		dst[i] = v[i] + (ofX*x[i] - ofS*(x[i]+sign*y[i]))
	}
	return dst
}
