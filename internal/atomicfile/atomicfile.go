// Package atomicfile writes a file or a folder whole or not at all: into a temporary
// one beside it, which takes its name at the end.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// File is a file being written. Writes are not buffered.
type File struct {
	file *os.File
	// path is as the caller gave it, and target is where its links lead.
	path, target string
	writeErr     error
	isDone       bool
}

// Create fails at once if path cannot be written. What is there stays until Commit,
// and then passes on its permissions. A device or pipe is written directly.
func Create(path string) (*File, error) {
	f := &File{path: path, target: path}
	old, err := os.Stat(path)
	switch {
	case err == nil:
		// Renaming would get around a read-only file's protection.
		if f.file, err = os.OpenFile(path, os.O_WRONLY, 0); err != nil {
			return nil, err
		}
		if !old.Mode().IsRegular() {
			f.target = ""
			return f, nil
		}
		f.file.Close()
		if f.target, err = filepath.EvalSymlinks(path); err != nil {
			return nil, err
		}
	case path == "" || !errors.Is(err, fs.ErrNotExist):
		return nil, named(f.path, err)
	}
	if f.file, err = os.OpenFile(temporaryIn(filepath.Dir(f.target)), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); err != nil {
		return nil, named(f.path, err)
	}
	if old != nil {
		// Some file systems have no permissions to set.
		_ = f.file.Chmod(old.Mode().Perm())
	}
	return f, nil
}

// WriteFile is Create, Write and Commit.
func WriteFile(path string, data []byte) error {
	file, err := Create(path)
	if err != nil {
		return err
	}
	// Commit reports a failed write.
	_, _ = file.Write(data)
	return file.Commit()
}

// temporaryIn returns a new name. os.CreateTemp would make a private file, whatever the umask.
func temporaryIn(folder string) string {
	return filepath.Join(folder, ".hyptool-"+rand.Text()+".tmp")
}

// named puts the caller's path in place of the temporary one.
func named(path string, err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		return &fs.PathError{Op: "write", Path: path, Err: cause}
	}
	return err
}

func (f *File) Write(data []byte) (int, error) {
	n, err := f.file.Write(data)
	if err != nil {
		f.writeErr = named(f.path, err)
	}
	return n, f.writeErr
}

// Commit puts the file in place. It fails if any write did.
func (f *File) Commit() error {
	defer f.Discard()
	if f.writeErr != nil {
		return f.writeErr
	}
	if f.target == "" {
		return named(f.path, f.file.Close())
	}
	err := f.file.Sync()
	if err == nil {
		err = f.file.Close()
	}
	if err == nil {
		err = os.Rename(f.file.Name(), f.target)
	}
	f.isDone = err == nil
	return named(f.path, err)
}

// Discard drops what was written. It does nothing after Commit, so it can be deferred.
func (f *File) Discard() {
	f.file.Close()
	if !f.isDone && f.target != "" {
		os.Remove(f.file.Name())
	}
	f.isDone = true
}
