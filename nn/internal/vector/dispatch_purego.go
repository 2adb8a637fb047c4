//go:build !amd64 || purego

package vector

func accelerated() []*Kernels[float32] { return nil }
