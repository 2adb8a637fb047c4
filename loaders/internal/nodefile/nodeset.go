package nodefile

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/internal/graph/nodename"
	"github.com/hyptool/hyptool/internal/render/spreadsheet"
	"github.com/hyptool/hyptool/loaders/internal/graphfile"
	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

// nodeFile is a file with a row for each node, or for some.
type nodeFile struct {
	path string
	// array names the rows' array, if the file holds a whole data set.
	array string
	rows  int
	// names has each row's node, unless row i is node i. Only text has lines.
	names    []string
	lines    []int
	isHeaded bool
	// areNamesExact says that the names came as an array, so no program has respelled them.
	areNamesExact bool
	// mayAddNodes lets the file name nodes that have no edge.
	mayAddNodes bool
	// The content is features, or else one cell a row.
	features *featureRows
	cells    []string
	// moreCells has the columns of any further splits.
	moreCells [][]string
	// isListed says that the features came as lists, each under its node's name.
	isListed bool
	// nodes has each row's node, once the file is joined.
	nodes []int32
	problem.Notices
}

func (f *nodeFile) line(row int) int {
	if row < len(f.lines) {
		return f.lines[row]
	}
	return 0
}

// place says where a row is. Those of an array count from 0.
func (f *nodeFile) place(row int) string {
	if f.line(row) == 0 {
		return fmt.Sprintf("in row %d", row)
	}
	return fmt.Sprintf("on line %d", f.line(row))
}

// locate adds to an error where the rows came from.
func (f *nodeFile) locate(err error) error { return problem.InFile(f.path, inArray(f.array, err)) }

// nodeSet is the nodes of a graph, then those that only other files name.
type nodeSet struct {
	edgesPath string
	graph     *csr.Graph
	names     []string
	// ids is made when it is first needed, which for bare files is never.
	ids map[string]int32
	// first is 2 if the graph's first edge turned out to be headings.
	first    int
	firstRow graphfile.FirstRow
	// listedIn is the file that has a row for every node, once one has.
	listedIn string
	problem.Notices
}

func newNodeSet(path string, edges *graphfile.Edges) *nodeSet {
	s := &nodeSet{
		edgesPath: path,
		graph:     edges.Graph,
		names:     make([]string, edges.Graph.NodeCount()),
		Notices:   edges.Notices,
		firstRow:  edges.FirstRow,
	}
	for id := range s.names {
		s.names[id] = s.graph.Name(int64(id))
	}
	// pandas and NumPy write a column of whole numbers as floats at the least excuse. An array's
	// names are as they were meant.
	if edges.Format != "npz" && lists.InAll(s.names, func(name string) bool { return table.WithoutZeroFraction(name) != name }) {
		s.graph = graphfile.RenamedIfDistinct(s.graph, table.WithoutZeroFraction)
		for id := range s.names {
			s.names[id] = s.graph.Name(int64(id))
		}
	}
	return s
}

// find returns the node of a name in any of its spellings, or -1.
func (s *nodeSet) find(name string) int32 {
	if s.ids == nil {
		s.ids = make(map[string]int32, len(s.names))
		for id, name := range s.names[s.first:] {
			s.index(name, int32(s.first+id))
		}
	}
	if id, found := s.ids[name]; found {
		return id
	}
	if id, found := s.ids[table.WithoutZeroFraction(nodename.Plain(name))]; found {
		return id
	}
	return -1
}

// index lets a node be found by its plain spelling too, unless another is named so.
func (s *nodeSet) index(name string, id int32) {
	s.ids[name] = id
	if plain := nodename.Plain(name); plain != name {
		if _, isTaken := s.ids[plain]; !isTaken {
			s.ids[plain] = id
		}
	}
}

func (s *nodeSet) has(name []byte) bool { return s.find(stream.View(name)) >= 0 }

// hasTags reports whether some node has a name such as #golang, whose rows would pass for comments.
func (s *nodeSet) hasTags() bool {
	return slices.ContainsFunc(s.names, func(name string) bool { return table.IsTag([]byte(name)) })
}

func (s *nodeSet) add(name string) int32 {
	id := int32(len(s.names))
	s.names = append(s.names, name)
	if s.ids != nil {
		s.index(name, id)
	}
	return id
}

// couldBeNames reports whether some cells differ, and mostly name nodes.
func (s *nodeSet) couldBeNames(cells [][]byte) bool {
	return len(lists.IndexOf(cells)) == len(cells) && lists.InMost(cells, s.has)
}

