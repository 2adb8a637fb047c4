// Package outfile writes a command's files: whole or not at all, and never over one that it
// reads or has written. docs/output.md has the rules.
package outfile

import (
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/hyptool/hyptool/cmd/hyptool/internal/console"
	"github.com/hyptool/hyptool/cmd/hyptool/internal/exit"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/render/display"
	"github.com/hyptool/hyptool/internal/system/atomicfile"
)

// Set is all the files of one run of a command.
type Set struct {
	Console *console.Console

	inputs  []string
	outputs []*File
}

// File is one to write. The methods of nil, which is a file that nobody asked for, do nothing.
type File struct {
	// Path is "-" for standard output.
	Path string

	set *Set
	// role is how the user named it, such as --output.
	role string
	// pending is nil for standard output.
	pending *atomicfile.File
}

// Reads declares inputs, before or after the outputs are created, and refuses one that is an output.
func (s *Set) Reads(paths ...string) error {
	for _, path := range paths {
		for _, output := range s.outputs {
			if isSamePath(path, output.Path) {
				return inUse(output.role, output.Path)
			}
		}
	}
	s.inputs = append(s.inputs, paths...)
	return nil
}

// Create finds out before the work starts whether a file can be written. A dash is standard output.
func (s *Set) Create(role, path string) (*File, error) {
	for _, input := range s.inputs {
		if isSamePath(input, path) {
			return nil, inUse(role, path)
		}
	}
	for _, output := range s.outputs {
		if output.Path == path || isSamePath(output.Path, path) {
			return nil, inUse(role, path)
		}
	}
	f := &File{Path: path, set: s, role: role}
	if path != "-" {
		// A reader of the notices that goes away must not cost the file.
		signal.Ignore(syscall.SIGPIPE)
		var err error
		f.pending, err = create(path)
		if err != nil {
			return nil, err
		}
	}
	s.outputs = append(s.outputs, f)
	return f, nil
}

// Discard drops every file that has not been committed.
func (s *Set) Discard() {
	for _, f := range s.outputs {
		if f.pending != nil {
			f.pending.Discard()
		}
	}
}

func inUse(role, path string) error {
	return exit.Usagef("%s is %s, which this command also uses: name another file", role, display.Text(path))
}

func create(path string) (*atomicfile.File, error) {
	// The shell's redirections are no part of the arguments, and replacing their files would lose them.
	switch {
	case isFileOf(os.Stdin, path):
		return nil, exit.Usagef("%s is the file to read, as standard input: name another to write", display.Text(path))
	case !atomicfile.IsStream(path) && (isFileOf(os.Stdout, path) || isFileOf(os.Stderr, path)):
		return nil, exit.Usagef("%s is also where this command's output is redirected: name another file", display.Text(path))
	}
	file, err := atomicfile.Create(path)
	if err != nil {
		return nil, exit.About(path, fault.Unusablef("cannot write it: %w", exit.WithoutPath(err)))
	}
	return file, nil
}

// Write fills the file and puts it in place.
func (f *File) Write(content func(io.Writer) error) error {
	if err := f.Fill(content); err != nil {
		return err
	}
	return f.Commit()
}

// Fill is the first half of Write, for files of which none may take its place before all are written.
func (f *File) Fill(content func(io.Writer) error) error {
	switch {
	case f == nil:
		return nil
	case f.pending == nil:
		return Failure(f.Path, content(console.Harmless(os.Stdout)))
	case f.pending.Stream() != nil:
		return Failure(f.Path, content(console.Harmless(f.pending.Stream())))
	}
	return Failure(f.Path, content(f.pending))
}

// Commit is the second half of Write.
func (f *File) Commit() error {
	if f == nil || f.pending == nil {
		return nil
	}
	return Failure(f.Path, f.pending.Commit())
}

// Failure explains an error in writing. A stop, and content that the format cannot hold,
// explain themselves.
func Failure(path string, err error) error {
	if exit.StatusOf(err) == exit.Failed {
		err = fmt.Errorf("cannot write it: %w", exit.WithoutPath(err))
	}
	return exit.About(path, err)
}

func isFileOf(stream *os.File, path string) bool {
	open, errOpen := stream.Stat()
	named, errNamed := os.Stat(path)
	return errOpen == nil && errNamed == nil && open.Mode().IsRegular() && os.SameFile(open, named)
}

// isSamePath sees through links, also where the file does not exist yet. Streams can be shared.
func isSamePath(a, b string) bool {
	if a == "" || a == "-" || b == "-" {
		return false
	}
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	if errFirst == nil && errSecond == nil {
		return first.Mode().IsRegular() && os.SameFile(first, second)
	}
	return resolve(a) == resolve(b)
}

func resolve(path string) string {
	folder, _ := filepath.Abs(filepath.Dir(path))
	if resolved, err := filepath.EvalSymlinks(folder); err == nil {
		folder = resolved
	}
	return filepath.Join(folder, filepath.Base(path))
}
