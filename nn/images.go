package nn

import "github.com/hyptool/hyptool/nn/internal/compute"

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

// HypAveragePool is MaxPool with the gyromidpoint of each window.
func HypAveragePool(x Tensor, size ImageSize, ball Ball) Tensor {
	p, u := x.pass, x.dense()
	s := ball.root(p)
	sum := windows(compute.ImagesIn(u, size.Height, size.Width).Count, size).sumOf(p, liftMatrix(u, s))
	return x.with(sum.apply(scaledMidpoint, p.scalar(1), p.scalar(1), s))
}

// windows gives each pooled pixel of so many images its four, as a neighbourhood.
func windows(images int, size ImageSize) *Neighborhood {
	pooled := size.Pooled()
	compute.Require(pooled.Height > 0 && pooled.Width > 0, "images of %d×%d are too small to pool", size.Height, size.Width)
	h := &Neighborhood{inputs: images * size.Height * size.Width, offsets: []int32{0}}
	for image := range images {
		for pixel := range pooled.Height * pooled.Width {
			y, x := pixel/pooled.Width*2, pixel%pooled.Width*2
			top := int32((image*size.Height+y)*size.Width + x)
			bottom := top + int32(size.Width)
			h.indices = append(h.indices, top, top+1, bottom, bottom+1)
			h.weights = append(h.weights, 0.25, 0.25, 0.25, 0.25)
			h.offsets = append(h.offsets, int32(len(h.indices)))
			h.totals = append(h.totals, 1)
		}
	}
	return h
}

// Flatten gives each image one row, with the channels of its pixels one after another.
func Flatten(x Tensor, size ImageSize) Tensor {
	images := x.dense()
	count := compute.ImagesIn(images, size.Height, size.Width).Count
	return x.with(images.Reshape(count, images.Size()/count))
}
