// Package device is all that a network needs from a processor: buffers that stay on
// it, and lists of kernel calls that are recorded once and replayed.
//
// A call is plain data. A new device implements the calls of this package, and no
// model changes.
package device

// Device is used by one goroutine at a time.
type Device interface {
	// Name is "cpu" or names a card.
	Name() string
	// Kernels names the code that does the calls, which decides their rounding.
	Kernels() string
	// NewFloats and NewInts return zeros. If they do not fit, the error is fault.ErrMemoryLimit.
	NewFloats(n int) (Floats, error)
	NewInts(n int) (Ints, error)
	// NewBytes may keep the slice, which must not change.
	NewBytes(values []byte) (Bytes, error)
	Record(calls []Call) (Program, error)
	// Close also frees the buffers and programs.
	Close()
}

// Program makes its calls in order. The failure of a run may show only in the next Read.
type Program interface {
	Run() error
	Free()
}

// Floats holds a row-major matrix. Read and Write move the whole of it.
type Floats interface {
	Write(values []float32) error
	Read(values []float32) error
	Free()
}

// Ints holds positions or labels.
type Ints interface {
	Write(values []int32) error
	Free()
}

// Bytes holds constant data.
type Bytes interface{ Free() }

// Call is one of the structs of this package. Unless it says otherwise, it overwrites
// its outputs, which are none of its inputs. Its result is the same on every run.
type Call any
