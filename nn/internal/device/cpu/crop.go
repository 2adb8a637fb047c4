package cpu

import "github.com/hyptool/hyptool/nn/internal/device"

func (d *Device[T]) planCrop(c device.Crop) func() {
	pictures, views, levels, out := c.Pictures.(borrowed), intValues(c.Views), Values[T](c.Levels), Values[T](c.Out)
	line := c.Width * c.Channels
	return d.overRanges(c.Count*c.Height, 4*line, func(from, to int) {
		for row := from; row < to; row++ {
			view, y := views[4*(row/c.Height):], row%c.Height
			var source []byte
			if y += int(view[1]); y >= 0 && y < c.Height {
				source = pictures[(int(view[0])*c.Height+y)*line:][:line]
			}
			first, step := int(view[2])*c.Channels, c.Channels
			if view[3] != 0 {
				first, step = first+line-c.Channels, -step
			}
			for channel := range c.Channels {
				level, target := (*[256]T)(levels[256*channel:]), out[row*line:][:line]
				for i, at := channel, first+channel; i < len(target); i, at = i+c.Channels, at+step {
					var value byte
					if uint(at) < uint(len(source)) {
						value = source[at]
					}
					target[i] = level[value]
				}
			}
		}
	})
}
