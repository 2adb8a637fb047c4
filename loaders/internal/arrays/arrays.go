// Package arrays reads the dense and sparse arrays of .npy, .npz and safetensors files, and writes .npy.
package arrays

import (
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/hyptool/hyptool/loaders/internal/npy"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

// File reads the one array of a .npy file, or the named ones of a .npz file.
type File struct {
	*stream.Source
	// Held counts the bytes of memory taken so far.
	Held int64
	// opened has the names of the arrays that were opened.
	opened []string
}

// Array is an array that is open.
type Array struct {
	*npy.Array
	Rest io.Reader
}

func Explain(err error) error {
	if bad, ok := errors.AsType[npy.FormatError](err); ok {
		return problem.At(0, "%v", bad)
	}
	return problem.Damaged(err)
}

func (a *File) Format() string {
	switch {
	case a.Tensors != nil:
		return "safetensors"
	case a.NPZ != nil:
		return "npz"
	}
	return "npy"
}

func (a *File) names() (names []string) {
	if a.Tensors != nil {
		return a.tensorNames()
	}
	if a.NPZ != nil {
		for _, file := range a.NPZ.File {
			names = append(names, strings.TrimSuffix(file.Name, ".npy"))
		}
	}
	return names
}

func (a *File) Has(name string) bool { return slices.Contains(a.names(), name) }

// FirstOf returns the first of the names that the file has, or "".
func (a *File) FirstOf(names ...string) string {
	if at := slices.IndexFunc(names, a.Has); at >= 0 {
		return names[at]
	}
	return ""
}

// Unopened returns the names of the arrays that have not been opened.
func (a *File) Unopened() []string {
	return slices.DeleteFunc(a.names(), func(name string) bool { return slices.Contains(a.opened, name) })
}

func (a *File) lacks(name string) error {
	return problem.At(0, "there is no array %.60q, only %.40q: name one with Options.Select",
		name, problem.Few(a.names()))
}

func (a *File) Open(name string) (Array, error) {
	a.opened = append(a.opened, name)
	if a.Tensors != nil {
		return a.openTensor(name)
	}
	var r io.Reader = a.Bytes
	size := int64(math.MaxInt64)
	if a.NPZ != nil {
		position := slices.Index(a.names(), name)
		if position < 0 {
			return Array{}, a.lacks(name)
		}
		member, err := stream.OpenMember(a.NPZ.File[position])
		if err != nil {
			return Array{}, err
		}
		// The expansion is not limited: a sparse graph's matrix packs a thousandfold,
		// and the header bounds its size.
		r = &stream.Metered{R: member, Meter: a.Meter, Total: new(atomic.Int64)}
		size = int64(min(a.NPZ.File[position].UncompressedSize64, math.MaxInt64))
	} else if a.Whole != nil {
		size = a.Whole.Size()
	}
	header, err := npy.Open(r)
	if err == nil && int64(header.Len)*int64(header.ItemBytes) > size {
		err = problem.CutShort(0, "the end of an array of the shape "+shapeOf(header))
	}
	return Array{header, r}, Explain(err)
}

func shapeOf(a *npy.Array) string {
	sizes := make([]string, min(len(a.Shape), problem.MostListed))
	for i := range sizes {
		sizes[i] = strconv.Itoa(a.Shape[i])
	}
	return "(" + strings.Join(sizes, ", ") + ")"
}

// Finish reads to the end, where a .npz file keeps the array's checksum.
func (a *File) Finish(opened Array) error {
	extra, err := io.Copy(io.Discard, a.Unpacked(opened.Rest))
	if extra > 0 {
		a.Notice("read only the first array, and not the %s after it", problem.Count(int(extra), "byte"))
	}
	return err
}

// Reserve checks that so many more numbers fit in memory.
func (a *File) Reserve(numbers int) error {
	a.Held += 8 * int64(numbers)
	return stream.CheckMemory(a.Held)
}

// Load reads all of an array, in the order stored.
func Load[T float64 | int64](a *File, opened Array) ([]T, error) {
	if err := a.Reserve(opened.Len); err != nil {
		return nil, err
	}
	values := make([]T, opened.Len)
	if err := npy.Read(opened.Array, values); err != nil {
		return nil, Explain(err)
	}
	return values, a.Finish(opened)
}

// LoadNamed is Open and Load.
func LoadNamed[T float64 | int64](a *File, name string) ([]T, error) {
	opened, err := a.Open(name)
	if err != nil {
		return nil, err
	}
	return Load[T](a, opened)
}

// EachCell passes on the cells of an array of two dimensions, in the order stored.
func (a *File) EachCell(opened Array, take func(row, column int, value float64) error) error {
	var at [2]int
	fast := 1
	if opened.IsFortran {
		fast = 0
	}
	piece := make([]float64, min(opened.Len, 1<<13))
	for left := opened.Len; left > 0; left -= len(piece) {
		piece = piece[:min(left, len(piece))]
		if err := npy.Read(opened.Array, piece); err != nil {
			return Explain(err)
		}
		for _, value := range piece {
			if err := take(at[0], at[1], value); err != nil {
				return err
			}
			at[fast]++
			if at[fast] == opened.Shape[fast] {
				at[fast], at[1-fast] = 0, at[1-fast]+1
			}
		}
	}
	return a.Finish(opened)
}

// OpenTable opens the array of two dimensions that is meant: the one selected, the
// one that is preferred, or the only one.
func (a *File) OpenTable(preferred string) (opened Array, name string, err error) {
	_, name = a.Options.Selection()
	if name == "" && a.HoldsNamedArrays() {
		name, err = a.findTable(preferred)
		if err != nil {
			return Array{}, "", err
		}
	}
	opened, err = a.Open(name)
	if err == nil && (len(opened.Shape) != 2 || opened.Len == 0) {
		err = problem.At(0, "the array has the shape %s: save one with rows and columns; "+
			"scipy.spatial.distance.squareform makes one of condensed distances", shapeOf(opened.Array))
	}
	return opened, name, err
}

func (a *File) findTable(preferred string) (string, error) {
	names := slices.DeleteFunc(a.names(), func(name string) bool { return name == NodeNames })
	if len(names) == 1 {
		return names[0], nil
	}
	if !a.Has(preferred) {
		const mostArrays = 100
		tables := slices.DeleteFunc(names[:min(len(names), mostArrays)], func(name string) bool {
			opened, err := a.Open(name)
			return err != nil || len(opened.Shape) != 2 || opened.IsText()
		})
		if len(tables) != 1 || len(names) > mostArrays {
			return "", problem.At(0, "the file holds the arrays %.40q: name one with Options.Select",
				problem.Few(a.names()))
		}
		preferred = tables[0]
	}
	a.Notice("read the array %.60q, of %d (Options.Select names another)", preferred, len(names))
	return preferred, nil
}

// ReadOneHot returns the column of each row's 1, or -1 for a row of zeros.
func ReadOneHot(a *File, opened Array) ([]int32, error) {
	labels := slices.Repeat([]int32{-1}, opened.Shape[0])
	return labels, a.EachCell(opened, func(row, column int, value float64) error {
		if value == 1 && labels[row] < 0 {
			labels[row] = int32(column)
		} else if value != 0 {
			return problem.At(0, "row %d of an array of the shape %s is not one-hot, and a node has one class: "+
				"save a vector, as with array.argmax(1)", row, shapeOf(opened.Array))
		}
		return nil
	})
}

// OpenOneOf opens the only array, or the first that has one of the names. It takes a
// vector as one column.
func (a *File) OpenOneOf(wanted ...string) (Array, error) {
	name := a.FirstOf(wanted...)
	if names := a.names(); len(names) == 1 {
		name = names[0]
	} else if name == "" && a.HoldsNamedArrays() {
		return Array{}, problem.At(0, "the file holds the arrays %.40q: name the one to read %q, or save it alone",
			problem.Few(names), wanted[0])
	}
	opened, err := a.Open(name)
	if err != nil {
		return Array{}, err
	}
	if len(opened.Shape) == 1 {
		opened.Shape = append(opened.Shape, 1)
	}
	if len(opened.Shape) != 2 || opened.Len == 0 {
		return Array{}, problem.At(0, "the array has the shape %s: save one with a row for each node",
			shapeOf(opened.Array))
	}
	return opened, nil
}
