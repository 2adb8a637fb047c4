package device

// Images describes a matrix with a column for each channel and a row for each pixel:
// image by image, and in each, line by line.
type Images struct{ Count, Height, Width, Channels int }

// Size returns the number of elements.
func (i Images) Size() int { return i.Count * i.Height * i.Width * i.Channels }

// Convolution is that of In with a 3×3 filter, which is not mirrored, and a border of
// zeros that keeps the size. Images describes In. Filter has OutChannels columns, and
// a row for each y, x and channel of In.
type Convolution struct {
	Images
	OutChannels     int
	In, Filter, Out Floats
}

// ConvolutionInputGradient overwrites In with its gradient, given Filter and the gradient of Out.
type ConvolutionInputGradient Convolution

// ConvolutionFilterGradient overwrites Filter with its gradient, given In and the gradient of Out.
type ConvolutionFilterGradient Convolution

// Pooling gives the maximum, or the mean, of each window of 2×2 pixels. The windows do
// not overlap, and leave out an odd last line or column. Images describes In.
type Pooling struct {
	Images
	Mean    bool
	In, Out Floats
}

// PoolingGradient gives the gradient of the input of a Pooling, whose Out here holds the
// gradient of its output. Of equal maxima, the first in the order of the rows gets it all.
type PoolingGradient struct {
	Pooling
	Gradient Floats
}
