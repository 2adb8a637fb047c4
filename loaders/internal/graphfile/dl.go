package graphfile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

// dlReader reads the data of UCINET's DL files: matrices, or lists of their entries.
type dlReader struct {
	*collector
	dlHeader
	lines *stream.Lines
	// words is what is left of the line.
	words []string
	// sides has the rows and the columns. They are the same if they share their labels.
	sides [2]*dlSide
	// isByNumber names the nodes by their positions, whatever their labels.
	isByNumber bool
}

type dlSide struct {
	count  int
	labels []string
	index  map[string]int
}

func (r *dlReader) name(end, position int) []byte {
	switch labels := r.sides[end].labels; {
	case r.isByNumber || len(labels) == 0:
		return r.number(end, position+1)
	case position < len(labels):
		return []byte(labels[position])
	}
	return []byte("node@" + strconv.Itoa(position+1))
}

func readDL(c *collector, t stream.Text) error {
	r := &dlReader{collector: c, lines: stream.NewLines(t), dlHeader: dlHeader{layout: "fullmatrix", matrices: 1}}
	c.isMirrored = true
	c.isOneByDefault = true
	c.sharesNodes = true
	err := r.read()
	return cmp.Or(r.lines.Err(), err)
}

func (r *dlReader) read() error {
	if err := r.readHeader(); err != nil {
		return err
	}
	if err := r.settleSides(); err != nil {
		return err
	}
	var readOne func() error
	switch r.layout {
	case "fullmatrix", "upperhalf", "lowerhalf":
		readOne = r.readMatrix
	case "edgelist1", "edgelist2", "nodelist1", "nodelist2":
		readOne = r.readList
	default:
		return problem.At(0, "DL files of the format %.40q are not read: export it as edgelist1 or fullmatrix", r.layout)
	}
	for r.graphs < r.matrices && r.hasWord() {
		if err := r.startGraph(r.lines.Number); err != nil {
			return err
		}
		if err := readOne(); err != nil {
			return err
		}
	}
	if r.hasWord() {
		return problem.At(r.lines.Number, "there are more data than the header promises: mend its n, or give nm")
	}
	if r.graphs < r.matrices {
		return problem.CutShort(0, "the last of its data")
	}
	r.isSkipping = false
	return r.addDeclared()
}

func (r *dlReader) readHeader() error {
	for text, ok := r.lines.Next(); ok; text, ok = r.lines.Next() {
		text = stream.SkipBlanks(text)
		if len(text) == 0 || !r.isListing && stream.IsComment(text) {
			continue
		}
		data, isEnded, err := r.take(r.lines.Number, string(text))
		if err != nil || isEnded {
			r.words = data
			return err
		}
		// Each label is a string on each side, and has a separator at least.
		const bytesPerByte = 16
		if err := r.hold(bytesPerByte * len(text)); err != nil {
			return err
		}
	}
	return problem.CutShort(0, `the line "data:"`)
}

func (r *dlReader) settleSides() error {
	if strings.HasSuffix(r.layout, "half") && r.counts[0] != r.counts[1] {
		return problem.At(0, "half a matrix needs as many rows as columns: mend the header")
	}
	if min(r.counts[0], r.counts[1]) == 0 {
		return problem.At(0, "the header does not count the nodes: add n=COUNT, or nr and nc")
	}
	r.isBipartite = r.Options.Bipartite || r.isTwoMode()
	for end, labels := range r.dlHeader.labels {
		r.sides[end] = &dlSide{count: r.counts[end], labels: labels, index: lists.IndexOf(labels)}
		isPartial := len(labels) > 0 && len(labels) < r.counts[end] && !r.isEmbedded[end]
		if len(r.sides[end].index) < len(labels) || len(labels) > r.counts[end] || isPartial {
			return problem.At(0, "the header has %s, %d of them different, for %s: "+
				"give each node its own, and quote those with blanks",
				problem.Count(len(labels), "label"), len(r.sides[end].index), problem.Count(r.counts[end], "node"))
		}
	}
	switch {
	case r.isBipartite:
	case len(r.sides[1].labels) == 0:
		r.sides[1] = r.sides[0]
	case len(r.sides[0].labels) == 0 || r.isEmbedded[0] && r.isEmbedded[1]:
		r.sides[0] = r.sides[1]
	}
	if r.sides[0] == r.sides[1] && len(r.sides[0].labels) == 0 && r.isEmbedded[0] != r.isEmbedded[1] {
		// The other side's numbers may stand for labels that are yet to come, so nodes go by number.
		r.isByNumber = true
	}
	return nil
}

// hasWord moves on to the next line that has any.
func (r *dlReader) hasWord() bool {
	for len(r.words) == 0 {
		text, ok := r.lines.Next()
		if !ok {
			return false
		}
		r.words = splitDL(string(text))
	}
	return true
}

