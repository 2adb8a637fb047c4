package graphfile

import (
	"errors"
	"strconv"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/internal/system/parallel"
	"github.com/hyptool/hyptool/loaders/internal/nearest"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

// groups sorts the rows of one table into several graphs.
type groups struct {
	// of returns the position of a row's group, and name that group's name.
	of   func(row table.Row, from, to []byte) (int, error)
	name func(group int) string
	// count is the number of groups so far. In a collection it is known from the start.
	count int
	// nodes is set for a collection, and gives the numbers of a graph's nodes, whether or not they have edges.
	nodes func(group int) []int
	// finish, if set, checks the rows as a whole.
	finish func() error

	// current is the group of the row that is being read, or -1. ofRow is parallel to the rows that are kept.
	current  int
	ofRow    []int32
	failures map[int]error
}

func positionName(group int) string { return strconv.Itoa(group + 1) }

// startGroups fails unless all graphs, or one, were asked for.
func (c *collector) startGroups(g *groups) error {
	if wanted, _ := c.Options.Selection(); wanted == 0 && !c.wantsAll {
		return several(0)
	}
	if g.nodes != nil && c.Options.Bipartite {
		return problem.At(0, "the graphs of this data set number their nodes together: drop Options.Bipartite")
	}
	if c.lineage != nil {
		return problem.At(0, "this is a collection of graphs, and no hierarchy: save the child and the parent in a table")
	}
	g.current = -1
	g.failures = map[int]error{}
	c.groups = g
	c.isDraft = true
	c.mayLackEdges = true
	return nil
}

// readGroupedLayout is readLayout for Options.GroupBy and Options.Window.
func (r *edgeListReader) readGroupedLayout(t stream.Text) (err error) {
	grouper := table.NewGrouper(r.Options)
	r.Layout, err = r.FindGroupedLayout(grouper)
	if err != nil {
		return err
	}
	if err := r.settleColumns(t); err != nil {
		return err
	}
	if r.Options.Weighted && r.weight < 0 && len(r.Sample) > 0 && !r.hasDictionary(r.Sample[0]) {
		return r.lacksWeight(r.Sample[0].Number, "the edge has")
	}
	return r.startGroups(&groups{
		of:     func(row table.Row, _, _ []byte) (int, error) { return grouper.Of(row) },
		name:   func(group int) string { return grouper.Names[group] },
		finish: grouper.Finish,
	})
}

// enterGroup finds the group of the row in r.fields.
func (r *edgeListReader) enterGroup(line int, from, to []byte) error {
	g := r.groups
	group, err := g.of(table.Row{Number: line, Fields: r.fields}, from, to)
	if err != nil {
		return err
	}
	if group >= g.count {
		g.count = group + 1
		// Even a graph of one edge takes some hundreds of bytes.
		const groupBytes = 512
		if err := r.hold(groupBytes); err != nil {
			return err
		}
	}
	g.current = group
	wanted, _ := r.Options.Selection()
	r.isSkipping = wanted > 0 && wanted != group+1
	return nil
}

// blameGroup keeps the first error in a group's rows, so that the other groups can still be read.
func (c *collector) blameGroup(err error) error {
	g := c.groups
	group := g.current
	g.current = -1
	if bad, isBad := errors.AsType[*problem.Error](err); !isBad || bad.Line == 0 || group < 0 {
		return err
	}
	if g.failures[group] == nil {
		g.failures[group] = c.inTermsOfStrengths(err)
	}
	return nil
}

// assembleGroups returns all graphs of a draft, or only the one that was selected.
func (c *collector) assembleGroups(draft *csr.Graph) ([]Member, error) {
	g := c.groups
	if g.finish != nil {
		if err := g.finish(); err != nil {
			return nil, err
		}
	}
	rows := make([][]givenLength, g.count)
	next := 0
	for _, piece := range c.given {
		for _, row := range piece {
			rows[g.ofRow[next]] = append(rows[g.ofRow[next]], row)
			next++
		}
	}
	c.given = nil
	if wanted, _ := c.Options.Selection(); wanted > 0 {
		return []Member{c.assembleGroup(draft, wanted-1, rows[wanted-1])}, nil
	}
	members := make([]Member, g.count)
	const groupsInPiece = 16
	parallel.NewTeam(0).Ranges(g.count, groupsInPiece, func(from, to int) {
		for group := from; group < to && c.Meter.Ctx.Err() == nil; group++ {
			members[group] = c.assembleGroup(draft, group, rows[group])
			rows[group] = nil
		}
	})
	return members, c.Meter.Ctx.Err()
}

// assembleGroup numbers a group's nodes in the order in which its rows name them.
func (c *collector) assembleGroup(draft *csr.Graph, group int, rows []givenLength) Member {
	m := Member{Name: c.groups.name(group), Err: c.groups.failures[group]}
	if m.Err != nil {
		return m
	}
	var names []string
	ids := map[int32]int32{}
	idOf := func(inDraft int32) int32 {
		id, isKnown := ids[inDraft]
		if !isKnown {
			id = int32(len(names))
			ids[inDraft] = id
			names = append(names, draft.Name(int64(inDraft)))
		}
		return id
	}
	edges := make([]nearest.Edge, len(rows))
	for i, row := range rows {
		row.from = idOf(row.from)
		row.to = idOf(row.to)
		edges[i] = row.edge()
	}
	if c.groups.nodes != nil {
		names = withNumbers(names, c.groups.nodes(group))
	}
	name := func(id int64) string { return names[id] }
	m.Graph, m.Err = c.assemble(len(names), name, edges, &m.Notices)
	return m
}

// withNumbers adds the numbers that are not yet among the names.
func withNumbers(names []string, numbers []int) []string {
	isNamed := make(map[string]bool, len(names))
	for _, name := range names {
		isNamed[name] = true
	}
	for _, number := range numbers {
		if name := strconv.Itoa(number); !isNamed[name] {
			names = append(names, name)
		}
	}
	return names
}
