package nn

import (
	"slices"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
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
	if l.DivideByTotal {
		return Mean(messages, hop)
	}
	return x.with(hop.matrix(p).Times(messages.value))
}

// Mean returns the weighted mean of x over each neighbourhood.
func Mean(x Tensor, hop *Neighborhood) Tensor {
	sums := hop.matrix(x.pass).Times(x.dense())
	return x.with(compute.Map(quotient, sums, x.pass.Constant(1, hop.totals).value)[0])
}

// Own returns, for each neighbourhood, the row of x of the node at its centre. Added to a
// convolution, Own of a Projection gives the node a weight of its own, as in GraphSAGE
// (Hamilton, Ying and Leskovec, 2017).
func Own(x Tensor, hop *Neighborhood) Tensor {
	centres := hop.centres()
	rows, _ := x.Shape()
	compute.Require(rows == hop.inputs, "the neighbourhoods take %d rows, and are given %d", hop.inputs, rows)
	if slices.Equal(centres, adjacency.Identity(rows)) {
		return x
	}
	return Select(x, FixedIndices(centres))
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
	sum := pointSumInput(b)
	factor, alpha, s := b.Scalar(), b.Scalar(), b.Scalar()
	return []expr{sum.S.Mul(sum.midpointScale(s).Mul(factor).Mul(alpha))}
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
	sum := hop.sumOf(p, points)
	factor, alpha := p.scalar(1), p.scalar(1)
	if l.ScaleByTotal {
		factor = sum.total
	}
	if !l.FixedAlpha {
		alpha = p.learnedScalar(l.Name+".alpha", 1)
	}
	return x.with(sum.apply(scaledMidpoint, factor, alpha, s))
}
