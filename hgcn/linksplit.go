package hgcn

import (
	"math/rand/v2"
	"slices"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
)

// One edge in so many is held out, as by Kipf and Welling (2016).
const edgesPerValidation, edgesPerTest = 20, 10

// splitLinks returns the present run's split: the user's, with what it lacks, or one that is drawn.
func (t *trainer) splitLinks(seed uint64) (dataset.LinkSplit, error) {
	g, rng := t.data.Graph, rand.New(rand.NewPCG(seed, splitStream))
	var split dataset.LinkSplit
	if given := t.options.LinkSplits; len(given) > 0 {
		split = given[(t.runNumber-1)%len(given)]
	}
	isTaken := map[[2]int32]bool{}
	for _, part := range split.Parts() {
		for _, pair := range slices.Concat(part.Edges, part.Negatives) {
			isTaken[dataset.OrderedPair(pair)] = true
		}
	}
	edges := slices.Clone(split.Train.Edges)
	if len(edges) == 0 {
		edges = slices.DeleteFunc(edgesOf(g), func(edge [2]int32) bool { return isTaken[dataset.OrderedPair(edge)] })
	}
	all := len(edges) + len(split.Validation.Edges) + len(split.Test.Edges)
	if all < 3 {
		return split, fault.Unusablef("predicting links needs 3 edges or more, and the graph has %d", all)
	}

	rng.Shuffle(len(edges), func(i, j int) { edges[i], edges[j] = edges[j], edges[i] })
	holdOut := func(part *dataset.LinkPart, name string, oneIn int) {
		if len(part.Edges) > 0 {
			return
		}
		count := min(max(1, all/oneIn), len(edges))
		part.Edges, edges = edges[:count], edges[count:]
		if len(t.options.LinkSplits) > 0 {
			t.note("the split of links has no " + name + " edges, so each run draws them from the training edges")
		}
	}
	holdOut(&split.Validation, "validation", edgesPerValidation)
	holdOut(&split.Test, "test", edgesPerTest)
	split.Train.Edges = edges
	if len(edges) == 0 {
		return split, fault.Unusablef("the split of links leaves no edge for training")
	}
	err := drawNegatives(rng, g, &split, isTaken)
	return split, err
}

// drawNegatives gives each held-out part that has none as many as it has edges. None is an edge,
// or is taken.
func drawNegatives(rng *rand.Rand, g *csr.Graph, split *dataset.LinkSplit, isTaken map[[2]int32]bool) error {
	nodes := int64(g.NodeCount())
	free := nodes*(nodes-1)/2 - int64(g.EdgeCount())
	for pair := range isTaken {
		if !g.HasEdgeBetween(int64(pair[0]), int64(pair[1])) {
			free--
		}
	}
	lacking := slices.DeleteFunc([]*dataset.LinkPart{&split.Validation, &split.Test},
		func(part *dataset.LinkPart) bool { return len(part.Negatives) > 0 })
	wanted := 0
	for _, part := range lacking {
		wanted += len(part.Edges)
	}
	// Pairs are drawn until one is new, which stays quick while half of them are left.
	if free < 2*int64(wanted) {
		return fault.Unusablef("the graph is too dense for predicting links: only %d pairs are not edges", free)
	}
	for _, part := range lacking {
		part.Negatives = make([][2]int32, 0, len(part.Edges))
		for len(part.Negatives) < len(part.Edges) {
			u, v := drawNonEdge(rng, g)
			if pair := dataset.OrderedPair([2]int32{u, v}); !isTaken[pair] {
				isTaken[pair] = true
				part.Negatives = append(part.Negatives, [2]int32{u, v})
			}
		}
	}
	return nil
}

func edgesOf(g *csr.Graph) [][2]int32 {
	offsets, neighbors := g.Adjacency()
	return adjacency.Graph{Offsets: offsets, Targets: neighbors}.EdgeList()
}

func drawNonEdge(rng *rand.Rand, g *csr.Graph) (u, v int32) {
	n := int32(g.NodeCount())
	for u == v || g.HasEdgeBetween(int64(u), int64(v)) {
		u, v = rng.Int32N(n), rng.Int32N(n)
	}
	return u, v
}
