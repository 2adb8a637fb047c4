// Package hugepage allocates the large, randomly accessed arrays of the search.
package hugepage

import (
	"strings"
	"unsafe"
)

const (
	cacheLine = 64
	pageBytes = 2 << 20
)

// Make returns n zero values, starting on a cache line. A large array asks for
// huge pages, which spare it most page faults and TLB misses. T must hold no
// pointers.
func Make[T any](n int) []T {
	return allocate[T](n, func(size int) []byte { return make([]byte, size) })
}

// MakeArbitrary is Make for an array that is written before it is read. Its values are arbitrary,
// which spares one thread from clearing all of it while the others wait.
func MakeArbitrary[T any](n int) []T {
	return allocate[T](n, func(size int) []byte {
		// A Builder is the one way to ask the runtime for memory that it has not cleared.
		var b strings.Builder
		b.Grow(size)
		b.WriteByte(0)
		return unsafe.Slice(unsafe.StringData(b.String()), size)
	})
}

func allocate[T any](n int, newBytes func(size int) []byte) []T {
	var zero T
	size, align := n*int(unsafe.Sizeof(zero)), cacheLine
	if size >= 8*pageBytes {
		size, align = (size+pageBytes-1)/pageBytes*pageBytes, pageBytes
	}
	raw := newBytes(size + align)
	raw = raw[-uintptr(unsafe.Pointer(&raw[0]))%uintptr(align):]
	if align == pageBytes {
		Advise(raw[:size])
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&raw[0])), n)
}
