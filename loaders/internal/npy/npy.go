// Package npy reads NumPy's .npy arrays of numbers, a piece at a time.
//
// The library for this, sbinet/npyio, lacks float16 and gives only the file's own type,
// so that an embedding would be held twice. Nothing here unpickles.
package npy

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode/utf32"
)

// Magic starts every .npy file.
const Magic = "\x93NUMPY"

// MaxLen is the most elements that a header may declare.
const MaxLen = math.MaxInt32

// FormatError says what is wrong with an array, and what to do about it.
type FormatError string

func (e FormatError) Error() string { return string(e) }

const (
	errHeader   FormatError = "the array's header is damaged: save it again with numpy.save"
	errCutShort FormatError = "the array is cut short: fetch or save the file again"
)

// Array is an array whose header has been read. Its elements follow in the order stored.
type Array struct {
	Shape []int
	// Len is the number of elements.
	Len int
	// IsFortran says that the first index runs fastest.
	IsFortran bool
	// Kind is NumPy's letter: f, i, u or b, or for text S or U.
	Kind byte
	// ItemBytes is the size of an element.
	ItemBytes int
	// IsBrainFloat is for the caller to set, if floats of 2 bytes are the upper halves of float32.
	IsBrainFloat bool

	r           io.Reader
	isBigEndian bool
	raw         []byte
}

var headerPatterns = sync.OnceValue(func() [3]*regexp.Regexp {
	return [3]*regexp.Regexp{
		regexp.MustCompile(`['"]descr['"]\s*:\s*(?:['"]([<>|=]?)(\w)(\d{0,6})[^'"]*['"]|\[)`),
		regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`),
		regexp.MustCompile(`['"]shape['"]\s*:\s*\(([\d\s,L]*)\)`),
	}
})

// Open reads a header. Errors other than r's own are of type FormatError.
func Open(r io.Reader) (*Array, error) {
	a := &Array{r: r, Len: 1}
	header, err := a.readHeader()
	if err != nil {
		return nil, err
	}
	patterns := headerPatterns()
	descr := patterns[0].FindStringSubmatch(header)
	order := patterns[1].FindStringSubmatch(header)
	shape := patterns[2].FindStringSubmatch(header)
	if descr == nil || order == nil || shape == nil {
		return nil, errHeader
	}
	a.IsFortran = order[1] == "True"
	a.isBigEndian = descr[1] == ">"
	if err := a.setType(descr[2], descr[3]); err != nil {
		return nil, err
	}
	for _, digits := range strings.FieldsFunc(shape[1], func(r rune) bool { return r < '0' || r > '9' }) {
		size, err := strconv.ParseInt(digits, 10, 32)
		if err != nil || size*int64(a.Len) > MaxLen {
			return nil, FormatError(fmt.Sprintf("the array declares the shape (%.60s), past the limit of %d numbers: "+
				"save a part of it", shape[1], MaxLen))
		}
		a.Shape = append(a.Shape, int(size))
		a.Len = a.Len * int(size)
	}
	return a, nil
}

// Header returns what stands before the elements in a .npy file. The type is as NumPy
// spells it, such as "<f4".
func Header(dtype string, isFortran bool, shape ...int) []byte {
	const version1, alignment = "\x01\x00", 64
	order, sizes := "False", ""
	if isFortran {
		order = "True"
	}
	for _, size := range shape {
		sizes += strconv.Itoa(size) + ", "
	}
	text := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }", dtype, order, sizes)
	text += strings.Repeat(" ", alignment-1-(len(Magic+version1)+2+len(text))%alignment) + "\n"
	return append(binary.LittleEndian.AppendUint16([]byte(Magic+version1), uint16(len(text))), text...)
}

func (a *Array) readHeader() (string, error) {
	start, err := a.read(len(Magic) + 2)
	if err != nil {
		return "", err
	}
	version := start[len(Magic)]
	if string(start[:len(Magic)]) != Magic || version < 1 || version > 3 {
		return "", errHeader
	}
	field, err := a.read(2 * int(min(version, 2)))
	if err != nil {
		return "", err
	}
	size := binary.LittleEndian.Uint32(slices.Concat(field, []byte{0, 0}))
	if size > math.MaxUint16 {
		return "", errHeader
	}
	header, err := a.read(int(size))
	return string(header), err
}

