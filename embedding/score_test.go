package embedding

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/internal/learning/pointset"
)

// bruteScores follows the definitions, pair by pair.
func bruteScores(e *Embedding, isRelative func(a, b int) bool, paths [][]float64) (s Scores) {
	var ranked, relatives float64
	var ratios []float64
	for a := range paths {
		var near, others []float64
		for b, length := range paths[a] {
			if a == b {
				continue
			}
			distance := e.Distance(int64(a), int64(b))
			if isRelative(a, b) {
				near = append(near, distance)
			} else {
				others = append(others, distance)
			}
			if !math.IsInf(length, 1) {
				ratios = append(ratios, distance/length)
			}
		}
		slices.Sort(near)
		for i, limit := range near {
			ahead := len(slices.DeleteFunc(slices.Clone(others), func(d float64) bool { return d > limit }))
			s.MAP += float64(i+1) / float64(i+1+ahead) / float64(len(near))
			s.MeanRank += float64(1 + ahead)
		}
		ranked, relatives = ranked+float64(min(len(near), 1)), relatives+float64(len(near))
	}
	s.MAP, s.MeanRank, s.Distortion, s.WorstDistortion = s.MAP/ranked, s.MeanRank/relatives, math.Inf(1), slices.Max(ratios)/slices.Min(ratios)
	for _, scale := range ratios {
		var sum float64
		for _, ratio := range ratios {
			sum += math.Abs(ratio/scale - 1)
		}
		s.Distortion = min(s.Distortion, sum/float64(len(ratios)))
	}
	return s
}

func checkScores(t *testing.T, e *Embedding, options Options, isRelative func(a, b int) bool) {
	t.Helper()
	got := must(e.Score(t.Context(), ScoreOptions{}))(t)
	want := bruteScores(e, isRelative, allPaths(e.graph.NodeCount(), e.graph.Weight))
	misses := []float64{got.Distortion - want.Distortion, got.WorstDistortion/want.WorstDistortion - 1}
	// Sarkar's symmetry leaves ties, which rounding decides.
	if options.Method != "sarkar" {
		misses = append(misses, got.MAP-want.MAP, got.MeanRank-want.MeanRank)
	}
	if slices.ContainsFunc(misses, func(miss float64) bool { return !(math.Abs(miss) < 1e-8) }) || got.ScoredNodes != e.graph.NodeCount() {
		t.Errorf("%+v scores %+v, not %+v", options, got, want)
	}
}

func TestScoresAgainstBruteForce(t *testing.T) {
	for seed := range uint64(6) {
		rng := rand.New(rand.NewPCG(seed, 1))
		nodes := 5 + rng.IntN(25)
		rows := randomRows(rng, nodes, rng.IntN(12))
		g := must(csr.Numbered(nodes, rows))(t)
		if seed%2 == 1 {
			g = withLengths(t, rng, nodes, rows)
		}
		upwards := allPaths(nodes, func(a, b int64) (float64, bool) { return 1, slices.Contains(rows, [2]int32{int32(a), int32(b)}) })
		for _, options := range everyKind(true) {
			e := must(EmbedHierarchy(t.Context(), g, rows, options))(t)
			checkScores(t, e, options, func(a, b int) bool { return !math.IsInf(upwards[a][b], 1) })
		}
		for _, options := range everyKind(false) {
			e := must(Embed(t.Context(), g, options))(t)
			checkScores(t, e, options, func(a, b int) bool { return g.HasEdgeBetween(int64(a), int64(b)) })
		}
	}
}

func TestTiesCountAgainstAnEmbedding(t *testing.T) {
	e := embedRows(t, 4, [][2]int32{{1, 0}, {2, 0}, {3, 0}}, Options{})
	e.points = pointset.New(pointset.HTiling, 4, 2)
	if s := scoreAll(t, e); s.MAP != 1.0/3 || s.MeanRank != 3 || s.Distortion != 1 {
		t.Errorf("points that coincide score %+v", s)
	}
}

func TestSampledScores(t *testing.T) {
	e := embedMammals(t, "direct", Options{Method: "rsgd", Epochs: 10, BurnIn: 1, Negatives: 10})
	all := scoreAll(t, e)
	one := must(e.Score(t.Context(), ScoreOptions{Sample: 400, Seed: 3, Threads: 1}))(t)
	many := must(e.Score(t.Context(), ScoreOptions{Sample: 400, Seed: 3, Threads: 3}))(t)
	if one != many || one.ScoredNodes != 400 || one == all || math.Abs(one.MAP-all.MAP) > 0.03 || math.Abs(one.Distortion-all.Distortion) > 0.01 {
		t.Errorf("samples score %+v and %+v, and all nodes %+v", one, many, all)
	}
	if s := must(e.Score(t.Context(), ScoreOptions{Sample: 5000}))(t); s != all {
		t.Errorf("a sample of more than all scores %+v", s)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := e.Score(ctx, ScoreOptions{}); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}
