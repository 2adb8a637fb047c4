package nn

import (
	"math"

	"github.com/hyptool/hyptool/nn/internal/compute"
	"github.com/hyptool/hyptool/nn/internal/formula"
)

// Attention is the mean of x over each neighbourhood, weighted by the softmax of
// LeakyReLU(a·xᵢ + b·xⱼ) for the node i and each member j (Veličković et al., 2018, with one
// head). Name.attention_centre is a, and Name.attention_member is b. After a Linear, it is the
// flat limit of HypAttention.
type Attention struct{ Name string }

const (
	// leak is the slope of the LeakyReLU below 0.
	leak = 0.2
	// mostScore keeps a softmax within float32 without a pass for each neighbourhood's maximum.
	mostScore = 20
)

// attentionWeight is the numerator of the softmax.
func attentionWeight(ofCentre, ofMember expr) expr {
	score := ofCentre.Add(ofMember)
	return score.Max(score.Times(leak)).AtLeast(-mostScore).AtMost(mostScore).Exp()
}

var (
	attentionScores = formula.New("attention scores", func(b *builder) []expr {
		x := b.Vector()
		return []expr{x.Dot(b.Vector()), x.Dot(b.Vector())}
	})
	flatAttention = formula.New("attention", func(b *builder) []expr {
		return []expr{attentionWeight(b.Scalar(), b.Scalar())}
	})
)

// scoresOfEdges returns a·xᵢ and b·xⱼ for each member j of each neighbourhood i.
func scoresOfEdges(x Tensor, name string, hop *Neighborhood) (ofCentre, ofMember compute.Value) {
	p, u := x.pass, x.dense()
	vector := func(name string) compute.Value {
		return p.parameter(name, 1, u.Columns, weight, uniform(1/math.Sqrt(float64(u.Columns))))
	}
	scores := compute.Map(attentionScores, u, vector(name+".attention_centre"), vector(name+".attention_member"))
	edges := hop.matrix(p)
	return edges.AtRows(Own(x.with(scores[0]), hop).value), edges.AtColumns(scores[1])
}

// Apply applies the layer.
func (l Attention) Apply(x Tensor, hop *Neighborhood) Tensor {
	ofCentre, ofMember := scoresOfEdges(x, l.Name, hop)
	weights := compute.Map(flatAttention, ofCentre, ofMember)[0]
	edges := hop.matrix(x.pass)
	return x.with(compute.Map(quotient, edges.Variable(weights).Times(x.dense()), edges.SumRows(weights))[0])
}

// HypAttention is the aggregation of HGCN (Chami, Ying, Ré and Leskovec, "Hyperbolic Graph
// Convolutional Neural Networks", 2019): the weighted mean in each node's own tangent space,
//
//	expₓᵢ(Σⱼ wᵢⱼ logₓᵢ(xⱼ)),
//
// with the weights and parameters of Attention, of the tangent vectors at the origin. Their layer
// is a HypLinear and then this. It treats a point with √c·|u| > 7 as if it were at 7.
type HypAttention struct {
	Name string
	Ball Ball
}

// The layer is xᵢ ⊕ exp₀(Σⱼ wᵢⱼ log₀(−xᵢ ⊕ xⱼ)). In the unit ball, with γ² = 1/(1 − |x|²),
//
//	log₀(−x ⊕ y) = f(h) · (γ_y² (y − x) − h² x),
//	h² = γ_x² γ_y² |x − y|² = sinh²(d/2),  f(h) = asinh(h) / (h √(1 + h²)).
//
// So an edge needs one distance and some scalars, and the sum is a sparse product. Unlike the
// law of cosines, nothing here cancels for points that lie close together and far out.

// mostBallRadius leaves float32 coordinates some digits of their distance from the boundary.
const mostBallRadius = 7

// logFactor is f. Below the floor it is 1 in float32.
func logFactor(hSquared expr) expr {
	hSquared = hSquared.AtLeast(1e-10)
	h, root := hSquared.Sqrt(), hSquared.Plus(1).Sqrt()
	// This is asinh, with the root that is at hand.
	return h.Add(hSquared.Div(root.Plus(1))).Log1p().Div(h.Mul(root))
}

var intoUnitBall = formula.New("into the unit ball", func(b *builder) []expr {
	u, s := b.Vector(), b.Scalar()
	x := toBallAt(u, norm(u).Mul(s).AtMost(mostBallRadius))
	return []expr{u.Mul(x.ratio), x.gamma2}
})

// edgeLogarithm gives an edge's weight, and the factors of y and of −x in its weighted logarithm.
var edgeLogarithm = formula.New("attended logarithm", func(b *builder) []expr {
	w := attentionWeight(b.Scalar(), b.Scalar())
	squared, centreGamma2, memberGamma2 := b.Scalar(), b.Scalar(), b.Scalar()
	hSquared := squared.Mul(centreGamma2).Mul(memberGamma2)
	factor := w.Mul(logFactor(hSquared))
	return []expr{w, factor.Mul(memberGamma2), factor.Mul(memberGamma2.Add(hSquared))}
})

var moveCentre = formula.New("move the centre", func(b *builder) []expr {
	x, gamma2 := b.Vector(), b.Scalar()
	members, ofCentre, total, s := b.Vector(), b.Scalar(), b.Scalar(), b.Scalar()
	step := members.Sub(x.Mul(ofCentre)).Div(total)
	z := toBallAt(step, norm(step).AtMost(2*mostBallRadius))
	// x ⊕ z is the formula above, with −x for x.
	apart := step.Mul(z.ratio).Add(x)
	hSquared := apart.Dot(apart).Mul(gamma2).Mul(z.gamma2)
	factor := logFactor(hSquared).Div(s)
	return []expr{apart.Mul(factor.Mul(z.gamma2)).Add(x.Mul(factor.Mul(hSquared)))}
})

// Apply applies the layer.
func (l HypAttention) Apply(x Tensor, hop *Neighborhood) Tensor {
	ofCentre, ofMember := scoresOfEdges(x, l.Name, hop)
	edges, s := hop.matrix(x.pass), l.Ball.root(x.pass)
	inBall := compute.Map(intoUnitBall, x.dense(), s)
	points, gamma2 := inBall[0], inBall[1]
	centres, centreGamma2 := Own(x.with(points), hop).value, Own(x.with(gamma2), hop).value

	factors := compute.Map(edgeLogarithm, ofCentre, ofMember,
		edges.SquaredDistances(centres, points), edges.AtRows(centreGamma2), edges.AtColumns(gamma2))
	weights, ofMembers, ofCentres := factors[0], factors[1], factors[2]
	members := edges.Variable(ofMembers).Times(points)
	return x.with(compute.Map(moveCentre,
		centres, centreGamma2, members, edges.SumRows(ofCentres), edges.SumRows(weights), s)[0])
}
