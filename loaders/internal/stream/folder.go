package stream

import (
	"archive/zip"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// TUIndicator returns the file that would make a TU data set of the edges in NAME_A.txt.
func TUIndicator(edges string) (name string, ok bool) {
	prefix, ok := strings.CutSuffix(strings.TrimSuffix(edges, ".gz"), "_A.txt")
	return prefix + "_graph_indicator.txt", ok
}

// isTUEdges reports whether a file has the name of a TU data set's edges, and the indicator beside it.
func isTUEdges(folder fs.FS, name string) bool {
	indicator, ok := TUIndicator(name)
	if !ok {
		return false
	}
	_, errPlain := fs.Stat(folder, indicator)
	_, errPacked := fs.Stat(folder, indicator+".gz")
	return errPlain == nil || errPacked == nil
}

// edgesInFolder returns the file of edges if name is the folder of one TU or OGB data set, and
// otherwise name. PyTorch Geometric and OGB keep the files in raw.
func edgesInFolder(name string) string {
	if info, err := os.Stat(name); err != nil || !info.IsDir() {
		return name
	}
	folder := os.DirFS(name)
	var found []string
	for _, pattern := range []string{"*", "raw/*"} {
		files, _ := fs.Glob(folder, pattern)
		for _, file := range files {
			if isTUEdges(folder, file) || isOGBEdges(folder, file) {
				found = append(found, file)
			}
		}
	}
	if len(found) != 1 {
		return name
	}
	return filepath.Join(name, found[0])
}

func isOGBEdges(folder fs.FS, name string) bool {
	if PlainName(name) != OGBEdges {
		return false
	}
	counts, _ := fs.Glob(folder, strings.TrimSuffix(name, filepath.Base(name))+"num-edge-list.csv*")
	return len(counts) > 0
}

// tuEdgesIn returns the edges if the archive holds one TU data set, and otherwise nil.
func tuEdgesIn(archive *zip.Reader) *zip.File {
	found := slices.DeleteFunc(slices.Clone(archive.File), func(file *zip.File) bool {
		return IsHidden(path.Base(file.Name)) || !isTUEdges(archive, file.Name)
	})
	if len(found) != 1 {
		return nil
	}
	return found[0]
}
