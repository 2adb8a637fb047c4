package compute

import "github.com/hyptool/hyptool/nn/internal/device"

// ImagesIn describes x as images of a size, which must fit.
func ImagesIn(x Value, height, width int) device.Images {
	Require(height > 0 && width > 0 && height <= x.Rows/width && x.Rows%(height*width) == 0,
		"%d rows are not the pixels of images that are %d high and %d wide", x.Rows, height, width)
	return device.Images{Count: x.Rows / (height * width), Height: height, Width: width, Channels: x.Columns}
}

// kernel applies a call that has one output and no gradient.
func kernel(name string, output Shape, call func(in []device.Floats, out device.Floats) device.Call, inputs ...Value) Value {
	return inputs[0].Graph().Apply(Op{
		Name: name, Inputs: inputs, Outputs: []Shape{output},
		Call: func(in, out []device.Floats) device.Call { return call(in, out[0]) },
	})[0]
}

// withGradient sets how the gradient of v, the only output of its step, passes to the inputs.
func (v Value) withGradient(backward func(gradient Value) []Value) Value {
	v.slot.producer.Backward = func(_, gradients []Value, _ []bool) []Value { return backward(gradients[0]) }
	return v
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
	return kernel("convolution", Shape{x.Rows, filter.Columns}, forward, x, filter).withGradient(func(g Value) []Value {
		return []Value{kernel("convolution to input", x.Shape, toInput, filter, g), kernel("convolution to filter", filter.Shape, toFilter, x, g)}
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
		return device.PoolingGradient{Pooling: device.Pooling{Images: images, Mean: mean, In: in[0], Out: in[1]}, Gradient: out}
	}
	return kernel("pooling", Shape{images.Count * (height / 2) * (width / 2), x.Columns}, forward, x).withGradient(func(g Value) []Value {
		return []Value{kernel("pooling'", x.Shape, backward, x, g)}
	})
}

// Detach keeps gradients from passing through the step that made v, and returns v.
func Detach(v Value) Value {
	v.slot.producer.Backward = nil
	return v
}
