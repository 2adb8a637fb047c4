// Package diameter finds the exact diameter of a connected component.
//
// It works block by block, from the leaves of the block tree up. Each vertex is
// weighted by the height of what hangs from it, so the longest shortest path that
// turns in a block is that block's longest span. Trees, cycles and graphs of small
// blocks therefore take linear time.
package diameter

import (
	"context"
	"math"
	"slices"

	"github.com/hyptool/hyptool/gromov/internal/blocks"
	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// firstSteps plain searches of a block are enough for most real graphs.
const firstSteps = 24

// Component is the state of the computation for one component.
type Component struct {
	lower, upper int
	complete     bool // every block has been visited
	unfinished   []*Search
}

// Start visits each block of a component of a whole graph, with n vertices, and
// spends a bounded number of plain searches on it. It stops if ctx ends.
func Start(ctx context.Context, d *blocks.Decomposition, component blocks.Component, n int) *Component {
	c := &Component{upper: math.MaxInt32}
	height := make([]int32, n)
	var (
		bfs      adjacency.BFS
		distance []uint32
	)
	for block := component.FirstBlock; block < component.EndBlock; block++ {
		if ctx.Err() != nil {
			return c
		}
		members := d.Members(block)
		top := members[0]
		if len(members) <= 3 {
			for _, v := range members[1:] {
				c.lower = max(c.lower, int(height[top]+1+height[v]))
			}
			first, last := height[members[1]], height[members[len(members)-1]]
			if len(members) == 3 {
				c.lower = max(c.lower, int(first+1+last))
			}
			height[top] = max(height[top], first+1, last+1)
			continue
		}

		sub := d.Subgraph(block)
		weight := make([]int32, len(members))
		for v, label := range sub.Labels {
			weight[v] = height[label]
		}
		c.addBlock(ctx, sub.Graph, weight)
		if block+1 < component.EndBlock {
			distance = slices.Grow(distance[:0], len(members))[:len(members)]
			bfs.Run(sub.Graph, distance, int32(slices.Index(sub.Labels, top)))
			for v, steps := range distance {
				height[top] = max(height[top], int32(steps)+weight[v])
			}
		}
	}
	c.complete = true
	return c
}

func (c *Component) addBlock(ctx context.Context, g adjacency.Graph, weight []int32) {
	n := g.Vertices()
	switch {
	case 2*int(slices.Max(weight))+n/2 <= c.lower:
		// No two vertices of a block are more than n/2 apart.
	case g.Edges() == n:
		c.lower = max(c.lower, cycleSpan(g, weight))
	default:
		s := NewSearch(g, weight, c.lower)
		s.Narrow(ctx, firstSteps)
		c.lower = s.Lower
		if !s.Done() {
			c.unfinished = append(c.unfinished, s)
		}
	}
}

// cycleSpan returns the longest span of a cycle. Eccentricity bounds would need a
// search from nearly every vertex, since all are alike.
func cycleSpan(g adjacency.Graph, weight []int32) int {
	type stop struct{ position, weightLessPosition int }
	n, longest := g.Vertices(), 0
	// The best starts within n/2 steps behind, in falling order of merit.
	var window []stop
	previous, v := g.Neighbors(0)[0], int32(0)
	for position := range n + n/2 {
		if len(window) > 0 && window[0].position < position-n/2 {
			window = window[1:]
		}
		if len(window) > 0 {
			longest = max(longest, window[0].weightLessPosition+position+int(weight[v]))
		}
		here := stop{position, int(weight[v]) - position}
		for len(window) > 0 && window[len(window)-1].weightLessPosition <= here.weightLessPosition {
			window = window[:len(window)-1]
		}
		window = append(window, here)
		neighbors := g.Neighbors(v)
		previous, v = v, neighbors[0]^neighbors[1]^previous
	}
	return longest
}

// Narrow records bounds on the diameter that were proven elsewhere.
func (c *Component) Narrow(bounds search.Range) {
	c.lower, c.upper = max(c.lower, bounds.Lower), min(c.upper, bounds.Upper)
}

// Finish completes the blocks that Start left open, unless ctx ends.
func (c *Component) Finish(ctx context.Context, team *parallel.Team, memory int64, tuning *search.Tuning) {
	for _, s := range c.unfinished {
		if c.lower < c.upper {
			s.Lower, s.Upper = max(s.Lower, c.lower), min(s.Upper, c.upper)
			s.Finish(ctx, team, memory, tuning)
			c.lower = s.Lower
		}
	}
}

// Value returns the diameter, if it is settled.
func (c *Component) Value() (diameter int, settled bool) {
	open := slices.ContainsFunc(c.unfinished, func(s *Search) bool { return s.Upper > c.lower })
	return c.lower, c.lower >= c.upper || c.complete && !open
}
