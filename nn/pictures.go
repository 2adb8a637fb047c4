package nn

import (
	"github.com/hyptool/hyptool/nn/internal/compute"
	"github.com/hyptool/hyptool/nn/internal/device"
)

// Pictures are images of one size, with a byte for each channel of each pixel.
type Pictures struct {
	Size ImageSize
	// Pixels runs by picture, line, pixel and channel. It must not change while a pass uses it.
	Pixels []uint8
	// Means and Deviations have a value for each channel. A byte b gives (b/255 − mean)/deviation.
	Means, Deviations []float64
}

// View is a picture, perhaps moved and mirrored. Its pixel (y, x) is the picture's
// (y + Down, x + Right), with x mirrored first. Past the edge, the bytes are 0.
type View struct {
	Picture     int32
	Down, Right int32
	IsMirrored  bool
}

// FeedViews returns a batch with an image for each view. The pictures stay on the device,
// and only the views are read anew before each run.
func (p *Pass) FeedViews(pictures Pictures, views []View) Tensor {
	height, width, channels := pictures.Size.Height, pictures.Size.Width, len(pictures.Means)
	compute.Require(channels > 0 && len(pictures.Deviations) == channels,
		"pictures need a mean and a deviation for each channel")
	// The division keeps the product of the sizes from overflowing.
	holdsOne := height > 0 && width > 0 && height <= len(pictures.Pixels)/channels/width
	compute.Require(holdsOne && len(pictures.Pixels)%(height*width*channels) == 0,
		"%d bytes are not pictures that are %d high and %d wide, with %d channels",
		len(pictures.Pixels), height, width, channels)
	count := len(pictures.Pixels) / (height * width * channels)

	// levels has the value of each of the 256 bytes, for each channel.
	var levels []float32
	for channel, mean := range pictures.Means {
		for value := range 256 {
			levels = append(levels, float32((float64(value)/255-mean)/pictures.Deviations[channel]))
		}
	}
	numbers := make([]int32, device.ViewLength*len(views))
	stored := p.graph.NewInts(numbers)
	p.feeds = append(p.feeds, func() error {
		for i, view := range views {
			if err := checkRange("picture", []int32{view.Picture}, 0, count); err != nil {
				return err
			}
			var isMirrored int32
			if view.IsMirrored {
				isMirrored = 1
			}
			copy(numbers[device.ViewLength*i:], []int32{view.Picture, view.Down, view.Right, isMirrored})
		}
		return stored.Write(numbers)
	})
	crop := device.Crop{
		Images:   device.Images{Count: len(views), Height: height, Width: width, Channels: channels},
		Pictures: p.graph.NewBytes(pictures.Pixels),
		Views:    stored,
	}
	return Tensor{pass: p, value: compute.Crop(crop, p.Constant(256, levels).value)}
}
