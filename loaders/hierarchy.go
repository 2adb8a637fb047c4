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
// empty names a root; under such headings, so do NA, null and their like.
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
}

func hierarchyReader(parentFirst bool) func(source) (*Hierarchy, error) {
	return func(s source) (*Hierarchy, error) {
		c := newCollector(s)
		if c.lineage = (&lineage{ancestorEnd: 1}); parentFirst {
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
		if column < len(r.headings.fields) && isAmong(simplify(view(r.headings.fields[column])), ancestorHeadings...) {
			r.lineage.ancestorEnd, r.lineage.isHeaded = end, true
		}
	}
}

// settleLineage adds the root if a row names only that, and else mends the spelling of its ancestor.
func (r *edgeListReader) settleLineage(line int, ends *[2][]byte) (isRoot bool, err error) {
	child, ancestor := ends[1-r.lineage.ancestorEnd], &ends[r.lineage.ancestorEnd]
	if len(*ancestor) == 0 || r.lineage.isHeaded && (isMissing(*ancestor) || isAmong(view(*ancestor), "NaN", "nan")) {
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
