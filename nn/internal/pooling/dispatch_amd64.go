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
	if to := start(out, b.windows*b.pixel); to != nil {
		maximumAVX(to, start(in, 2*b.line), b.windows, b.pixel*floatBytes, b.line*floatBytes)
	} else {
		maximumGo(b, out, in)
	}
}

func route[T Float](b band, dIn, in, dOut []T) {
	if to := start(dIn, 2*b.line); to != nil {
		routeAVX(to, start(in, 2*b.line), start(dOut, b.windows*b.pixel), b.windows, b.pixel*floatBytes, b.line*floatBytes)
	} else {
		routeGo(b, dIn, in, dOut)
	}
}
