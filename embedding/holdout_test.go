package embedding

import (
	"bytes"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/internal/testkit/graphtest"
)

// bruteArea sets every hidden pair against every pair of strangers.
func bruteArea(e *Embedding, areRelated func(a, b int) bool, rate func(a, b int) float64) float64 {
	var wins, trials float64
	for a := range e.graph.NodeCount() {
		for b := range e.graph.NodeCount() {
			if a == b || areRelated(a, b) || areRelated(b, a) {
				continue
			}
			stranger := rate(a, b)
			for _, pair := range e.hidden.pairs {
				switch held := rate(int(pair[0]), int(pair[1])); {
				case held > stranger:
					wins++
				case held == stranger:
					wins += 0.5
				}
				trials++
			}
		}
	}
	return wins / trials
}

func bruteHiddenRank(e *Embedding, areRelated func(a, b int) bool) float64 {
	var ranks, count float64
	for a, relatives := range e.hidden.relatives {
		for _, relative := range relatives {
			count++
			ranks++
			for b := range e.graph.NodeCount() {
				if a != b && !areRelated(a, b) && e.Distance(int64(a), int64(b)) <= e.Distance(int64(a), int64(relative)) {
					ranks++
				}
			}
		}
	}
	return ranks / count
}

func checkHoldout(t *testing.T, e *Embedding, areRelated func(a, b int) bool, votes func(a, b int) float64) {
	t.Helper()
	got := scoreAll(t, e).Holdout
	area := bruteArea(e, areRelated, func(a, b int) float64 { return -e.Distance(int64(a), int64(b)) })
	baseline, rank := bruteArea(e, areRelated, votes), bruteHiddenRank(e, areRelated)
	// The strangers are a sample.
	if !(math.Abs(got.ROCAUC-area) < 0.004 && math.Abs(got.BaselineROCAUC-baseline) < 0.004 && got.MeanRank == rank) {
		t.Errorf("it scores %+v, not %v, %v and %v", got, area, baseline, rank)
	}
}

var quickDescent = Options{Method: "rsgd", Epochs: 10, BurnIn: 1, Negatives: 5}

func TestHoldingOutEdges(t *testing.T) {
	const nodes = 40
	g := must(csr.Numbered(nodes, randomRows(rand.New(rand.NewPCG(13, 13)), nodes, 120)))(t)
	options := quickDescent
	options.Holdout = 0.2
	e := must(Embed(t.Context(), g, options))(t)
	if held := len(e.hidden.pairs); held != int(math.Round(0.2*float64(g.EdgeCount()))) || held+e.graph.EdgeCount() != g.EdgeCount() {
		t.Errorf("%d and %d of %d edges", held, e.graph.EdgeCount(), g.EdgeCount())
	}
	paths := allPaths(nodes, e.graph.Weight)
	for _, pair := range e.hidden.pairs {
		if length := paths[pair[0]][pair[1]]; length == 1 || math.IsInf(length, 1) {
			t.Errorf("the ends of the hidden edge %v are %v apart", pair, length)
		}
	}
	checkHoldout(t, e, func(a, b int) bool { return g.HasEdgeBetween(int64(a), int64(b)) }, func(a, b int) (common float64) {
		for via := range nodes {
			if paths[a][via] == 1 && paths[via][b] == 1 {
				common++
			}
		}
		return common
	})
	// Nothing of the hidden edges reaches the method.
	if !bytes.Equal(stored(t, e), stored(t, must(Embed(t.Context(), e.graph, quickDescent))(t))) {
		t.Error("the embedding is not that of the remaining edges")
	}
}

func TestHoldingOutAncestors(t *testing.T) {
	const nodes = 40
	rows := randomRows(rand.New(rand.NewPCG(14, 14)), nodes, 10)
	upwards := func(rows [][2]int32) [][]float64 {
		return allPaths(nodes, func(a, b int64) (float64, bool) { return 1, slices.Contains(rows, [2]int32{int32(a), int32(b)}) })
	}
	options := quickDescent
	options.Holdout = 0.3
	e := embedRows(t, nodes, rows, options)
	all, known := upwards(rows), upwards(e.edges())
	isAncestor := func(a, b int) bool { return !math.IsInf(all[a][b], 1) }
	for a := range nodes {
		for b := range nodes {
			isHidden, isImplied := slices.Contains(e.hidden.relatives[a], int32(b)), !math.IsInf(known[a][b], 1)
			if isAncestor(a, b) != (isHidden || isImplied) || isHidden && known[a][b] == 1 {
				t.Errorf("%d and %d: hidden %v, %v steps apart", a, b, isHidden, known[a][b])
			}
		}
	}
	checkHoldout(t, e, isAncestor, func(a, b int) float64 { return min(1, nodes/known[a][b]) })
}

// In two cliques that a path joins, a hidden edge has the most common neighbours.
func TestTheBaselineRanksByCommonNeighbours(t *testing.T) {
	edges := [][2]int32{{0, 20}, {20, 10}}
	for a := range int32(10) {
		for b := range a {
			edges = append(edges, [2]int32{a, b}, [2]int32{10 + a, 10 + b})
		}
	}
	options := quickDescent
	options.Holdout = 0.05
	if h := scoreAll(t, must(Embed(t.Context(), must(csr.Numbered(21, edges))(t), options))(t)).Holdout; h.BaselineMAP != 1 || h.BaselineMeanRank != 1 || h.BaselineROCAUC != 1 {
		t.Errorf("it scores %+v", h)
	}
}

func TestWhatCannotBeHeldOut(t *testing.T) {
	options := quickDescent
	options.Holdout = 0.5
	e := must(Embed(t.Context(), must(csr.Numbered(10, graphtest.Cycle(10)))(t), options))(t)
	if len(e.hidden.pairs) != 1 || !strings.Contains(strings.Join(e.Notices, ""), "only 1 of the 10") {
		t.Errorf("%v are hidden, with the notices %q", e.hidden.pairs, e.Notices)
	}
	star := [][2]int32{{1, 0}, {2, 0}, {3, 0}}
	_, errGraph := Embed(t.Context(), must(csr.Numbered(4, star))(t), options)
	_, errHierarchy := EmbedHierarchy(t.Context(), must(csr.Numbered(4, star))(t), star, options)
	for _, err := range []error{errGraph, errHierarchy, Options{Holdout: 1}.Validate(false), Options{Holdout: math.NaN()}.Validate(false)} {
		if !errors.Is(err, ErrUnusable) {
			t.Error(err)
		}
	}
}
