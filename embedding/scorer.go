package embedding

import (
	"context"
	"math"
	"slices"
	"sort"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/learning/pointset"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// scorer visits some nodes, the sources, each with its distances to all others.
type scorer struct {
	*Embedding
	options ScoreOptions
	sources []int32
	// truth gives the distances in the data, if any count.
	truth   *yardstick
	rows    *pointset.Rows
	crew    *parallel.Crew
	workers []*worker
}

// worker is one thread's room.
type worker struct {
	read      func(dst []float64, source int32)
	relatives func(node int32) []int32
	// row has the source's distances in the embedding, and lengths those in the data.
	row, lengths []float64
	// limits are its relatives' distances in rising order, and ahead counts the other nodes
	// between each of those and the one before.
	limits []float64
	ahead  []int
	router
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
		return e.data == nil && g.Degree(node) == 0 || e.hierarchy != nil && e.hierarchy.Depth[node] == 0
	})
	if 0 < options.Sample && options.Sample <= len(related) {
		s.sources = sampleOf(related, options.Sample, options.Seed)
	}
	return s
}

// sampleOf draws so many of the nodes, or all if the count is 0 or there are fewer.
func sampleOf(nodes []int32, count int, seed uint64) []int32 {
	sample := metric.Sample(seed, len(nodes), count)
	for i, at := range sample {
		sample[i] = nodes[at]
	}
	return sample
}

// worker returns the room of a member of the crew.
func (s *scorer) worker(member int) *worker {
	if s.workers[member] != nil {
		return s.workers[member]
	}
	w := &worker{read: s.rows.Reader(), row: make([]float64, s.graph.NodeCount())}
	s.workers[member] = w
	switch {
	case s.data != nil:
		w.relatives = func(node int32) []int32 { return nearestPoints(w.lengths, node) }
	case s.hierarchy != nil:
		w.relatives = s.hierarchy.NewWalker().Ancestors
	default:
		g := adjacencyOf(s.graph)
		w.relatives = g.Neighbors
	}
	return w
}

// each calls visit for the sources, in parallel, with their rows.
func (s *scorer) each(ctx context.Context, sources []int32, visit func(w *worker, i int)) {
	withRow := func(i, member int, lengths []float64) {
		w := s.worker(member)
		w.lengths = lengths
		w.read(w.row, sources[i])
		visit(w, i)
	}
	if s.truth != nil {
		s.truth.each(ctx, sources, withRow)
		return
	}
	s.crew.Run(len(sources), func(i, member int) {
		if ctx.Err() == nil {
			withRow(i, member, nil)
		}
	})
}

// total adds up the sources' tallies in their order.
func (s *scorer) total(ctx context.Context, count func(w *worker, source int32, t *tally)) tally {
	total := newTally()
	done := 0
	for sources := range slices.Chunk(s.sources, sourcesPerSweep) {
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

// rank tallies the ranks of the source's relatives. It overwrites the row, so that only other nodes count.
func (s *scorer) rank(w *worker, source int32, t *tally) {
	w.rankAmongOthers(source, w.relatives(source), nil, t)
}

// rankAmongOthers leaves the source and the ignored nodes out of the ranking. It overwrites the row.
func (w *worker) rankAmongOthers(source int32, relatives, ignored []int32, t *tally) {
	if len(relatives) == 0 {
		return
	}
	w.limits = w.limits[:0]
	w.row[source] = math.Inf(1)
	for _, relative := range relatives {
		w.limits = append(w.limits, w.row[relative])
		w.row[relative] = math.Inf(1)
	}
	for _, node := range ignored {
		w.row[node] = math.Inf(1)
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
	precisions, ranked          float64
	ranks, relatives            float64
	errors, pairs               float64
	stretches, arrivals, routes float64
	// least and most are ratios of distances.
	least, most float64
	// embedded and lengths are the distances of a sample of pairs.
	embedded, lengths []float64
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
	t.stretches += other.stretches
	t.arrivals += other.arrivals
	t.routes += other.routes
	t.least = min(t.least, other.least)
	t.most = max(t.most, other.most)
	t.embedded = append(t.embedded, other.embedded...)
	t.lengths = append(t.lengths, other.lengths...)
}
