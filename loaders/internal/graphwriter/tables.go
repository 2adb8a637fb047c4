package graphwriter

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hyptool/hyptool/internal/graph/nodename"
	"github.com/hyptool/hyptool/internal/render/spreadsheet"
	"github.com/hyptool/hyptool/internal/system/parallel"
	"github.com/hyptool/hyptool/loaders/internal/blankline"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

// writeRows writes a line for each edge. All cores spell pieces of the text, which go out in order.
func (w *writer) writeRows(separator byte) error {
	// A piece is about a megabyte at most, and so many are held at once.
	const pieceBytes, piecesHeld = 1 << 20, 16
	rowBytes := len("1000000000 1000000000 0.12345678")
	for _, name := range w.names {
		rowBytes = max(rowBytes, 2*len(name))
	}
	_, neighbors := w.graph.Adjacency()
	arcsInPiece := max(pieceBytes/rowBytes, 1)

	var texts [piecesHeld][]byte
	spell := func(piece int) []byte {
		text := &texts[piece%piecesHeld]
		first := piece * arcsInPiece
		*text = w.appendRows((*text)[:0], first, min(first+arcsInPiece, len(neighbors)), separator)
		return *text
	}
	write := func(_ int, text []byte) bool {
		_, err := w.Write(text)
		return err == nil && w.ctx.Err() == nil
	}
	parallel.Ordered(parallel.NewTeam(0), parallel.Chunks(len(neighbors), arcsInPiece), piecesHeld, spell, write)
	return w.ctx.Err()
}

// appendRows adds a line for each arc, between two positions, that leads to a higher node.
func (w *writer) appendRows(text []byte, first, end int, separator byte) []byte {
	offsets, neighbors := w.graph.Adjacency()
	lengths := w.graph.Lengths()
	var start []byte
	for u, _ := slices.BinarySearch(offsets[1:], int32(first)); int(offsets[u]) < end; u++ {
		start = append(w.appendName(start[:0], u), separator)
		for at := max(int(offsets[u]), first); at < min(int(offsets[u+1]), end); at++ {
			v := int(neighbors[at])
			if v < u {
				continue
			}
			text = w.appendName(append(text, start...), v)
			if lengths != nil {
				text = strconv.AppendFloat(append(text, separator), lengths[at], 'g', -1, 64)
			}
			text = append(text, '\n')
		}
	}
	return text
}

// turnEdgeOfHeadings writes a lone edge between nodes named source and target the other way round.
// A reader would take it for the headings of a second file that was joined to the first.
func (w *writer) turnEdgeOfHeadings() {
	source, target := slices.Index(w.names, "source"), slices.Index(w.names, "target")
	if source < 0 || target < source {
		return
	}
	offsets, neighbors := w.graph.Adjacency()
	isOnlyJoined := func(v, to int) bool { return slices.Equal(neighbors[offsets[v]:offsets[v+1]], []int32{int32(to)}) }
	if isOnlyJoined(source, target) && isOnlyJoined(target, source) {
		w.names[source], w.names[target] = "target", "source"
	}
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

// takeEdgeListNames fills in the names, unless they are the IDs: it is several times quicker
// to spell those than to look them up.
func (w *writer) takeEdgeListNames() error {
	if w.graph.IsNumbered() {
		return nil
	}
	if err := w.spellNames(func(name string) (string, string) { return name, "" }); err != nil {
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
	return nil
}

func (w *writer) writeEdgeList() error {
	if err := w.takeEdgeListNames(); err != nil {
		return err
	}
	isWord := func(name string) bool {
		_, isWhole := table.WholeNumber([]byte(name))
		return !isWhole
	}
	isolated := w.isolated()
	// Only bare pairs of numbers are sure to be read as edges without the heading.
	if w.hasLengths() || len(isolated) > 0 || slices.ContainsFunc(w.names, isWord) || w.startsDoubtfully() {
		w.put(blankline.Heading, "\n")
	}
	err := w.writeRows(' ')
	var text []byte
	for _, name := range isolated {
		text = blankline.AppendNode(text[:0], name)
		w.put(stream.View(text))
	}
	if len(isolated) > 0 {
		w.Notice("kept %s in blank lines, which other programs skip", problem.Count(len(isolated), "isolated node"))
	}
	return err
}

// startsDoubtfully reports whether the first row could pass for counts, or for the headings 0 and 1.
// It cannot if the names are the IDs.
func (w *writer) startsDoubtfully() bool {
	offsets, neighbors := w.graph.Adjacency()
	if w.names == nil || len(neighbors) == 0 {
		return false
	}
	first := w.names[0]
	second := w.names[neighbors[0]]
	others := strconv.Itoa(w.graph.EdgeCount() - 1)
	isLonePair := offsets[1] == 1 && offsets[neighbors[0]+1]-offsets[neighbors[0]] == 1
	return first != "0" && (first == others || second == others) ||
		isLonePair && !slices.Contains(w.names, "2") && len(w.names) > 2
}

// refuseSpellings finds two names that would be read back as one.
func (w *writer) refuseSpellings() error {
	g := w.graph
	areWhole := nodename.AreWholeNumbers(g.NodeCount(), g.Name)
	merges := nodename.Merges(g.NodeCount(), g.Name, func(id int64) string { return nodename.Key(g.Name(id), areWhole) })
	if len(merges) == 0 {
		return nil
	}
	later := slices.Min(slices.Collect(maps.Keys(merges)))
	return w.refuse(g.Name(int64(later)), fmt.Sprintf("it would be read as %+.60q", g.Name(int64(merges[later]))))
}

func (w *writer) writeCSV() error {
	if err := w.refuseSpellings(); err != nil {
		return err
	}
	guarded := 0
	err := w.spellNames(func(name string) (string, string) {
		cell := spreadsheet.Guard(name)
		if cell != name {
			guarded++
		}
		spelled, fitsLine := table.Quote(cell, " \t\",;")
		if !fitsLine {
			return "", "it has a line break or NUL"
		}
		return spelled, ""
	})
	if err != nil {
		return err
	}
	if guarded > 0 {
		w.Notice("put an apostrophe before %s that a spreadsheet would run as a formula; hyptool takes it off again",
			problem.Count(guarded, "name"))
	}
	w.turnEdgeOfHeadings()
	heading, noLength := "source,target", ""
	if w.hasLengths() {
		heading, noLength = "source,target,weight", ",0"
	}
	w.put(heading, "\n")
	if err := w.writeRows(','); err != nil {
		return err
	}
	// CSV has no comments, and a row with an empty end gives pandas a node named NaN.
	isolated := w.isolated()
	for _, name := range isolated {
		w.put(name, ",", name, noLength, "\n")
	}
	if len(isolated) > 0 {
		w.Notice("wrote %s as loops, since every row is an edge", problem.Count(len(isolated), "isolated node"))
	}
	return nil
}
