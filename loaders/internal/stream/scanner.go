package stream

import (
	"errors"
	"io"

	"github.com/hyptool/hyptool/loaders/internal/problem"
)

// Scanner reads text byte by byte, for the formats in which lines mean nothing.
type Scanner struct {
	r      io.Reader
	buffer []byte
	Unread []byte
	// Line is that of the next byte.
	Line     int
	Previous byte
	// Token is what has been kept of the bytes read. It is not nil.
	Token []byte
	err   error
}

// AtEnd stands in for a byte at the end of the text, or after an error.
const AtEnd = -1

// These are the kinds of token, besides single bytes and AtEnd.
const (
	WordToken = AtEnd - 1 - iota
	QuotedToken
	EdgeToken
)

func NewScanner(r io.Reader) *Scanner {
	return &Scanner{r: r, buffer: make([]byte, 4<<10), Line: 1, Token: []byte{}}
}

// HeadScanner reads only the head, to see what format it has.
func HeadScanner(t Text) *Scanner {
	return &Scanner{Unread: t.Head, Line: 1, Token: []byte{}, err: io.EOF}
}

// Peek returns the next byte, or AtEnd.
func (s *Scanner) Peek() int {
	if len(s.Unread) > 0 {
		return int(s.Unread[0])
	}
	return s.fill()
}

func (s *Scanner) fill() int {
	if len(s.Token) > MaxTokenBytes {
		s.Fail(TokenTooLong(s.Line))
	}
	for s.err == nil {
		n, err := s.r.Read(s.buffer)
		s.Unread = s.buffer[:n]
		s.err = err
		if n > 0 {
			return int(s.Unread[0])
		}
	}
	return AtEnd
}

// Skip moves past the byte that peek returned.
func (s *Scanner) Skip() {
	c := s.Unread[0]
	if c == '\r' || c == '\n' && s.Previous != '\r' {
		s.Line++
	}
	s.Previous = c
	s.Unread = s.Unread[1:]
}

// Keep is skip that adds the byte to the token.
func (s *Scanner) Keep() {
	s.Token = append(s.Token, s.Unread[0])
	s.Skip()
}

// SkipIf moves past the next byte if it is the one given.
func (s *Scanner) SkipIf(c byte) bool {
	matches := s.Peek() == int(c)
	if matches {
		s.Skip()
	}
	return matches
}

// SkipLine stops before the line end.
func (s *Scanner) SkipLine() {
	for c := s.Peek(); c != AtEnd && c != '\n' && c != '\r'; c = s.Peek() {
		s.Skip()
	}
}

func IsSpace(c int) bool { return c == ' ' || '\t' <= c && c <= '\r' }

// Fail ends the text. The first error stands, since later ones follow from it.
func (s *Scanner) Fail(err error) {
	if s.Failure() == nil && err != nil {
		s.err = err
		s.Unread = nil
	}
}

// Failure returns why the text ended, unless it was at its end.
func (s *Scanner) Failure() error {
	if s.err == nil || errors.Is(s.err, io.EOF) {
		return nil
	}
	return problem.Damaged(s.err)
}
