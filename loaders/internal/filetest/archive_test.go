package filetest

import (
	"archive/tar"
	"archive/zip"
	"bytes"

	. "github.com/hyptool/hyptool/loaders"

	_ "embed"
	"io"
	"slices"
	"strings"
	"testing"
)

func TestNoCutOfAGzipFilePassesForWhole(t *testing.T) {
	whole := zipped(pathGraph(200))
	for end := 2; end < len(whole); end++ {
		if _, err := ReadGraph(t.Context(), strings.NewReader(whole[:end]), Options{}); err == nil {
			t.Errorf("the first %d of %d bytes were accepted", end, len(whole))
		}
	}
}

// zipFile takes names and contents in turn, as tarFile does.
func zipFile(files ...string) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for file := range slices.Chunk(files, 2) {
		w, _ := archive.Create(file[0])
		_, _ = io.WriteString(w, file[1])
	}
	_ = archive.Close()
	return out.String()
}

func tarFile(files ...string) string {
	var out bytes.Buffer
	archive := tar.NewWriter(&out)
	for file := range slices.Chunk(files, 2) {
		_ = archive.WriteHeader(&tar.Header{Name: file[0], Size: int64(len(file[1]))})
		_, _ = io.WriteString(archive, file[1])
	}
	_ = archive.Close()
	return out.String()
}

// konectDownload is a .tar.bz2 of x/README.x, x/meta.x and x/out.x. Go cannot write bzip2.
//
//go:embed testdata/konect.tar.bz2
var konectDownload string

func ogbFiles(nodes, edges string) string {
	return zipFile("raw/num-node-list.csv.gz", zipped(nodes), "raw/edge.csv.gz", zipped("0,1\n0,1\n1,2\n"), "raw/num-edge-list.csv.gz", zipped(edges))
}

var packedFiles = map[string]fileTest{
	"two gzip members":    {text: zipped("1 2\n") + zipped("2 3\n"), want: numbered},
	"misnamed":            {name: "a.gml.gz", text: "1,2\n2,3\n", format: "csv", want: numbered},
	"KONECT":              {text: konectDownload, format: "konect", want: numbered, notice: `"x/out.x"`},
	"Network Repository":  {name: "a.zip", text: zipFile("readme.html", "<html>", "a.edges", "1 2\n2 3\n", "__MACOSX/._a.edges", "\x00"), want: numbered, notice: `"a.edges"`},
	"SuiteSparse":         {text: zipped(tarFile("a/a_coord.mtx", "x", "a/a.mtx", patternBanner+"3 3 2\n2 1\n3 2\n")), want: numbered, notice: `"a/a.mtx"`},
	"OGB":                 {text: ogbFiles("4\n", "3\n"), want: "0~1|1~2|3", notice: "edge.csv.gz"},
	"OGB, several graphs": {text: ogbFiles("2\n4\n", "1\n2\n"), fault: "Options.Select=1", remedy: &Options{Select: "2"}, want: "0~1|1~2|3"},
	"OGB, cut":            {text: ogbFiles("4\n", "5\n"), fault: "promises 5 edges"},
	"two files":           {text: tarFile("a.csv", "8,9\n", "b.csv", "1,2\n2,3\n"), fault: "Options.Select", remedy: &Options{Select: "b.csv"}, want: numbered},
	"no data":             {text: zipFile("README", "1 2\n"), fault: "Options.Select"},
	"fault inside":        {text: zipFile("a.txt", "1 2\n2 3\n3\n"), fault: `line 3: in "a.txt"`},
	"cut gzip":            {text: zipped(pathGraph(5000))[:9000], fault: "cut short"},
	"cut bzip2":           {text: konectDownload[:len(konectDownload)-5], fault: "cut short"},
	"cut tar":             {text: tarFile("a.txt", pathGraph(500))[:1000], fault: "cut short"},
	"cut zip":             {text: zipFile("a.txt", "1 2\n")[:50], fault: "cut short"},
	"spreadsheet":         {text: zipFile("[Content_Types].xml", ""), fault: "save the sheet as"},
	"PyTorch":             {text: zipFile("a/data.pkl", ""), fault: "never loaded"},
	"pickle":              {text: "\x80\x04\x95", fault: "never loaded"},
	"xz":                  {text: "\xfd7zXZ\x00", fault: "cut short"},
	"web page":            {text: "\n<!DOCTYPE html>\n<html lang=en>\n", fault: "download the raw file"},
	"LFS pointer":         {text: "version https://git-lfs.github.com/spec/v1\noid sha256:1\nsize 9\n", fault: "git lfs pull"},
}

func TestPackedFiles(t *testing.T) { checkFiles(t, packedFiles) }

func TestOGBCountsInAFolder(t *testing.T) {
	folder := t.TempDir()
	save(t, folder, "num-node-list.csv.gz", zipped("3\n"))
	loaded, err := ReadGraphFile(t.Context(), save(t, folder, "edge.csv.gz", zipped("0,1\n")), Options{})
	if err != nil || describe(loaded.Graph) != "0~1|2" {
		t.Error(loaded, err)
	}
}
