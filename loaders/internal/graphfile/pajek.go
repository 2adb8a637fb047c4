package graphfile

import (
	"bytes"
	"strings"

	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

func isPajek(_ stream.Source, t stream.Text) bool {
	if bytes.IndexByte(t.Head, '*') < 0 {
		return false
	}
	for line := range t.HeadLines {
		if keyword, words := pajekKeyword(line); keyword == "vertices" && len(words) > 0 && table.IsDigit(words[0][0]) {
			return true
		}
	}
	return false
}

// pajekKeyword returns what follows the star of a line that starts a section.
func pajekKeyword(line []byte) (keyword string, rest [][]byte) {
	if !bytes.HasPrefix(line, []byte("*")) {
		return "", nil
	}
	words := stream.AppendWords(nil, line[1:])
	if len(words) == 0 {
		return "", nil
	}
	return strings.ToLower(string(words[0])), words[1:]
}

type pajekReader struct {
	*collector
	section string
	// nodes counts all, and left those on the first side of a two-mode network.
	nodes, left int
	// cells counts the entries so far of the matrix that starts on matrixLine.
	cells, matrixLine int
	words             [][]byte
}

func readPajek(c *collector, t stream.Text) error {
	r := &pajekReader{collector: c}
	c.isOneByDefault, c.isMirrored = true, true
	source := stream.NewLines(t)
	for text, ok := source.Next(); ok; text, ok = source.Next() {
		var err error
		text = stream.SkipBlanks(text)
		if len(text) == 0 || stream.IsComment(text) || stream.IsFence(text) {
			continue
		}
		if keyword, words := pajekKeyword(text); keyword != "" {
			err = r.startSection(source.Number, keyword, words)
		} else if !c.isSkipping {
			err = r.takeLine(source.Number, text)
		}
		if err != nil {
			return err
		}
	}
	if err := source.Err(); err != nil {
		return err
	}
	return r.endSection()
}

func (r *pajekReader) matrixShape() (rows, columns int) {
	if r.left > 0 {
		return r.left, r.nodes - r.left
	}
	return r.nodes, r.nodes
}

func (r *pajekReader) endSection() error {
	if r.section != "matrix" || r.isSkipping {
		return nil
	}
	rows, columns := r.matrixShape()
	return r.checkCount(r.matrixLine, rows*columns, r.cells)
}

func (r *pajekReader) startSection(line int, keyword string, words [][]byte) error {
	if err := r.endSection(); err != nil {
		return err
	}
	previous := r.section
	r.section = keyword
	switch keyword {
	case "vertices":
		// In a project file, partitions and vectors count their vertices too.
		if lists.IsAmong(previous, "partition", "vector", "permutation", "cluster", "hierarchy") {
			r.section = "values"
			return nil
		}
		return r.startVertices(line, words)
	case "arcs", "arcslist", "edges", "edgeslist", "links", "matrix":
		r.cells = 0
		r.matrixLine = line
		if r.graphs == 0 {
			return problem.At(line, "edges come before *Vertices: put a line such as *Vertices 10 above them")
		}
	case "network", "partition", "vector", "permutation", "cluster", "hierarchy", "description":
	default:
		if len(r.Notices) < problem.MostListed {
			r.Notice("skipped the section %.40q on line %d", "*"+keyword, line)
		}
	}
	return nil
}

func (r *pajekReader) startVertices(line int, words [][]byte) error {
	var ok bool
	r.nodes, r.left = 0, 0
	if len(words) > 0 {
		r.nodes, ok = table.WholeNumber(words[0])
	}
	if len(words) > 1 {
		r.left, _ = table.WholeNumber(words[1])
	}
	if !ok || r.left > r.nodes {
		return problem.At(line, "*Vertices needs the number of nodes: mend the line")
	}
	if err := r.startGraph(line); err != nil {
		return err
	}
	return r.declare(numbering{line: line, first: 1, counts: [2]int{r.nodes}})
}

func (r *pajekReader) takeLine(line int, text []byte) error {
	r.words = stream.AppendWords(r.words[:0], text)
	if len(r.words) > stream.MaxFields {
		return problem.At(line, "%v", stream.ErrFields)
	}
	switch r.section {
	case "vertices":
		node, err := nodeNumber(line, r.words[0], r.nodes)
		if err != nil {
			return err
		}
		return r.labelledNode(line, r.number(0, node), pajekLabel(stream.SkipBlanks(text[len(r.words[0]):])))
	case "arcs", "edges", "links":
		r.isDirected = r.isDirected || r.section == "arcs"
		if len(r.words) < 2 {
			return problem.At(line, "an edge needs two nodes: mend the line, or %s", problem.FetchAgain)
		}
		// Drawing attributes may stand in place of the weight.
		if len(r.words) > 2 && table.IsValue(r.words[2]) {
			return r.join(line, r.words[0], r.words[1:2], r.words[2])
		}
		return r.join(line, r.words[0], r.words[1:2], nil)
	case "arcslist", "edgeslist":
		r.isDirected = r.isDirected || r.section == "arcslist"
		return r.join(line, r.words[0], r.words[1:], nil)
	case "matrix":
		return r.takeCells(line)
	}
	return nil
}

// pajekLabel reads a word, or a quoted text in which networkx may have escaped quotes.
func pajekLabel(text []byte) string {
	quoted, isQuoted := bytes.CutPrefix(text, []byte(`"`))
	if !isQuoted {
		return string(text[:stream.WordEnd(text, 0)])
	}
	var label []byte
	for i := 0; i < len(quoted); i++ {
		if isLast := i+1 == len(quoted); quoted[i] == '"' && (isLast || stream.IsBlank(quoted[i+1])) {
			break
		} else if quoted[i] == '\\' && i+2 < len(quoted) && (quoted[i+1] == '"' || quoted[i+1] == '\\') {
			i++
		}
		label = append(label, quoted[i])
	}
	return unescapeEntities(string(label))
}

func (r *pajekReader) join(line int, from []byte, others [][]byte, weight []byte) error {
	u, err := nodeNumber(line, from, r.nodes)
	for i := 0; i < len(others) && err == nil; i++ {
		var v int
		v, err = nodeNumber(line, others[i], r.nodes)
		if err == nil {
			err = r.weightedEdge(line, r.number(0, u), r.number(1, v), weight)
		}
	}
	return err
}

func (r *pajekReader) takeCells(line int) error {
	rows, columns := r.matrixShape()
	for _, word := range r.words {
		value, ok := r.Parse(line, word)
		if !ok || r.cells >= rows*columns {
			return problem.At(line, "%.40q is none of the %d by %d numbers of the matrix: mend the line, or *Vertices",
				word, rows, columns)
		}
		if value != 0 {
			if err := r.entry(line, 1+r.cells/columns, 1+r.left+r.cells%columns, value); err != nil {
				return err
			}
		}
		r.cells++
	}
	return nil
}
