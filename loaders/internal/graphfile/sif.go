package graphfile

import (
	"bytes"
	"maps"
	"slices"

	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

// A line of Cytoscape's Simple Interaction Format has a node alone, or a node, a relation and
// any number of targets. If the file has tabs, only they separate.

// usualRelations are those of Cytoscape's manual, and the commonest of Pathway Commons.
var usualRelations = []string{
	"pp", "pd", "pr", "rc", "cr", "gl", "pm", "mp", "interacts", "interacts with",
	"interacts-with", "in-complex-with", "controls-state-change-of", "controls-expression-of", "catalysis-precedes",
}

func splitSIF(fields [][]byte, text []byte, hasTabs bool) [][]byte {
	if !hasTabs {
		return stream.AppendWords(fields, text)
	}
	return splitAtTabs(fields, text)
}

// splitAtTabs leaves out empty fields, and stops past MaxFields.
func splitAtTabs(fields [][]byte, text []byte) [][]byte {
	for field := range bytes.SplitSeq(text, []byte("\t")) {
		field = bytes.Trim(field, " ")
		if len(field) > 0 && len(fields) <= stream.MaxFields {
			fields = append(fields, field)
		}
	}
	return fields
}

// isSIF wants a second column whose words are no nodes. Rows that are all equally long could be any
// table, so they need known relations or the file's name.
func isSIF(s stream.Source, t stream.Text) bool {
	var (
		fields      [][]byte
		rows, width int
		isRagged    bool
	)
	if len(s.Options.Columns) > 0 {
		return false
	}
	hasTabs := bytes.IndexByte(t.Head, '\t') >= 0
	isNamed := s.HasExtension(".sif")
	sources, relations, targets := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for line := range t.DataLines {
		fields = splitSIF(fields[:0], line, hasTabs)
		if len(fields) == 2 || len(fields) > 2 && !isNamed && table.IsNumber(fields[1]) {
			return false
		}
		if len(fields) < 2 {
			continue
		}
		// Headings and empty cells are signs of a table, whose further columns are no targets.
		isHeaded := rows == 0 && isSIFHeading(fields)
		if isHeaded && len(fields) > 3 || !isNamed && (isHeaded || bytes.Contains(line, []byte("\t\t"))) {
			return false
		}
		isRagged = isRagged || rows > 0 && len(fields) != width
		rows++
		width = len(fields)
		sources[stream.View(fields[0])] = true
		relations[stream.View(fields[1])] = true
		for _, target := range fields[2:] {
			targets[stream.View(target)] = true
		}
	}
	isNode := func(name string) bool { return sources[name] || targets[name] }
	isUsual := func(name string) bool { return slices.Contains(usualRelations, name) }
	names := slices.Collect(maps.Keys(relations))
	switch {
	case rows == 0:
		return false
	case isNamed:
		// CellNOpt's relations are 1 and -1, which numbered nodes may be too.
		return len(names) <= 2 || !lists.InMost(names, isNode)
	case slices.ContainsFunc(names, isNode):
		return false
	case lists.InAll(names, isUsual):
		return isRagged || width == 3 || rows < table.TooManyForChance
	}
	// A relation serves several rows, and nodes are found at both ends.
	isLinked := slices.ContainsFunc(slices.Collect(maps.Keys(sources)), func(name string) bool { return targets[name] })
	return isRagged && 2*len(names) <= rows && isLinked
}

func readSIF(c *collector, t stream.Text) error {
	c.mergesSpellings = true
	var fields [][]byte
	hasTabs := bytes.IndexByte(t.Head, '\t') >= 0
	return stream.EachFilledLine(t, func(line int, text []byte) error {
		if isRemark(text) {
			return nil
		}
		fields = splitSIF(fields[:0], text, hasTabs)
		switch {
		case len(fields) > stream.MaxFields:
			return problem.At(line, "%v", stream.ErrFields)
		case len(fields) == 1 && hasTabs && hasUsualRelation(text):
			return problem.At(line, "other lines have tabs between their fields, and this one blanks: "+
				"use one or the other")
		case len(fields) == 1:
			_, err := c.node(line, fields[0])
			return err
		case len(fields) == 2:
			return problem.At(line, "a line of SIF has a node, a relation and targets: "+
				"mend the line, or give another Options.Format")
		case c.rows == 0 && isSIFHeading(fields):
			c.Notice("took line %d as headings", line)
			return nil
		case c.Options.Format == "" && endsInScore(fields):
			return problem.At(line, "%.40q could be a target, as in SIF, or a score: "+
				"give Options.Format=sif, or Options.Columns=1,3", fields[len(fields)-1])
		}
		for _, target := range fields[2:] {
			if err := c.edge(line, fields[0], target); err != nil {
				return err
			}
		}
		return nil
	})
}

func hasUsualRelation(text []byte) bool {
	words := stream.AppendWords(nil, text)
	return len(words) > 2 && slices.Contains(usualRelations, stream.View(words[1]))
}

// isSIFHeading recognises the row that a table keeps when it is saved under this name.
func isSIFHeading(fields [][]byte) bool {
	return table.Row{Fields: fields}.NamesEnds() || table.Simplify(stream.View(fields[1])) == "interactiontype"
}

// endsInScore recognises a number after a source and a target that are words.
func endsInScore(fields [][]byte) bool {
	return len(fields) > 3 && table.IsNumber(fields[len(fields)-1]) &&
		!table.IsNumber(fields[0]) && !table.IsNumber(fields[2])
}