// word is empty at the end of the file.
func (r *dlReader) word() string {
	if !r.hasWord() {
		return ""
	}
	word := r.words[0]
	r.words = r.words[1:]
	return word
}

// position finds a row or a column by its number, or by its label if those are embedded.
func (r *dlReader) position(end int, word string) (int, error) {
	side := r.sides[end]
	position, isKnown := side.index[word]
	_, isNumber := table.WholeNumber([]byte(word))
	switch {
	case !r.isEmbedded[end] && (isNumber || !isKnown):
		number, err := nodeNumber(r.lines.Number, []byte(word), side.count)
		return number - 1, err
	case isKnown:
		return position, nil
	case word == "":
		return 0, problem.CutShort(r.lines.Number, "the next label")
	case len(side.labels) == side.count:
		return 0, problem.At(r.lines.Number, "%.60q is one label more than the %d that the header counts: "+
			"mend its spelling or the count, or give Options.Bipartite if rows and columns are two kinds of node",
			word, side.count)
	}
	word = strings.Clone(word)
	side.index[word] = len(side.labels)
	side.labels = append(side.labels, word)
	return len(side.labels) - 1, r.hold(len(word))
}

// join adds an entry. Its value is empty if it has none, and 0 is no edge.
func (r *dlReader) join(row, column int, value string) error {
	if number, isNumber := table.ParseFloat([]byte(value)); isNumber && number == 0 {
		return nil
	}
	if value != "" && !table.IsNumber([]byte(value)) {
		return problem.At(r.lines.Number, "the value %.40q is no number: "+
			"write 0 where there is no edge, and quote the labels with blanks", value)
	}
	return r.weightedEdge(r.lines.Number, r.name(0, row), r.name(1, column), []byte(value))
}

// readList reads rows of "from to value" or of "from to to to", down to the mark between matrices.
func (r *dlReader) readList() error {
	isEdges := strings.HasPrefix(r.layout, "edge")
	for r.hasWord() {
		words := r.words
		r.words = nil
		if len(words) == 1 && lists.IsAmong(words[0], "!", "|") {
			break
		}
		value := ""
		switch {
		case len(words) > stream.MaxFields:
			return problem.At(r.lines.Number, "%v", stream.ErrFields)
		case isEdges && len(words) > 3:
			return problem.At(r.lines.Number, "an edge has two nodes and at most a value: quote the labels with blanks")
		case isEdges && len(words) == 3:
			value = words[2]
			words = words[:2]
		}
		row, err := r.position(0, words[0])
		if err != nil {
			return err
		}
		for _, word := range words[1:] {
			column, err := r.position(1, word)
			if err == nil {
				err = r.join(row, column, value)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// readMatrix reads the values row by row, wherever the lines end.
func (r *dlReader) readMatrix() (err error) {
	var columns []int
	for r.isEmbedded[1] && len(columns) < r.counts[1] {
		column, err := r.position(1, r.word())
		if err != nil {
			return err
		}
		columns = append(columns, column)
	}
	for i := range r.counts[0] {
		row := i
		if r.isEmbedded[0] {
			row, err = r.position(0, r.word())
		}
		if err == nil {
			err = r.readRow(i, row, columns)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// readRow reads the ith row, which is that of the given node. columns has those of embedded labels.
func (r *dlReader) readRow(i, row int, columns []int) error {
	first, end := 0, r.counts[1]
	switch r.layout {
	case "upperhalf":
		first = i
	case "lowerhalf":
		end = i + 1
	}
	for j := first; j < end; j++ {
		if j == i && r.lacksDiagonal {
			continue
		}
		value := r.word()
		if value == "" {
			return problem.CutShort(r.lines.Number, "the end of its matrix")
		}
		column := j
		if columns != nil {
			column = columns[j]
		}
		if err := r.join(row, column, value); err != nil {
			return err
		}
	}
	return nil
}

// addDeclared adds the nodes that no edge names.
func (r *dlReader) addDeclared() error {
	if !slices.ContainsFunc(r.sides[:], func(side *dlSide) bool { return len(side.labels) > 0 }) {
		return r.declare(numbering{first: 1, counts: r.counts})
	}
	for end, side := range r.sides {
		if side.count > stream.MaxImplied+len(side.labels) {
			return problem.At(0, "%d nodes are declared, and %d named, which is past the limit of %d nodes "+
				"without edges: mend the count", side.count, len(side.labels), stream.MaxImplied)
		}
		for position := range side.count {
			if _, err := r.node(0, r.onSide(end, r.name(end, position))); err != nil {
				return err
			}
		}
	}
	return nil
}
