package stream

import (
	"math"
	"strconv"
	"strings"

	"github.com/hyptool/hyptool/loaders/internal/problem"
)

// A table in a binary container is handed on as CSV, so that its layout is worked out, and
// its cells are read, as those of any other table.

// Containers are the formats that hold tables, and are no text.
var Containers = []string{"xlsx", "parquet"}

// csvRows is the text of rows that are made as they are read.
type csvRows struct {
	// appendMore appends some lines. It returns io.EOF with or after the last.
	appendMore   func(text []byte) ([]byte, error)
	text, unread []byte
	err          error
}

func (r *csvRows) Read(data []byte) (int, error) {
	for len(r.unread) == 0 && r.err == nil {
		r.fill()
	}
	if len(r.unread) == 0 {
		return 0, r.err
	}
	n := copy(data, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

func (r *csvRows) fill() {
	defer recoverDamage(&r.err)
	r.text, r.err = r.appendMore(r.text[:0])
	r.unread = r.text
}

// recoverDamage, when deferred, turns a library's panic at bad data into an error.
func recoverDamage(err *error) {
	if cause := recover(); cause != nil {
		*err = problem.At(0, "the data is damaged (%.200v): %s", cause, problem.FetchAgain)
	}
}

func readContained[T any](s Source, container string, rows *csvRows, read ContentReader[T]) (*T, error) {
	s.Container = container
	if s.Options.Format == container {
		s.Options.Format = ""
	}
	return unpackLayer(s, rows, read)
}

// appendText quotes a cell, so that nothing in it separates or starts a comment. It puts blanks
// for line ends, so that each row is one line.
func appendText(line []byte, cell string) []byte {
	if cell == "" {
		return line
	}
	line = append(line, '"')
	for _, c := range []byte(strings.Trim(cell, " \t\r\n")) {
		switch c {
		case '"':
			line = append(line, c, c)
		case '\r', '\n', 0:
			line = append(line, ' ')
		default:
			line = append(line, c)
		}
	}
	return append(line, '"')
}

// appendNumber keeps every bit. A whole number may be a name, so it has no exponent.
func appendNumber(line []byte, value float64) []byte {
	if value == math.Trunc(value) && math.Abs(value) < math.MaxInt64 {
		return strconv.AppendInt(line, int64(value), 10)
	}
	return strconv.AppendFloat(line, value, 'g', -1, 64)
}
