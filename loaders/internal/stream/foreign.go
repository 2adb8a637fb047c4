package stream

import (
	"bytes"

	"github.com/hyptool/hyptool/loaders/internal/problem"
)

// foreignBytes are the magic numbers of files that are often taken for data, or
// that hold it in a way that we do not read.
var foreignBytes = [...]struct{ magic, problem string }{
	{"\x04\x22\x4d\x18", "LZ4 data: unpack it first, as in lz4 -dc FILE | hyptool delta -"},
	{"\x5d\x00\x00", "LZMA data: unpack it first, as in xz -dc FILE | hyptool delta -"},
	{"7z\xbc\xaf\x27\x1c", "a 7-Zip archive: unpack it first"},
	{"Rar!\x1a\x07", "a RAR archive: unpack it first"},
	{"\xd0\xcf\x11\xe0", "an office document that is old or has a password, such as .xls: save it as .xlsx or CSV"},
	{"ARROW1\x00", "an Arrow or Feather file: save the table as Parquet or CSV"},
	{"\x89HDF\r\n", "an HDF5 file: save the array with numpy.save"},
	{"MATLAB 5.0 MAT", matlab},
	{"MATLAB 7.3 MAT", matlab},
	{"\x80\x02", pickled},
	{"\x80\x03", pickled},
	{"\x80\x04", pickled},
	{"\x80\x05", pickled},
	{"%PDF-", "a PDF document: download the data itself"},
}

const (
	matlab  = "a MATLAB file: save it as CSV, or with scipy.sparse.save_npz"
	pickled = "a Python pickle, which is never loaded: save it with numpy.save, or as an edge list"
	WebPage = "this is a web page, not the data itself: download the raw file"
)

func (s Source) refuseForeignBytes() error {
	for _, foreign := range foreignBytes {
		if s.HasAt(0, foreign.magic) {
			return problem.At(0, "this is %s", foreign.problem)
		}
	}
	return nil
}

// RefuseForeignText recognises what a failed download leaves.
func RefuseForeignText(t Text) error {
	start := bytes.TrimSpace(t.Head)
	if HasPrefixFold(start, "version https://git-lfs") {
		return problem.At(0, "this is a Git LFS pointer, not the data itself: run git lfs pull, or download the raw file")
	}
	for _, prefix := range [...]string{"<!doctype html", "<html", "<head>", "404: Not Found", "404 Not Found"} {
		if HasPrefixFold(start, prefix) {
			return problem.At(0, WebPage)
		}
	}
	return nil
}

// DataText is text for files that no option can declare to be data.
func (s Source) DataText() (Text, error) {
	t, err := s.Text()
	if err == nil {
		err = RefuseForeignText(t)
	}
	return t, err
}
