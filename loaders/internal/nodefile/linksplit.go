package nodefile

import (
	"fmt"
	"strings"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/internal/graph/nodename"
	"github.com/hyptool/hyptool/loaders/internal/graphfile"
	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/partition"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

// linkTable reads splits of links.
type linkTable struct {
	graph *csr.Graph
	nodes *nodename.Index
	// width counts the headings. edgeColumn is -1 if all rows are edges.
	width, edgeColumn        int
	endColumns, splitColumns []int

	splits []dataset.LinkSplit
	// places has, for each split, where its pairs are.
	places []map[[2]int32]place
}

type place struct {
	part, line int
	isEdge     bool
}

// LinkSplitsReader reads splits of the links of g, as loaders.ReadLinkSplits does.
func LinkSplitsReader(g *csr.Graph) stream.ContentReader[[]dataset.LinkSplit] {
	return func(s stream.Source) (*[]dataset.LinkSplit, error) {
		text, err := s.DataText()
		if err != nil {
			return nil, err
		}
		rows, err := openNodeTable(s, text, false)
		if err != nil {
			return nil, err
		}
		t := &linkTable{graph: g, nodes: nodename.NewIndex(g.NodeCount(), g.Name), edgeColumn: -1}
		if err := t.read(rows); err != nil {
			return nil, err
		}
		return &t.splits, nil
	}
}

func (t *linkTable) read(rows *table.Table) error {
	var fields [][]byte
	for {
		l, ok, err := rows.Next()
		if err != nil {
			return err
		}
		if !ok {
			return t.checkSplits()
		}
		fields, _, err = table.Split(fields[:0], l.Text, rows.Separator)
		isComment := stream.IsComment(stream.SkipBlanks(l.Text))
		switch {
		case isComment && (t.width == 0 || len(fields) != t.width), err == nil && table.AllEmpty(fields):
		case err != nil:
			return problem.At(l.Number, "%v", err)
		case t.width == 0 && l.Number <= table.MaxTitleRows && isTitle(fields):
		case t.width == 0:
			err = t.takeHeadings(l.Number, fields)
		default:
			err = t.takeRow(l.Number, fields)
		}
		if err != nil {
			return err
		}
	}
}

// isTitle reports a row with too few cells to be the headings, such as Excel's "sep=,".
func isTitle(fields [][]byte) bool { return len(fields) < 2 || table.AllEmpty(fields[1:]) }

func (t *linkTable) takeHeadings(line int, headings [][]byte) error {
	t.width = len(headings)
	for column, cell := range headings {
		switch heading := table.Simplify(stream.View(cell)); {
		case strings.HasPrefix(heading, "split"):
			t.splitColumns = append(t.splitColumns, column)
			t.splits = append(t.splits, dataset.LinkSplit{})
			t.places = append(t.places, map[[2]int32]place{})
		case lists.IsAmong(heading, "edge", "label") && t.edgeColumn < 0:
			t.edgeColumn = column
		case heading == "" || column == 0 && table.IsIndexHeading(cell):
			// These are the row numbers of pandas or R, or a separator too many.
		default:
			t.endColumns = append(t.endColumns, column)
		}
	}
	// Any other column might be the one that marks the negatives.
	if len(t.splitColumns) == 0 || len(t.endColumns) != 2 {
		return problem.At(line, "the headings must be those of two nodes, of edge if there are negatives, "+
			"and of each split, as in id1,id2,edge,split")
	}
	return nil
}

func (t *linkTable) takeRow(line int, fields [][]byte) error {
	if len(fields) < t.width && len(t.splitColumns) == 1 || len(fields) > t.width && !table.AllEmpty(fields[t.width:]) {
		return problem.At(line, "the row has %d fields, and there are %d headings", len(fields), t.width)
	}
	fields = append(fields, make([][]byte, max(t.width-len(fields), 0))...)
	var pair [2]int32
	for end, column := range t.endColumns {
		var isKnown bool
		pair[end], isKnown = graphfile.FindNode(t.nodes, fields[column])
		if !isKnown {
			return problem.At(line, "the graph has no node %.60q", fields[column])
		}
	}
	isEdge := true
	if t.edgeColumn >= 0 {
		mark, isNumber := parseFeature(new(table.Numbers), line, fields[t.edgeColumn])
		isEdge = mark == 1
		if !isNumber || mark != 0 && mark != 1 {
			return problem.At(line, "%.40q marks neither an edge nor a negative: write 1 or 0", fields[t.edgeColumn])
		}
	}
	switch {
	case pair[0] == pair[1]:
		return problem.At(line, "the node %.60q is paired with itself: remove that pair", fields[t.endColumns[0]])
	case !isEdge && t.graph.HasEdgeBetween(int64(pair[0]), int64(pair[1])):
		return problem.At(line, "%s are a negative, and the graph has that edge", t.describe(pair))
	}
	for split, column := range t.splitColumns {
		part := partition.Named(strings.TrimSpace(string(fields[column])))
		if part < 0 && !isSplitCell(fields[column]) {
			return problem.At(line, "%.40q is no part of a split: write train, val, test or none", fields[column])
		}
		if part < 0 {
			continue
		}
		if err := t.add(split, dataset.OrderedPair(pair), place{part: part, line: line, isEdge: isEdge}); err != nil {
			return err
		}
	}
	const bytesPerPair, linesPerCheck = 64, 1024
	if line%linesPerCheck != 0 {
		return nil
	}
	return stream.CheckMemory(int64(len(t.places[0])) * int64(len(t.splits)) * bytesPerPair)
}

func (t *linkTable) describe(pair [2]int32) string {
	return fmt.Sprintf("%.60q and %.60q", t.graph.Name(int64(pair[0])), t.graph.Name(int64(pair[1])))
}

// add counts a pair once, as when a file has each edge in both directions.
func (t *linkTable) add(split int, pair [2]int32, at place) error {
	before, isListed := t.places[split][pair]
	switch {
	case isListed && (before.part != at.part || before.isEdge != at.isEdge):
		return problem.At(at.line, "%s are in another part on line %d, or have another mark: keep one", t.describe(pair), before.line)
	case isListed:
		return nil
	}
	t.places[split][pair] = at
	part := t.splits[split].Parts()[at.part]
	if at.isEdge {
		part.Edges = append(part.Edges, pair)
	} else {
		part.Negatives = append(part.Negatives, pair)
	}
	return nil
}

func (t *linkTable) checkSplits() error {
	if t.width == 0 {
		return problem.At(0, "there are no headings: give the headings id1,id2,edge,split and a row for each pair")
	}
	for split, places := range t.places {
		if len(places) == 0 {
			return problem.At(0, "split %d has no pair: write train, val or test for some", split+1)
		}
	}
	return nil
}
