package stream

import (
	"compress/bzip2"
	"errors"
	"io"

	"github.com/klauspost/compress/zstd"
	"github.com/klauspost/pgzip"
	"github.com/mikelolasagasti/xz"

	"github.com/hyptool/hyptool/loaders/internal/problem"
)

// compression is a way to pack one stream of bytes.
type compression struct {
	// ending is what it adds to a file's name.
	ending  string
	matches func(Source) bool
	open    func(io.Reader) (io.ReadCloser, error)
	// zipMethod is its number in a zip file, or 0 if it has none.
	zipMethod uint16
}

var compressions = []compression{
	{ending: ".gz", matches: isGzip, open: openGzip},
	{ending: ".bz2", matches: isBzip2, open: openBzip2, zipMethod: 12},
	{ending: ".xz", matches: isXZ, open: openXZ, zipMethod: 95},
	{ending: ".zst", matches: isZstd, open: openZstd, zipMethod: 93},
}

func decompress[T any](s Source, packing compression, read ContentReader[T]) (*T, error) {
	content, err := packing.open(s.Bytes)
	if err != nil {
		return nil, problem.Damaged(err)
	}
	defer content.Close()
	return unpackLayer(s, content, read)
}

func isGzip(s Source) bool { return s.HasAt(0, "\x1f\x8b") }

// openGzip gives a reader that inflates ahead, on another core.
func openGzip(r io.Reader) (io.ReadCloser, error) {
	const blockBytes, blocks = 1 << 17, 4
	return pgzip.NewReaderN(r, blockBytes, blocks)
}

// isBzip2 also looks for the mark of a block or of the end, since text may start with "BZh".
func isBzip2(s Source) bool {
	return s.HasAt(0, "BZh") && (s.HasAt(4, "1AY&SY") || s.HasAt(4, "\x17rE8P\x90"))
}

func openBzip2(r io.Reader) (io.ReadCloser, error) { return io.NopCloser(bzip2.NewReader(r)), nil }

// maxWindowBytes bounds the history that a decompressor keeps. The highest presets of xz and zstd stay within it.
const maxWindowBytes = 128 << 20

// windowed tells data that asks for more from data that is damaged.
type windowed struct{ io.ReadCloser }

func (w windowed) Read(data []byte) (int, error) {
	n, err := w.ReadCloser.Read(data)
	if errors.Is(err, xz.ErrMemlimit) || errors.Is(err, zstd.ErrWindowSizeExceeded) ||
		errors.Is(err, zstd.ErrDecoderSizeExceeded) {
		err = problem.At(0, "the data asks for a window of over %d MiB to unpack it, which is the limit: unpack it first",
			maxWindowBytes>>20)
	}
	if errors.Is(err, zstd.ErrUnknownDictionary) {
		err = problem.At(0, "the data was packed with a Zstandard dictionary: unpack it first, with zstd -d -D")
	}
	return n, err
}

func isXZ(s Source) bool { return s.HasAt(0, "\xfd7zXZ\x00") }

func openXZ(r io.Reader) (io.ReadCloser, error) {
	// The reader gives any error again when it is read.
	content, _ := xz.NewReader(r, maxWindowBytes)
	return windowed{io.NopCloser(content)}, nil
}

// isZstd also knows the frame to skip, with which pzstd starts.
func isZstd(s Source) bool { return s.HasAt(0, "\x28\xb5\x2f\xfd") || s.HasAt(0, "\x50\x2a\x4d\x18") }

func openZstd(r io.Reader) (io.ReadCloser, error) {
	return windowed{newZstdDecoder(r).IOReadCloser()}, nil
}

func newZstdDecoder(r io.Reader) *zstd.Decoder {
	// Only a bad option makes this fail.
	decoder, _ := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindowBytes))
	return decoder
}
