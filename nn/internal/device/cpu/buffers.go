package cpu

import (
	"fmt"
	"unsafe"

	"github.com/dustin/go-humanize"

	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/system/hugepage"
	"github.com/hyptool/hyptool/nn/internal/device"
	"github.com/hyptool/hyptool/nn/internal/vector"
)

// allowance is the memory of a device's buffers, in bytes.
type allowance struct{ limit, used int64 }

// memory is an array that counts against an allowance.
type memory[T any] struct {
	values    []T
	allowance *allowance
}

func sizeOf[T any]() int64 { return int64(unsafe.Sizeof(*new(T))) }

func allocate[T any](n int, from *allowance) (memory[T], error) {
	if int64(n) > (from.limit-from.used)/sizeOf[T]() {
		return memory[T]{allowance: from}, fmt.Errorf("%w: the network needs more than the %s of Options.Memory",
			fault.ErrMemoryLimit, humanize.IBytes(uint64(from.limit)))
	}
	from.used += int64(n) * sizeOf[T]()
	return memory[T]{values: hugepage.Make[T](n), allowance: from}, nil
}

func (m *memory[T]) Free() {
	m.allowance.used -= int64(len(m.values)) * sizeOf[T]()
	m.values = nil
}

type floats[T vector.Float] struct{ memory[T] }

func (f *floats[T]) Write(values []float32) error {
	convert(f.values, values)
	return nil
}

func (f *floats[T]) Read(values []float32) error {
	convert(values, f.values)
	return nil
}

func convert[To, From vector.Float](to []To, from []From) {
	if same, isSame := any(&from).(*[]To); isSame {
		copy(to, *same)
		return
	}
	for i := range to {
		to[i] = To(from[i])
	}
}

// Values returns the memory of a buffer of a Device[T].
func Values[T vector.Float](buffer device.Floats) []T { return buffer.(*floats[T]).values }

type ints struct{ memory[int32] }

func (i *ints) Write(values []int32) error {
	copy(i.values, values)
	return nil
}

func intValues(buffer device.Ints) []int32 { return buffer.(*ints).values }

type borrowed []byte

func (borrowed) Free() {}
