package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"syscall"
	"time"

	"github.com/hyptool/hyptool/internal/system/lazy"
)

// temporaryIn returns a new name, which says what process made it. os.CreateTemp would
// make a private file, whatever the umask.
func temporaryIn(folder string) string {
	return filepath.Join(folder, fmt.Sprintf(".hyptool-%s-%d-%s.tmp", machine(), os.Getpid(), rand.Text()))
}

var temporaryName = lazy.Regexp(`^\.hyptool-(?:(\w+)-(\d+)-)?\w+\.tmp$`)

// machine tells apart the places in which a process ID has different meanings: hosts, and containers.
var machine = sync.OnceValue(func() string {
	host, _ := os.Hostname()
	namespace, _ := os.Readlink("/proc/self/ns/pid")
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(host+namespace)))
})

// tidied has the folders that this process has tidied. An experiment writes thousands of files into one.
var tidied sync.Map

func tidyOnce(folder string) {
	if _, isTidied := tidied.LoadOrStore(folder, true); !isTidied {
		Tidy(folder)
	}
}

// Tidy removes from a folder the temporary files and folders that kills have left. The
// first file that a process creates in a folder does so too.
func Tidy(folder string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		parts, path := temporaryName().FindStringSubmatch(entry.Name()), filepath.Join(folder, entry.Name())
		if parts == nil {
			continue
		}
		isLocal := parts[1] == machine()
		if isLocal && !isRunning(parts[2]) || !isLocal && isIdle(path) {
			_ = os.RemoveAll(path)
		}
	}
}

func isRunning(processID string) bool {
	id, _ := strconv.Atoi(processID)
	process, err := os.FindProcess(id)
	if err != nil {
		return false
	}
	defer process.Release() //nolint:errcheck // nothing is left to be done
	return !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}

// isIdle is for what another machine made, whose processes cannot be asked for. A temporary
// file exists only while it is being written, so an hour allows for any pause and clock.
func isIdle(path string) bool {
	const abandonedAfter = time.Hour
	errActive := errors.New("active")
	return filepath.WalkDir(path, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err == nil && time.Since(info.ModTime()) < abandonedAfter {
			return errActive
		}
		return err
	}) == nil
}
