package stream

import (
	"bytes"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/hyptool/hyptool/loaders/internal/problem"
)

// Text is decoded content whose head can be looked at before it is read.
type Text struct {
	*unread
	// Head is the opening, less any last line that runs on past it.
	Head []byte
	// IsWhole says that there is nothing after the head.
	IsWhole bool
	// HasCommas says that commas are known to separate the fields.
	HasCommas bool
}

// unread is shared by the copies of a Text, so that one of them can look further ahead.
type unread struct{ io.Reader }

func (s Source) Text() (Text, error) {
	const headBytes = 32 << 10
	decoded := &unread{transform.NewReader(s.Bytes, unicode.BOMOverride(transform.Nop))}
	t, err := decoded.look(headBytes)
	t.HasCommas = s.Container != ""
	return t, err
}

// WithHeadOf returns a text that has not been read yet, with a longer head. Reading it will meet any error again.
func (t Text) WithHeadOf(headBytes int) Text {
	longer, _ := t.look(headBytes)
	return longer
}

func (u *unread) look(headBytes int) (Text, error) {
	head, err := io.ReadAll(io.LimitReader(u.Reader, int64(headBytes)))
	u.Reader = io.MultiReader(bytes.NewReader(head), u.Reader)
	t := Text{unread: u, Head: head, IsWhole: len(head) < headBytes}
	if end := bytes.LastIndexAny(head, "\r\n"); !t.IsWhole && end > headBytes/2 {
		t.Head = head[:end]
	}
	return t, problem.Damaged(err)
}

// HeadLines yields the lines of the head, trimmed, for as long as yield returns true.
func (t Text) HeadLines(yield func([]byte) bool) {
	for source := (Lines{unread: t.Head}); len(source.unread) > 0; {
		line, ok := source.Next()
		if !ok || !yield(bytes.Trim(line, " \t")) {
			return
		}
	}
}

// DataLines is HeadLines less those that are empty or comments.
func (t Text) DataLines(yield func([]byte) bool) {
	for line := range t.HeadLines {
		if len(line) > 0 && !IsComment(line) && !yield(line) {
			return
		}
	}
}

// FirstLine returns the first of DataLines.
func (t Text) FirstLine() []byte {
	for line := range t.DataLines {
		return line
	}
	return nil
}

// LeadingComments yields the comments above FirstLine, less their marks.
func (t Text) LeadingComments(yield func(mark byte, comment []byte) bool) {
	for line := range t.HeadLines {
		if len(line) > 0 && (!IsComment(line) || !yield(line[0], bytes.TrimLeft(line, "#% \t"))) {
			return
		}
	}
}

func HasPrefixFold(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && bytes.EqualFold(text[:len(prefix)], []byte(prefix))
}
