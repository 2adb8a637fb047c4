package graphfile

import (
	"slices"

	"github.com/hyptool/hyptool/loaders/internal/lists"
	"github.com/hyptool/hyptool/loaders/internal/problem"
	"github.com/hyptool/hyptool/loaders/internal/stream"
	"github.com/hyptool/hyptool/loaders/internal/table"
)

// Hierarchy has the fields of loaders.Hierarchy, which documents them.
type Hierarchy struct {
	Loaded
	Rows [][2]int32
}

// lineage is what a collector keeps for a hierarchy.
type lineage struct {
	rows [][2]int32
	// ancestorEnd is 0 or 1, and isHeaded says that headings told which.
	ancestorEnd int
	isHeaded    bool
	// gaps has, for each word such as NA, the first line on which it stood for no parent, or isName.
	gaps map[string]int
}

const isName = -1

// HierarchyReader reads a graph and keeps its directions, as loaders.ReadHierarchy does.
func HierarchyReader(parentFirst bool) func(stream.Source) (*Hierarchy, error) {
	return func(s stream.Source) (*Hierarchy, error) {
		c := newCollector(s)
		if c.areStrengths || c.Options.HasGroups() {
			return nil, problem.At(0, "a hierarchy is read whole, from rows of a child and an ancestor: "+
				"drop Options.Length, Options.Threshold, Options.KNN, Options.GroupBy and Options.Window")
		}
		c.lineage = (&lineage{ancestorEnd: 1, gaps: map[string]int{}})
		if parentFirst {
			c.lineage.ancestorEnd = 0
		}
		all, err := c.readAll(false)
		if err != nil {
			return nil, err
		}
		return &Hierarchy{all.Loaded, c.lineage.rows}, nil
	}
}

// heedHeadings lets the headings of the ends say which is the ancestor.
func (r *edgeListReader) heedHeadings() {
	for end, column := range r.Ends {
		if column >= len(r.Headings.Fields) ||
			!lists.IsAmong(table.Simplify(stream.View(r.Headings.Fields[column])), table.AncestorHeadings...) {
			continue
		}
		if r.lineage.ancestorEnd == 0 && len(r.Options.Columns) == 0 && column > r.Ends[1-end] {
			r.Notice("ignored parentFirst, since the heading %.40q says where the parents are", r.Headings.Fields[column])
		}
		r.lineage.ancestorEnd = end
		r.lineage.isHeaded = true
		if len(r.Options.Columns) == 0 {
			r.Ends[1-end] = r.childColumn(column, r.Ends[1-end])
		}
		return
	}
}

// childColumn chooses among columns such as "id" and "name" the one in whose terms the parents are given.
func (r *edgeListReader) childColumn(ancestors, usual int) int {
	rows := slices.DeleteFunc(slices.Clone(r.Sample[r.Start:]), func(row table.Row) bool {
		return len(row.Fields) != r.Width
	})
	parents := map[string]bool{}
	for _, row := range rows {
		if !meansNoParent(row.Fields[ancestors]) {
			parents[table.WithoutZeroFraction(stream.View(row.Fields[ancestors]))] = true
		}
	}
	isNumeric := func(column int) bool {
		return lists.InMost(rows, func(row table.Row) bool { return table.IsValue(row.Fields[column]) })
	}
	likeness := func(column int) (points int) {
		for _, row := range rows {
			if parents[stream.View(row.Fields[column])] {
				points += 2
			}
		}
		if len(parents) > 0 && isNumeric(column) == isNumeric(ancestors) {
			points++
		}
		return points
	}
	for _, heading := range table.ChildHeadings {
		if column := r.Headings.Column(heading); column >= 0 && likeness(column) > likeness(usual) {
			usual = column
		}
	}
	return usual
}

func meansNoParent(field []byte) bool {
	return table.IsMissing(field) || lists.IsAmong(stream.View(field), "NaN", "nan")
}

// settleLineage adds the root if a row names only that, and else mends the spelling of its ancestor.
func (r *edgeListReader) settleLineage(line int, ends *[2][]byte) (isRoot bool, err error) {
	child := ends[1-r.lineage.ancestorEnd]
	ancestor := &ends[r.lineage.ancestorEnd]
	gaps := r.lineage.gaps
	if r.lineage.isHeaded && len(child) > 0 && meansNoParent(child) {
		if first := gaps[stream.View(child)]; first > 0 {
			return true, problem.At(line, "%q is a node here, but could mean on line %d that there is no parent: "+
				"move this row above that one, "+
				"and leave the parent of a root empty", child, first)
		}
		gaps[string(child)] = isName
	}
	if len(*ancestor) == 0 || r.lineage.isHeaded && meansNoParent(*ancestor) && gaps[stream.View(*ancestor)] != isName {
		if len(*ancestor) > 0 && gaps[stream.View(*ancestor)] == 0 {
			gaps[string(*ancestor)] = line
			r.Notice("took %q to mean that a node has no parent, first on line %d", *ancestor, line)
		}
		_, err := r.node(line, child)
		return true, err
	}
	// The gap beside the root makes pandas write the parents as 1.0, and the children as 1.
	if _, isWhole := table.WholeNumber(child); isWhole && r.lineage.isHeaded {
		*ancestor = []byte(table.WithoutZeroFraction(stream.View(*ancestor)))
	}
	return false, nil
}

// keepDirection adds the ends of an edge, and notes which is the child.
func (c *collector) keepDirection(line int, ends [2][]byte) error {
	var ids [2]int32
	for end, name := range ends {
		id, err := c.node(line, name)
		if err != nil {
			return err
		}
		ids[end] = int32(id)
	}
	if ids[0] != ids[1] {
		c.lineage.rows = append(c.lineage.rows, [2]int32{ids[1-c.lineage.ancestorEnd], ids[c.lineage.ancestorEnd]})
		c.held += 16
	}
	return nil
}
