package filetest

import (
	"encoding/binary"
	"fmt"
	"testing"

	. "github.com/hyptool/hyptool/loaders"
	"github.com/hyptool/hyptool/loaders/internal/npy"
)

// npyFile saves a slice of numbers as numpy.save does.
func npyFile(descr string, isFortran bool, shape string, values any) string {
	order := map[bool]string{false: "False", true: "True"}[isFortran]
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }\n", descr, order, shape)
	var byteOrder binary.ByteOrder = binary.LittleEndian
	if descr[0] == '>' {
		byteOrder = binary.BigEndian
	}
	data, _ := binary.Append([]byte(header), byteOrder, values)
	return npy.Magic + "\x01\x00" + string([]byte{byte(len(header)), 0}) + string(data)
}

func integers(shape string, values ...int64) string { return npyFile("<i8", false, shape, values) }

func floats(shape string, values ...float64) string { return npyFile("<f8", false, shape, values) }

// scipyFile is a matrix of 4 by 4 with two entries, and the arrays of its layout.
func scipyFile(layout string, arrays ...string) string {
	return zipFile(append(arrays, "format.npy", npyFile("|S3", false, "", []byte(layout)), "shape.npy", integers("2,", 4, 4), "data.npy", floats("2,", 1.5, 2))...)
}

const sparseGraph = "0|1~2=1.5|2~3=2"

var arrayFiles = map[string]fileTest{
	"edge index":           {text: integers("2, 4", 1, 2, 2, 3, 2, 1, 3, 2), format: "npy", want: numbered},
	"transposed":           {text: npyFile("<i4", true, "2, 4", []int32{1, 2, 2, 1, 2, 3, 3, 2}), want: numbered},
	"big-endian":           {text: npyFile(">u2", false, "2, 3", []uint16{1, 2, 3, 2, 3, 2}), want: numbered, notice: "1 repeated"},
	"long ids":             {text: integers("2, 1", 1<<53, 1<<53+1), want: "9007199254740992~9007199254740993"},
	"edge a row":           {text: integers("3, 2", 1, 2, 2, 3, 3, 3), want: numbered, notice: "each of the 3 rows"},
	"edge a row, Fortran":  {text: npyFile("|i1", true, "3, 2", []int8{1, 2, 3, 2, 3, 3}), want: numbered, notice: "each of the 3 rows"},
	"third column":         {text: floats("4, 3", 1, 2, 1.5, 2, 3, 2, 2, 1, 1.5, 3, 2, 2), options: Options{As: "graph", Weighted: true}, want: "1~2=1.5|2~3=2", notice: "each of the 4 rows"},
	"PyTorch Geometric":    {text: zipFile("x.npy", floats("1, 1", 0), "edge_index.npy", integers("2, 2", 1, 2, 2, 3), "edge_weight.npy", floats("2,", 1.5, 2)), options: weighted, format: "npz", want: "1~2=1.5|2~3=2", notice: `"edge_index"`},
	"CSR":                  {text: scipyFile("csr", "indptr.npy", npyFile("<i4", false, "5,", []int32{0, 0, 1, 2, 2}), "indices.npy", integers("2,", 2, 3)), options: weighted, want: sparseGraph},
	"CSC":                  {text: scipyFile("csc", "indptr.npy", integers("5,", 0, 0, 0, 1, 2), "indices.npy", integers("2,", 1, 2)), options: weighted, want: sparseGraph},
	"COO":                  {text: scipyFile("coo", "row.npy", integers("2,", 1, 2), "col.npy", integers("2,", 2, 3)), options: weighted, want: sparseGraph},
	"2 by 2":               {text: integers("2, 2", 1, 2, 2, 3), fault: "Options.Columns=1,2", remedy: &Options{Columns: []string{"1", "2"}}, want: numbered},
	"square":               {text: npyFile("|b1", false, "3, 3", []byte{0, 1, 0, 1, 0, 0, 0, 0, 0}), fault: "Options.As=graph", remedy: &Options{As: "graph"}, want: "0~1|2"},
	"rectangle":            {text: floats("1, 4", 1, 2, 3, 4), fault: "Options.As=points", remedy: &Options{As: "points"}, want: "0[1 2 3 4]"},
	"fractions":            {text: floats("2, 1", 0.5, 1), fault: "no whole number"},
	"two arrays":           {text: zipFile("a.npy", integers("2, 1", 1, 2), "b.npy", integers("2, 1", 3, 4)), fault: "Options.Select", remedy: &Options{Select: "b"}, want: "3~4"},
	"other layout":         {text: scipyFile("dia"), fault: "tocsr"},
	"index past the shape": {text: scipyFile("coo", "row.npy", integers("2,", 1, 4), "col.npy", integers("2,", 2, 3)), fault: "do not fit together"},
	"objects":              {text: npyFile("|O", false, "2, 2", []byte("\x80\x04")), fault: "never loaded"},
	"one dimension":        {text: integers("3,", 1, 2, 3), fault: "squareform"},
	"cut":                  {text: integers("2, 3", 1, 2), fault: "cut short"},
	"cut file":             {name: "a.npy", text: integers("2, 3000", 1, 2), fault: "cut short"},

	"float16":               {text: npyFile("<f2", false, "2, 3", []uint16{0x3c00, 0xc100, 0x7bff, 1, 0xfc00, 0x7e00}), options: points, want: "0[1 -2.5 65504]|1[5.960464477539063e-08 -Inf NaN]"},
	"float32, Fortran":      {text: npyFile("<f4", true, "2, 3", []float32{1, 4, 2, 5, 3, 6}), options: points, want: "0[1 2 3]|1[4 5 6]"},
	"negative integers":     {text: npyFile(">i2", false, "1, 2", []int16{-300, 7}), options: points, want: "0[-300 7]"},
	"points in an archive":  {text: zipFile("y.npy", integers("1,", 0), "x.npy", floats("1, 2", 1, 2)), options: points, want: "0[1 2]", notice: `"x"`},
	"sparse points":         {text: scipyFile("coo", "row.npy", integers("2,", 1, 1), "col.npy", integers("2,", 2, 2)), options: points, want: "0[0 0 0 0]|1[0 0 3.5 0]|2[0 0 0 0]|3[0 0 0 0]"},
	"complex":               {text: npyFile("<c16", false, "1, 1", []float64{1, 2}), options: points, fault: "astype"},
	"distances, not square": {text: floats("1, 2", 0, 1), options: distances, fault: "Options.As=points"},
}

func TestArrays(t *testing.T) { checkFiles(t, arrayFiles) }
