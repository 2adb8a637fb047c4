// Package fault has the two kinds of error that callers tell apart in every package: what
// the user must mend, and what needs more memory.
//
// A message that names an option uses its Go name, as in Options.Header, and joins a value
// to it with "=", as in Options.Header=yes. The command turns these into its flags.
package fault

import (
	"errors"
	"fmt"
)

var (
	// ErrUnusable says that the data, a stored file or an option cannot be used as it is.
	ErrUnusable = errors.New("unusable data")
	// ErrMemoryLimit says that the work does not fit in the memory that it may take.
	ErrMemoryLimit = errors.New("not enough memory")
)

// kindError has the message of its cause, and also matches its kind.
type kindError struct {
	kind, cause error
}

func (e kindError) Error() string   { return e.cause.Error() }
func (e kindError) Unwrap() []error { return []error{e.kind, e.cause} }

// Unusablef is fmt.Errorf for an error that is ErrUnusable.
func Unusablef(format string, args ...any) error {
	return kindError{kind: ErrUnusable, cause: fmt.Errorf(format, args...)}
}

// MemoryLimitf is fmt.Errorf for an error that is ErrMemoryLimit.
func MemoryLimitf(format string, args ...any) error {
	return kindError{kind: ErrMemoryLimit, cause: fmt.Errorf(format, args...)}
}
