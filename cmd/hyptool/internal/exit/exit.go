// Package exit turns every error into its message and its exit status.
package exit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/hyptool/hyptool/internal/fault"
)

// Status is an exit status. As an error, it says that the user has been told why.
type Status int

// The statuses.
const (
	Done        Status = 0
	Failed      Status = 1
	BadInput    Status = 2
	Limit       Status = 3
	Interrupted Status = 130
)

// Help ends the help of every command.
const Help = `Exit status: 0 done; 1 failed; 2 bad usage or input; 3 stopped by a limit;
130 interrupted.`

func (s Status) Error() string { return fmt.Sprint("exit status ", int(s)) }

// Worse returns the status that a run with both should end with.
func (s Status) Worse(other Status) Status {
	precedence := []Status{Interrupted, Failed, BadInput, Limit, Done}
	return precedence[min(slices.Index(precedence, s), slices.Index(precedence, other))]
}

// StatusOf is the one mapping from errors to statuses.
func StatusOf(err error) Status {
	if told, ok := errors.AsType[Status](err); ok {
		return told
	}
	switch {
	case err == nil:
		return Done
	case errors.Is(err, context.Canceled):
		return Interrupted
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, fault.ErrMemoryLimit):
		return Limit
	case errors.Is(err, fault.ErrUnusable):
		return BadInput
	}
	return Failed
}

// Reason says what happened, without the subject. It is empty for nil.
func Reason(err error) string {
	if explained, ok := errors.AsType[explainedError](err); ok {
		return explained.reason
	}
	switch {
	case err == nil:
		return ""
	case errors.Is(err, context.Canceled):
		return "interrupted"
	case errors.Is(err, context.DeadlineExceeded):
		return "stopped by --timeout"
	}
	// A library may say what did not fit, or leave it at the bare error.
	if where, isBare := strings.CutSuffix(err.Error(), fault.ErrMemoryLimit.Error()); isBare {
		return where + "stopped by --memory"
	}
	return err.Error()
}

// explainedError has the status of its cause, and a reason of its own.
type explainedError struct {
	reason string
	cause  error
}

func (e explainedError) Error() string { return e.reason }
func (e explainedError) Unwrap() error { return e.cause }

// Explained gives an error a better Reason.
func Explained(err error, reason string) error { return explainedError{reason: reason, cause: err} }

// usageError is a mistake on the command line.
type usageError struct{ cause error }

func (e usageError) Error() string { return e.cause.Error() + " (see hyptool help)" }
func (e usageError) Unwrap() error { return fault.ErrUnusable }

// Usage marks an error as a mistake on the command line. Nil stays nil.
func Usage(err error) error {
	if err == nil || errors.As(err, new(usageError)) {
		return err
	}
	return usageError{err}
}

// Usagef is fmt.Errorf for a mistake on the command line.
func Usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// aboutError has a subject, such as a file, which its message does not repeat.
type aboutError struct {
	subject string
	cause   error
}

func (e aboutError) Error() string { return e.cause.Error() }
func (e aboutError) Unwrap() error { return e.cause }

// About gives an error a subject, unless it has one or is about the command line. Nil stays nil.
func About(subject string, err error) error {
	if err == nil || SubjectOf(err) != "" || errors.As(err, new(usageError)) {
		return err
	}
	return aboutError{subject: subject, cause: err}
}

// SubjectOf returns what About gave, or "".
func SubjectOf(err error) string {
	about, _ := errors.AsType[aboutError](err)
	return about.subject
}

// Unreadable is About for an error in reading a file. Unless a stop or a limit caused it, it is
// the user's to mend, whether the file is missing, locked or malformed.
func Unreadable(file string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && file != "-" {
		file = pathErr.Path
		if StatusOf(err) == BadInput {
			err = fault.Unusablef("%w", pathErr.Err)
		}
	}
	if StatusOf(err) == Failed {
		err = fault.Unusablef("%w", WithoutPath(err))
	}
	return About(file, err)
}

// WithoutPath strips an error of a file's name, for a message that has the name already.
func WithoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
