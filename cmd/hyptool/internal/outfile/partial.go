package outfile

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/hyptool/hyptool/internal/render/display"
	"github.com/hyptool/hyptool/internal/system/atomicfile"
)

// A PartialTest reports whether a file is a partial result of ours, which another may replace.
type PartialTest func(path string) bool

// HasNoMark is the PartialTest of arrays and tables, which have no room for a mark.
func HasNoMark(string) bool { return false }

// PartialPath is the function of that name, and tells the user if the result goes beside the path.
func (s *Set) PartialPath(path string, isPartial PartialTest) string {
	beside := PartialPath(path, isPartial)
	if beside != path {
		s.Console.NoticeAbout(path, "it stays as it was, and the partial result is in "+display.Text(beside))
	}
	return beside
}

// PartialPath returns where a result goes that was cut short: to the path itself, unless that
// would replace anything but another partial result. Then it goes beside, as NAME.partial.EXT.
func PartialPath(path string, isPartial PartialTest) string {
	isFree := func(path string) bool {
		info, err := os.Stat(path)
		if err != nil || atomicfile.IsStream(path) {
			return true
		}
		return info.Mode().IsRegular() && (info.Size() == 0 || isPartial(path))
	}
	if isFree(path) {
		return path
	}
	ending := filepath.Ext(path)
	name := strings.TrimSuffix(path, ending)
	beside := name + ".partial" + ending
	for number := 2; !isFree(beside); number++ {
		beside = fmt.Sprint(name, ".partial-", number, ending)
	}
	return beside
}

// Divert makes the file that of a partial result.
func (f *File) Divert(isPartial PartialTest) error {
	if f == nil || f.pending == nil {
		return nil
	}
	beside := f.set.PartialPath(f.Path, isPartial)
	if beside == f.Path {
		return nil
	}
	pending, err := create(beside)
	if err != nil {
		return err
	}
	f.pending.Discard()
	f.Path, f.pending = beside, pending
	return nil
}
