package graphfile

import (
	"strings"

	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

// nexusStops end a word of a NEXUS command.
const nexusStops = " \t[;,="

func isNEXUS(_ stream.Source, t stream.Text) bool {
	for line := range t.HeadLines {
		if len(line) > 0 {
			return strings.EqualFold(stream.View(line[:stream.WordEnd(line, 0)]), "#NEXUS")
		}
	}
	return false
}

// readNEXUS reads the commands "translate 1 a, 2 b;" and "tree name = NEWICK;" of the blocks of trees.
func readNEXUS(c *collector, t stream.Text) error {
	r := newNewickReader(c, t)
	r.word(nexusStops)
	isTrees := false
	for r.next() != stream.AtEnd {
		switch command := strings.ToLower(r.word(nexusStops)); {
		case command == "begin":
			isTrees = strings.EqualFold(r.word(nexusStops), "trees")
			r.translation = map[string]string{}
		case isTrees && command == "translate":
			r.readTranslation()
		case isTrees && (command == "tree" || command == "utree"):
			r.skipPast('=')
			r.Fail(r.addTree(c))
			continue
		}
		r.skipPast(';')
	}
	if r.Failure() == nil && c.graphs == 0 {
		return problem.At(0, "this NEXUS file has no tree, and its other blocks are not read: "+
			"save a tree, or distances in PHYLIP's format")
	}
	return r.Failure()
}

func (r *newickReader) readTranslation() {
	for more := true; more; more = r.next() == ',' && r.SkipIf(',') {
		key := r.word(nexusStops)
		r.translation[key] = r.word("[;,")
		r.Fail(r.hold(len(key) + len(r.Token)))
	}
}

func (r *newickReader) skipPast(mark byte) {
	for r.next() != stream.AtEnd && !r.SkipIf(mark) {
		if strings.IndexByte(nexusStops, byte(r.Peek())) >= 0 {
			r.Skip()
		} else {
			r.word(nexusStops)
		}
	}
}
