// Package device is all that a network needs from a processor: buffers that stay on
// it, and lists of kernel calls that are recorded once and replayed.
//
// A call is plain data. A new device implements the calls of this package, and no
// model changes.
package device

import "errors"

// ErrOutOfMemory says that a buffer does not fit.
var ErrOutOfMemory = errors.New("not enough memory")

// Device is used by one goroutine at a time.
type Device interface {
	// Name is "cpu" or names a card.
	Name() string
	// NewFloats and NewInts return zeros.
	NewFloats(n int) (Floats, error)
	NewInts(n int) (Ints, error)
	// Record returns a function that makes the calls in order, and allocates nothing.
	Record(calls []Call) (replay func() error, err error)
	Close()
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

// Call is one of the structs of this package. Unless it says otherwise, it overwrites
// its outputs, which are none of its inputs. Its result is the same on every run.
type Call any
