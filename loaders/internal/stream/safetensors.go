package stream

import (
	"encoding/binary"
	"io"

	"github.com/nlpodyssey/safetensors"

	"github.com/hyptool/hyptool/loaders/internal/problem"
)

// Tensors is a safetensors file whose header has been read. A model's other tensors need never be.
type Tensors struct {
	ByName map[string]*safetensors.TensorInfo
	// Data is what the tensors' offsets count in.
	Data *io.SectionReader
}

// isSafetensors looks for the header's length in 8 bytes, and then its JSON.
func isSafetensors(s Source) bool { return s.HasAt(4, "\x00\x00\x00\x00{") }

func openTensors(s Source) (*Tensors, error) {
	const lengthBytes = 8
	length := int64(binary.LittleEndian.Uint32(s.start))
	if length > MaxTokenBytes {
		return nil, problem.At(0, "the safetensors header is longer than the limit of %d MiB: save the one tensor alone",
			MaxTokenBytes>>20)
	}
	whole, err := s.randomAccess()
	if err != nil {
		return nil, err
	}
	start := lengthBytes + length
	if start > whole.Size() {
		return nil, problem.CutShort(0, "the end of its safetensors header")
	}
	header := make([]byte, length)
	if _, err := whole.ReadAt(header, lengthBytes); err != nil {
		return nil, problem.Damaged(err)
	}
	var metadata safetensors.Metadata
	if err := metadata.UnmarshalJSON(header); err != nil {
		return nil, problem.At(0, "the safetensors header cannot be read (%.200q): "+
			"save the tensor again, with floats of 16 to 64 bits", err.Error())
	}
	return &Tensors{ByName: metadata.Tensors(), Data: io.NewSectionReader(whole, start, whole.Size()-start)}, nil
}
