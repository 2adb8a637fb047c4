package arrays

import (
	"archive/zip"
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/hyptool/hyptool/loaders/internal/npy"
)

// Named has the fields of loaders.Array, which documents them.
type Named = struct {
	Name    string
	Values  any
	Columns int
}

// WriteNPZ writes arrays as numpy.savez does.
func WriteNPZ(w io.Writer, arrays []Named) error {
	archive := zip.NewWriter(w)
	for _, array := range arrays {
		member, err := archive.CreateHeader(&zip.FileHeader{Name: array.Name + ".npy", Method: zip.Store})
		if err != nil {
			return err
		}
		if err := writeNamed(member, array); err != nil {
			return err
		}
	}
	return archive.Close()
}

func writeNamed(w io.Writer, array Named) error {
	switch values := array.Values.(type) {
	case []bool:
		return writeNumbers(w, "|b1", values, array.Columns)
	case []int32:
		return writeNumbers(w, "<i4", values, array.Columns)
	case []float32:
		return writeNumbers(w, "<f4", values, array.Columns)
	case []float64:
		return writeNumbers(w, "<f8", values, array.Columns)
	case []string:
		return writeText(w, values)
	}
	return fmt.Errorf("cannot write a %T as the array %q", array.Values, array.Name)
}

// writeText writes a vector of Unicode strings, or of bytes if some are not UTF-8.
func writeText(w io.Writer, texts []string) error {
	isUnicode := !slices.ContainsFunc(texts, func(text string) bool { return !utf8.ValidString(text) })
	kind, unitBytes := "|S", 1
	encode := func(item []byte, text string) []byte { return append(item, text...) }
	if isUnicode {
		kind, unitBytes = "<U", 4
		encode = appendUTF32
	}
	var item []byte
	itemBytes := unitBytes
	for _, text := range texts {
		item = encode(item[:0], text)
		itemBytes = max(itemBytes, len(item))
	}
	// The buffer keeps its first error for Flush.
	out := bufio.NewWriter(w)
	_, _ = out.Write(npy.Header(fmt.Sprint(kind, itemBytes/unitBytes), false, len(texts)))
	item = make([]byte, itemBytes)
	for _, text := range texts {
		clear(item)
		encode(item[:0], text)
		_, _ = out.Write(item)
	}
	return out.Flush()
}

func appendUTF32(item []byte, text string) []byte {
	for _, letter := range text {
		item = binary.LittleEndian.AppendUint32(item, uint32(letter))
	}
	return item
}
