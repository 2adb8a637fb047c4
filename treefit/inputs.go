package treefit

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/graph"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/space/graphmetric"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/treefit/internal/shape"
)

// piece is data that gets one tree: all the points, or a component of a graph.
type piece struct {
	space metric.Space
	// network is nil unless it is of a graph.
	network *graphmetric.Network
}

// core is what remains of a piece without the trees that hang on it. Those can be kept as they are,
// and each of their nodes then shares the errors of the one that its tree hangs on.
type core struct {
	piece
	// members has the piece's number for each point of the core, and mass the nodes that it stands for.
	members []int32
	mass    []float64
	// hanging has the piece's points, and the branches of those trees.
	hanging shape.Tree
}

func wholeCore(p piece) core {
	n := p.space.Len()
	return core{piece: p, members: adjacency.Identity(n), mass: slices.Repeat([]float64{1}, n), hanging: shape.New(n)}
}

// restore returns the piece's tree, given that of the core.
func (c core) restore(t shape.Tree) shape.Tree {
	whole := c.hanging
	whole.Parents = slices.Clone(whole.Parents)
	whole.Lengths = slices.Clone(whole.Lengths)
	whole.Include(t.Simplified(), c.members)
	return whole
}

// peel takes leaves off a graph until it has none, and hangs each on its neighbour. Of a tree,
// only its centre is left. mass counts the nodes at and below each node.
func peel(g graphmetric.Network) (hanging shape.Tree, mass []float64) {
	hanging = shape.New(g.Vertices())
	mass = slices.Repeat([]float64{1}, g.Vertices())
	degrees := make([]int, g.Vertices())
	var leaves []int32
	for v := range int32(g.Vertices()) {
		degrees[v] = g.Degree(v)
		if degrees[v] == 1 {
			leaves = append(leaves, v)
		}
	}
	for head := 0; head < len(leaves); head++ {
		leaf := leaves[head]
		for i, v := range g.Neighbors(leaf) {
			if hanging.Parents[v] != shape.None {
				continue
			}
			hanging.Hang(leaf, v, lengthAt(g, leaf, i))
			mass[v] += mass[leaf]
			degrees[v]--
			if degrees[v] == 1 {
				leaves = append(leaves, v)
			}
		}
	}
	return hanging, mass
}

// earlierTwins counts for each node those before it, from the top down, that are at distance 0 from it.
func earlierTwins(forest shape.Tree) []int32 {
	twins := make([]int32, len(forest.Parents))
	// A place goes by the highest node in it.
	places := adjacency.Identity(len(twins))
	occupants := make([]int32, len(twins))
	for _, v := range forest.TopDown() {
		if parent := forest.Parents[v]; parent != shape.None && forest.Lengths[v] == 0 {
			places[v] = places[parent]
		}
		twins[v] = occupants[places[v]]
		occupants[places[v]]++
	}
	return twins
}

// lengthAt returns the length of the edge from v to its neighbour at that position.
func lengthAt(g graphmetric.Network, v int32, position int) float64 {
	if g.Lengths == nil {
		return 1
	}
	return g.Lengths[int(g.Offsets[v])+position]
}

// components returns the vertices of each, in no order.
func components(g adjacency.Graph) (all [][]int32) {
	isSeen := make([]bool, g.Vertices())
	queue := make([]int32, 0, g.Vertices())
	for root := range int32(g.Vertices()) {
		if isSeen[root] {
			continue
		}
		first := len(queue)
		queue = append(queue, root)
		isSeen[root] = true
		for head := first; head < len(queue); head++ {
			for _, w := range g.Neighbors(queue[head]) {
				if !isSeen[w] {
					queue = append(queue, w)
					isSeen[w] = true
				}
			}
		}
		all = append(all, queue[first:])
	}
	return all
}

func (f *fitting) pieceOf(g graphmetric.Network) piece {
	// The tables of distances need the rest.
	const shareForSweeps = 4
	return piece{space: g.Space(f.Memory / shareForSweeps), network: &g}
}

// coreOf takes a component that is no tree.
func (f *fitting) coreOf(p piece) core {
	c := wholeCore(p)
	hanging, mass := peel(*p.network)
	members := slices.DeleteFunc(slices.Clone(c.members), func(v int32) bool { return hanging.Parents[v] != shape.None })
	if len(members) == len(c.members) {
		return c
	}
	c = core{piece: f.pieceOf(p.network.Part(members)), members: members, hanging: hanging}
	for _, v := range members {
		c.mass = append(c.mass, mass[v])
	}
	return c
}

func (f *fitting) ofGraph(ctx context.Context, given graph.Undirected, g graphmetric.Network) (*Result, error) {
	// The graph is held as given, as a component and as its core.
	f.Memory -= 3 * (g.Bytes() + 8*int64(len(g.Lengths)))
	forest, _ := peel(g)
	twins := earlierTwins(forest)
	all := components(g.Graph)
	var total outcome
	largestCore := 0
	var cyclic [][]int32
	for _, members := range all {
		arcs, together := 0, int64(0)
		for _, v := range members {
			arcs += g.Degree(v)
			together += int64(twins[v])
		}
		if arcs/2 < len(members) {
			total.add(exactOutcome(len(members), together))
		} else {
			cyclic = append(cyclic, members)
		}
	}
	// A time limit should not find the largest component waiting.
	slices.SortStableFunc(cyclic, func(a, b []int32) int { return len(b) - len(a) })
	for _, members := range cyclic {
		slices.Sort(members)
		p := f.pieceOf(g.Part(members))
		c := f.coreOf(p)
		largestCore = max(largestCore, len(c.members))
		tree, found, err := f.fit(ctx, p, c)
		if err != nil {
			return nil, err
		}
		for _, v := range members {
			forest.Hang(v, shape.None, 0)
		}
		forest.Include(tree, members)
		total.add(found)
	}
	r := f.result(newTree(forest, g.IDs, f.Name), len(all), total)
	f.settleDeltaOfGraph(ctx, r, given, g.Lengths != nil, largestCore)
	return f.finish(ctx, r)
}

func (f *fitting) ofSpace(ctx context.Context, space metric.Space) (*Result, error) {
	p := piece{space: space}
	tree, found, err := f.fit(ctx, p, wholeCore(p))
	if err != nil {
		return nil, err
	}
	r := f.result(newTree(tree, nil, f.Name), 1, found)
	f.settleDeltaOfSpace(ctx, r, space)
	return f.finish(ctx, r)
}
