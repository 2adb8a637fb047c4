package cpu

import (
	"github.com/hyptool/hyptool/nn/internal/device"
	"github.com/hyptool/hyptool/nn/internal/gemm"
	"github.com/hyptool/hyptool/nn/internal/pooling"
	"github.com/hyptool/hyptool/nn/internal/vector"
)

func convolutionOf[T vector.Float](c device.Convolution) (shape gemm.Convolution, in, filter, out []T) {
	shape = gemm.Convolution{Images: c.Count, Height: c.Height, Width: c.Width, In: c.Channels, Out: c.OutChannels}
	return shape, Values[T](c.In), Values[T](c.Filter), Values[T](c.Out)
}

func (d *Device[T]) planPooling(c device.Pooling) func() {
	if c.Mean {
		return pooling.Mean(d.crew, pooling.Shape(c.Images), Values[T](c.Out), Values[T](c.In))
	}
	return pooling.Max(d.crew, pooling.Shape(c.Images), Values[T](c.Out), Values[T](c.In))
}

func (d *Device[T]) planPoolingGradient(c device.PoolingGradient) func() {
	dIn, dOut := Values[T](c.Gradient), Values[T](c.Out)
	if c.Mean {
		return pooling.MeanGradient(d.crew, pooling.Shape(c.Images), dIn, dOut)
	}
	return pooling.MaxGradient(d.crew, pooling.Shape(c.Images), dIn, Values[T](c.In), dOut)
}

func (d *Device[T]) planCrop(c device.Crop) func() {
	pictures, views := c.Pictures.(borrowed), intValues(c.Views)
	levels, out := Values[T](c.Levels), Values[T](c.Out)
	line := c.Width * c.Channels
	// The loop is not vectorised, so an element counts as four.
	return d.overRanges(c.Count*c.Height, 4*line, func(from, to int) {
		for row := from; row < to; row++ {
			view := views[device.ViewLength*(row/c.Height):]
			picture, down, right, isMirrored := int(view[0]), int(view[1]), int(view[2]), view[3] != 0
			// The source stays empty above and below the picture.
			var source []byte
			if y := row%c.Height + down; y >= 0 && y < c.Height {
				source = pictures[(picture*c.Height+y)*line:][:line]
			}
			first, step := right*c.Channels, c.Channels
			if isMirrored {
				first += line - c.Channels
				step = -step
			}
			target := out[row*line:][:line]
			for channel := range c.Channels {
				level := (*[256]T)(levels[256*channel:])
				at := first + channel
				for i := channel; i < len(target); i += c.Channels {
					var value byte
					if uint(at) < uint(len(source)) {
						value = source[at]
					}
					target[i] = level[value]
					at += step
				}
			}
		}
	})
}
