package embedding

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sort"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/learning/pointset"
	"github.com/hyptool/hyptool/internal/render/record"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// ScoreOptions say how to score. The zero value scores every node.
type ScoreOptions struct {
	// Sample, if above 0, is the number of nodes to draw by Seed. Each is scored against all others.
	Sample int
	Seed   uint64
	// WholeGraph measures the distortion of Sarkar's construction against the graph, and not against
	// the spanning tree that it followed.
	WholeGraph bool
	// Threads and Progress are those of Options.
	Threads  int
	Progress func(Progress)
}

// Scores say how well an embedding holds its graph.
type Scores struct {
	// MAP and MeanRank are about a node's relatives: all its ancestors in a hierarchy, and else its
	// neighbours. Let cᵢ count the other nodes that are at least as near as the i-th nearest relative.
	// MAP is the mean over nodes of the mean of i/(i + cᵢ), and MeanRank that over pairs of 1 + cᵢ.
	// At best, both are 1.
	MAP      float64 `json:"map"`
	MeanRank float64 `json:"mean_rank"`
	// With r for a connected pair's distance in the embedding over that in the graph, Distortion is
	// the mean of |r/Scale − 1|, at best 0, and WorstDistortion is the largest r over the least, at best 1.
	// Scale makes Distortion least: exactly in a graph of up to 1,000 nodes, and else on a million pairs.
	// If two nodes coincide, WorstDistortion is +Inf, and null in JSON.
	Distortion      float64 `json:"distortion"`
	WorstDistortion float64 `json:"worst_distortion"`
	Scale           float64 `json:"scale"`
	// DistortionAgainst is "graph", or "spanning tree" if that lacks some of the graph's edges.
	DistortionAgainst string `json:"distortion_against" record:"nullzero"`
	ScoredNodes       int    `json:"scored_nodes"`
}

// MarshalJSON writes a score that is not finite as null.
func (s Scores) MarshalJSON() ([]byte, error) { return record.JSON(s) }

// Score takes time in proportion to the size of the graph for each node that it scores.
func (e *Embedding) Score(ctx context.Context, options ScoreOptions) (Scores, error) {
	s := e.newScorer(options)
	defer s.crew.Close()
	scores := Scores{DistortionAgainst: "graph", ScoredNodes: len(s.sources)}
	target := e.graph
	edges := e.treeEdges()
	if e.tree != nil && !options.WholeGraph && len(edges) < e.graph.EdgeCount() {
		tree, err := subgraph(e.graph, edges)
		if err != nil {
			return Scores{}, err
		}
		target = tree
		scores.DistortionAgainst = "spanning tree"
	}
	s.target = peel(target)
	scores.Scale = s.bestScale(ctx)
	total := s.total(ctx, func(w *worker, source int32, t *tally) {
		t.addDistortion(w.row, w.search.from(source), scores.Scale)
		s.rank(w, source, t)
	})
	if ctx.Err() != nil {
		return Scores{}, ctx.Err()
	}
	scores.MAP, scores.MeanRank = total.meanPrecision(), total.meanRank()
	scores.Distortion, scores.WorstDistortion = total.errors/total.pairs, total.most/total.least
	return scores, nil
}

type scorer struct {
	*Embedding
	options ScoreOptions
	sources []int32
	// target is the graph whose distances count, if any do.
	target  *peeled
	rows    *pointset.Rows
	crew    *parallel.Crew
	workers []*worker
}

// worker is one thread's room.
type worker struct {
	read      func(dst []float64, source int32)
	relatives func(node int32) []int32
	search    *search
	// row has the source's distances in the embedding.
	row, limits []float64
	ahead       []int
}

// newScorer's crew must be closed.
func (e *Embedding) newScorer(options ScoreOptions) *scorer {
	s := &scorer{Embedding: e, options: options, crew: parallel.NewCrew(options.Threads)}
	s.rows, s.workers = pointset.NewRows(e.points, parallel.NewTeam(options.Threads)), make([]*worker, s.crew.Size())
	s.sources = adjacency.Identity(e.graph.NodeCount())
	g := adjacencyOf(e.graph)
	related := slices.DeleteFunc(slices.Clone(s.sources), func(node int32) bool {
		return g.Degree(node) == 0 || e.hierarchy != nil && e.hierarchy.Depth[node] == 0
	})
	if 0 < options.Sample && options.Sample <= len(related) {
		s.sources = metric.Sample(options.Seed, len(related), options.Sample)
		for i, at := range s.sources {
			s.sources[i] = related[at]
		}
	}
	return s
}

