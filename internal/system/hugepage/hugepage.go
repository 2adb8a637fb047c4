// Package hugepage allocates the large, randomly accessed arrays of the search.
package hugepage

import "unsafe"

const (
	cacheLine = 64
	pageBytes = 2 << 20
)

// Make returns n zero values, starting on a cache line. A large array asks for
// huge pages, which spare it most page faults and TLB misses. T must hold no
// pointers.
func Make[T any](n int) []T {
	var zero T
	size, align := n*int(unsafe.Sizeof(zero)), cacheLine
	if size >= 8*pageBytes {
		size, align = (size+pageBytes-1)/pageBytes*pageBytes, pageBytes
	}
	raw := make([]byte, size+align)
	raw = raw[-uintptr(unsafe.Pointer(&raw[0]))%uintptr(align):]
	if align == pageBytes {
		advise(raw[:size])
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&raw[0])), n)
}
