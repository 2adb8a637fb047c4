package cpu

import (
	"github.com/hyptool/hyptool/nn/internal/device"
	"github.com/hyptool/hyptool/nn/internal/gemm"
	"github.com/hyptool/hyptool/nn/internal/pooling"
)

// planImageCall returns nil for a call that it does not know.
func (d *Device[T]) planImageCall(call device.Call) func() {
	switch c := call.(type) {
	case device.Convolution:
		return d.convolver.Forward(convolutionShape(c), Values[T](c.Out), Values[T](c.In), Values[T](c.Filter))
	case device.ConvolutionInputGradient:
		return d.convolver.InputGradient(convolutionShape(device.Convolution(c)), Values[T](c.In), Values[T](c.Out), Values[T](c.Filter))
	case device.ConvolutionFilterGradient:
		return d.convolver.FilterGradient(convolutionShape(device.Convolution(c)), Values[T](c.Filter), Values[T](c.In), Values[T](c.Out))
	case device.Pooling:
		if c.Mean {
			return pooling.Mean(d.crew, pooling.Shape(c.Images), Values[T](c.Out), Values[T](c.In))
		}
		return pooling.Max(d.crew, pooling.Shape(c.Images), Values[T](c.Out), Values[T](c.In))
	case device.PoolingGradient:
		if c.Mean {
			return pooling.MeanGradient(d.crew, pooling.Shape(c.Images), Values[T](c.Gradient), Values[T](c.Out))
		}
		return pooling.MaxGradient(d.crew, pooling.Shape(c.Images), Values[T](c.Gradient), Values[T](c.In), Values[T](c.Out))
	}
	return nil
}

func convolutionShape(c device.Convolution) gemm.Convolution {
	return gemm.Convolution{Images: c.Count, Height: c.Height, Width: c.Width, In: c.Channels, Out: c.OutChannels}
}
