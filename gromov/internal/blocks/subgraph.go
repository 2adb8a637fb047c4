package blocks

import (
	"github.com/hyptool/hyptool/internal/graph/adjacency"
)

// Subgraph is part of the user's graph, renumbered.
type Subgraph struct {
	adjacency.Graph
	// Labels holds each vertex's number in the user's graph; nil means the same.
	Labels []int32
}

// Label returns the number of v in the user's graph.
func (s Subgraph) Label(v int32) int32 {
	if s.Labels == nil {
		return v
	}
	return s.Labels[v]
}

// keptFrom is the size from which a block is extracted only once, though both the
// δ search and the diameter ask for it.
const keptFrom = 1024

// Subgraph returns a block with its vertices numbered by falling degree, which
// makes the hubs come first and the sweeps' loop lengths predictable. Extracting
// all blocks takes linear time. It is safe for concurrent use.
func (d *Decomposition) Subgraph(block int32) Subgraph {
	d.mu.Lock()
	defer d.mu.Unlock()
	sub, ok := d.extracted[block]
	if ok {
		return sub
	}
	sub = d.extract(d.Members(block))
	if sub.Vertices() >= keptFrom {
		if d.extracted == nil {
			d.extracted = map[int32]Subgraph{}
		}
		d.extracted[block] = sub
	}
	return sub
}

func (d *Decomposition) extract(members []int32) Subgraph {
	g, position, n := d.graph, d.position, len(members)
	// Positions count from 1, so that 0 is outside the block.
	for i, v := range members {
		position[v] = int32(i + 1)
	}
	// The top may lie in very many blocks, so its neighbours are found from
	// their side.
	degrees, nextToTop := make([]int32, n), make([]bool, n)
	d.team.Ranges(n, 1024, func(from, to int) {
		for i := max(from, 1); i < to; i++ {
			degree := int32(0)
			for _, w := range g.Neighbors(members[i]) {
				degree += min(position[w], 1)
				if w == members[0] {
					nextToTop[i] = true
				}
			}
			degrees[i] = degree
		}
	})
	var topNeighbors []int32
	for i, v := range members {
		if nextToTop[i] {
			topNeighbors = append(topNeighbors, v)
		}
	}
	degrees[0] = int32(len(topNeighbors))

	order := adjacency.SortByKey(degrees)
	offsets, labels := make([]int32, n+1), make([]int32, n)
	for v, i := range order {
		offsets[v+1] = offsets[v] + degrees[i]
		labels[v] = g.Label(members[i])
		position[members[i]] = int32(v + 1)
	}
	rows := adjacency.Fill(d.team, offsets, n, func(f *adjacency.Filler, v int32) {
		neighbors := topNeighbors
		if i := order[v]; i > 0 {
			neighbors = g.Neighbors(members[i])
		}
		putInBlock(f, neighbors, position, v)
	})
	for _, v := range members {
		position[v] = 0
	}
	return Subgraph{rows, labels}
}

// putInBlock adds v to the rows of those neighbours that have a position. It picks them out first, without
// a branch, since that would often be mispredicted.
func putInBlock(f *adjacency.Filler, neighbors, position []int32, v int32) {
	var rows [64]int32
	for len(neighbors) > 0 {
		some := neighbors[:min(len(neighbors), len(rows))]
		neighbors = neighbors[len(some):]
		count := int32(0)
		for _, w := range some {
			rows[count] = position[w] - 1
			count += min(position[w], 1)
		}
		f.PutInAll(rows[:count], v)
	}
}
