package graphfile

import (
	"strings"

	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

// dotLexer holds one token of DOT. Its text is in the scanner.
type dotLexer struct {
	*stream.Scanner
	kind int
	// start is the line on which the token starts.
	start int
}

func (l *dotLexer) isName() bool { return l.kind == stream.WordToken || l.kind == stream.QuotedToken }

func (l *dotLexer) isKeyword(keyword string) bool {
	return l.kind == stream.WordToken && len(l.Token) == len(keyword) && strings.EqualFold(stream.View(l.Token), keyword)
}

// accept moves past the token if it is of the given kind.
func (l *dotLexer) accept(kind int) bool {
	matches := l.kind == kind
	if matches {
		l.advance()
	}
	return matches
}

func (l *dotLexer) acceptKeyword(keyword string) bool {
	return l.isKeyword(keyword) && l.accept(stream.WordToken)
}

func (l *dotLexer) advance() {
	l.Token = l.Token[:0]
	c := l.skipSpace()
	l.start = l.Line
	l.kind = c
	switch {
	case c == stream.AtEnd:
	case c == '"':
		l.readQuoted()
	case c == '<':
		l.readHTML()
	case c == '-':
		isInWord := isDOTWordByte(int(l.Previous))
		l.Keep()
		if l.SkipIf('-') || l.SkipIf('>') {
			l.kind = stream.EdgeToken
			break
		}
		l.readWord()
		if isInWord || !table.IsNumber(l.Token) {
			l.Fail(problem.At(l.Line, `a name with "-" in it must be quoted: mend the line`))
		}
	case isDOTWordByte(c):
		l.readWord()
	default:
		l.Keep()
	}
	if l.Failure() != nil {
		l.kind = stream.AtEnd
	}
}

func isDOTWordByte(c int) bool {
	return c >= 0x80 || c == '_' || c == '.' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// readWord keeps "1a" and "a.b" whole, where Graphviz warns or fails.
func (l *dotLexer) readWord() {
	for l.kind = stream.WordToken; isDOTWordByte(l.Peek()); {
		l.Keep()
	}
}

// skipSpace also skips comments, and returns the byte after them.
func (l *dotLexer) skipSpace() int {
	for {
		switch c := l.Peek(); {
		case stream.IsSpace(c):
			l.Skip()
		case c == '#' || c == '`':
			l.SkipLine()
		case c != '/':
			return c
		default:
			l.Skip()
			if l.SkipIf('/') {
				l.SkipLine()
			} else if l.SkipIf('*') {
				l.skipBlockComment()
			} else {
				l.Fail(problem.At(l.Line, `a name with "/" in it must be quoted: mend the line`))
			}
		}
	}
}

func (l *dotLexer) skipBlockComment() {
	for line := l.Line; ; {
		if l.SkipIf('*') {
			if l.SkipIf('/') {
				return
			}
		} else if l.Peek() == stream.AtEnd {
			l.Fail(problem.CutShort(line, "the end of the comment that starts here"))
			return
		} else {
			l.Skip()
		}
	}
}

// readQuoted joins "a" + "b". A backslash escapes only a quote or a line end.
func (l *dotLexer) readQuoted() {
	for l.kind = stream.QuotedToken; l.SkipIf('"'); l.skipSpace() {
		for !l.SkipIf('"') {
			if l.Peek() == stream.AtEnd {
				l.Fail(problem.CutShort(l.start, "the end of the quoted name that starts here"))
				return
			}
			if !l.SkipIf('\\') {
				l.Keep()
			} else if l.SkipIf('\r') || l.Peek() == '\n' {
				l.SkipIf('\n')
			} else if c := l.Peek(); c == '"' {
				l.Keep()
			} else {
				l.Token = append(l.Token, '\\')
				if c == '\\' {
					l.Keep()
				}
			}
		}
		l.skipSpace()
		if !l.SkipIf('+') {
			return
		}
	}
}

func (l *dotLexer) readHTML() {
	l.Skip()
	l.kind = stream.QuotedToken
	for depth := 1; ; l.Keep() {
		switch l.Peek() {
		case stream.AtEnd:
			l.Fail(problem.CutShort(l.start, "the end of the <name> that starts here"))
			return
		case '<':
			depth++
		case '>':
			depth--
			if depth == 0 {
				l.Skip()
				return
			}
		}
	}
}
