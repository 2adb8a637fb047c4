package graphfile

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

// isAdjacencyList needs evidence, since ragged lines could as well be METIS or names
// with spaces: networkx's time stamp, a colon after each node, or the file's name.
func isAdjacencyList(s stream.Source, t stream.Text) bool {
	if hasTimeStamp(t) || hasColons(t) {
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

func hasTimeStamp(t stream.Text) bool {
	for mark, comment := range t.LeadingComments {
		if mark == '#' && bytes.HasPrefix(comment, []byte("GMT ")) {
			return true
		}
	}
	return false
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
	c.mergesSpellings = true
	c.checks = append(c.checks, c.doubtTaggedLists)
	if hasTimeStamp(t) && separator == table.Blanks && c.Options.Format == "" {
		c.checks = append(c.checks, c.doubtSpacedLists)
	}
	var fields [][]byte
	source := stream.NewLines(t)
	for text, ok := source.Next(); ok; text, ok = source.Next() {
		text = stream.SkipBlanks(text)
		line := source.Number
		if table.IsTag(text) && c.Options.Comments == "" {
			fields, _, _ = table.Split(fields[:0], text, separator)
			c.keepTagged(line, fields)
		}
		// The comment that networkx starts with has the script's name, and no blank.
		isName := table.IsTag(text) && c.Options.Comments == "no" && (line > 1 || !hasTimeStamp(t))
		if len(text) == 0 || stream.IsComment(text) && !isName || stream.IsFence(text) {
			continue
		}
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
		if c.wasDeclared(int32(id)) && c.Options.Format == "" {
			return problem.At(line, "%.60q starts a second line: "+
				"if names hold spaces, save the graph as GraphML or CSV; if not, give Options.Format=adjlist", fields[0])
		}
		c.markDeclared(id)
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

// doubtTaggedLists stops if a comment is the list of a node.
func (c *collector) doubtTaggedLists(g *csr.Graph) error {
	isNode := c.taggedNodes(g)
	for _, row := range c.tagged {
		if isNode[row.first] {
			return row.refusal()
		}
	}
	return nil
}

// doubtSpacedLists relies on networkx, which gives every node a line. A word without one is part of a name.
func (c *collector) doubtSpacedLists(g *csr.Graph) error {
	for id := range int32(g.NodeCount()) {
		if name := g.Name(int64(id)); !c.wasDeclared(id) && !table.IsNumber([]byte(name)) &&
			!strings.Contains(name, " ") {
			return problem.At(0, "%.60q starts no line, though networkx gives each node one: if names hold spaces, "+
				"save the graph with delimiter=\",\" or as GraphML; if lines were removed, give Options.Format=adjlist",
				name)
		}
	}
	return nil
}

// adjacencySeparator cannot go by most rows, since many have only one name. It goes by the longest,
// unless another separator makes more neighbours start lines of their own.
func adjacencySeparator(t stream.Text) byte {
	var longest []byte
	for line := range t.DataLines {
		if len(line) > len(longest) {
			longest = line
		}
	}
	if hasColons(t) {
		return table.Blanks
	}
	best := byte(table.Blanks)
	// A tuple has a comma of its own.
	for _, separator := range []byte(",;\t") {
		if fields, _, _ := table.Split(nil, longest, separator); len(fields) > 1 &&
			!bytes.Contains(longest, []byte(") (")) {
			best = separator
		}
	}
	if bytes.IndexByte(longest, '|') > 0 && stream.WordEnd(longest, 0) == len(longest) && best == table.Blanks {
		return '|'
	}
	most := listedNeighbours(t, best)
	for _, separator := range []byte("|\t;,:/") {
		if bytes.IndexByte(longest, separator) < 0 {
			continue
		}
		if listed := listedNeighbours(t, separator); listed > most {
			best = separator
			most = listed
		}
	}
	return best
}

// listedNeighbours counts the neighbours that start a line of the head, less the lines that start alike.
func listedNeighbours(t stream.Text, separator byte) (count int) {
	starts, neighbours := map[string]bool{}, map[string]bool{}
	for line := range t.DataLines {
		fields, _, _ := table.Split(nil, line, separator)
		for i, field := range fields {
			if i > 0 {
				neighbours[stream.View(field)] = true
			} else if starts[stream.View(field)] {
				count--
			} else {
				starts[stream.View(field)] = true
			}
		}
	}
	for name := range neighbours {
		if starts[name] {
			count++
		}
	}
	return count
}
