package atomicfile

import (
	"os"
	"path/filepath"
	"strconv"

	"github.com/hyptool/hyptool/internal/system/lazy"
)

// IsStream reports whether a path is a device, a pipe, or a name for one of this process's
// descriptors, as /dev/stdout is. What is written there cannot be replaced.
func IsStream(path string) bool {
	if _, isDescriptor := descriptorOf(path); isDescriptor {
		return true
	}
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

// openStream shares a descriptor's place in its file. Opening it anew would start at the
// beginning, over what the shell has put there.
func openStream(path string) (*os.File, error) {
	if number, isDescriptor := descriptorOf(path); isDescriptor {
		return duplicate(number, path)
	}
	return os.OpenFile(path, os.O_WRONLY, 0)
}

// descriptorFolder is where /dev/fd leads: to itself on macOS and BSD, and into /proc on Linux.
var descriptorFolder = lazy.Regexp(`^(/dev|/proc/\d+(/task/\d+)?)/fd$`)

// descriptorOf follows links one at a time, since the last would lead on to the descriptor's file.
func descriptorOf(path string) (number int, isDescriptor bool) {
	const mostLinks = 40 // as in Linux
	for range mostLinks {
		folder, err := filepath.EvalSymlinks(filepath.Dir(path))
		if err != nil {
			return 0, false
		}
		if descriptorFolder().MatchString(folder) {
			number, err := strconv.Atoi(filepath.Base(path))
			return number, err == nil && isSameFile(path, filepath.Join("/dev/fd", filepath.Base(path)))
		}
		next, err := os.Readlink(path)
		if err != nil {
			return 0, false
		}
		if !filepath.IsAbs(next) {
			next = filepath.Join(folder, next)
		}
		path = next
	}
	return 0, false
}
