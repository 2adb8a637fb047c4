package embedding

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/hyptool/hyptool/csr"
	"github.com/hyptool/hyptool/internal/graph/adjacency"
	"github.com/hyptool/hyptool/internal/graph/simd"
	"github.com/hyptool/hyptool/internal/graph/sweep"
	"github.com/hyptool/hyptool/internal/space/metric"
	"github.com/hyptool/hyptool/internal/system/parallel"
	"github.com/hyptool/hyptool/internal/system/sysmem"
)

const sourcesPerSweep = simd.Lanes

// yardstick gives the distances in the user's data, from one source to all nodes.
type yardstick struct {
	crew *parallel.Crew
	// Either data is set, with a row for each member of the crew, or graph, with a search for each.
	data     metric.Space
	rows     [][]float64
	graph    *peeled
	searches []*search
	// If the graph's core allows it, one sweep searches from many sources, and fills the table.
	sweeper *sweep.Sweeper
	table   *sweep.Table[uint8]
}

// newYardstick measures the data, or the graph if that is nil. It takes 0 for the default limit on memory.
func newYardstick(g *csr.Graph, data metric.Space, crew *parallel.Crew, memory int64) *yardstick {
	if data != nil {
		return &yardstick{crew: crew, data: data, rows: make([][]float64, crew.Size())}
	}
	y := &yardstick{crew: crew, graph: peel(g), searches: make([]*search, crew.Size())}
	core := &y.graph.core
	if core.Lengths != nil {
		return y
	}
	hops := make([]uint32, core.Vertices())
	new(adjacency.BFS).Run(core.Graph, hops, 0)
	// A core in several pieces has unreached nodes, and so counts as too wide.
	diameter := 2 * int64(slices.Max(hops))
	if diameter > math.MaxUint8 {
		return y
	}
	bytes := sweep.Bytes(len(hops), int(diameter)) + sourcesPerSweep*sweep.RowBytes[uint8](len(hops))
	// The points and the workers' rows need the rest.
	if bytes <= cmp.Or(memory, sysmem.DefaultLimit())/4 {
		y.sweeper = sweep.New(core.Graph, int(diameter), parallel.NewTeam(crew.Size()))
		y.table = sweep.NewTable[uint8](sourcesPerSweep, len(hops))
	}
	return y
}

// each calls visit for the sources, in parallel, until ctx ends. A row is valid during the call, and has
// other components at infinity.
func (y *yardstick) each(ctx context.Context, sources []int32, visit func(i, member int, row []float64)) {
	for first := 0; first < len(sources) && ctx.Err() == nil; first += sourcesPerSweep {
		batch := sources[first:min(first+sourcesPerSweep, len(sources))]
		swept := y.sweep(ctx, batch)
		y.crew.Run(len(batch), func(i, member int) {
			if ctx.Err() == nil {
				visit(first+i, member, y.row(member, batch[i], swept[i]))
			}
		})
	}
}

// sweep returns for each source the hops within the core from where it enters that, or nil without a sweeper.
func (y *yardstick) sweep(ctx context.Context, sources []int32) [][]uint8 {
	swept := make([][]uint8, len(sources))
	if y.sweeper == nil {
		return swept
	}
	var entries []int32
	lanes := map[int32]int{}
	for i, source := range sources {
		entry := y.graph.entry(source)
		if _, isListed := lanes[entry]; !isListed {
			lanes[entry] = len(entries)
			entries = append(entries, entry)
		}
		swept[i] = y.table.Row(lanes[entry])
	}
	y.sweeper.Run(ctx, entries)
	y.table.SetRows(0, len(entries), y.sweeper)
	return swept
}

func (y *yardstick) row(member int, source int32, swept []uint8) []float64 {
	if y.data != nil {
		if y.rows[member] == nil {
			y.rows[member] = make([]float64, y.data.Len())
		}
		y.data.Row(y.rows[member], source)
		return y.rows[member]
	}
	if y.searches[member] == nil {
		y.searches[member] = y.graph.newSearch()
	}
	return y.searches[member].from(source, swept)
}
