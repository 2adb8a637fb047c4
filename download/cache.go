package download

import (
	"os"
	"path"
	"path/filepath"

	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/render/record"
	"github.com/hyptool/hyptool/internal/system/atomicfile"
)

// CacheVariable is the environment variable that DefaultCache heeds.
const CacheVariable = "HYPTOOL_CACHE"

// DefaultCache returns the folder that the command uses: the one that CacheVariable names, or
// else hyptool in the user's cache folder.
func DefaultCache() (string, error) {
	named := os.Getenv(CacheVariable)
	if named != "" {
		return named, nil
	}
	folder, err := os.UserCacheDir()
	if err != nil {
		return "", fault.Unusablef("there is no cache folder (%v): set %s", err, CacheVariable)
	}
	return filepath.Join(folder, "hyptool"), nil
}

// Entry is what a cache has of a set.
type Entry struct {
	Set
	// Downloaded says that all of the set is there, unchanged as far as can be told.
	Downloaded bool `json:"downloaded"`
	// Path is the set's folder. It is empty, and null in JSON, unless the set is downloaded.
	Path string `json:"path" record:"nullzero"`
}

// MarshalJSON gives what "hyptool datasets list --json" prints.
func (e Entry) MarshalJSON() ([]byte, error) { return record.JSON(e) }

// In looks for the set in a cache. It checks the checksums of plain files, and the sizes of those
// that came out of an archive.
func (s Set) In(cache string) Entry {
	if !s.isIn(cache) {
		return Entry{Set: s}
	}
	return Entry{Set: s, Downloaded: true, Path: s.folder(cache)}
}

func (s Set) folder(cache string) string { return filepath.Join(cache, s.Name) }

// keptFile is a file of a set's folder. What is not known of it is zero.
type keptFile struct {
	name, sha256 string
	bytes        int64
}

func (s Set) kept() (kept []keptFile) {
	for _, f := range s.files {
		if f.members == nil {
			kept = append(kept, keptFile{name: f.name, sha256: f.sha256})
		}
		for _, m := range f.members {
			kept = append(kept, keptFile{name: path.Base(m.path), bytes: m.bytes})
		}
	}
	return kept
}

func (s Set) isIn(cache string) bool {
	for _, f := range s.kept() {
		path := filepath.Join(s.folder(cache), f.name)
		info, err := os.Stat(path)
		if err != nil || f.bytes != 0 && info.Size() != f.bytes || f.sha256 != "" && checksum(path) != f.sha256 {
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
