package metric

import (
	"context"
	"math"
	"runtime"
	"sync"

	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/graph/sweep"
	"github.com/hyptool/hyptool/internal/system/parallel"
)

// Hops is a connected graph whose distances count edges.
type Hops struct {
	graph adjacency.Graph
	// diameter is an upper bound.
	diameter int
	// memory is for sweepers.
	memory   int64
	searches sync.Pool
}

type hopSearch struct {
	adjacency.BFS
	distance []uint32
}

// NewHops returns the space of a connected graph. Its tables take about memory bytes
// beyond their own.
func NewHops(g adjacency.Graph, memory int64) *Hops {
	// The sweepers of one table may not have been collected when the next is made.
	h := &Hops{graph: g, memory: memory / 2}
	h.searches.New = func() any { return &hopSearch{distance: make([]uint32, g.Vertices())} }
	row := make([]float64, g.Vertices())
	h.Row(row, 0)
	_, eccentricity := Farthest(row)
	h.diameter = 2 * int(eccentricity)
	return h
}

// Len returns the number of vertices.
func (h *Hops) Len() int { return h.graph.Vertices() }

// widestSweep is the diameter past which scattered sources share too few frontiers.
const widestSweep = math.MaxUint8

// HopsBytes returns memory that lets any graph of n vertices have its quickest tables.
func HopsBytes(n int) int64 { return 2 * sweep.Bytes(n, widestSweep) }

func (h *Hops) sweeps() bool {
	return h.diameter <= widestSweep && sweep.Bytes(h.Len(), h.diameter) <= h.memory
}

// Cost is that of Space.
func (h *Hops) Cost(members int) (row, table float64) {
	size := float64(h.Len() + len(h.graph.Targets))
	if !h.sweeps() {
		return 6 * size, 6 * size * float64(members)
	}
	return 6 * size, 5 * size * float64(h.diameter*parallel.Chunks(members, simd.Lanes))
}

// Row is that of Space.
func (h *Hops) Row(dst []float64, source int32) {
	s := h.searches.Get().(*hopSearch)
	defer h.searches.Put(s)
	s.Run(h.graph, s.distance, source)
	for v, steps := range s.distance {
		dst[v] = float64(steps)
	}
}

// Table is that of Space.
func (h *Hops) Table(ctx context.Context, team *parallel.Team, members []int32) *Table {
	if !h.sweeps() {
		return tableFromRows(ctx, team, h, members)
	}
	// Left to itself, the collector would let the sweepers of earlier tables double the heap.
	const worthCollecting = 64 << 20
	if sweep.Bytes(h.Len(), h.diameter) > worthCollecting {
		runtime.GC()
	}
	t := NewTable(len(members))
	sweep.NewPool(h.graph, h.diameter, simd.Lanes, team, h.memory).All(ctx, members, func(s *sweep.Sweeper, first int, batch []int32) {
		var steps [simd.Lanes]uint8
		for i := first; i < len(members); i++ {
			simd.Expand(steps[:], 64, simd.Lanes/64, &s.Planes, int(members[i]))
			row := t.Row(i)[first:]
			for lane := range batch {
				row[lane] = float64(steps[lane])
			}
		}
	})
	return t.mirrored(ctx, team)
}

func tableFromRows(ctx context.Context, team *parallel.Team, space Space, members []int32) *Table {
	t := NewTable(len(members))
	team.Ranges(len(members), rowsInPiece/4, func(from, to int) {
		var whole []float64
		for i := from; i < to && ctx.Err() == nil; i++ {
			if whole == nil {
				whole = make([]float64, space.Len())
			}
			space.Row(whole, members[i])
			row := t.Row(i)
			for j, other := range members[:i] {
				row[j] = whole[other]
			}
		}
	})
	return t.mirrored(ctx, team)
}
