// Package stream turns a file into the bytes, lines or tokens of its content. It takes off
// compression and archives, and holds every reader to the limits on size and memory.
package stream

import (
	"archive/zip"
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/npy"
	"github.com/hyptool/hyptool/loaders/internal/problem"
)

// Source is a stream of bytes, with what is known of where it came from.
type Source struct {
	Options Options
	Meter   *Meter
	Bytes   *bufio.Reader
	// start is the first bytes, enough for any magic number.
	start []byte
	// Name is the file's path in folder. A stream has neither.
	Name   string
	Folder fs.FS
	// Whole is set if the bytes are just those of a regular file.
	Whole *io.SectionReader
	// NPZ stands in for bytes in a .npz file.
	NPZ *zip.Reader
	// Tensors does so in a safetensors file.
	Tensors *Tensors
	// Container is one of Containers if the bytes are CSV that was made of its table.
	Container string
	layers    int
	problem.Notices
}

// A ContentReader makes something of a source that is unpacked.
type ContentReader[T any] func(Source) (*T, error)

func Read[T any](ctx context.Context, r io.Reader, options Options, read ContentReader[T]) (*T, error) {
	return begin(ctx, r, Source{Options: options}, read)
}

func ReadFile[T any](ctx context.Context, name string, options Options, read ContentReader[T]) (*T, error) {
	name = edgesInFolder(name)
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	s := Source{Options: options, Name: filepath.Base(name), Folder: os.DirFS(filepath.Dir(name))}
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		s.Whole = io.NewSectionReader(file, 0, info.Size())
	}
	return begin(ctx, file, s, read)
}

func begin[T any](ctx context.Context, r io.Reader, s Source, read ContentReader[T]) (*T, error) {
	s.Options.Weighted = s.Options.HasLengths()
	s.Meter = &Meter{Ctx: ctx}
	return unpack(s, &Metered{R: r, Meter: s.Meter, Total: &s.Meter.packed}, read)
}

// unpack takes off whatever compression and archives r has, and reads what is inside.
func unpack[T any](s Source, r io.Reader, read ContentReader[T]) (*T, error) {
	const bufferBytes, tarHeaderBytes = 32 << 10, 512
	s.Bytes = bufio.NewReaderSize(r, bufferBytes)
	start, err := s.Bytes.Peek(tarHeaderBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	s.start = bytes.Clone(start)
	if s.layers > maxLayers {
		return nil, problem.At(0, "the data is packed more than %d times over, which is the limit: unpack it first",
			maxLayers)
	}
	// The length with which this starts can equal a short magic number.
	if isSafetensors(s) {
		s.Tensors, err = openTensors(s)
		if err != nil {
			return nil, err
		}
		return read(s)
	}
	for _, packing := range compressions {
		if packing.matches(s) {
			return decompress(s, packing, read)
		}
	}
	switch {
	case s.HasAt(0, "PK\x03\x04") || s.HasAt(0, "PK\x05\x06"):
		return readZip(s, read)
	case s.HasAt(257, "ustar\x00") || s.HasAt(257, "ustar  \x00"):
		return readTar(s, read)
	case isParquet(s):
		return readParquet(s, read)
	}
	if err := s.refuseForeignBytes(); err != nil {
		return nil, err
	}
	return read(s)
}

func unpackLayer[T any](s Source, r io.Reader, read ContentReader[T]) (*T, error) {
	s.Whole = nil
	s.layers++
	r = s.Unpacked(r)
	result, err := unpack(s, r, read)
	if err == nil {
		// The checksum comes last.
		_, err = io.Copy(io.Discard, r)
	}
	if err != nil {
		return nil, err
	}
	return result, nil
}

// Unpacked counts what r gives against the limit on expansion.
func (s Source) Unpacked(r io.Reader) io.Reader {
	return &Metered{R: r, Meter: s.Meter, Total: &s.Meter.unpacked}
}

func (s Source) HasAt(offset int, magic string) bool {
	return len(s.start) >= offset && bytes.HasPrefix(s.start[offset:], []byte(magic))
}

func (s Source) HoldsArrays() bool { return s.HoldsNamedArrays() || s.HasAt(0, npy.Magic) }

func (s Source) HoldsNamedArrays() bool { return s.NPZ != nil || s.Tensors != nil }

// PlainName is a file's own name in lower case, less the endings of compression.
func PlainName(name string) string {
	name = strings.ToLower(path.Base(name))
	for _, packing := range compressions {
		name = strings.TrimSuffix(name, packing.ending)
	}
	return name
}

func (s Source) HasExtension(extensions ...string) bool {
	return lists.IsAmong(path.Ext(PlainName(s.Name)), extensions...)
}

func IsHidden(name string) bool { return strings.HasPrefix(name, ".") }
