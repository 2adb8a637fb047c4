package coarse

import (
	"cmp"
	"slices"

	"github.com/hyptool/hyptool/gromov/internal/search"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// cover divides the live vertices among balls. Balls with near numbers lie near each other.
type cover struct {
	centers []int32
	// radii holds the distance from each centre to its farthest member.
	radii []int32
	// live lists the members ball by ball, and ball has the ball of each.
	live, ball []int32
}

func (c *cover) widest() int { return int(slices.Max(c.radii)) }

func (c *cover) centersOf(balls search.Quad) (centers search.Quad) {
	for i, ball := range balls {
		centers[i] = c.centers[ball]
	}
	return centers
}

// coverer makes covers of one graph.
type coverer struct {
	graph adjacency.Graph
	// inward lists the vertices by falling distance to a root, and parent leads to it.
	inward, parent []int32
	// peakShare is the share of vertices that have no neighbour farther from the root.
	peakShare float64
	// lengths is nil if distances count edges.
	lengths *lengthCoverer
}

func newCoverer(g adjacency.Graph, root int32) *coverer {
	depth := make([]uint32, g.Vertices())
	c := &coverer{graph: g, inward: new(adjacency.BFS).Run(g, depth, root), parent: make([]int32, g.Vertices())}
	slices.Reverse(c.inward)
	for _, v := range c.inward {
		c.parent[v] = root
		// The first has the highest degree.
		if i := slices.IndexFunc(g.Neighbors(v), func(w int32) bool { return depth[w] < depth[v] }); i >= 0 {
			c.parent[v] = g.Neighbors(v)[i]
		}
		if !slices.ContainsFunc(g.Neighbors(v), func(w int32) bool { return depth[w] > depth[v] }) {
			c.peakShare += 1 / float64(len(depth))
		}
	}
	return c
}

// whole returns all vertices in one ball, which serves only to be refined.
func (c *coverer) whole() *cover {
	n := len(c.inward)
	return &cover{live: c.inward, ball: make([]int32, n)}
}

// only is whole for some of the vertices.
func (c *coverer) only(vertices []int32) *cover {
	isWanted := make([]bool, len(c.inward))
	for _, v := range vertices {
		isWanted[v] = true
	}
	live := make([]int32, 0, len(vertices))
	for _, v := range c.inward {
		if isWanted[v] {
			live = append(live, v)
		}
	}
	return &cover{live: live, ball: make([]int32, len(live))}
}

// refine covers the live vertices of old anew. It also lists, for each new ball, the old
// ones that its members lay in.
func (c *coverer) refine(old *cover, radius int) (fresh *cover, overlaps [][]int32) {
	isLive := make([]bool, len(c.inward))
	for _, v := range old.live {
		isLive[v] = true
	}
	distance, nearest := c.place(isLive, radius)

	// Numbering the balls as their members come keeps the old order's locality.
	fresh, number := &cover{}, make([]int32, len(c.inward))
	for i, v := range old.live {
		center := nearest[v]
		if number[center] == 0 {
			fresh.centers, fresh.radii, overlaps = append(fresh.centers, center), append(fresh.radii, 0), append(overlaps, nil)
			number[center] = int32(len(fresh.centers))
		}
		ball := number[center] - 1
		fresh.radii[ball] = max(fresh.radii[ball], distance[v])
		if met := overlaps[ball]; len(met) == 0 || met[len(met)-1] != old.ball[i] {
			overlaps[ball] = append(met, old.ball[i])
		}
	}
	fresh.live = slices.Clone(old.live)
	slices.SortStableFunc(fresh.live, func(u, v int32) int { return cmp.Compare(number[nearest[u]], number[nearest[v]]) })
	for _, v := range fresh.live {
		fresh.ball = append(fresh.ball, number[nearest[v]]-1)
	}
	return fresh, overlaps
}

// place chooses centres until every live vertex has one within radius. The outermost
// vertex without one gets it as far inward as can be, which on a tree takes the fewest.
func (c *coverer) place(isLive []bool, radius int) (distance, nearest []int32) {
	if c.lengths != nil {
		return c.placeByLength(isLive, radius)
	}
	beyond := int32(radius + 1)
	distance, nearest = slices.Repeat([]int32{beyond}, len(isLive)), make([]int32, len(isLive))
	var queue []int32
	for _, center := range c.inward {
		if !isLive[center] || distance[center] < beyond {
			continue
		}
		for range radius {
			center = c.parent[center]
		}
		queue, distance[center], nearest[center] = append(queue[:0], center), 0, center
		for head := 0; head < len(queue); head++ {
			v := queue[head]
			for _, w := range c.graph.Neighbors(v) {
				if distance[v]+1 < distance[w] {
					queue, distance[w], nearest[w] = append(queue, w), distance[v]+1, center
				}
			}
		}
	}
	return distance, nearest
}

// occupied returns a cover and its pairs, less the balls that are in no pair.
func occupied(team *parallel.Team, c *cover, pairs *pairSet) (*cover, *pairSet) {
	kept, number := &cover{}, make([]int32, len(c.centers))
	var former [][]int32
	for ball, center := range c.centers {
		if simd.Count(pairs.row(ball)) > 0 {
			kept.centers, kept.radii = append(kept.centers, center), append(kept.radii, c.radii[ball])
			former = append(former, []int32{int32(ball)})
			number[ball] = int32(len(former))
		}
	}
	for i, ball := range c.ball {
		if number[ball] > 0 {
			kept.live, kept.ball = append(kept.live, c.live[i]), append(kept.ball, number[ball]-1)
		}
	}
	return kept, pairs.regrouped(team, former)
}
