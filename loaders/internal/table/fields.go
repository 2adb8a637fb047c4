package table

import (
	"bytes"
	"errors"
	"strings"

	"github.com/hyptool/hyptool/loaders/internal/stream"
)

// Blanks is the separator that stands for any run of spaces and tabs.
const Blanks = ' '

// ErrQuote says that a field's quotes do not pair up.
var ErrQuote = errors.New(`a quoted name must end just before a separator: write a quote inside it as ""`)

// Split appends the fields of a line to fields. They may point into the line.
//
// It knows what networkx writes: a tuple is one name, and a dictionary after the
// names is no field, but is returned apart.
func Split(fields [][]byte, line []byte, separator byte) (_ [][]byte, dictionary []byte, err error) {
	if separator == Blanks {
		return splitAtBlanks(fields, line)
	}
	for more := true; more; {
		var field []byte
		switch text := bytes.TrimLeft(line, " "); {
		case len(fields) >= stream.MaxFields:
			return nil, nil, stream.ErrFields
		case len(text) == 0:
			more = false
		case text[0] == '"':
			name, rest, closed := Unquote(text)
			field, line, more = cut(rest, separator)
			if !closed || len(field) > 0 {
				return nil, nil, ErrQuote
			}
			field = name
		case len(fields) == 2 && isDictionary(text):
			return fields, text, nil
		case text[0] == '(':
			end := tupleEnd(text)
			field, line, more = cut(text[end:], separator)
			if end > 0 && len(field) == 1 {
				field = text[:end+1]
			} else {
				field, line, more = cut(text, separator)
			}
		default:
			field, line, more = cut(text, separator)
		}
		fields = append(fields, field)
	}
	return fields, nil, nil
}

// cut splits at the first separator, and trims the part before it.
func cut(text []byte, separator byte) (field, rest []byte, found bool) {
	field, rest, found = bytes.Cut(text, []byte{separator})
	return bytes.Trim(field, " \t"), rest, found
}

// splitAtBlanks also drops a comment after the names.
func splitAtBlanks(fields [][]byte, line []byte) (_ [][]byte, dictionary []byte, err error) {
	for line = stream.SkipBlanks(line); len(line) > 0; line = stream.SkipBlanks(line) {
		if len(fields) >= stream.MaxFields {
			return nil, nil, stream.ErrFields
		}
		end := 0
		switch line[0] {
		case '"':
			name, rest, closed := Unquote(line)
			if !closed || len(rest) > 0 && !stream.IsBlank(rest[0]) {
				return nil, nil, ErrQuote
			}
			fields = append(fields, name)
			line = rest
			continue
		case '#':
			if len(fields) >= 2 || len(fields) == 1 && isLoneHash(line) {
				return fields, nil, nil
			}
		case '{':
			if len(fields) >= 2 {
				return fields, line, nil
			}
		case '(':
			end = tupleEnd(line)
		}
		end = stream.WordEnd(line, end)
		fields = append(fields, line[:end])
		line = line[end:]
	}
	return fields, nil, nil
}

// isLoneHash tells "a # note", which lacks a name, from "a #tag".
func isLoneHash(text []byte) bool {
	return text[0] == '#' && (len(text) == 1 || stream.IsBlank(text[1]))
}

// Unquote reads the quoted name at the start of text, in which "" is a quote.
func Unquote(text []byte) (name, rest []byte, closed bool) {
	for rest = text[1:]; ; rest = rest[1:] {
		var part []byte
		part, rest, closed = bytes.Cut(rest, []byte{'"'})
		last := len(rest) == 0 || rest[0] != '"'
		if last && name == nil {
			return part, rest, closed
		}
		name = append(name, part...)
		if last {
			return name, rest, closed
		}
		name = append(name, '"')
	}
}

// Quote quotes a name that has any of the special bytes, or starts like a comment,
// a tuple, a list or a dictionary. A name cannot span lines.
func Quote(name, special string) (string, bool) {
	if strings.ContainsAny(name, special) || name != "" && strings.ContainsAny(name[:1], "#%([{`") {
		name = `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
	}
	return name, !strings.ContainsAny(name, "\r\n\x00")
}
