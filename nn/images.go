package nn

import (
	"github.com/hyptool/hyptool/nn/internal/compute"
	"github.com/hyptool/hyptool/nn/internal/formula"
)

// ImageSize says how to read a tensor as images. Its columns are the channels, and its
// rows the pixels: image by image, and in each, line by line.
type ImageSize struct{ Height, Width int }

// Pooled returns the size after pooling.
func (s ImageSize) Pooled() ImageSize { return ImageSize{Height: s.Height / 2, Width: s.Width / 2} }

// Conv is a 3×3 convolution that keeps the size of the images, by a border of zeros. It
// is also the Möbius convolution, exp₀ ∘ conv ∘ log₀ (Skliar, "Hyperbolic Convolutional
// Neural Networks", 2019, Definition 28). Follow it with a batch norm, or with a Bias or
// a MobiusBias.
//
// The parameter Name.weight, at first orthogonal, has Out columns and a row for each y, x
// and input channel.
type Conv struct {
	Name string
	Out  int
}

// Apply applies the layer.
func (l Conv) Apply(x Tensor, size ImageSize) Tensor {
	images := x.dense()
	filter := x.pass.parameter(l.Name+".weight", 9*images.Columns, l.Out, weight, orthogonal)
	return x.with(compute.Convolve(images, filter, size.Height, size.Width))
}

// MaxPool halves the height and the width: each channel keeps its maximum over a window
// of 2×2 pixels. An odd last line or column is left out. It is also its Möbius form.
func MaxPool(x Tensor, size ImageSize) Tensor {
	return x.with(compute.MaxPool(x.dense(), size.Height, size.Width))
}

// AveragePool is MaxPool with the mean of each window.
func AveragePool(x Tensor, size ImageSize) Tensor {
	return x.with(compute.MeanPool(x.dense(), size.Height, size.Width))
}

var midpointOfMean = formula.New("gyromidpoint of a window", func(b *builder) []expr {
	mean := liftedInput(b)
	return []expr{mean.S.Mul(midpointScale(mean, b.Constant(1), b.Scalar()))}
})

// HypAveragePool is MaxPool with the gyromidpoint of each window.
func HypAveragePool(x Tensor, size ImageSize, ball Ball) Tensor {
	u := x.dense()
	s := ball.root(x.pass)
	points := liftMatrix(u, s)
	mean := func(part compute.Value) compute.Value { return compute.MeanPool(part, size.Height, size.Width) }
	return x.with(compute.Map(midpointOfMean, mean(points.t), mean(points.S), s)[0])
}

// Flatten gives each image one row, with the channels of its pixels one after another.
func Flatten(x Tensor, size ImageSize) Tensor {
	images := x.dense()
	count := compute.ImagesIn(images, size.Height, size.Width).Count
	return x.with(images.Reshape(count, images.Size()/count))
}
