package embedding

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/graph/community"
	"github.com/hyptool/hyptool/internal/render/disk"
	"github.com/hyptool/hyptool/internal/render/display"
	"github.com/hyptool/hyptool/loaders"
)

// colours goes by the column, if there is one. For a hierarchy, the weights are its branchSizes.
func (e *Embedding) colours(column *loaders.NodeColumn, weights []int) (_ disk.Colours, notices []string, err error) {
	switch {
	case column != nil:
		return coloursOfColumn(column, e.graph.NodeCount())
	case e.hierarchy != nil:
		return e.coloursOfBranches(weights), nil, nil
	case e.graph.EdgeCount() == 0:
		return disk.Colours{Groups: make([]int32, e.graph.NodeCount())}, nil, nil
	}
	g := adjacencyOf(e.graph)
	groups := community.Find(g, 1)
	for node := range groups {
		if g.Degree(int32(node)) == 0 {
			groups[node] = disk.NoGroup
		}
	}
	return disk.Colours{Groups: groups}, nil, nil
}

// coloursOfColumn names the most frequent classes, if there are too many to tell apart.
func coloursOfColumn(column *loaders.NodeColumn, nodes int) (c disk.Colours, notices []string, err error) {
	c = disk.Colours{Title: column.Heading, NoGroupName: "missing", Values: column.Values}
	if len(column.Values) == nodes {
		return c, nil, nil
	}
	isStray := func(label int32) bool { return int(label) >= len(column.Classes) }
	if column.Values != nil || len(column.Labels) != nodes || slices.ContainsFunc(column.Labels, isStray) {
		return c, nil, fault.Unusablef("PlotOptions.Color needs a value, or else one of its classes, for each of the %s nodes",
			display.Count(nodes))
	}
	members := make([]int, len(column.Classes))
	for _, label := range column.Labels {
		if label >= 0 {
			members[label]++
		}
	}
	named := slices.DeleteFunc(adjacency.Identity(len(members)), func(class int32) bool { return members[class] == 0 })
	if len(named) > disk.MostNamed {
		notices = append(notices, fmt.Sprintf("of the %s classes, all but the %d largest are dark grey",
			display.Count(len(named)), disk.MostNamed))
		slices.SortStableFunc(named, func(a, b int32) int { return cmp.Compare(members[b], members[a]) })
		named = named[:disk.MostNamed]
	}
	groupOf := slices.Repeat([]int32{disk.OtherGroup}, len(members))
	for group, class := range named {
		groupOf[class] = int32(group)
		c.Names = append(c.Names, column.Classes[class])
	}
	c.Groups = slices.Repeat([]int32{disk.NoGroup}, nodes)
	for node, label := range column.Labels {
		if label >= 0 {
			c.Groups[node] = groupOf[label]
		}
	}
	return c, notices, nil
}

// branchSizes counts each node with its descendants. A node belongs to the branch of its first parent.
func (e *Embedding) branchSizes() []int {
	sizes := make([]int, len(e.hierarchy.Order))
	for _, node := range slices.Backward(e.hierarchy.Order) {
		sizes[node]++
		if parents := e.hierarchy.Parents[node]; len(parents) > 0 {
			sizes[parents[0]] += sizes[node]
		}
	}
	return sizes
}

// coloursOfBranches takes as the trunk the nodes that have more than a third of all beneath them.
// The main branches are the largest that leave it.
func (e *Embedding) coloursOfBranches(sizes []int) disk.Colours {
	// A branch under a fiftieth of the nodes is not worth a line of the legend.
	const trunkShare, twigShare, mostBranches = 3, 50, 12
	isTrunk := func(node int32) bool { return trunkShare*sizes[node] > len(sizes) }
	var heads []int32
	for _, node := range e.hierarchy.Order {
		parents := e.hierarchy.Parents[node]
		isHead := !isTrunk(node) && (len(parents) == 0 || isTrunk(parents[0]))
		if isHead && sizes[node] > 1 && twigShare*sizes[node] >= len(sizes) {
			heads = append(heads, node)
		}
	}
	if len(heads) == 0 {
		return disk.Colours{Groups: make([]int32, len(sizes))}
	}
	slices.SortStableFunc(heads, func(a, b int32) int { return cmp.Compare(sizes[b], sizes[a]) })
	c := disk.Colours{
		Groups:        slices.Repeat([]int32{disk.NoGroup}, len(sizes)),
		Title:         "branch",
		NoGroupName:   "none of these",
		IsDispensable: true,
	}
	for group, head := range heads[:min(len(heads), mostBranches)] {
		c.Groups[head] = int32(group)
		c.Names = append(c.Names, e.graph.Name(int64(head)))
	}
	for _, node := range e.hierarchy.Order {
		if parents := e.hierarchy.Parents[node]; len(parents) > 0 && c.Groups[node] == disk.NoGroup {
			c.Groups[node] = c.Groups[parents[0]]
		}
	}
	return c
}
