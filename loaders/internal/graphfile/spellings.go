package graphfile

import (
	"context"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/internal/graph/nodename"
	"github.com/hyptool/hyptool/internal/space/graphmetric"
	"github.com/hyptool/hyptool/loaders/internal/problem"
)

// markDeclared notes that the file gives a node an entry of its own.
func (c *collector) markDeclared(id int64) {
	c.isDeclared = append(c.isDeclared, make([]bool, max(int(id)+1-len(c.isDeclared), 0))...)
	c.isDeclared[id] = true
}

func (c *collector) wasDeclared(id int32) bool {
	return int(id) < len(c.isDeclared) && c.isDeclared[id]
}

// withoutSide returns a name as the file has it.
func (c *collector) withoutSide(name string) string {
	if c.isBipartite {
		_, name, _ = strings.Cut(name, ":")
	}
	return name
}

// hasUnusualName is a quick test that most graphs fail.
func (c *collector) hasUnusualName(g *csr.Graph) bool {
	isUnusual := func(r rune) bool { return r <= ' ' || r >= utf8.RuneSelf || r == '.' || r == ',' || r == '+' }
	for id := range int64(g.NodeCount()) {
		if strings.ContainsFunc(g.Name(id), isUnusual) {
			return true
		}
	}
	return false
}

// findMerges maps the later spellings of a name to the first, and gives each node's usual spelling.
// Nodes that the file declares separately stay apart, with all their likes.
func (c *collector) findMerges(g *csr.Graph) (merges map[int32]int32, usual func(id int64) string) {
	bare := g.Name
	if c.isBipartite {
		bare = func(id int64) string { return c.withoutSide(g.Name(id)) }
	}
	areWhole := nodename.AreWholeNumbers(g.NodeCount(), bare)
	usual = func(id int64) string { return nodename.Key(g.Name(id), areWhole) }
	if c.isBipartite {
		usual = func(id int64) string {
			return strings.TrimSuffix(g.Name(id), bare(id)) + nodename.Key(bare(id), areWhole)
		}
	}
	merges = nodename.Merges(g.NodeCount(), g.Name, usual)
	declarations := map[int32]int{}
	for later, first := range merges {
		if c.wasDeclared(later) {
			declarations[first]++
		}
	}
	maps.DeleteFunc(merges, func(_, first int32) bool {
		return declarations[first] > 1 || declarations[first] == 1 && c.wasDeclared(first)
	})
	return merges, usual
}

// mergeSpellings joins the nodes whose names are one name. If there are none, every name stays as
// the file spells it.
func (c *collector) mergeSpellings(g *csr.Graph) (*csr.Graph, error) {
	if !c.hasUnusualName(g) {
		return g, nil
	}
	merges, usual := c.findMerges(g)
	if len(merges) == 0 {
		return g, nil
	}
	example := slices.Min(slices.Collect(maps.Keys(merges)))
	c.Notice("merged %s, such as %+.40q and %+.40q", problem.Count(len(merges), "second spelling")+" of a name",
		g.Name(int64(merges[example])), g.Name(int64(example)))

	ids := make([]int32, g.NodeCount())
	var names []string
	for old := range int32(len(ids)) {
		if first, isLater := merges[old]; isLater {
			ids[old] = ids[first]
			names[ids[old]] = usual(int64(old))
		} else {
			ids[old] = int32(len(names))
			names = append(names, g.Name(int64(old)))
		}
	}
	declared := c.isDeclared
	c.isDeclared = nil
	for old, isDeclared := range declared {
		if isDeclared {
			c.markDeclared(int64(ids[old]))
		}
	}
	for later, first := range merges {
		if g.HasEdgeBetween(int64(later), int64(first)) {
			c.loops++
		}
	}
	for _, piece := range c.given {
		for i := range piece {
			piece[i].from, piece[i].to = ids[piece[i].from], ids[piece[i].to]
		}
	}
	if c.lineage != nil {
		for i, row := range c.lineage.rows {
			c.lineage.rows[i] = [2]int32{ids[row[0]], ids[row[1]]}
		}
		c.lineage.rows = slices.DeleteFunc(c.lineage.rows, func(row [2]int32) bool { return row[0] == row[1] })
	}
	merged, err := Renumbered(c.Meter.Ctx, g, ids, names)
	if err != nil || len(c.isDeclared) > 0 {
		return merged, err
	}
	// The other names would otherwise stay a mixture of 3 and 4.0.
	_, usual = c.findMerges(merged)
	return merged.Renamed(usual)
}

// Renumbered returns a graph of the named nodes, with the edges of g between their new IDs.
// A node whose ID is negative is left out.
func Renumbered(ctx context.Context, g *csr.Graph, ids []int32, names []string) (*csr.Graph, error) {
	offsets, neighbors := g.Adjacency()
	var (
		edges   [][2]int32
		lengths []float64
	)
	for from := range int32(g.NodeCount()) {
		for at := offsets[from]; at < offsets[from+1]; at++ {
			if to := neighbors[at]; from < to && min(ids[from], ids[to]) >= 0 {
				edges = append(edges, [2]int32{ids[from], ids[to]})
				if g.Lengths() != nil {
					lengths = append(lengths, g.Lengths()[at])
				}
			}
		}
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	name := func(id int64) string { return names[id] }
	if lengths != nil {
		return graphmetric.WithLengths(len(names), name, edges, lengths)
	}
	numbered, err := csr.Numbered(len(names), edges)
	if err != nil {
		return nil, err
	}
	return numbered.Renamed(name)
}
