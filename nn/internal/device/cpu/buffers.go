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

type number interface{ float32 | float64 | int32 }

// buffer holds elements of type T, and is read and written as elements of type Host.
type buffer[T, Host number] struct {
	values    []T
	allowance *allowance
}

func sizeOf[T number]() int64 { return int64(unsafe.Sizeof(T(0))) }

func allocate[T, Host number](n int, from *allowance) (*buffer[T, Host], error) {
	if int64(n) > (from.limit-from.used)/sizeOf[T]() {
		return nil, fmt.Errorf("%w: the network needs more than the %s of Options.Memory",
			fault.ErrMemoryLimit, humanize.IBytes(uint64(from.limit)))
	}
	from.used += int64(n) * sizeOf[T]()
	return &buffer[T, Host]{values: hugepage.Make[T](n), allowance: from}, nil
}

func (b *buffer[T, Host]) Free() {
	b.allowance.used -= int64(len(b.values)) * sizeOf[T]()
	b.values = nil
}

func (b *buffer[T, Host]) Write(values []Host) error {
	convert(b.values, values)
	return nil
}

func (b *buffer[T, Host]) Read(values []Host) error {
	convert(values, b.values)
	return nil
}

func convert[To, From number](to []To, from []From) {
	if same, isSame := any(&from).(*[]To); isSame {
		copy(to, *same)
		return
	}
	for i := range to {
		to[i] = To(from[i])
	}
}

// Values returns the memory of a buffer of a Device[T].
func Values[T vector.Float](of device.Floats) []T { return of.(*buffer[T, float32]).values }

func intValues(of device.Ints) []int32 { return of.(*buffer[int32, int32]).values }

type borrowed []byte

func (borrowed) Free() {}
