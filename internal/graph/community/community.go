// Package community finds groups of nodes with more edges among them than chance would give.
//
// It raises modularity by the Louvain method (Blondel, Guillaume, Lambiotte and Lefebvre, "Fast unfolding of
// communities in large networks", 2008), and looks at a node again only when a neighbour has moved (Traag,
// Waltman and van Eck, "From Louvain to Leiden", 2019). The time is nearly linear in the number of edges.
package community

import (
	"context"
	"math/rand/v2"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
)

// Find returns the community of each node. They are numbered from 0, by falling size. None has nodes of two
// components, so a node without edges is alone in its own.
func Find(g adjacency.Graph, seed uint64) (labels []int32) {
	levels := Levels(context.Background(), g, seed)
	return bySize(levels[len(levels)-1])
}

// Levels returns the labels of the nodes in ever coarser partitions, each of which joins groups of the one
// before. The first has every node alone, and the last has the communities of Find, under other numbers.
// If ctx ends, it returns the levels that are done.
func Levels(ctx context.Context, g adjacency.Graph, seed uint64) [][]int32 {
	rng := rand.New(rand.NewPCG(seed, 0))
	levels := [][]int32{adjacency.Identity(g.Vertices())}
	level := weigh(g)
	for {
		groups, count := level.group(ctx, rng)
		if count == len(groups) || ctx.Err() != nil {
			return levels
		}
		labels := make([]int32, g.Vertices())
		for node, label := range levels[len(levels)-1] {
			labels[node] = groups[label]
		}
		levels = append(levels, labels)
		level = level.merge(groups, count)
	}
}

// bySize numbers the labels anew, in place.
func bySize(labels []int32) []int32 {
	sizes := make([]int32, len(labels))
	for _, label := range labels {
		sizes[label]++
	}
	rank := make([]int32, len(labels))
	for place, label := range adjacency.SortByKey(sizes) {
		rank[label] = int32(place)
	}
	for node, label := range labels {
		labels[node] = rank[label]
	}
	return labels
}

// network is a graph whose nodes stand for groups of the first graph's nodes. Its rows are in no order.
type network struct {
	adjacency.Graph
	// weights count the edges between two groups, in the order of Targets.
	weights []int32
	// volumes are the sums of each group's degrees, and total is the sum of those.
	volumes []int64
	total   int64
}

func weigh(g adjacency.Graph) *network {
	n := &network{
		Graph:   g,
		weights: make([]int32, len(g.Targets)),
		volumes: make([]int64, g.Vertices()),
		total:   int64(len(g.Targets)),
	}
	for i := range n.weights {
		n.weights[i] = 1
	}
	for node := range n.volumes {
		n.volumes[node] = int64(g.Degree(int32(node)))
	}
	return n
}

// tally sums weights by group.
type tally struct {
	sums []int32
	// met lists the groups whose sums are not 0.
	met []int32
}

func (t *tally) add(n *network, node int32, groups []int32) {
	for at := n.Offsets[node]; at < n.Offsets[node+1]; at++ {
		group := groups[n.Targets[at]]
		if t.sums[group] == 0 {
			t.met = append(t.met, group)
		}
		t.sums[group] += n.weights[at]
	}
}

func (t *tally) clear() {
	for _, group := range t.met {
		t.sums[group] = 0
	}
	t.met = t.met[:0]
}

// group moves nodes to the groups of their neighbours while that raises modularity.
func (n *network) group(ctx context.Context, rng *rand.Rand) (groups []int32, count int) {
	nodes := n.Vertices()
	groups = adjacency.Identity(nodes)
	volumes := append([]int64(nil), n.volumes...)
	links := tally{sums: make([]int32, nodes)}
	queue := adjacency.Identity(nodes)
	rng.Shuffle(nodes, func(i, j int) { queue[i], queue[j] = queue[j], queue[i] })
	isSettled := make([]bool, nodes)
	for len(queue) > 0 && ctx.Err() == nil {
		node := queue[0]
		queue = queue[1:]
		isSettled[node] = true
		home := groups[node]
		volumes[home] -= n.volumes[node]
		links.add(n, node, groups)
		// Gains are whole numbers, so that rounding cannot move a node back and forth for ever.
		gain := func(group int32) int64 { return int64(links.sums[group])*n.total - volumes[group]*n.volumes[node] }
		best := home
		for _, group := range links.met {
			if gain(group) > gain(best) {
				best = group
			}
		}
		links.clear()
		groups[node] = best
		volumes[best] += n.volumes[node]
		if best == home {
			continue
		}
		for _, neighbor := range n.Neighbors(node) {
			if isSettled[neighbor] && groups[neighbor] != best {
				isSettled[neighbor] = false
				queue = append(queue, neighbor)
			}
		}
	}
	return groups, compact(groups)
}

// compact numbers the groups from 0 without gaps, and counts them.
func compact(groups []int32) (count int) {
	successor := make([]int32, len(groups))
	for node, group := range groups {
		if successor[group] == 0 {
			count++
			successor[group] = int32(count)
		}
		groups[node] = successor[group] - 1
	}
	return count
}

// merge returns the network with a node for each group.
func (n *network) merge(groups []int32, count int) *network {
	members := make([][]int32, count)
	for node, group := range groups {
		members[group] = append(members[group], int32(node))
	}
	merged := &network{volumes: make([]int64, count), total: n.total}
	merged.Offsets = make([]int32, count+1)
	links := tally{sums: make([]int32, count)}
	for group, nodes := range members {
		for _, node := range nodes {
			merged.volumes[group] += n.volumes[node]
			links.add(n, node, groups)
		}
		for _, other := range links.met {
			if int(other) != group {
				merged.Targets = append(merged.Targets, other)
				merged.weights = append(merged.weights, links.sums[other])
			}
		}
		links.clear()
		merged.Offsets[group+1] = int32(len(merged.Targets))
	}
	return merged
}
