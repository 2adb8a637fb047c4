package graphfile

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/hyptool/hyptool/loaders/internal/arrays"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

// readGraphArrays reads an edge index, a list of edges, or an adjacency matrix.
func readGraphArrays(c *collector) error {
	a := &arrays.File{Source: &c.Source}
	c.format = a.Format()
	c.isBipartite = c.Options.Bipartite
	c.isMirrored = true
	if a.HasCounts() {
		return readCountedGraphs(c, a)
	}
	if prefix, isSparse := a.AdjacencyPrefix(); isSparse {
		return readSparseGraph(c, a, prefix)
	}
	opened, name, err := a.OpenTable(a.GraphName())
	if err != nil {
		return err
	}
	rows, columns := opened.Shape[0], opened.Shape[1]
	ends, isByColumns := table.Positions(c.Options.Columns)
	isGraph := c.Options.As == "graph" || c.Options.Length != "" ||
		slices.Contains(arrays.AdjacencyNames, name) && rows == columns
	isWhole := opened.Kind != 'f'
	edges := edgeArray{Array: opened, ends: [2]int{0, 1}}
	switch {
	case len(c.Options.Columns) > 0 && (!isByColumns || max(ends[0], ends[1]) >= columns):
		return problem.At(0, "the array has no headings, and %s: give Options.Columns two positions from 1",
			problem.Count(columns, "column"))
	case isByColumns:
		edges.ends = ends
	case rows == 2 && (columns != 2 || name == "edge_index"):
		edges.isTransposed = true
	case slices.Contains(arrays.EdgeNames, name) && (columns == 2 || columns == 3 && c.Options.As == ""):
		// The name settles that each row is an edge.
	case rows == columns && isGraph, c.isBipartite && columns > 3:
		return readDenseGraph(c, a, opened)
	case rows == 2:
		return problem.At(0, "an array of 2 by 2 could be edges or a matrix: "+
			"give Options.Columns=1,2 if each row is an edge, or Options.As=graph if it is an adjacency matrix")
	case columns == 2 && (isWhole || isGraph), columns == 3 && isGraph:
		c.Notice("took each of the %d rows as an edge (Options.As=points takes it as a point)", rows)
	case rows == columns:
		return problem.At(0, "the array is a matrix of %d by %d: "+
			"give Options.As=graph if it is an adjacency matrix, Options.As=distances, Options.As=correlations, "+
			"or Options.As=points",
			rows, columns)
	default:
		return notSquare(0, rows, columns)
	}
	if isWhole {
		return readEdgeArray[int64](c, a, edges)
	}
	return readEdgeArray[float64](c, a, edges)
}

func readDenseGraph(c *collector, a *arrays.File, opened arrays.Array) error {
	if err := c.declare(numbering{counts: [2]int(opened.Shape)}); err != nil {
		return err
	}
	return a.EachCell(opened, func(row, column int, value float64) error {
		if value == 0 {
			return nil
		}
		return c.entry(0, row, column, value)
	})
}

// edgeArray is an array with an edge in each row, or transposed in each column.
type edgeArray struct {
	arrays.Array
	ends         [2]int
	isTransposed bool
}

func readEdgeArray[T float64 | int64](c *collector, a *arrays.File, e edgeArray) error {
	cells, err := arrays.Load[T](a, e.Array)
	if err != nil {
		return err
	}
	edges, width := e.Shape[0], e.Shape[1]
	if e.isTransposed {
		edges, width = width, edges
	}
	at := func(edge, column int) T {
		if e.IsFortran == e.isTransposed {
			return cells[edge*width+column]
		}
		return cells[column*edges+edge]
	}
	weight, err := findArrayWeights(c, a, e, edges, width, func(edge, column int) float64 {
		return float64(at(edge, column))
	})
	if err != nil {
		return err
	}
	c.held = a.Held
	nodes := a.NodeRows()
	areRows := !c.isBipartite
	for edge := range edges {
		var names [2][]byte
		for end, column := range e.ends {
			id := at(edge, column)
			if e.Kind == 'f' && (float64(id) != math.Trunc(float64(id)) || math.Abs(float64(id)) >= math.MaxInt64) {
				return problem.At(0, "edge %d has the end %v, which is no whole number: "+
					"give Options.As=points if the array holds points", edge, id)
			}
			names[end] = c.number(end, int(id))
			areRows = areRows && 0 <= id && id < T(nodes)
		}
		if err := c.add(0, names[0], names[1], weight(edge)); err != nil {
			return err
		}
	}
	if areRows {
		// The nodes without edges have only their features or labels to show for them.
		c.declared = numbering{counts: [2]int{nodes}}
	}
	return nil
}

// findArrayWeights looks in a further column, or in a further array as PyTorch
// Geometric names it.
func findArrayWeights(c *collector, a *arrays.File, e edgeArray, edges, width int, at func(edge, column int) float64,
) (func(edge int) float64, error) {
	name := cmp.Or(c.Options.WeightColumn, "edge_weight")
	if !c.Options.Weighted {
		c.hasWeights = width > 2 || a.Has("edge_weight") || a.Has("edge_attr")
		return func(int) float64 { return 1 }, nil
	}
	if a.Has(name) {
		opened, err := a.Open(name)
		if err == nil && opened.Len != edges {
			err = problem.At(0, "the array %q has %d numbers for %d edges: "+
				"name another with Options.WeightColumn, or drop Options.Weighted", name, opened.Len, edges)
		}
		if err != nil {
			return nil, err
		}
		weights, err := arrays.Load[float64](a, opened)
		return func(edge int) float64 { return weights[edge] }, err
	}
	position, _ := strconv.Atoi(c.Options.WeightColumn)
	if c.Options.WeightColumn == "" && width == 3 {
		position = 4 - e.ends[0] - e.ends[1]
	}
	if column := position - 1; column < 0 || column >= width || column == e.ends[0] || column == e.ends[1] {
		return nil, problem.At(0, "the edges have no weights that are sure to be meant: "+
			"name their column or array with Options.WeightColumn, or drop Options.Weighted")
	}
	return func(edge int) float64 { return at(edge, position-1) }, nil
}

func readSparseGraph(c *collector, a *arrays.File, prefix string) error {
	if isRead, err := readPattern(c, a, prefix); isRead || err != nil {
		return err
	}
	m, err := a.LoadAdjacency(prefix)
	if err != nil {
		return err
	}
	if m.Shape[0] != m.Shape[1] && !c.isBipartite {
		return notSquare(0, m.Shape[0], m.Shape[1])
	}
	c.held = a.Held
	if err := c.declare(numbering{counts: m.Shape}); err != nil {
		return err
	}
	return m.EachEntry(func(row, column int, value float64) error { return c.entry(0, row, column, value) })
}