// nameColumn chooses the column of names in a table that has one. It is the first,
// unless a heading says otherwise, or pandas or R has put row numbers before it.
func (s *nodeSet) nameColumn(headings table.Row, data []table.Row, columns []int) int {
	if headings.Fields == nil {
		return columns[0]
	}
	if column := twitchNodeColumn(headings); slices.Contains(columns, column) &&
		lists.InMost(table.CellsOf(data, column), s.has) {
		return column
	}
	for _, column := range columns {
		// A count of the word "name" is no name, and repeats.
		if cells := table.CellsOf(data, column); table.IsNameHeading(headings.Fields[column]) &&
			(s.couldBeNames(cells) || column == columns[0] && lists.InMost(cells, s.has)) {
			return column
		}
	}
	if len(columns) > 1 && table.IsIndexHeading(headings.Fields[columns[0]]) &&
		table.IsCounting(table.CellsOf(data, columns[0]), "") {
		next := table.CellsOf(data, columns[1])
		if s.couldBeNames(next) && (len(next) >= table.TooManyForChance || !lists.InAll(next, table.IsNumber)) {
			return columns[1]
		}
	}
	return columns[0]
}

// numbers returns the least and the greatest name, or else a name that is no number.
func (s *nodeSet) numbers() (least, greatest int, stray string) {
	for i, name := range s.names[s.first:] {
		number, ok := table.WholeNumber([]byte(name))
		if !ok || name[0] == '0' && name != "0" {
			return 0, 0, name
		}
		greatest = max(greatest, number)
		if i == 0 || number < least {
			least = number
		}
	}
	return least, greatest, ""
}

// fewestRows is how many a file without names needs, or 0 if the nodes are not numbered.
func (s *nodeSet) fewestRows() int {
	least, greatest, stray := s.numbers()
	if stray != "" {
		return 0
	}
	return greatest + 1 - min(least, 1)
}

// rowCount is how many rows a file without names should have, as far as is known.
func (s *nodeSet) rowCount() int { return max(len(s.names)-s.first, s.fewestRows()) }

// join finds the node of each row.
func (s *nodeSet) join(f *nodeFile) error {
	f.nodes = make([]int32, f.rows)
	if f.names == nil {
		return s.joinByPosition(f)
	}
	s.unguardNames(f)
	s.dropHeadings(f)
	return s.joinByName(f)
}

// unguardNames takes off the apostrophes that our tables put before names such as @ann,
// unless the nodes have them too.
func (s *nodeSet) unguardNames(f *nodeFile) {
	if !f.isHeaded {
		return
	}
	gain := 0
	for _, name := range f.names {
		bare := spreadsheet.Unguard(name)
		switch {
		case bare == name && spreadsheet.Guard(name) != name:
			// The table is not ours, and its names might merge.
			return
		case bare == name:
			continue
		}
		if s.find(bare) >= 0 {
			gain++
		}
		if s.find(name) >= 0 {
			gain--
		}
	}
	if gain < 0 {
		return
	}
	for row, name := range f.names {
		f.names[row] = spreadsheet.Unguard(name)
	}
}

// dropHeadings settles the doubt whether a first row such as "citing,cited" is an edge.
func (s *nodeSet) dropHeadings(f *nodeFile) {
	doubt := slices.Index(s.Notices, s.firstRow.Notice)
	if doubt >= 0 && (slices.Contains(f.names, s.names[0]) || slices.Contains(f.names, s.names[1])) {
		s.firstRow.Doubt = nil
	}
	if doubt >= 0 && f.isHeaded && s.listedIn == "" && !slices.Contains(f.names, s.names[0]) &&
		!slices.Contains(f.names, s.names[1]) {
		s.Notices[doubt] = fmt.Sprintf("took the first row as headings, "+
			"since %s names neither %.60q nor %.60q (Options.Header=no reads it as an edge)",
			f.path, s.names[0], s.names[1])
		s.first = 2
		s.firstRow.Doubt = nil
		s.ids = nil
	}
}

func (s *nodeSet) joinByName(f *nodeFile) error {
	known := len(s.names)
	// rowOf counts from 1.
	rowOf := make([]int32, known, known+f.rows)
	hint := ""
	if f.features != nil && !f.isListed && !f.areNamesExact {
		hint = ", or give NodeOptions.Names=no if the column holds no names"
	}
	listed := sync.OnceValue(func() map[string]int { return lists.IndexOf(f.names) })
	for row, name := range f.names {
		id := s.find(name)
		if id >= 0 && s.names[id] != name && (f.areNamesExact || nodename.Plain(s.names[id]) == nodename.Plain(name)) {
			// Two spellings that each have a row are two nodes.
			if _, hasOwnRow := listed()[s.names[id]]; hasOwnRow {
				id = -1
			}
		}
		switch {
		case name == "":
			return problem.At(f.line(row), "the node's name is empty: give it one")
		case id < 0 && (s.listedIn != "" || !f.mayAddNodes):
			return problem.At(f.line(row), "there is no node %.60q in %s%s: mend the name, or remove the row",
				name, cmp.Or(s.listedIn, s.edgesPath), likeness(name, s.names))
		case id < 0:
			if !f.areNamesExact {
				name = table.WithoutZeroFraction(name)
			}
			id = s.add(name)
			rowOf = append(rowOf, 0)
		case rowOf[id] > 0:
			return problem.At(f.line(row), "the node %.60q is %s already: keep one row for each node%s",
				name, f.place(int(rowOf[id]-1)), hint)
		}
		f.nodes[row] = id
		rowOf[id] = int32(row + 1)
	}
	added := s.names[known:]
	lacking := slices.Index(rowOf[s.first:known], 0)
	if lacking >= 0 && (f.features != nil || 2*len(added) > f.rows) {
		name := s.names[s.first+lacking]
		stray := ""
		if row := slices.Index(f.nodes, int32(known)); row >= 0 {
			stray = fmt.Sprintf(", while no edge names %.60q %s", f.names[row], f.place(row))
		}
		return problem.At(0, "there is no row for the node %.60q of %s%s; only %d of its %d nodes have one%s: "+
			"add the rows, or name the nodes alike in both files%s",
			name, s.edgesPath, likeness(name, added), f.rows-len(added), known-s.first, stray, hint)
	}
	if len(added) > 0 && table.IsSummary(added[len(added)-1]) {
		f.Notice("took the row %q as a node: remove it if it sums up the others", added[len(added)-1])
	}
	if f.features != nil {
		s.listedIn = f.path
	}
	s.noticeAdded(f, known)
	return nil
}

