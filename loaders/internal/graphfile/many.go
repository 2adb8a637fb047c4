package graphfile

import (
	"errors"
	"slices"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

// Member is one of a file's several graphs, or the reason why it cannot be read.
type Member struct {
	Name    string
	Graph   *csr.Graph
	Notices problem.Notices
	Err     error
}

// All is what a file holds: one graph, or else members.
type All struct {
	Loaded
	Members []Member
}

// ReadAll is Read for a file that may hold several graphs.
func ReadAll(s stream.Source) (*All, error) {
	wanted, _ := s.Options.Selection()
	return newCollector(s).readAll(wanted == 0)
}

func (c *collector) readAll(wantsAll bool) (*All, error) {
	c.wantsAll = wantsAll
	c.fileNotices = slices.Clip(c.Notices)
	err := c.read()
	if c.Options.HasGroups() && c.groups == nil && err == nil && c.rows > 0 {
		err = problem.At(0, "Options.GroupBy and Options.Window are for tables with an edge or a point in each row, "+
			"and this file has no such rows: drop them")
	}
	if err != nil {
		return nil, c.inTermsOfStrengths(err)
	}
	if c.members != nil {
		if err := c.endMember(); err != nil {
			return nil, err
		}
		return &All{Loaded: Loaded{Format: c.format, Notices: c.fileNotices}, Members: c.members}, nil
	}
	if c.groups != nil {
		return c.finishGroups()
	}
	loaded, err := c.finishOne()
	if err != nil {
		return nil, err
	}
	return &All{Loaded: *loaded}, nil
}

func (c *collector) finishOne() (*Loaded, error) {
	if c.failure != nil {
		return nil, c.failure
	}
	loaded, err := c.finish()
	if err == nil && c.isDraft {
		loaded, err = c.assembleWhole(loaded)
	}
	return loaded, c.inTermsOfStrengths(err)
}

func (c *collector) finishGroups() (*All, error) {
	c.graphs = c.groups.count
	c.mayLackEdges = c.graphs > 0
	draft, err := c.finish()
	if err != nil {
		return nil, c.inTermsOfStrengths(err)
	}
	members, err := c.assembleGroups(draft.Graph)
	if err != nil {
		return nil, err
	}
	all := &All{Loaded: Loaded{Format: draft.Format, Notices: draft.Notices}}
	if c.wantsAll {
		all.Members = members
		return all, nil
	}
	only := members[0]
	if only.Err != nil {
		return nil, only.Err
	}
	all.Graph = only.Graph
	all.Notices = append(all.Notices, only.Notices...)
	if c.Options.HasGroups() {
		(*problem.Notices)(&all.Notices).Notice("read only the group %.60q", only.Name)
	}
	return all, nil
}

func several(line int) error {
	return problem.At(line, "the file holds several graphs: choose one by its position, as in Options.Select=1")
}

// startGraph is for formats that can hold several graphs. Where all are wanted, it ends the one before.
func (c *collector) startGraph(line int) error {
	wanted, _ := c.Options.Selection()
	c.graphs++
	switch {
	case c.graphs == 1 || wanted > 0:
		c.isSkipping = c.graphs != max(wanted, 1)
		// A member of a collection is sure to be a graph.
		c.mayLackEdges = c.mayLackEdges || c.graphs > 1
		return nil
	case !c.wantsAll || c.sharesNodes:
		return several(line)
	}
	return c.endMember()
}

// endMember finishes the graph that was being read, and leaves the collector ready for the next.
func (c *collector) endMember() error {
	c.mayLackEdges = true
	m := Member{Name: positionName(len(c.members))}
	loaded, err := c.finishOne()
	if _, isContent := errors.AsType[*problem.Error](err); err != nil && !isContent {
		return err
	}
	m.Err = err
	// This covers a graph of one edge, or an error.
	const memberBytes, nodeBytes, edgeBytes = 512, 32, 24
	held := c.membersBytes + memberBytes
	if err == nil {
		m.Graph = loaded.Graph
		m.Notices = loaded.Notices[len(c.fileNotices):]
		held += int64(nodeBytes*m.Graph.NodeCount() + edgeBytes*m.Graph.EdgeCount())
		c.membersNodes += m.Graph.NodeCount() - 2*m.Graph.EdgeCount()
	}
	// Each line may count nearly as many nodes as a whole file may.
	if c.membersNodes > stream.MaxImplied+impliedInMember*len(c.members) {
		return problem.At(0, "the graphs declare more nodes without edges than the limit of %d: "+
			"choose one graph, as in Options.Select=1", stream.MaxImplied)
	}
	next := newCollector(c.Source)
	next.asked = c.asked
	next.Notices = c.fileNotices
	next.collection = c.collection
	next.members = append(c.members, m)
	next.membersBytes = held
	next.held = held
	next.allowed = c.allowed
	next.format = c.format
	next.graphs = c.graphs
	next.isMirrored = c.isMirrored
	next.isOneByDefault = c.isOneByDefault
	*c = *next
	return c.checkGrowth()
}

// impliedInMember is the nodes without edges that each graph of a collection may have beyond the file's limit.
const impliedInMember = 64

// collection is the part of a collector that lasts from one of a file's graphs to the next.
type collection struct {
	wantsAll bool
	// sharesNodes is for formats whose graphs cannot be finished one by one.
	sharesNodes bool
	fileNotices []string
	members     []Member
	// membersBytes is their memory, and membersNodes their nodes beyond two for each edge.
	membersBytes int64
	membersNodes int
}

// blameGraph is for formats that can go on to the next graph after an error in this one.
func (c *collector) blameGraph(err error) error {
	if bad, isBad := errors.AsType[*problem.Error](err); isBad && bad.Line > 0 && c.wantsAll {
		c.failure = c.inTermsOfStrengths(err)
		return nil
	}
	return err
}
