// Package nearest chooses the edges of a graph among all pairs, or among more edges: those within a
// threshold, those to each node's nearest, or those that are both.
package nearest

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync/atomic"

	"github.com/dustin/go-humanize"

	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/system/parallel"
	"github.com/hyptool/hyptool/loaders/internal/stream"
)

// Edge is a pair of nodes with the number that the file gives it.
type Edge struct {
	From, To int32
	// Line is 0 if no one line gives the number.
	Line  int
	Value float64
}

// Compare orders edges by their ends.
func Compare(a, b Edge) int {
	if a.From != b.From {
		return cmp.Compare(a.From, b.From)
	}
	return cmp.Compare(a.To, b.To)
}

// Kind says what the numbers are.
type Kind string

// The kinds. Only of distances is less nearer.
const (
	Distance    Kind = "distance"
	Strength    Kind = "strength"
	Correlation Kind = "correlation"
)

// Chooser applies Options.Threshold, Options.KNN and Options.Length to one graph.
type Chooser struct {
	options stream.Options
	kind    Kind
	// sign turns a value into a cost, of which less is nearer. Costs above limit are refused.
	sign, limit float64
	// ties counts the nodes whose last neighbour is no nearer than one that was left out.
	ties atomic.Int64
}

// New returns a chooser that keeps every edge unless the options say otherwise.
func New(options stream.Options, kind Kind) *Chooser {
	c := &Chooser{options: options, kind: kind, sign: -1, limit: math.Inf(1)}
	if kind == Distance {
		c.sign = 1
	}
	if options.Threshold != nil {
		c.limit = c.sign * *options.Threshold
	}
	return c
}

// OfPoints takes O(n²) time on all cores, and the memory of the edges.
func (c *Chooser) OfPoints(ctx context.Context, points *metric.Points) ([]Edge, error) {
	return c.ofAllPairs(ctx, points.Len(), func(from, to, first int32, lists []shortlist) {
		points.EachFromPanel(ctx, from, to, first, func(other int32, distances []float64) {
			for i, distance := range distances {
				if distance <= lists[i].bar {
					lists[i].offer(other, distance)
				}
			}
		})
	})
}

// OfMatrix takes the values of all pairs of n nodes, which must be symmetric.
func (c *Chooser) OfMatrix(ctx context.Context, n int, value func(i, j int) float64) ([]Edge, error) {
	return c.ofAllPairs(ctx, n, func(from, _, first int32, lists []shortlist) {
		for i := range lists {
			for other := first; int(other) < n; other++ {
				lists[i].offer(other, c.sign*value(int(from)+i, int(other)))
			}
		}
	})
}

// ofAllPairs has fill offer the nodes from first on to the lists of the nodes from … to−1.
func (c *Chooser) ofAllPairs(ctx context.Context, n int, fill func(from, to, first int32, lists []shortlist),
) ([]Edge, error) {
	pieces := make([][]Edge, parallel.Chunks(n, metric.PanelWidth))
	var count atomic.Int64
	parallel.NewTeam(0).Ranges(n, metric.PanelWidth, func(from, to int) {
		if ctx.Err() != nil || c.checkMemory(count.Load()) != nil {
			return
		}
		lists := make([]shortlist, to-from)
		for i := range lists {
			lists[i] = c.newShortlist(int32(from + i))
		}
		// A threshold alone needs to see a pair only from one end.
		first := int32(from)
		if c.options.KNN > 0 {
			first = 0
		}
		fill(int32(from), int32(to), first, lists)
		var piece []Edge
		for i := range lists {
			piece = c.appendChosen(piece, &lists[i])
		}
		pieces[from/metric.PanelWidth] = piece
		count.Add(int64(len(piece)))
	})
	if err := cmp.Or(ctx.Err(), c.checkMemory(count.Load())); err != nil {
		return nil, err
	}
	return union(slices.Concat(pieces...)), nil
}

// OfEdges chooses among edges of n nodes, which have From < To and are in the order of Compare.
// It reuses their memory.
func (c *Chooser) OfEdges(n int, edges []Edge) []Edge {
	edges = slices.DeleteFunc(edges, func(e Edge) bool { return c.sign*e.Value > c.limit })
	if c.options.KNN == 0 {
		return edges
	}
	lists := make([]shortlist, n)
	for node := range lists {
		lists[node] = c.newShortlist(int32(node))
	}
	for _, e := range edges {
		lists[e.From].offer(e.To, c.sign*e.Value)
		lists[e.To].offer(e.From, c.sign*e.Value)
	}
	var chosen []Edge
	for node := range lists {
		chosen = c.appendChosen(chosen, &lists[node])
	}
	chosen = union(chosen)
	// The edges as given know their lines.
	return slices.DeleteFunc(edges, func(e Edge) bool {
		_, isChosen := slices.BinarySearchFunc(chosen, e, Compare)
		return !isChosen
	})
}

func (c *Chooser) appendChosen(edges []Edge, list *shortlist) []Edge {
	for _, kept := range list.kept {
		edges = append(edges, Edge{
			From:  min(list.node, kept.node),
			To:    max(list.node, kept.node),
			Value: c.sign * kept.cost,
		})
	}
	if list.isTied {
		c.ties.Add(1)
	}
	return edges
}

// union drops the second copy of an edge that both its ends chose.
func union(edges []Edge) []Edge {
	slices.SortFunc(edges, Compare)
	return slices.CompactFunc(edges, func(a, b Edge) bool { return Compare(a, b) == 0 })
}

func (c *Chooser) checkMemory(edges int64) error {
	// An edge is held in its piece, in the joined list, and in the graph while that is built.
	const bytesPerEdge = 104
	bytes := edges * bytesPerEdge
	if c.options.Memory > 0 && bytes > c.options.Memory || stream.CheckMemory(bytes) != nil {
		return fault.MemoryLimitf("the graph would have more edges than fit in memory: %s take about %s; "+
			"choose fewer with Options.Threshold or Options.KNN", humanize.Comma(edges), humanize.IBytes(uint64(bytes)))
	}
	return nil
}
