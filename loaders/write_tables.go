package loaders

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/internal/blankline"
	"github.com/hyptool/hyptool/internal/render/spreadsheet"
)

// quoteField quotes a name that has any of the special bytes, or starts like a comment,
// a tuple, a list or a dictionary. A name cannot span lines.
func quoteField(name, special string) (string, bool) {
	if strings.ContainsAny(name, special) || name != "" && strings.ContainsAny(name[:1], "#%([{`") {
		name = `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
	}
	return name, !strings.ContainsAny(name, "\r\n\x00")
}

func (w *graphWriter) writeRows(separator string) error {
	return w.eachEdge(func(from, to int, length string) {
		if w.put(w.names[from], separator, w.names[to]); length != "" {
			w.put(separator, length)
		}
		w.put("\n")
	})
}

// edgeListObstacle says why networkx or igraph would misread a name in a row. Neither knows quotes.
func edgeListObstacle(name string) string {
	isControl := func(r rune) bool { return r < ' ' || r == 0x7f }
	switch {
	case !utf8.ValidString(name):
		return notUTF8
	case strings.Contains(name, "#"):
		return "networkx takes # as the start of a comment"
	case strings.ContainsFunc(name, unicode.IsSpace):
		return "other programs end a name at a blank"
	case strings.ContainsFunc(name, isControl):
		return "igraph reads no control characters"
	}
	return ""
}

func (w *graphWriter) writeEdgeList() error {
	err := w.spellNames(func(name string) (string, string) { return name, "" })
	if err != nil {
		return err
	}
	offsets, _ := w.graph.Adjacency()
	for id, name := range w.names {
		// An isolated node's name is in no row, and only a line feed would cut it short.
		isInRow := offsets[id] < offsets[id+1]
		obstacle := edgeListObstacle(name)
		if obstacle != "" && (isInRow || strings.Contains(name, "\n")) {
			return w.refuse(name, obstacle)
		}
	}
	isWord := func(name string) bool {
		_, isWhole := wholeNumber([]byte(name))
		return !isWhole
	}
	isolated := w.isolated()
	// Only bare pairs of numbers are sure to be read as edges without the heading.
	if w.hasLengths() || len(isolated) > 0 || slices.ContainsFunc(w.names, isWord) {
		w.put(blankline.Heading, "\n")
	}
	err = w.writeRows(" ")
	var text []byte
	for _, name := range isolated {
		text = blankline.AppendNode(text[:0], name)
		w.put(view(text))
	}
	if len(isolated) > 0 {
		w.notice("kept %s in blank lines, which other programs skip", count(len(isolated), "isolated node"))
	}
	return err
}

func (w *graphWriter) writeCSV() error {
	guarded := 0
	err := w.spellNames(func(name string) (string, string) {
		cell := spreadsheet.Guard(name)
		if cell != name {
			guarded++
		}
		spelled, fitsLine := quoteField(cell, " \t\",;")
		if !fitsLine {
			return "", "it has a line break or NUL"
		}
		return spelled, ""
	})
	if err != nil {
		return err
	}
	if guarded > 0 {
		w.notice("put an apostrophe before %s that a spreadsheet would run as a formula; hyptool takes it off again", count(guarded, "name"))
	}
	heading, noLength := "source,target", ""
	if w.hasLengths() {
		heading, noLength = "source,target,weight", ",0"
	}
	w.put(heading, "\n")
	if err := w.writeRows(","); err != nil {
		return err
	}
	// CSV has no comments, and a row with an empty end gives pandas a node named NaN.
	isolated := w.isolated()
	for _, name := range isolated {
		w.put(name, ",", name, noLength, "\n")
	}
	if len(isolated) > 0 {
		w.notice("wrote %s as loops, since every row is an edge", count(len(isolated), "isolated node"))
	}
	return nil
}

// unguardFormulas undoes what writeCSV does for spreadsheets.
func unguardFormulas(g *csr.Graph) *csr.Graph { return renamedIfDistinct(g, spreadsheet.Unguard) }
