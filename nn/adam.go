package nn

import (
	"cmp"
	"math"

	"github.com/hyptool/hyptool/nn/internal/compute"
	"github.com/hyptool/hyptool/nn/internal/formula"
)

// Adam is the optimiser of Kingma and Ba (2015), with β₁ = 0.9, β₂ = 0.999 and ε = 1e-8.
type Adam struct {
	// LearningRate is 0.001 if 0.
	LearningRate float64
	// WeightDecay times a parameter is added to its gradient (L2, not AdamW).
	WeightDecay float64
	// Warmup is the number of steps over which the learning rate rises evenly from 0.
	Warmup int
}

const beta1, beta2, epsilon = 0.9, 0.999, 1e-8

// firstMoment names the running mean of the gradients in the state of training.
const firstMoment = "mean"

var adamStep = formula.New("Adam", func(b *builder) []expr {
	w, mean, square, g := b.Scalar(), b.Scalar(), b.Scalar(), b.Scalar()
	decay, rate, unbias := b.Scalar(), b.Scalar(), b.Scalar()
	g = w.Mul(decay).Add(g)
	// Unused weights and their moments would fade into subnormal numbers, below 1e-38, which are
	// slow. So a mean below tiny becomes 0, and the mean square stays above tiny.
	const tiny = 1e-30
	mean = mean.Times(beta1).Add(g.Times(1 - beta1))
	mean = mean.IfGreater(mean.Max(mean.Times(-1)), b.Constant(tiny))
	square = square.Times(beta2).Add(g.Times(1 - beta2).Mul(g).Plus(tiny))
	return []expr{mean.Div(square.Sqrt().Mul(unbias).Plus(epsilon)).Mul(rate).Add(w), mean, square}
})

// update adds a step down the gradient of the loss to the pass.
func (a Adam) update(p *Pass, loss compute.Value) {
	learningRate := cmp.Or(a.LearningRate, 1e-3)
	compute.Require(learningRate > 0 && learningRate <= math.MaxFloat32,
		"the learning rate is %v, and must be positive", learningRate)
	compute.Require(a.WeightDecay >= 0 && a.WeightDecay <= math.MaxFloat32,
		"the weight decay is %v, and must not be negative", a.WeightDecay)
	// These hold the corrections for the moments' start at 0. The rate is negative, to go downhill.
	rate, unbias := []float32{0}, []float32{0}
	p.feeds = append(p.feeds, func() error {
		steps := float64(p.model.state.Steps + 1)
		warmth := min(1, steps/float64(max(a.Warmup, 1)))
		rate[0] = float32(-learningRate * warmth / (1 - math.Pow(beta1, steps)))
		unbias[0] = float32(1 / math.Sqrt(1-math.Pow(beta2, steps)))
		return nil
	})
	fedRate, fedUnbias := p.Feed(1, rate).value, p.Feed(1, unbias).value
	decay := map[role]compute.Value{weight: p.scalar(a.WeightDecay), undecayed: p.scalar(0)}

	var trained []parameter
	var leaves []compute.Value
	for _, parameter := range p.parameters {
		if parameter.role != untrained {
			trained = append(trained, parameter)
			leaves = append(leaves, parameter.value)
		}
	}
	for i, gradient := range compute.Gradients(loss, leaves) {
		if gradient.Exists() {
			w := trained[i]
			mean, square := p.stateOf(firstMoment, w.name), p.stateOf("square", w.name)
			compute.Update(adamStep, w.value, mean, square, gradient, decay[w.role], fedRate, fedUnbias)
		}
	}
}
