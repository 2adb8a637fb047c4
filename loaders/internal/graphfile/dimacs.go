package graphfile

import (
	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

func isDIMACSComment(word []byte) bool {
	return word[0] == 'c' || word[0] == 'C' || stream.IsComment(word)
}

// dimacsProblem reads "p sp n m".
func dimacsProblem(words [][]byte) (counts []int) {
	if len(words) == 4 && lists.IsAmong(stream.View(words[0]), "p", "P") && !table.IsDigit(words[1][0]) &&
		stream.View(words[1]) != "cnf" {
		counts, _ = table.WholeNumbers(words[2:])
	}
	return counts
}

func isDIMACS(_ stream.Source, t stream.Text) bool {
	for line := range t.HeadLines {
		if len(line) > 0 && !isDIMACSComment(line) {
			return dimacsProblem(stream.AppendWords(nil, line)) != nil
		}
	}
	return false
}

// readDIMACS reads the arcs "a u v w" of shortest paths, the edges "e u v" of cliques
// and colouring, and the bare pairs of the PACE challenges.
func readDIMACS(c *collector, t stream.Text) error {
	var (
		counts               []int
		problemLine, entries int
		isEdges              bool
	)
	c.isMirrored = true
	err := stream.EachLine(t, func(line int, words [][]byte) error {
		if len(words) == 0 || isDIMACSComment(words[0]) {
			return nil
		}
		if counts == nil {
			counts = dimacsProblem(words)
			problemLine = line
			if counts == nil {
				return problem.At(line, `a DIMACS file starts with a line such as "p sp NODES ARCS": `+
					`mend the line, or give another Options.Format`)
			}
			return c.declare(numbering{line: line, first: 1, counts: [2]int{counts[0]}})
		}
		switch stream.View(words[0]) {
		case "n", "v", "d", "x":
			return nil
		case "e", "E":
			words = words[1:]
			isEdges = true
		case "a", "A":
			words = words[1:]
		}
		if len(words) < 2 {
			return problem.At(line, "an edge needs two nodes: mend the line, or %s", problem.FetchAgain)
		}
		from, err := nodeNumber(line, words[0], counts[0])
		if err != nil {
			return err
		}
		to, err := nodeNumber(line, words[1], counts[0])
		if err != nil {
			return err
		}
		weight, err := dimacsWeight(c.Options, line, words)
		entries++
		if err != nil {
			return err
		}
		return c.weightedEdge(line, c.number(0, from), c.number(1, to), weight)
	})
	// Many colouring instances count each edge twice.
	if err != nil || counts == nil || isEdges && 2*entries == counts[1] && c.HasExtension(".col") {
		return err
	}
	return c.checkCount(problemLine, counts[1], entries)
}

// dimacsWeight chooses among the numbers of a flow problem's arc, if it is told how.
func dimacsWeight(options stream.Options, line int, words [][]byte) ([]byte, error) {
	position, _ := table.WholeNumber([]byte(options.WeightColumn))
	switch {
	case len(words) == 2:
		return nil, nil
	case len(words) == 3 || !options.Weighted:
		return words[2], nil
	case position > 2 && position <= len(words):
		return words[position-1], nil
	}
	return nil, problem.At(line, "the arc has several numbers: "+
		"choose one by its position after the letter, as in Options.WeightColumn=%d", len(words))
}
