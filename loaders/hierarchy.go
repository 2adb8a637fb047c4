package loaders

import (
	"context"
	"io"
	"slices"
)

// Hierarchy is a graph whose edges have kept their directions.
type Hierarchy struct {
	Loaded
	// Rows has the IDs of a child and of one of its ancestors for each edge in the file, but for loops.
	Rows [][2]int32
}

// ReadHierarchy is ReadGraph for edges that lead from a child to an ancestor, or with parentFirst the other
// way. Headings such as "child" and "parent" say by themselves which is which. A row whose ancestor is
// empty names a root; under such headings, so do NA, null and their like, unless they are nodes.
func ReadHierarchy(ctx context.Context, r io.Reader, options Options, parentFirst bool) (*Hierarchy, error) {
	return readStream(ctx, r, options, hierarchyReader(parentFirst))
}

// ReadHierarchyFile is ReadHierarchy for the named file.
func ReadHierarchyFile(ctx context.Context, path string, options Options, parentFirst bool) (*Hierarchy, error) {
	return readFile(ctx, path, options, hierarchyReader(parentFirst))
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

func hierarchyReader(parentFirst bool) func(source) (*Hierarchy, error) {
	return func(s source) (*Hierarchy, error) {
		c := newCollector(s)
		if c.lineage = (&lineage{ancestorEnd: 1, gaps: map[string]int{}}); parentFirst {
			c.lineage.ancestorEnd = 0
		}
		if err := c.read(); err != nil {
			return nil, err
		}
		loaded, err := c.finish()
		if err != nil {
			return nil, err
		}
		return &Hierarchy{*loaded, c.lineage.rows}, nil
	}
}

// These headings are as simplify gives them, the surest first.
var (
	ancestorHeadings = []string{"parent", "parentid", "parentname", "parentnode", "parenttaxid", "ancestor", "ancestorid", "hypernym", "superclass", "broader"}
	childHeadings    = []string{"child", "childid", "childname", "childnode", "descendant", "descendantid", "hyponym", "subclass", "narrower", "taxid", "id", "nodeid", "node", "name"}
)

// lineageEnds finds the columns of the child and of its ancestor, and else the usual ends of an edge.
func (r row) lineageEnds() (ends [2]int, found bool) {
	for end, headings := range [2][]string{childHeadings, ancestorHeadings} {
		first := slices.IndexFunc(headings, func(heading string) bool { return r.column(heading) >= 0 })
		if first < 0 {
			return r.usualEnds()
		}
		ends[end] = r.column(headings[first])
	}
	return ends, true
}

// heedHeadings lets the headings of the ends say which is the ancestor.
func (r *edgeListReader) heedHeadings() {
	for end, column := range r.ends {
		if column >= len(r.headings.fields) || !isAmong(simplify(view(r.headings.fields[column])), ancestorHeadings...) {
			continue
		}
		if r.lineage.ancestorEnd == 0 && len(r.options.Columns) == 0 && column > r.ends[1-end] {
			r.notice("ignored --parent-first, since the heading %.40q says where the parents are", r.headings.fields[column])
		}
		r.lineage.ancestorEnd, r.lineage.isHeaded = end, true
		if len(r.options.Columns) == 0 {
			r.ends[1-end] = r.childColumn(column, r.ends[1-end])
		}
		return
	}
}

// childColumn chooses among columns such as "id" and "name" the one in whose terms the parents are given.
func (r *edgeListReader) childColumn(ancestors, usual int) int {
	rows := slices.DeleteFunc(slices.Clone(r.sample[r.skip:]), func(row row) bool { return len(row.fields) != r.width })
	parents := map[string]bool{}
	for _, row := range rows {
		if !meansNoParent(row.fields[ancestors]) {
			parents[withoutZeroFraction(view(row.fields[ancestors]))] = true
		}
	}
	isNumeric := func(column int) bool { return inMost(rows, func(row row) bool { return isValue(row.fields[column]) }) }
	likeness := func(column int) (points int) {
		for _, row := range rows {
			if parents[view(row.fields[column])] {
				points += 2
			}
		}
		if len(parents) > 0 && isNumeric(column) == isNumeric(ancestors) {
			points++
		}
		return points
	}
	for _, heading := range childHeadings {
		if column := r.headings.column(heading); column >= 0 && likeness(column) > likeness(usual) {
			usual = column
		}
	}
	return usual
}

func meansNoParent(field []byte) bool { return isMissing(field) || isAmong(view(field), "NaN", "nan") }

// settleLineage adds the root if a row names only that, and else mends the spelling of its ancestor.
func (r *edgeListReader) settleLineage(line int, ends *[2][]byte) (isRoot bool, err error) {
	child, ancestor, gaps := ends[1-r.lineage.ancestorEnd], &ends[r.lineage.ancestorEnd], r.lineage.gaps
	if r.lineage.isHeaded && len(child) > 0 && meansNoParent(child) {
		if first := gaps[view(child)]; first > 0 {
			return true, errorAt(line, "%q is a node here, but could mean on line %d that there is no parent: move this row above that one, "+
				"and leave the parent of a root empty", child, first)
		}
		gaps[string(child)] = isName
	}
	if len(*ancestor) == 0 || r.lineage.isHeaded && meansNoParent(*ancestor) && gaps[view(*ancestor)] != isName {
		if len(*ancestor) > 0 && gaps[view(*ancestor)] == 0 {
			gaps[string(*ancestor)] = line
			r.notice("took %q to mean that a node has no parent, first on line %d", *ancestor, line)
		}
		_, err := r.node(line, child)
		return true, err
	}
	// The gap beside the root makes pandas write the parents as 1.0, and the children as 1.
	if _, isWhole := wholeNumber(child); isWhole && r.lineage.isHeaded {
		*ancestor = []byte(withoutZeroFraction(view(*ancestor)))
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
