package download

import (
	"os"
	"path"
	"path/filepath"

	"github.com/hyptool/hyptool/internal/system/atomicfile"
)

// Folder is where the set is, or would be, in a cache.
func (s Set) Folder(cache string) string { return filepath.Join(cache, s.Name) }

// kept lists the files of the set's folder, with what is known of each.
func (s Set) kept() (names []string, sums map[string]string, sizes map[string]int64) {
	sums, sizes = map[string]string{}, map[string]int64{}
	for _, f := range s.files {
		if f.members == nil {
			names, sums[f.name] = append(names, f.name), f.sha256
		}
		for _, m := range f.members {
			names, sizes[path.Base(m.path)] = append(names, path.Base(m.path)), m.bytes
		}
	}
	return names, sums, sizes
}

// IsIn reports whether the cache has all of the set, unchanged as far as can be told.
func (s Set) IsIn(cache string) bool {
	names, sums, sizes := s.kept()
	for _, name := range names {
		path := filepath.Join(s.Folder(cache), name)
		info, err := os.Stat(path)
		if err != nil || sizes[name] != 0 && info.Size() != sizes[name] || sums[name] != "" && checksum(path) != sums[name] {
			return false
		}
	}
	return true
}

// checksum is empty if the file cannot be read.
func checksum(path string) string {
	sum, err := atomicfile.Checksum(path)
	if err != nil {
		return ""
	}
	return sum
}
