package loaders

import (
	"bytes"
	"context"
	"errors"
	"io"
	"sync/atomic"

	"github.com/dustin/go-humanize"

	"github.com/hyptool/hyptool/internal/system/sysmem"
)

// The limits keep a small or wrong file from taking unbounded time or memory. They
// are far above real use. docs/input.md states them.
const (
	maxLineBytes = 32 << 20
	maxFields    = 500_000
	// maxTokenBytes bounds one name, tag or value, in the formats without lines.
	maxTokenBytes = 16 << 20
	maxNesting    = 10_000
	// maxImplied bounds the nodes that a file only counts, and the edges that DOT's
	// groups only imply.
	maxImplied = 5_000_000
	// Past freeUnpackedBytes, data may be at most maxExpansion times its packed size.
	freeUnpackedBytes = 64 << 20
	maxExpansion      = 200
	// maxLayers bounds archives and compression inside one another.
	maxLayers = 4
)

// memoryLimit is three quarters of what the process may use. Tests lower it.
var memoryLimit = func() int64 { return sysmem.DefaultLimit() / 2 * 3 }

func checkMemory(bytes int64) error {
	// Finding the limit takes longer than reading a small file.
	const surelyFits = 8 << 20
	if bytes <= surelyFits || bytes <= memoryLimit() {
		return nil
	}
	return errorAt(0, "the data takes %s of memory or more, and %s is available: use a part of it, or a larger machine",
		humanize.IBytes(uint64(bytes)), humanize.IBytes(uint64(memoryLimit())))
}

func tooDeep(line int) error {
	return errorAt(line, "the nesting is deeper than the limit of %d levels: check that this is the right file", maxNesting)
}

func tokenTooLong(line int) error {
	return errorAt(line, "a name, tag or value is longer than the limit of %d MiB: look for a missing closing quote or bracket", maxTokenBytes>>20)
}

// meter counts the bytes that come from the file, and those that they unpack to.
// A decompressor may read ahead on another goroutine.
type meter struct {
	ctx              context.Context
	packed, unpacked atomic.Int64
}

func (m *meter) check() error {
	if m.unpacked.Load() > max(freeUnpackedBytes, maxExpansion*m.packed.Load()) {
		return errorAt(0, "the data unpacks to over %d MiB and %d times its size, which is the limit: if that is right, unpack it first",
			freeUnpackedBytes>>20, maxExpansion)
	}
	return m.ctx.Err()
}

// metered is a reader that stops with its meter. Its errors are explained, and last.
type metered struct {
	r     io.Reader
	meter *meter
	total *atomic.Int64
	err   error
}

func (m *metered) Read(data []byte) (n int, err error) {
	if m.err == nil {
		m.err = m.meter.check()
	}
	if m.err == nil {
		n, m.err = m.r.Read(data)
		if m.total.Add(int64(n)); !errors.Is(m.err, io.EOF) {
			m.err = damaged(m.err)
		}
	}
	return n, m.err
}

type meteredAt struct {
	r     io.ReaderAt
	meter *meter
}

func (m meteredAt) ReadAt(data []byte, offset int64) (int, error) {
	n, err := m.r.ReadAt(data, offset)
	m.meter.packed.Add(int64(n))
	return n, err
}

// tokenGuard stops a library's parser from gathering one token without end.
type tokenGuard struct {
	r io.Reader
	// gathered is to be set, after each token, to what the parser still holds.
	gathered, bytesPerEquals int
	line                     func() int
}

func (g *tokenGuard) Read(data []byte) (int, error) {
	if g.gathered > maxTokenBytes {
		return 0, tokenTooLong(g.line())
	}
	n, err := g.r.Read(data)
	// Each of a tag's attributes takes far more than its text.
	g.gathered += n + g.bytesPerEquals*bytes.Count(data[:n], []byte("="))
	return n, err
}
