// Package word2vec reads the binary vectors of word2vec and gensim: a line with the counts of words
// and of dimensions, then for each word its text, a space, and little-endian float32 numbers.
// The original program ends each vector with a line feed, and gensim does not.
package word2vec

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"slices"
	"unicode/utf8"

	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/npy"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

const numberBytes = 4

func counts(line []byte) (words, dimensions int, ok bool) {
	numbers, _ := table.WholeNumbers(bytes.Fields(line))
	if len(numbers) != 2 || min(numbers[0], numbers[1]) == 0 {
		return 0, 0, false
	}
	return numbers[0], numbers[1], true
}

func isControl(c byte) bool { return c < ' ' && !stream.IsSpace(int(c)) }

func decode(number []byte) float64 {
	return float64(math.Float32frombits(binary.LittleEndian.Uint32(number)))
}

// Matches tells the binary format from text with the same first line.
func Matches(_ stream.Source, t stream.Text) bool {
	first, rest, _ := bytes.Cut(t.Head, []byte("\n"))
	_, dimensions, ok := counts(first)
	switch {
	case !ok || utf8.Valid(rest) && bytes.IndexByte(rest, 0) < 0:
		return false
	case slices.ContainsFunc(rest, isControl):
		// Text that is damaged further down starts with a row.
		return !startsWithRow(rest, dimensions)
	}
	// This is a few vectors that happen to lack control bytes, or text in a one-byte encoding.
	// Letters and most digits, taken as a float32, are far larger or smaller than any coordinate.
	_, vector, _ := bytes.Cut(rest, []byte(" "))
	// A kilobyte of vectors has a control byte for sure.
	if len(vector) < numberBytes*dimensions || len(rest) > 1<<10 {
		return false
	}
	vector = vector[:numberBytes*dimensions]
	numbers := slices.Collect(slices.Chunk(vector, numberBytes))
	return !utf8.Valid(vector) && lists.InAll(numbers, func(number []byte) bool {
		size := math.Abs(decode(number))
		return 0x1p-15 <= size && size < 0x1p9
	})
}

// startsWithRow recognises a line of text with a word and its numbers, or with an edge.
func startsWithRow(text []byte, dimensions int) bool {
	line, _, _ := bytes.Cut(text, []byte("\n"))
	words := bytes.Fields(line)
	isRow := len(words) > dimensions || len(words) > 1 && table.IsNumber(words[0])
	return isRow && lists.InAll(words[1:], table.IsNumber)
}

// Read returns the vectors as rows, and their words.
func Read(r io.Reader) (*mat.Dense, []string, error) {
	// Its size is the limit on a word's length.
	buffered := bufio.NewReaderSize(r, 64<<10)
	first, err := buffered.ReadSlice('\n')
	words, dimensions, ok := counts(first)
	switch {
	case problem.IsExplained(err):
		return nil, nil, err
	case !ok:
		return nil, nil, problem.At(1, "word2vec's files start with their counts of words and dimensions: "+
			"give another Options.Format")
	case words > npy.MaxLen/dimensions || dimensions > stream.MaxFields:
		return nil, nil, problem.At(1, "%d vectors of %d numbers are past the limit of %d numbers, or of %d in each: "+
			"save a part of them", words, dimensions, npy.MaxLen, stream.MaxFields)
	}
	const bytesPerName = 64
	held := int64(words) * int64(8*dimensions+bytesPerName)
	if err := stream.CheckMemory(held); err != nil {
		return nil, nil, err
	}
	var names []string
	values := make([]float64, 0, words*dimensions)
	vector := make([]byte, numberBytes*dimensions)
	for range words {
		word, err := buffered.ReadSlice(' ')
		name := string(bytes.Trim(word, "\n "))
		if err == nil {
			_, err = io.ReadFull(buffered, vector)
		}
		if err != nil {
			return nil, nil, explain(err)
		}
		names = append(names, name)
		for number := range slices.Chunk(vector, numberBytes) {
			values = append(values, decode(number))
		}
		if len(name) > bytesPerName {
			held += int64(len(name))
			if err := stream.CheckMemory(held); err != nil {
				return nil, nil, err
			}
		}
	}
	// A word with a space in it shifts all that follows, and so leaves bytes over.
	if rest, _ := buffered.Peek(3); len(bytes.Trim(rest, "\r\n")) > 0 || slices.ContainsFunc(names, isGarbled) {
		return nil, nil, errGarbled
	}
	return mat.NewDense(words, dimensions, values), names, nil
}

func isGarbled(name string) bool { return name == "" || slices.ContainsFunc([]byte(name), isControl) }

var errGarbled = problem.At(0, "the file is binary, but its words and float32 vectors do not fit the counts "+
	"on its first line: save it again, with no spaces in the words")

func explain(err error) error {
	switch {
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return problem.CutShort(0, "the last of the vectors that its first line promises")
	case errors.Is(err, bufio.ErrBufferFull):
		return errGarbled
	}
	return problem.Damaged(err)
}
