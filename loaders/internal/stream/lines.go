package stream

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/hyptool/hyptool/loaders/internal/problem"
)

// Lines reads text with Unix, Windows or old Mac line ends, and counts the lines.
type Lines struct {
	scanner *bufio.Scanner
	// unread is whole lines.
	unread []byte
	Number int
	hasNUL bool
	// searched counts the bytes of a long line that are known to hold no line end.
	searched int
}

func NewLines(r io.Reader) *Lines {
	l := &Lines{scanner: bufio.NewScanner(r)}
	l.scanner.Buffer(make([]byte, 8<<10), maxLineBytes)
	l.scanner.Split(l.wholeLines)
	return l
}

// wholeLines takes all the lines that have arrived. A final CR waits for its LF.
func (l *Lines) wholeLines(data []byte, atEOF bool) (advance int, lines []byte, err error) {
	advance = len(data)
	if !atEOF {
		settled := bytes.TrimSuffix(data, []byte{'\r'})
		last := bytes.LastIndexAny(settled[l.searched:], "\r\n")
		if last < 0 {
			l.searched = len(settled)
			return 0, nil, nil
		}
		advance = l.searched + last + 1
	}
	l.searched = 0
	if advance == 0 {
		return 0, nil, nil
	}
	return advance, data[:advance], nil
}

// Next returns the next line, valid until the following call. After a read error
// it returns no more, since the last could be half a line.
func (l *Lines) Next() (line []byte, ok bool) {
	if len(l.unread) == 0 {
		if !l.scanner.Scan() || l.scanner.Err() != nil {
			return nil, false
		}
		l.unread = l.scanner.Bytes()
	}
	end := slices.IndexFunc(l.unread, func(c byte) bool { return c <= '\r' && (c == '\n' || c == '\r' || c == 0) })
	if end < 0 {
		end = len(l.unread)
	} else if l.unread[end] == 0 {
		l.hasNUL = true
		return nil, false
	}
	line = l.unread[:end]
	l.skipTo(end)
	return line, true
}

// skipTo moves past the line that ends at the given position.
func (l *Lines) skipTo(end int) {
	if end+1 < len(l.unread) && l.unread[end] == '\r' && l.unread[end+1] == '\n' {
		end++
	}
	l.unread = l.unread[min(end+1, len(l.unread)):]
	l.Number++
}

// isPlain marks the bytes that mean nothing special anywhere in a line.
var isPlain = func() (plain [256]bool) {
	for c := '!'; c < 256; c++ {
		plain[c] = !strings.ContainsRune(",;\"'#%({`", c)
	}
	return plain
}()

// NextPlainPair is a shortcut for the usual line. If the next one is just two plain
// names with the separator between them, it moves past it and returns them. A space as
// the separator also stands for a tab.
func (l *Lines) NextPlainPair(separator byte) (from, to []byte) {
	text := l.unread
	middle := 0
	for middle < len(text) && isPlain[text[middle]] {
		middle++
	}
	end := middle + 1
	for end < len(text) && isPlain[text[end]] {
		end++
	}
	if middle == 0 || end == middle+1 || end == len(text) || text[end] != '\n' && text[end] != '\r' ||
		text[middle] != separator && (separator != ' ' || text[middle] != '\t') {
		return nil, nil
	}
	l.skipTo(end)
	return text[:middle], text[middle+1 : end]
}

// Err says why next stopped, unless it was at the end.
func (l *Lines) Err() error {
	switch err := l.scanner.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return lineTooLong(l.Number + 1)
	case l.hasNUL:
		return problem.At(l.Number+1, "this is not text: check that it is the right file, or save it in UTF-8")
	case err != nil:
		return problem.Damaged(err)
	}
	return nil
}

// EachLine calls a function with every line's words, which are valid during the call.
func EachLine(r io.Reader, take func(number int, words [][]byte) error) error {
	var words [][]byte
	source := NewLines(r)
	for text, ok := source.Next(); ok; text, ok = source.Next() {
		words = AppendWords(words[:0], text)
		if len(words) > MaxFields {
			return problem.At(source.Number, "%v", ErrFields)
		}
		if err := take(source.Number, words); err != nil {
			return err
		}
	}
	return source.Err()
}

// EachFilledLine calls a function with every line that is not blank, trimmed. It is valid during the call.
func EachFilledLine(r io.Reader, take func(number int, text []byte) error) error {
	source := NewLines(r)
	for text, ok := source.Next(); ok; text, ok = source.Next() {
		text = bytes.Trim(text, " \t")
		if len(text) == 0 {
			continue
		}
		if err := take(source.Number, text); err != nil {
			return err
		}
	}
	return source.Err()
}
