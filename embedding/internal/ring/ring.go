// Package ring orders the nodes of a graph round a circle, so that neighbours lie close.
//
// An edge costs the logarithm of its length, as a long one does in the likelihood of a hyperbolic random graph.
// So a few edges may span the circle if that keeps the others short. The search has three steps:
//
//  1. The trees that hang from the graph are taken off, and each widens the node that it hangs from.
//  2. Communities are laid side by side, and those within them likewise, as in CLOVE (Balogh, Sulyok, Vicsek
//     and Palla). From the coarsest level down, each moves or turns round where that lowers the cost.
//  3. Rounds of annealing cut the circle where the fewest edges hold it, into blocks of ever smaller size, and
//     move or turn those. Unlike communities, these blocks differ from round to round.
//
// A sweep over all blocks takes time linear in the edges, and a round has log n sweeps.
package ring

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/graph/community"
)

const (
	// sweepsPerLevel is how often the communities of a level move.
	sweepsPerLevel = 8
	// firstHeat is the mean of the noise on a move's cost in the first round. It is about what doubling
	// the length of two edges costs.
	firstHeat = 1.3
	// An edge's slack grows by so much with the product of its ends' degrees, over the mean degree.
	slackPerDegree = 0.2
)

// Order returns the nodes as they follow each other round the circle, one component after another. It calls
// afterRound at the end of each of the rounds. If ctx ends, it returns the order as it then stands.
func Order(ctx context.Context, g adjacency.Graph, rounds int, seed uint64, afterRound func()) []int32 {
	trees := peel(g)
	c := newCircle(g, trees, seed)
	c.orderCommunities(ctx, community.Levels(ctx, c.core, seed))
	for round := 0; round < rounds && ctx.Err() == nil; round++ {
		// The last two rounds are cold.
		c.heat = firstHeat * float64(max(rounds-round-2, 0)) / float64(rounds)
		c.anneal(ctx)
		afterRound()
	}
	// Sweeps turn the circle, so the first component may go on at the end of the list.
	start := c.endOfRun(c.component, 0, len(c.order))
	order := make([]int32, 0, g.Vertices())
	for _, node := range slices.Concat(c.order[start:], c.order[:start]) {
		order = trees.unfold(order, trees.core[node])
	}
	return order
}

// circle has the nodes of the core side by side, each as wide as the number of nodes that it stands for.
type circle struct {
	core adjacency.Graph
	// ties are in the order of core.Targets.
	ties      []tie
	component []int32
	width     []float64
	length    float64
	rng       *rand.Rand
	heat      float64

	// order lists the nodes by slot, and slot is its inverse. A slot reaches from its start to the next one's.
	order, slot []int32
	starts      []float64
	// middle is where each node lies.
	middle []float64
	// tension is, for each start, what the edges across it would cost more if a block of the width wedge came in.
	tension []float64
	wedge   float64

	blocks  []block
	blockOf []int32
	tethers []tether
	spare   []int32
}

// tie is an edge, seen from one end. It costs weight × log(length + slack).
type tie struct {
	to            int32
	weight, slack float32
}

func (t tie) cost(length float64) float64 { return float64(t.weight) * log2(length+float64(t.slack)) }

// log2 is a quick logarithm: a parabola in each octave, continuous, and within 0.01 of log₂ x.
func log2(x float64) float64 {
	const fraction, one = 1<<52 - 1, 1023 << 52
	bits := math.Float64bits(x)
	mantissa := math.Float64frombits(bits&fraction | one)
	return float64(int64(bits>>52)) - (1023 + 5.0/3) + mantissa*(2-mantissa*(1.0/3))
}

func newCircle(g adjacency.Graph, trees *forest, seed uint64) *circle {
	n := len(trees.core)
	c := &circle{
		core:    g.Induced(trees.core),
		width:   make([]float64, n),
		length:  float64(g.Vertices()),
		rng:     rand.New(rand.NewPCG(seed, 1)),
		order:   adjacency.Identity(n),
		slot:    make([]int32, n),
		starts:  make([]float64, n+1),
		middle:  make([]float64, n),
		tension: make([]float64, n+1),
		blockOf: make([]int32, n),
	}
	c.component, _ = c.core.Components()
	c.ties = make([]tie, 0, len(c.core.Targets))
	meanDegree := float64(len(g.Targets)) / c.length
	for u, node := range trees.core {
		c.width[u] = float64(trees.size[node])
		for _, v := range c.core.Neighbors(int32(u)) {
			a, b := float64(g.Degree(node)), float64(g.Degree(trees.core[v]))
			// An edge between hubs says little about where they lie.
			c.ties = append(c.ties, tie{
				to:     v,
				weight: float32(math.Sqrt(1/a + 1/b)),
				slack:  float32(1 + slackPerDegree*a*b/meanDegree),
			})
		}
	}
	return c
}

