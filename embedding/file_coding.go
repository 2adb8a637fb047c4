package embedding

import (
	"compress/flate"
	"encoding/binary"
	"errors"
	"math"
)

// encoder writes the values of a file's body. It keeps its first error.
type encoder struct {
	packer  *flate.Writer
	section []byte
	err     error
}

// endSection ends a block of the packer too, so that unlike values share no Huffman code.
func (out *encoder) endSection() error {
	// A block has a head, which a short section would not repay.
	const longestShared = 256
	if len(out.section) > 0 && out.err == nil {
		_, out.err = out.packer.Write(out.section)
	}
	if len(out.section) > longestShared && out.err == nil {
		out.err = out.packer.Flush()
	}
	out.section = out.section[:0]
	return out.err
}

func (out *encoder) count(n int) { out.section = binary.AppendUvarint(out.section, uint64(n)) }

func (out *encoder) number(n int) { out.section = binary.AppendVarint(out.section, int64(n)) }

func (out *encoder) text(text string) {
	out.count(len(text))
	out.section = append(out.section, text...)
}

// floats writes the highest byte of every value, then the next of every value, and so on. Bytes that
// rounding has cleared then cost nothing.
func (out *encoder) floats(values []float64) {
	for shift := 56; shift >= 0; shift -= 8 {
		_ = out.endSection()
		for _, value := range values {
			out.section = append(out.section, byte(math.Float64bits(value)>>shift))
		}
	}
	_ = out.endSection()
}

// decoder is the inverse of encoder. After an error it gives zeros.
type decoder struct {
	rest []byte
	err  error
}

func (in *decoder) fail() {
	in.rest = nil
	in.err = errors.New("a number in it is missing or out of range")
}

func (in *decoder) count(most int) int {
	n, size := binary.Uvarint(in.rest)
	if size <= 0 || n > uint64(most) {
		in.fail()
		return 0
	}
	in.rest = in.rest[size:]
	return int(n)
}

func (in *decoder) number(largest int) int {
	n, size := binary.Varint(in.rest)
	if size <= 0 || n > int64(largest) || n < -int64(largest) {
		in.fail()
		return 0
	}
	in.rest = in.rest[size:]
	return int(n)
}

func (in *decoder) bytes(size int) (data []byte) {
	if size > len(in.rest) {
		in.fail()
		return nil
	}
	data, in.rest = in.rest[:size], in.rest[size:]
	return data
}

func (in *decoder) text() string { return string(in.bytes(in.count(len(in.rest)))) }

// floats returns nil after an error.
func (in *decoder) floats(count int) []float64 {
	data := in.bytes(8 * count)
	if in.err != nil {
		return nil
	}
	values := make([]float64, count)
	for i := range values {
		var bits uint64
		for plane := range 8 {
			bits = bits<<8 | uint64(data[plane*count+i])
		}
		values[i] = math.Float64frombits(bits)
	}
	return values
}
