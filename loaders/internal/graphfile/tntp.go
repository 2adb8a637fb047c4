package graphfile

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

// A TNTP road network has lines such as "<NUMBER OF NODES> 24", then a row for each direction
// of each road. A comment starts with ~, and one of them holds the headings.

// tntpHeadings are the columns of a file that does not name them.
const tntpHeadings = "init_node term_node capacity length free_flow_time b power speed toll link_type"

func isTNTP(_ stream.Source, t stream.Text) bool {
	for line := range t.DataLines {
		if stream.HasPrefixFold(line, "<NUMBER OF ") {
			return true
		}
		if line[0] != '~' && line[0] != '<' {
			break
		}
	}
	return false
}

type tntpReader struct {
	*collector
	headings table.Row
	// nodes and links are what the metadata promises on nodesLine and linksLine.
	nodes, nodesLine, links, linksLine int
	// lowest and highest are the range of the nodes that the links name.
	lowest, highest int
	// length is the column of lengths, if they are asked for.
	length int
	words  [][]byte
}

func readTNTP(c *collector, t stream.Text) error {
	r := &tntpReader{collector: c, lowest: 1}
	r.headings.Fields = bytes.Fields([]byte(tntpHeadings))
	c.isMirrored = true
	c.isDirected = true
	c.Options.KeepShortest = true
	err := stream.EachFilledLine(t, func(line int, text []byte) error {
		switch {
		case text[0] == '<':
			return r.takeMetadata(line, text[1:])
		case text[0] == '~':
			r.takeHeadings(line, bytes.Trim(text, "~; \t"))
			return nil
		case stream.IsComment(text):
			return nil
		}
		return r.takeLink(line, bytes.TrimRight(text, "; \t"))
	})
	if err != nil {
		return err
	}
	if c.Options.Weighted && c.rows > 0 {
		c.Notice("took %.40q as the lengths, and of a road's two directions the shorter", r.headings.Cell(r.length))
	}
	if r.linksLine > 0 {
		if err := c.checkCount(r.linksLine, r.links, c.rows); err != nil {
			return err
		}
	}
	// A few networks number their nodes with gaps, and then the count does not say which they are.
	if r.lowest < 1 || r.highest > r.nodes {
		return nil
	}
	return c.declare(numbering{line: r.nodesLine, first: 1, counts: [2]int{r.nodes}})
}

func (r *tntpReader) takeMetadata(line int, text []byte) error {
	key, value, _ := bytes.Cut(text, []byte(">"))
	number, _ := table.WholeNumber(bytes.TrimSpace(value))
	switch strings.ToUpper(string(key)) {
	case "NUMBER OF NODES":
		r.nodes, r.nodesLine = number, line
	case "NUMBER OF LINKS":
		r.links, r.linksLine = number, line
	case "FIRST THRU NODE":
		if number > 1 {
			r.Notice("let paths pass through the zones, the nodes below %d", number)
		}
	case "TOTAL OD FLOW":
		return problem.At(line, "this TNTP file holds trips between zones: "+
			"give the network, whose name ends in _net.tntp")
	}
	return nil
}

func (r *tntpReader) takeHeadings(line int, text []byte) {
	startsWith := func(word string) bool { return stream.HasPrefixFold(text, word) }
	fields := splitAtTabs(nil, bytes.Clone(text))
	if len(fields) == 1 && !startsWith("init node") && !bytes.ContainsRune(text, '(') {
		fields = stream.AppendWords(nil, fields[0])
	}
	if r.rows == 0 && len(fields) > 2 && slices.ContainsFunc([]string{"init", "tail", "from"}, startsWith) {
		r.headings = table.Row{Number: line, Fields: fields}
	}
}

func (r *tntpReader) findLengths() error {
	wanted := r.Options.WeightColumn
	position, isPosition := table.WholeNumber([]byte(wanted))
	switch {
	case isPosition:
		r.length = position - 1
	case wanted != "":
		r.length = r.headings.Column(wanted)
	default:
		// A unit may follow, as in "Length (ft)".
		r.length = slices.IndexFunc(r.headings.Fields, func(name []byte) bool {
			return stream.HasPrefixFold(name, "length")
		})
	}
	if r.length < 2 {
		return problem.At(r.headings.Number, "choose the lengths among the columns %.40q with Options.WeightColumn",
			problem.Few(r.headings.Fields[2:]))
	}
	return nil
}

func (r *tntpReader) takeLink(line int, text []byte) error {
	r.words = stream.AppendWords(r.words[:0], text)
	if len(r.words) == 0 {
		return nil
	}
	ends, ok := table.WholeNumbers(r.words[:min(2, len(r.words))])
	if !ok || len(ends) < 2 {
		return problem.At(line, "a link of a TNTP network starts with two node numbers: mend the line, or %s",
			problem.FetchAgain)
	}
	r.lowest = min(r.lowest, ends[0], ends[1])
	r.highest = max(r.highest, ends[0], ends[1])
	if r.Options.Weighted && r.rows == 0 {
		if err := r.findLengths(); err != nil {
			return err
		}
	}
	var length []byte
	if r.Options.Weighted {
		length = table.Row{Fields: r.words}.Cell(r.length)
	}
	r.hasWeights = r.hasWeights || len(r.words) > 2
	return r.weightedEdge(line, r.number(0, ends[0]), r.number(1, ends[1]), length)
}
