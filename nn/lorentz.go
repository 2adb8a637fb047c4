package nn

import (
	"math"

	"github.com/hyptool/hyptool/nn/internal/compute"
	"github.com/hyptool/hyptool/nn/internal/formula"
)

// LorentzLinear is the linear layer of Chen et al., "Fully Hyperbolic Neural Networks" (2022). It
// maps the hyperboloid to itself with no tangent space between: from all coordinates of a point, one
// affine map gives the direction of the result, and another its time, λ·sigmoid(·) + 1.1. Their graph
// layer is this and then LorentzCentroid, with ReLU and Dropout on the coordinates before it.
//
// A row y of its input and output is the point (√(1 + 4c|y|²), 2√c·y) of the unit hyperboloid.
// So y is the tangent vector near the origin, and FromHyperboloid gives that anywhere. The paper
// has c = 1; at any other c, y has the same length as there.
//
// The direction has the parameters Name.weight, Name.time_weight and Name.bias, and the time
// has the same under Name.gate. Name.log_scale is ln λ, at first ln 10 and not decayed.
type LorentzLinear struct {
	Name string
	Out  int
	Ball Ball
	// OfFeatures says that the input is no point and has no time. It may then be sparse.
	OfFeatures bool
}

// NormedLinear is the flat limit of LorentzLinear, with its parameters: a direction and a
// bounded length, from two affine maps.
type NormedLinear struct {
	Name       string
	Out        int
	OfFeatures bool
}

const (
	// leastTime and firstScale are those of the authors' code.
	leastTime, firstScale = 1.1, 10
	// leastDirection bounds the gradient where the affine map gives 0, as for a node without features.
	leastDirection = 1e-4
	// mostExponent keeps the sigmoid and λ well within float32.
	mostExponent = 20
)

func timeOf(y, s expr) expr {
	return y.Dot(y).Mul(s.Times(2).Square()).AtMost(mostNorm * mostNorm).Plus(1).Sqrt()
}

var (
	timeOfRow = formula.New("time", func(b *builder) []expr { return []expr{timeOf(b.Vector(), b.Scalar())} })

	addTime = formula.New("add the time", func(b *builder) []expr {
		sum, weights, t := b.Vector(), b.Vector(), b.Scalar()
		return []expr{weights.Mul(t).Add(sum)}
	})

	directionAndTime = formula.New("direction and time", func(b *builder) []expr {
		direction := b.Vector().Add(b.Vector())
		gate := b.Scalar().Add(b.Scalar())
		scale := b.Scalar().AtMost(mostExponent).Exp()
		t := scale.Div(gate.Times(-1).AtMost(mostExponent).Exp().Plus(1)).Plus(leastTime)
		length := t.Square().Plus(-1).Sqrt().Times(0.5)
		return []expr{direction.Mul(length.Div(norm(direction).AtLeast(leastDirection)))}
	})
)

// Apply applies the layer.
func (l LorentzLinear) Apply(x Tensor) Tensor {
	if l.OfFeatures {
		return normed(x, l.Name, l.Out, compute.Value{})
	}
	return normed(x, l.Name, l.Out, compute.Map(timeOfRow, x.dense(), l.Ball.root(x.pass))[0])
}

// Apply applies the layer.
func (l NormedLinear) Apply(x Tensor) Tensor {
	if l.OfFeatures {
		return normed(x, l.Name, l.Out, compute.Value{})
	}
	return normed(x, l.Name, l.Out, x.pass.scalar(1))
}

// normed is both layers. The times of the input need not exist.
func normed(x Tensor, name string, out int, times compute.Value) Tensor {
	p := x.pass
	affine := func(name string, out int) (product, bias compute.Value) {
		product = weighted(x, name, out).value
		if times.Exists() {
			product = compute.Map(addTime, product, p.bias(name+".time_weight", out), times)[0]
		}
		return product, p.bias(name+".bias", out)
	}
	direction, bias := affine(name, out)
	gate, gateBias := affine(name+".gate", 1)
	logScale := p.learnedScalar(name+".log_scale", math.Log(firstScale))
	return x.with(compute.Map(directionAndTime, direction, bias, gate, gateBias, logScale)[0])
}

var (
	ontoHyperboloid = formula.New("onto the hyperboloid", func(b *builder) []expr {
		y, s := b.Vector(), b.Scalar()
		return []expr{timeOf(y, s), y.Mul(s.Times(2))}
	})
	centroid = formula.New("centroid", func(b *builder) []expr {
		sum := pointSumInput(b)
		return []expr{sum.S.Div(sum.mass().Mul(b.Scalar().Times(2)))}
	})
	offHyperboloid = formula.New("from the hyperboloid", func(b *builder) []expr {
		y, s := b.Vector(), b.Scalar()
		length := norm(y).Mul(s.Times(2)).AtMost(mostNorm)
		return []expr{y.Mul(asinh(length).Div(length))}
	})
)

// LorentzCentroid returns the weighted centroid of each neighbourhood (Law et al., 2019), in the
// coordinates of LorentzLinear. Its flat limit is Mean.
func LorentzCentroid(x Tensor, hop *Neighborhood, ball Ball) Tensor {
	s := ball.root(x.pass)
	points := asLifted(compute.Map(ontoHyperboloid, x.dense(), s))
	return x.with(hop.sumOf(x.pass, points).apply(centroid, s))
}

// FromHyperboloid turns the coordinates of LorentzLinear into the tangent vectors of the other layers.
func FromHyperboloid(x Tensor, ball Ball) Tensor {
	return x.with(compute.Map(offHyperboloid, x.dense(), ball.root(x.pass))[0])
}
