package arrays

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"sync/atomic"

	"github.com/nlpodyssey/safetensors"

	"github.com/hyptool/hyptool/loaders/internal/npy"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

// numPyKinds has the letter by which NumPy knows each type.
var numPyKinds = [...]byte{
	safetensors.BOOL: 'b',
	safetensors.U8:   'u', safetensors.U16: 'u', safetensors.U32: 'u', safetensors.U64: 'u',
	safetensors.I8: 'i', safetensors.I16: 'i', safetensors.I32: 'i', safetensors.I64: 'i',
	safetensors.BF16: 'f', safetensors.F16: 'f', safetensors.F32: 'f', safetensors.F64: 'f',
}

func (a *File) tensorNames() []string { return slices.Sorted(maps.Keys(a.Tensors.ByName)) }

// openTensor reads a tensor as a .npy file, whose elements are laid out alike.
func (a *File) openTensor(name string) (Array, error) {
	tensor := a.Tensors.ByName[name]
	if tensor == nil {
		return Array{}, a.lacks(name)
	}
	start, end := tensor.DataOffsets[0], tensor.DataOffsets[1]
	if max(start, end) > uint64(a.Tensors.Data.Size()) {
		return Array{}, problem.CutShort(0, fmt.Sprintf("the end of the tensor %.60q", name))
	}
	var shape []int
	for _, size := range tensor.Shape {
		shape = append(shape, int(min(size, math.MaxInt)))
	}
	header := npy.Header(fmt.Sprintf("<%c%d", numPyKinds[tensor.DType], tensor.DType.Size()), false, shape...)
	elements := io.NewSectionReader(a.Tensors.Data, int64(start), int64(end-min(start, end)))
	r := &stream.Metered{R: io.MultiReader(bytes.NewReader(header), elements), Meter: a.Meter, Total: new(atomic.Int64)}
	opened, err := npy.Open(r)
	if err != nil {
		return Array{}, Explain(err)
	}
	if int64(opened.Len)*int64(opened.ItemBytes) != elements.Size() {
		return Array{}, problem.At(0, "the tensor %.60q has %d bytes, which do not fit its shape %s: %s",
			name, elements.Size(), shapeOf(opened), problem.FetchAgain)
	}
	opened.IsBrainFloat = tensor.DType == safetensors.BF16
	return Array{opened, r}, nil
}
