package nn

import (
	"github.com/hyptool/hyptool/nn/internal/compute"
	"github.com/hyptool/hyptool/nn/internal/formula"
)

var (
	bothColumns = formula.New("totals", func(b *builder) []expr { return []expr{b.Scalar(), b.Scalar()} })
	meanOf      = formula.New("mean", func(b *builder) []expr { return []expr{b.Scalar().Div(b.Scalar().AtLeast(1))} })
)

// CrossEntropy is the mean of −ln softmax(logits)[label] over the rows. Rows with the
// label −1 are left out.
func CrossEntropy(logits Tensor, labels Indices) Tensor {
	x := logits.dense()
	compute.Require(len(labels.values) == x.Rows, "there are %d labels for %d rows", len(labels.values), x.Rows)
	stored := logits.pass.graph.NewInts(labels.values)
	labels.use(logits.pass, "class", -1, x.Columns, func() error { return stored.Write(labels.values) })
	losses, counted := compute.CrossEntropy(x, stored)
	return logits.with(compute.Map(meanOf, compute.Sum(bothColumns, losses, counted)...)[0])
}

// logistic is ln(1 + eˣ) − xy, in a form that cannot overflow, and a 1 to count the row.
var logistic = formula.New("logistic loss", func(b *builder) []expr {
	x, y := b.Scalar(), b.Scalar()
	positive := x.AtLeast(0)
	minusSize := x.Sub(positive.Times(2))
	return []expr{positive.Sub(x.Mul(y)).Add(minusSize.Exp().Log1p()), b.Constant(1)}
})

// BinaryCrossEntropy is the mean logistic loss of a column of logits, for a column of targets from 0 to 1.
func BinaryCrossEntropy(logits, targets Tensor) Tensor {
	return logits.with(compute.Map(meanOf, compute.Sum(logistic, logits.dense(), targets.dense())...)[0])
}
