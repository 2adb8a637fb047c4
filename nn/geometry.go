package nn

import (
	"cmp"
	"math"

	"github.com/hyptool/hyptool/nn/internal/compute"
	"github.com/hyptool/hyptool/nn/internal/formula"
)

// Ball is the Poincaré ball of curvature −c. The zero value has c = 1: unlike in package
// manifold, 0 is not flat. For that, use the Euclidean layers.
type Ball struct {
	// Curvature is c, from 1e-12 to 1e12.
	Curvature float64
	// LearnedAs, if not empty, makes ln c a parameter of that name, which starts at Curvature.
	LearnedAs string
}

// curvatureLimit bounds c and 1/c, so that √c times the least norm has a square in float32.
const curvatureLimit = 1e12

// Curvature returns the ball's c as it is now.
func (m *Model) Curvature(ball Ball) (float64, error) {
	if ball.LearnedAs == "" {
		return cmp.Or(ball.Curvature, 1), nil
	}
	logarithm, err := m.Parameter(ball.LearnedAs)
	if err != nil {
		return 0, err
	}
	return min(max(math.Exp(float64(logarithm[0])), 1/curvatureLimit), curvatureLimit), nil
}

type (
	expr    = formula.Expr
	builder = formula.Builder
)

var rootOfExp = formula.New("root of curvature", func(b *builder) []expr {
	return []expr{b.Scalar().AtLeast(-math.Log(curvatureLimit)).AtMost(math.Log(curvatureLimit)).Times(0.5).Exp()}
})

// root returns √c, which the formulas call s.
func (b Ball) root(p *Pass) compute.Value {
	c := cmp.Or(b.Curvature, 1)
	compute.Require(c >= 1/curvatureLimit && c <= curvatureLimit,
		"the curvature is %v, and must lie between 1e-12 and 1e12", c)
	if b.LearnedAs == "" {
		return p.scalar(math.Sqrt(c))
	}
	return compute.Map(rootOfExp, p.learnedScalar(b.LearnedAs, math.Log(c)))[0]
}

const (
	// leastNorm keeps the direction of a zero vector finite. Its square fits in float32.
	leastNorm = 1e-12
	// mostNorm has a square that fits in float32.
	mostNorm = 1e18
	// mostRadius keeps a lifted point, of length sinh 30 = 5e12, well below mostNorm.
	mostRadius = 15
)

func norm(v expr) expr {
	return v.Dot(v).AtLeast(leastNorm * leastNorm).AtMost(mostNorm * mostNorm).Sqrt()
}

// sinhCosh works from eˣ − 1, so that sinh is accurate near 0.
func sinhCosh(x expr) (sinh, cosh expr) {
	grown := x.Expm1()
	shrunk := grown.Plus(1).Inverse()
	sinh = grown.Mul(shrunk).Add(grown).Times(0.5)
	return sinh, sinh.Add(shrunk)
}

// asinh is ln(1 + x + x²/(1 + √(1 + x²))), which is accurate near 0. It needs 0 ≤ x ≤ mostNorm.
func asinh(x expr) expr { return x.Add(x.Square().Div(x.Square().Plus(1).Sqrt().Plus(1))).Log1p() }

func signedAsinh(x expr) expr {
	x = x.AtLeast(-mostNorm).AtMost(mostNorm)
	size := x.Square().AtLeast(leastNorm * leastNorm).Sqrt()
	return x.Mul(asinh(size).Div(size))
}

// lifted is a point on the unit hyperboloid: (cosh 2r, sinh 2r · û) for r = s|u|.
// There the ball's operations are linear algebra, and none takes 1 − c|x|², which
// float32 rounds to 0 by r = 9.
type lifted struct{ t, S expr }

func radius(length, s expr) expr { return length.Mul(s).AtMost(mostRadius) }

func lift(u, s expr) lifted {
	length := norm(u)
	sinh, cosh := sinhCosh(radius(length, s).Times(2))
	return lifted{t: cosh, S: u.Mul(sinh.Div(length))}
}

// drop is the inverse of lift.
func drop(S, s expr) expr {
	length := norm(S)
	return S.Mul(asinh(length).Div(length.Mul(s.Times(2))))
}

// mobiusAdd returns the vector part of a ⊕ b.
func mobiusAdd(a, b lifted) expr { return a.S.Mul(a.S.Dot(b.S).Div(a.t.Plus(1)).Add(b.t)).Add(b.S) }

func liftedInput(b *builder) lifted { return lifted{t: b.Scalar(), S: b.Vector()} }

var liftRows = formula.New("lift", func(b *builder) []expr {
	x := lift(b.Vector(), b.Scalar())
	return []expr{x.t, x.S}
})

// liftedMatrix has a lifted point in each row. t is a column.
type liftedMatrix struct{ t, S compute.Value }

func liftMatrix(u, s compute.Value) liftedMatrix { return asLifted(compute.Map(liftRows, u, s)) }

// asLifted names the two outputs of a formula that gives t and S.
func asLifted(outputs []compute.Value) liftedMatrix {
	return liftedMatrix{t: outputs[0], S: outputs[1]}
}
