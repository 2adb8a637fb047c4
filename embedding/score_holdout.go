package embedding

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/learning/scores"
	"github.com/hyptool/hyptool/internal/render/record"
)

// HoldoutScores say how well nearness in the embedding finds the pairs that Options.Holdout hid, and how
// well a rule does that needs no embedding.
type HoldoutScores struct {
	Pairs int `json:"pairs"`
	// ROCAUC is the chance that a hidden pair is nearer than a random pair of unrelated nodes.
	ROCAUC float64 `json:"roc_auc"`
	// MAP and MeanRank are those of Scores for a node's hidden relatives. Its known ones are not ranked.
	MAP      float64 `json:"map"`
	MeanRank float64 `json:"mean_rank"`
	// Baseline is "common neighbours", which counts those; or for a hierarchy "closure", which says whether
	// the known pairs imply the hidden one. Its ties are broken at random.
	Baseline         string  `json:"baseline"`
	BaselineROCAUC   float64 `json:"baseline_roc_auc"`
	BaselineMAP      float64 `json:"baseline_map"`
	BaselineMeanRank float64 `json:"baseline_mean_rank"`
}

// MarshalJSON writes a score that is not finite as null.
func (h HoldoutScores) MarshalJSON() ([]byte, error) { return record.JSON(h) }

// scoreHidden changes the scorer's sources. Its result means nothing if ctx ends.
func (s *scorer) scoreHidden(ctx context.Context) *HoldoutScores {
	h := &HoldoutScores{Pairs: len(s.hidden.pairs), Baseline: "common neighbours"}
	if s.hierarchy != nil {
		h.Baseline = "closure"
	}
	nearness, votes := s.ratePairs(ctx, s.hidden.pairs)
	strangerNearness, strangerVotes := s.ratePairs(ctx, s.strangers())
	h.ROCAUC, _ = scores.OfRanking(nearness, strangerNearness)
	h.BaselineROCAUC, _ = scores.OfRanking(votes, strangerVotes)

	withHidden := slices.DeleteFunc(adjacency.Identity(s.graph.NodeCount()), func(node int32) bool {
		return len(s.hidden.relatives[node]) == 0
	})
	s.sources = sampleOf(withHidden, s.options.Sample, s.options.Seed)
	s.truth = nil
	rankHidden := func(w *worker, source int32, t *tally) {
		w.rankAmongOthers(source, s.hidden.relatives[source], w.relatives(source), t)
	}
	ours := s.total(ctx, rankHidden)
	h.MAP, h.MeanRank = ours.meanPrecision(), ours.meanRank()
	baseline := s.total(ctx, func(w *worker, source int32, t *tally) {
		s.fillBaseline(w, source)
		rankHidden(w, source, t)
	})
	h.BaselineMAP, h.BaselineMeanRank = baseline.meanPrecision(), baseline.meanRank()
	return h
}

// strangers draws pairs in which neither node is a relative of the other, known or hidden.
func (s *scorer) strangers() (pairs [][2]int32) {
	// So many leave an error of under 0.001 in the area.
	const draws = 200_000
	rng := rand.New(rand.NewPCG(s.options.Seed, strangerStream))
	known := s.worker(0).relatives
	hasRelative := func(node, other int32) bool {
		_, isHidden := slices.BinarySearch(s.hidden.relatives[node], other)
		return isHidden || slices.Contains(known(node), other)
	}
	nodes := int32(s.graph.NodeCount())
	for range draws {
		a, b := rng.Int32N(nodes), rng.Int32N(nodes)
		// A node and its descendant are a pair of relatives turned round, and just as near.
		if a != b && !hasRelative(a, b) && !hasRelative(b, a) {
			pairs = append(pairs, [2]int32{a, b})
		}
	}
	return pairs
}

// ratePairs returns what the embedding and the baseline say of each pair. More means likelier.
func (s *scorer) ratePairs(ctx context.Context, pairs [][2]int32) (nearness, votes []float32) {
	nearness, votes = make([]float32, len(pairs)), make([]float32, len(pairs))
	s.crew.Run(len(pairs), func(i, member int) {
		if ctx.Err() != nil {
			return
		}
		a, b := pairs[i][0], pairs[i][1]
		nearness[i] = float32(-s.points.Distance(a, b))
		for _, relative := range s.worker(member).relatives(a) {
			isShared := s.hierarchy == nil && s.graph.HasEdgeBetween(int64(relative), int64(b))
			if isShared || relative == b {
				votes[i]++
			}
		}
	})
	return nearness, votes
}

// fillBaseline makes the worker's row that of the baseline: less for more votes, and at random among equals.
func (s *scorer) fillBaseline(w *worker, source int32) {
	rng := rand.New(rand.NewPCG(s.options.Seed, tieStream+uint64(source)))
	for node := range w.row {
		w.row[node] = rng.Float64()
	}
	g := adjacencyOf(s.graph)
	for _, relative := range w.relatives(source) {
		if s.hierarchy != nil {
			w.row[relative]--
			continue
		}
		for _, node := range g.Neighbors(relative) {
			w.row[node]--
		}
	}
}
