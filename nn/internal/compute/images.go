package compute

import "github.com/hyptool/hyptool/nn/internal/device"

// ImagesIn describes x as images of a size, which must fit.
func ImagesIn(x Value, height, width int) device.Images {
	Require(height > 0 && width > 0 && height <= x.Rows/width && x.Rows%(height*width) == 0,
		"%d rows are not the pixels of images that are %d high and %d wide", x.Rows, height, width)
	return device.Images{Count: x.Rows / (height * width), Height: height, Width: width, Channels: x.Columns}
}

// Convolve is device.Convolution.
func Convolve(x, filter Value, height, width int) Value {
	images := ImagesIn(x, height, width)
	Require(filter.Rows == 9*x.Columns, "a %v filter does not fit %d channels", filter.Shape, x.Columns)
	operands := func(in, taps, out device.Floats) device.Convolution {
		return device.Convolution{Images: images, OutChannels: filter.Columns, In: in, Filter: taps, Out: out}
	}
	forward := func(in []device.Floats, out device.Floats) device.Call { return operands(in[0], in[1], out) }
	toInput := func(in []device.Floats, out device.Floats) device.Call {
		return device.ConvolutionInputGradient(operands(out, in[0], in[1]))
	}
	toFilter := func(in []device.Floats, out device.Floats) device.Call {
		return device.ConvolutionFilterGradient(operands(in[0], out, in[1]))
	}
	y := kernel("convolution", Shape{x.Rows, filter.Columns}, forward, x, filter)
	return y.withGradient(func(g Value) []Value {
		return []Value{
			kernel("convolution to input", x.Shape, toInput, filter, g),
			kernel("convolution to filter", filter.Shape, toFilter, x, g),
		}
	})
}

// MaxPool is device.Pooling, by the maximum.
func MaxPool(x Value, height, width int) Value { return pool(x, height, width, false) }

// MeanPool is device.Pooling, by the mean.
func MeanPool(x Value, height, width int) Value { return pool(x, height, width, true) }

func pool(x Value, height, width int, mean bool) Value {
	images := ImagesIn(x, height, width)
	Require(height > 1 && width > 1, "images that are %d high and %d wide are too small to pool", height, width)
	forward := func(in []device.Floats, out device.Floats) device.Call {
		return device.Pooling{Images: images, Mean: mean, In: in[0], Out: out}
	}
	backward := func(in []device.Floats, out device.Floats) device.Call {
		pooling := device.Pooling{Images: images, Mean: mean, In: in[0], Out: in[1]}
		return device.PoolingGradient{Pooling: pooling, Gradient: out}
	}
	y := kernel("pooling", Shape{images.Count * (height / 2) * (width / 2), x.Columns}, forward, x)
	return y.withGradient(func(g Value) []Value { return []Value{kernel("pooling to input", x.Shape, backward, x, g)} })
}

// Crop makes the call, with these levels.
func Crop(call device.Crop, levels Value) Value {
	shape := Shape{call.Count * call.Height * call.Width, call.Channels}
	return kernel("crop", shape, func(in []device.Floats, out device.Floats) device.Call {
		call.Levels, call.Out = in[0], out
		return call
	}, levels)
}
