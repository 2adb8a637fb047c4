package experiment

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/generators"
	"github.com/hyptool/hyptool/internal/space/metric"
)

// studyFamily makes graphs of about n nodes, one for each value of a parameter.
type studyFamily struct {
	name, varies  string
	values, quick []float64
	generate      func(ctx context.Context, n int, value float64, o generators.Options) (*csr.Graph, error)
}

// givenFamily is that of the user's data sets.
const givenFamily = "data"

// studyFamilies are all sparse, since density alone makes δ small.
var studyFamilies = []studyFamily{
	{"tree", "extra", []float64{0, 0.01, 0.03, 0.1, 0.25, 0.5, 1}, []float64{0, 0.25, 1},
		func(ctx context.Context, n int, extra float64, o generators.Options) (*csr.Graph, error) {
			return generators.RandomTree(ctx, n, int(math.Ceil(extra*float64(n))), o)
		}},
	{"hierarchy", "extra", []float64{0, 0.25, 0.5, 1}, []float64{0.5}, hierarchy},
	{"ba", "attach", []float64{1, 2, 3, 4}, []float64{2},
		func(ctx context.Context, n int, attach float64, o generators.Options) (*csr.Graph, error) {
			return generators.BarabasiAlbert(ctx, n, int(attach), o)
		}},
	{"hrg", "exponent", []float64{2.1, 2.3, 2.5, 2.7}, nil,
		func(ctx context.Context, n int, exponent float64, o generators.Options) (*csr.Graph, error) {
			return generators.HyperbolicRandom(ctx, n, 7, exponent, o)
		}},
	{"nws", "p", []float64{0.01, 0.05, 0.15, 0.5}, []float64{0.15},
		func(ctx context.Context, n int, p float64, o generators.Options) (*csr.Graph, error) {
			return generators.NewmanWattsStrogatz(ctx, n, 4, p, o)
		}},
	// A node has about 5 neighbours in its block, and 1 in the others. One block is a random graph.
	{"sbm", "blocks", []float64{1, 4, 8, 16, 32}, nil,
		func(ctx context.Context, n int, blocks float64, o generators.Options) (*csr.Graph, error) {
			g, _, err := generators.PlantedPartition(ctx, n, int(blocks), min(5*blocks/float64(n), 1), 1/float64(n), o)
			return g, err
		}},
	// A narrow grid has a small δ, and is flat all the same.
	{"grid", "aspect", []float64{0.002, 0.008, 0.03, 0.125, 0.5}, []float64{0.06, 1},
		func(ctx context.Context, n int, aspect float64, o generators.Options) (*csr.Graph, error) {
			rows := max(int(math.Round(math.Sqrt(aspect*float64(n)))), 1)
			return generators.Grid(ctx, rows, n/rows, o)
		}},
}

// hierarchy is a ternary tree with extra×n more edges, each across a random walk of two or
// three steps. Unlike random edges, these keep δ small and can be predicted.
func hierarchy(_ context.Context, n int, extra float64, o generators.Options) (*csr.Graph, error) {
	var edges [][2]int32
	for v := int32(1); int(v) < n; v++ {
		edges = append(edges, [2]int32{(v - 1) / 3, v})
	}
	tree, err := csr.Numbered(n, edges)
	if err != nil {
		return nil, err
	}
	offsets, neighbors := tree.Adjacency()
	rng, taken := rand.New(rand.NewPCG(o.Seed, 0)), map[[2]int32]bool{}
	for float64(len(taken)) < extra*float64(n) {
		from := rng.Int32N(int32(n))
		to := from
		for range 2 + rng.IntN(2) {
			to = neighbors[offsets[to]+rng.Int32N(offsets[to+1]-offsets[to])]
		}
		if from < to && !tree.HasEdgeBetween(int64(from), int64(to)) {
			taken[[2]int32{from, to}], edges = true, append(edges, [2]int32{from, to})
		}
	}
	return csr.Numbered(n, edges)
}

// generateStudy gives a family one seed, so that its trees differ only by their extra edges.
func generateStudy(ctx context.Context, nodes int, quick bool, seed uint64) (all []Data, families []string, err error) {
	for _, f := range studyFamilies {
		values := f.values
		if quick {
			values = f.quick
		}
		for _, value := range values {
			name := fmt.Sprintf("%s %s=%v", f.name, f.varies, value)
			g, err := f.generate(ctx, nodes, value, generators.Options{Seed: jobSeed(seed, f.name)})
			if err != nil {
				return nil, nil, fmt.Errorf("%s: %w", name, err)
			}
			// At a small size, the narrowest grids are all one path.
			if len(all) > 0 && reflect.DeepEqual(g, all[len(all)-1].Nodes.Graph) {
				continue
			}
			all, families = append(all, Data{Name: name, Nodes: withRegions(g, jobSeed(seed, name))}), append(families, f.name)
		}
	}
	return all, families, nil
}

// withRegions labels every graph by one rule, which knows of no geometry. Each class starts
// at a random node, and they take turns to claim the next free node of a breadth-first search.
// A node's features are its class's unit vector plus standard normal noise, so neighbours help.
func withRegions(g *csr.Graph, seed uint64) *dataset.Nodes {
	const classes = 8
	rng := rand.New(rand.NewPCG(seed, 0))
	offsets, neighbors := g.Adjacency()
	data := &dataset.Nodes{Graph: g, Labels: slices.Repeat([]int32{-1}, g.NodeCount()), Features: &dataset.Features{Columns: classes}}
	var queues [][]int32
	for class, start := range metric.Draw(rng, g.NodeCount(), classes) {
		queues, data.Classes = append(queues, []int32{start}), append(data.Classes, strconv.Itoa(class))
	}
	for unlabelled := g.NodeCount(); unlabelled > 0; {
		for class, queue := range queues {
			for len(queue) > 0 && data.Labels[queue[0]] >= 0 {
				queue = queue[1:]
			}
			// A class that is walled in starts anew elsewhere, so that all are equally large.
			for len(queue) == 0 && unlabelled > 0 {
				if start := rng.Int32N(int32(g.NodeCount())); data.Labels[start] < 0 {
					queue = []int32{start}
				}
			}
			if len(queue) > 0 {
				v := queue[0]
				data.Labels[v], unlabelled = int32(class), unlabelled-1
				queues[class] = append(queue[1:], neighbors[offsets[v]:offsets[v+1]]...)
			}
		}
	}
	for _, label := range data.Labels {
		for class := range int32(classes) {
			value := rng.NormFloat64()
			if class == label {
				value++
			}
			// Rounding keeps the folder small, and the same on every processor.
			data.Features.Values = append(data.Features.Values, float32(math.Round(100*value)/100))
		}
	}
	return data
}
