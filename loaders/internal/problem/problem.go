// Package problem words what the readers tell the user: errors about content, and notices.
package problem

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
)

// Error says what is wrong with a file's content. It has the fields of loaders.InputError.
type Error struct {
	Line    int
	Problem string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Problem
	}
	return fmt.Sprintf("line %d: %s", e.Line, e.Problem)
}

// At returns an *Error for a line, or for the whole file if that is 0.
func At(line int, format string, args ...any) error {
	return &Error{line, fmt.Sprintf(format, args...)}
}

// FetchAgain is the remedy for a file that is damaged.
const FetchAgain = "fetch or save the file again"

// CutShort says what the end of the file came before.
func CutShort(line int, missing string) error {
	return At(line, "the file is cut short, before %s: %s", missing, FetchAgain)
}

// IsExplained reports whether an error is fit to return as it is.
func IsExplained(err error) bool {
	var (
		input *Error
		path  *fs.PathError
	)
	return errors.As(err, &input) || errors.As(err, &path) || errors.Is(err, context.Canceled) ||
		errors.Is(err, context.DeadlineExceeded)
}

// Damaged explains an error from a decompressor or an archive.
func Damaged(cause error) error {
	if cause == nil || IsExplained(cause) {
		return cause
	}
	return At(0, "the data is damaged or cut short (%v): %s", cause, FetchAgain)
}

// Notices say what a reader dropped, ignored or guessed.
type Notices []string

func (n *Notices) Notice(format string, args ...any) { *n = append(*n, fmt.Sprintf(format, args...)) }

// Count spells "1 row" and "2 rows".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// MostListed bounds the lists in messages.
const MostListed = 8

// AppendFew stops at as many names as a message lists.
func AppendFew(list []string, name string) []string {
	if len(list) >= MostListed {
		return list
	}
	return append(list, name)
}

// Few returns the start of a list, for a message.
func Few[T any](items []T) []T { return items[:min(len(items), MostListed)] }

// InFile adds the file's name to an error about its content.
func InFile(path string, err error) error {
	if _, hasPath := errors.AsType[*fs.PathError](err); hasPath {
		return err
	}
	if _, isContent := errors.AsType[*Error](err); isContent {
		return &fs.PathError{Op: "read", Path: path, Err: err}
	}
	return err
}

// NoticeIn adds more notices, each after its file's path.
func (n *Notices) NoticeIn(path string, more Notices) {
	for _, notice := range more {
		// One table may be read twice, for its features and for its labels.
		if told := path + ": " + notice; !slices.Contains(*n, told) {
			*n = append(*n, told)
		}
	}
}
