package graphfile

import (
	"bytes"
	"cmp"
	"strconv"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

// collector takes the nodes and edges that a format's reader finds, and applies the
// rules that all formats share. It copies the bytes that it keeps.
type collector struct {
	stream.Source
	format  string
	builder csr.Builder
	// built, if set, is the graph, from a reader that had no need of the builder.
	built *csr.Graph
	weights
	// divert, if set, takes the edges in place of the builder.
	divert func(line int, from, to []byte) error
	// lineage, if set, keeps the edges' directions.
	lineage *lineage

	// rows counts the edges as the file lists them, loops and repeats included.
	rows, loops, zeros int
	// listed counts the nodes that the file lists apart from its edges.
	listed int
	// held is the memory taken beside the builder. Up to allowed, the sum needs no check.
	held, allowed int64
	// isBipartite puts the two ends of each edge on different sides.
	isBipartite, isDirected bool
	// isMirrored says that the format lists every edge from both its ends.
	isMirrored bool
	// mayLackEdges is for files that we wrote: they are sure to be graphs.
	mayLackEdges bool

	// A file may hold several graphs. Unless all are wanted, all but one are skipped.
	graphs     int
	isSkipping bool
	collection
	// failure is an error in this graph that leaves the others readable.
	failure error
	// groups is set if the rows of one table belong to several graphs.
	groups *groups
	strengths
	entries Entries

	// declared is a range of numbered nodes that are yet to be added.
	declared numbering
	labels   []string
	// hidesIDs says that a label stands for an id that is more than a serial number,
	// and hidesLabels that a node has a label which is not used.
	hidesIDs, hidesLabels bool
	// mergesSpellings is for formats whose nodes are only named by edges, or by isDeclared, which is by ID.
	mergesSpellings bool
	isDeclared      []bool
	// tagged has comments that could be rows.
	tagged []taggedRow
	// checks may refuse the graph. firstRow is what they found, if it need not be the end.
	checks   []func(*csr.Graph) error
	firstRow FirstRow
	// leavesFirstRow leaves the doubt about it to the caller.
	leavesFirstRow bool
	// lastSteps may look at the graph, and replace it.
	lastSteps []func(*csr.Graph) *csr.Graph
	// These hold the names of an edge's ends while they are made up.
	endNames, sidedNames [2][]byte
}

// numbering declares nodes from first on. In a bipartite graph, each side has a count.
type numbering struct {
	line, first int
	counts      [2]int
}

var sidePrefixes = [2]string{"left:", "right:"}

func newCollector(s stream.Source) *collector {
	c := &collector{Source: s, weights: weights{Numbers: table.Numbers{Mark: s.Options.Decimal}}}
	c.takeStrengths()
	return c
}

// node returns a node's ID, adding it if it is new.
func (c *collector) node(line int, name []byte) (int64, error) {
	if c.isSkipping {
		return 0, nil
	}
	if len(name) == 0 {
		return 0, problem.At(line, "a node's name is empty: give it one")
	}
	id, err := c.builder.AddNode(stream.View(name))
	if err != nil {
		return 0, problem.At(line, "%v", err)
	}
	return id, c.checkGrowth()
}

// labelledNode adds a node that edges know by its name, and users by its label.
func (c *collector) labelledNode(line int, name []byte, label string) error {
	id, err := c.node(line, name)
	if err != nil || label == "" || c.isSkipping {
		return err
	}
	for int64(len(c.labels)) <= id {
		c.labels = append(c.labels, "")
	}
	if old := c.labels[id]; old != "" && old != label {
		return problem.At(line, "the nodes %.60q and %.60q both have the id %.60q: give each its own", old, label, name)
	}
	_, isSerial := table.WholeNumber(bytes.TrimPrefix(name, []byte("n")))
	c.labels[id] = label
	c.hidesIDs = c.hidesIDs || !isSerial && stream.View(name) != label
	return c.hold(3 * len(label))
}

// number returns the name of a numbered node, valid until the next call for that end.
func (c *collector) number(end, number int) []byte {
	c.endNames[end] = strconv.AppendInt(c.endNames[end][:0], int64(number), 10)
	return c.endNames[end]
}

func (c *collector) onSide(end int, name []byte) []byte {
	if !c.isBipartite {
		return name
	}
	c.sidedNames[end] = append(append(c.sidedNames[end][:0], sidePrefixes[end]...), name...)
	return c.sidedNames[end]
}

// declare adds numbered nodes. So that a count alone cannot fill the memory, a large
// one waits until the edges have shown it to be true.
func (c *collector) declare(nodes numbering) error {
	if !c.isBipartite {
		nodes.counts[1] = 0
	}
	switch total := nodes.counts[0] + nodes.counts[1]; {
	case c.isSkipping:
		return nil
	case total > adjacency.MaxEdges:
		return problem.At(nodes.line, "%d nodes are declared, and the limit is %d: mend the count",
			total, adjacency.MaxEdges)
	case total > stream.MaxImplied/4:
		c.declared = nodes
		return nil
	}
	return c.addNumbered(nodes)
}

func (c *collector) addNumbered(nodes numbering) error {
	total := nodes.counts[0] + nodes.counts[1]
	if total > stream.MaxImplied+2*c.rows {
		return problem.At(nodes.line, "%d nodes are declared for %s, "+
			"which is past the limit of %d nodes without edges: mend the count, or %s",
			total, problem.Count(c.rows, "edge"), stream.MaxImplied, problem.FetchAgain)
	}
	for end, count := range nodes.counts {
		for i := range count {
			if _, err := c.node(nodes.line, c.onSide(end, c.number(end, nodes.first+i))); err != nil {
				return err
			}
		}
	}
	return nil
}

// edge adds an edge that has no weight.
func (c *collector) edge(line int, from, to []byte) error { return c.weightedEdge(line, from, to, nil) }

// add adds an edge, with its length if lengths were asked for.
func (c *collector) add(line int, from, to []byte, length float64) (err error) {
	if c.isSkipping {
		return nil
	}
	if c.isBipartite {
		from, to = c.onSide(0, from), c.onSide(1, to)
	}
	c.rows++
	if c.divert != nil {
		return c.divert(line, from, to)
	}
	if err := c.checkGrowth(); err != nil {
		return err
	}
	if c.lineage != nil {
		if err := c.keepDirection(line, [2][]byte{from, to}); err != nil {
			return err
		}
	}
	if c.isDraft {
		return c.addToDraft(line, from, to, length)
	}
	if bytes.Equal(from, to) {
		c.loops++
	} else if c.Options.Weighted {
		return c.addWithLength(line, from, to, length)
	}
	if err := c.builder.AddEdge(stream.View(from), stream.View(to)); err != nil {
		return problem.At(line, "%v", err)
	}
	return nil
}

// checkGrowth stops a graph that could not be built, before the runtime would abort.
func (c *collector) checkGrowth() error {
	if bytes := c.builder.Bytes() + c.held; bytes > c.allowed {
		const step = 1 << 20
		c.allowed = bytes + step
		return stream.CheckMemory(bytes)
	}
	return nil
}

// hold counts a record that a reader keeps until the end, with so much text in it.
func (c *collector) hold(textBytes int) error {
	// This covers a place in a growing list, and in a map.
	const recordBytes = 128
	c.held += recordBytes + int64(textBytes)
	return c.checkGrowth()
}

// entry adds a stored entry of a sparse matrix. Among lengths, a stored 0 is one too, as it is
// for scipy.sparse.csgraph.
func (c *collector) entry(line, row, column int, value float64) error {
	if value == 0 && !c.areStrengths && (row != column || !c.Options.Weighted) {
		c.zeros++
	}
	if value == 0 && !c.Options.Weighted {
		return nil
	}
	return c.valuedEdge(line, c.number(0, row), c.number(1, column), value)
}

func (c *collector) finish() (*Loaded, error) {
	loaded, err := c.build()
	if err == nil && c.firstRow.Doubt != nil && !c.leavesFirstRow {
		return nil, c.firstRow.Doubt
	}
	return loaded, err
}

func (c *collector) build() (*Loaded, error) {
	if wanted, _ := c.Options.Selection(); wanted > max(c.graphs, 1) {
		return nil, problem.At(0, "the file holds only %s: lower Options.Select",
			problem.Count(max(c.graphs, 1), "graph"))
	}
	if c.rows == c.loops && !c.mayLackEdges {
		return nil, problem.At(0, "there are no edges between different nodes: "+
			"check that this is the right file, and all of it")
	}
	c.isSkipping = false
	if err := c.addNumbered(c.declared); err != nil {
		return nil, err
	}
	mayHaveSpellings := !c.builder.HasOnlySmallNumbers()
	g := cmp.Or(c.built, c.builder.Graph())
	if c.mergesSpellings && mayHaveSpellings {
		var err error
		g, err = c.mergeSpellings(g)
		if err != nil {
			return nil, err
		}
	}
	for _, check := range append(c.checks, c.doubtCorrelations) {
		if err := check(g); err != nil {
			return nil, err
		}
	}
	if err := c.finishWeights(g); err != nil {
		return nil, err
	}
	c.noticeDrops(g)
	for _, step := range append(c.lastSteps, c.showLabels) {
		g = step(g)
	}
	return &Loaded{Graph: g, Format: cmp.Or(c.Container, c.format), Notices: c.Notices}, nil
}

func (c *collector) noticeDrops(g *csr.Graph) {
	if c.isDirected && c.lineage == nil {
		c.Notice("ignored the directions of the edges")
	}
	if c.isBipartite {
		c.Notice("kept the two sides apart, as %sNAME and %sNAME", sidePrefixes[0], sidePrefixes[1])
	}
	if c.zeros > 0 && c.Options.Weighted {
		c.Notice("took %s as length 0", problem.Count(c.zeros, "stored zero"))
	} else if c.zeros > 0 {
		c.Notice("took %s as no edge", problem.Count(c.zeros, "stored zero"))
	}
	if c.zeroStrengths > 0 {
		c.Notice("took %s of strength 0 as no edge", problem.Count(c.zeroStrengths, "pair"))
	}
	if c.loops > 0 {
		c.Notice("dropped %s", problem.Count(c.loops, "loop"))
	}
	if c.groups == nil {
		c.noticeRepeats(&c.Notices, c.rows-c.loops-g.EdgeCount(), g.EdgeCount())
	}
	if extra := g.NodeCount() - c.listed; extra > 0 && c.listed > 0 {
		c.Notice("added %s that only edges name", problem.Count(extra, "node"))
	}
}

func (c *collector) noticeRepeats(notices *problem.Notices, repeats, edges int) {
	if repeats > 0 && (!c.isMirrored || repeats != edges) {
		notices.Notice("merged %s", problem.Count(repeats, "repeated or reversed edge"))
	}
}

func (c *collector) showLabels(g *csr.Graph) *csr.Graph {
	if c.hidesLabels {
		c.Notice("named the nodes by their ids, and not by their labels")
	}
	if c.labels == nil {
		return g
	}
	labelled, err := g.Renamed(func(id int64) string {
		if id < int64(len(c.labels)) && c.labels[id] != "" {
			return c.labels[id]
		}
		return g.Name(id)
	})
	if err != nil {
		c.Notice("named the nodes by their ids, since some share a label")
		return g
	}
	if c.hidesIDs {
		c.Notice("named the nodes by their labels, and not by their ids")
	}
	return labelled
}

// checkCount compares the entries that a file has with those that it promised.
func (c *collector) checkCount(line, promised, found int) error {
	if found < promised {
		return problem.At(line, "this line promises %d entries, and only %d follow: "+
			"%s, or correct the line if some were removed on purpose", promised, found, problem.FetchAgain)
	}
	if found > promised {
		c.Notice("line %d promises %d entries, but %d follow: read them all", line, promised, found)
	}
	return nil
}

// listedNode is for formats that list their nodes apart from their edges.
func (c *collector) listedNode(line int, id, label string) error {
	if id == "" {
		return problem.At(line, "the node has no id: give it one")
	}
	if !c.isSkipping {
		c.listed++
	}
	return c.labelledNode(line, []byte(id), label)
}

const lacksEnd = "the edge lacks its source or its target: fill it in"

func notSquare(line, rows, columns int) error {
	return problem.At(line, "a matrix of %d by %d is no adjacency matrix: "+
		"give Options.Bipartite if its rows and columns are two kinds of node, "+
		"Options.As=points if each row is a point, or Options.Columns=1,2 if each is an edge", rows, columns)
}

// nodeNumber reads a node of a format that numbers them from 1 to last.
func nodeNumber(line int, field []byte, last int) (int, error) {
	n, ok := table.WholeNumber(field)
	if !ok || n < 1 || n > last {
		return 0, problem.At(line, "%.40q is no node number from 1 to %d: mend the line, or the count of nodes above",
			field, last)
	}
	return n, nil
}
