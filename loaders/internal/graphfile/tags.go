package graphfile

import (
	"strings"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

// taggedRow is a line that was skipped as a comment, but would pass for a row that starts with a #hashtag.
type taggedRow struct {
	line          int
	first, second string
}

func (t taggedRow) refusal() error {
	return problem.At(t.line, "%.60q could start a comment, or be a node: "+
		"give Options.Comments=no if it is a node, or Options.Comments=yes", t.first)
}

// keepTagged holds the first such rows, which are enough to judge by.
func (c *collector) keepTagged(line int, fields [][]byte) {
	const mostKept, longestName = 1000, 200
	row := table.Row{Fields: fields}
	if len(c.tagged) < mostKept && len(row.Cell(0))+len(row.Cell(1)) <= 2*longestName && !row.NamesEnds() {
		c.tagged = append(c.tagged, taggedRow{line: line, first: string(row.Cell(0)), second: string(row.Cell(1))})
	}
}

// taggedNodes says which of the names in those rows, with or without their marks, are nodes.
func (c *collector) taggedNodes(g *csr.Graph) map[string]bool {
	isNode := map[string]bool{}
	for _, row := range c.tagged {
		isNode[row.first], isNode[row.first[1:]], isNode[row.second] = false, false, false
	}
	for id := int64(0); id < int64(g.NodeCount()) && len(isNode) > 0; id++ {
		name := c.withoutSide(g.Name(id))
		if _, isWanted := isNode[name]; isWanted {
			isNode[name] = true
		}
	}
	return isNode
}

// doubtTags stops if a comment is more likely an edge. One that has a node or a number after its
// mark is an edge that was turned off.
func (r *edgeListReader) doubtTags(g *csr.Graph) error {
	isNode := r.taggedNodes(g)
	areNumbered := lists.InAll(table.CellsOf(r.Sample, r.Ends[0]), table.IsNumber) && len(r.Sample) > 0
	for _, row := range r.tagged {
		bare := row.first[1:]
		isTurnedOff := isNode[bare] || table.IsNumber([]byte(bare)) || areNumbered
		// Prose has blanks, and seldom just as many commas or tabs as the rows around it.
		isInTable := r.Separator != table.Blanks && len(r.Sample) > 0 && row.line > r.Sample[0].Number &&
			!strings.Contains(row.first, " ")
		if isNode[row.first] || !isTurnedOff && (isNode[row.second] || table.IsTag([]byte(row.second)) || isInTable) {
			return row.refusal()
		}
	}
	if len(r.tagged) > 0 {
		r.Notice("skipped as comments lines that could be edges, from line %d on: Options.Comments=no reads them",
			r.tagged[0].line)
	}
	return nil
}
