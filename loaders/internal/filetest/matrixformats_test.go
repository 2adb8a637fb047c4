package filetest

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	. "github.com/hyptool/hyptool/loaders"
)

const (
	threeTaxa   = "a[0 1 2]|b[1 0 3]|c[2 3 0]"
	arrayBanner = "%%MatrixMarket matrix array real "
)

var phylipFiles = map[string]fileTest{
	"square":               {text: "    3\na 0 1 2\nb 1 0 3\nc 2 3 0\n", options: distances, format: "phylip", want: threeTaxa},
	"wrapped":              {text: "3\na 0.0 1.0\n 2.0\nb\n1 0\n3\nc 2 3 0\n", options: distances, want: threeTaxa},
	"lower":                {text: "3\na\nb\t1\nc\t2\t3\n", options: distances, want: threeTaxa},
	"lower and diagonal":   {text: "3\na 0\nb 1 0\nc 2 3 0\n", options: distances, want: threeTaxa},
	"upper":                {text: "3\na 1 2\nb 3\nc\n", options: distances, want: threeTaxa},
	"upper and diagonal":   {text: "3\na 0 1 2\nb 0 3\nc 0\n", options: distances, want: threeTaxa},
	"long names":           {text: "2\nHomo sapiens sapiens\nPan troglodytes 0.5\n", options: distances, want: "Homo sapiens sapiens[0 0.5]|Pan troglodytes[0.5 0]"},
	"ten columns":          {text: "3\nstrain 1  \nstrain 2  1\nSalmonella2 3\n", options: distances, want: "strain 1[0 1 2]|strain 2[1 0 3]|Salmonella[2 3 0]"},
	"numbers as names":     {text: "3\n7\n8 1\n9 2\n 3\n", options: distances, want: "7[0 1 2]|8[1 0 3]|9[2 3 0]"},
	"a count, no names":    {text: "2\n0 1\n1 0\n", options: distances, format: "text", want: "0[0 1]|1[1 0]", notice: "skipped"},
	"a triangle, no names": {text: "3\n0\n1 0\n2 3 0\n", options: distances, fault: "line"},
	"several":              {text: "2\nx\ny 1\n3\na\nb 1\nc 2 3\n", options: distances, fault: "Options.Select=1", remedy: &Options{As: "distances", Select: "2"}, want: threeTaxa},
	"cut":                  {text: "5\na\nb 1\nc 2 3\nd 4\n", options: distances, fault: "cut short"},
	"a short row":          {text: "5\na\nb 1\nc 2 3\nd 4 5\ne 1 2 3 4\n", options: distances, fault: `line 6: "e" stands where a distance of "d"`},
	"a row more":           {text: "2\na\nb 1\nc 2 3\n", options: distances, fault: "line 4: there are more rows"},
	"as a graph":           {text: "3\na\nb 1\nc 2 3\n", fault: "Options.As=distances", remedy: &distances, want: threeTaxa},
	"as points":            {text: "3\na\nb 1\nc 2 3\n", options: points, fault: "Options.As=distances"},
}

var matrixMarketPoints = map[string]fileTest{
	"column by column": {text: arrayBanner + "general\n%\n3 2\n1\n2\n3\n4\n5\n6E-1\n", options: points, format: "mtx", want: "0[1 4]|1[2 5]|2[3 0.6]"},
	"symmetric":        {text: arrayBanner + "symmetric\n3 3\n0\n1\n2\n0\n3\n0\n", options: distances, want: "0[0 1 2]|1[1 0 3]|2[2 3 0]"},
	"skew":             {text: arrayBanner + "skew-symmetric\n3 3\n1\n2\n3\n", options: points, want: "0[0 -1 -2]|1[1 0 -3]|2[2 3 0]"},
	"sparse":           {text: patternBanner + "2 2 1\n2 2\n", options: points, want: "0[0 0]|1[0 1]"},
	"sparse distances": {text: "%%MatrixMarket matrix coordinate real symmetric\n3 3 1\n2 1 5\n", options: distances, fault: "lacks the distances"},
	"cut":              {text: arrayBanner + "general\n2 2\n1\n2\n3\n", options: points, fault: "cut short"},
	"too long":         {text: arrayBanner + "general\n1 1\n1\n2\n", options: points, fault: "line 4"},
	"too large":        {text: arrayBanner + "general\n99999 99999\n1\n", options: points, fault: "past the limit"},
	"as a graph":       {text: arrayBanner + "general\n1 2\n1\n2\n", fault: "Options.As=points"},
}

func littleEndian(values any) string {
	raw, _ := binary.Append(nil, binary.LittleEndian, values)
	return string(raw)
}