// each calls visit for the sources, in parallel, with their rows.
func (s *scorer) each(ctx context.Context, sources []int32, visit func(w *worker, i int)) {
	s.crew.Run(len(sources), func(i, member int) {
		if ctx.Err() != nil {
			return
		}
		w := s.workers[member]
		if w == nil {
			w = &worker{read: s.rows.Reader(), relatives: adjacencyOf(s.graph).Neighbors}
			if s.target != nil {
				w.search = s.target.newSearch()
			}
			if s.workers[member], w.row = w, make([]float64, s.graph.NodeCount()); s.hierarchy != nil {
				w.relatives = s.hierarchy.NewWalker().Ancestors
			}
		}
		w.read(w.row, sources[i])
		visit(w, i)
	})
}

// total adds up the sources' tallies in their order.
func (s *scorer) total(ctx context.Context, count func(w *worker, source int32, t *tally)) tally {
	total, done := newTally(), 0
	for sources := range slices.Chunk(s.sources, 128*s.crew.Size()) {
		tallies := slices.Repeat([]tally{newTally()}, len(sources))
		s.each(ctx, sources, func(w *worker, i int) { count(w, sources[i], &tallies[i]) })
		for _, t := range tallies {
			total.add(t)
		}
		if done += len(sources); s.options.Progress != nil && ctx.Err() == nil {
			s.options.Progress(Progress{Stage: "scoring", Done: done, Total: len(s.sources)})
		}
	}
	return total
}

// bestScale minimises Σ|r/scale − 1| = Σ r·|1/scale − 1/r|, so it is the median of r weighted by r.
func (s *scorer) bestScale(ctx context.Context) float64 {
	const pairs, mostSources = 1_000_000, 1000
	sources := metric.Sample(s.options.Seed, len(s.sources), min(mostSources, max(10*pairs/s.graph.NodeCount(), 100)))
	for i, at := range sources {
		sources[i] = s.sources[at]
	}
	lists, stride := make([][]float64, len(sources)), (len(sources)*s.graph.NodeCount()+pairs-1)/pairs
	s.each(ctx, sources, func(w *worker, i int) {
		skip := i % stride
		for node, length := range w.search.from(sources[i]) {
			// The first pair always counts, so that small components leave some.
			if isPair(length) {
				if skip--; skip < 0 || lists[i] == nil {
					lists[i], skip = append(lists[i], w.row[node]/length), skip+stride
				}
			}
		}
	})
	ratios, half := slices.Concat(lists...), 0.0
	slices.Sort(ratios)
	for _, ratio := range ratios {
		half += ratio / 2
	}
	for _, ratio := range ratios {
		if half -= ratio; half <= 0 {
			return cmp.Or(ratio, 1)
		}
	}
	return 1
}

func isPair(length float64) bool { return length > 0 && length <= math.MaxFloat64 }

// rank overwrites the row.
func (s *scorer) rank(w *worker, source int32, t *tally) {
	relatives := w.relatives(source)
	if len(relatives) == 0 {
		return
	}
	w.limits, w.row[source] = w.limits[:0], math.Inf(1)
	for _, relative := range relatives {
		w.limits, w.row[relative] = append(w.limits, w.row[relative]), math.Inf(1)
	}
	slices.Sort(w.limits)
	w.ahead = append(w.ahead[:0], make([]int, len(relatives))...)
	farthest := w.limits[len(w.limits)-1]
	for _, distance := range w.row {
		if distance <= farthest {
			w.ahead[sort.SearchFloat64s(w.limits, distance)]++
		}
	}
	others, precisions := 0, 0.0
	for i, count := range w.ahead {
		others += count
		precisions += float64(i+1) / float64(i+1+others)
		t.ranks += float64(1 + others)
	}
	t.precisions, t.ranked, t.relatives = precisions/float64(len(relatives)), 1, float64(len(relatives))
}

// tally holds sums, each followed by its number of terms.
type tally struct {
	precisions, ranked float64
	ranks, relatives   float64
	errors, pairs      float64
	// least and most are ratios of distances.
	least, most float64
}

func newTally() tally { return tally{least: math.Inf(1)} }

func (t *tally) meanPrecision() float64 { return t.precisions / t.ranked }

func (t *tally) meanRank() float64 { return t.ranks / t.relatives }

func (t *tally) add(other tally) {
	*t = tally{
		t.precisions + other.precisions, t.ranked + other.ranked, t.ranks + other.ranks, t.relatives + other.relatives,
		t.errors + other.errors, t.pairs + other.pairs, min(t.least, other.least), max(t.most, other.most),
	}
}

func (t *tally) addDistortion(embedded, lengths []float64, scale float64) {
	sum, pairs, least, most := 0.0, 0, t.least, t.most
	for node, length := range lengths {
		if !isPair(length) {
			continue
		}
		ratio := embedded[node] / length
		sum, pairs = sum+math.Abs(ratio-scale), pairs+1
		if ratio < least || ratio > most {
			least, most = min(least, ratio), max(most, ratio)
		}
	}
	t.errors, t.pairs, t.least, t.most = sum/scale, float64(pairs), least, most
}
