// Package loaders reads graphs, points, distances and data sets from files as people save
// them, and writes graphs and data sets. docs/input.md and docs/data.md give the rules.
//
// A misread file still gives a plausible δ. So a reader says what it dropped or ignored,
// and where a file is ambiguous it stops and names the option that settles it, as in
// Options.Header=yes.
package loaders

import (
	"context"
	"errors"
	"io"
	"io/fs"

	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

// InputError says what is wrong with a file's content, and what to do about it.
type InputError struct {
	// Line counts from 1. It is 0 if the problem is with the whole file.
	Line    int
	Problem string
}

func (e *InputError) Error() string { return (*problem.Error)(e).Error() }

// Is makes the error match the ErrUnusable of the other packages.
func (e *InputError) Is(target error) bool { return target == fault.ErrUnusable }

// exported turns the internal packages' error about content, alone or with its file's path,
// into an *InputError. Every error passes through it on its way out.
func exported(err error) error {
	bad, isContent := errors.AsType[*problem.Error](err)
	if !isContent {
		return err
	}
	if inFile, hasPath := errors.AsType[*fs.PathError](err); hasPath {
		return &fs.PathError{Op: inFile.Op, Path: inFile.Path, Err: (*InputError)(bad)}
	}
	return (*InputError)(bad)
}

// readStream checks the options, unpacks r, and reads what is inside.
func readStream[T any](ctx context.Context, r io.Reader, options Options, read stream.ContentReader[T]) (*T, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	result, err := stream.Read(ctx, r, stream.Options(options), read)
	return result, exported(err)
}

// readFile is readStream for the named file.
func readFile[T any](ctx context.Context, path string, options Options, read stream.ContentReader[T]) (*T, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	result, err := stream.ReadFile(ctx, path, stream.Options(options), read)
	return result, exported(err)
}
