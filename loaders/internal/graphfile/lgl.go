package graphfile

import (
	"bytes"

	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

// In the Large Graph Layout format a line "# NAME" starts a node's block, and each line
// of the block has a neighbour and perhaps a weight. With weights, that also passes for
// an edge list with comments of one word.

// lglLine returns the words of a line, less the mark that starts a block.
func lglLine(words [][]byte, text []byte) (_ [][]byte, startsBlock, isValid bool) {
	text, startsBlock = bytes.CutPrefix(stream.SkipBlanks(text), []byte("#"))
	words = stream.AppendWords(words, text)
	return words, startsBlock, len(words) == 1 || len(words) == 2 && !startsBlock && table.IsValue(words[1])
}

// lglSigns counts what the head shows.
type lglSigns struct {
	// blocks are those with a neighbour, and rows the lines that name one.
	blocks, rows int
	// These count rows: without a weight, with a weight that can be no node's number, with a name
	// that is in its block already, and with a name that is a number where its block's is not, or the reverse.
	lone, fractions, repeats, unlike int
	// separated counts the rows whose name has what separates the fields of a table.
	separated int
	// isLinked says that a neighbour has a block of its own.
	isLinked bool
}

func findLGLSigns(t stream.Text) (signs lglSigns, isValid bool) {
	var (
		node       []byte
		inBlock    map[string]bool
		neighbours []string
		nodes      = map[string]bool{}
	)
	for line := range t.HeadLines {
		if len(line) == 0 {
			continue
		}
		words, startsBlock, isValid := lglLine(nil, line)
		if !isValid || node == nil && !startsBlock {
			return signs, false
		}
		name := stream.View(words[0])
		if startsBlock {
			node = words[0]
			nodes[name] = true
			inBlock = map[string]bool{}
			continue
		}
		if len(inBlock) == 0 {
			signs.blocks++
		}
		signs.rows++
		if len(words) == 1 {
			signs.lone++
		} else if table.IsFraction(words[1]) {
			signs.fractions++
		}
		if inBlock[name] || name == stream.View(node) {
			signs.repeats++
		}
		if table.IsNumber(words[0]) != table.IsNumber(node) {
			signs.unlike++
		}
		if bytes.ContainsAny(words[0], ",;|") {
			signs.separated++
		}
		inBlock[name] = true
		neighbours = append(neighbours, name)
	}
	signs.isLinked = !lists.InAll(neighbours, func(name string) bool { return !nodes[name] })
	return signs, signs.rows > 0
}

func (s lglSigns) isSure() bool {
	return 2*s.lone > s.rows || s.blocks > 1 && s.hasFewRepeats() && (s.isLinked || s.fractions > 0)
}

// hasFewRepeats allows for some loops and repeated edges. An edge list has a repeat for each further edge of a node.
func (s lglSigns) hasFewRepeats() bool { return 5*s.repeats <= s.rows }

func isLGL(s stream.Source, t stream.Text) bool {
	if !lists.IsAmong(s.Options.As, "", "graph") {
		return false
	}
	signs, isValid := findLGLSigns(t)
	isPossible := signs.blocks > 2 && signs.hasFewRepeats() && signs.unlike == 0
	isTable := 2*signs.separated > signs.rows && !signs.isLinked
	return isValid && (s.HasExtension(".lgl") || !isTable && (signs.isSure() || isPossible))
}

func readLGL(c *collector, t stream.Text) error {
	isMeant := c.Options.Format != "" || c.HasExtension(".lgl")
	if signs, _ := findLGLSigns(t); !isMeant && !signs.isSure() {
		return problem.At(0, "the lines that start with # could be comments, or the nodes of an LGL file: "+
			"give Options.Format=edgelist or Options.Format=lgl")
	}
	var (
		node   []byte
		words  [][]byte
		blocks int
	)
	err := stream.EachFilledLine(t, func(line int, text []byte) error {
		var startsBlock, isValid bool
		words, startsBlock, isValid = lglLine(words[:0], text)
		switch {
		case !isValid || blocks == 0 && !startsBlock:
			return problem.At(line, `an LGL file has "# NODE", and below it lines of "NEIGHBOUR" or "NEIGHBOUR WEIGHT": `+
				"mend the line, or give another Options.Format")
		case startsBlock:
			blocks++
			node = append(node[:0], words[0]...)
			_, err := c.node(line, node)
			return err
		case len(words) == 2:
			return c.weightedEdge(line, node, words[0], words[1])
		}
		return c.edge(line, node, words[0])
	})
	if err == nil && blocks == 1 && !isMeant {
		return problem.At(0, "there is one name on each line, and an edge needs two: "+
			"check that this is the right file, or give Options.Format=lgl if it is a star in that format")
	}
	return err
}
