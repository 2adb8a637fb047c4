// Package pooling halves the height and the width of images, by the maximum or the
// mean of each window of 2×2 pixels.
//
// Images are matrices with a row for each pixel and a column for each channel. An odd
// last line or column is left out. As in package gemm, work is planned once, and the
// planned function overwrites its result and allocates nothing.
package pooling

import "github.com/hyptool/hyptool/internal/system/parallel"

//go:generate go run -C ../../../tools/assembly ./pooling -pkg pooling -out ../../nn/internal/pooling/kernels_amd64.s -stubs ../../nn/internal/pooling/kernels_amd64.go

// Float is the type of the elements. Only float32 has vector kernels.
type Float interface{ float32 | float64 }

// Shape describes the images before pooling. They are at least 2×2.
type Shape struct{ Count, Height, Width, Channels int }

// band is a row of windows: two lines of an image. Strides are in elements.
type band struct{ windows, pixel, line int }

// offsets returns where the pixels of a window lie, from the first.
func (b band) offsets() [4]int { return [4]int{0, b.pixel, b.line, b.line + b.pixel} }

// Max plans max pooling.
func Max[T Float](crew *parallel.Crew, s Shape, out, in []T) func() {
	return plan[T](crew, s, nil, func(b band, large, small int) { maximum(b, out[small:], in[large:]) })
}

// MaxGradient plans the gradient of Max. Of equal pixels, the first gets it all.
func MaxGradient[T Float](crew *parallel.Crew, s Shape, dIn, in, dOut []T) func() {
	return plan(crew, s, dIn, func(b band, large, small int) { route(b, dIn[large:], in[large:], dOut[small:]) })
}

// Mean plans average pooling.
func Mean[T Float](crew *parallel.Crew, s Shape, out, in []T) func() {
	return plan[T](crew, s, nil, func(b band, large, small int) { mean(b, out[small:], in[large:]) })
}

// MeanGradient plans the gradient of Mean.
func MeanGradient[T Float](crew *parallel.Crew, s Shape, dIn, dOut []T) func() {
	return plan(crew, s, dIn, func(b band, large, small int) { spread(b, dIn[large:], dOut[small:]) })
}

// plan visits every band, with its start before and after pooling. It gives the
// pixels outside all windows a gradient of zero, if there is a dIn.
func plan[T Float](crew *parallel.Crew, s Shape, dIn []T, visit func(b band, large, small int)) func() {
	// Some microseconds of work are worth handing to another thread.
	const taskElements = 1 << 14
	b := band{windows: s.Width / 2, pixel: s.Channels, line: s.Width * s.Channels}
	bands := s.Height / 2
	size := s.Height * b.line
	group := max(1, taskElements/size)
	hasRest := dIn != nil && (s.Height%2 == 1 || s.Width%2 == 1)
	body := func(task, _ int) {
		for image := task * group; image < min(s.Count, (task+1)*group); image++ {
			if hasRest {
				clear(dIn[image*size:][:size])
			}
			for i := range bands {
				visit(b, image*size+2*i*b.line, (image*bands+i)*b.windows*b.pixel)
			}
		}
	}
	return func() { crew.Run(parallel.Chunks(s.Count, group), body) }
}

// each visits every channel of every window, with its index before and after pooling.
func (b band) each(visit func(large, small int)) {
	for window := range b.windows {
		for channel := range b.pixel {
			visit(2*window*b.pixel+channel, window*b.pixel+channel)
		}
	}
}

// winner returns the index of the first largest element of the window at i.
func winner[T Float](b band, in []T, i int) int {
	best := i
	for _, offset := range b.offsets() {
		if in[i+offset] > in[best] {
			best = i + offset
		}
	}
	return best
}

func maximumGo[T Float](b band, out, in []T) {
	b.each(func(large, small int) { out[small] = in[winner(b, in, large)] })
}

func routeGo[T Float](b band, dIn, in, dOut []T) {
	clear(dIn[:2*b.line])
	b.each(func(large, small int) { dIn[winner(b, in, large)] = dOut[small] })
}

func mean[T Float](b band, out, in []T) {
	b.each(func(large, small int) {
		out[small] = (in[large] + in[large+b.pixel] + in[large+b.line] + in[large+b.line+b.pixel]) / 4
	})
}

func spread[T Float](b band, dIn, dOut []T) {
	b.each(func(large, small int) {
		for _, offset := range b.offsets() {
			dIn[large+offset] = dOut[small] / 4
		}
	})
}
