package nodefile

import (
	"context"
	"math"
	"slices"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/loaders/internal/graphfile"
	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

// Column has the fields of loaders.NodeColumn, which documents them.
type Column struct {
	Heading string
	Labels  []int32
	Classes []string
	Values  []float64
	Notices []string
}

// ReadColumn is loaders.ReadNodeColumn, for options that are valid.
func ReadColumn(ctx context.Context, path string, g *csr.Graph, options Options) (*Column, error) {
	edges := &graphfile.Edges{Loaded: graphfile.Loaded{Graph: g}}
	r := &nodeReader{ctx: ctx, options: options, nodes: newNodeSet("the graph", edges)}
	t := &cellTable{kind: labelColumn, chosen: options.LabelColumn}
	f, err := readPart(r, path, stream.Options{Header: options.Header, Decimal: options.Graph.Decimal},
		withNodeNames(func(s stream.Source) (*nodeFile, error) { return r.readCells(s, t) }))
	if err != nil {
		return nil, err
	}
	f.path = path
	if err := r.nodes.joinKnown(f); err != nil {
		return nil, f.locate(err)
	}
	column := &Column{Heading: string(t.headings.Cell(t.cellColumn))}
	numbers := &table.Numbers{Mark: options.Graph.Decimal, PrefersCommas: t.Table != nil && t.Separator == ';'}
	if err := column.fill(f, g.NodeCount(), numbers); err != nil {
		return nil, f.locate(err)
	}
	column.Notices = f.Notices
	return column, nil
}

// joinKnown is join for a graph that gets no further nodes: their rows are dropped.
func (s *nodeSet) joinKnown(f *nodeFile) error {
	known := len(s.names)
	isKnown := func(row int32) bool { return s.find(f.names[row]) >= 0 }
	if f.names == nil {
		notices := len(f.Notices)
		if err := s.join(f); err != nil {
			return err
		}
		if len(s.names) > known {
			// The last notice would say that the nodes were added.
			f.Notices = f.Notices[:max(notices, len(f.Notices)-1)]
		}
		isKnown = func(row int32) bool { return int(f.nodes[row]) < known }
	}
	var kept []int32
	for row := range int32(f.rows) {
		if isKnown(row) {
			kept = append(kept, row)
		}
	}
	switch {
	case len(kept) == 0:
		return problem.At(f.line(0), "no row names a node of the graph, such as %.60q%s: name the nodes alike in both",
			s.names[0], likeness(s.names[0], f.names))
	case len(kept) < f.rows:
		f.Notice("ignored %s of nodes that the graph lacks", problem.Count(f.rows-len(kept), "row"))
	}
	f.rows = len(kept)
	f.cells = keptOf(f.cells, kept)
	if f.lines != nil {
		f.lines = keptOf(f.lines, kept)
	}
	if f.names == nil {
		f.nodes = keptOf(f.nodes, kept)
		return nil
	}
	f.names = keptOf(f.names, kept)
	return s.join(f)
}

func keptOf[T any](items []T, rows []int32) (kept []T) {
	for _, row := range rows {
		kept = append(kept, items[row])
	}
	return kept
}

// fill takes the cells of a file that is joined.
func (c *Column) fill(f *nodeFile, nodes int, numbers *table.Numbers) error {
	unguardLabels(f.cells)
	values := measurements(f, numbers)
	var labelOf map[string]int32
	if values != nil {
		if err := numbers.CheckMarks(); err != nil {
			return err
		}
		c.Values = slices.Repeat([]float64{math.NaN()}, nodes)
	} else {
		c.Labels = slices.Repeat([]int32{-1}, nodes)
		c.Classes, labelOf = findClasses(slices.Compact(slices.Sorted(slices.Values(f.cells))))
	}
	known := 0
	for row, node := range f.nodes {
		switch {
		case int(node) >= nodes:
			// It is a second spelling of a node that has its own row.
		case values != nil && !math.IsNaN(values[row]):
			c.Values[node] = values[row]
			known++
		case values == nil && labelOf[f.cells[row]] >= 0:
			c.Labels[node] = labelOf[f.cells[row]]
			known++
		}
	}
	switch {
	case known == 0:
		return problem.At(0, "the column is empty for every node: fill it, or choose another with NodeOptions.LabelColumn")
	case known < nodes:
		f.Notice("there is no value for %d of %s", nodes-known, problem.Count(nodes, "node"))
	}
	return nil
}

// measurements returns each row's number, or NaN if it has no finite one. It returns nil for classes.
func measurements(f *nodeFile, numbers *table.Numbers) []float64 {
	values := slices.Repeat([]float64{math.NaN()}, f.rows)
	var finite []float64
	var wordRows []int
	for row, cell := range f.cells {
		if cell == "?" || table.IsMissing([]byte(cell)) || stream.IsErrorCell([]byte(cell)) {
			continue
		}
		value, isNumber := numbers.Parse(f.line(row), []byte(cell))
		switch {
		case !isNumber:
			wordRows = append(wordRows, row)
		case !math.IsNaN(value) && !math.IsInf(value, 0):
			values[row] = value
			finite = append(finite, value)
		}
	}
	if len(finite) <= len(wordRows) || areCodes(finite) {
		return nil
	}
	if len(wordRows) > 0 {
		f.Notice("took the column as classes, though most are numbers: for a scale, mend or empty %s such as %.60q",
			problem.Count(len(wordRows), "cell"), f.cells[wordRows[0]])
		return nil
	}
	return values
}

// areCodes reports whether numbers seem to stand for classes. It sorts them.
func areCodes(values []float64) bool {
	const fewCodes, mostCodes = 12, 50
	slices.Sort(values)
	codes := slices.Compact(slices.Clone(values))
	isWhole := func(x float64) bool { return x == math.Round(x) }
	if 2*len(codes) > len(values) || !lists.InAll(codes, isWhole) {
		return false
	}
	first, last := codes[0], codes[len(codes)-1]
	// The code −1 marks nodes without a class.
	isRun := math.Abs(first) <= 1 && last-first == float64(len(codes)-1)
	return len(codes) <= fewCodes || isRun && last <= mostCodes
}
