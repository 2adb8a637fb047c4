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
	// Embedding.DefaultSample gives one that suits the graph.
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
	scores.MAP = total.meanPrecision()
	scores.MeanRank = total.meanRank()
	scores.Distortion = total.errors / total.pairs
	scores.WorstDistortion = total.most / total.least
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
	row []float64
	// limits are its relatives' distances in rising order, and ahead counts the other nodes
	// between each of those and the one before.
	limits []float64
	ahead  []int
}

// newScorer's crew must be closed.
func (e *Embedding) newScorer(options ScoreOptions) *scorer {
	s := &scorer{Embedding: e, options: options, crew: parallel.NewCrew(options.Threads)}
	s.rows = pointset.NewRows(e.points, parallel.NewTeam(options.Threads))
	s.workers = make([]*worker, s.crew.Size())
	s.sources = adjacency.Identity(e.graph.NodeCount())
	g := adjacencyOf(e.graph)
	// A sample is drawn from the nodes that have relatives to rank.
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

func (s *scorer) newWorker() *worker {
	w := &worker{read: s.rows.Reader(), row: make([]float64, s.graph.NodeCount())}
	rows := adjacencyOf(s.graph)
	w.relatives = rows.Neighbors
	if s.hierarchy != nil {
		w.relatives = s.hierarchy.NewWalker().Ancestors
	}
	if s.target != nil {
		w.search = s.target.newSearch()
	}
	return w
}

// each calls visit for the sources, in parallel, with their rows.
func (s *scorer) each(ctx context.Context, sources []int32, visit func(w *worker, i int)) {
	s.crew.Run(len(sources), func(i, member int) {
		if ctx.Err() != nil {
			return
		}
		if s.workers[member] == nil {
			s.workers[member] = s.newWorker()
		}
		w := s.workers[member]
		w.read(w.row, sources[i])
		visit(w, i)
	})
}

// total adds up the sources' tallies in their order.
func (s *scorer) total(ctx context.Context, count func(w *worker, source int32, t *tally)) tally {
	// Progress is told after so many sources for each thread.
	const batch = 128
	total := newTally()
	done := 0
	for sources := range slices.Chunk(s.sources, batch*s.crew.Size()) {
		tallies := slices.Repeat([]tally{newTally()}, len(sources))
		s.each(ctx, sources, func(w *worker, i int) { count(w, sources[i], &tallies[i]) })
		for _, t := range tallies {
			total.add(t)
		}
		done += len(sources)
		if s.options.Progress != nil && ctx.Err() == nil {
			s.options.Progress(Progress{Stage: "scoring", Done: done, Total: len(s.sources)})
		}
	}
	return total
}

// bestScale minimises Σ|r/scale − 1| = Σ r·|1/scale − 1/r|, so it is the median of r weighted by r.
func (s *scorer) bestScale(ctx context.Context) float64 {
	ratios := s.sampleRatios(ctx)
	slices.Sort(ratios)
	var half float64
	for _, ratio := range ratios {
		half += ratio / 2
	}
	for _, ratio := range ratios {
		half -= ratio
		if half <= 0 {
			return cmp.Or(ratio, 1)
		}
	}
	return 1
}

// sampleRatios returns r for about a million pairs: all of a graph of up to 1,000 nodes, and else every
// so many in the rows of some sources.
func (s *scorer) sampleRatios(ctx context.Context) []float64 {
	const pairs, leastSources, mostSources = 1_000_000, 100, 1000
	nodes := s.graph.NodeCount()
	sources := metric.Sample(s.options.Seed, len(s.sources), min(mostSources, max(10*pairs/nodes, leastSources)))
	for i, at := range sources {
		sources[i] = s.sources[at]
	}
	stride := (len(sources)*nodes + pairs - 1) / pairs
	lists := make([][]float64, len(sources))
	s.each(ctx, sources, func(w *worker, i int) {
		skip := i % stride
		for node, length := range w.search.from(sources[i]) {
			if !isPair(length) {
				continue
			}
			skip--
			// The first pair always counts, so that small components leave some.
			if skip < 0 || lists[i] == nil {
				lists[i] = append(lists[i], w.row[node]/length)
				skip += stride
			}
		}
	})
	return slices.Concat(lists...)
}

// isPair reports whether a distance in the graph can be divided by: that of two connected nodes apart.
func isPair(length float64) bool { return length > 0 && length <= math.MaxFloat64 }

// rank tallies the ranks of the source's relatives. It overwrites the row, so that only other nodes count.
func (s *scorer) rank(w *worker, source int32, t *tally) {
	relatives := w.relatives(source)
	if len(relatives) == 0 {
		return
	}
	w.limits = w.limits[:0]
	w.row[source] = math.Inf(1)
	for _, relative := range relatives {
		w.limits = append(w.limits, w.row[relative])
		w.row[relative] = math.Inf(1)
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
	t.precisions = precisions / float64(len(relatives))
	t.ranked = 1
	t.relatives = float64(len(relatives))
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
	t.precisions += other.precisions
	t.ranked += other.ranked
	t.ranks += other.ranks
	t.relatives += other.relatives
	t.errors += other.errors
	t.pairs += other.pairs
	t.least = min(t.least, other.least)
	t.most = max(t.most, other.most)
}

func (t *tally) addDistortion(embedded, lengths []float64, scale float64) {
	var sum float64
	var pairs int
	least, most := t.least, t.most
	for node, length := range lengths {
		if !isPair(length) {
			continue
		}
		ratio := embedded[node] / length
		sum += math.Abs(ratio - scale)
		pairs++
		if ratio < least || ratio > most {
			least, most = min(least, ratio), max(most, ratio)
		}
	}
	t.errors = sum / scale
	t.pairs = float64(pairs)
	t.least, t.most = least, most
}
