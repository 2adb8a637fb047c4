package adjacency

import (
	"slices"
	"sync/atomic"

	"github.com/hyptool/hyptool/internal/system/parallel"
)

// Filler puts vertices into the rows of a graph under construction.
type Filler struct {
	targets, cursors []int32
	step             int32
}

// Put adds v to a row.
func (f *Filler) Put(row, v int32) {
	cursor := f.cursors[row]
	f.targets[cursor], f.cursors[row] = v, cursor+f.step
}

// PutInAll adds v to each of the rows.
func (f *Filler) PutInAll(rows []int32, v int32) {
	targets, cursors, step := f.targets, f.cursors, f.step
	for _, row := range rows {
		cursor := cursors[row]
		targets[cursor] = v
		cursors[row] = cursor + step
	}
}

// Fill returns rows of the given extents, holding what put(0) … put(items−1) add,
// in that order. An item may add to a row more than once only if order is no matter.
//
// Two threads share the work without locks: one takes items from the first on and
// fills the rows from their starts, the other works backwards from the ends.
func Fill(team *parallel.Team, offsets []int32, items int, put func(f *Filler, item int32)) Graph {
	const largestClaim = 1024
	n, claim := len(offsets)-1, int64(min(1+items/64, largestClaim))
	targets := make([]int32, offsets[n])
	var left atomic.Int64
	left.Store(int64(items))
	take := func() int64 { return min(left.Add(-claim)+claim, claim) }
	work := func(f *Filler, item int32) {
		for count := take(); count > 0; count = take() {
			for range count {
				put(f, item)
				item += f.step
			}
		}
	}
	forwards := func() { work(&Filler{targets, slices.Clone(offsets), 1}, 0) }
	if len(targets) < parallelArcs {
		forwards()
		return Graph{offsets, targets}
	}
	team.Do(forwards, func() {
		if left.Load() > 0 {
			last := make([]int32, n)
			for v := range last {
				last[v] = offsets[v+1] - 1
			}
			work(&Filler{targets, last, -1}, int32(items-1))
		}
	})
	return Graph{offsets, targets}
}

// parallelArcs is the size from which building a graph is worth two threads.
const parallelArcs = 1 << 14

// FromEdges returns the graph on n vertices with the given edges, less loops and
// repeats, in linear time. The edges come in pieces, at most MaxEdges in all.
func FromEdges(team *parallel.Team, n int, pieces ...[][2]int32) Graph {
	unsorted := unsortedRows(team, n, pieces)
	// Listing each vertex, in order, with its neighbours sorts their rows.
	g := Fill(team, unsorted.Offsets, n, func(f *Filler, v int32) { f.PutInAll(unsorted.Neighbors(v), v) })
	return g.dropRepeats()
}

// FromEdgesInPlace is FromEdges in half the memory. It sorts each row where it lies, which
// is not linear, but is quicker on a large graph whose rows are short or nearly in order.
func FromEdgesInPlace(team *parallel.Team, n int, pieces ...[][2]int32) Graph {
	g := unsortedRows(team, n, pieces)
	team.Ranges(n, 1024, func(from, to int) {
		for v := from; v < to; v++ {
			slices.Sort(g.Neighbors(int32(v)))
		}
	})
	return g.dropRepeats()
}

func unsortedRows(team *parallel.Team, n int, pieces [][][2]int32) Graph {
	offsets := make([]int32, n+1)
	for _, edges := range pieces {
		for _, e := range edges {
			if e[0] != e[1] {
				offsets[e[0]+1]++
				offsets[e[1]+1]++
			}
		}
	}
	for v := range n {
		offsets[v+1] += offsets[v]
	}
	return Fill(team, offsets, len(pieces), func(f *Filler, piece int32) {
		for _, e := range pieces[piece] {
			if e[0] != e[1] {
				f.Put(e[0], e[1])
				f.Put(e[1], e[0])
			}
		}
	})
}

// dropRepeats compacts sorted rows in place.
func (g Graph) dropRepeats() Graph {
	kept := int32(0)
	for v := range int32(g.Vertices()) {
		row, previous := g.Neighbors(v), int32(-1)
		g.Offsets[v] = kept
		for _, w := range row {
			if w != previous {
				g.Targets[kept], previous = w, w
				kept++
			}
		}
	}
	g.Offsets[g.Vertices()] = kept
	return Graph{g.Offsets, g.Targets[:kept]}
}
