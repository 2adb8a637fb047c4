package stream

import (
	"compress/bzip2"
	"io"

	"github.com/klauspost/pgzip"

	"github.com/hyptool/hyptool/loaders/internal/problem"
)

// compression is a way to pack one stream of bytes.
type compression struct {
	// ending is what it adds to a file's name.
	ending  string
	matches func(Source) bool
	open    func(Source) (io.ReadCloser, error)
}

var compressions = []compression{
	{ending: ".gz", matches: isGzip, open: openGzip},
	{ending: ".bz2", matches: isBzip2, open: openBzip2},
}

func decompress[T any](s Source, packing compression, read ContentReader[T]) (*T, error) {
	content, err := packing.open(s)
	if err != nil {
		return nil, problem.Damaged(err)
	}
	defer content.Close()
	return unpackLayer(s, content, read)
}

func isGzip(s Source) bool { return s.HasAt(0, "\x1f\x8b") }

// openGzip gives a reader that inflates ahead, on another core.
func openGzip(s Source) (io.ReadCloser, error) {
	const blockBytes, blocks = 1 << 17, 4
	return pgzip.NewReaderN(s.Bytes, blockBytes, blocks)
}

// isBzip2 also looks for the mark of a block or of the end, since text may start with "BZh".
func isBzip2(s Source) bool {
	return s.HasAt(0, "BZh") && (s.HasAt(4, "1AY&SY") || s.HasAt(4, "\x17rE8P\x90"))
}

func openBzip2(s Source) (io.ReadCloser, error) { return io.NopCloser(bzip2.NewReader(s.Bytes)), nil }
