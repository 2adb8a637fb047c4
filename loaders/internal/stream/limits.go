package stream

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/dustin/go-humanize"

	"github.com/hyptool/hyptool/internal/system/sysmem"
	"github.com/hyptool/hyptool/loaders/internal/problem"
)

// The limits keep a small or wrong file from taking unbounded time or memory. They
// are far above real use. docs/input.md states them.
const (
	maxLineBytes = 32 << 20
	MaxFields    = 500_000
	// MaxTokenBytes bounds one name, tag or value, in the formats without lines.
	MaxTokenBytes = 16 << 20
	MaxNesting    = 10_000
	// MaxImplied bounds the nodes that a file only counts, and the edges that DOT's
	// groups only imply.
	MaxImplied = 5_000_000
	// Past freeUnpackedBytes, data may be at most maxExpansion times its packed size.
	freeUnpackedBytes = 64 << 20
	maxExpansion      = 200
	// maxLayers bounds archives and compression inside one another.
	maxLayers = 4
)

// MemoryLimit is three quarters of what the process may use. Tests lower it.
var MemoryLimit = func() int64 { return sysmem.DefaultLimit() / 2 * 3 }

func CheckMemory(bytes int64) error {
	// Finding the limit takes longer than reading a small file.
	const surelyFits = 8 << 20
	if bytes <= surelyFits || bytes <= MemoryLimit() {
		return nil
	}
	return problem.At(0, "the data takes %s of memory or more, and %s is available: "+
		"use a part of it, or a larger machine",
		humanize.IBytes(uint64(bytes)), humanize.IBytes(uint64(MemoryLimit())))
}

func lineTooLong(line int) error {
	return problem.At(line, "the line is longer than the limit of %d MiB: check that this is the right file",
		maxLineBytes>>20)
}

func TooDeep(line int) error {
	return problem.At(line, "the nesting is deeper than the limit of %d levels: check that this is the right file",
		MaxNesting)
}

func TokenTooLong(line int) error {
	return problem.At(line, "a name, tag or value is longer than the limit of %d MiB: "+
		"look for a missing closing quote or bracket", MaxTokenBytes>>20)
}

// Meter counts the bytes that come from the file, and those that they unpack to.
// A decompressor may read ahead on another goroutine.
type Meter struct {
	Ctx              context.Context
	packed, unpacked atomic.Int64
}

func (m *Meter) check() error {
	if m.unpacked.Load() > max(freeUnpackedBytes, maxExpansion*m.packed.Load()) {
		return problem.At(0, "the data unpacks to over %d MiB and %d times its size, which is the limit: "+
			"if that is right, unpack it first",
			freeUnpackedBytes>>20, maxExpansion)
	}
	return m.Ctx.Err()
}

// Metered is a reader that stops with its meter. Its errors are explained, and last.
type Metered struct {
	R     io.Reader
	Meter *Meter
	Total *atomic.Int64
	err   error
}

func (m *Metered) Read(data []byte) (n int, err error) {
	if m.err == nil {
		m.err = m.Meter.check()
	}
	if m.err == nil {
		n, m.err = m.R.Read(data)
		m.Total.Add(int64(n))
		if !errors.Is(m.err, io.EOF) {
			m.err = problem.Damaged(m.err)
		}
	}
	return n, m.err
}

type meteredAt struct {
	r     io.ReaderAt
	meter *Meter
}

func (m meteredAt) ReadAt(data []byte, offset int64) (int, error) {
	n, err := m.r.ReadAt(data, offset)
	m.meter.packed.Add(int64(n))
	return n, err
}

// TokenGuard stops a library's parser from gathering one token without end.
type TokenGuard struct {
	R io.Reader
	// Gathered is to be set, after each token, to what the parser still holds.
	Gathered, BytesPerEquals int
	Line                     func() int
}

func (g *TokenGuard) Read(data []byte) (int, error) {
	if g.Gathered > MaxTokenBytes {
		return 0, TokenTooLong(g.Line())
	}
	n, err := g.R.Read(data)
	// Each of a tag's attributes takes far more than its text.
	g.Gathered += n + g.BytesPerEquals*bytes.Count(data[:n], []byte("="))
	return n, err
}

// ErrFields says that a line is past MaxFields.
var ErrFields = fmt.Errorf("the line has more fields than the limit of %d: check that this is the right file", MaxFields)
