package ring

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/testkit/graphtest"
)

func shuffled(g adjacency.Graph, rng *rand.Rand) adjacency.Graph {
	nodes := adjacency.Identity(g.Vertices())
	rng.Shuffle(len(nodes), func(i, j int) { nodes[i], nodes[j] = nodes[j], nodes[i] })
	return g.Induced(nodes)
}

// longestEdge counts the steps round the circle.
func longestEdge(g adjacency.Graph, order []int32) (longest int32) {
	for _, edge := range g.Induced(order).EdgeList() {
		steps := edge[1] - edge[0]
		longest = max(longest, min(steps, int32(len(order))-steps))
	}
	return longest
}

func TestFindsTheBestOrderWhereItIsKnown(t *testing.T) {
	const nodes = 300
	var band graphtest.Edges
	for node := range nodes {
		for step := 1; step <= 3; step++ {
			band.Add(node, (node+step)%nodes)
		}
	}
	for _, c := range []struct {
		name    string
		edges   graphtest.Edges
		longest int32
	}{
		{name: "path", edges: graphtest.Grid(1, nodes), longest: 1},
		{name: "cycle", edges: graphtest.Cycle(nodes), longest: 1},
		{name: "band", edges: band, longest: 3},
	} {
		for seed := range uint64(3) {
			g := shuffled(c.edges.Graph(), rand.New(rand.NewPCG(seed, 0)))
			if got := longestEdge(g, Order(t.Context(), g, 20, seed, func() {})); got != c.longest {
				t.Errorf("%s, seed %d: an edge spans %d steps", c.name, seed, got)
			}
		}
	}
}

func TestListsEveryNodeOnceAndKeepsComponentsTogether(t *testing.T) {
	stopped, stop := context.WithCancel(t.Context())
	stop()
	for c := range graphtest.Cases(60, 80) {
		// Losing edges leaves several components, trees and single nodes.
		edges := slices.DeleteFunc(c.Graph.EdgeList(), func([2]int32) bool { return c.Rand.IntN(3) == 0 })
		g := graphtest.Edges(edges).On(c.Graph.Vertices())
		labels, count := g.Components()
		for _, ctx := range []context.Context{t.Context(), stopped} {
			order := Order(ctx, g, 5, 1, func() {})
			if !slices.Equal(slices.Sorted(slices.Values(order)), adjacency.Identity(g.Vertices())) {
				t.Fatalf("seed %d: the order is %v", c.Seed, order)
			}
			runs := slices.CompactFunc(order, func(a, b int32) bool { return labels[a] == labels[b] })
			if len(runs) != count {
				t.Fatalf("seed %d: %d components lie in %d runs", c.Seed, count, len(runs))
			}
		}
	}
}

func TestTensionSumsTheEdgesAcrossEachStart(t *testing.T) {
	const wedge = 2.5
	for trial := range graphtest.Cases(20, 40) {
		c := newCircle(trial.Graph, peel(trial.Graph), 1)
		c.measure()
		c.stretch(wedge)
		for slot, start := range c.starts {
			var want float64
			for u := range int32(len(c.order)) {
				for _, tie := range c.tiesOf(u) {
					low, high := c.middle[u], c.middle[tie.to]
					goesRound := high-low > c.length/2
					if low < high && (low < start && start < high) != goesRound {
						length := min(high-low, c.length-high+low)
						want += tie.cost(length+wedge) - tie.cost(length)
					}
				}
			}
			if math.Abs(c.tension[slot]-want) > 1e-9 {
				t.Fatalf("seed %d, slot %d: %v, want %v", trial.Seed, slot, c.tension[slot], want)
			}
		}
	}
}

func TestQuickLogarithm(t *testing.T) {
	for x := 0.5; x < 1e10; x *= 1.037 {
		if math.Abs(log2(x)-math.Log2(x)) > 0.01 {
			t.Fatalf("log2(%v) = %v", x, log2(x))
		}
	}
}
