package console

import (
	"io"
	"os"
	"strings"
	"unicode"

	"golang.org/x/term"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// Harmless keeps names from acting on a terminal. Files and pipes get them exactly.
func Harmless(stream *os.File) io.Writer {
	if !term.IsTerminal(int(stream.Fd())) {
		return stream
	}
	return transform.NewWriter(stream, runes.Map(showControl))
}

// harmlessText is for messages, which are never data.
func harmlessText(text string) string { return strings.Map(showControl, text) }

// showControl gives a control character as its picture, such as ␛, where Unicode has one.
func showControl(r rune) rune {
	const pictureOfNUL = '␀'
	switch {
	case r == '\n' || r == '\t' || !unicode.IsControl(r):
		return r
	case r < ' ':
		return pictureOfNUL + r
	}
	return unicode.ReplacementChar
}