// likeness points to a name that differs only in case, leading zeros or the like.
func likeness(name string, others []string) string {
	loose := func(name string) string { return strings.TrimLeft(strings.TrimSpace(norm.NFKC.String(name)), "0") }
	if at := slices.IndexFunc(others, func(other string) bool {
		return strings.EqualFold(loose(name), loose(other))
	}); at >= 0 {
		return fmt.Sprintf(" (is %+.60q meant?)", others[at])
	}
	return ""
}

func (s *nodeSet) noticeAdded(f *nodeFile, known int) {
	if added := s.names[known:]; len(added) > 0 && s.edgesPath != "" {
		f.Notice("added %s that no edge names, such as %.60q", problem.Count(len(added), "node"), added[0])
	}
}

func (s *nodeSet) joinByPosition(f *nodeFile) error {
	least, greatest, stray := s.numbers()
	from := 0
	known := len(s.names)
	switch {
	case stray != "":
		return problem.At(0, "the rows have no names, so row i is node i, but there is a node %.60q: "+
			"put each node's name in the first column of a CSV file, or number the nodes from 0", stray)
	case s.listedIn != "" && f.rows != known-s.first:
		return problem.At(0, "there are %s, and %s has %d: give a row for each node, or each row its node's name%s",
			problem.Count(f.rows, "row"), s.listedIn, known-s.first, f.headerHint(f.rows > known-s.first))
	case least > 0 && greatest == f.rows:
		from = 1
		f.Notice("took the first row as node 1, since there is a node %d and no node 0", greatest)
	case greatest >= f.rows:
		return problem.At(0, "there are %s, for the nodes 0 to %d, but %s has a node %d: "+
			"give a row for each node, or each row its node's name%s",
			problem.Count(f.rows, "row"), f.rows-1, cmp.Or(s.listedIn, s.edgesPath), greatest, f.headerHint(false))
	}
	if f.isHeaded && f.features != nil {
		f.Notice("took the rows to be in the order of the nodes, since the first column does not name them")
	}
	for row := range f.nodes {
		f.nodes[row] = -1
	}
	for id := s.first; id < known; id++ {
		number, _ := strconv.Atoi(s.names[id])
		f.nodes[number-from] = int32(id)
	}
	for row, id := range f.nodes {
		if id < 0 {
			f.nodes[row] = s.add(strconv.Itoa(from + row))
		}
	}
	s.listedIn = cmp.Or(s.listedIn, f.path)
	s.noticeAdded(f, known)
	return nil
}

func (f *nodeFile) headerHint(hasTooMany bool) string {
	switch {
	case hasTooMany && !f.isHeaded && f.lines != nil:
		return fmt.Sprintf("; give NodeOptions.Header=yes if line %d is a heading", f.lines[0])
	case !hasTooMany && f.isHeaded:
		return "; the first row was taken as headings, so mend it or give NodeOptions.Header=no if it is a node's"
	}
	return ""
}

// sorted returns the graph of all the nodes in the order of their names, and their IDs in it.
func (s *nodeSet) sorted(ctx context.Context) (_ *csr.Graph, ids []int32, err error) {
	order := lists.NaturalOrder(s.names[s.first:])
	ids = make([]int32, len(s.names))
	for id, old := range order {
		ids[s.first+int(old)] = int32(id)
	}
	if s.first == 0 && len(s.names) == s.graph.NodeCount() && slices.IsSorted(order) {
		return s.graph, ids, nil
	}
	for id := range s.first {
		ids[id] = -1
	}
	graph, err := graphfile.Renumbered(ctx, s.graph, ids, lists.Permuted(s.names[s.first:], order))
	return graph, ids, err
}
