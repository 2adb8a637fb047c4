package nn

import (
	"github.com/hyptool/hyptool/nn/internal/compute"
	"github.com/hyptool/hyptool/nn/internal/formula"
)

// GCNConv is the graph convolution of Kipf and Welling (2017): the weighted sum of
// x·W over a neighbourhood, with the parameter Name.weight. Follow it with a Bias for theirs.
type GCNConv struct {
	Name string
	Out  int
	// DivideByTotal takes the weighted mean, which is what a midpoint is in flat space.
	DivideByTotal bool
	// MessageBias sums x·W + b, with the parameter Name.message_bias.
	MessageBias bool
}

// Apply applies the layer.
func (l GCNConv) Apply(x Tensor, hop *Neighborhood) Tensor {
	p := x.pass
	messages := weighted(x, l.Name, l.Out)
	if l.MessageBias {
		messages = addBias(messages, l.Name+".message_bias")
	}
	sums := hop.matrix(p).Times(messages.value)
	if l.DivideByTotal {
		sums = compute.Map(quotient, sums, p.Constant(1, hop.totals).value)[0]
	}
	return x.with(sums)
}

// Gain multiplies by the parameter Name.alpha, at first 1 and not decayed. After a GCNConv,
// it is the α of a HypGCNConv.
type Gain struct{ Name string }

// Apply applies the layer.
func (l Gain) Apply(x Tensor) Tensor {
	return x.with(compute.Scale(x.dense(), x.pass.learnedScalar(l.Name+".alpha", 1)))
}

// HypGCNConv is α ⊗ the weighted gyromidpoint of W ⊗ x over a neighbourhood: Definition
// 30 of Skliar's "Hyperbolic Convolutional Neural Networks" (2019), with the weights
// outside the bracket of the midpoint's denominator. It has the parameters Name.weight
// and Name.alpha, at first 1 and not decayed. Follow it with a MobiusBias for a bias.
type HypGCNConv struct {
	Name string
	Out  int
	Ball Ball
	// ScaleByTotal multiplies α by the neighbourhood's total weight, which a midpoint
	// divides out. The layer then tends to GCNConv as the ball flattens.
	ScaleByTotal bool
	// FixedAlpha keeps α at 1.
	FixedAlpha bool
	// MessageBias takes the midpoint of (W ⊗ x) ⊕ exp₀(b), with the parameter Name.message_bias.
	MessageBias bool
}

var liftWithBias = formula.New("lift with Möbius bias", func(b *builder) []expr {
	S := mobiusAdd(lift(b.Vector(), b.Scalar()), liftedInput(b))
	return []expr{norm(S).Square().Plus(1).Sqrt(), S}
})

var scaledMidpoint = formula.New("gyromidpoint", func(b *builder) []expr {
	sum := liftedInput(b)
	total, factor, alpha, s := b.Scalar(), b.Scalar(), b.Scalar(), b.Scalar()
	hasNeighbors := b.Scalar()
	// A lone point is its own midpoint. Setting t to 0 makes midpointScale take its floor, which
	// gives exactly that, where t² − |S|² would round.
	sum.t = sum.t.Mul(hasNeighbors)
	return []expr{sum.S.Mul(midpointScale(sum, total, s).Mul(factor).Mul(alpha))}
})

// Apply applies the layer.
func (l HypGCNConv) Apply(x Tensor, hop *Neighborhood) Tensor {
	p := x.pass
	messages := weighted(x, l.Name, l.Out)
	s := l.Ball.root(p)
	var points liftedMatrix
	if l.MessageBias {
		points = asLifted(withBias(liftWithBias, messages, l.Name+".message_bias", l.Ball))
	} else {
		points = liftMatrix(messages.value, s)
	}
	weights := hop.matrix(p)
	sum := liftedMatrix{t: weights.Times(points.t), S: weights.Times(points.S)}
	total := p.Constant(1, hop.totals).value
	factor, alpha := p.scalar(1), p.scalar(1)
	if l.ScaleByTotal {
		factor = total
	}
	if !l.FixedAlpha {
		alpha = p.learnedScalar(l.Name+".alpha", 1)
	}
	return x.with(compute.Map(scaledMidpoint, sum.t, sum.S, total, factor, alpha, s, hop.hasNeighbors(p))[0])
}
