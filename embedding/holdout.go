package embedding

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/hyptool/hyptool/embedding/internal/hierarchy"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/render/display"
	"github.com/hyptool/hyptool/internal/system/sysmem"
)

// hidden holds the pairs that the method did not see: edges, or a node and an ancestor.
type hidden struct {
	pairs [][2]int32
	// relatives lists them by node, in rising order: at both ends in a graph, and at the child in a hierarchy.
	relatives [][]int32
}

// The streams of a seed's random numbers, beyond those that go by a node's number.
const (
	hidingStream = 1<<40 + iota
	strangerStream
	tieStream
)

func shuffle(pairs [][2]int32, rng *rand.Rand) {
	rng.Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })
}

// holdOut leaves e with only what the method may see.
func (e *Embedding) holdOut(ctx context.Context, options Options) error {
	if e.hierarchy != nil {
		return e.hideAncestors(ctx, options)
	}
	return e.hideEdges(options)
}

// hideEdges takes a share of the edges out of the graph. It spares a random spanning forest, since a
// node that was cut off could be placed anywhere.
func (e *Embedding) hideEdges(options Options) (err error) {
	rng := rand.New(rand.NewPCG(options.Seed, hidingStream))
	edges := e.edges()
	shuffle(edges, rng)
	forest, spare := splitOffForest(e.graph.NodeCount(), edges)
	if len(spare) == 0 {
		return fault.Unusablef("the graph has no cycle, so any edge that was held out would cut it in two: " +
			"leave out Options.Holdout, or embed it as a hierarchy")
	}
	// The forest took the early edges where it could, so the order of the rest is not at random.
	shuffle(spare, rng)
	count := e.countHidden(options.Holdout, len(edges), len(spare), "without cutting the graph")
	e.hide(spare[:count])
	e.graph, err = subgraph(e.graph, append(forest, spare[count:]...))
	return err
}

// splitOffForest keeps each edge in turn for a spanning forest, unless it would close a cycle (Kruskal).
func splitOffForest(nodes int, edges [][2]int32) (forest, rest [][2]int32) {
	leaders := adjacency.Identity(nodes)
	leader := func(node int32) int32 {
		for ; leaders[node] != node; node = leaders[node] {
			leaders[node] = leaders[leaders[node]]
		}
		return node
	}
	for _, edge := range edges {
		a, b := leader(edge[0]), leader(edge[1])
		if a == b {
			rest = append(rest, edge)
		} else {
			leaders[a] = b
			forest = append(forest, edge)
		}
	}
	return forest, rest
}

// hideAncestors takes out a share of all pairs of a node and an ancestor, as Nickel and Kiela (2017) do.
// The hierarchy becomes what the other pairs imply. A node keeps one ancestor and one descendant.
func (e *Embedding) hideAncestors(ctx context.Context, options Options) (err error) {
	if e.graph.Lengths() != nil {
		return fault.Unusablef("pairs cannot be held out of a hierarchy with lengths: leave out one or the other")
	}
	// A pair stands in the closure, in two lists, and twice in the new hierarchy.
	const pairBytes = 32
	limit := min(cmp.Or(options.Memory, sysmem.DefaultLimit())/pairBytes, math.MaxInt32)
	closure, fits := e.hierarchy.Closure(int(limit))
	if !fits {
		return fault.MemoryLimitf("not enough memory: there are more pairs of a node and an ancestor than "+
			"the %s that fit: leave out Options.Holdout", display.Count(limit))
	}
	nodes := e.graph.NodeCount()
	pairs := make([][2]int32, 0, len(closure.Targets))
	for node := range int32(nodes) {
		for _, ancestor := range closure.Neighbors(node) {
			pairs = append(pairs, [2]int32{node, ancestor})
		}
	}
	rng := rand.New(rand.NewPCG(options.Seed, hidingStream))
	shuffle(pairs, rng)
	var kept, spare [][2]int32
	hasAncestor, hasDescendant := make([]bool, nodes), make([]bool, nodes)
	for _, pair := range pairs {
		if hasAncestor[pair[0]] && hasDescendant[pair[1]] {
			spare = append(spare, pair)
		} else {
			kept = append(kept, pair)
			hasAncestor[pair[0]], hasDescendant[pair[1]] = true, true
		}
	}
	if len(spare) == 0 {
		return fault.Unusablef("the hierarchy is too small or too flat to hold out a pair: leave out Options.Holdout")
	}
	shuffle(spare, rng)
	count := e.countHidden(options.Holdout, len(pairs), len(spare), "while each node keeps an ancestor")
	e.hide(spare[:count])
	e.hierarchy, err = hierarchy.New(ctx, nodes, append(kept, spare[count:]...))
	if err != nil {
		return err
	}
	e.graph, err = subgraph(e.graph, e.hierarchy.Rows())
	return err
}

// countHidden turns a share of all pairs into a number of the spare ones.
func (e *Embedding) countHidden(share float64, all, spare int, condition string) int {
	wanted := max(1, int(math.Round(share*float64(all))))
	if wanted > spare {
		e.noticef("only %s of the %s pairs can be held out %s", display.Count(spare), display.Count(all), condition)
	}
	return min(wanted, spare)
}

func (e *Embedding) hide(pairs [][2]int32) {
	e.hidden = &hidden{pairs: slices.Clone(pairs), relatives: make([][]int32, e.graph.NodeCount())}
	lists := e.hidden.relatives
	for _, pair := range pairs {
		lists[pair[0]] = append(lists[pair[0]], pair[1])
		if e.hierarchy == nil {
			lists[pair[1]] = append(lists[pair[1]], pair[0])
		}
	}
	for _, list := range lists {
		slices.Sort(list)
	}
}
