package graphfile

import (
	"bytes"

	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

// The Trivial Graph Format has lines of "ID LABEL", then a lone #, then lines of "ID ID LABEL".
// The labels are optional, and may hold blanks.

func cutWord(text []byte) (word, rest []byte) {
	end := stream.WordEnd(text, 0)
	return text[:end], stream.SkipBlanks(text[end:])
}

func isTGF(s stream.Source, t stream.Text) bool {
	if t.IsWhole && bytes.IndexByte(t.Head, '#') < 0 {
		return false
	}
	matches, isOpen := looksLikeTGF(t)
	if !isOpen || t.IsWhole {
		return matches
	}
	// The nodes alone pass for an edge list, so the # must be found. This is room for half a million.
	const mostNodeBytes = 16 << 20
	if longer := t.WithHeadOf(mostNodeBytes); bytes.IndexByte(longer.Head, '#') >= 0 {
		matches, isOpen = looksLikeTGF(longer)
	}
	return matches || isOpen && s.HasExtension(".tgf")
}

// looksLikeTGF wants distinct ids, and edges between them. isOpen says that the head ends before any edge.
func looksLikeTGF(t stream.Text) (matches, isOpen bool) {
	ids := map[string]bool{}
	isPastNodes := false
	edges, known := 0, 0
	for line := range t.HeadLines {
		first, rest := cutWord(line)
		switch {
		case len(line) == 0:
		case stream.View(line) == "#" && len(ids) > 0:
			isPastNodes = true
		case isPastNodes:
			edges++
			if second, _ := cutWord(rest); ids[stream.View(first)] && ids[stream.View(second)] {
				known++
			}
		case ids[stream.View(first)] || stream.IsComment(line):
			return false, false
		default:
			ids[stream.View(first)] = true
		}
		if edges == table.SampleRows {
			break
		}
	}
	return 2*known > edges, edges == 0
}

func readTGF(c *collector, t stream.Text) error {
	isPastNodes := false
	err := stream.EachFilledLine(t, func(line int, text []byte) error {
		if stream.View(text) == "#" {
			isPastNodes = true
			return nil
		}
		first, rest := cutWord(text)
		if !isPastNodes {
			return c.listedNode(line, string(first), string(rest))
		}
		second, label := cutWord(rest)
		if len(second) == 0 {
			return problem.At(line, lacksEnd)
		}
		if !c.Options.Weighted && !table.IsNumber(label) {
			label = nil
		}
		return c.weightedEdge(line, first, second, label)
	})
	if err == nil && !isPastNodes {
		return problem.CutShort(0, "the # that ends the nodes of a TGF file")
	}
	return err
}
