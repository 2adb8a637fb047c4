//go:build !purego

package pooling

import "golang.org/x/sys/cpu"

const floatBytes = 4

// start returns the address of n elements, or nil if there is no kernel for them.
func start[T Float](elements []T, n int) *float32 {
	if first, isSingle := any(&elements[:n][0]).(*float32); isSingle && cpu.X86.HasAVX {
		return first
	}
	return nil
}

func maximum[T Float](b band, out, in []T) {
	to := start(out, b.windows*b.pixel)
	if to == nil {
		maximumGo(b, out, in)
		return
	}
	maximumAVX(to, start(in, 2*b.line), b.windows, b.pixel*floatBytes, b.line*floatBytes)
}

func route[T Float](b band, dIn, in, dOut []T) {
	to := start(dIn, 2*b.line)
	if to == nil {
		routeGo(b, dIn, in, dOut)
		return
	}
	gradients := start(dOut, b.windows*b.pixel)
	routeAVX(to, start(in, 2*b.line), gradients, b.windows, b.pixel*floatBytes, b.line*floatBytes)
}
