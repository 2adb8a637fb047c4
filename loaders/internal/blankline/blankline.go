// Package blankline writes notes in an edge list as lines that look empty, and reads them back.
//
// igraph's edge lists have no comments: it takes "# isolated: 5" for an edge, and fails on a lone
// name. Empty lines are all that both it and networkx skip. So a note is made of tabs and carriage
// returns alone. It has no spaces, at which a reader that is given " " as its separator would split.
//
// A node's note spells a plus sign, the name and a line feed in hexadecimal. The digit d is a run of
// d + 1 tabs. Carriage returns part the runs, so that to wc, sort or a terminal the note is one line.
package blankline

import (
	"bytes"
	"encoding/hex"
	"strings"
)

// Heading is the first line of an edge list whose rows are all edges, and whose names are as they stand.
const Heading = "\t\t\r\t\r\t\t\t\t\r\t"

const (
	hexDigits = "0123456789abcdef"
	// These are the plus sign and the line feed. The empty rows of a table have equal runs, and spell neither.
	opening, closing = "2b", "0a"
)

// AppendNode adds the line that names a node without edges. The name must have no line feed.
func AppendNode(text []byte, name string) []byte {
	for _, digit := range opening + hex.EncodeToString([]byte(name)) + closing {
		for range strings.IndexRune(hexDigits, digit) + 1 {
			text = append(text, '\t')
		}
		text = append(text, '\r')
	}
	text[len(text)-1] = '\n'
	return text
}

// Decoder finds the nodes that AppendNode wrote. Its zero value is ready for use.
type Decoder struct {
	digits []byte
}

// Take is given each line of a text, a carriage return counting as a line end.
// It returns a node's name if that line completes one.
func (d *Decoder) Take(line []byte) (name []byte, found bool) {
	line = bytes.TrimRight(line, " ")
	if len(line) == 0 || len(line) > len(hexDigits) || len(bytes.TrimLeft(line, "\t")) > 0 {
		d.digits = d.digits[:0]
		return nil, false
	}
	d.digits = append(d.digits, hexDigits[len(line)-1])
	if len(d.digits) == len(opening) && string(d.digits) != opening {
		// The later digit may still open a note.
		d.digits = append(d.digits[:0], d.digits[1])
	}
	spelled, isClosed := bytes.CutSuffix(d.digits, []byte(closing))
	if !isClosed || len(spelled)%2 != 0 {
		return nil, false
	}
	name, _ = hex.AppendDecode(nil, spelled[len(opening):])
	d.digits = d.digits[:0]
	return name, len(name) > 0
}
