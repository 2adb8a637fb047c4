package table

import (
	"bytes"
	"math"

	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

// Grid is a table of numbers, perhaps with headings and row names: points, distances
// or an adjacency matrix.
type Grid struct {
	*Table
	Top
	// Data is the part of the sample below the titles and headings.
	Data  []Row
	Width int
	// Columns are those of the numbers, and NameColumn that of the row names, or -1.
	Columns    []int
	NameColumn int
	// Ignored has the other columns, less those that are empty.
	Ignored []int
	// hasVectors says that the one column of numbers has a whole point in each cell.
	hasVectors bool
	// Fields has the row that is being read.
	Fields [][]byte
	problem.Notices
}

// FindGrid works out a table's layout, from a sample that is not empty. If isSquare,
// the rows and the columns stand for the same things.
func FindGrid(t *Table, options stream.Options, isSquare bool) (*Grid, error) {
	g := &Grid{Table: t, NameColumn: -1, Width: UsualWidth(t.Sample)}
	if firstNumbers(t.Sample, g.Width) < 0 {
		return nil, problem.At(t.Sample[0].Number, "there are no rows of numbers, only rows such as %.40q: "+
			"give a row for each point, or drop Options.As", t.Sample[0].First())
	}
	g.Top = FindTop(t.Sample, Expected{Content: Coordinates, Header: options.Header})
	g.Data = t.Sample[g.Start:]
	g.Tell(&g.Notices, "the numbers", "numbers", "Options.Header")
	if len(g.Data) == 0 {
		return nil, problem.At(g.Headings.Number, "there are no numbers below the headings: "+
			"give Options.Header=no if they are a row of numbers")
	}
	if options.Header == "" && !isSquare && !g.IsHeaded() && len(g.Data) > 1 && countingStart(g.Data[0]) >= 0 {
		g.Notice("took line %d as a point, though it counts up like headings: give Options.Header=yes if it is",
			g.Data[0].Number)
	}
	if commented := t.commentedHeadings(g.Width); !g.IsHeaded() && options.Header == "" &&
		isIDHeading(commented.Cell(0)) {
		g.Headings = commented
		g.Notice("took the comment on line %d as headings", commented.Number)
	}
	g.sortColumns(numericColumns(t.Sample, g.Width), isSquare)
	if len(options.Columns) > 0 {
		return g, g.chooseColumns(options.Columns)
	}
	return g, nil
}

// WidestEdgeList has two ends, a weight and a time. Rows of more numbers are likelier a matrix.
const WidestEdgeList = 4

// IsUnlikeEdges reports whether a grid is too wide or too regular for an edge list.
func (g *Grid) IsUnlikeEdges() bool {
	width := len(g.Columns)
	isFull := func(r Row) bool { return len(r.Fields) == g.Width }
	if width < 3 || !lists.InMost(g.Data, isFull) || !lists.InAll(g.Data, isFull) && len(g.Data) < SampleRows/2 {
		return false
	}
	cell := func(i, j int) []byte { return g.Data[i].Fields[g.Columns[j]] }
	value := func(i, j int) float64 {
		value, _ := new(Numbers).Parse(0, cell(i, j))
		return value
	}
	if width > WidestEdgeList {
		return true
	}
	if !g.IsWhole || len(g.Data) != width {
		return false
	}
	isBinary, isDistances, isCorrelations := true, true, true
	for i := range width {
		for j := range width {
			isBinary = isBinary && (value(i, j) == 0 || value(i, j) == 1)
			isDistances = isDistances && bytes.Equal(cell(i, j), cell(j, i)) && value(i, i) == 0
			isCorrelations = isCorrelations && math.Abs(value(i, j)) <= 1 && math.Round(value(i, i)) == 1
		}
	}
	return width == WidestEdgeList || isBinary || isDistances || isCorrelations
}

// PromisedRows reads word2vec's first line, which counts the rows and the numbers after each name.
func (g *Grid) PromisedRows() (rows, line int) {
	first := g.Sample[0]
	counts, _ := WholeNumbers(first.First())
	if len(counts) == 2 && counts[1] == len(g.Columns) && g.Width > 2 && g.Start > 0 {
		return counts[0], first.Number
	}
	return 0, 0
}

// countsLeaveOutFirst reports whether that line counts one number fewer than the rows have.
func (g *Grid) countsLeaveOutFirst() bool {
	counts, _ := WholeNumbers(g.Sample[0].First())
	return len(counts) == 2 && counts[1] == g.Width-1 && g.Width > 2 && g.Start > 0
}
