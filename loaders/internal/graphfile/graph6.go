package graphfile

import (
	"bytes"
	"math/bits"

	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

// graph6 and sparse6 are defined at users.cecs.anu.edu.au/~bdm/data/formats.txt. Each
// byte from "?" to "~" holds six bits. Gonum lacks sparse6, and takes 250 times as long
// to list the edges of a graph6 of 1,000 nodes.

func isSixBits(c int) bool { return '?' <= c && c <= '~' }

func areSixBits(text []byte) bool {
	return len(text) > 0 && lists.InAll(text, func(c byte) bool { return isSixBits(int(c)) })
}

func isSparse6(_ stream.Source, t stream.Text) bool {
	line := t.FirstLine()
	return bytes.HasPrefix(line, []byte(">>sparse6<<")) || bytes.HasPrefix(line, []byte(":")) && areSixBits(line[1:])
}

// isGraph6 tells a graph from a word by its length, which its count of nodes fixes.
func isGraph6(s stream.Source, t stream.Text) bool {
	line := t.FirstLine()
	if bytes.HasPrefix(line, []byte(">>graph6<<")) {
		return true
	}
	if !areSixBits(line) {
		return false
	}
	in := sixBits{Scanner: stream.HeadScanner(stream.Text{Head: line})}
	n, _ := in.nodeCount()
	fits := n < 1<<30 && len(in.Unread) == (n*(n-1)/2+5)/6 || !t.IsWhole && bytes.HasSuffix(t.Head, line)
	// A title may fit by chance, but then no graph follows it.
	for other := range t.DataLines {
		if !areSixBits(bytes.TrimPrefix(other, []byte(":"))) {
			return false
		}
	}
	return fits || s.HasExtension(".g6")
}

// sixBits reads the bits of one line.
type sixBits struct {
	*stream.Scanner
	pending, count int
}

func (s *sixBits) read(width int) (value int, ok bool) {
	for s.count < width {
		c := s.Peek()
		if !isSixBits(c) {
			return 0, false
		}
		s.Skip()
		s.pending = s.pending<<6 | (c - '?')
		s.count += 6
	}
	s.count -= width
	value = s.pending >> s.count
	s.pending = s.pending & (1<<s.count - 1)
	return value, true
}

func (s *sixBits) nodeCount() (int, bool) {
	switch {
	case !s.SkipIf('~'):
		return s.read(6)
	case !s.SkipIf('~'):
		return s.read(18)
	}
	return s.read(36)
}

func readGraph6(c *collector, t stream.Text) error {
	s := stream.NewScanner(t)
	for next := s.Peek(); next != stream.AtEnd; next = s.Peek() {
		switch {
		case stream.IsSpace(next):
			s.Skip()
		case next == '#' || next == '%':
			s.SkipLine()
		case next == '>':
			for s.Peek() != stream.AtEnd && !s.SkipIf('<') {
				s.Skip()
			}
			s.SkipIf('<')
		default:
			s.Fail(c.startGraph(s.Line))
			if c.isSkipping {
				s.SkipLine()
			} else {
				s.Fail(c.blameGraph(readSixBitLine(c, &sixBits{Scanner: s})))
			}
			if c.failure != nil {
				s.SkipLine()
			}
		}
	}
	return s.Failure()
}

func readSixBitLine(c *collector, s *sixBits) error {
	read := readDenseBits
	c.format = "graph6"
	if s.SkipIf(':') {
		read = readSparseBits
		c.format = "sparse6"
	}
	n, ok := s.nodeCount()
	if ok {
		if err := c.declare(numbering{line: s.Line, counts: [2]int{n}}); err != nil {
			return err
		}
		var err error
		ok, err = read(c, s, n)
		if err != nil {
			return err
		}
	}
	if next := s.Peek(); !ok || next != stream.AtEnd && !stream.IsSpace(next) {
		return problem.At(s.Line, "the line is no whole graph in %s: %s, or give another Options.Format",
			c.format, problem.FetchAgain)
	}
	return nil
}

// readDenseBits reads the upper triangle of the adjacency matrix, column by column.
func readDenseBits(c *collector, s *sixBits, n int) (isWhole bool, err error) {
	for column := range n {
		for row := 0; row < column; {
			width := min(column-row, 48)
			cells, ok := s.read(width)
			if !ok {
				return false, nil
			}
			for row += width; cells != 0; {
				length := bits.Len(uint(cells))
				if err := c.edge(s.Line, c.number(0, row-length), c.number(1, column)); err != nil {
					return false, err
				}
				cells &^= 1 << (length - 1)
			}
		}
	}
	return true, nil
}

// readSparseBits reads pairs of a bit, which steps to the next node, and a node, which
// is its neighbour or, if later, the one to jump to. The last byte is padded.
func readSparseBits(c *collector, s *sixBits, n int) (isWhole bool, err error) {
	width := max(bits.Len(uint(max(n-1, 0))), 1)
	for node := 0; err == nil; {
		pair, ok := s.read(1 + width)
		if !ok {
			// Padding is ones, after at most one zero.
			padding := 1<<s.count - 1
			return s.count < 6 && (s.pending == padding || s.pending == padding>>1), nil
		}
		other := pair & (1<<width - 1)
		node += pair >> width
		if other >= n || node >= n {
			return true, nil
		}
		if other > node {
			node = other
		} else {
			err = c.edge(s.Line, c.number(0, other), c.number(1, node))
		}
	}
	return false, err
}
