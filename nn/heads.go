package nn

import (
	"cmp"
	"math"

	"github.com/hyptool/hyptool/nn/internal/compute"
	"github.com/hyptool/hyptool/nn/internal/formula"
)

// HypMLR is hyperbolic multinomial logistic regression (Ganea, Bécigneul and Hofmann,
// 2018): a logit is the signed distance to a class's hyperplane, times twice the
// length of its normal. The Euclidean twin is Linear.
//
// Row k of Name.points, at first 0, is the tangent vector of a point on plane k.
// Row k of Name.normals is its normal, carried to the origin.
type HypMLR struct {
	Name    string
	Classes int
	Ball    Ball
}

// planes gives each class's plane on the hyperboloid, where S·normal = t·offset, and the scale of its logit.
var planes = formula.New("hyperplanes", func(b *builder) []expr {
	a, q, s := b.Vector(), b.Vector(), b.Scalar()
	point := lift(q, s)
	unit := a.Div(norm(a))
	offset := point.S.Dot(unit)
	return []expr{point.S.Mul(offset.Div(point.t.Plus(1))).Add(unit), offset, norm(a).Times(2).Div(s)}
})

var planeLogits = formula.New("hyperbolic logits", func(b *builder) []expr {
	products, t, offsets, scales := b.Vector(), b.Scalar(), b.Vector(), b.Vector()
	return []expr{signedAsinh(products.Sub(offsets.Mul(t))).Mul(scales)}
})

// Apply returns the logits.
func (l HypMLR) Apply(x Tensor) Tensor {
	p, u := x.pass, x.dense()
	s := l.Ball.root(p)
	a := p.parameter(l.Name+".normals", l.Classes, u.Columns, weight, uniform(1/math.Sqrt(float64(u.Columns))))
	q := p.parameter(l.Name+".points", l.Classes, u.Columns, weight, zeros)
	plane := compute.Map(planes, a, q, s)
	normals := plane[0]
	// Each class is a column of the logits, so its numbers are needed as rows.
	offsets := plane[1].Reshape(1, l.Classes)
	scales := plane[2].Reshape(1, l.Classes)
	points := liftMatrix(u, s)
	products := compute.ProductTransposed(points.S, normals)
	return x.with(compute.Map(planeLogits, products, points.t, offsets, scales)[0])
}

var squaredDistance = formula.New("squared distance", func(b *builder) []expr {
	difference := b.Vector().Sub(b.Vector())
	return []expr{difference.Dot(difference)}
})

// SquaredDistance returns a column with |x − y|² for each pair of rows.
func SquaredDistance(x, y Tensor) Tensor {
	return x.with(compute.Map(squaredDistance, x.dense(), y.dense())[0])
}

// hypSquaredDistance takes sinh(sd/2) as the length of a vector, since the law of cosines cancels:
//
//	sinh²(sd/2) = sinh²(r₁ − r₂) + sinh 2r₁ · sinh 2r₂ · |û − v̂|²/4
//	            = |k₁û − k₂v̂|²,  k₁ = sinh r₁ cosh r₂,  k₂ = sinh r₂ cosh r₁.
var hypSquaredDistance = formula.New("squared hyperbolic distance", func(b *builder) []expr {
	u, v, s := b.Vector(), b.Vector(), b.Scalar()
	sinhU, coshU := sinhCosh(radius(norm(u), s))
	sinhV, coshV := sinhCosh(radius(norm(v), s))
	chord := u.Mul(sinhU.Mul(coshV).Div(norm(u))).Sub(v.Mul(sinhV.Mul(coshU).Div(norm(v))))
	return []expr{asinh(norm(chord)).Times(2).Div(s).Square()}
})

// HypSquaredDistance returns a column with d(x, y)² for each pair of rows. As the
// curvature goes to 0, it goes to 4|x − y|².
func HypSquaredDistance(x, y Tensor, ball Ball) Tensor {
	return x.with(compute.Map(hypSquaredDistance, x.dense(), y.dense(), ball.root(x.pass))[0])
}

// FermiDirac turns squared distances into the logits (r − d²)/t of links (Krioukov et
// al., 2010, in the form of Chami et al., 2019). It learns Name.radius, r, and
// Name.log_temperature, ln t.
type FermiDirac struct {
	Name string
	// Radius and Temperature are the initial r and t: 2 and 1 if 0.
	Radius, Temperature float64
}

var fermiDirac = formula.New("Fermi–Dirac", func(b *builder) []expr {
	squared, r, logT := b.Scalar(), b.Scalar(), b.Scalar()
	return []expr{r.Sub(squared).Div(logT.Exp())}
})

// Apply returns the logits.
func (l FermiDirac) Apply(squaredDistances Tensor) Tensor {
	compute.Require(l.Temperature >= 0, "the temperature is %v, and must be positive", l.Temperature)
	p, squared := squaredDistances.pass, squaredDistances.dense()
	r := p.learnedScalar(l.Name+".radius", cmp.Or(l.Radius, 2))
	logT := p.learnedScalar(l.Name+".log_temperature", math.Log(cmp.Or(l.Temperature, 1)))
	return squaredDistances.with(compute.Elementwise(fermiDirac, squared, r, logT))
}

// InnerProduct gives the logits x·y + b of links (Kipf and Welling, "Variational Graph Auto-Encoders",
// 2016), with the parameter Name.bias, at first 0. Unlike a flat distance, it can put a hub near
// many nodes that are far from one another.
type InnerProduct struct{ Name string }

var innerProduct = formula.New("inner product", func(b *builder) []expr {
	return []expr{b.Vector().Dot(b.Vector()).Add(b.Scalar())}
})

// Apply returns a column with the logit of each pair of rows.
func (l InnerProduct) Apply(x, y Tensor) Tensor {
	return x.with(compute.Map(innerProduct, x.dense(), y.dense(), x.pass.learnedScalar(l.Name+".bias", 0))[0])
}
