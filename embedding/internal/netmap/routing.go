package netmap

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
)

const (
	// An epoch sends a message for so many nodes. Four times as many routed no better.
	nodesPerMessage = 4
	// routingWeight sets a message against the loss of ranking. More routes better, and predicts links worse.
	routingWeight = 2
	// A message is followed for at most mostHops, and an epoch ends early once it has looked at
	// mostLooks neighbours for each node and arc. So neither long paths nor large hubs cost quadratic time.
	mostHops  = 40
	mostLooks = 16
	// A hop is safe if the farness after it is at most this share of the sum of those before and after.
	safeShare = 0.3
)

// routing is the loss that makes greedy routing succeed. It sends messages between random nodes. Each hops to the
// neighbour that is nearest to its target. Where that is no nearer, it follows a spanning tree instead, until it is
// nearer than it has been. Then every hop that did not clearly gain is mended: the target is drawn to the
// hop's end, and pushed from its start.
type routing struct {
	space space
	graph adjacency.Graph
	rng   *rand.Rand
	parts components
	// In the tree's preorder, each node's subtree takes size places from its own.
	parent, place, size []int32
	depth               []uint32
	search              adjacency.BFS

	hops  []hop
	terms []term
	// one saves allocating a list of one node.
	one [1]int32
}

// hop has the farness of its two ends from the target.
type hop struct {
	from, to      int32
	before, after float64
}

func newRouting(s space, g adjacency.Graph, rng *rand.Rand) *routing {
	n := g.Vertices()
	return &routing{
		space:  s,
		graph:  g,
		rng:    rng,
		parts:  componentsOf(g),
		parent: make([]int32, n),
		place:  make([]int32, n),
		size:   make([]int32, n),
		depth:  make([]uint32, n),
	}
}

// growTree finds shortest paths from the innermost node of each component, along edges that are short in the map.
func (r *routing) growTree() {
	roots := slices.Clone(r.parts.firsts[:len(r.parts.firsts)-1])
	for node, label := range r.parts.labels {
		if r.space.radius(int32(node)) < r.space.radius(roots[label]) {
			roots[label] = int32(node)
		}
	}
	for _, root := range roots {
		r.parent[root] = root
		r.place[root] = 0
	}
	for node := range r.size {
		r.size[node] = 1
	}
	descendants := r.search.Run(r.graph, r.depth, roots...)[len(roots):]
	var above []int32
	for _, node := range slices.Backward(descendants) {
		above = above[:0]
		for _, neighbor := range r.graph.Neighbors(node) {
			if r.depth[neighbor] < r.depth[node] {
				above = append(above, neighbor)
			}
		}
		r.parent[node], _ = r.space.nearest(above, node)
		// For now, the place counts from the parent's.
		r.place[node] = r.size[r.parent[node]]
		r.size[r.parent[node]] += r.size[node]
	}
	for _, node := range descendants {
		r.place[node] += r.place[r.parent[node]]
	}
}

func (r *routing) isAncestor(ancestor, node int32) bool {
	return r.place[ancestor] <= r.place[node] && r.place[node] < r.place[ancestor]+r.size[ancestor]
}

// alongTree returns the next node on the tree's path to the target.
func (r *routing) alongTree(node, target int32) int32 {
	if r.isAncestor(node, target) {
		for _, child := range r.graph.Neighbors(node) {
			if r.parent[child] == node && r.isAncestor(child, target) {
				return child
			}
		}
	}
	return r.parent[node]
}

func (r *routing) farness(node, target int32) float64 {
	r.one[0] = node
	_, far := r.space.nearest(r.one[:], target)
	return far
}

// weigh sends an epoch's messages, and returns their terms.
func (r *routing) weigh() []term {
	r.terms = r.terms[:0]
	n := r.graph.Vertices()
	looks := mostLooks * (n + len(r.graph.Targets))
	for sent := 0; sent*nodesPerMessage < n && looks > 0; sent++ {
		source := r.rng.Int32N(int32(n))
		label := r.parts.labels[source]
		first, end := r.parts.firsts[label], r.parts.firsts[label+1]
		target := first + r.rng.Int32N(end-first)
		looks -= r.send(source, target)
		r.mend(target)
	}
	return r.terms
}

// send notes a message's hops but the last, and returns how many neighbours it looked at.
func (r *routing) send(node, target int32) (looks int) {
	r.hops = r.hops[:0]
	far := r.farness(node, target)
	nearestYet := far
	for node != target && len(r.hops) < mostHops {
		looks += r.graph.Degree(node)
		h := hop{from: node, before: far, after: math.Inf(1)}
		if far <= nearestYet {
			nearestYet = far
			h.to, h.after = r.space.nearest(r.graph.Neighbors(node), target)
		}
		if h.after >= far {
			h.to = r.alongTree(node, target)
			h.after = r.farness(h.to, target)
		}
		if h.to != target {
			r.hops = append(r.hops, h)
		}
		node, far = h.to, h.after
	}
	return looks
}

// mend adds the terms of a message. The more of its hops led away, the less each counts: one hop mended
// would not deliver it.
func (r *routing) mend(target int32) {
	setbacks := 0
	for _, h := range r.hops {
		if h.after >= h.before {
			setbacks++
		}
	}
	weight := routingWeight / float64(max(setbacks, 1))
	for _, h := range r.hops {
		share := h.after / (h.before + h.after)
		if share <= safeShare {
			continue
		}
		// For a hop that leads away this is the derivative of log(1 + after/before). It fades to 0 for a safe one.
		strength := float32(weight * min(share, 0.5*(share-safeShare)/(0.5-safeShare)))
		r.terms = append(r.terms,
			term{u: h.to, v: target, farness: float32(h.after), strength: strength},
			term{u: h.from, v: target, farness: float32(h.before), strength: -strength})
	}
}
