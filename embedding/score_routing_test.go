package embedding

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/internal/learning/pointset"
	"github.com/hyptool/hyptool/internal/system/parallel"
	"github.com/hyptool/hyptool/internal/testkit/graphtest"
)

// bruteRoute walks one greedy route, and returns its length or +Inf.
func bruteRoute(e *Embedding, at, goal int64) (length float64) {
	g := adjacencyOf(e.graph)
	for seen := map[int64]bool{}; at != goal; {
		if seen[at] {
			return math.Inf(1)
		}
		seen[at] = true
		next := int64(-1)
		for _, neighbor := range g.Neighbors(int32(at)) {
			if next < 0 || e.Distance(int64(neighbor), goal) < e.Distance(next, goal) {
				next = int64(neighbor)
			}
		}
		step, _ := e.graph.Weight(at, next)
		length += step
		at = next
	}
	return length
}

// bruteRanks counts, for each value, the smaller ones and half of the equal ones.
func bruteRanks(values []float64) []float64 {
	ranks := make([]float64, len(values))
	for i, value := range values {
		for _, other := range values {
			if math.Abs(other-value) < 1e-12 {
				ranks[i] += 0.5
			} else if other < value {
				ranks[i]++
			}
		}
	}
	return ranks
}

// scattered has the nodes at random, where many routes fail.
func scattered(g *csr.Graph, rng *rand.Rand) *Embedding {
	e := &Embedding{method: "rsgd", graph: g, points: pointset.New(pointset.HTiling, g.NodeCount(), 2)}
	pointset.Scatter(e.points, rng, 3)
	return e
}

func TestRoutingAndCorrelationAgainstBruteForce(t *testing.T) {
	for seed := range uint64(12) {
		rng := rand.New(rand.NewPCG(seed, 11))
		nodes := 8 + rng.IntN(25)
		rows := randomRows(rng, nodes, rng.IntN(30))
		g := must(csr.Numbered(nodes, rows))(t)
		if seed%2 == 1 {
			g = withLengths(t, rng, nodes, rows)
		}
		e := scattered(g, rng)
		var embedded, lengths, stretches []float64
		for a, row := range allPaths(nodes, g.Weight) {
			for b, length := range row {
				if a == b || math.IsInf(length, 1) {
					continue
				}
				embedded, lengths = append(embedded, e.Distance(int64(a), int64(b))), append(lengths, length)
				if route := bruteRoute(e, int64(a), int64(b)); !math.IsInf(route, 1) {
					stretches = append(stretches, route/length)
				}
			}
		}
		got := scoreAll(t, e)
		success, stretch := float64(len(stretches))/float64(len(lengths)), stat.Mean(stretches, nil)
		if got.GreedySuccess != success || !(math.Abs(got.GreedyStretch-stretch) < 1e-12) {
			t.Errorf("seed %d scores %+v, not %v and %v", seed, got, success, stretch)
		}
		// A pair's two directions may round apart, which moves each of their ranks by a half.
		if want := stat.Correlation(bruteRanks(embedded), bruteRanks(lengths), nil); !(math.Abs(got.Spearman-want) < 1e-3) {
			t.Errorf("seed %d has the correlation %v, not %v", seed, got.Spearman, want)
		}
	}
}

func TestSweepsGiveTheRowsOfSearches(t *testing.T) {
	rng := rand.New(rand.NewPCG(12, 12))
	const nodes = 700
	edges := graphtest.Grid(10, 10)
	for node := int32(100); node < nodes; node++ {
		edges = append(edges, [2]int32{node, rng.Int32N(node)}, [2]int32{node - node%4, rng.Int32N(100)})
	}
	g := must(csr.Numbered(nodes, edges))(t)
	crew := parallel.NewCrew(2)
	defer crew.Close()
	swept, plain := newYardstick(g, nil, crew, 0), newYardstick(g, nil, crew, 1)
	if swept.sweeper == nil || plain.sweeper != nil {
		t.Fatal("the limit on memory does not choose the way")
	}
	sources := make([]int32, nodes)
	for i := range sources {
		sources[i] = rng.Int32N(nodes)
	}
	rows := make([][]float64, nodes)
	plain.each(t.Context(), sources, func(i, _ int, row []float64) { rows[i] = slices.Clone(row) })
	swept.each(t.Context(), sources, func(i, _ int, row []float64) {
		if !slices.Equal(row, rows[i]) {
			t.Errorf("the rows of node %d differ", sources[i])
		}
	})
}