var (
	firstVector, secondVector = littleEndian([]float32{1, -2}), littleEndian([]float32{0.5, 0})
	twoWords                  = "2 2\nä " + firstVector + "</s> " + secondVector
)

var word2vecFiles = map[string]fileTest{
	"gensim":          {text: twoWords, options: points, format: "word2vec", want: "ä[1 -2]|</s>[0.5 0]"},
	"line feeds":      {text: "2 2\na " + firstVector + "\nb " + secondVector + "\n", options: points, want: "a[1 -2]|b[0.5 0]"},
	"no control byte": {text: "1 1\na " + littleEndian(float32(0.1)), options: points, want: "a[0.10000000149011612]"},
	"Latin-1 text":    {text: "2 2\n\xe4 1 2\nb 3 4\n", options: points, format: "text", want: "\xe4[1 2]|b[3 4]", notice: "1"},
	"a word twice":    {text: "2 2\na " + firstVector + "a " + secondVector, options: points, want: "0[1 -2]|1[0.5 0]", notice: "repeat"},
	"a space in one":  {text: "1 2\nnew york " + firstVector, options: points, fault: "no spaces"},
	"cut":             {text: twoWords[:len(twoWords)-1], options: points, fault: "cut short"},
	"too large":       {text: "900000000 300\na " + firstVector, options: points, fault: "past the limit"},
	"as a graph":      {text: twoWords, fault: "Options.As=points"},
}

// tensorFile takes the header's entries.
func tensorFile(entries, data string) string {
	header := "{" + entries + "}"
	return littleEndian(uint64(len(header))) + header + data
}

func oneTensor(dtype, shape, data string) string {
	return tensorFile(fmt.Sprintf(`"t": {"dtype": %q, "shape": [%s], "data_offsets": [0, %d]}`, dtype, shape, len(data)), data)
}

const twoTensors = `"a": {"dtype": "F32", "shape": [1, 2], "data_offsets": [0, 8]}, "b": {"dtype": "F32", "shape": [1, 2], "data_offsets": [8, 16]}`

var tensorFiles = map[string]fileTest{
	"F64":       {text: oneTensor("F64", "2, 1", littleEndian([]float64{0.1, 3})), options: points, format: "safetensors", want: "0[0.1]|1[3]"},
	"F16":       {text: oneTensor("F16", "1, 2", "\x00\x3c\x00\xc1"), options: points, want: "0[1 -2.5]"},
	"BF16":      {text: oneTensor("BF16", "1, 2", "\x80\x3f\x20\xc0"), options: points, want: "0[1 -2.5]"},
	"edges":     {text: oneTensor("I64", "2, 3", littleEndian([]int64{1, 2, 2, 2, 3, 1})), want: numbered, notice: "merged"},
	"several":   {text: tensorFile(twoTensors, firstVector+secondVector), options: points, fault: "Options.Select", remedy: &Options{As: "points", Select: "b"}, want: "0[0.5 0]"},
	"cut":       {text: tensorFile(twoTensors, firstVector), options: Options{As: "points", Select: "b"}, fault: "cut short"},
	"misfit":    {text: oneTensor("F32", "9, 9", firstVector), options: points, fault: "do not fit"},
	"too large": {text: oneTensor("F32", "99999, 99999", firstVector), options: points, fault: "past the limit"},
	"8 bits":    {text: oneTensor("F8_E4M3", "1, 1", "x"), options: points, fault: "F8_E4M3"},
	// A header of 640 bytes starts as a pickle does.
	"no pickle": {text: tensorFile(twoTensors+strings.Repeat(" ", 638-len(twoTensors)), firstVector+secondVector), options: Options{As: "points", Select: "a"}, want: "0[1 -2]"},
}

func TestPHYLIP(t *testing.T)             { checkFiles(t, phylipFiles) }
func TestMatrixMarketPoints(t *testing.T) { checkFiles(t, matrixMarketPoints) }
func TestWord2vec(t *testing.T)           { checkFiles(t, word2vecFiles) }
func TestSafetensors(t *testing.T)        { checkFiles(t, tensorFiles) }

func FuzzPHYLIP(f *testing.F) {
	fuzzReader(f, "phylip", phylipFiles, distances, Options{As: "distances", Select: "2"})
}
func FuzzMatrixMarketPoints(f *testing.F) {
	fuzzReader(f, "mtx", matrixMarketPoints, points, distances)
}
func FuzzWord2vec(f *testing.F)    { fuzzReader(f, "word2vec", word2vecFiles, points) }
func FuzzSafetensors(f *testing.F) { fuzzReader(f, "", tensorFiles, points) }