func (a *Array) setType(kind, size string) error {
	a.ItemBytes, _ = strconv.Atoi(size)
	switch kind + size {
	case "f2", "f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "b1":
	case "O":
		return FormatError("the array holds pickled Python objects, which are never loaded: " +
			"save plain numbers, as with array.astype(float), or use scipy.sparse.save_npz")
	default:
		if kind != "S" && kind != "U" || a.ItemBytes == 0 {
			return FormatError("the array holds neither integers nor floats of up to 64 bits: save array.astype(float)")
		}
	}
	a.Kind = kind[0]
	if a.Kind == 'U' {
		a.ItemBytes *= 4
	}
	return nil
}

// read returns the next bytes, valid until the following call.
func (a *Array) read(n int) ([]byte, error) {
	a.raw = slices.Grow(a.raw[:0], n)[:n]
	_, err := io.ReadFull(a.r, a.raw)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errCutShort
	}
	return a.raw, err
}

// IsText reports whether the elements are strings.
func (a *Array) IsText() bool { return a.Kind == 'S' || a.Kind == 'U' }

// Word reads the next element of an array of text.
func (a *Array) Word() (string, error) {
	raw, err := a.read(a.ItemBytes)
	if err == nil && a.Kind == 'U' {
		order := utf32.LittleEndian
		if a.isBigEndian {
			order = utf32.BigEndian
		}
		raw, err = utf32.UTF32(order, utf32.IgnoreBOM).NewDecoder().Bytes(raw)
	}
	return strings.TrimRight(string(raw), "\x00"), err
}

// Read fills values with the next elements of an array of numbers. Integers must be
// read into int64 to keep every digit; one past that type's range is an error.
func Read[T float64 | int64](a *Array, values []T) error {
	if a.IsText() {
		return FormatError("the array holds text: save numbers, or write a CSV file")
	}
	size := a.ItemBytes
	for piece := range slices.Chunk(values, 1<<13) {
		raw, err := a.read(len(piece) * size)
		if err != nil {
			return err
		}
		if a.isBigEndian {
			for item := range slices.Chunk(raw, size) {
				slices.Reverse(item)
			}
		}
		if a.IsBrainFloat {
			for i := range piece {
				piece[i] = T(math.Float32frombits(uint32(binary.LittleEndian.Uint16(raw[2*i:])) << 16))
			}
		} else if a.Kind == 'f' {
			decodeFloats(piece, raw, size)
		} else if !decodeIntegers(piece, raw, size, a.Kind == 'i') {
			return FormatError("the array holds an integer of 2⁶³ or more: save smaller numbers")
		}
	}
	return nil
}

// IsInt32 reports whether the elements are little-endian integers of 32 bits, as SciPy's indices are.
func (a *Array) IsInt32() bool { return a.Kind == 'i' && a.ItemBytes == 4 && !a.isBigEndian }

// ReadInt32 is Read for such an array. It is much quicker, and takes half the memory.
func ReadInt32(a *Array, values []int32) error {
	for piece := range slices.Chunk(values, 1<<14) {
		raw, err := a.read(4 * len(piece))
		if err != nil {
			return err
		}
		for i := range piece {
			piece[i] = int32(binary.LittleEndian.Uint32(raw[4*i:]))
		}
	}
	return nil
}

func decodeFloats[T float64 | int64](values []T, raw []byte, size int) {
	for i := range values {
		switch size {
		case 2:
			values[i] = T(HalfToFloat(binary.LittleEndian.Uint16(raw[2*i:])))
		case 4:
			values[i] = T(math.Float32frombits(binary.LittleEndian.Uint32(raw[4*i:])))
		default:
			values[i] = T(math.Float64frombits(binary.LittleEndian.Uint64(raw[8*i:])))
		}
	}
}

func decodeIntegers[T float64 | int64](values []T, raw []byte, size int, isSigned bool) (fit bool) {
	for i := range values {
		var item [8]byte
		copy(item[:], raw[size*i:][:size])
		value := int64(binary.LittleEndian.Uint64(item[:]))
		if spare := 64 - 8*size; isSigned {
			value = value << spare >> spare
		} else if value < 0 {
			return false
		}
		values[i] = T(value)
	}
	return true
}

// HalfToFloat widens IEEE 754 binary16: a sign, 5 bits of exponent and 10 of fraction.
func HalfToFloat(bits uint16) float64 {
	sign := uint64(bits>>15) << 63
	rest := uint64(bits & 0x7fff)
	switch rest >> 10 {
	case 0:
		return math.Float64frombits(sign | math.Float64bits(float64(rest)*0x1p-24))
	case 0x1f:
		return math.Float64frombits(sign | 0x7ff<<52 | rest<<42)
	}
	return math.Float64frombits(sign | (rest<<42 + (1023-15)<<52))
}
