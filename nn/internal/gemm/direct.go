package gemm

import (
	"cmp"
	"slices"
)

// The direct method reads images where they lie. It cuts them into the corners, the
// edges and the middle. All pixels of such a region have the same taps of the filter
// within the image, so no padding is stored or multiplied.

// stretch is a run of positions along the height or the width that have the same taps.
type stretch struct{ start, length, firstTap, taps int }

func stretches(size int) []stretch {
	if size == 1 {
		return []stretch{{start: 0, length: 1, firstTap: 1, taps: 1}}
	}
	all := []stretch{
		{start: 0, length: 1, firstTap: 1, taps: 2},
		{start: 1, length: size - 2, firstTap: 0, taps: side},
		{start: size - 1, length: 1, firstTap: 0, taps: 2},
	}
	return slices.DeleteFunc(all, func(s stretch) bool { return s.length == 0 })
}

// axis is a direction in a group of images; its stride is in pixels.
type axis struct{ length, stride int }

type region struct {
	y, x stretch
	// pixel is the region's first, and corner is the first pixel that its taps read.
	pixel, corner int
	// axes has the images, the height and the width, the longest first.
	axes [3]axis
}

// regions returns the regions of a group of images.
func (s Convolution) regions(images int) (all []region) {
	for _, y := range stretches(s.Height) {
		for _, x := range stretches(s.Width) {
			r := region{y: y, x: x, pixel: y.start*s.Width + x.start}
			r.corner = r.pixel + (y.firstTap-1)*s.Width + x.firstTap - 1
			r.axes = [3]axis{
				{length: x.length, stride: 1},
				{length: y.length, stride: s.Width},
				{length: images, stride: s.Height * s.Width},
			}
			slices.SortStableFunc(r.axes[:], func(a, b axis) int { return cmp.Compare(b.length, a.length) })
			all = append(all, r)
		}
	}
	return all
}

// groups cuts the images into groups of a size, and returns the regions of each.
func (s Convolution) groups(size int) [][]region {
	all := make([][]region, pieces(s.Images, size))
	for group := range all {
		first, images := piece(group, s.Images, size)
		all[group] = s.regions(images)
		for i := range all[group] {
			all[group][i].pixel += first * s.Height * s.Width
			all[group][i].corner += first * s.Height * s.Width
		}
	}
	return all
}

func (v *Convolver[T]) directForward(s Convolution, out, in []T, filter *[]T) func() {
	// A task takes a group of images that fits the cache.
	const groupPixels = 2048
	// An image has only one pixel in each corner, so it takes several to fill the rows of a kernel.
	const groupImages = 8
	groups := s.groups(min(pieces(groupPixels, s.Height*s.Width), groupImages))
	body := func(group, _ int) {
		for _, r := range groups[group] {
			along := r.axes[0]
			k := block{
				rows: along.length, columns: s.Out, depth: r.x.taps * s.In, runs: r.y.taps,
				cRow: along.stride * s.Out,
				aRow: along.stride * s.In, aStep: 1, aRun: s.Width * s.In,
				bStep: s.Out, bRun: side * s.In * s.Out,
			}
			taps := (*filter)[(r.y.firstTap*side+r.x.firstTap)*s.In*s.Out:]
			for i := range r.axes[2].length {
				for j := range r.axes[1].length {
					offset := i*r.axes[2].stride + j*r.axes[1].stride
					multiply(&k, out[(r.pixel+offset)*s.Out:], in[(r.corner+offset)*s.In:], taps)
				}
			}
		}
	}
	return func() { v.crew.Run(len(groups), body) }
}

func (v *Convolver[T]) directFilterGradient(s Convolution, dFilter, in, dOut []T) func() {
	// Each group of images has a gradient of its own, and a task computes a row of its taps. A group
	// has at least so many pixels, so that adding up the gradients costs little beside finding them.
	const groupPixels = 512
	groups := s.groups(max(pieces(groupPixels, s.Height*s.Width), pieces(s.Images, enoughTasks)))
	reserve(&v.scratch, len(groups)*s.filterSize())
	rowSize := s.filterSize() / side
	body := func(task, _ int) {
		y := task % side
		partial := v.scratch[task*rowSize:][:rowSize]
		clear(partial)
		for _, r := range groups[task/side] {
			if y < r.y.firstTap || y >= r.y.firstTap+r.y.taps {
				continue
			}
			step, run := r.axes[0], r.axes[1]
			k := block{
				rows: r.x.taps * s.In, columns: s.Out, depth: step.length, runs: run.length, cRow: s.Out, add: true,
				aRow: 1, aStep: step.stride * s.In, aRun: run.stride * s.In,
				bStep: step.stride * s.Out, bRun: run.stride * s.Out,
			}
			taps := partial[r.x.firstTap*s.In*s.Out:]
			corner := r.corner + (y-r.y.firstTap)*s.Width
			for i := range r.axes[2].length {
				offset := i * r.axes[2].stride
				multiply(&k, taps, in[(corner+offset)*s.In:], dOut[(r.pixel+offset)*s.Out:])
			}
		}
	}
	sum := planSum(v.crew, dFilter[:s.filterSize()], len(groups))
	return func() {
		v.crew.Run(len(groups)*side, body)
		sum(v.scratch)
	}
}
