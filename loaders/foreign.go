package loaders

import "bytes"

// foreignBytes are the magic numbers of files that are often taken for data, or
// that hold it in a way that we do not read.
var foreignBytes = [...]struct{ magic, problem string }{
	{"\xfd7zXZ\x00", "xz data: unpack it first, as in xz -dc FILE | hyptool delta -"},
	{"\x28\xb5\x2f\xfd", "Zstandard data: unpack it first, as in zstd -dc FILE | hyptool delta -"},
	{"7z\xbc\xaf\x27\x1c", "a 7-Zip archive: unpack it first"},
	{"Rar!\x1a\x07", "a RAR archive: unpack it first"},
	{"\xd0\xcf\x11\xe0", "a spreadsheet or another office document: save the sheet as CSV"},
	{"PAR1\x15", "a Parquet file: save the table as CSV"},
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
	webPage = "this is a web page, not the data itself: download the raw file"
)

func (s source) refuseForeignBytes() error {
	for _, foreign := range foreignBytes {
		if s.hasAt(0, foreign.magic) {
			return errorAt(0, "this is %s", foreign.problem)
		}
	}
	return nil
}

// refuseForeignText recognises what a failed download leaves.
func refuseForeignText(t text) error {
	start := bytes.TrimSpace(t.head)
	if hasPrefixFold(start, "version https://git-lfs") {
		return errorAt(0, "this is a Git LFS pointer, not the data itself: run git lfs pull, or download the raw file")
	}
	for _, prefix := range [...]string{"<!doctype html", "<html", "<head>", "404: Not Found", "404 Not Found"} {
		if hasPrefixFold(start, prefix) {
			return errorAt(0, webPage)
		}
	}
	return nil
}

// dataText is text for files that no option can declare to be data.
func (s source) dataText() (text, error) {
	t, err := s.text()
	if err == nil {
		err = refuseForeignText(t)
	}
	return t, err
}
