package loaders

import (
	"bytes"
	"strconv"
	"unsafe"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
)

// collector takes the nodes and edges that a format's reader finds, and applies the
// rules that all formats share. It copies the bytes that it keeps.
type collector struct {
	source
	format  string
	builder csr.Builder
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

	// A file may hold several graphs. All but one are skipped.
	graphs     int
	isSkipping bool

	// declared is a range of numbered nodes that are yet to be added.
	declared numbering
	labels   []string
	// hidesIDs says that a label stands for an id that is more than a serial number,
	// and hidesLabels that a node has a label which is not used.
	hidesIDs, hidesLabels bool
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

func newCollector(s source) *collector {
	return &collector{source: s, weights: weights{numbers: numbers{mark: s.options.Decimal}}}
}

// view lends bytes to a function that copies what it keeps.
func view(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

// startGraph is for formats that can hold several graphs.
func (c *collector) startGraph(line int) error {
	wanted, _ := c.options.selection()
	if c.graphs++; c.graphs > 1 && wanted == 0 {
		return errorAt(line, "the file holds several graphs: choose one by its position, as in --select 1")
	}
	c.isSkipping = c.graphs != max(wanted, 1)
	return nil
}

// node returns a node's ID, adding it if it is new.
func (c *collector) node(line int, name []byte) (int64, error) {
	if c.isSkipping {
		return 0, nil
	}
	if len(name) == 0 {
		return 0, errorAt(line, "a node's name is empty: give it one")
	}
	id, err := c.builder.AddNode(view(name))
	if err != nil {
		return 0, errorAt(line, "%v", err)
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
		return errorAt(line, "the nodes %.60q and %.60q both have the id %.60q: give each its own", old, label, name)
	}
	_, isSerial := wholeNumber(bytes.TrimPrefix(name, []byte("n")))
	c.labels[id], c.hidesIDs = label, c.hidesIDs || !isSerial && view(name) != label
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
		return errorAt(nodes.line, "%d nodes are declared, and the limit is %d: mend the count", total, adjacency.MaxEdges)
	case total > maxImplied/4:
		c.declared = nodes
		return nil
	}
	return c.addNumbered(nodes)
}

func (c *collector) addNumbered(nodes numbering) error {
	total := nodes.counts[0] + nodes.counts[1]
	if total > maxImplied+2*c.rows {
		return errorAt(nodes.line, "%d nodes are declared for %s, which is past the limit of %d nodes without edges: mend the count, or %s",
			total, count(c.rows, "edge"), maxImplied, fetchAgain)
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
	if c.rows++; c.divert != nil {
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
	if bytes.Equal(from, to) {
		c.loops++
	} else if c.options.Weighted {
		return c.addWithLength(line, from, to, length)
	}
	if err := c.builder.AddEdge(view(from), view(to)); err != nil {
		return errorAt(line, "%v", err)
	}
	return nil
}

// checkGrowth stops a graph that could not be built, before the runtime would abort.
func (c *collector) checkGrowth() error {
	if bytes := c.builder.Bytes() + c.held; bytes > c.allowed {
		const step = 1 << 20
		c.allowed = bytes + step
		return checkMemory(bytes)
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

// entry adds a stored entry of a sparse matrix.
func (c *collector) entry(line, row, column int, value float64) error {
	if value == 0 && !c.options.Weighted {
		c.zeros++
		return nil
	}
	return c.valuedEdge(line, c.number(0, row), c.number(1, column), value)
}

func (c *collector) finish() (*Loaded, error) {
	if wanted, _ := c.options.selection(); wanted > max(c.graphs, 1) {
		return nil, errorAt(0, "the file holds only %s: lower --select", count(max(c.graphs, 1), "graph"))
	}
	if c.rows == c.loops && !c.mayLackEdges {
		return nil, errorAt(0, "there are no edges between different nodes: check that this is the right file, and all of it")
	}
	c.isSkipping = false
	if err := c.addNumbered(c.declared); err != nil {
		return nil, err
	}
	g := c.builder.Graph()
	if err := c.finishWeights(g); err != nil {
		return nil, err
	}
	c.noticeDrops(g)
	for _, step := range append(c.lastSteps, c.showLabels) {
		g = step(g)
	}
	return &Loaded{g, c.format, c.notices}, nil
}

func (c *collector) noticeDrops(g *csr.Graph) {
	if c.isDirected && c.lineage == nil {
		c.notice("ignored the directions of the edges")
	}
	if c.isBipartite {
		c.notice("kept the two sides apart, as %sNAME and %sNAME", sidePrefixes[0], sidePrefixes[1])
	}
	if c.zeros > 0 {
		c.notice("took %s as no edge", count(c.zeros, "stored zero"))
	}
	if c.loops > 0 {
		c.notice("dropped %s", count(c.loops, "loop"))
	}
	if repeats := c.rows - c.loops - g.EdgeCount(); repeats > 0 && (!c.isMirrored || repeats != g.EdgeCount()) {
		c.notice("merged %s", count(repeats, "repeated or reversed edge"))
	}
	if extra := g.NodeCount() - c.listed; extra > 0 && c.listed > 0 {
		c.notice("added %s that only edges name", count(extra, "node"))
	}
}

func (c *collector) showLabels(g *csr.Graph) *csr.Graph {
	if c.hidesLabels {
		c.notice("named the nodes by their ids, and not by their labels")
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
		c.notice("named the nodes by their ids, since some share a label")
		return g
	}
	if c.hidesIDs {
		c.notice("named the nodes by their labels, and not by their ids")
	}
	return labelled
}

// checkCount compares the entries that a file has with those that it promised.
func (c *collector) checkCount(line, promised, found int) error {
	if found < promised {
		return errorAt(line, "this line promises %d entries, and only %d follow: %s, or correct the line if some were removed on purpose", promised, found, fetchAgain)
	}
	if found > promised {
		c.notice("line %d promises %d entries, but %d follow: read them all", line, promised, found)
	}
	return nil
}

// listedNode is for formats that list their nodes apart from their edges.
func (c *collector) listedNode(line int, id, label string) error {
	if id == "" {
		return errorAt(line, "the node has no id: give it one")
	}
	if !c.isSkipping {
		c.listed++
	}
	return c.labelledNode(line, []byte(id), label)
}
