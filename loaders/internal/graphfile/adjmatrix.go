package graphfile

import (
	"github.com/hyptool/hyptool/internal/graph/nodename"
	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

// findMatrix returns the table as a grid if it is an adjacency matrix, and nil if it
// is an edge list. It fails if it is a matrix that could mean anything.
func (r *edgeListReader) findMatrix() (*table.Grid, error) {
	options := r.Options
	if options.Format == "csv-matrix" {
		options.Columns = nil
		return table.FindGrid(&r.Table, options, true)
	}
	isWide := len(r.Sample[len(r.Sample)-1].Fields) >= 3
	if r.IsNamed || !isWide || lists.IsAmong(r.format, "konect", "snap") || r.size != nil ||
		options.Format == "edgelist" && options.Header == "no" {
		return nil, nil
	}
	g, err := table.FindGrid(&r.Table, options, true)
	if err != nil {
		return nil, nil
	}
	isLabelled := g.RepeatsHeadings(g.NameColumn) && (!g.IsWhole || len(g.Data) == len(g.Columns) || len(g.Columns) > 3)
	switch {
	case isLabelled && len(g.Columns) > 1 && (len(g.Ignored) == 0 || len(g.Columns) > 3):
		return g, nil
	case len(g.Ignored) > 0:
		return nil, nil
	case options.Bipartite && g.NameColumn == 0 && g.IsHeaded() && r.Ends[0] == r.Ends[1]:
		return g, nil
	case !g.IsUnlikeEdges():
		return nil, nil
	case options.As == "graph" || options.Length != "" || options.Bipartite || r.isEdgeIndex(g):
		return g, nil
	}
	return nil, problem.At(g.Data[0].Number, "rows of %d numbers look like a matrix: "+
		"give Options.As=graph if it is an adjacency matrix, Options.As=distances, Options.As=correlations, "+
		"or Options.As=points; or the columns of its ends, as in Options.Columns=1,2, if each row is an edge",
		len(g.Columns))
}

// isEdgeIndex recognises PyTorch Geometric's two rows of node numbers, with an edge in each column.
func (r *edgeListReader) isEdgeIndex(g *table.Grid) bool {
	if !g.IsWhole || len(g.Data) != 2 || len(g.Columns) <= table.WidestEdgeList || r.Options.Format == "csv-matrix" ||
		r.isBipartite || len(g.Data[0].Fields) != len(g.Data[1].Fields) {
		return false
	}
	hasThirdNode := false
	for _, row := range g.Data {
		for _, column := range g.Columns {
			digits, isWhole := nodename.Digits(stream.View(row.Cell(column)))
			if !isWhole {
				return false
			}
			hasThirdNode = hasThirdNode || digits != "0" && digits != "1"
		}
	}
	return hasThirdNode
}

func readEdgeIndex(c *collector, g *table.Grid) error {
	c.format = g.Format("edgelist")
	c.isMirrored = true
	c.Notices = append(c.Notices, g.Notices...)
	c.Notice("took each of the %d columns as an edge (Options.As=points takes the two rows as points)", len(g.Columns))
	for _, column := range g.Columns {
		from, _ := nodename.Digits(stream.View(g.Data[0].Fields[column]))
		to, _ := nodename.Digits(stream.View(g.Data[1].Fields[column]))
		if err := c.edge(g.Data[0].Number, []byte(from), []byte(to)); err != nil {
			return err
		}
	}
	return nil
}

// readAdjacencyMatrix joins rows to columns by name if both have names, and otherwise
// by position.
func readAdjacencyMatrix(c *collector, g *table.Grid) error {
	c.format = "csv-matrix"
	c.isMirrored = true
	g.NoticeIgnored()
	c.Notices = append(c.Notices, g.Notices...)
	names := g.ColumnNames()
	width := len(g.Columns)
	find := table.Finder(names)
	if len(lists.IndexOf(names)) != len(names) {
		return problem.At(g.Headings.Number, "two columns have the same heading: give each node its own name")
	}
	nameOf := func(end, position int) []byte {
		if names == nil {
			return c.number(end, position)
		}
		c.endNames[end] = append(c.endNames[end][:0], names[position]...)
		return c.endNames[end]
	}
	for column := range width {
		if _, err := c.node(g.Headings.Number, c.onSide(1, nameOf(1, column))); err != nil {
			return err
		}
	}

	rows := 0
	joined := 0
	isTaken := make([]bool, width)
	err := g.EachRow(&c.Numbers, 0, func(line int, name []byte, values []float64) (err error) {
		position := find(stream.View(name))
		rows++
		switch {
		case c.isBipartite && g.NameColumn < 0:
			name = c.number(0, rows-1)
		case c.isBipartite:
		case rows > width:
			return nil
		case names == nil || g.NameColumn < 0:
			label := string(name)
			name = nameOf(0, rows-1)
			err = c.labelledNode(line, name, label)
		case position < 0 || isTaken[position]:
			return problem.At(line, "the row %.60q has no column of its own: "+
				"give Options.Bipartite if rows and columns are two kinds of node, or Options.As=points", name)
		default:
			name = nameOf(0, position)
			isTaken[position] = true
		}
		if err == nil {
			_, err = c.node(line, c.onSide(0, name))
		}
		for column := 0; column < width && err == nil; column++ {
			if values[column] != 0 {
				err = c.valuedEdge(line, name, nameOf(1, column), values[column])
				joined++
			}
		}
		return err
	})
	switch isComplete := joined-c.loops == width*(width-1); {
	case err != nil:
		return err
	case rows != width && !c.isBipartite:
		return notSquare(0, rows, width)
	case isComplete && width >= 4 && c.hasWeights && c.Options.As == "" && c.Options.Format == "" &&
		!c.Options.Weighted && !c.isBipartite && c.entries.Sign(width) == "":
		return problem.At(0, "the matrix joins every pair, and a complete graph has δ = 0: "+
			"give Options.As=distances, Options.As=correlations, Options.Weighted, Options.Length, "+
			"or Options.As=graph if that is meant")
	}
	if !c.Options.Weighted {
		// Only whether an entry is 0 has mattered.
		c.Uses = [2]table.MarkUse{}
	}
	return nil
}
