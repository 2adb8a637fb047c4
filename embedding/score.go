package embedding

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/hyptool/hyptool/internal/learning/scores"
	"github.com/hyptool/hyptool/internal/render/record"
	"github.com/hyptool/hyptool/internal/space/metric"
)

// ScoreOptions say how to score. The zero value scores every node.
type ScoreOptions struct {
	// Sample, if above 0, is the number of nodes to draw by Seed. Each is scored against all others.
	// Embedding.DefaultSample gives one that suits the graph.
	Sample int
	Seed   uint64
	// SpanningTree measures Sarkar's construction of a hierarchy against the tree of deepest parents
	// that it followed, for which its bound on the distortion holds.
	SpanningTree bool
	// Threads, Memory and Progress are those of Options.
	Threads  int
	Memory   int64
	Progress func(Progress)
}

// Scores say how well an embedding holds its data. One that has no meaning for it is NaN.
type Scores struct {
	// MAP and MeanRank are about a node's relatives: all its ancestors in a hierarchy, its neighbours
	// in a graph, and the 10 nearest to a point. Let cᵢ count the other nodes that are at least as near
	// as the i-th nearest relative. MAP is the mean over nodes of the mean of i/(i + cᵢ), and MeanRank
	// that over pairs of 1 + cᵢ. At best, both are 1.
	MAP      float64 `json:"map"`
	MeanRank float64 `json:"mean_rank"`
	// Spearman is the rank correlation of connected pairs' distances in the embedding and in the data,
	// which in a hierarchy go along direct parents. It and the greedy scores take all pairs of up to
	// 400 nodes, and else the connected ones of some 160,000.
	Spearman float64 `json:"spearman"`
	// A greedy route goes always to the neighbour that is nearest to its goal, and fails on coming back
	// to a node. GreedySuccess is the share of connected pairs whose route arrives. GreedyStretch is the
	// mean, over those, of its length over that of a shortest path. At best, both are 1.
	GreedySuccess float64 `json:"greedy_success"`
	GreedyStretch float64 `json:"greedy_stretch"`
	// With r for a connected pair's distance in the embedding over that in the data, Distortion is
	// the mean of |r/Scale − 1|, at best 0, and WorstDistortion is the largest r over the least, at best 1.
	// Scale makes Distortion least: exactly in a graph of up to 1,000 nodes, and else on a million pairs.
	// If two nodes coincide, WorstDistortion is +Inf, and null in JSON.
	Distortion      float64 `json:"distortion"`
	WorstDistortion float64 `json:"worst_distortion"`
	Scale           float64 `json:"scale"`
	// DistortionAgainst is "graph", "points" or "distances", or on request "spanning tree".
	DistortionAgainst string `json:"distortion_against" record:"nullzero"`
	ScoredNodes       int    `json:"scored_nodes"`
	// Holdout is nil unless the embedding was just made with Options.Holdout.
	Holdout *HoldoutScores `json:"holdout"`
}

// MarshalJSON writes a score that is not finite as null.
func (s Scores) MarshalJSON() ([]byte, error) { return record.JSON(s) }

func noScores() Scores {
	nan := math.NaN()
	return Scores{
		MAP: nan, MeanRank: nan, Spearman: nan, GreedySuccess: nan, GreedyStretch: nan,
		Distortion: nan, WorstDistortion: nan, Scale: nan,
	}
}

// Score takes time in proportion to the size of the data for each node that it scores.
func (e *Embedding) Score(ctx context.Context, options ScoreOptions) (Scores, error) {
	s := e.newScorer(options)
	defer s.crew.Close()
	result := Scores{DistortionAgainst: e.dataKind(), ScoredNodes: len(s.sources)}
	target := e.graph
	edges := e.treeEdges()
	if e.tree != nil && options.SpanningTree && len(edges) < e.graph.EdgeCount() {
		tree, err := subgraph(e.graph, edges)
		if err != nil {
			return Scores{}, err
		}
		target = tree
		result.DistortionAgainst = "spanning tree"
	}
	s.truth = newYardstick(target, e.data, s.crew, options.Memory)
	result.Scale = s.bestScale(ctx)
	total := s.total(ctx, func(w *worker, source int32, t *tally) {
		t.addDistortion(w.row, w.lengths, result.Scale)
		partners := s.partners(source, w.lengths)
		for _, partner := range partners {
			t.embedded = append(t.embedded, w.row[partner])
			t.lengths = append(t.lengths, w.lengths[partner])
		}
		if e.data == nil {
			w.route(target, source, partners, t)
		}
		s.rank(w, source, t)
	})
	if e.hidden != nil {
		result.Holdout = s.scoreHidden(ctx)
	}
	if ctx.Err() != nil {
		return Scores{}, ctx.Err()
	}
	result.MAP = total.meanPrecision()
	result.MeanRank = total.meanRank()
	result.Spearman = scores.Spearman(total.embedded, total.lengths)
	result.GreedySuccess = total.arrivals / total.routes
	result.GreedyStretch = total.stretches / total.arrivals
	result.Distortion = total.errors / total.pairs
	result.WorstDistortion = total.most / total.least
	return result, nil
}

// partners draws the nodes whose pairs with the source count for the correlation and for routing.
func (s *scorer) partners(source int32, lengths []float64) (partners []int32) {
	// So many leave an error of about 0.001 in a share.
	const sampledPairs = 160_000
	rng := rand.New(rand.NewPCG(s.options.Seed, uint64(source)+1))
	for _, node := range metric.Draw(rng, len(lengths), (sampledPairs+len(s.sources)-1)/len(s.sources)) {
		if node != source && !math.IsInf(lengths[node], 1) {
			partners = append(partners, node)
		}
	}
	return partners
}
