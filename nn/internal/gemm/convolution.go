package gemm

import (
	"github.com/hyptool/hyptool/internal/system/hugepage"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// side is the height and the width of a filter.
const side = 3

// Convolution describes a 3×3 convolution, with a border of zeros that keeps the
// size of the images. As is usual for networks, the filter is not mirrored. All
// fields are positive.
//
// Images are matrices with a row for each pixel and a column for each channel. A
// filter is a matrix with Out columns and a row for each of 3×3×In: y, x and channel.
type Convolution struct {
	Images, Height, Width int
	// In and Out count the channels.
	In, Out int
}

func (s Convolution) filterSize() int { return side * side * s.In * s.Out }

// Convolver plans convolutions. They share their scratch space, so only one may
// run at a time.
type Convolver[T Float] struct {
	crew              *parallel.Crew
	scratch, mirrored []T
}

// NewConvolver returns a Convolver whose plans run on the crew.
func NewConvolver[T Float](crew *parallel.Crew) *Convolver[T] { return &Convolver[T]{crew: crew} }

// reserve may move the space, so plans look it up each time that they run.
func reserve[T Float](space *[]T, size int) {
	if len(*space) < size {
		*space = hugepage.Make[T](size)
	}
}

// Forward returns a function that overwrites out with the convolution of in.
func (v *Convolver[T]) Forward(shape Convolution, out, in, filter []T) func() {
	return v.forward(shape, out, in, &filter)
}

func (v *Convolver[T]) forward(shape Convolution, out, in []T, filter *[]T) func() {
	if tile := winogradTile(shape); tile > 0 {
		return newWinograd(v, shape, tile).forward(out, in, filter)
	}
	return v.directForward(shape, out, in, filter)
}

// InputGradient returns a function that overwrites dIn with the gradient of the
// input, given that of the output.
func (v *Convolver[T]) InputGradient(shape Convolution, dIn, dOut, filter []T) func() {
	// It is itself a convolution, with the taps mirrored and the channels exchanged.
	reserve(&v.mirrored, shape.filterSize())
	back := shape
	back.In, back.Out = shape.Out, shape.In
	tapSize := shape.In * shape.Out
	bands := pieces(shape.In, panelWidth)
	mirror := func(task, _ int) {
		tap := task / bands
		i, rows := piece(task%bands, shape.In, panelWidth)
		from := filter[tap*tapSize+i*shape.Out:]
		to := v.mirrored[(side*side-1-tap)*tapSize+i:]
		transpose(to, from, shape.In, shape.Out, rows, shape.Out)
	}
	convolve := v.forward(back, dIn, dOut, &v.mirrored)
	return func() {
		v.crew.Run(side*side*bands, mirror)
		convolve()
	}
}

// FilterGradient returns a function that overwrites dFilter with the gradient of
// the filter, given that of the output.
func (v *Convolver[T]) FilterGradient(shape Convolution, dFilter, in, dOut []T) func() {
	if tile := winogradTile(shape); tile > 0 {
		return newWinograd(v, shape, tile).filterGradient(dFilter, in, dOut)
	}
	return v.directFilterGradient(shape, dFilter, in, dOut)
}