func (c *circle) tiesOf(node int32) []tie { return c.ties[c.core.Offsets[node]:c.core.Offsets[node+1]] }

// orderCommunities takes levels from the finest to the coarsest.
func (c *circle) orderCommunities(ctx context.Context, levels [][]int32) {
	for _, labels := range levels {
		c.sortBy(labels)
	}
	c.sortBy(c.component)
	c.measure()
	for _, labels := range slices.Backward(levels) {
		for range sweepsPerLevel {
			if ctx.Err() != nil {
				return
			}
			c.stretch(c.length / float64(slices.Max(labels)+1))
			c.cut(func(first int) int { return c.endOfRun(labels, first, len(c.order)) })
			c.sweep()
		}
	}
}

// sortBy is stable, and takes linear time.
func (c *circle) sortBy(labels []int32) {
	keys := make([]int32, len(c.order))
	for slot, node := range c.order {
		keys[slot] = labels[node]
	}
	sorted := adjacency.SortByKey(keys)
	for i, slot := range sorted {
		sorted[i] = c.order[slot]
	}
	c.order = sorted
}

// anneal sweeps with blocks of about a quarter of the nodes, then of half as many, and so on down to one.
func (c *circle) anneal(ctx context.Context) {
	nodes := float64(len(c.order))
	for size := nodes / (3 + 3*c.rng.Float64()); size > 0.5 && ctx.Err() == nil; size /= 2 {
		c.stretch(max(size, 1) * c.length / nodes)
		c.cut(func(first int) int { return c.weakestEnd(first, size) })
		c.sweep()
	}
}

// measure works out where the nodes lie from their order.
func (c *circle) measure() {
	for slot, node := range c.order {
		c.slot[node] = int32(slot)
		c.middle[node] = c.starts[slot] + c.width[node]/2
		c.starts[slot+1] = c.starts[slot] + c.width[node]
	}
}

// stretch works out the tension for blocks of a typical width.
func (c *circle) stretch(wedge float64) {
	c.wedge = wedge
	// Each edge notes where its share begins and ends, and a running sum does the rest.
	clear(c.tension)
	for u := range int32(len(c.order)) {
		for _, t := range c.tiesOf(u) {
			if t.to > u {
				break
			}
			direct := math.Abs(c.middle[u] - c.middle[t.to])
			length := min(direct, c.length-direct)
			strain := t.cost(length+wedge) - t.cost(length)
			if length < direct {
				// The edge goes round the other way, across all starts but those between its ends.
				c.tension[0] += strain
				strain = -strain
			}
			c.tension[min(c.slot[u], c.slot[t.to])+1] += strain
			c.tension[max(c.slot[u], c.slot[t.to])+1] -= strain
		}
	}
	for slot := range c.order {
		c.tension[slot+1] += c.tension[slot]
	}
}

// endOfRun returns the first slot after first whose label differs, or else limit.
func (c *circle) endOfRun(labels []int32, first, limit int) int {
	end := first + 1
	for end < limit && labels[c.order[end]] == labels[c.order[first]] {
		end++
	}
	return end
}

// weakestEnd ends a block of roughly that many nodes where the tension is least, and within its component.
func (c *circle) weakestEnd(first int, size float64) int {
	if size <= 1 {
		return first + 1
	}
	size *= 0.6 + 0.8*c.rng.Float64()
	last := c.endOfRun(c.component, first, min(first+int(1.6*size+0.5), len(c.order)))
	weakest := min(first+max(int(0.4*size), 1), last)
	for end := weakest + 1; end <= last; end++ {
		if c.tension[end] < c.tension[weakest] {
			weakest = end
		}
	}
	return weakest
}
