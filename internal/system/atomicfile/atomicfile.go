// Package atomicfile writes a file or a folder whole or not at all: into a temporary
// one beside it, which takes its name at the end.
package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// File is a file being written. Writes are not buffered.
type File struct {
	// file is the temporary one, which is made at the first write, or else a stream.
	file *os.File
	// path is as the caller gave it, and target is where its links lead. A stream has no target.
	path, target string
	old          fs.FileInfo
	writeErr     error
	isDone       bool
}

// Create fails at once if path cannot be written. What is there stays until Commit,
// and then passes on its permissions. A stream is written directly: see IsStream.
func Create(path string) (*File, error) {
	f := &File{path: path, target: path}
	if IsStream(path) {
		stream, err := openStream(path)
		return &File{path: path, file: stream}, err
	}
	old, err := os.Stat(path)
	switch {
	case err == nil:
		// Renaming would get around a read-only file's protection.
		probe, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return nil, err
		}
		probe.Close()
		f.old = old
		f.target, err = filepath.EvalSymlinks(path)
		if err != nil {
			return nil, err
		}
	case path == "" || !errors.Is(err, fs.ErrNotExist):
		return nil, named(path, err)
	}
	tidyOnce(filepath.Dir(f.target))
	// The work may take days before it writes, and a kill meanwhile should leave nothing.
	if err := f.open(); err != nil {
		return nil, err
	}
	f.removeTemporary()
	return f, nil
}

func (f *File) open() (err error) {
	if f.file != nil {
		return nil
	}
	f.file, err = os.OpenFile(temporaryIn(filepath.Dir(f.target)), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil && f.old != nil {
		// Some file systems have no permissions to set.
		_ = f.file.Chmod(f.old.Mode().Perm())
	}
	return named(f.path, err)
}

func (f *File) removeTemporary() {
	f.file.Close()
	os.Remove(f.file.Name())
	f.file = nil
}

// WriteFile is Create, Write and Commit.
func WriteFile(path string, data []byte) error { return write(path, data, (*File).Commit) }

// WriteNew is Create, Write and CommitNew.
func WriteNew(path string, data []byte) error { return write(path, data, (*File).CommitNew) }

func write(path string, data []byte, commit func(*File) error) error {
	file, err := Create(path)
	if err != nil {
		return err
	}
	// Committing reports a failed write.
	_, _ = file.Write(data)
	return commit(file)
}

// named puts the caller's path in place of the temporary one.
func named(path string, err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		return &fs.PathError{Op: "write", Path: path, Err: cause}
	}
	return err
}

func (f *File) Write(data []byte) (n int, err error) {
	if f.isDone {
		return 0, fs.ErrClosed
	}
	err = f.open()
	if err == nil {
		n, err = f.file.Write(data)
	}
	if err != nil {
		f.writeErr = named(f.path, err)
	}
	return n, f.writeErr
}

// Stream returns the open device, pipe or descriptor, or nil for an ordinary file.
func (f *File) Stream() *os.File {
	if f.target != "" {
		return nil
	}
	return f.file
}

// Commit puts the file in place. It fails if any write did.
func (f *File) Commit() error { return f.commit(os.Rename) }

// CommitNew is Commit, but fails with fs.ErrExist if the name is taken. Of any number of
// processes, on any machines, just one succeeds.
func (f *File) CommitNew() error { return f.commit(claim) }

func (f *File) commit(place func(temporary, target string) error) error {
	defer f.Discard()
	// An empty file has had no write yet.
	if _, err := f.Write(nil); err != nil {
		return err
	}
	if f.target == "" {
		return named(f.path, f.file.Close())
	}
	err := f.file.Sync()
	if err == nil {
		err = f.file.Close()
	}
	if err == nil {
		err = place(f.file.Name(), f.target)
	}
	return named(f.path, err)
}

// claim makes a hard link, which appears whole and only under a free name, on NFS too.
func claim(temporary, target string) error {
	err := os.Link(temporary, target)
	// If an NFS server's answer is lost, the repeated request fails on the link that the
	// first one made (see open(2), under O_EXCL).
	if err == nil || isSameFile(temporary, target) {
		return nil
	}
	if errors.Is(err, fs.ErrExist) {
		return err
	}
	// FAT and some network shares have no links. There the name is taken first, by an empty file.
	placeholder, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	placeholder.Close()
	return os.Rename(temporary, target)
}

func isSameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

// Discard drops what was written. It does nothing after Commit, so it can be deferred.
func (f *File) Discard() {
	f.isDone = true
	switch {
	case f.target == "":
		f.file.Close()
	case f.file != nil:
		f.removeTemporary()
	}
}
