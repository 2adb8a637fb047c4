package graphfile

import (
	"bytes"
	"slices"

	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

// isAdjacencyList needs evidence, since ragged lines could as well be METIS or names
// with spaces: networkx's time stamp, a colon after each node, or the file's name.
func isAdjacencyList(s stream.Source, t stream.Text) bool {
	for mark, comment := range t.LeadingComments {
		if mark == '#' && bytes.HasPrefix(comment, []byte("GMT ")) {
			return true
		}
	}
	if hasColons(t) {
		return true
	}
	if !s.HasExtension(".adjlist", ".adj") {
		return false
	}
	// An edge list under this name has even rows, and nodes that start several.
	starts := map[string]bool{}
	width := 0
	isRagged := false
	repeats := false
	for line := range t.DataLines {
		words := bytes.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' || r == ',' })
		if len(words) > 0 {
			isRagged = isRagged || width > 0 && len(words) != width
			repeats = repeats || starts[stream.View(words[0])]
			starts[stream.View(words[0])] = true
			width = len(words)
		}
	}
	return isRagged || !repeats
}

// hasColons recognises "a: b c".
func hasColons(t stream.Text) (found bool) {
	for line := range t.DataLines {
		node := line[:stream.WordEnd(line, 0)]
		found = bytes.HasSuffix(node, []byte(":")) && !bytes.ContainsAny(node, `,;{"`)
		if !found {
			break
		}
	}
	return found
}

func readAdjacencyList(c *collector, t stream.Text) error {
	c.isMirrored = true
	separator := adjacencySeparator(t)
	withColons := hasColons(t)
	var (
		fields   [][]byte
		hasStart []bool
	)
	source := stream.NewLines(t)
	for text, ok := source.Next(); ok; text, ok = source.Next() {
		text = stream.SkipBlanks(text)
		if len(text) == 0 || stream.IsComment(text) || stream.IsFence(text) {
			continue
		}
		line := source.Number
		if withColons {
			end := stream.WordEnd(text, 0)
			node := bytes.TrimSuffix(text[:end], []byte(":"))
			text = slices.Concat(node, bytes.ReplaceAll(text[end:], []byte(","), []byte(" ")))
		}
		var (
			dictionary []byte
			err        error
		)
		fields, dictionary, err = table.Split(fields[:0], text, separator)
		if err != nil {
			return problem.At(line, "%v", err)
		}
		if table.AllEmpty(fields) {
			continue
		}
		if len(fields[0]) == 0 {
			return problem.At(line, "the row does not start with its node: mend the line")
		}
		if dictionary != nil || len(fields) > 1 && len(fields[1]) > 0 && fields[1][0] == '{' {
			return problem.At(line, "an adjacency list has no attributes: "+
				"save networkx's multiline kind with write_edgelist, or give Options.Format=edgelist")
		}
		id, err := c.node(line, fields[0])
		if err != nil {
			return err
		}
		hasStart = append(hasStart, make([]bool, max(int(id)+1-len(hasStart), 0))...)
		if hasStart[id] && c.Options.Format == "" {
			return problem.At(line, "%.60q starts a second line: "+
				"if names hold spaces, save the graph as GraphML or CSV; if not, give Options.Format=adjlist", fields[0])
		}
		hasStart[id] = true
		for _, neighbour := range fields[1:] {
			if len(neighbour) > 0 {
				if err := c.edge(line, fields[0], neighbour); err != nil {
					return err
				}
			}
		}
	}
	return source.Err()
}

// adjacencySeparator cannot go by most rows, since many have only one name.
func adjacencySeparator(t stream.Text) byte {
	var first []byte
	for line := range t.DataLines {
		if len(line) > len(first) {
			first = line
		}
	}
	for _, separator := range []byte("\t;,") {
		// A tuple has a comma of its own.
		if fields, _, _ := table.Split(nil, first, separator); len(fields) > 1 && !hasColons(t) &&
			!bytes.Contains(first, []byte(") (")) {
			return separator
		}
	}
	return table.Blanks
}
