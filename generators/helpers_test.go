package generators

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/hyptool/hyptool/csr"
)

// must is for parameters that are known to be good.
func must(g *csr.Graph, err error) *csr.Graph {
	if err != nil {
		panic(err)
	}
	return g
}

func withoutLabels(g *csr.Graph, _ []int32, err error) (*csr.Graph, error) { return g, err }

func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("takes many draws")
	}
}

func seed(n int) Options { return Options{Seed: uint64(n)} }

func neighborsOf(g *csr.Graph, v int) []int32 {
	offsets, neighbors := g.Adjacency()
	return neighbors[offsets[v]:offsets[v+1]]
}

func edgesOf(g *csr.Graph) (edges [][2]int) {
	for u := range g.NodeCount() {
		for _, v := range neighborsOf(g, u) {
			if u < int(v) {
				edges = append(edges, [2]int{u, int(v)})
			}
		}
	}
	return edges
}

// degreesOf returns the degrees in falling order.
func degreesOf(g *csr.Graph) (degrees []float64) {
	for v := range g.NodeCount() {
		degrees = append(degrees, float64(len(neighborsOf(g, v))))
	}
	slices.Sort(degrees)
	slices.Reverse(degrees)
	return degrees
}

// wantBinomial allows 4.5 standard deviations, which chance exceeds once in 150,000 times.
func wantBinomial(t *testing.T, what string, got int, trials, p float64) {
	t.Helper()
	if math.Abs(float64(got)-trials*p) > 4.5*math.Sqrt(trials*p*(1-p)) {
		t.Errorf("%s: %d, want about %.1f", what, got, trials*p)
	}
}

// wantUniform checks that a model gives so many different graphs, all equally often.
func wantUniform(t *testing.T, kinds int, model func(Options) (*csr.Graph, error)) {
	t.Helper()
	const each = 100
	counts := map[string]float64{}
	for i := range each * kinds {
		counts[fmt.Sprint(edgesOf(must(model(seed(i)))))]++
	}
	chiSquared := 0.0
	for _, count := range counts {
		chiSquared += (count - each) * (count - each) / each
	}
	if p := (distuv.ChiSquared{K: float64(kinds - 1)}).Survival(chiSquared); len(counts) != kinds || p < 0.001 || p > 0.999 {
		t.Errorf("%d different graphs, want %d; Pearson's test gives p = %v", len(counts), kinds, p)
	}
}
