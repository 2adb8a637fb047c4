//go:build !amd64 || purego

package pooling

func maximum[T Float](b band, out, in []T) { maximumGo(b, out, in) }

func route[T Float](b band, dIn, in, dOut []T) { routeGo(b, dIn, in, dOut) }
