package nn

import (
	"fmt"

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
	images := device.Images{Count: len(views), Height: pictures.Size.Height, Width: pictures.Size.Width, Channels: len(pictures.Means)}
	compute.Require(images.Channels > 0 && len(pictures.Deviations) == images.Channels, "pictures need a mean and a deviation for each channel")
	pixels := len(pictures.Pixels) / images.Channels
	compute.Require(images.Height > 0 && images.Width > 0 && images.Height <= pixels/images.Width && len(pictures.Pixels)%(images.Height*images.Width*images.Channels) == 0,
		"%d bytes are not pictures that are %d high and %d wide, with %d channels", len(pictures.Pixels), images.Height, images.Width, images.Channels)
	var levels []float32
	for channel, mean := range pictures.Means {
		for value := range 256 {
			levels = append(levels, float32((float64(value)/255-mean)/pictures.Deviations[channel]))
		}
	}
	numbers, count := make([]int32, 4*len(views)), pixels/(images.Height*images.Width)
	stored := p.graph.NewInts(numbers)
	p.feeds = append(p.feeds, func() error {
		for i, view := range views {
			if view.Picture < 0 || int(view.Picture) >= count {
				return fmt.Errorf("there is no picture %d: they are numbered from 0 to %d", view.Picture, count-1)
			}
			if numbers[4*i], numbers[4*i+1], numbers[4*i+2], numbers[4*i+3] = view.Picture, view.Down, view.Right, 0; view.IsMirrored {
				numbers[4*i+3] = 1
			}
		}
		return stored.Write(numbers)
	})
	return Tensor{pass: p, value: compute.Crop(images, p.graph.NewBytes(pictures.Pixels), stored, p.Constant(256, levels).value)}
}
