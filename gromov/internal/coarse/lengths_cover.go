package coarse

import (
	"cmp"
	"math"
	"slices"

	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/space/metric"
)

// lengthCoverer is what a coverer needs besides, in a graph with lengths.
type lengthCoverer struct {
	problem *search.Problem
	// depth holds the distances from the root, in ticks.
	depth []int64
	queue metric.Queue
}

func newLengthCoverer(p *search.Problem) *coverer {
	g, n := p.Graph, p.Graph.Vertices()
	depth := slices.Repeat([]int64{math.MaxInt64}, n)
	c := &coverer{
		graph:   g,
		inward:  adjacency.Identity(n),
		parent:  make([]int32, n),
		lengths: &lengthCoverer{problem: p, depth: depth},
	}
	c.lengths.grow(p.Center, depth, make([]int32, n))
	slices.SortFunc(c.inward, func(u, v int32) int { return cmp.Or(cmp.Compare(depth[v], depth[u]), cmp.Compare(u, v)) })
	for v := range int32(n) {
		c.parent[v] = v
		isPeak := true
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			switch w := g.Targets[arc]; depth[w] - depth[v] {
			case p.Lengths[arc]:
				isPeak = false
			case -p.Lengths[arc]:
				c.parent[v] = w
			}
		}
		if isPeak {
			c.peakShare += 1 / float64(n)
		}
	}
	return c
}

// grow gives a centre all vertices that are nearer to it than their distance says.
func (c *lengthCoverer) grow(center int32, distance []int64, nearest []int32) {
	g, lengths := c.problem.Graph, c.problem.Lengths
	distance[center] = 0
	for c.queue.Start(center); !c.queue.IsEmpty(); {
		v, queued := c.queue.Pop()
		if int64(queued) > distance[v] {
			continue
		}
		nearest[v] = center
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			w, through := g.Targets[arc], distance[v]+lengths[arc]
			if through < distance[w] {
				distance[w] = through
				c.queue.Push(w, uint64(through))
			}
		}
	}
}

// placeByLength is place, with the radius and the distances in cells.
func (c *coverer) placeByLength(isLive []bool, radius int) (distance, nearest []int32) {
	shift, depth := c.lengths.problem.Shift, c.lengths.depth
	reach := int64(radius) << shift
	ticks := slices.Repeat([]int64{reach + 1}, len(isLive))
	nearest = make([]int32, len(isLive))
	for _, v := range c.inward {
		if !isLive[v] || ticks[v] <= reach {
			continue
		}
		center := v
		for c.parent[center] != center && depth[v]-depth[c.parent[center]] <= reach {
			center = c.parent[center]
		}
		c.lengths.grow(center, ticks, nearest)
	}
	distance = make([]int32, len(ticks))
	for v, length := range ticks {
		distance[v] = int32(roundUp(uint64(length), shift))
	}
	return distance, nearest
}
