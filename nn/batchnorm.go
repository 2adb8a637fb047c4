package nn

import (
	"github.com/hyptool/hyptool/nn/internal/compute"
	"github.com/hyptool/hyptool/nn/internal/formula"
)

const (
	// varianceFloor is added to a variance before dividing by its root. It and momentum are
	// PyTorch's defaults.
	varianceFloor = 1e-5
	// momentum is the share of a batch in the running statistics.
	momentum = 0.1
)

// statistics are those of a batch, or the running ones.
type statistics struct{ mean, variance compute.Value }

func (p *Pass) runningStatistics(name string, columns, variances int) statistics {
	return statistics{
		mean:     p.parameter(name+".running_mean", 1, columns, untrained, zeros),
		variance: p.parameter(name+".running_variance", 1, variances, untrained, filled(1)),
	}
}

var blend = formula.New("running statistic", func(b *builder) []expr {
	kept := b.Scalar().Times(1 - momentum)
	ofBatch, correction := b.Scalar(), b.Scalar()
	return []expr{kept.Add(ofBatch.Mul(correction).Times(momentum))}
})

// follow moves running statistics towards a batch's, whose variance is first multiplied by a correction.
func (p *Pass) follow(running, batch statistics, correction float64) {
	compute.Update(blend, running.mean, batch.mean, p.scalar(1))
	compute.Update(blend, running.variance, batch.variance, p.scalar(correction))
}

// BatchNorm is the batch normalisation of Ioffe and Szegedy (2015), of each column over
// all rows. It learns the vectors Name.gain and Name.bias, at first 1 and 0.
//
// Training uses the statistics of the batch, and moves Name.running_mean and
// Name.running_variance a tenth of the way to them. Evaluation uses those.
type BatchNorm struct{ Name string }

// Moments are taken about a pivot, the mean as a first pass finds it, so that nothing
// cancels. The result is the same for any pivot, so no gradient need pass through it.
var (
	wholeRow = formula.New("column sums", func(b *builder) []expr { return []expr{b.Vector()} })
	quotient = formula.New("quotient", func(b *builder) []expr { return []expr{b.Vector().Div(b.Scalar())} })

	moments = formula.New("moments", func(b *builder) []expr {
		offset := b.Vector().Sub(b.Vector())
		return []expr{offset, offset.Square()}
	})
	meanAndVariance = formula.New("mean and variance", func(b *builder) []expr {
		offsets, squares, pivot, count := b.Vector(), b.Vector(), b.Vector(), b.Scalar()
		offset := offsets.Div(count)
		return []expr{pivot.Add(offset), squares.Div(count).Sub(offset.Square())}
	})

	stretchOf = formula.New("gain over deviation", func(b *builder) []expr {
		gain, variance := b.Vector(), b.Vector()
		return []expr{gain.Div(variance.Plus(varianceFloor).Sqrt())}
	})
	// standardize is (x − mean)·stretch + bias.
	standardize = formula.New("batch norm", func(b *builder) []expr {
		return []expr{b.Vector().Sub(b.Vector()).Mul(b.Vector()).Add(b.Vector())}
	})
)

// Apply applies the layer.
func (l BatchNorm) Apply(x Tensor) Tensor {
	p, u := x.pass, x.dense()
	used := p.runningStatistics(l.Name, u.Columns, u.Columns)
	if p.training {
		count := p.scalar(float64(u.Rows))
		pivot := compute.Map(quotient, compute.Detach(compute.Sum(wholeRow, u)[0]), count)[0]
		found := compute.Map(meanAndVariance, append(compute.Sum(moments, u, pivot), pivot, count)...)
		batch := statistics{mean: found[0], variance: found[1]}
		// The running variance is the unbiased one.
		p.follow(used, batch, float64(u.Rows)/float64(max(u.Rows-1, 1)))
		used = batch
	}
	gain := p.parameter(l.Name+".gain", 1, u.Columns, weight, filled(1))
	stretch := compute.Map(stretchOf, gain, used.variance)[0]
	return x.with(compute.Map(standardize, u, used.mean, stretch, p.bias(l.Name+".bias", u.Columns))[0])
}
