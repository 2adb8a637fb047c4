package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Folder is a set of files being written.
type Folder struct {
	// Draft is the temporary folder to write them into.
	Draft string

	path    string
	isThere bool
}

// CreateFolder fails at once if path cannot be written. Missing parents are made.
func CreateFolder(path string) (*Folder, error) {
	f := &Folder{path: filepath.Clean(path)}
	parent := filepath.Dir(f.path)
	switch old, err := os.Stat(path); {
	case err == nil && !old.IsDir():
		return nil, &fs.PathError{Op: "write", Path: path, Err: errors.New("this is a file, not a folder")}
	case err == nil:
		// The folder itself must stay: it may be a mount point, or someone's working folder.
		parent, f.isThere = f.path, true
	case path == "" || !errors.Is(err, fs.ErrNotExist):
		return nil, named(path, err)
	}
	tidyOnce(parent)
	f.Draft = temporaryIn(parent)
	if err := os.MkdirAll(f.Draft, 0o777); err != nil {
		return nil, named(path, err)
	}
	return f, nil
}

// Commit puts the files in place: in one step if the folder is new. From a folder that
// was there, the files named go first, so that old and new are never mixed; and they
// come back if a step fails.
func (f *Folder) Commit(replaced ...string) error {
	defer f.Discard()
	if !f.isThere {
		return named(f.path, os.Rename(f.Draft, f.path))
	}
	written, err := os.ReadDir(f.Draft)
	if err != nil {
		return named(f.path, err)
	}
	var moves [][2]string
	for _, name := range replaced {
		if _, err := os.Lstat(filepath.Join(f.path, name)); err == nil {
			moves = append(moves, [2]string{filepath.Join(f.path, name), temporaryIn(f.Draft)})
		}
	}
	for _, file := range written {
		moves = append(moves, [2]string{filepath.Join(f.Draft, file.Name()), filepath.Join(f.path, file.Name())})
	}
	for done, move := range moves {
		if err := os.Rename(move[0], move[1]); err != nil {
			for done--; done >= 0; done-- {
				_ = os.Rename(moves[done][1], moves[done][0])
			}
			return named(f.path, err)
		}
	}
	return nil
}

// Discard drops what was written. It does nothing after Commit, so it can be deferred.
func (f *Folder) Discard() { _ = os.RemoveAll(f.Draft) }
